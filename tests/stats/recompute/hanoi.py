"""The Tower of Hanoi worked out afresh, and a study's trials traced through predictors."""
import collections
import csv
import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Array = Any
SLOWEST_MS = 60000
MISMATCHES = "no_move special_case slip_and_repair repeated_disk other_peg other_disk".split()


@functools.cache
def legal_moves(state: str) -> dict[str, str]:
    """Each legal move, with the state that it leads to."""
    return {f"{disk + 1}{peg}{to}": state[:disk] + to + state[disk + 1:]
            for disk, peg in enumerate(state) for to in "ABC"
            if to != peg and peg not in state[:disk] and to not in state[:disk]}


@functools.cache
def distances_to(goal: str) -> dict[str, int]:
    found, queue = {goal: 0}, [goal]
    for state in queue:
        for after in legal_moves(state).values():
            if after not in found:
                found[after] = found[state] + 1
                queue.append(after)
    return found


@dataclass
class Trial:
    subject: str
    number: int
    condition: str
    goal: str
    states: list[str]
    observed: list[str] = field(default_factory=list)
    times: list[float] = field(default_factory=list)

    def optimum(self) -> int:
        return distances_to(self.goal)[self.states[0]]

    def left(self) -> int:
        return distances_to(self.goal)[self.states[-1]]

    def excess(self) -> int:
        return len(self.observed) + self.left() - self.optimum()


def read_study(path: str) -> list[Trial]:
    trials: dict[tuple[str, int], Trial] = {}
    with open(path, encoding="utf-8") as file:
        for row in csv.DictReader(file):
            key = row["subject"], int(row["trial"])
            fresh = Trial(*key, row["condition"], row["goal"], [row["start"]])
            trial = trials.setdefault(key, fresh)
            trial.observed.append(row["disk"] + row["from"] + row["to"])
            trial.states.append(legal_moves(trial.states[-1])[trial.observed[-1]])
            trial.times.append(float(row["time_ms"] or "nan"))
    return [trials[key] for key in sorted(trials)]


def baseline_credit(name: str, trial: Trial, i: int) -> float:
    legal, distance = legal_moves(trial.states[i]), distances_to(trial.goal)
    tied = list(legal)
    if name == "no-repeat" and i:
        tied = [move for move in tied if move[0] != trial.observed[i - 1][0]] or tied
    if name == "optimal":
        tied = [move for move in tied if distance[legal[move]] < distance[trial.states[i]]]
    return 1 / len(tied) if trial.observed[i] in tied else 0


def classify(trial: Trial, predicted: list[str], i: int) -> str:
    seen = trial.observed

    def slip(k: int) -> bool:
        return (0 <= k < len(seen) - 1 and predicted[k] not in ("", seen[k])
                and seen[k][0] == seen[k + 1][0]
                and trial.states[k + 2] in (trial.states[k],
                                            legal_moves(trial.states[k])[predicted[k]]))

    tests = [not predicted[i], predicted[i] == seen[i], slip(i) or slip(i - 1),
             i > 0 and seen[i][0] == seen[i - 1][0], predicted[i][:1] == seen[i][0], True]
    return MISMATCHES[tests.index(True)]


def longest_common(first: list[str], second: list[str]) -> int:
    """By the usual table, a row at a time, unlike Subtower's bit vectors."""
    row, others = np.zeros(len(second) + 1, int), np.array(second, str)
    for move in first:
        row[1:] = np.maximum.accumulate(np.maximum(row[1:], row[:-1] + (others == move)))
    return int(row[-1])


class Traced:
    """One trial through one predictor: an array of each variable over the moves that are kept."""

    def __init__(self, trial: Trial, rows: list[dict[str, str]], run: list[str], end: str,
                 baseline: bool, exclude: bool) -> None:
        assert [row["observed"] for row in rows] == trial.observed
        self.trial, self.end = trial, end
        kept = [i for i, time in enumerate(trial.times) if not (exclude and time > SLOWEST_MS)]
        predicted = [row["predicted"] for row in rows]
        self.predicted = np.array(predicted)[kept]
        self.columns = {name: np.array([float(rows[i][name] or "nan") for i in kept])
                        for name in ("matched", "cycles", "predicted_ms", "probability",
                                     "probability_with_errors")}
        self.columns.update(
            time=np.array(trial.times)[kept], first=(np.array(kept) == 0) * 1.0,
            trial=np.full(len(kept), float(trial.number)),
            credit=np.array([baseline_credit(rows[0]["model"], trial, i) for i in kept])
            if baseline else self.columns["matched"])
        self.model_excess = len(run) - trial.optimum() if end == "solved" else None
        self.counts = collections.Counter(
            [classify(trial, predicted, i) for i in kept if rows[i]["matched"] == "0"] + [end])
        self.totals = np.array([
            len(kept), self.columns["credit"].sum(),
            sum(1 / len(legal_moves(trial.states[i])) for i in kept), len(rows), len(run),
            longest_common(trial.observed, run), longest_common(trial.observed, run[:len(rows)])])
