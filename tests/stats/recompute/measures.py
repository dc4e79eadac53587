"""The measures of docs/measures.md, for a study whose conditions are between subjects."""
import collections
import itertools
from typing import Callable

import numpy as np
from scipy import stats

from formulas import (Array, Bootstrap, Json, correlate, holm, mean_with_interval, pool_difference,
                      pool_people, pool_trials, quantity, regress, test_mean, wilson)
from hanoi import MISMATCHES, Traced, Trial


def timed_columns(trials: list[Traced]) -> dict[str, Array]:
    columns = {name: np.concatenate([t.columns[name] for t in trials])
               for name in trials[0].columns}
    return {name: values[~np.isnan(columns["time"])] for name, values in columns.items()}


def measure_times(trials: list[Traced], one_trial: bool = False) -> Json:
    c = timed_columns(trials)
    time, cycles, first = c["time"], c["cycles"], c["first"]
    log_time, log_predicted = np.log(time), np.log(c["predicted_ms"])
    matched, positive = c["matched"] == 1, time > 0
    logged = matched & positive

    def over(rows: Array, x: Array, y: Array, partial: bool = False) -> Json:
        held = [first, c["trial"], first * (c["trial"] == 1)] if partial else []
        return correlate(x[rows], y[rows], [covariate[rows] for covariate in held])

    correlations = {
        "pearson": over(matched, cycles, time), "pearson_log": over(logged, cycles, log_time),
        "spearman": correlate(stats.rankdata(cycles[matched]), stats.rankdata(time[matched]), [],
                              1.06),
        "partial": over(matched, cycles, time, True),
        "partial_log": over(logged, cycles, log_time, True),
        "first_move": over(matched, first, time), "first_move_log": over(logged, first, log_time)}
    if not one_trial:
        correlations.update(
            trial_log=over(logged, c["trial"], log_time),
            predicted=over(positive, log_predicted, log_time),
            predicted_later=over(positive & (first == 0), log_predicted, log_time),
            predicted_partial=over(positive, log_predicted, log_time, True),
            predicted_first_move=over(positive, first, log_time))
    return {"timed": len(time), "zero_times": np.sum(~positive), "correlations": correlations,
            "regression": regress(cycles[matched], time[matched]),
            "predicted_rmsd_ms": quantity(np.sqrt(np.mean((c["predicted_ms"] - time) ** 2)))}


def total_bits(trials: list[Traced]) -> Json:
    return {"bits_per_move": -np.log2(whole(trials, "probability")).sum(),
            "bits_with_errors": -np.log2(whole(trials, "probability_with_errors")).sum()}


def measure_moves(trials: list[Traced]) -> Json:
    moves, matched, guessed, person, model, aligned, equal = np.sum([t.totals for t in trials], 0)
    counts = sum((t.counts for t in trials), collections.Counter[str]())
    traced, chance = wilson(matched, moves), guessed / moves
    kappa = (np.array([traced["value"], *traced["ci95"]]) - chance) / (1 - chance)
    return {"moves": moves, "matched": matched, "traced": traced, "chance": quantity(chance),
            "kappa": quantity(kappa[0], kappa[1:]),
            **{key: quantity(total / moves if np.isfinite(total) else None)
               for key, total in total_bits(trials).items()},
            "mismatches": {kind: counts[kind] for kind in MISMATCHES},
            "free_run": {"person_moves": person, "model_moves": model, "aligned": aligned,
                         "aligned_equal_length": equal, "correspondence": wilson(aligned, person),
                         "correspondence_equal_length": wilson(equal, person),
                         "ends": {t.end: counts[t.end] for t in trials}}}


def measure_subject(trials: list[Traced], baseline: bool) -> Json:
    subject = measure_moves(trials)
    subject["trials"] = [
        {"trial": t.trial.number, "optimal_moves": t.trial.optimum(),
         "excess": quantity(t.trial.excess()), "model_excess": quantity(t.model_excess),
         **measure_moves([t]), **({} if baseline else {"times": measure_times([t], True)})}
        for t in trials]
    if not baseline:
        each = [trial["times"]["correlations"] for trial in subject["trials"]]
        subject["times"] = measure_times(trials)
        subject["times"]["within_trials"] = {key: pool_trials([own[key] for own in each])
                                             for key in each[0]}
    return subject


def resample_line(people: list[list[Traced]], bootstrap: Bootstrap) -> Json:
    moments = []
    for c in map(timed_columns, people):
        x, y = c["cycles"][c["matched"] == 1], c["time"][c["matched"] == 1]
        moments.append([len(x), x.sum(), y.sum(), x @ x, x @ y, y @ y])

    def line(rows: Array) -> dict[str, Array]:
        _, x, y, xx, xy, yy = rows.sum(0) / rows.sum(0)[0]
        slope = (xy - x * y) / (xx - x * x)
        r_squared = slope * (xy - x * y) / (yy - y * y)
        return {"slope": slope, "intercept": y - slope * x, "r_squared": r_squared,
                "rmsd": np.sqrt((yy - y * y) * (1 - r_squared))}

    return {key: bootstrap.of(moments, lambda rows: line(rows)[key])["ci95"]
            for key in ("slope", "intercept", "r_squared", "rmsd")}


def pool_times(people: list[list[Traced]], subjects: list[Json], bootstrap: Bootstrap) -> Json:
    times, own = measure_times(sum(people, [])), [subject["times"] for subject in subjects]
    if times["regression"]["slope"]["value"] is not None:
        for key, interval in resample_line(people, bootstrap).items():
            times["regression"][key]["ci95"] = interval
    each = [t["times"]["correlations"] for subject in subjects for t in subject["trials"]]
    by_trial = {key: [c[key]["r"] for c in each if c[key]["r"] is not None] for key in each[0]}
    slopes = [s["regression"]["slope"]["value"] for s in own]
    gains = [s["correlations"]["partial_log"].get("gain") for s in own]
    lead, lead_p = pool_difference(
        [(s["correlations"]["pearson_log"], s["correlations"]["first_move_log"]) for s in own])
    return times | {
        "over_subjects": {
            key: pool_people([s["correlations"][key]["r"] for s in own
                              if "weight" in s["correlations"][key]], bootstrap)
            for key in times["correlations"]},
        "within_trials": {
            key: pool_people([s["within_trials"][key]["r"]["value"] for s in own
                              if s["within_trials"][key]["count"]], bootstrap, False)
            for key in by_trial},
        "trial_medians": {key: quantity(np.median(r) if r else None)
                          for key, r in by_trial.items()},
        "median_ms_per_cycle": bootstrap.median([s for s in slopes if s is not None]),
        "lead_over_first_move": lead, "lead_over_first_move_p": lead_p,
        "variance_added": bootstrap.ratio([(gain, 1) for gain in gains if gain is not None])}


def measure_group(people: list[list[Traced]], subjects: list[Json], bootstrap: Bootstrap) -> Json:
    group = measure_moves(sum(people, []))
    totals = [np.sum([t.totals for t in trials], 0) for trials in people]
    solved = [[t.model_excess for t in trials if t.model_excess is not None] for trials in people]
    group.update(subjects=len(people), trials=sum(map(len, people)),
                 traced=bootstrap.ratio([(t[1], t[0]) for t in totals]),
                 kappa=bootstrap.ratio([(t[1] - t[2], t[0] - t[2]) for t in totals]),
                 model_excess=bootstrap.ratio([(sum(each), len(each)) for each in solved]))
    group["optimal_runs"] = sum(each.count(0) for each in solved)
    for key, total in total_bits(sum(people, [])).items():
        if np.isfinite(total):
            group[key] = bootstrap.ratio([(total_bits(trials)[key], t[0])
                                          for trials, t in zip(people, totals)])
    group["free_run"].update(
        correspondence=bootstrap.ratio([(t[5], t[3]) for t in totals]),
        correspondence_equal_length=bootstrap.ratio([(t[6], t[3]) for t in totals]))
    if "times" in subjects[0]:
        group["times"] = pool_times(people, subjects, bootstrap)
    return group


def whole(trials: list[Traced], name: str) -> Array:
    return np.concatenate([t.columns.get(name, t.predicted) for t in trials])


def compare_pair(first: list[list[Traced]], second: list[list[Traced]],
                 bootstrap: Bootstrap) -> Json:
    rows = []
    for one, other in zip(first, second):
        differ = whole(one, "predicted") != whole(other, "predicted")
        rows.append([(whole(one, "credit") - whole(other, "credit")).sum(), len(differ),
                     whole(one, "matched")[differ].sum(), whole(other, "matched")[differ].sum(),
                     differ.sum()])
    sums, leads = np.sum(rows, 0), np.array(rows)[:, 0]
    wins, losses = int(np.sum(leads > 1e-9)), int(np.sum(leads < -1e-9))
    bits, bits_p = test_mean(
        [(total_bits(one)["bits_with_errors"] - total_bits(other)["bits_with_errors"]) / row[1]
         for one, other, row in zip(first, second, rows)], lambda value: value)
    return {"bits_difference": bits, "bits_p": bits_p,
            "subjects": len(rows), "moves": sums[1], "first_matched": sums[2],
            "second_matched": sums[3], "disagreements": sums[4], "first_wins": wins,
            "second_wins": losses, "p": quantity(stats.binomtest(wins, wins + losses).pvalue),
            "difference": bootstrap.ratio([(row[0], row[1]) for row in rows]),
            "first_share": bootstrap.ratio([(row[2], row[4]) for row in rows]),
            "second_share": bootstrap.ratio([(row[3], row[4]) for row in rows])}


def measure_performance(trials: list[Trial], bootstrap: Bootstrap | None) -> Json:
    def mean(value: Callable[[Trial], int], among: list[Trial]) -> Json:
        if bootstrap is None:
            return mean_with_interval([value(trial) for trial in among])
        each = [[value(t) for t in own] for _, own in itertools.groupby(among, lambda t: t.subject)]
        return bootstrap.ratio([(sum(values), len(values)) for values in each])

    solved = [trial for trial in trials if trial.left() == 0]
    return {"trials": len(trials), "solved": len(solved),
            "optimal": sum(trial.excess() == 0 for trial in solved),
            "mean_moves": mean(lambda trial: len(trial.observed), trials),
            "mean_optimum": mean(Trial.optimum, trials), "excess": mean(Trial.excess, trials),
            "solved_excess": mean(Trial.excess, solved)}


def measure_model(people: list[list[Traced]], baseline: bool, contested: list[Array],
                  bootstrap: Bootstrap) -> Json:
    subjects = [measure_subject(trials, baseline) for trials in people]
    scores = [(whole(trials, "credit")[rows].sum(), rows.sum())
              for trials, rows in zip(people, contested)]
    conditions = []
    for name in sorted({trials[0].trial.condition for trials in people}):
        members = [i for i, trials in enumerate(people) if trials[0].trial.condition == name]
        conditions.append(measure_group([people[i] for i in members],
                                        [subjects[i] for i in members], bootstrap))
    return {"study": measure_group(people, subjects, bootstrap), "conditions": conditions,
            "subjects": subjects, "in_sample_subjects": 0,
            "contested": {"matched": np.sum(scores, 0)[0], "moves": np.sum(scores, 0)[1],
                          "traced": bootstrap.ratio(scores)}}


def measure_cohort(study: list[Trial], models: list[list[list[Traced]]], rule_models: int,
                   bootstrap: Bootstrap) -> Json:
    contested = [np.any([whole(rival, "predicted") != whole(rivals[0], "predicted")
                         for rival in rivals], axis=0) for rivals in zip(*models[:rule_models])]
    pairs = [compare_pair(models[i], second, bootstrap)
             for i in range(rule_models) for second in models[i + 1:]]
    measured = [measure_model(people, i >= rule_models, contested, bootstrap)
                for i, people in enumerate(models)]
    partials = [[subject["times"]["correlations"]["predicted_partial"] if "times" in subject else {}
                 for subject in model["subjects"]] for model in measured]
    for pair, (one, other) in zip(pairs, itertools.combinations(partials, 2)):
        pair["time_difference"], pair["time_p"] = pool_difference(list(zip(one, other)))
    holm(pairs, "p", "p_holm")
    holm(pairs, "bits_p", "bits_p_holm")
    holm(pairs, "time_p", "time_p_holm")
    times = whole(sum(models[0], []), "time")
    by_trial = [{"trial": n, **measure_performance([t for t in study if t.number == n], None)}
                for n in sorted({trial.number for trial in study})]
    return {"subjects": len(models[0]), "trials": len(study), "moves": len(times),
            "timed": np.sum(~np.isnan(times)), "comparisons": pairs,
            "excluded": sum(len(trial.observed) for trial in study) - len(times),
            "performance": measure_performance(study, bootstrap) | {"by_trial": by_trial},
            "models": measured}
