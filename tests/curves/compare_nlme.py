"""Holds `curve --level hierarchical` to R's nlme, in its estimates and in its speed.

    python3 tests/curves/compare_nlme.py build/subtower [SUBJECTS TRIALS]

Both fit the same simulated people, in two conditions. Subtower's time is that of the whole command,
with both forms and every subject's own fits; nlme's is that of one form, started from the truth.
"""
import json
import math
import random
import resource
import subprocess
import sys
import tempfile
from typing import Any

TOLERANCE = 0.1  # in standard errors

# The traits are the asymptote, a + b and the log rate, the first two as logarithms if the noise is.
NLME = """
library(nlme)
d <- read.csv("{path}", stringsAsFactors = TRUE)
time <- system.time(m <- nlme(
  {link}(y) ~ {link}({inverse}(a) + ({inverse}(s) - {inverse}(a)) * {term}),
  data = d, fixed = a + s + r ~ 0 + condition, random = a + s + r ~ 1 | subject,
  start = c({start}), method = "ML", control = nlmeControl(msMaxIter = 200, returnObject = TRUE)))
cat(fixef(m), summary(m)$tTable[, 2], as.numeric(VarCorr(m)[, 2]), logLik(m), sum(time[1:2]))
"""


def simulate(path: str, form: str, in_logs: bool, subjects: int, trials: int) -> list[float]:
    """Writes the data, and returns the true traits of the two conditions as nlme orders them."""
    draw = random.Random(1989)
    rate = 0.7 if form == "power" else 6 / trials
    with open(path, "w", encoding="utf-8") as file:
        file.write("subject,condition,x,y\n")
        for subject in range(subjects):
            odd = subject % 2
            a = (3 + odd / 2) * math.exp(draw.gauss(0, 0.2))
            b = 10 * math.exp(draw.gauss(0, 0.2))
            c = rate * math.exp(0.3 * odd + draw.gauss(0, 0.25))
            for x in range(1, trials + 1):
                y = a + b * (x ** -c if form == "power" else math.exp(-c * x))
                y = y * math.exp(draw.gauss(0, 0.08)) if in_logs else y + draw.gauss(0, 0.4)
                file.write(f"s{subject},{'ab'[odd]},{x},{y:.5f}\n")
    levels = [math.log(v) if in_logs else v for v in (3, 3.5, 13, 13.5)]
    return levels + [math.log(rate), math.log(rate) + 0.3]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compare(program: str, form: str, in_logs: bool, subjects: int, trials: int) -> bool:
    noise = "lognormal" if in_logs else "normal"
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        truth = simulate(file.name, form, in_logs, subjects, trials)
        script = NLME.format(
            path=file.name, link="log" if in_logs else "", inverse="exp" if in_logs else "",
            term="x^-exp(r)" if form == "power" else "exp(-exp(r) * x)",
            start=", ".join(map(str, truth)))
        printed = subprocess.check_output(["Rscript", "-e", script])
        theirs = [float(word) for word in printed.split()]
        before = children_seconds()
        output = subprocess.check_output(
            [program, "curve", file.name, "--x", "x", "--y", "y", "--per", "subject", "--by",
             "condition", "--level", "hierarchical", "--noise", noise, "--json"])
        seconds = children_seconds() - before
    fit: dict[str, Any] = next(
        fit for fit in json.loads(output)["hierarchical"][0]["fits"] if fit["form"] == form)
    centres = fit["conditions"]
    levels = [c["a"] for c in centres] + [c["a"] + c["b"] for c in centres]
    ours = [math.log(v) if in_logs else v for v in levels] + [math.log(c["c"]) for c in centres]
    gap = max(abs(mine - other) / error for mine, other, error in zip(ours, theirs, theirs[6:12]))

    # Our errors allow for the two conditions' degrees of freedom among the subjects.
    spreads = [fit["sd"][name] for name in ("asymptote", "start", "rate")] + [fit["residual_sd"]]
    errors = [c["se"]["c"] / c["c"] * math.sqrt(1 - 2 / subjects) for c in centres]
    share = max(abs(mine / other - 1) for mine, other in zip(errors + spreads, theirs[10:16]))
    likelihood = fit["log_likelihood"] - theirs[16]
    print(f"{form}, {noise}, {subjects * trials} rows: centres within {gap:.3f} SE, SDs and SEs "
          f"within {share:.1%}, log likelihood {likelihood:+.3f}; CPU time {seconds:.1f} s to "
          f"nlme's {theirs[17]:.1f} s, a ratio of {seconds / theirs[17]:.2f}")
    return bool(gap < TOLERANCE and share < 0.02 and abs(likelihood) < 0.1)


def main(program: str, subjects: str = "30", trials: str = "30") -> int:
    cases = [("exponential", False), ("exponential", True), ("power", False)]
    return int(not all([compare(program, *case, int(subjects), int(trials)) for case in cases]))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
