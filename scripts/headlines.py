#!/usr/bin/env python3
"""Prints the README's table of fits to real people: headlines.py SUBTOWER HANOI.csv LONDON.csv.

A study NAME.csv is imported with its design NAME.design.json, if there is one.
"""
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROWS = {
    "planner": "[`planner`](docs/planner.md), calibrated",
    "adaptive": "[`adaptive`](docs/adaptive.md), calibrated",
    "ruiz-newell": "[`ruiz-newell`](docs/models.md), nothing fitted",
    "look-up": "Baseline: what other people did there",
    "no-repeat-closest": "Baseline: another disk, then closest to the goal",
    "first-move": "Baseline: first move or not, and the move's number",
}
HANOI_ONLY = ("adaptive", "ruiz-newell")


def fit(subtower: str, study: str, models: list[str]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        store = ["--db", f"{folder}/study.db"]
        design = Path(study).with_suffix(".design.json")
        terms = ["--design", str(design)] if design.exists() else []
        subprocess.run([subtower, "import", study, *store, *terms], check=True, capture_output=True)
        output = subprocess.run([subtower, "fit", *store, "--model", ",".join(models), "--json",
                                 "--no-store"], check=True, stdout=subprocess.PIPE).stdout
    return {model["name"]: model for model in json.loads(output)["models"]}


def cells(model: Any) -> list[str]:
    """A model that gives some move no chance has its bits with an error rate."""
    if model is None:
        return ["", "", ""]
    each = [subject["log_r"] for subject in model["subjects"] if subject["log_r"] is not None]
    times = f"{statistics.median(each):.2f}".lstrip("0") if each else ""
    if model["name"] == "first-move":
        return ["", "", times]
    bits = model["bits_per_move"] or model["bits_with_errors"]
    return [f"{model['expected'] / model['moves']:.1%}", f"{bits:.2f}", times]


def main() -> None:
    subtower, hanoi, london = sys.argv[1:]
    fits = [fit(subtower, hanoi, list(ROWS)),
            fit(subtower, london, [name for name in ROWS if name not in HANOI_ONLY])]
    print("| Predictor | Hanoi: moves | bits | r | London: moves | bits | r |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, label in ROWS.items():
        print("|", " | ".join([label, *(cell for each in fits for cell in cells(each.get(name)))]),
              "|")


if __name__ == "__main__":
    main()
