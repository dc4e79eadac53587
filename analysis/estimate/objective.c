#include "analysis/estimate/objective.h"

#include <gsl/gsl_math.h>

static Taped square(Tape *tape, Taped number) {
    return tape_multiply(tape, number, number);
}

static Taped scaled(Tape *tape, double factor, Taped number) {
    return tape_multiply(tape, UNTAPED(factor), number);
}

static Taped logarithm(Tape *tape, Taped number) {
    return tape_function(tape, TAPE_LN, number);
}

static int by_origin(const void *first, const void *second) {
    uint32_t a = ((const Taped *)first)->origin;
    uint32_t b = ((const Taped *)second)->origin;
    return (a > b) - (a < b);
}

/* By halves, so that the additions do not have to wait for one another. */
static Taped sum_of(Tape *tape, const Taped *terms, size_t count) {
    if (count <= 1) {
        return count ? terms[0] : UNTAPED(0);
    }
    Taped first_half = sum_of(tape, terms, count / 2);
    return tape_add(tape, first_half, sum_of(tape, &terms[count / 2], count - count / 2));
}

/* A person meets the same situation many times, so each distinct term is recorded once, with its
 * count. This is what makes the likelihood of a small model cost next to nothing. Uses them up. */
static Taped sum_terms(Tape *tape, Taped *terms, size_t count) {
    double constant = 0;
    for (size_t i = 0; i < count; i++) {
        constant += terms[i].origin ? 0 : terms[i].value;
    }
    qsort(terms, count, sizeof *terms, by_origin);
    size_t distinct = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && terms[end].origin == terms[first].origin) {
            end++;
        }
        if (terms[first].origin) {
            terms[distinct++] = scaled(tape, (double)(end - first), terms[first]);
        }
    }
    return tape_add(tape, sum_of(tape, terms, distinct), UNTAPED(constant));
}

/* A sampled probability has an unbiased logarithm. Mixing it with errors bends that logarithm, and
 * the bias of the bend is taken off again, to the second order. */
static Taped log_probability(Tape *tape, const JudgedMove *move, Taped *variance) {
    *variance = UNTAPED(0);
    if (!move->answered) {
        return UNTAPED(-log(move->legal_moves));
    }
    Taped mixed =
        response_probability(tape, move->probability, move->error_rate, move->legal_moves);
    if (move->log_variance == 0) {
        return logarithm(tape, mixed);
    }
    Taped by_error =
        tape_divide(tape, scaled(tape, 1.0 / move->legal_moves, move->error_rate), mixed);
    Taped by_rules = tape_subtract(tape, UNTAPED(1), by_error);
    *variance = scaled(tape, move->log_variance, square(tape, by_rules));
    Taped bias = scaled(tape, move->log_variance / 2, tape_multiply(tape, by_rules, by_error));
    return tape_subtract(tape, logarithm(tape, mixed), bias);
}

Taped objective_of_moves(Tape *tape, const JudgedMove *moves, size_t count, Taped *variance) {
    Taped *terms = NEW_ARRAY(Taped, 2 * count + 1);
    for (size_t i = 0; i < count; i++) {
        terms[i] = log_probability(tape, &moves[i], &terms[count + i]);
    }
    Taped sum = sum_terms(tape, terms, count);
    if (variance) {
        *variance = sum_terms(tape, &terms[count], count);
    }
    free(terms);
    return sum;
}

static Taped average_time_ms(Tape *tape, const JudgedMove *moves, size_t count) {
    Taped sum = {0};
    double answers = 0;
    for (size_t i = 0; i < count; i++) {
        if (moves[i].answered) {
            sum = tape_add(tape, sum, moves[i].predicted_ms);
            answers++;
        }
    }
    return answers > 0 ? scaled(tape, 1 / answers, sum) : moves[0].predicted_ms;
}

/* Sums over timed moves: of residuals of log time, each divided by its variance. */
typedef struct {
    Taped weights, residuals, squares, log_sds;
    double constant;
} TimeSums;

/* Adds the moves from `first` on that share its SD, and returns where they end. */
static size_t add_times(Tape *tape, const JudgedMove *moves, size_t first, size_t count,
                        Taped average_ms, TimeSums *sums) {
    Taped sd = moves[first].log_time_sd;
    Taped *each = NEW_ARRAY(Taped, count - first);
    size_t timed = 0;
    size_t i = first;
    for (; i < count && moves[i].log_time_sd.origin == sd.origin &&
           moves[i].log_time_sd.value == sd.value;
         i++) {
        if (moves[i].time_ms > 0) {
            Taped predicted_ms = moves[i].answered ? moves[i].predicted_ms : average_ms;
            each[timed++] =
                tape_subtract(tape, UNTAPED(log(moves[i].time_ms)), logarithm(tape, predicted_ms));
            sums->constant -= log(moves[i].time_ms * sqrt(2 * M_PI));
        }
    }
    Taped residuals = sum_of(tape, each, timed);
    for (size_t move = 0; move < timed; move++) {
        each[move] = square(tape, each[move]);
    }
    Taped squares = sum_of(tape, each, timed);
    free(each);
    Taped variance = square(tape, sd);
    sums->weights =
        tape_add(tape, sums->weights, tape_divide(tape, UNTAPED((double)timed), variance));
    sums->residuals = tape_add(tape, sums->residuals, tape_divide(tape, residuals, variance));
    sums->squares = tape_add(tape, sums->squares, tape_divide(tape, squares, variance));
    sums->log_sds = tape_add(tape, sums->log_sds, scaled(tape, (double)timed, logarithm(tape, sd)));
    return i;
}

/* The person's own offset is normal, and is integrated out. */
Taped objective_of_times(Tape *tape, const JudgedMove *moves, size_t count, Taped pace_sd) {
    TimeSums sums = {0};
    Taped average_ms = count ? average_time_ms(tape, moves, count) : UNTAPED(0);
    for (size_t first = 0; first < count;) {
        first = add_times(tape, moves, first, count, average_ms, &sums);
    }
    Taped pace_variance = square(tape, pace_sd);
    Taped spread = tape_add(tape, UNTAPED(1), tape_multiply(tape, pace_variance, sums.weights));
    Taped explained =
        tape_divide(tape, tape_multiply(tape, pace_variance, square(tape, sums.residuals)), spread);
    Taped deviance =
        tape_add(tape, tape_subtract(tape, sums.squares, explained), logarithm(tape, spread));
    return tape_subtract(tape, tape_subtract(tape, UNTAPED(sums.constant), sums.log_sds),
                         scaled(tape, 0.5, deviance));
}
