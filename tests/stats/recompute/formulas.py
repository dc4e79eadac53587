"""The formulas of docs/statistics.md, giving results in the shape of results.json."""
from typing import Any, Callable

import numpy as np
from scipy import special, stats

Array = Any
Json = dict[str, Any]
Z = special.ndtri(0.975)


def mix(value: Array) -> Array:
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


class Bootstrap:
    """Draws the same subjects as Subtower (SplitMix64), so that intervals can agree exactly."""

    def __init__(self, settings: Json) -> None:
        self.seed, self.resamples = int(settings["seed"]), settings["resamples"]
        self.drawn: dict[int, Array] = {}

    def draws(self, count: int) -> Array:
        if count not in self.drawn:
            steps = np.arange(1, self.resamples * count + 1, dtype=np.uint64)
            start = mix(np.array([self.seed], np.uint64))
            words = mix(start + steps * np.uint64(0x9E3779B97F4A7C15))
            picks = ((words >> np.uint64(32)) * np.uint64(count)) >> np.uint64(32)
            self.drawn[count] = picks.astype(int).reshape(-1, count)
        return self.drawn[count]

    def of(self, rows: Any, statistic: Callable[[Array], Array]) -> Json:
        """The statistic takes an array whose first axis is the subjects."""
        rows = np.array(rows, dtype=float)
        if len(rows) < 2:
            return {"value": statistic(rows) if len(rows) else None}
        replicates = statistic(np.moveaxis(rows[self.draws(len(rows)).T], 1, -1))
        return quantity(statistic(rows), np.nanquantile(replicates, [0.025, 0.975]))

    def ratio(self, pairs: list[tuple[float, float]]) -> Json:
        return self.of([pair for pair in pairs if pair[1]],
                       lambda a: a[:, 0].sum(0) / a[:, 1].sum(0))

    def median(self, values: list[float]) -> Json:
        return self.of(sorted(values), lambda a: np.median(a, axis=0))


def quantity(value: Any, interval: Any = None) -> Json:
    return {"value": value} if interval is None else {"value": value, "ci95": list(interval)}


def wilson(count: float, total: float) -> Json:
    p, k = count / total, Z * Z / total
    half = np.sqrt(max(0, (2 * p + k) ** 2 - 4 * (1 + k) * p * p))
    return quantity(p, [(2 * p + k + sign * half) / (2 + 2 * k) for sign in (-1, 1)])


def mean_with_interval(values: list[Any]) -> Json:
    if len(values) < 2:
        return {"value": values[0] if values else None}
    half = special.stdtrit(len(values) - 1, 0.975) * np.std(values, ddof=1) / len(values) ** 0.5
    return quantity(np.mean(values), [np.mean(values) - half, np.mean(values) + half])


def correlate(x: Array, y: Array, covariates: list[Array], z_variance: float = 1) -> Json:
    n = len(x)
    if n < 3 or x.min() == x.max() or y.min() == y.max():
        return {"n": n, "r": None}
    both, rank = np.column_stack([x - x.mean(), y - y.mean()]), 1
    left = both
    if covariates:
        design = np.column_stack([np.ones(n), *covariates])
        coefficients, _, rank, _ = np.linalg.lstsq(design, both, rcond=1e-10)
        left = both - design @ coefficients
    df, products = n - 1 - rank, left.T @ left
    shares = products.diagonal() / (both * both).sum(0)
    if df < 1 or shares.min() < 1e-14:
        return {"n": n, "r": None}
    r = products[0, 1] / np.sqrt(products[0, 0] * products[1, 1])
    r = np.sign(r) if abs(r) > 1 - 1e-14 else r
    result = {"n": n, "df": df, "r": r, "gain": r * r * shares[1],
              "p": 2 * special.stdtr(df, -abs(r) * np.sqrt(df / (1 - r * r)))}
    if df > 1:
        result["weight"] = (df - 1) / z_variance
        result["ci95"] = list(np.tanh(np.arctanh(r) + np.array([-Z, Z]) / result["weight"] ** 0.5))
    return result


def regress(x: Array, y: Array) -> Json:
    if len(x) < 3 or x.min() == x.max():
        return {"n": len(x), "slope": {"value": None}}
    line, t = stats.linregress(x, y), special.stdtrit(len(x) - 2, 0.975) * np.array([-1, 1])
    return {"n": len(x), "slope": quantity(line.slope, line.slope + t * line.stderr),
            "intercept": quantity(line.intercept, line.intercept + t * line.intercept_stderr),
            "r_squared": quantity(line.rvalue ** 2),
            "rmsd": quantity(np.sqrt(np.mean((y - line.intercept - line.slope * x) ** 2)))}


def pool_trials(correlations: list[Json]) -> Json:
    r = [each["r"] for each in correlations if "df" in each]
    weights = [each["df"] + 1 for each in correlations if "df" in each]
    if not r:
        return {"count": 0, "r": {"value": None}}
    mean, df = np.average(r, weights=weights), sum(weights) - 1
    interval = np.tanh(np.arctanh(mean) + np.array([-Z, Z]) / (df - 1) ** 0.5) if df > 1 else None
    return {"count": len(r), "r": quantity(mean, interval), "median": quantity(np.median(r)),
            "p": quantity(2 * special.stdtr(df, -abs(mean) * np.sqrt(df / (1 - mean * mean))))}


def test_mean(values: Array, back: Callable[[Array], Array]) -> tuple[Json, Json]:
    """The mean with its interval, both turned back into correlations, and the p."""
    mean = mean_with_interval(list(values))
    if "ci95" not in mean:
        return quantity(back(mean["value"]) if len(values) else None), quantity(None)
    return (quantity(back(mean["value"]), back(np.array(mean["ci95"]))),
            quantity(stats.ttest_1samp(values, 0).pvalue))


def pool_people(r: list[float], bootstrap: Bootstrap, through_z: bool = True) -> Json:
    mean, p = (test_mean(np.arctanh(r), np.tanh) if through_z and all(np.abs(r) < 1)
               else test_mean(r, lambda a: np.clip(a, -1, 1)))
    return {"count": len(r), "r": mean, "p": p, "median": bootstrap.median(r)}


def pool_difference(pairs: list[tuple[Json, Json]]) -> tuple[Json, Json]:
    z = np.arctanh([[one["r"], other["r"]] for one, other in pairs
                    if "weight" in one and "weight" in other]).reshape(-1, 2)
    return test_mean(z[:, 0] - z[:, 1],
                     lambda gap: np.tanh(z.mean() + gap / 2) - np.tanh(z.mean() - gap / 2))


def holm(tests: list[Json], key: str, adjusted_key: str) -> None:
    """Gives each test that has a p under the first key its adjusted p under the second."""
    tests, adjusted = [test for test in tests if test[key]["value"] is not None], 0.0
    for i, test in enumerate(sorted(tests, key=lambda test: float(test[key]["value"]))):
        adjusted = max(adjusted, min(1, (len(tests) - i) * test[key]["value"]))
        test[adjusted_key] = quantity(adjusted)
