"""What the learning curves of docs/curves.md should be, given their parameters."""
from typing import Any

import numpy as np
from scipy import optimize, special, stats

from formulas import Array, Json, mean_with_interval
from hanoi import Traced


def practice(traced: Traced, measure: str, of_model: bool) -> Any:
    if measure == "excess":
        return traced.model_excess if of_model else traced.trial.excess()
    name = "time" if not of_model else "cycles" if measure == "cycles-per-move" else "predicted_ms"
    values = traced.columns[name][traced.predicted != ""] if of_model else traced.columns[name]
    return np.nanmean(values) if np.isfinite(values).any() else None


def aicc(rss: float, n: int, k: int) -> Any:
    return n * np.log(rss / n) + 2 * k * n / (n - k - 1)


def adjusted_means(table: Array) -> tuple[Array, Array]:
    """The effects of x at the average subject's level, and the subjects' offsets from that."""
    subjects, levels = np.nonzero(~np.isnan(table))
    design = np.hstack([np.eye(len(table))[subjects], np.eye(table.shape[1])[levels]])
    solution = np.linalg.lstsq(design, table[subjects, levels], rcond=None)[0]
    offsets, effects = solution[:len(table)], solution[len(table):]
    return effects + offsets.mean(), offsets - offsets.mean()


def check_group_fit(fit: Json, x: Array, table: Array, in_logs: bool) -> Json:
    """What follows from a fit's parameters, once SciPy has failed to improve on them."""
    names = [name for name in "abcd" if name in fit]
    (y, offsets), n, k = adjusted_means(table), len(x), len(names) + 1
    present = np.sum(~np.isnan(table), 0)
    roots = np.sqrt(present / present.mean())
    features = {"power": [np.log(x)], "exponential": [x], "apex": [x, np.log(x)]}[fit["form"]]
    design = np.column_stack([np.ones(n), *np.negative(features)])

    def term(p: Array) -> Array:
        return np.sign(fit["b"]) * np.exp(design @ p[1:])

    def misses(p: Array) -> Array:
        return roots * ((np.log(p[0] + term(p)) if in_logs else p[0] + term(p)) - y)

    p = np.array([fit["a"], np.log(abs(fit["b"])), *[fit[name] for name in names[2:]]])
    rss = np.sum(misses(p) ** 2)
    expected: Json = {}
    if "at its least" not in fit.get("note", ""):
        better = optimize.least_squares(misses, p, x_scale="jac", max_nfev=30,
                                        bounds=([0, -np.inf] + [0] * (k - 3), np.inf))
        rss = min(rss, 2 * better.cost)
        jacobian = np.column_stack([np.ones(n), term(p)[:, None] * design])
        jacobian *= (roots / (p[0] + term(p) if in_logs else 1))[:, None]
        lengths = np.abs(jacobian).max(0)
        shifts = np.nan_to_num((table - offsets[:, None] - y) / present)
        shifts += offsets[:, None] / len(table)
        pulls = shifts * roots @ np.linalg.pinv(jacobian / lengths).T
        errors = np.sqrt((pulls ** 2).sum(0) * len(table) / (len(table) - 1)) / lengths
        errors[1] *= abs(fit["b"])
        if np.linalg.cond(jacobian / lengths) < 1e4 and present.min() > 1:
            expected["se"] = dict(zip(names, errors))
    flat = np.sum((roots * (y - np.average(y, weights=present))) ** 2)
    return expected | {"rss": rss, "r_squared": 1 - rss / flat,
                       "bic": n * np.log(rss / n) + k * np.log(n),
                       "aicc": aicc(rss, n, k) if n > k + 1 else None}


def check_trend(x: Array, table: Array) -> Json:
    """With every value there, the test is the t test of the subjects' slopes."""
    if np.isnan(table).any() or np.ptp(table, axis=1).max() == 0:
        return {}
    return {"t_linear": stats.ttest_1samp(np.polyfit(x, table.T, 1)[0], 0).statistic,
            "df": len(table) - 1}


def check_subject_fit(fit: Json, values: dict[int, float], in_logs: bool) -> Json:
    x, y = np.array(list(values.items()), float).T
    n, k = len(x), 4 + ("d" in fit)
    per_x, per_log = (0, fit["c"]) if fit["form"] == "power" else (fit["c"], fit.get("d", 0))
    term = np.sign(fit["b"]) * np.exp(np.log(abs(fit["b"])) - per_x * x - per_log * np.log(x))
    rss = np.sum((np.log((fit["a"] + term) / y) if in_logs else fit["a"] + term - y) ** 2)
    scored = n > k + 1 and rss > 1e-12 * np.var(np.log(y) if in_logs else y)
    return {"rss": rss} | ({"aicc": aicc(rss, n, k)} if scored else {})


def check_subjects(subjects: list[Json], values: list[dict[int, float]], in_logs: bool) -> Json:
    """Holds each subject's fits to their own parameters, and the summary to the fits."""
    forms = []
    for i, fit in enumerate(subjects[0]["fits"]):
        fits = [subject["fits"][i] for subject in subjects]
        wins = [subject["verdict"] for subject in subjects if subject["best"] == fit["form"]]
        rates = [0 if "at its least" in f.get("note", "") else f["c"]
                 for f in fits if f.get("direction") == "falling"]
        forms.append({"converged": sum(f["converged"] for f in fits),
                      "decided": wins.count("decided"),
                      "best": wins.count("decided") + wins.count("undecided"),
                      "medians_falling": {"c": np.median(rates) if rates else None}})
    return {"over_subjects": {"forms": forms},
            "subjects": [{"n": len(own), "fits": [check_subject_fit(fit, own, in_logs)
                                                  if fit["b"] else {}
                                                  for fit in subject["fits"]]}
                         for subject, own in zip(subjects, values)]}


def check_curve(curve: Json, people: list[list[Traced]]) -> Json:
    size = int(curve["group"].split()[0]) if "group" in curve else None
    values = [{t.trial.number: practice(t, curve["measure"], "model" in curve)
               for t in trials if size in (None, len(t.trial.goal))} for trials in people]
    values = [{x: y for x, y in own.items() if y is not None} for own in values]
    x = sorted({number for own in values for number in own})
    table = np.array([[own.get(number, np.nan) for number in x] for own in values if own])
    means = [mean_with_interval(list(column[~np.isnan(column)])) for column in table.T]
    in_logs = curve["measure"] == "time-per-move"
    scaled = np.log(table) if in_logs else table
    fits = [check_group_fit(fit, np.array(x, float), scaled, in_logs)
            if fit["converged"] and fit["b"] is not None else {} for fit in curve["fits"]]
    for name in ("aicc", "bic"):
        rivals = [i for i, fit in enumerate(curve["fits"]) if fit.get(name) is not None]
        for i in rivals if len(rivals) > 1 else []:
            weights = special.softmax([-curve["fits"][j][name] / 2 for j in rivals])
            fits[i][name + "_weight"] = weights[rivals.index(i)]
    return {"n": len(x), "fits": fits, "trend": check_trend(np.array(x, float), scaled),
            **check_subjects(curve["subjects"], [own for own in values if own], in_logs),
            "means": [{"x": number, "count": count, "y": mean["value"], "ci95": mean.get("ci95")}
                      for number, count, mean in zip(x, np.sum(~np.isnan(table), 0), means)]}
