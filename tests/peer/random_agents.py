#!/usr/bin/env python3
"""Generate random agents, and compare their traces in Subtower and in Soar 9.6.3.

The agents make no random choices. They elaborate, propose, compare, apply, subgoal, return results
and learn, over a vocabulary so small that their rules interact. An agent on which the engines
differ is shrunk, rule by rule, and saved. One whose trace in Soar changes when its rules are loaded
in another order is counted apart, since order within a wave is not defined.
"""

import argparse
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

DECISIONS = 12
TIMEOUT_SECONDS = 10
DECISION = re.compile(r" *(\d+): ((?:   )+)(?:O|==>S): \S+(?: \((.*?)\))?")
VALUE = re.compile(r"^(value\S*)  (?:(\S+) after|\S+ (\S+)$)", re.M)
ATTRIBUTES = ["a", "b", "c"]
VALUES = ["1", "2", "3"]
NAMES = ["p", "q", "r"]
WATCHERS = [
    "sp {watch*state (state <s> ^level <l> ^{<a> << a b c >>} <v>) -->"
    " (write (crlf) |@@ | <l> | | <a> | | <v> (crlf))}",
    "sp {watch*object (state <s> ^level <l> ^object <x>) (<x> ^{<a> << a b c >>} <v>) -->"
    " (write (crlf) |@@ | <l> | object | <a> | | <v> (crlf))}",
    "sp {top (state <s> ^superstate nil) --> (<s> ^level 1)}",
    "sp {deeper (state <s> ^superstate.level <l>) --> (<s> ^level (+ <l> 1))}",
]


@dataclass
class RuleWriter:
    """Writes one rule, keeping track of the variables that it has bound."""

    rng: random.Random
    conditions: list[str] = field(default_factory=list)
    objects: list[str] = field(default_factory=lambda: ["<s>"])
    states: list[str] = field(default_factory=lambda: ["<s>"])
    numbers: list[str] = field(default_factory=list)

    def value(self) -> str:
        return self.rng.choice(self.numbers * 2 + VALUES)

    def test(self, binds: bool) -> str:
        roll = self.rng.random()
        if roll < 0.4:
            return self.value()
        relation = f"{self.rng.choice(['<>', '<', '>='])} {self.value()}" if roll > 0.8 else ""
        if not binds:
            return relation
        self.numbers.append(f"<n{len(self.numbers)}>")
        return f"{{{self.numbers[-1]} {relation}}}"

    def context(self) -> None:
        impasse = self.rng.choice(
            ["", "", "^impasse tie", "^attribute state", "^attribute operator"]
        )
        roll = self.rng.random()
        if roll < 0.35:
            self.conditions.append("(state <s> ^superstate nil)")
        elif roll < 0.5:
            self.conditions.append("(state <s> ^type state)")
        else:
            self.conditions.append(f"(state <s> ^superstate <ss> {impasse}) (<ss> ^type state)")
            self.states.append("<ss>")
            if roll > 0.9:
                self.conditions.append("(<ss> ^superstate <top>) (<top> ^superstate nil)")
                self.states.append("<top>")
            elif roll > 0.75:
                self.conditions.append(f"(<ss> ^operator.name {self.rng.choice(NAMES)})")
        self.objects = self.states.copy()

    def condition(self) -> None:
        owner, attribute = self.rng.choice(self.objects), self.rng.choice(ATTRIBUTES)
        roll = self.rng.random()
        if roll < 0.5:
            self.conditions.append(f"({owner} ^{attribute} {self.test(True)})")
        elif roll < 0.75:
            self.conditions.append(f"-({owner} ^{attribute} {self.test(False)})")
        elif roll < 0.9:
            self.objects.append(f"<x{len(self.objects)}>")
            self.conditions.append(f"({self.rng.choice(self.states)} ^object {self.objects[-1]})")
        else:
            state, inner = self.rng.choice(self.states), f"<y{len(self.conditions)}>"
            member = f"({inner} {self.rng.choice(['', '-'])}^{attribute} {self.test(False)})"
            self.conditions.append(f"-{{({state} ^object {inner}) {member}}}")

    def change(self, may_remove: bool) -> str:
        owner, attribute = self.rng.choice(self.objects), self.rng.choice(ATTRIBUTES)
        roll = self.rng.random()
        if roll < 0.15:
            state, made = self.rng.choice(self.states), f"<z{self.rng.randrange(100)}>"
            self.conditions.append(f"({state} ^level <l>)" if roll < 0.02 else "")
            return f"({state} ^object {made}) ({made} ^{attribute} {self.value()})"
        if roll < 0.25 and len(self.objects) > len(self.states):
            mark = "-" if may_remove and roll < 0.18 else "+"
            return f"({self.rng.choice(self.states)} ^object {self.objects[-1]} {mark})"
        if roll < 0.35:
            return f"({owner} ^{attribute} (+ 1 (mod {self.value()} 3)))"
        mark = "-" if roll > (0.65 if may_remove else 0.97) else "+"
        return f"({owner} ^{attribute} {self.value()} {mark})"

    def actions(self) -> str:
        state, roll = self.rng.choice(["<s>", *self.states]), self.rng.random()
        if roll < 0.25:
            return self.change(False)
        if roll < 0.5:
            name = self.rng.choice(NAMES)
            return f"({state} ^operator <o> +) (<o> ^name {name} ^a {self.value()})"
        if roll < 0.7:
            link = "(<s> ^item <o>)" if state == "<ss>" and roll < 0.6 else ""
            self.conditions.append(link or f"({state} ^operator <o> +)")
            self.conditions.append(f"(<o> ^name {self.rng.choice(NAMES)})")
            mark = self.rng.choice([">", ">", "<", "-", "-", "!", "~", "> <p>", "> <p>", "< <p>"])
            if "<p>" in mark:
                self.conditions.append(
                    f"({state} ^operator <p> +) (<p> ^name {self.rng.choice(NAMES)})"
                )
            return f"({state} ^operator <o> {mark})"
        self.conditions.append(f"(<s> ^operator <o>) (<o> ^name {self.rng.choice(NAMES)} ^a <v>)")
        self.numbers.append("<v>")
        return " ".join(self.change(True) for _ in range(self.rng.randint(1, 3)))

    def write(self, name: str) -> str:
        self.context()
        for _ in range(self.rng.randint(0, 3)):
            self.condition()
        actions = self.actions()
        return f"sp {{{name} {' '.join(self.conditions)} --> {actions}}}"


def generate(seed: int) -> list[str]:
    rng = random.Random(seed)
    settings = [
        line
        for line in ("chunk always", "chunk always", "chunk bottom-only on")
        if rng.random() < 0.35
    ]
    settings += [
        f"chunk {name} off" for name in ("add-osk", "allow-local-negations") if rng.random() < 0.15
    ]
    facts = " ".join(f"^{rng.choice(ATTRIBUTES)} {rng.choice(VALUES)}" for _ in range(2))
    rules = [RuleWriter(rng).write(f"rule*{number}") for number in range(rng.randint(8, 30))]
    return [
        *settings,
        *WATCHERS,
        f"sp {{facts (state <s> ^superstate nil) --> (<s> {facts})}}",
        *rules,
    ]


def script(lines: list[str]) -> str:
    ending = [f"run {DECISIONS}", "print --chunks", "echo", "print --rl", ""]
    return "\n".join(["soar max-elaborations 12", *lines, *ending])


def trace(command: list[str], lines: list[str]) -> list[str] | None:
    """Return the decisions, the sorted @@ lines between them, the chunks' count and the values."""
    with tempfile.NamedTemporaryFile("w", suffix=".soar") as file:
        file.write(script(lines))
        file.flush()
        try:
            done = subprocess.run(
                [*command, file.name],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return None
    output = done.stdout.decode(errors="replace")
    if "decision cycle" not in output:
        return None
    steps: list[str] = []
    written: list[str] = []
    for line in output.splitlines():
        if line.startswith("@@"):
            written.append(line.rstrip())
        elif match := DECISION.match(line):
            steps += [*sorted(written), f"{match[1]} depth={len(match[2]) // 3} {match[3]}"]
            written = []
    chunks = len(re.findall(r"(?:^|\.)chunk[*x-]", output.rpartition("decision cycle")[2], re.M))
    values = sorted(f"{name} {float(a or b):.4f}" for name, a, b in VALUE.findall(output))
    return [*steps, *sorted(written), f"{chunks} chunks", *values]


def judge(peer: list[str], own: list[str], lines: list[str]) -> str:
    theirs = trace(peer, lines)
    if theirs is None:
        return "fails in Soar"
    if trace(own, lines) == theirs:
        return "agrees"
    for seed in range(4):
        if trace(peer, random.Random(seed).sample(lines, len(lines))) != theirs:
            return "depends on order"
    return "differs"


def shrink(peer: list[str], own: list[str], lines: list[str]) -> list[str]:
    for size in (8, 4, 2, 1, 1):
        for start in reversed(range(0, len(lines), size)):
            fewer = [line for at, line in enumerate(lines) if not start <= at < start + size]
            theirs = trace(peer, fewer)
            if theirs is not None and trace(own, fewer) != theirs:
                lines = fewer
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="a command that runs the file named after it in Soar")
    parser.add_argument("out", type=Path, help="a folder for the agents that differ")
    parser.add_argument("--subtower", type=Path, default=Path("build/subtower"))
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200)
    args = parser.parse_args()
    peer, own = shlex.split(args.peer), [str(args.subtower), "exec"]
    args.out.mkdir(parents=True, exist_ok=True)
    verdicts: Counter[str] = Counter()
    for seed in range(args.first_seed, args.first_seed + args.count):
        lines = generate(seed)
        verdict = judge(peer, own, lines)
        if verdict == "differs":
            lines = shrink(peer, own, lines)
            verdict = judge(peer, own, lines)
        if verdict == "differs":
            (args.out / f"{seed}.soar").write_text(script(lines))
        verdicts[verdict] += 1
    print(dict(verdicts))
    return 1 if verdicts["differs"] else 0


if __name__ == "__main__":
    sys.exit(main())
