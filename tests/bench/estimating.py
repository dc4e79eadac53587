"""Times `subtower estimate` on a Tower of Hanoi study, in CPU seconds within one run.

    estimating.py SUBTOWER STUDY.csv [RELEASE]

RELEASE is a built checkout of commit b433870, whose script calibrate.py is then timed too.
"""
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SMALL_MODEL = str(Path(__file__).resolve().parents[2] / "examples" / "three-habits")


def timed(*command: str) -> tuple[float, Any]:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    output = subprocess.run(command, check=True, capture_output=True).stdout
    return used() - before, json.loads(output)


def main() -> None:
    subtower, study = sys.argv[1:3]
    with tempfile.TemporaryDirectory() as folder:
        store = ["--db", f"{folder}/study.db"]
        subprocess.run([subtower, "import", study, *store], check=True, capture_output=True)
        estimate = [subtower, "estimate", *store, "--json", "--folds", "5", "--model"]
        fit, _ = timed(subtower, "fit", *store, "--json", "--model", SMALL_MODEL)
        small, _ = timed(*estimate, SMALL_MODEL)
        print(f"three parameters, five folds: {small:.2f} s, {small / fit:.1f} times one fit")
        ours, results = timed(*estimate, "adaptive")
        bits = results["models"][0]["held_out"]["bits_per_move"]
        print(f"adaptive's twelve, five folds: {ours:.1f} s, {bits:.4f} bits a move held out")
    if len(sys.argv) > 3:
        release = sys.argv[3]
        theirs, results = timed(sys.executable, f"{release}/models/calibration/calibrate.py", study,
                                "--subtower", f"{release}/build/subtower", "--variant", "full")
        bits = results["full"]["held_out"]["bits_per_move"]
        print(f"calibrate.py: {theirs:.0f} s, {theirs / ours:.0f} times as long, {bits} bits")


if __name__ == "__main__":
    main()
