#!/usr/bin/env python3
"""Generate random agents that use semantic memory, reward or activation, and compare them in
Subtower and in Soar 9.6.3. Each follows a clock or a map, so that nothing is left to chance.
"""

import argparse
import random
import shlex
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from random_agents import DECISIONS, script, trace

CLOCK = [
    "sp {clock*propose*start (state <s> ^superstate nil -^step) --> (<s> ^operator.name start)}",
    "sp {clock*start (state <s> ^operator.name start) --> (<s> ^step 1)}",
    "sp {clock*propose (state <s> ^step <n>) --> (<s> ^operator <o>) (<o> ^name tick ^step <n>)}",
    "sp {clock*tick (state <s> ^operator.step <n>) --> (<s> ^step <n> - (+ <n> 1))}",
]
STEPS = 30


def some_settings(rng: random.Random, command: str, choices: dict[str, str]) -> list[str]:
    return [
        f"{command} --set {name} {rng.choice(values.split())}"
        for name, values in choices.items()
        if rng.random() < 0.4
    ]


def semantic_command(rng: random.Random, objects: int) -> tuple[str, str]:
    """Return further conditions, and actions on the command link <c>."""
    kept = f"(<s> ^kept <k>) (<k> ^{rng.randint(1, STEPS // 2)} <r>)"
    kind, roll = f"(<c> ^query.kind {rng.choice('xy')})", rng.random()
    if roll < 0.3:
        depth = rng.choice([1, 1, 2, 3])
        return "", f"(<c> ^query.name m{rng.randint(1, objects)}x ^depth {depth})"
    if roll < 0.55:
        return "", kind
    if roll < 0.7:
        bound = rng.choice(["less 3", "greater 2.5", "less-or-equal 2", "max <m>", "min <m>"])
        return "", kind + rng.choice(
            [
                f"(<c> ^neg-query.size {rng.choice(['1', '2', '<any>'])})",
                f"(<c> ^math-query.size.{bound})",
                "(<c> ^neg-query.to <any>)",
            ]
        )
    fresh = f"(<x> ^name n{rng.randrange(99)}x ^kind {rng.choice('xy')})"
    return rng.choice(
        [
            (kept, "(<c> ^retrieve <r>)"),
            (kept, "(<c> ^query.to <r>)"),
            (kept, kind + "(<c> ^prohibit <r>)"),
            (kept, "(<c> ^store <r>)"),
            (kept, "(<c> ^store-new <r>)"),
            (kept, "(<c> ^store <x>) (<x> ^to <r>)" + fresh),
            ("", f"(<c> ^{rng.choice(['store', 'store-new'])} <x>)" + fresh),
            ("", ""),
        ]
    )


def semantic(rng: random.Random, spreads: bool = False) -> list[str]:
    objects = rng.choice([4, 6, 9, 150])
    lines = ["smem --enable"]
    lines += some_settings(
        rng,
        "smem",
        {
            "activation-mode": "frequency base-level",
            "activate-on-query": "on on off",
            "base-decay": "0.2 0.9",
            "base-update-policy": "naive incremental",
            "base-incremental-threshes": "2 3 5",
            "base-inhibition": "on off",
            "spreading-depth-limit": "1 2 3",
        },
    )
    if spreads:
        lines += ["smem --set activation-mode base-level", "smem --set spreading on"]
    for number in range(1, objects + 1):
        facts = f"^name m{number}x ^kind {rng.choice('xy')}"
        facts += "".join(f" ^size {rng.choice([1, 2, 3, 4])}" for _ in range(rng.randint(0, 2)))
        facts += "".join(f" ^to @{rng.randint(1, objects)}" for _ in range(rng.randint(0, 2)))
        lines.append(f"smem --add {{(@{number} {facts})}}")
    for step in range(1, STEPS):
        conditions, actions = semantic_command(rng, min(objects, 9))
        span = f"<< {step} {step + 1} >>" if rng.random() < 0.04 else step
        if actions:
            state = f"(state <s> ^step {span} ^smem.command <c>)"
            lines.append(f"sp {{ask*{step} {state} {conditions} --> {actions}}}")
    kept = " ".join(str(step) for step in range(1, STEPS) if rng.random() < 0.35)
    now = "(state <s> ^operator.step <n> ^smem.result <r>)"
    return [
        *lines,
        *CLOCK,
        "sp {shelf (state <s> ^operator.name start) --> (<s> ^kept <k>)}",
        f"sp {{keep (state <s> ^operator.step {{<n> << 0 {kept} >>}} ^kept <k>"
        " ^smem.result.retrieved <r>) --> (<k> ^<n> <r>)}",
        f"sp {{status {now} (<r> ^<a> <v>) --> (write (crlf) |@@ | <n> | | <a> (crlf))}}",
        f"sp {{object {now} (<r> ^{{<a> << retrieved depth-retrieved >>}} <v>) -->"
        " (write (crlf) |@@ | <n> | | <a> | @| (@ <v>) (crlf))}",
    ]


def road(rng: random.Random, start: str, end: str) -> str:
    keys = "".join(f" ^key {key}" for key in rng.sample("abcde", rng.choice([0, 1, 1, 2])))
    return f"^from {start} ^to {end} ^pay {rng.randint(-9, 9)} ^bias {rng.uniform(0, 2):.4f}{keys}"


def reward(rng: random.Random) -> list[str]:
    """A greedy walk. Slow roads are a walk of their own in a substate; the values come last."""
    lines = ["rl --set learning on", "decide indifferent-selection --epsilon-greedy"]
    lines += ["decide indifferent-selection --epsilon 0"]
    lines += some_settings(
        rng,
        "rl",
        {
            "learning-policy": "q-learning",
            "learning-rate": "0.1 0.7",
            "discount-rate": "0.5 1",
            "decay-mode": "exp log normal",
            "eligibility-trace-decay-rate": "0.3 0.8",
            "eligibility-trace-tolerance": "0.1",
            "temporal-extension": "on off",
            "temporal-discount": "on off",
            "hrl-discount": "on",
        },
    )
    roads = [
        road(rng, start, rng.choice("pqrs")) + rng.choice(["", "", " ^slow yes"])
        for start in "pqrs"
        for _ in range(rng.randint(1, 2))
    ]
    roads += [road(rng, ends[0], ends[1]) for ends in ("uv", "uw", "vw")]
    lines += [
        f"sp {{road*{number} (state <s> ^type state) --> (<s> ^road <r>)"
        f" (<r> ^n {number} {text})}}"
        for number, text in enumerate(roads)
    ]
    value = "(state <s> ^operator <o> +) (<o> ^road.key {}) --> (<s> ^operator <o> = {:.3f})"
    lines += [f"sp {{value*{key} {value.format(key, rng.uniform(-3, 3))}}}" for key in "abcd"]
    if rng.random() < 0.4:
        lines.append(f"sp {{stop (state <s> ^now.count {rng.randint(3, 20)}) --> (halt)}}")
    go = "(<o> ^road <r> ^leaving <p>) (<p> ^count <n>) (<r> ^to <b> ^pay <pay>"
    arrive = "^now <p> - <q>) (<q> ^at <b> ^pay <pay> ^count (+ <n> 1))"
    return [
        *lines,
        "sp {propose*start (state <s> ^type state -^now) --> (<s> ^operator.name start)}",
        "sp {start (state <s> ^operator.name start ^superstate <up>) -->"
        " (<s> ^now <p>) (<p> ^at (ifeq <up> nil p u) ^count 0)}",
        "sp {propose (state <s> ^now <p> ^road <r>) (<p> ^at <a>) (<r> ^from <a> ^n <n>) -->"
        " (<s> ^operator <o>) (<o> ^name <n> ^road <r> ^leaving <p>)}",
        "sp {bias (state <s> ^operator <o> +) (<o> ^road.bias <b>) --> (<s> ^operator <o> = <b>)}",
        f"sp {{go (state <s> ^operator <o>) {go} -^slow) --> (<s> {arrive}}}",
        f"sp {{back (state <s> ^now.at w ^superstate <t>) (<t> ^operator <o>) {go})"
        f" --> (<t> {arrive}}}",
        "sp {pay (state <s> ^now.pay <pay> ^reward-link <l>) --> (<l> ^reward.value <pay>)}",
    ]


def activation_rule(rng: random.Random, number: int) -> str:
    steps = " ".join(str(rng.randint(1, STEPS)) for _ in range(rng.randint(1, 3)))
    tested = "".join(f" ^item {name}" for name in rng.sample("abcdefgh", rng.choice([0, 1, 1, 2])))
    when, action = rng.choice(
        [
            (f"^operator.step << {steps} >>", f"(<s> ^item {rng.choice('abcde')})"),
            (f"^operator.step << {steps} >>", f"(<s> ^item {rng.choice('abcde')})"),
            (f"^operator.step << {steps} >>", f"(<s> ^item {rng.choice('abcde')} -)"),
            (f"^step << {steps} >>", "(write ||)"),
            (f"^item {rng.choice('abcde')}", f"(<s> ^item {rng.choice('fgh')})"),
            ("^operator.name start", f"(<s> ^item {rng.choice('abcde')})"),
        ]
    )
    return f"sp {{rule*{number} (state <s> {when}{tested}) --> {action}}}"


def activation(rng: random.Random) -> list[str]:
    return [
        f"wm activation --set decay-rate {rng.choice([0.6, 0.8, 0.9])}",
        f"wm activation --set decay-thresh {rng.choice([0.1, 0.3, 0.5])}",
        f"wm activation --set forgetting {rng.choice(['on', 'naive'])}",
        *some_settings(rng, "wm activation", {"petrov-approx": "on"}),
        "wm activation --set activation on",
        *CLOCK,
        "sp {names (state <s> ^superstate nil) --> (<s> ^watch a b c d e f g h)}",
        "sp {watch (state <s> ^watch <x> -^item <x>) --> (write (crlf) |@@ no | <x> (crlf))}",
        *(activation_rule(rng, number) for number in range(rng.randint(8, 25))),
    ]


KINDS: dict[str, Callable[[random.Random], list[str]]] = {
    "semantic": semantic,
    "spreading": lambda rng: semantic(rng, True),
    "reward": reward,
    "activation": activation,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="a command that runs the file named after it in Soar")
    parser.add_argument("out", type=Path, help="a folder for the agents that differ")
    parser.add_argument("--subtower", type=Path, default=Path("build/subtower"))
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="of each kind")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    differing = 0
    for name, generate in KINDS.items():
        verdicts: Counter[str] = Counter()
        for seed in range(args.first_seed, args.first_seed + args.count):
            lines = [*generate(random.Random(seed)), f"run {STEPS + 2 - DECISIONS}"]
            theirs = trace(shlex.split(args.peer), lines)
            if theirs is None:
                verdicts["fails in Soar"] += 1
            elif theirs == trace([str(args.subtower), "exec"], lines):
                verdicts["agrees"] += 1
            else:
                verdicts["differs"] += 1
                (args.out / f"{name}-{seed}.soar").write_text(script(lines))
        print(name, dict(verdicts), flush=True)
        differing += verdicts["differs"]
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
