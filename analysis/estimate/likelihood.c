/* Moves and times share no parameter, so each part is maximised and profiled by itself. */
#include "analysis/estimate/likelihood.h"

#include "analysis/estimate/timing.h"
#include "base/alloc.h"

#include <gsl/gsl_math.h>
#include <math.h>

enum { BISECTIONS = 44, MOST_DOUBLINGS = 64 };

/* Times without noise, as a model's own are, would otherwise have an infinite likelihood. */
static const double SMALLEST_SD = 0.001;

typedef struct {
    double model, guess; /* the probability of the observed move, each way */
} Chances;

struct Likelihood {
    Chances *chances;
    size_t move_count;
    TimedMove *timed;
    size_t timed_count; /* 0 if there are too few */
    double sum_log_ms;

    double estimates[RESPONSE_COUNT];
    double squared_error;
    double of_moves, of_times; /* the two parts of the maximum */
};

static const struct {
    const char *name;
    int term;
    double minimum, maximum;
} RESPONSES[RESPONSE_COUNT] = {
    [RESPONSE_ERROR_RATE] = {"error-rate", NO_TERM, 0, 1},
    [RESPONSE_BASE_MS] = {"base-ms", TERM_BASE, 0, INFINITY},
    [RESPONSE_MS_PER_CYCLE] = {"ms-per-cycle", TERM_CYCLES, 0, INFINITY},
    [RESPONSE_COST_SCALE] = {"cost-scale", TERM_COST, 0, INFINITY},
    [RESPONSE_LOG_TIME_SD] = {"log-time-sd", NO_TERM, 0, INFINITY},
};

const char *response_name(Response response) {
    return RESPONSES[response].name;
}

/* ---- Moves ---- */

static double mixed(Chances chances, double error_rate) {
    return (1 - error_rate) * chances.model + error_rate * chances.guess;
}

static double log_likelihood_of_moves(const Likelihood *likelihood, double error_rate) {
    double sum = 0;
    for (size_t i = 0; i < likelihood->move_count; i++) {
        sum += log(mixed(likelihood->chances[i], error_rate));
    }
    return sum;
}

static double slope_at(const Likelihood *likelihood, double error_rate) {
    double sum = 0;
    for (size_t i = 0; i < likelihood->move_count; i++) {
        Chances chances = likelihood->chances[i];
        sum += (chances.guess - chances.model) / mixed(chances, error_rate);
    }
    return sum;
}

/* The log likelihood is concave in the error rate, so its slope changes sign at most once. */
static double likeliest_error_rate(const Likelihood *likelihood) {
    Span span = {0, 1};
    if (slope_at(likelihood, span.low) <= 0) {
        return span.low;
    }
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (span.low + span.high) / 2;
        *(slope_at(likelihood, middle) >= 0 ? &span.low : &span.high) = middle;
    }
    return span.high;
}

static void fit_moves(Likelihood *likelihood, const Evidence *moves, size_t count) {
    likelihood->chances = NEW_ARRAY(Chances, count);
    likelihood->move_count = count;
    for (size_t i = 0; i < count; i++) {
        double guess = 1.0 / moves[i].legal_moves;
        likelihood->chances[i] = (Chances){moves[i].answered ? moves[i].probability : guess, guess};
    }
    double error_rate = likeliest_error_rate(likelihood);
    likelihood->estimates[RESPONSE_ERROR_RATE] = error_rate;
    likelihood->of_moves = log_likelihood_of_moves(likelihood, error_rate);
}

/* ---- Times ---- */

static double likeliest_sd(const Likelihood *likelihood, double squared_error) {
    return fmax(sqrt(squared_error / (double)likelihood->timed_count), SMALLEST_SD);
}

static double log_likelihood_of_times(const Likelihood *likelihood, double squared_error,
                                      double sd) {
    if (isinf(squared_error) || sd < SMALLEST_SD) {
        return -INFINITY;
    }
    return -(double)likelihood->timed_count * log(sd * sqrt(2 * M_PI)) -
           squared_error / (2 * sd * sd) - likelihood->sum_log_ms;
}

static bool predicts_a_time(const Evidence *move) {
    return move->answered && move->pace > 0;
}

static TimedMove terms_of(const Evidence *move) {
    return (TimedMove){.terms = {[TERM_BASE] = move->pace,
                                 [TERM_CYCLES] = move->pace * move->cycles,
                                 [TERM_COST] = move->pace * fmax(move->cost_ms, 0)}};
}

static TimedMove average_terms(const Evidence *moves, size_t count) {
    TimedMove sum = {0};
    double answers = 0;
    for (size_t i = 0; i < count; i++) {
        if (predicts_a_time(&moves[i])) {
            answers++;
            for (int term = 0; term < TERM_COUNT; term++) {
                sum.terms[term] += terms_of(&moves[i]).terms[term];
            }
        }
    }
    for (int term = 0; term < TERM_COUNT; term++) {
        sum.terms[term] = answers > 0 ? sum.terms[term] / answers : term == TERM_BASE;
    }
    return sum;
}

/* Whether the term is more than a multiple of the base term, which is the pace. */
static bool term_varies(const Likelihood *likelihood, int term) {
    const TimedMove *timed = likelihood->timed;
    double first = timed[0].terms[term] / timed[0].terms[TERM_BASE];
    for (size_t i = 1; i < likelihood->timed_count; i++) {
        if (fabs(timed[i].terms[term] / timed[i].terms[TERM_BASE] - first) > 1e-9 * first) {
            return true;
        }
    }
    return false;
}

/* A constant term becomes part of the base, and must not stand in for it when that is profiled. */
static void drop_constant_terms(Likelihood *likelihood) {
    for (int term = 0; term < TERM_COUNT; term++) {
        if (term != TERM_BASE && !term_varies(likelihood, term)) {
            for (size_t i = 0; i < likelihood->timed_count; i++) {
                likelihood->timed[i].terms[term] = 0;
            }
        }
    }
}

static void fit_times(Likelihood *likelihood, const Evidence *moves, size_t count) {
    TimedMove average = average_terms(moves, count);
    likelihood->timed = NEW_ARRAY(TimedMove, count);
    size_t timed_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (moves[i].time_ms > 0) {
            TimedMove timed = predicts_a_time(&moves[i]) ? terms_of(&moves[i]) : average;
            timed.log_ms = log(moves[i].time_ms);
            likelihood->timed[timed_count++] = timed;
            likelihood->sum_log_ms += timed.log_ms;
        }
    }
    if (timed_count < FEWEST_TIMED_MOVES) {
        return;
    }
    likelihood->timed_count = timed_count;
    drop_constant_terms(likelihood);
    TimingFit fit = timing_fit(likelihood->timed, timed_count, NO_TERM, 0);
    for (int response = 0; response < RESPONSE_COUNT; response++) {
        if (RESPONSES[response].term != NO_TERM) {
            likelihood->estimates[response] = fit.coefficients[RESPONSES[response].term];
        }
    }
    double sd = likeliest_sd(likelihood, fit.squared_error);
    likelihood->estimates[RESPONSE_LOG_TIME_SD] = sd;
    likelihood->squared_error = fit.squared_error;
    likelihood->of_times = log_likelihood_of_times(likelihood, fit.squared_error, sd);
}

/* ---- Both ---- */

Likelihood *likelihood_maximise(const Evidence *moves, size_t count) {
    Likelihood *likelihood = NEW(Likelihood);
    fit_moves(likelihood, moves, count);
    fit_times(likelihood, moves, count);
    return likelihood;
}

void likelihood_free(Likelihood *likelihood) {
    if (likelihood) {
        free(likelihood->chances);
        free(likelihood->timed);
        free(likelihood);
    }
}

double likelihood_log(const Likelihood *likelihood) {
    return likelihood->of_moves + likelihood->of_times;
}

double likelihood_estimate(const Likelihood *likelihood, Response response) {
    return likelihood->estimates[response];
}

bool likelihood_identifies(const Likelihood *likelihood, Response response) {
    int term = RESPONSES[response].term;
    if (response == RESPONSE_ERROR_RATE) {
        return true;
    }
    return likelihood->timed_count > 0 &&
           (term == NO_TERM || term == TERM_BASE || term_varies(likelihood, term));
}

/* ---- Intervals ---- */

/* The log likelihood with one parameter held and the others at their best. */
static double profile_at(const Likelihood *likelihood, Response response, double value) {
    if (response == RESPONSE_ERROR_RATE) {
        return log_likelihood_of_moves(likelihood, value) + likelihood->of_times;
    }
    double squared_error = likelihood->squared_error;
    double sd = value;
    if (response != RESPONSE_LOG_TIME_SD) {
        squared_error =
            timing_fit(likelihood->timed, likelihood->timed_count, RESPONSES[response].term, value)
                .squared_error;
        sd = likeliest_sd(likelihood, squared_error);
    }
    return likelihood->of_moves + log_likelihood_of_times(likelihood, squared_error, sd);
}

/* Returns where the profile falls to `level`, going from `inside` towards `limit`. */
static double find_edge(const Likelihood *likelihood, Response response, double level,
                        double inside, double limit) {
    if (inside == limit || profile_at(likelihood, response, inside) < level) {
        return inside;
    }
    double outside = isinf(limit) ? 2 * inside + 1 : limit;
    for (int i = 0; profile_at(likelihood, response, outside) >= level; i++) {
        if (outside == limit || i == MOST_DOUBLINGS) {
            return limit;
        }
        inside = outside;
        outside *= 2;
    }
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (inside + outside) / 2;
        *(profile_at(likelihood, response, middle) >= level ? &inside : &outside) = middle;
    }
    return inside;
}

void likelihood_widen(const Likelihood *likelihood, Response response, double level, Span *span) {
    if (likelihood_log(likelihood) < level) {
        return;
    }
    double estimate = likelihood->estimates[response];
    span->low = find_edge(likelihood, response, level, fmin(span->low, estimate),
                          RESPONSES[response].minimum);
    span->high = find_edge(likelihood, response, level, fmax(span->high, estimate),
                           RESPONSES[response].maximum);
}
