"""Counts how often the intervals and tests of `subtower estimate` are right on simulated studies.

    coverage.py SUBTOWER STUDIES PEOPLE

In a tidy study, people come from a normal population and follow the model. In a rough one their
values are skewed, they follow none of our models, and a third drop out early, the worse ones more
often. Its people are drawn from a pool of 300, whose own fit gives the true values.
"""
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from habits import Numbers, Study, logs_of, play

MEANS, SPREADS = np.log([0.2, 2.0, 0.6]), np.array([0.6, 0.4, 0.5])
Tally = dict[str, list[bool]]


def rough_people(random: np.random.Generator, count: int) -> list[list[list[object]]]:
    values = MEANS + SPREADS * (random.gamma(2, 1, (count, 3)) - 2) / np.sqrt(2)
    leaves = random.random(count) < np.where(values[:, 0] > MEANS[0], 0.5, 0.2)
    return [play(random, own, int(random.integers(15, 60)) if early else 120, True)
            for own, early in zip(values, leaves)]


def covered(items: list[Any], truths: Numbers) -> list[bool]:
    return [item["ci95"][0] <= truth <= item["ci95"][1] for item, truth in zip(items, truths)]


def judge_tidy(study: Study, own: Numbers, tally: Tally) -> None:
    model = study.estimate("--level", "hierarchical")
    tally["tidy: population's medians covered"] += covered(model["parameters"], np.exp(MEANS))
    tally["tidy: population's spreads covered"] += covered(
        [item["spread"] for item in model["parameters"]], SPREADS)
    alone = study.estimate("--level", "subject")
    for name, fit in (("shrunk", model), ("alone", alone)):
        for subject, logs in zip(fit["subjects"], own):
            tally[f"tidy: people covered, {name}"] += covered(subject["parameters"], np.exp(logs))


def judge_rough(study: Study, truths: dict[str, Numbers], tally: Tally) -> None:
    for level, truth in truths.items():
        model = study.estimate("--level", level)
        tally[f"rough: {level} covered"] += covered(model["parameters"], truth)
    for column, kind in (("condition", "between"), ("half", "within")):
        differences = study.estimate("--by", column)["differences"]
        tally[f"rough: a false difference {kind} people"].append(
            any((item["p_holm"] or 1) < 0.05 for item in differences))


def main() -> None:
    subtower, studies, people = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    random = np.random.default_rng(1989)
    tally: Tally = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pool = rough_people(random, 300)
        everybody = Study(subtower, folder, pool)
        truths = {level: np.exp(logs_of(everybody.estimate("--level", level)))
                  for level in ("group", "hierarchical")}
        for _ in range(studies):
            own = random.normal(MEANS, SPREADS, (people, 3))
            judge_tidy(Study(subtower, folder, [play(random, logs, 60, False) for logs in own]),
                       own, tally)
            drawn = [pool[index] for index in random.integers(len(pool), size=people)]
            judge_rough(Study(subtower, folder, drawn), truths, tally)
    for label, outcomes in tally.items():
        print(f"{100 * np.mean(outcomes):5.1f}% of {len(outcomes):5}  {label}")


if __name__ == "__main__":
    main()
