"""Holds `subtower estimate` to SciPy on the closed form of a model: agreement.py SUBTOWER."""
import csv
import itertools
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from habits import Numbers, Person, Study, logs_of, play, read_people

MEANS, SPREADS = np.log([0.2, 2.0, 0.6]), np.array([0.6, 0.4, 0.5])
PEOPLE, MOVES = 30, 60
STEP = 0.15
GRID = MEANS + np.array(list(itertools.product(np.arange(-18, 19) * STEP, repeat=3)))


def total(people: Iterable[Person], logs: Numbers) -> float:
    return float(sum(person.log_likelihood(logs)[0] for person in people))


def peak(people: list[Person]) -> Numbers:
    found = optimize.minimize(lambda logs: -total(people, logs), np.zeros(3), method="L-BFGS-B",
                              bounds=[np.log([0.001, 100])] * 3, jac="3-point", tol=1e-14)
    return np.asarray(found.x)


def jackknife_variance(people: list[Person]) -> Numbers:
    without = np.array([peak(people[:i] + people[i + 1:]) for i in range(len(people))])
    return np.asarray((len(people) - 1) * without.var(axis=0))


def check_group(study: Study, people: list[Person]) -> None:
    model = study.estimate("--folds", "5")
    best = peak(people)
    moves = sum(person.counts.sum() for person in people)
    assert_allclose(logs_of(model), best, atol=1e-5)
    assert_allclose(model["bits_per_move"], -total(people, best) / np.log(2) / moves, rtol=1e-9)
    assert_allclose(model["bic"], 3 * np.log(moves) - 2 * total(people, best), rtol=1e-9)
    unseen = sum(total(people[fold::5], peak([p for i, p in enumerate(people) if i % 5 != fold]))
                 for fold in range(5))
    assert_allclose(model["held_out"]["log_likelihood"], unseen, rtol=1e-7)
    widths = [np.log(item["ci95"][1] / item["ci95"][0]) for item in model["parameters"]]
    expected = 2 * stats.t.ppf(0.975, PEOPLE - 1) * np.sqrt(jackknife_variance(people))
    assert_allclose(widths, expected, rtol=0.03)


def check_conditions(study: Study) -> None:
    model = study.estimate("--by", "condition")
    groups = [list(read_people(study.csv, condition=name).values()) for name in "ab"]
    difference = peak(groups[1]) - peak(groups[0])
    error = np.sqrt(sum(jackknife_variance(group) for group in groups))
    assert_allclose([item["difference"] for item in model["differences"]], difference, atol=1e-4)
    assert_allclose([item["t"] for item in model["differences"]], difference / error, rtol=0.03)
    halves = [peak(list(read_people(study.csv, half=name).values())) for name in ("even", "odd")]
    assert_allclose(logs_of(study.estimate("--by", "half")), np.ravel(halves, "F"), atol=1e-4)


def prior(hyper: Numbers) -> Numbers:
    return np.asarray((stats.norm.pdf(GRID, hyper[:3], hyper[3:]) * STEP).prod(axis=1))


def check_people(study: Study, people: list[Person], truth: Numbers) -> None:
    """The population is fitted by integrating each person's likelihood over a grid."""
    alone = study.estimate("--level", "subject")
    assert_allclose([subject["log_likelihood"] for subject in alone["subjects"]],
                    [total([person], peak([person])) for person in people], atol=1e-4)

    model = study.estimate("--level", "hierarchical")
    ours = np.append(logs_of(model), [item["spread"]["value"] for item in model["parameters"]])
    likelihoods = np.exp([person.log_likelihood(GRID) for person in people])
    found = optimize.minimize(lambda hyper: -np.log(likelihoods @ prior(hyper)).sum(),
                              np.append(MEANS, SPREADS), bounds=[(-5, 5)] * 3 + [(STEP, 2)] * 3)
    assert_allclose(ours, found.x, atol=0.015)
    assert_allclose(model["log_likelihood"], -found.fun, atol=0.2)
    shrunk = np.array([logs_of(subject) for subject in model["subjects"]])
    posteriors = likelihoods * prior(found.x)
    means = posteriors @ GRID / posteriors.sum(axis=1, keepdims=True)
    assert_allclose(shrunk, means, atol=0.04)

    single = np.array([logs_of(subject) for subject in alone["subjects"]])
    errors = [np.sqrt(np.mean((each - truth) ** 2)) for each in (shrunk, single)]
    print("error of log parameters: {:.2f} hierarchical, {:.2f} alone".format(*errors))
    assert errors[0] < 0.9 * errors[1]


def check_times(study: Study) -> None:
    """With a constant prediction, log times are a one-way random-effects layout."""
    model = study.estimate("--free", "base-ms,log-time-sd,pace-sd", "--set", "ms-per-cycle=0")
    times: dict[str, list[float]] = {}
    with study.csv.open() as file:
        for row in csv.DictReader(file):
            times.setdefault(row["subject"], []).append(float(row["time_ms"]))
    logs = np.log(list(times.values()))

    def log_likelihood(values: Numbers) -> float:
        covariance = np.exp(2 * values[1]) * np.eye(MOVES) + np.exp(2 * values[2])
        normal = stats.multivariate_normal(np.full(MOVES, values[0]), covariance)
        return float(normal.logpdf(logs).sum() - logs.sum())

    found = optimize.minimize(lambda values: -log_likelihood(values), [7, -1, -1], jac="3-point")
    assert model["of"] == "times"
    assert_allclose(logs_of(model), found.x, atol=1e-4)
    assert_allclose(model["log_likelihood"], -found.fun, rtol=1e-9)


def check_comparison(study: Study) -> None:
    results = study.run("--model", "no-repeat", "--free", "again,error-rate", "--folds", "3")
    subjects = [model["held_out"]["subjects"] for model in results["models"]]
    bits = np.array([[subject["bits_per_move"] for subject in each] for each in subjects])
    pair = results["comparison"]["pairs"][0]
    assert_allclose(pair["p_holm"], stats.ttest_rel(*bits).pvalue, rtol=1e-6)
    assert_allclose(pair["bits_per_move"], abs(np.mean(bits[0] - bits[1])), rtol=1e-9)

    evidence = -bits.T * MOVES * np.log(2)
    counts = np.ones(2)
    for _ in range(2000):
        counts = 1 + special.softmax(evidence + special.digamma(counts), axis=1).sum(axis=0)
    first = results["comparison"]["models"][0]
    assert_allclose(first["frequency"], counts[0] / counts.sum(), atol=1e-4)
    assert_allclose(first["exceedance"], stats.beta.sf(0.5, *counts), atol=1e-4)


def main() -> None:
    random = np.random.default_rng(1989)
    truth = random.normal(MEANS, SPREADS, (PEOPLE, 3))
    with tempfile.TemporaryDirectory() as folder:
        study = Study(sys.argv[1], Path(folder), [play(random, own, MOVES, False) for own in truth])
        people = list(read_people(study.csv).values())
        check_group(study, people)
        check_conditions(study)
        check_people(study, people, truth)
        check_times(study)
        check_comparison(study)
    print("estimates agree with SciPy")


if __name__ == "__main__":
    main()
