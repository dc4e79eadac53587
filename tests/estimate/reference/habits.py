"""The example model three-habits in closed form, and simulated people, without the engine."""
import csv
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

Numbers = NDArray[np.float64]

MODEL = Path(__file__).resolve().parents[3] / "examples" / "three-habits"
NAMES = ["again", "home", "back"]
DISKS = 4
PEGS = "ABC"


class Board:
    """A Tower of Hanoi that remembers what the three habits need."""

    def __init__(self, start: str, goal: str) -> None:
        self.pegs, self.goal = list(start), goal
        self.last = -1
        self.came_from = [""] * len(start)

    def legal(self) -> list[tuple[int, str]]:
        tops = {peg: self.pegs.index(peg) for peg in set(self.pegs)}
        return [(disk, to) for disk in sorted(tops.values()) for to in PEGS
                if tops.get(to, len(self.pegs)) > disk]

    def habits(self) -> Numbers:
        """A row for each legal move, padded to three with NaN."""
        rows = [[disk == self.last, to == self.goal[disk], to == self.came_from[disk]]
                for disk, to in self.legal()]
        return np.array(rows + [[np.nan] * 3] * (3 - len(rows)), dtype=float)

    def move(self, disk: int, to: str) -> None:
        self.came_from[disk], self.pegs[disk], self.last = self.pegs[disk], to, disk


@dataclass
class Person:
    """Each distinct choice that a person made, with its count. The chosen move comes first."""

    choices: Numbers
    counts: Numbers

    def log_likelihood(self, logs: Numbers) -> Numbers:
        """For each row of logarithms of the parameters."""
        values = np.nan_to_num(self.choices @ np.atleast_2d(logs).T, nan=-np.inf)
        return np.asarray(self.counts @ (values[:, 0] - logsumexp(values, axis=1)))


def read_people(path: Path, **wanted: str) -> dict[str, Person]:
    choices: dict[str, list[Numbers]] = {}
    with path.open() as file:
        for row in csv.DictReader(file):
            if row["move"] == "1":
                board = Board(row["start"], row["goal"])
            move = (int(row["disk"]) - 1, row["to"])
            if all(row[column] == value for column, value in wanted.items()):
                habits = np.roll(board.habits(), -board.legal().index(move), axis=0)
                choices.setdefault(row["subject"], []).append(np.nan_to_num(habits, nan=-1))
            board.move(*move)
    people = {}
    for subject, made in choices.items():
        distinct, counts = np.unique(np.array(made), axis=0, return_counts=True)
        people[subject] = Person(np.where(distinct < 0, np.nan, distinct), counts.astype(float))
    return people


def play(random: np.random.Generator, logs: Numbers, moves: int,
         foreign: bool) -> list[list[object]]:
    """Rows of trial, move, start, goal, disk, from, to and time.

    A foreign player is none of ours: they favour large disks, lapse, and vary from trial to trial.
    """
    rows: list[list[object]] = []
    trial = 0
    while len(rows) < moves:
        trial += 1
        start, goal = ("".join(random.choice(list(PEGS), DISKS)) for _ in range(2))
        board = Board(start, goal)
        today = logs + foreign * random.normal(0, 0.3, 3)
        for number in range(1, min(25, moves - len(rows)) + 1):
            if "".join(board.pegs) == goal:
                break
            legal = board.legal()
            odds = np.exp(board.habits()[:len(legal)] @ today
                          + foreign * 0.3 * np.array([disk for disk, _ in legal]))
            chances = (1 - 0.05 * foreign) * odds / odds.sum() + 0.05 * foreign / len(legal)
            disk, to = legal[int(np.searchsorted(np.cumsum(chances)[:-1], random.random()))]
            time_ms = round(1500 * random.lognormal(logs[1] / 2, 0.5))
            rows.append([trial, number, start, goal, disk + 1, board.pegs[disk], to, time_ms])
            board.move(disk, to)
    return rows


def write_study(path: Path, played: list[list[list[object]]]) -> None:
    """`condition` is between people, and `half` within them."""
    with path.open("w", newline="") as file:
        out = csv.writer(file)
        out.writerow("subject trial move start goal disk from to time_ms condition half "
                     "simulated".split())
        for index, rows in enumerate(played):
            for row in rows:
                half = "odd" if int(str(row[0])) % 2 else "even"
                out.writerow([f"p{index:04}", *row, "ab"[index % 2], half, "true"])


class Study:
    """A store of simulated people, and `subtower estimate` on it."""

    def __init__(self, subtower: str, folder: Path, played: list[list[list[object]]]) -> None:
        self.subtower, self.csv, self.store = subtower, folder / "study.csv", folder / "study.db"
        self.store.unlink(missing_ok=True)
        write_study(self.csv, played)
        subprocess.run([subtower, "import", self.csv, "--db", self.store], check=True,
                       capture_output=True)

    def run(self, *options: str) -> Any:
        command = [self.subtower, "estimate", "--db", str(self.store), "--model", str(MODEL),
                   "--json", "--no-store", *options]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def estimate(self, *options: str) -> Any:
        return self.run(*options)["models"][0]


def logs_of(owner: Any) -> Numbers:
    return np.log([item["value"] for item in owner["parameters"]])
