#include "analysis/onset/likelihood.h"

#include "analysis/estimate/objective.h"
#include "analysis/optimise/climb.h"
#include "analysis/optimise/intervals.h"
#include "base/formulas.h"

/* Moves and times share no term, so each is a surface of its own. */
typedef struct {
    Formulas formulas;
    FormulaValues values;
    Surface surface; /* its unknowns are the response terms */
    Point peak;
    double height;
} Half;

struct Likelihood {
    Half moves, times;
};

static double evaluate(void *context, const Point *point, Wanted wanted) {
    Half *half = context;
    formulas_evaluate(&half->formulas, point->at, &half->values);
    if (wanted.gradient) {
        formulas_add_gradient(&half->formulas, &half->values, 0, wanted.gradient);
    }
    return formulas_result(&half->formulas, &half->values, 0);
}

static void maximise_half(Half *half, const Tape *tape, Taped log_likelihood) {
    half->formulas = formulas_extract(tape, &log_likelihood, 1);
    half->surface =
        (Surface){.count = RESPONSE_COUNT, .people = 1, .evaluate = evaluate, .context = half};
    for (Response response = 0; response < RESPONSE_COUNT; response++) {
        half->surface.ranges[response] = range_of_parameter(&RESPONSE_TERMS[response].parameter);
        half->surface.kinds[response] = UNKNOWN_HELD;
        half->peak.at[response] = RESPONSE_TERMS[response].parameter.initial;
    }
    for (size_t i = 0; i < half->formulas.inputs.count; i++) {
        half->surface.kinds[half->formulas.inputs.items[i]] = UNKNOWN_SMOOTH;
    }
    half->height = climb(&half->surface, &half->peak);
}

static bool predicts_a_time(const Evidence *move) {
    return move->answered && move->pace > 0;
}

/* A coefficient whose predictor never varies becomes part of the base. */
static void choose_terms(Tape *tape, const Evidence *moves, size_t count, Taped *terms) {
    const Evidence *first = NULL;
    bool wanted[RESPONSE_COUNT] = {
        [RESPONSE_ERROR_RATE] = true, [RESPONSE_BASE_MS] = true, [RESPONSE_LOG_TIME_SD] = true};
    for (const Evidence *move = moves; move < moves + count; move++) {
        if (predicts_a_time(move) && move->time_ms > 0) {
            first = first ? first : move;
            wanted[RESPONSE_MS_PER_CYCLE] |= move->cycles != first->cycles;
            wanted[RESPONSE_COST_SCALE] |=
                fabs(move->cost_ms - first->cost_ms) > 1e-9 * first->cost_ms;
        }
    }
    for (Response response = 0; response < RESPONSE_COUNT; response++) {
        double start = RESPONSE_TERMS[response].parameter.initial;
        terms[response] = wanted[response] ? tape_input(tape, response, start) : UNTAPED(0);
    }
}

Likelihood *likelihood_maximise(const Evidence *moves, size_t count) {
    Likelihood *likelihood = NEW(Likelihood);
    Tape tape = {0};
    Taped terms[RESPONSE_COUNT];
    choose_terms(&tape, moves, count, terms);
    JudgedMove *judged = NEW_ARRAY(JudgedMove, count);
    size_t timed = 0;
    for (size_t i = 0; i < count; i++) {
        const Evidence *move = &moves[i];
        Taped ms = predicts_a_time(move)
                       ? response_time_ms(&tape, terms, move->cycles, UNTAPED(move->cost_ms),
                                          UNTAPED(move->pace))
                       : terms[RESPONSE_BASE_MS];
        judged[i] = (JudgedMove){move->legal_moves,
                                 move->time_ms,
                                 move->answered,
                                 UNTAPED(move->probability),
                                 ms,
                                 terms[RESPONSE_ERROR_RATE],
                                 terms[RESPONSE_LOG_TIME_SD],
                                 0};
        timed += move->time_ms > 0;
    }
    maximise_half(&likelihood->moves, &tape, objective_of_moves(&tape, judged, count, NULL));
    maximise_half(&likelihood->times, &tape,
                  timed < FEWEST_TIMED_MOVES
                      ? UNTAPED(0)
                      : objective_of_times(&tape, judged, count, UNTAPED(0)));
    free(judged);
    tape_free(&tape);
    return likelihood;
}

void likelihood_free(Likelihood *likelihood) {
    if (likelihood) {
        formulas_free(&likelihood->moves.formulas);
        formulas_free(&likelihood->times.formulas);
        ARRAY_FREE(likelihood->moves.values);
        ARRAY_FREE(likelihood->times.values);
        free(likelihood);
    }
}

double likelihood_log(const Likelihood *likelihood) {
    return likelihood->moves.height + likelihood->times.height;
}

static const Half *half_with(const Likelihood *likelihood, Response response) {
    return response == RESPONSE_ERROR_RATE ? &likelihood->moves : &likelihood->times;
}

static bool is_fitted(const Likelihood *likelihood, Response response) {
    return half_with(likelihood, response)->surface.kinds[response] == UNKNOWN_SMOOTH;
}

bool likelihood_identifies(const Likelihood *likelihood, Response response) {
    return response == RESPONSE_ERROR_RATE || is_fitted(likelihood, response);
}

double likelihood_estimate(const Likelihood *likelihood, Response response) {
    return is_fitted(likelihood, response) ? half_with(likelihood, response)->peak.at[response] : 0;
}

void likelihood_widen(const Likelihood *likelihood, Response response, double level, Span *span) {
    const Half *half = half_with(likelihood, response);
    double own_level = half->height - (likelihood_log(likelihood) - level);
    if (likelihood_log(likelihood) < level) {
        return;
    }
    if (!is_fitted(likelihood, response)) {
        *span = (Span){0, response == RESPONSE_ERROR_RATE ? 1 : span->high};
        return;
    }
    span->low = fmin(span->low, profile_edge(&half->surface, &half->peak, response, own_level, -1));
    span->high =
        fmax(span->high, profile_edge(&half->surface, &half->peak, response, own_level, 1));
}
