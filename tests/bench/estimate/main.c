/* bench_estimate cloning: the time to scan every onset with clones and with full replays.
 * bench_estimate coverage: how often the 95% intervals hold a simulated subject's parameters. */
#include "analysis/onset/scan.h"
#include "base/random.h"
#include "tests/estimate/known.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { CLONING_TRIALS = 14, COVERAGE_TRIALS = 6, COVERAGE_SUBJECTS = 100 };

static const Truth TRUTH = {
    .onset = 40, .error_rate = 0.15, .base_ms = 900, .ms_per_cycle = 120, .log_time_sd = 0.4};

static void add_cycles(void *sum, size_t onset, const Evidence *moves, size_t count) {
    for (size_t i = 0; i < count; i++) {
        *(double *)sum += (double)(onset + 1) * (moves[i].cycles + moves[i].probability);
    }
}

static bool measure_cloning(const Predictor *predictor, const Task *task, Error *error) {
    Protocol protocol;
    bool ok = known_subject(predictor, task, TRUTH, CLONING_TRIALS, DEFAULT_SEED, &protocol, error);
    double seconds[2] = {0};
    double checksums[2] = {0};
    for (int from_start = 0; ok && from_start < 2; from_start++) {
        OnsetScan scan = {.predictor = predictor,
                          .protocol = &protocol,
                          .parameter =
                              parameter_find(predictor_parameters(predictor), ONSET_PARAMETER),
                          .from_start = from_start,
                          .visit = add_cycles,
                          .context = &checksums[from_start]};
        clock_t start = clock();
        ok = onset_scan(&scan, 0, protocol_move_count(&protocol), 1, error);
        seconds[from_start] = (double)(clock() - start) / CLOCKS_PER_SEC;
        printf("  %-15s %7llu moves replayed in %.2f s\n",
               from_start ? "from the start" : "cloning", (unsigned long long)scan.moves_replayed,
               seconds[from_start]);
    }
    protocol_free(&protocol);
    if (ok && checksums[0] != checksums[1]) {
        return error_set(error, ERROR_INPUT, "the two scans gave different replays");
    }
    printf("  gain            %.2fx\n", seconds[1] / seconds[0]);
    return ok;
}

static bool measure_coverage(const Predictor *predictor, const Task *task, Error *error) {
    struct {
        const char *name;
        double truth;
        int covered;
        double width;
    } rows[] = {
        {.name = ONSET_PARAMETER, .truth = TRUTH.onset},
        {.name = "error-rate", .truth = TRUTH.error_rate},
        {.name = "base-ms", .truth = TRUTH.base_ms},
        {.name = "ms-per-cycle", .truth = TRUTH.ms_per_cycle},
        {.name = "log-time-sd", .truth = TRUTH.log_time_sd},
    };
    bool ok = true;
    for (uint64_t seed = 1; ok && seed <= COVERAGE_SUBJECTS; seed++) {
        Protocol protocol;
        Arena arena = {0};
        Estimate estimate = {0};
        ok = known_subject(predictor, task, TRUTH, COVERAGE_TRIALS, seed, &protocol, error) &&
             estimate_subject(predictor, &protocol, DEFAULT_SEED, &arena, &estimate, error);
        for (size_t i = 0; i < COUNT_OF(rows); i++) {
            const EstimatedParameter *found = find_estimated(&estimate, rows[i].name);
            if (found) {
                rows[i].covered += found->low <= rows[i].truth && rows[i].truth <= found->high;
                rows[i].width += (found->high - found->low) / COVERAGE_SUBJECTS;
            }
        }
        arena_free(&arena);
        protocol_free(&protocol);
    }
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        printf("  %-15s %-5g covered %3d of %d times, mean width %.3g\n", rows[i].name,
               rows[i].truth, rows[i].covered, COVERAGE_SUBJECTS, rows[i].width);
    }
    return ok;
}

int main(int argc, char **argv) {
    static const char *const MODELS[] = {"ruiz-newell", "adaptive"};
    bool cloning = argc == 2 && strcmp(argv[1], "cloning") == 0;
    if (!cloning && (argc != 2 || strcmp(argv[1], "coverage") != 0)) {
        fputs("usage: bench_estimate cloning|coverage\n", stderr);
        return 2;
    }
    Error error;
    Task *task = task_open("classic", &error);
    bool ok = task != NULL;
    for (size_t i = 0; ok && i < COUNT_OF(MODELS); i++) {
        Predictor predictor;
        ok = predictor_open(&predictor, MODELS[i], &error);
        if (ok) {
            puts(MODELS[i]);
            ok = (cloning ? measure_cloning : measure_coverage)(&predictor, task, &error);
            predictor_close(&predictor);
        }
    }
    task_close(task);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    return ok ? 0 : 1;
}
