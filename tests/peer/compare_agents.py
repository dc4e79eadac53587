#!/usr/bin/env python3
"""Compare Subtower with Soar 9.6.3 on Soar's own agents.

Each agent is sourced and run in both. Three things are compared: the decisions (depth, operator
name or impasse), the number of chunks, and the chunks themselves, up to the names of variables
and the order of conditions. An agent that chooses at random is run with many seeds. Its decisions
must agree up to the first choice, and after that in distribution: in the numbers of decisions, of
chunks, and of each kind of decision at each depth.
"""

import argparse
import hashlib
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

DECISIONS = 500
# Soar needs minutes for more of this one; its own test suite stops it here.
FEWER_DECISIONS = {"ChunkingDemoTests_Demo_ToH_Recursive": 30}
TIMEOUT_SECONDS = 20
PERMUTATIONS = 1999
LEVEL = 0.001
DECISION = re.compile(r" *(\d+): ((?:   )+)(O|==>S): \S+(?: \((.*?)\))?")
LEXEME = re.compile(r"\|(?:\\.|[^|\\])*\||[(){}^]|[^\s(){}^]+", re.S)
RELATIONS = {"<>", "<", ">", "<=", ">=", "<=>"}

# A rule is a bag of facts. A fact is a tuple of strings, some of which are variables.
Fact = tuple[str, ...]


def is_variable(word: str) -> bool:
    return len(word) > 2 and word[0] == "<" and word[-1] == ">" and word not in RELATIONS


def plain(word: str) -> str:
    return f"{float(word):.6f}" if re.fullmatch(r"-?\d*\.\d+(e[-+]\d+)?", word) else word.strip("|")


class RuleReader:
    """Reads a rule printed with one condition or action to each pair of parentheses."""

    def __init__(self, text: str) -> None:
        self.words = LEXEME.findall(text)[::-1]
        self.facts: list[Fact] = []
        self.fresh = 0
        while self.words[-1] != "(":
            self.words.pop()
        self.conditions("top", "-->")
        while self.words[-1] == "(":
            self.action()

    def accept(self, word: str) -> bool:
        return self.words[-1] == word and bool(self.words.pop())

    def variable(self) -> str:
        self.fresh += 1
        return f"<#{self.fresh}>"

    def simple_test(self) -> Fact:
        word = self.words.pop()
        if word == "<<":
            values = []
            while not self.accept(">>"):
                values.append(plain(self.words.pop()))
            return ("one of", *sorted(values))
        return (word, plain(self.words.pop())) if word in RELATIONS else ("=", plain(word))

    def field(self, scope: str) -> str:
        tests = []
        if self.accept("{"):
            while not self.accept("}"):
                tests.append(self.simple_test())
        elif self.words[-1] not in ")+":
            tests.append(self.simple_test())
        name = next((test[1] for test in tests if test[0] == "="), self.variable())
        for kind, *rest in (test for test in tests if test != ("=", name)):
            # a < b is b > a, and <> holds both ways round
            mirror = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}.get(kind, kind)
            self.facts.append((scope, kind, name, *rest))
            if kind in RELATIONS:
                self.facts.append((scope, mirror, rest[0], name))
        return name

    def conditions(self, scope: str, end: str) -> None:
        while not self.accept(end):
            if self.accept("-"):
                self.words.pop()
                inner = self.variable()
                self.facts.append((scope, "not", inner))
                self.conditions(inner, "}")
                continue
            self.words.pop()
            is_state = self.accept("state")
            name = self.field(scope)
            if is_state:
                self.facts.append(("state", name))
            inner = scope
            if self.accept("-"):
                inner = self.variable()
                self.facts.append((scope, "not", inner))
            self.words.pop()
            attribute, value = self.field(inner), self.field(inner)
            self.facts.append((inner, name, attribute, value, "+" * self.accept("+")))
            self.words.pop()

    def action(self) -> None:
        words = [self.words.pop()]
        while words.count("(") > words.count(")"):
            words.append(self.words.pop())
        if words[-2] == "+":
            del words[-2]
        self.facts.append(("action", *map(plain, words)))


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def fingerprint(rule: str) -> str:
    """Equal for rules that differ only in order and naming (colour refinement)."""
    facts = set(RuleReader(rule).facts)
    colours = {word: "?" for fact in facts for word in fact if is_variable(word)}
    for _ in range(6):
        seen: dict[str, list[tuple[int, Fact]]] = {name: [] for name in colours}
        for fact in facts:
            coloured = tuple(colours.get(word, word) for word in fact)
            for place, word in enumerate(fact):
                if word in seen:
                    seen[word].append((place, coloured))
        colours = {name: digest(sorted(places)) for name, places in seen.items()}
    return digest(sorted(tuple(colours.get(word, word) for word in fact) for fact in facts))


@dataclass
class Run:
    output: str
    rules: str
    loaded: bool
    decisions: list[str]
    before_chance: int  # decisions before the first random choice; only Subtower reports it
    chunks: list[str]

    def behaviour(self) -> tuple[list[str], int]:
        return self.decisions, len(self.chunks)


def run(command: list[str], agent: Path, seed: int, is_peer: bool) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        script, saved = Path(folder, "run.soar"), Path(folder, "chunks.txt")
        rules = Path(folder, "rules.txt")
        script.write_text(
            f'source "{agent}"\nsrand {seed}\ntrace 0\ntrace 1{"" if is_peer else " -i"}\n'
            f"output agent-writes off\nrun {FEWER_DECISIONS.get(agent.stem, DECISIONS)}\n"
            f'output command-to-file "{saved}" print --chunks --full --internal\n'
            f'output command-to-file "{rules}" print --user --defaults --full\n'
        )
        try:
            output = subprocess.run(
                [*command, str(script)],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=TIMEOUT_SECONDS,
            ).stdout.decode(errors="replace")
        except subprocess.TimeoutExpired:
            output = "timed out"
        loaded = saved.exists()
        rule_text = rules.read_text(errors="replace") if rules.exists() else ""
        chunks = re.findall(r"^sp \{.*?^\}", saved.read_text(), re.S | re.M) if loaded else []
    decisions: list[str] = []
    before_chance = DECISIONS
    for line in output.splitlines():
        if line.startswith("Candidate at depth"):
            before_chance = min(before_chance, len(decisions))
        elif match := DECISION.match(line):
            number, indent, kind, names = match.groups("")
            decisions.append(f"{number} {len(indent) // 3} {kind} {sorted(names.split())}")
    return Run(output, rule_text, loaded, decisions, before_chance, chunks)


def first_difference(peer: list[str], own: list[str]) -> str:
    index = next((i for i, pair in enumerate(zip(peer, own)) if pair[0] != pair[1]), None)
    if index is None:
        return f"{len(peer)} decisions in Soar, {len(own)} here"
    return f"Soar: {peer[index]}; here: {own[index]}"


def varies(runs: list[Run]) -> bool:
    return any(each.behaviour() != runs[0].behaviour() for each in runs)


def spread(runs: list[Run]) -> str:
    """The least, median and greatest numbers of decisions and of chunks."""
    decisions = sorted(len(each.decisions) for each in runs if each.loaded)
    chunks = sorted(len(each.chunks) for each in runs if each.loaded)
    return ", ".join(
        f"{counts[0]}/{counts[len(counts) // 2]}/{counts[-1]} {name}"
        for counts, name in ((decisions, "decisions"), (chunks, "chunks"))
    )


def features(each: Run) -> Counter[str]:
    counts = Counter(decision.split(" ", 2)[2] for decision in each.decisions)
    counts.update(f"depth {decision.split()[1]}" for decision in each.decisions)
    counts.update({"decisions": len(each.decisions), "chunks": len(each.chunks)})
    return counts


def standard_ranks(values: list[int]) -> list[float]:
    ranks = [sum((v > w) - (v < w) for w in values) for v in values]
    scale = sum(rank * rank for rank in ranks) ** 0.5
    return [rank / scale if scale else 0 for rank in ranks]


def most_different(theirs: list[Run], ours: list[Run]) -> tuple[str, float]:
    """The count whose ranks differ most, and the chance of so great a difference in any count
    (Westfall & Young's permutation test of the greatest statistic)."""
    runs = [features(each) for each in theirs + ours]
    names = sorted({name for counts in runs for name in counts})
    ranks = {name: standard_ranks([counts[name] for counts in runs]) for name in names}

    def greatest(group: list[int]) -> tuple[float, str]:
        return max((round(abs(sum(ranks[name][i] for i in group)), 9), name) for name in names)

    observed, name = greatest(list(range(len(theirs))))
    rng = random.Random(1)
    groups = (rng.sample(range(len(runs)), len(theirs)) for _ in range(PERMUTATIONS))
    return name, (1 + sum(greatest(group)[0] >= observed for group in groups)) / (1 + PERMUTATIONS)


def judge_by_chance(theirs: list[Run], ours: list[Run]) -> tuple[str, str]:
    count = min(each.before_chance for each in ours)
    if count < DECISIONS and ours[0].decisions[:count] != theirs[0].decisions[:count]:
        return "DIFFERS", first_difference(theirs[0].decisions, ours[0].decisions)
    name, chance = most_different(theirs, ours)
    details = f"Soar {spread(theirs)}; here {spread(ours)}; p = {chance:.4f} for {name}"
    return ("DIFFERS" if chance <= LEVEL else "agrees in distribution"), details


def judge(
    peer: list[str], own: list[str], agent: Path, seeds: range, verbose: bool
) -> tuple[str, str]:
    """Return a verdict and its details."""
    ours = run(own, agent, seeds[0], False)
    if absent := re.search(r"error: .*Subtower does not have.*", ours.output):
        return "out of scope", absent[0]
    theirs = run(peer, agent, seeds[0], True)
    if not theirs.loaded:
        return "fails in Soar", ""
    if not ours.loaded:
        return "DIFFERS", "does not load or finish: " + ours.output[-300:]
    if ours.before_chance < DECISIONS or "rand-" in ours.rules:
        all_ours = [ours, *(run(own, agent, seed, False) for seed in seeds[1:])]
        all_theirs = [theirs, *(run(peer, agent, seed, True) for seed in seeds[1:])]
        if varies(all_ours) or varies(all_theirs):
            return judge_by_chance(all_theirs, all_ours)
    if ours.decisions != theirs.decisions:
        return "DIFFERS", first_difference(theirs.decisions, ours.decisions)
    left = {fingerprint(chunk): chunk for chunk in theirs.chunks}
    right = {fingerprint(chunk): chunk for chunk in ours.chunks}
    odd = [f"\nSoar: {left[key]}" for key in left if key not in right]
    odd += [f"\nhere: {right[key]}" for key in right if key not in left]
    details = f"{len(theirs.chunks)} chunks in Soar, {len(ours.chunks)} here"
    details += "".join(odd) if verbose else ""
    if len(ours.chunks) != len(theirs.chunks):
        return "DIFFERS", details
    return ("agrees but for chunk text" if odd else "agrees"), details


def entry_files(folder: Path) -> list[Path]:
    """The folder's rule files that none of the others sources."""
    files = sorted(folder.glob("*.soar"))
    text = "\n".join(file.read_text(errors="replace") for file in files)
    return [f for f in files if not re.search(rf"^\W*source +{re.escape(f.name)}", text, re.M)]


def find_agents(demos: Path, tests: Path) -> dict[str, list[Path]]:
    folders = sorted(folder for folder in demos.iterdir() if folder.name != "default")
    return {
        "default rules": sorted((demos / "default").glob("*.soar")),
        "demo agents": [file for folder in folders for file in entry_files(folder)],
        "functional tests": sorted([*tests.glob("*.soar"), *tests.glob("FullTests/*.soar")]),
        "chunking tests": sorted(tests.glob("Chunking/tests/*.soar")),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="a command that runs the file named after it in Soar")
    parser.add_argument("demos", type=Path, help="the folder of Soar's demo agents")
    parser.add_argument("tests", type=Path, help="Soar's UnitTests/SoarTestAgents")
    parser.add_argument("--subtower", type=Path, default=Path("build/subtower"))
    parser.add_argument("--only", default="", metavar="REGEX", help="only agents with such a path")
    parser.add_argument("--seeds", type=int, default=40, help="runs of an agent that chooses")
    parser.add_argument("--verbose", action="store_true", help="print the chunks that differ")
    args = parser.parse_args()
    own = [str(args.subtower.resolve()), "exec"]
    seeds = range(1, args.seeds + 1)
    agreeing = compared = 0
    for group, agents in find_agents(args.demos.resolve(), args.tests.resolve()).items():
        verdicts: Counter[str] = Counter()
        for agent in (agent for agent in agents if re.search(args.only, str(agent))):
            verdict, details = judge(shlex.split(args.peer), own, agent, seeds, args.verbose)
            verdicts[verdict] += 1
            print(f"{verdict:26} {agent.parent.name}/{agent.name}  {details}", flush=True)
        print(f"== {group}: {dict(verdicts)}")
        agreed = sum(count for verdict, count in verdicts.items() if verdict.startswith("agrees"))
        agreeing += agreed
        compared += agreed + verdicts["DIFFERS"]
    print(f"{agreeing} of {compared} agree")
    return 0 if compared and agreeing >= 0.9 * compared else 1


if __name__ == "__main__":
    sys.exit(main())
