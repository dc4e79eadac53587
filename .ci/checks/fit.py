"""Recomputes what `subtower fit` said of the Hanoi study, from the study's own file.

Usage: fit.py STUDY.csv FIT.json MOVES.csv
"""
import csv
import json
import math
import sys
from collections import defaultdict
from functools import cache
from typing import Any

from scipy.special import logsumexp
from scipy.stats import pearsonr

Row = dict[str, str]


def read(path: str) -> list[Row]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def successors(state: str) -> dict[str, str]:
    """Each legal move, and the state that it leads to."""
    tops = {peg: state.find(peg) if peg in state else len(state) for peg in "ABC"}
    return {f"{disk + 1}{source}{target}": state[:disk] + target + state[disk + 1:]
            for source, disk in tops.items() for target in "ABC" if disk < tops[target]}


@cache
def distances(goal: str) -> dict[str, int]:
    found, queue = {goal: 0}, [goal]
    for state in queue:
        for after in successors(state).values():
            if after not in found:
                found[after] = found[state] + 1
                queue.append(after)
    return found


def baseline_credits(study: list[Row]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    state = last_disk = ""
    for row in study:
        if row["move"] == "1":
            state, last_disk = row["start"], ""
        legal, distance = successors(state), distances(row["goal"])
        made = row["disk"] + row["from"] + row["to"]
        ties = {"random": list(legal),
                "no-repeat": [move for move in legal if move[0] != last_disk] or list(legal),
                "optimal": [move for move in legal if distance[legal[move]] < distance[state]]}
        nearest = min(distance[legal[move]] for move in ties["no-repeat"])
        ties["no-repeat-closest"] = [m for m in ties["no-repeat"] if distance[legal[m]] == nearest]
        for name, moves in ties.items():
            totals[name] += 1 / len(moves) if made in moves else 0
        state, last_disk = legal[made], row["disk"]
    return totals


def check_score(score: dict[str, Any], rows: list[Row]) -> bool:
    """Returns whether r is defined."""
    hits = [row for row in rows if row["predicted"] == row["disk"] + row["from"] + row["to"]]
    timed = [row for row in hits if row["time_ms"] and row["cycles"]]
    cycles, times = ([float(row[key]) for row in timed] for key in ("cycles", "time_ms"))
    assert (score["moves"], score["matched"], score["n"]) == (len(rows), len(hits), len(timed))
    if len(timed) < 3 or len(set(cycles)) == 1 or len(set(times)) == 1:
        assert score["r"] is None and score["p"] is None and score["ci95"] is None and score["why"]
        return False
    result = pearsonr(cycles, times)
    pairs = [(score["r"], result.statistic), (score["p"], result.pvalue)]
    if len(timed) > 3:
        pairs += zip(score["ci95"], result.confidence_interval())
    assert all(math.isclose(*pair, rel_tol=1e-7, abs_tol=1e-12) for pair in pairs), (score, pairs)
    return True


def check_model(model: dict[str, Any], study: list[Row], predictions: list[Row]) -> int:
    """Returns how many correlations were compared."""
    groups: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    own = [row for row in predictions if row["model"] == model["name"]]
    for observed, predicted in zip(study, own, strict=True):
        assert all(observed[key] == predicted[key] for key in ("subject", "trial", "move"))
        row = observed | {key: predicted[key] for key in ("predicted", "cycles")}
        for key in ((), (row["subject"],), (row["subject"], row["trial"])):
            groups[key].append(row)
    compared = int(check_score(model, groups.pop(())))
    for subject in model["subjects"]:
        compared += check_score(subject, groups.pop((subject["subject"],)))
        for trial in subject["trials"]:
            compared += check_score(trial, groups.pop((subject["subject"], str(trial["trial"]))))
    assert not groups
    return compared


def check_bits(model: dict[str, Any], predictions: list[Row]) -> None:
    """With errors, a subject's bits are those of the likelihood averaged over the error rates."""
    rows = [row for row in predictions if row["model"] == model["name"]]
    own = [float(row["probability"]) for row in rows]
    if min(own) > 0:
        assert math.isclose(model["bits_per_move"], -sum(map(math.log2, own)) / len(rows))
    else:
        assert model["bits_per_move"] is None and model["no_chance"] == own.count(0)
    for subject in model["subjects"]:
        chances = [(p, 1 / int(row["legal_moves"]), row["predicted"])
                   for p, row in zip(own, rows) if row["subject"] == subject["subject"]]
        logs = [sum(math.log((1 - rate / 100) * (p if moved else guess) + rate / 100 * guess)
                    for p, guess, moved in chances) for rate in range(1, 100, 2)]
        bits = -(logsumexp(logs) - math.log(len(logs))) / math.log(2) / len(chances)
        assert math.isclose(subject["bits_with_errors"], bits), (subject["subject"], bits)


def main() -> None:
    study, predictions = read(sys.argv[1]), read(sys.argv[3])
    with open(sys.argv[2], encoding="utf-8") as file:
        models = {model["name"]: model for model in json.load(file)["models"]}
    assert len(study) == 13336
    for name, credit in baseline_credits(study).items():
        assert math.isclose(models[name]["expected"], credit), (name, credit)
    compared = sum(check_model(model, study, predictions) for model in models.values())
    for name, model in models.items():
        check_bits(model, predictions)
        print(f"{name}: {model['expected'] / model['moves']:.1%} of {model['moves']} moves")
    print(f"{compared} correlations agree with SciPy")
    assert compared > 300
    assert models["ruiz-newell"]["matched"] >= 0.70 * len(study)


main()
