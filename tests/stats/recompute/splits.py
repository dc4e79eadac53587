"""The tables of results by condition within size, and of times by move, from the first model."""
import collections
from typing import Any, Callable

import numpy as np
from scipy import optimize, special, stats

from formulas import Array, Json, holm, mean_with_interval, quantity
from hanoi import Traced
from measures import measure_times, whole

TIMES = ("first_move_s", "later_move_s")


def mean_log_time(trials: list[Traced], first: bool) -> Any:
    wanted = (whole(trials, "first") == first) & ~(first & (whole(trials, "trial") == 1))
    logs = np.log(whole(trials, "time")[wanted] / 1000)
    return logs[np.isfinite(logs)].mean()


SCORES: dict[str, Callable[[list[Traced]], Any]] = {
    "solved": lambda trials: np.mean([t.trial.left() == 0 for t in trials]),
    "optimal": lambda trials: np.mean([t.trial.left() == t.trial.excess() == 0 for t in trials]),
    "excess": lambda trials: np.mean([t.trial.excess() for t in trials]),
    "first_move_s": lambda trials: mean_log_time(trials, True),
    "later_move_s": lambda trials: mean_log_time(trials, False),
    "traced": lambda trials: whole(trials, "credit").mean(),
    "bits_with_errors": lambda trials: -np.log2(whole(trials, "probability_with_errors")).mean(),
    "predicted_partial_r":
        lambda trials: measure_times(trials)["correlations"]["predicted_partial"]["r"],
}


def welch_anova(groups: list[Array]) -> Json:
    k, n = len(groups), np.array([len(group) for group in groups])
    means = np.array([group.mean() for group in groups])
    weights = n / [group.var(ddof=1) for group in groups]
    h = np.sum((1 - weights / weights.sum()) ** 2 / (n - 1)) / (k * k - 1)
    f = np.sum(weights * (means - np.average(means, weights=weights)) ** 2) / (k - 1)
    f /= 1 + 2 * (k - 2) * h
    return {"statistic": f, "df1": k - 1, "df2": 1 / (3 * h),
            "p": quantity(stats.f.sf(f, k - 1, 1 / (3 * h)))}


def contrast(a: Array, b: Array, back: Callable[[Any], Any]) -> Json:
    t, p = stats.ttest_ind(a, b, equal_var=False)
    u, v = a.var(ddof=1) / len(a), b.var(ddof=1) / len(b)
    df = (u + v) ** 2 / (u * u / (len(a) - 1) + v * v / (len(b) - 1))
    gap, half = a.mean() - b.mean(), special.stdtrit(df, 0.975) * np.sqrt(u + v)
    sd = np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
    low, high = [optimize.brentq(lambda shift: special.nctdtr(df, shift, t) - below, t - 5, t + 5)
                 * np.sqrt(u + v) / sd for below in (0.975, 0.025)]
    return {"difference": back(gap), "difference_low": back(gap - half),
            "difference_high": back(gap + half), "d": gap / sd, "d_low": low, "d_high": high,
            "p": quantity(p)}


def as_rows(tests: list[Json]) -> list[Json]:
    holm(tests, "p", "p_holm")
    return [test | {key: test[key]["value"] for key in ("p", "p_holm")} for test in tests]


def split_by_condition(people: list[list[Traced]]) -> Json:
    conditions = np.array([trials[0].trial.condition for trials in people])
    tests, contrasts, means = [], [], []
    for result, score in SCORES.items():
        back: Any = np.exp if result in TIMES else float
        sizes = [np.array([score([t for t in trials if len(t.trial.goal) == disks])
                           for trials in people]) for disks in (4, 5)]
        for scores in sizes:
            groups = [scores[conditions == name] for name in sorted(set(conditions))]
            tests.append(welch_anova(groups))
            means += [{"mean": back(group.mean()), "subjects": len(group)} for group in groups]
            contrasts += as_rows([contrast(groups[later], groups[earlier], back)
                                  for later in range(len(groups)) for earlier in range(later)])
        tests.append(welch_anova([(sizes[1] - sizes[0])[conditions == name]
                                  for name in set(conditions)]))
    return {"by-condition-tests": as_rows(tests[:15]) + as_rows(tests[15:]),
            "by-condition-contrasts": contrasts, "by-condition-means": means}


def times_by_move(people: list[list[Traced]]) -> list[Json]:
    means = collections.defaultdict(list)
    for trials in people:
        place = np.concatenate([np.arange(len(t.predicted)) for t in trials])[1:]
        logs = np.log([whole(trials, "time")[1:], whole(trials, "predicted_ms")[1:]]) - np.log(1000)
        timed = np.isfinite(logs[0])
        for move in set(place[timed]):
            means[move].append(logs[:, timed & (place == move)].mean(1))
    rows = []
    for move in sorted(move for move in means if len(means[move]) >= 5 and move < 48):
        observed, predicted = np.transpose(means[move])
        mean = mean_with_interval(list(observed))
        rows.append({"move": move + 1, "predicted_s": np.exp(predicted.mean()),
                     "observed_s": np.exp(mean["value"]),
                     "observed_s_low": np.exp(mean["ci95"][0])})
    return rows
