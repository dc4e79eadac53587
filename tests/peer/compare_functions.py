#!/usr/bin/env python3
"""Call every right-hand-side function that Soar 9.6.3 has, on random arguments, in both engines.

Each call is a rule of its own, and writes its value. The functions that draw random numbers are
compared by their distributions. A call that fails in Subtower because its value is infinite, not a
number or past 64 bits is a documented difference, as are three of Soar's headings.
"""

import argparse
import math
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

Argument = Callable[[random.Random], str]
REFUSED = re.compile(r"(?:not a finite number|does not fit in 64 bits) in rule call\*(\d+)")
SOAR_ROUNDING_ERRORS = {
    ("compute-heading", "44", "45"),
    ("compute-heading", "-134", "-135"),
    ("compute-heading", "-179", "180"),
}


def integer(rng: random.Random) -> str:
    limit = rng.choice([3, 12, 400, 100_000])
    return str(rng.randint(-limit, limit) * rng.choice([1, 1, 5, 45]))


def real(rng: random.Random) -> str:
    limit = rng.choice([2, 30, 800])
    value = rng.choice([rng.uniform(-limit, limit), rng.randint(-4 * limit, 4 * limit) / 4])
    return f"{value:.4f}"


def number(rng: random.Random) -> str:
    return rng.choice([integer, real])(rng)


def word(rng: random.Random) -> str:
    return "|" + "".join(rng.choices("abXY  12.-e", k=rng.randint(1, 6))) + "|"


def anything(rng: random.Random) -> str:
    return rng.choice([integer, real, word])(rng)


def step(rng: random.Random) -> str:
    """Soar crashes on a step of 0, and cuts a float to tenths."""
    usual = ["1", "2", "10", "90", "0.1", "0.5", "1.0"]
    value = rng.choice([integer(rng), f"{float(real(rng)):.1f}", *usual])
    return value if float(value) else step(rng)


def few(rng: random.Random) -> str:
    return rng.choice(["1", "1.0", "2", "a", "|1|"])


def members(rng: random.Random) -> str:
    """Stands for an object, which rule_for makes. Soar's sum and product leave floats out."""
    return "{" + " ".join(str(rng.randint(-9, 9)) for _ in range(rng.randint(1, 5))) + "}"


def mixed_members(rng: random.Random) -> str:
    return "{" + " ".join(rng.choice([few, real])(rng) for _ in range(rng.randint(1, 4))) + "}"


def attribute(rng: random.Random) -> str:
    return rng.choice(["v", "v", "v", "absent"])


# The names, the fewest and most arguments, and their kinds; the last kind is repeated.
FUNCTIONS: list[tuple[str, int, int, list[Argument]]] = [
    ("+ *", 0, 3, [number]),
    ("- / min max", 1, 4, [number]),
    ("div mod", 2, 2, [integer]),
    ("abs sqrt sin cos", 1, 1, [number]),
    ("atan2", 2, 2, [number]),
    ("round-off round-off-heading", 2, 2, [number, step]),
    ("compute-heading compute-range", 4, 4, [number]),
    ("int float string strlen", 1, 1, [anything]),
    ("capitalize-symbol trim", 1, 1, [word]),
    ("concat", 1, 4, [anything]),
    ("ifeq", 4, 4, [few]),
    ("size sum product", 1, 1, [members]),
    ("set-count set-sum set-multiply set-min set-max", 2, 2, [mixed_members, attribute]),
    ("set-range set-mean set-stdev", 2, 2, [mixed_members, attribute]),
]
DRAWS = ["(rand-int 1)", "(rand-int 9)", "(rand-int -9)", "(rand-int)"]
DRAWS += ["(rand-float)", "(rand-float 5)", "(rand-float -2.5)", "(rand-float 0)"]


def rule_for(index: int, call: str) -> str:
    values = re.search(r"\{(.*)\}", call)
    show = "(write |@@ {} [| {} |]| (crlf))".format(index, re.sub(r"\{.*\}", "<x>", call))
    if not values:
        return f"sp {{call*{index} (state <s> ^superstate nil) --> {show}}}"
    make = f"(<s> ^{index} <x>) (<x> ^v {values[1]})"
    return (
        f"sp {{make*{index} (state <s> ^superstate nil) --> {make}}}"
        f"\nsp {{call*{index} (state <s> ^{index} <x>) --> {show}}}"
    )


def evaluate(command: list[str], calls: list[str]) -> tuple[list[str], set[int]]:
    """The value of each call, and the calls that were refused for the size of their values."""
    with tempfile.NamedTemporaryFile("w", suffix=".soar") as script:
        rules = "\n".join(rule_for(index, call) for index, call in enumerate(calls))
        script.write(f"trace 0\nsrand 1\n{rules}\nrun 1\n")
        script.flush()
        done = subprocess.run([*command, script.name], capture_output=True, text=True, timeout=60)
    output = done.stdout.replace("[-0.000000]", "[0.000000]")
    values = dict(re.findall(r"^@@ (\d+) \[(.*)\]", output, re.M))
    refused = set(map(int, REFUSED.findall(done.stderr)))
    return [values.get(str(index), "(fails)") for index in range(len(calls))], refused


def same(own: str, peer: str) -> bool:
    """A set's members are multiplied in another order, which can change the last digit."""
    if all(re.fullmatch(r"-?\d{4,}\.\d{6}", value) for value in (own, peer)):
        return math.isclose(float(own), float(peer), rel_tol=1e-14, abs_tol=1.5e-6)
    return own == peer


def compare_values(commands: list[list[str]], name: str, calls: list[str]) -> int:
    (own, refused), (peer, _) = (evaluate(command, calls) for command in commands)
    odd = [i for i in range(len(calls)) if not same(own[i], peer[i])]
    known = {i for i in odd if i in refused or (name, peer[i], own[i]) in SOAR_ROUNDING_ERRORS}
    odd = [i for i in odd if i not in known]
    print(f"{name:18} {len(odd)} of {len(calls)} differ, and {len(known)} as documented")
    for i in odd[:8]:
        print(f"    {calls[i]}: Soar {peer[i]}, here {own[i]}")
    return len(odd) + (set(peer) == {"(fails)"})


def compare_draws(commands: list[list[str]], call: str, count: int) -> int:
    """Kolmogorov and Smirnov's test, at one in a thousand."""
    own, peer = (list(map(float, evaluate(command, [call] * count)[0])) for command in commands)
    distance = max(
        abs(sum(x <= edge for x in own) - sum(x <= edge for x in peer)) for edge in own + peer
    )
    differs = distance > 1.95 * (2 * count) ** 0.5
    ranges = f"Soar {min(peer):g} to {max(peer):g}, here {min(own):g} to {max(own):g}"
    print(f"{call:18} {'DIFFERS' if differs else 'agrees'}: {ranges}")
    return int(differs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="a command that runs the file named after it in Soar")
    parser.add_argument("--subtower", type=Path, default=Path("build/subtower"))
    parser.add_argument("--count", type=int, default=1000, help="calls of each function")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    commands = [[str(args.subtower.resolve()), "exec"], shlex.split(args.peer)]
    rng = random.Random(args.seed)
    differences = 0
    for names, fewest, most, kinds in FUNCTIONS:
        for name in names.split():
            calls = []
            for _ in range(args.count):
                padded = (kinds + kinds[-1:] * most)[: rng.randint(fewest, most)]
                calls.append(f"({' '.join([name, *(kind(rng) for kind in padded)])})")
            differences += compare_values(commands, name, calls)
    differences += sum(compare_draws(commands, call, args.count) for call in DRAWS)
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
