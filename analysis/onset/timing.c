#include "analysis/onset/timing.h"

#include "analysis/optimise/matrix.h"

enum { FEWEST_TIMES = 40, MOST_SLIDES = 200, COVARIATES = 4 };

struct TimingTest {
    Taped terms[RESPONSE_COUNT];
    IndexList timed;    /* the arrays below have an entry for each of these moves */
    double *covariates; /* orthonormal rows */
    double *residuals, *changes;
    size_t slides;
    double best[MOST_SLIDES]; /* the most that any onset explains; the first is without a slide */
};

static double log_predicted(const TimingTest *test, const Evidence *move) {
    Taped ms = response_time_ms(NULL, test->terms, move->cycles, UNTAPED(move->cost_ms),
                                UNTAPED(move->pace));
    return log(fmax(ms.value, 1));
}

static void take_out(const TimingTest *test, size_t rows, double *values) {
    size_t n = test->timed.count;
    for (size_t row = 0; row < rows; row++) {
        double share = vector_dot(&test->covariates[row * n], values, n);
        for (size_t i = 0; i < n; i++) {
            values[i] -= share * test->covariates[row * n + i];
        }
    }
}

static void make_orthonormal(TimingTest *test) {
    size_t n = test->timed.count;
    for (size_t row = 0; row < COVARIATES; row++) {
        double *values = &test->covariates[row * n];
        take_out(test, row, values);
        double length = sqrt(vector_dot(values, values, n));
        for (size_t i = 0; i < n; i++) {
            values[i] = length > 1e-8 ? values[i] / length : 0;
        }
    }
}

static void list_covariates(TimingTest *test, const Protocol *protocol, const Evidence *moves) {
    size_t n = test->timed.count;
    size_t trial = 0;
    size_t trial_start = 0;
    for (size_t i = 0; i < n; i++) {
        size_t move = test->timed.items[i];
        while (move >= trial_start + protocol->trials.items[trial].moves.count) {
            trial_start += protocol->trials.items[trial++].moves.count;
        }
        const double values[COVARIATES] = {1, log((double)move + 1), move == trial_start,
                                           log_predicted(test, &moves[move])};
        for (size_t row = 0; row < COVARIATES; row++) {
            test->covariates[row * n + i] = values[row];
        }
        test->residuals[i] = log(moves[move].time_ms);
    }
}

TimingTest *timing_test_new(const Protocol *protocol, const Evidence *unchanged, size_t count) {
    TimingTest *test = NEW(TimingTest);
    for (uint32_t i = 0; i < count; i++) {
        if (unchanged[i].time_ms > 0) {
            ARRAY_PUSH(test->timed, i);
        }
    }
    size_t n = test->timed.count;
    if (n < FEWEST_TIMES) {
        timing_test_free(test);
        return NULL;
    }
    Likelihood *likelihood = likelihood_maximise(unchanged, count);
    for (Response response = 0; response < RESPONSE_COUNT; response++) {
        test->terms[response] = UNTAPED(likelihood_estimate(likelihood, response));
    }
    likelihood_free(likelihood);
    test->slides = n < MOST_SLIDES ? n : MOST_SLIDES;
    test->covariates = NEW_ARRAY(double, (COVARIATES + 2) * n);
    test->residuals = &test->covariates[COVARIATES * n];
    test->changes = &test->residuals[n];
    list_covariates(test, protocol, unchanged);
    make_orthonormal(test);
    take_out(test, COVARIATES, test->residuals);
    return test;
}

void timing_test_free(TimingTest *test) {
    if (test) {
        ARRAY_FREE(test->timed);
        free(test->covariates);
        free(test);
    }
}

void timing_test_add_onset(TimingTest *test, const Evidence *moves) {
    size_t n = test ? test->timed.count : 0;
    if (n == 0) {
        return;
    }
    for (size_t i = 0; i < n; i++) {
        test->changes[i] = log_predicted(test, &moves[test->timed.items[i]]);
    }
    take_out(test, COVARIATES, test->changes);
    double cost = vector_dot(test->changes, test->changes, n) / 2;
    for (size_t slide = 0; cost > 1e-12 && slide < test->slides; slide++) {
        size_t by = slide * n / test->slides;
        double gain = vector_dot(test->changes, &test->residuals[by], n - by) +
                      vector_dot(&test->changes[n - by], test->residuals, by);
        test->best[slide] = fmax(test->best[slide], gain - cost);
    }
}

double timing_test_p(const TimingTest *test) {
    size_t as_high = 0;
    for (size_t slide = 0; test && slide < test->slides; slide++) {
        as_high += test->best[slide] >= test->best[0];
    }
    return test ? (double)as_high / (double)test->slides : 1;
}
