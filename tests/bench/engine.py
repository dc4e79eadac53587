#!/usr/bin/env python3
"""Time Subtower's engine beside Soar 9.6.3, and show how both grow with the size of a task.

The two run in turn, so that they meet the same machine. Times are user plus system CPU seconds,
the median of the runs; memory is the peak resident size. Needs GNU time.
"""

import argparse
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORKLOADS = HERE / "workloads"
QUIET = "trace 0\nsoar timers off\noutput agent-writes off\n"
AGAIN = "run {decisions}\nsoar init\nproduction excise --chunks\n"
DEMO_AGENTS = {
    "Soar's Hanoi": ("towers-of-hanoi-simple/towers-of-hanoi.soar", 10, 2100),
    "Soar's water jug": ("water-jug-look-ahead/water-jug-look-ahead.soar", 100, 200),
    "Soar's missionaries": ("mac-planning/mac-planning.soar", 60, 200),
}
COUNTER = """
sp {{begin :o-support (state <s> ^superstate nil) --> (<s> ^n 0 ^head nil)}}
sp {{propose (state <s> ^n < {size}) --> (<s> ^operator <o> +) (<o> ^name add)}}
sp {{count (state <s> ^operator.name add ^n <n>) --> (<s> ^n <n> - (+ <n> 1))}}
"""
GROWTH = {
    "values of one attribute": """
sp {{add (state <s> ^operator.name add ^n <n>) --> (<s> ^item <n>)}}
sp {{copy (state <s> ^item <i> -^old <i>) --> (<s> ^seen <i> ^old none)}}
sp {{finish (state <s> ^n {size}) --> (halt)}}
""",
    "building and dropping a list": """
sp {{add (state <s> ^operator.name add ^head <h>) --> (<s> ^head <h> - <x>) (<x> ^next <h>)}}
sp {{propose*drop (state <s> ^n {size} ^head) --> (<s> ^operator <o> +) (<o> ^name drop)}}
sp {{drop (state <s> ^operator.name drop ^head <h>) --> (<s> ^head <h> -)}}
sp {{finish (state <s> ^n {size} -^head) --> (halt)}}
""",
}


@dataclass(frozen=True)
class Measure:
    seconds: float
    mebibytes: float
    decisions: int
    written: tuple[str, ...]


def measure_once(command: list[str], script: Path, limit_seconds: int) -> Measure | None:
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile("w+") as out:
        process = subprocess.Popen(
            [
                "time",
                "-q",
                "-f",
                "%M",
                "-o",
                peak.name,
                "timeout",
                str(limit_seconds),
                *command,
                str(script),
            ],
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=out,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        output = out.read()
        statistics_file = script.with_suffix(".stats")
        counts = statistics_file.read_text() if statistics_file.exists() else ""
        statistics_file.unlink(missing_ok=True)
        decisions = sum(map(int, re.findall(r"^(\d+) decisions", counts, re.M)))
        if not decisions:
            return None
        written = tuple(line for line in output.splitlines() if line.startswith("@@"))
        return Measure(usage.ru_utime + usage.ru_stime, int(peak.read()) / 1024, decisions, written)


def median_run(runs: tuple[Measure | None, ...]) -> Measure | None:
    finished = [run for run in runs if run]
    finished.sort(key=lambda run: run.seconds)
    return finished[len(runs) // 2] if len(finished) == len(runs) else None


def measure(
    commands: list[list[str]], text: str, runs: int, limit_seconds: int = 600
) -> list[Measure | None]:
    """One result for each command, or None where it did not finish."""
    with tempfile.NamedTemporaryFile("w", suffix=".soar") as script:
        record = (
            f'output command-to-file --append "{Path(script.name).with_suffix(".stats")}" stats'
        )
        script.write(re.sub(r"^(run\b.*)", rf"\1\n{record}", text, flags=re.M))
        script.flush()
        rounds = [
            [measure_once(command, Path(script.name), limit_seconds) for command in commands]
            for _ in range(runs)
        ]
    return [median_run(column) for column in zip(*rounds)]


def compare(
    name: str,
    commands: list[list[str]],
    text: str,
    runs: int,
    same_work: bool,
    seconds_left_out: Sequence[float] = (0, 0),
) -> float:
    """Print one row, and return Soar's time per decision over ours."""
    own, peer = measure(commands, text, runs)
    if own is None or peer is None:
        sys.exit(f"{name} did not finish")
    own = replace(own, seconds=own.seconds - seconds_left_out[0])
    peer = replace(peer, seconds=peer.seconds - seconds_left_out[1])
    if same_work and (own.decisions, own.written) != (peer.decisions, peer.written):
        sys.exit(f"{name}: the engines did different work")
    ratio = (peer.seconds / peer.decisions) / (own.seconds / own.decisions)
    decisions = f"{own.decisions:,}" + ("" if same_work else f" (Soar {peer.decisions:,})")
    times = f"{peer.seconds:.2f} | {own.seconds:.3f} | {ratio:.1f}"
    memory = f"{peer.mebibytes:.1f} | {own.mebibytes:.1f}"
    print(f"| {name} | {decisions} | {times} | {memory} |", flush=True)
    return ratio


def stored_objects(count: int) -> str:
    """One command for each, so that Soar stores them in a known order."""
    return "".join(
        f"smem --add {{(@{n} ^index {n} ^kind {n % 100} ^shade {n % 7}"
        f" ^next @{n * 31 % count + 1})}}\n"
        for n in range(1, count + 1)
    )


def memories(commands: list[list[str]], runs: int) -> None:
    """Each mechanism's workload. The time to load semantic memory is left out of its run."""
    columns = "Decisions | Soar (s) | Subtower (s) | Ratio | Soar (MiB) | Subtower (MiB)"
    print(f"\n| Mechanism | {columns} |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in ("reward", "forgetting"):
        compare(name, commands, (WORKLOADS / f"memories/{name}.soar").read_text(), runs, True)
    text = stored_objects(100_000) + (WORKLOADS / "memories/retrieval.soar").read_text()
    loading = measure(commands, text.replace("\nrun\n", "\nrun 1\n"), runs)
    left_out = [each.seconds if each else 0 for each in loading]
    compare("retrieval", commands, text, runs, True, left_out)


def speed(commands: list[list[str]], runs: int, demos: Path | None) -> None:
    print(
        "| Workload | Decisions | Soar (s) | Subtower (s) | Ratio | Soar (MiB) | Subtower (MiB) |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    ratios = [
        compare(file.stem, commands, file.read_text(), runs, True)
        for file in sorted(WORKLOADS.glob("*.soar"))
    ]
    print(f"| **geometric mean** | | | | **{statistics.geometric_mean(ratios):.1f}** | | |")
    model = (HERE.parent / "models/soar/rn.soar").read_text()
    model = f'cd "{HERE.parent}/models/soar"\n' + re.sub(r"^run.*", "", model, flags=re.M)
    compare("rn", commands, model + QUIET + AGAIN.format(decisions=1000) * 20, runs, True)
    for name, (path, repeats, decisions) in DEMO_AGENTS.items() if demos else ():
        text = (
            f'source "{demos}/{path}"\nsrand 1\n'
            + QUIET
            + AGAIN.format(decisions=decisions) * repeats
        )
        compare(name, commands, text, runs, False)


def growth(commands: list[list[str]], limit_seconds: int) -> None:
    print("\n| Task | Size | Soar (s) | Subtower (s) |\n|---|--:|--:|--:|")
    for name, rules in GROWTH.items():
        for size in (10_000, 100_000):
            text = QUIET + (COUNTER + rules).format(size=size) + "run\n"
            own, peer = measure(commands, text, 1, limit_seconds)
            cells = [
                f"{m.seconds:.3f}" if m else f"unfinished after {limit_seconds}"
                for m in (peer, own)
            ]
            print(f"| {name} | {size:,} | {cells[0]} | {cells[1]} |", flush=True)


def chunks(own: list[str], runs: int) -> None:
    """Learn so many chunks, then use them; the second figure is from the difference of two runs."""
    print(
        "\n| Chunks | Learning them (µs a decision) | Using them (µs a decision) |\n|--:|--:|--:|"
    )
    for count in (1_000, 10_000, 100_000):
        text = (
            (WORKLOADS / "many-chunks.soar").read_text().replace("125) 200", f"125) {count // 125}")
        )
        text = re.sub(r"\b[27]5000\b", lambda m: str(count) if m[0] == "25000" else "STEPS", text)
        repeats = 100_000 // count
        learning = text.replace(
            "STEPS", str(count)
        ) + "soar init\nproduction excise --chunks\nrun\n" * (repeats - 1)
        [learn], [both] = measure([own], learning, runs), measure(
            [own], text.replace("STEPS", str(count + 300_000)), runs
        )
        if learn is None or both is None:
            sys.exit(f"learning {count} chunks did not finish")
        using = (both.seconds - learn.seconds / repeats) / (
            both.decisions - learn.decisions / repeats
        )
        print(
            f"| {count:,} | {1e6 * learn.seconds / learn.decisions:.2f} | {1e6 * using:.2f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="a command that runs the file named after it in Soar")
    parser.add_argument("--demos", type=Path, help="the folder of Soar's demo agents")
    parser.add_argument("--subtower", type=Path, default=Path("build/subtower"))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument(
        "--patience", type=int, default=60, metavar="SECONDS", help="for a quadratic run"
    )
    parser.add_argument("--only", choices=["speed", "memories", "growth", "chunks"])
    args = parser.parse_args()
    commands = [[str(args.subtower.resolve()), "exec"], shlex.split(args.peer)]
    if args.only in (None, "speed"):
        speed(commands, args.runs, args.demos.resolve() if args.demos else None)
    if args.only in (None, "memories"):
        memories(commands, args.runs)
    if args.only in (None, "growth"):
        growth(commands, args.patience)
    if args.only in (None, "chunks"):
        chunks(commands[0], args.runs)


if __name__ == "__main__":
    main()
