"""Recomputes a Hanoi study's results.json with NumPy and SciPy, and fails if any number differs.

    python3 tests/stats/recompute/main.py STUDY.csv MOVES.csv STUDY.db results.json

It starts from the protocol and from what `fit --moves` wrote; only the free runs come from the
store. Boards, distances and baselines are worked out afresh. The report must have been made with
--exclude 'time>60s' or with no exclusion. In the measures, a number that is not recomputed is a
failure too. The checks by simulation are not recomputed.
Of the learning curves, the bootstrap intervals and subjects' standard errors are not.
"""
import collections
import csv
import itertools
import json
import sqlite3
import sys
from typing import Any, Iterator

import numpy as np

from curves import check_curve
from formulas import Bootstrap, Json
from hanoi import Traced, Trial, read_study
from measures import measure_cohort
from splits import split_by_condition, times_by_move


def differences(actual: Any, expected: Any, path: str, tolerance: float,
                complete: bool) -> Iterator[str | None]:
    """Yields None for each number that agrees, and a complaint for each that does not."""
    if isinstance(actual, dict):
        for key, value in actual.items():
            if complete or key in (expected or {}):
                yield from differences(value, (expected or {}).get(key), f"{path}.{key}", tolerance,
                                       complete)
    elif isinstance(actual, list) and not any(isinstance(item, str) for item in actual):
        if len(actual) != len(expected or []):
            yield f"{path}: {len(actual)} items, but {len(expected or [])} were expected"
        for i, (one, other) in enumerate(zip(actual, expected or [])):
            yield from differences(one, other, f"{path}[{i}]", tolerance, complete)
    elif actual is None or type(actual) in (int, float):
        floor = 1e-280 if path.endswith((".p", ".p.value", ".p_holm.value")) else 1e-7
        agree = (actual is expected if actual is None or expected is None
                 else abs(actual - expected) <= tolerance * abs(expected) + floor)
        yield None if agree else f"{path}: {actual}, but {expected} was expected"


def numbers_in(tree: Any) -> Iterator[float]:
    if isinstance(tree, (dict, list)):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from numbers_in(branch)
    elif type(tree) in (int, float):
        yield tree


def cells_not_traced(results: Json) -> Iterator[str | None]:
    """A table may show only whole numbers, such as sums of counts, and figures from the results."""
    known = set(numbers_in([results["measures"], results["learning"]]))
    for number in numbers_in([table for name, table in results["tables"].items()
                              if not name.startswith(("by-", "times-by-move", "checks"))]):
        traced = number in known or number == round(number)
        yield None if traced else f"a table shows {number}, which is not among the results"


def check_tables(results: Json, people: list[list[Traced]]) -> Iterator[str | None]:
    """These hold figures that are nowhere else. Their first rows are the first model's."""
    tables = split_by_condition(people) | {"times-by-move": times_by_move(people)}
    for name, rows in tables.items():
        yield from differences(results["tables"][name]["rows"][:len(rows)], rows, name, 1e-5, False)


def trace_models(study: list[Trial], listed: list[Json], moves_path: str, store_path: str,
                 exclude: bool) -> list[list[list[Traced]]]:
    rows, runs = collections.defaultdict(list), collections.defaultdict(list)
    with open(moves_path, encoding="utf-8") as file:
        for row in csv.DictReader(file):
            rows[row["model"], row["subject"], int(row["trial"])].append(row)
    store = sqlite3.connect(store_path)
    for *key, made in store.execute(
            "SELECT label, subject, trial, iif(special, '', made) FROM fit_free_move "
            "JOIN fit ON id = fit_id ORDER BY move"):
        runs[tuple(key)].append(made)
    ends = {row[:3]: row[3] for row in store.execute(
        "SELECT model, subject, trial, free_end FROM trial_fits")}

    def trace(model: Json, trial: Trial) -> Traced:
        key = model["label"], trial.subject, trial.number
        return Traced(trial, rows[key], runs[key], ends[key], model["baseline"], exclude)

    return [[[trace(model, trial) for trial in own]
             for _, own in itertools.groupby(study, lambda trial: trial.subject)]
            for model in listed]


def main(study_path: str, moves_path: str, store_path: str, results_path: str) -> int:
    np.seterr(all="ignore")
    study = read_study(study_path)
    with open(results_path, encoding="utf-8") as file:
        results = json.load(file)
    measures, outcomes = results["measures"], []
    bootstrap = Bootstrap(measures["bootstrap"])
    for key in ("cohorts", "after_exclusion"):
        for cohort in measures[key]:
            listed = cohort["models"]
            models = trace_models(study, listed, moves_path, store_path, key != "cohorts")
            rule_models = sum(not model["baseline"] for model in listed)
            expected = measure_cohort(study, models, rule_models, bootstrap)
            outcomes += list(differences(cohort, expected, key, 1e-6, True))
            outcomes += list(check_tables(results, models[0])) if key == "cohorts" else []
            labels = [model["label"] for model in listed]
            for i, curve in enumerate(results["learning"]["curves"] if key != "cohorts" else []):
                expected = check_curve(curve, models[labels.index(curve.get("model", labels[0]))])
                outcomes += list(differences(curve, expected, f"curves[{i}]", 1e-4, False))
    outcomes += list(cells_not_traced(results))
    complaints = [outcome for outcome in outcomes if outcome]
    summary = f"{len(outcomes) - len(complaints)} values agree, {len(complaints)} differ"
    print(*complaints[:40], summary, sep="\n")
    return bool(complaints) or not outcomes


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
