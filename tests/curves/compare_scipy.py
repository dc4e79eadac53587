"""Fits random series with `subtower curve` and with SciPy, and lists where Subtower does worse.

    python3 tests/curves/compare_scipy.py build/subtower [SERIES] [SEED]

SciPy searches all the parameters at once, from eight random starts.
"""
import collections
import json
import subprocess
import sys
import warnings
from typing import Any

import numpy as np
from scipy.optimize import least_squares

Array = Any
FORMS = ("power", "exponential", "apex")


def term(form: str, rates: Array, x: Array) -> Array:
    if form == "power":
        return x ** -rates[0]
    return np.exp(-rates[0] * x) * (x ** -rates[1] if form == "apex" else 1)


def jacobian(form: str, p: Array, x: Array) -> Array:
    g = term(form, p[2:], x)
    logs = {"power": [np.log(x)], "exponential": [x], "apex": [x, np.log(x)]}[form]
    return np.column_stack([np.ones_like(x), g] + [-p[1] * g * each for each in logs])


def make_series(random: Any) -> tuple[Array, Array]:
    n = int(random.choice([6, 8, 10, 15, 40]))
    x = np.arange(1.0, n + 1) if random.random() < 0.6 else np.sort(random.uniform(1, n, n))
    x = np.repeat(x, random.choice([1, 1, 1, 3]))
    form = random.choice(FORMS)
    rate = random.uniform(0.2, 1.5) if form == "power" else random.uniform(1, 8) / n
    y = term(form, [rate * random.choice([1, 1, 1, -0.5]), random.uniform(0, 0.8)], x)
    y = y / y.max() * random.choice([1, 1, 1, -1]) + random.choice([-0.2, 0, 0.3, 2, 50])
    y += random.normal(0, random.choice([0.001, 0.02, 0.1, 0.3]), len(x))
    return x * 10.0 ** random.choice([0, 0, -4, 5]), y * 10.0 ** random.choice([0, 0, -8, 4, 9])


def scipy_rss(form: str, x: Array, y: Array, random: Any) -> float:
    unit = np.abs(y).max()
    x, y = x / x[0], y / unit
    best = np.inf
    for _ in range(8):
        rates = [abs(random.normal(0.3, 1)) * (1 if form == "power" else 4 / x[-1])]
        rates += [abs(random.normal(0.3, 1))] if form == "apex" else []
        b, a = np.polyfit(term(form, rates, x), y, 1)
        fit = least_squares(lambda p: p[0] + p[1] * term(form, p[2:], x) - y,
                            [max(a, 1e-3), b] + rates, lambda p: jacobian(form, p, x),
                            bounds=([0, -np.inf] + [0] * len(rates), np.inf), x_scale="jac",
                            ftol=1e-13, xtol=1e-13, gtol=1e-13, max_nfev=150)
        best = min(best, 2 * fit.cost)
    return float(best * unit**2)


def judge(fit: dict[str, Any], x: Array, y: Array, random: Any) -> str:
    form = fit["form"]
    if fit["rss"] is None:
        return "WRONG: no fit"
    if fit["converged"] and fit["b"] is not None:
        p = [fit[name] for name in "abcd" if name in fit]
        columns = jacobian(form, p, x)
        rss = np.sum((p[0] + p[1] * columns[:, 1] - y) ** 2)
        if min(p[0], *p[2:]) < 0 or abs(rss / fit["rss"] - 1) > 1e-5:
            return "WRONG: the parameters do not give the rss"
        lengths = np.linalg.norm(columns, axis=0)
        in_range = np.all((lengths > 1e-100) & (lengths < 1e100))
        if in_range and np.linalg.cond(columns / lengths) < 1e4:
            errors = np.linalg.norm(np.linalg.pinv(columns / lengths), axis=1) / lengths
            errors *= np.sqrt(rss / (len(x) - len(p)))
            ours = np.array(list(fit["se"].values()), dtype=float)
            if not np.allclose(ours, errors, rtol=1e-4, atol=0):
                return "WRONG: standard errors"
    theirs = scipy_rss(form, x, y, random)
    if fit["rss"] <= theirs * (1 + 1e-5):
        return "lower rss" if fit["rss"] < theirs * (1 - 1e-5) else "same rss"
    straight = "at its least" in fit.get("note", "")
    if straight and fit["rss"] - theirs < 5e-2 * np.sum((y - y.mean()) ** 2) or \
            not fit["converged"] and fit["rss"] <= theirs * (1 + 1e-3):
        return "SciPy goes nearer to a straight line or a step"
    return f"WRONG: higher rss, by {fit['rss'] / theirs - 1:.2g}"


def main() -> int:
    warnings.simplefilter("ignore")
    count, seed = (int(word) for word in (sys.argv[2:] + ["300", "1"][len(sys.argv) - 2:]))
    random = np.random.default_rng(seed)
    series = [make_series(random) for _ in range(count)]
    rows = [f"{i},{x:.17g},{y:.17g}\n" for i, both in enumerate(series) for x, y in zip(*both)]
    command = [sys.argv[1], *"curve - --x x --y y --by id --resamples 0 --json".split()]
    output = subprocess.run(command, input="id,x,y\n" + "".join(rows), text=True, check=True,
                            stdout=subprocess.PIPE).stdout
    tally: collections.Counter[tuple[str, str]] = collections.Counter()
    for fit in json.loads(output)["fits"]:
        outcome = judge(fit, *series[int(fit["group"])], random)
        tally[fit["form"], outcome] += 1
        if outcome.startswith("WRONG"):
            print(outcome, {key: fit.get(key) for key in ("group", "form", *"abcd", "rss", "why")})
    for (form, outcome), times in sorted(tally.items()):
        print(f"{times:6} {form}: {outcome}")
    return any(outcome.startswith("WRONG") for _, outcome in tally)


if __name__ == "__main__":
    sys.exit(main())
