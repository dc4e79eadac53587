/* The likelihood is a step function of the onset, with many peaks, so onsets are enumerated. At
 * each, the other parameters are maximised. All intervals come from profile likelihoods. */
#include "analysis/onset/subject.h"

#include "analysis/onset/change.h"
#include "analysis/onset/scan.h"
#include "analysis/onset/timing.h"
#include "analysis/optimise/intervals.h"

#include <math.h>

/* Log likelihoods that are closer than this are equal but for rounding. */
static const double SAME = 1e-6;

typedef struct {
    ARRAY(ProfilePoint) profile;
    ARRAY(Likelihood *) contenders; /* the distinct fits within SMOOTH_DROP of the best */
    const Likelihood *best;         /* one of them */
    size_t best_onset;
    const Protocol *protocol;
    TimingTest *against[2]; /* the earliest onset, and the latest */
    size_t ends_seen;
} Search;

static void search_clear(Search *search) {
    for (size_t i = 0; i < search->contenders.count; i++) {
        likelihood_free(search->contenders.items[i]);
    }
    ARRAY_FREE(search->contenders);
    ARRAY_FREE(search->profile);
    search->best = NULL;
}

static void drop_weak_contenders(Search *search) {
    double level = likelihood_log(search->best) - SMOOTH_DROP;
    size_t kept = 0;
    for (size_t i = 0; i < search->contenders.count; i++) {
        Likelihood *contender = search->contenders.items[i];
        if (likelihood_log(contender) >= level) {
            search->contenders.items[kept++] = contender;
        } else {
            likelihood_free(contender);
        }
    }
    search->contenders.count = kept;
}

/* Of equally likely onsets the latest wins: the ability made no difference before it. */
static void weigh_candidate(void *context, size_t onset, const Evidence *moves, size_t count) {
    Search *search = context;
    timing_test_add_onset(search->against[0], moves);
    timing_test_add_onset(search->against[1], moves);
    Likelihood *likelihood = likelihood_maximise(moves, count);
    double log_likelihood = likelihood_log(likelihood);
    double lead = search->best ? log_likelihood - likelihood_log(search->best) : INFINITY;
    bool repeats = search->best && ARRAY_LAST(search->profile).log_likelihood == log_likelihood;
    ARRAY_PUSH(search->profile, (ProfilePoint){(double)onset, log_likelihood});
    if (lead > SAME || (lead >= -SAME && onset > search->best_onset)) {
        search->best_onset = onset;
    }
    if (repeats) {
        likelihood_free(likelihood);
        return;
    }
    ARRAY_PUSH(search->contenders, likelihood);
    if (lead > SAME) {
        search->best = likelihood;
    }
    drop_weak_contenders(search);
}

static void start_timing_test(void *context, size_t onset, const Evidence *moves, size_t count) {
    Search *search = context;
    (void)onset;
    TimingTest **test = &search->against[search->ends_seen++ % 2];
    timing_test_free(*test);
    *test = timing_test_new(search->protocol, moves, count);
}

static bool search_onsets(OnsetScan *scan, const Search *search, size_t first, size_t last,
                          Error *error) {
    OnsetScan ends = *scan;
    ends.from_start = true;
    ends.visit = start_timing_test;
    if (!onset_scan(&ends, first, last, last - first, error)) {
        return false;
    }
    size_t stride = (last - first) / MOST_ONSETS + 1;
    if (!onset_scan(scan, first, last, stride, error)) {
        return false;
    }
    size_t best = search->best_onset;
    return stride == 1 || onset_scan(scan, best > first + stride ? best - stride : first,
                                     best + stride < last ? best + stride : last, 1, error);
}

/* Cloning is sound if the onset changes nothing before it comes. Rules that read the parameter
 * for themselves can break that, so the winner and the earliest are replayed in full. */
static bool check_cloning(const OnsetScan *scan, const Search *search, bool *sound, Error *error) {
    const ProfilePoint expected[] = {
        search->profile.items[0],
        {(double)search->best_onset, likelihood_log(search->best)},
    };
    Search full = {0};
    OnsetScan check = *scan;
    check.from_start = true;
    check.context = &full;
    bool ok = true;
    *sound = true;
    for (size_t i = 0; ok && *sound && i < COUNT_OF(expected); i++) {
        ok = onset_scan(&check, (size_t)expected[i].value, (size_t)expected[i].value, 1, error);
        *sound = ok && fabs(ARRAY_LAST(full.profile).log_likelihood - expected[i].log_likelihood) <=
                           2 * SAME;
    }
    search_clear(&full);
    return ok;
}

static bool run_search(OnsetScan *scan, Search *search, Error *error) {
    if (scan->parameter == NO_PARAMETER) {
        return onset_scan(scan, 0, 0, 1, error);
    }
    const Parameter *onset = &predictor_parameters(scan->predictor)->items[scan->parameter];
    size_t first = (size_t)fmax(onset->minimum, 0);
    size_t last = (size_t)fmin(onset->maximum, (double)protocol_move_count(scan->protocol));
    bool sound = true;
    if (!search_onsets(scan, search, first, last, error) ||
        !check_cloning(scan, search, &sound, error)) {
        return false;
    }
    if (sound) {
        return true;
    }
    search_clear(search);
    scan->from_start = true;
    return search_onsets(scan, search, first, last, error);
}

static int by_value(const void *first, const void *second) {
    double difference =
        ((const ProfilePoint *)first)->value - ((const ProfilePoint *)second)->value;
    return (difference > 0) - (difference < 0);
}

/* The interval spans every onset that is not rejected, and any untried ones next to them. */
static EstimatedParameter describe_onset(Search *search, Arena *arena) {
    const ProfilePoint *points = search->profile.items;
    size_t count = search->profile.count;
    qsort(search->profile.items, count, sizeof *points, by_value);
    double best = (double)search->best_onset;
    EstimatedParameter onset = {.name = ONSET_PARAMETER, .value = best, .low = best, .high = best};
    onset.profile = ARENA_ARRAY(arena, ProfilePoint, count);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || points[i].value > points[i - 1].value) {
            onset.profile[onset.profile_count++] = points[i];
        }
    }
    points = onset.profile;
    for (size_t i = 0; i < onset.profile_count; i++) {
        if (points[i].log_likelihood >= likelihood_log(search->best) - CHANGE_POINT_DROP) {
            bool last = i + 1 == onset.profile_count;
            onset.low = fmin(onset.low, i == 0 ? points[i].value : points[i - 1].value + 1);
            onset.high = fmax(onset.high, last ? points[i].value : points[i + 1].value - 1);
        }
    }
    return onset;
}

/* The interval allows for doubt about the onset: it spans those of all the contenders. */
static EstimatedParameter describe_response(const Search *search, Response response) {
    double level = likelihood_log(search->best) - SMOOTH_DROP;
    double value = likelihood_estimate(search->best, response);
    Span span = {value, value};
    likelihood_widen(search->best, response, level, &span);
    for (size_t i = 0; i < search->contenders.count; i++) {
        likelihood_widen(search->contenders.items[i], response, level, &span);
    }
    bool bounded =
        response == RESPONSE_ERROR_RATE || span.high < RESPONSE_TERMS[response].parameter.maximum;
    return (EstimatedParameter){.name = RESPONSE_TERMS[response].parameter.name,
                                .value = value,
                                .low = bounded ? span.low : NAN,
                                .high = bounded ? span.high : NAN};
}

/* An onset that changes nothing, as with noticing switched off, is not a free parameter. */
static bool onset_matters(const Search *search) {
    for (size_t i = 0; i < search->profile.count; i++) {
        if (search->profile.items[i].log_likelihood < likelihood_log(search->best) - SAME) {
            return true;
        }
    }
    return false;
}

static Estimate describe(Search *search, size_t move_count, Arena *arena) {
    Estimate estimate = {.parameters = ARENA_ARRAY(arena, EstimatedParameter, RESPONSE_COUNT + 1),
                         .observations = move_count,
                         .log_likelihood = likelihood_log(search->best),
                         .p_no_change = NAN};
    if (onset_matters(search)) {
        estimate.parameters[estimate.parameter_count++] = describe_onset(search, arena);
    }
    for (Response response = 0; response < RESPONSE_COUNT; response++) {
        if (likelihood_identifies(search->best, response)) {
            estimate.parameters[estimate.parameter_count++] = describe_response(search, response);
        }
    }
    double free_parameters = (double)estimate.parameter_count;
    estimate.aic = 2 * free_parameters - 2 * estimate.log_likelihood;
    estimate.bic = log((double)move_count) * free_parameters - 2 * estimate.log_likelihood;
    return estimate;
}

typedef struct {
    double *gains;
    double sign, error_rate;
} Gains;

static void add_gains(void *context, size_t onset, const Evidence *moves, size_t count) {
    Gains *gains = context;
    (void)onset;
    for (size_t i = 0; i < count; i++) {
        double own = moves[i].answered ? moves[i].probability : 1.0 / moves[i].legal_moves;
        Taped mixed = response_probability(NULL, UNTAPED(own), UNTAPED(gains->error_rate),
                                           moves[i].legal_moves);
        gains->gains[i] += gains->sign * log(mixed.value);
    }
    gains->sign = -gains->sign;
}

/* Sets the earliest onset against the latest, on the moves. The times were tested during the
 * search, and either test may find the change, so the smaller p is doubled. */
static bool test_change(OnsetScan scan, const Search *search, Estimate *estimate, Error *error) {
    const double least_error_rate = 0.01;
    const EstimatedParameter *onset = &estimate->parameters[0];
    size_t first = (size_t)onset->profile[0].value;
    size_t last = (size_t)onset->profile[onset->profile_count - 1].value;
    Gains gains = {NEW_ARRAY(double, estimate->observations), 1,
                   fmax(likelihood_estimate(search->best, RESPONSE_ERROR_RATE), least_error_rate)};
    scan.from_start = true;
    scan.visit = add_gains;
    scan.context = &gains;
    bool ok = onset_scan(&scan, first, last, last - first, error);
    double of_moves = change_point_p(gains.gains, estimate->observations,
                                     random_derive_seed(scan.seed, scan.protocol->subject));
    double of_times = fmax(timing_test_p(search->against[0]), timing_test_p(search->against[1]));
    estimate->p_no_change = fmin(2 * fmin(of_moves, of_times), 1);
    free(gains.gains);
    return ok;
}

/* NO_PARAMETER unless the model has an onset that can fall within the protocol. */
static int find_onset(const ParameterList *parameters, size_t move_count) {
    int index = parameter_find(parameters, ONSET_PARAMETER);
    if (index == NO_PARAMETER) {
        return NO_PARAMETER;
    }
    const Parameter *onset = &parameters->items[index];
    bool usable = onset->type == PARAMETER_INTEGER &&
                  fmax(onset->minimum, 0) < fmin(onset->maximum, (double)move_count);
    return usable ? index : NO_PARAMETER;
}

bool estimate_subject(const Predictor *predictor, const Protocol *protocol, uint64_t seed,
                      Arena *arena, Estimate *estimate, Error *error) {
    size_t move_count = protocol_move_count(protocol);
    if (!predictor->model || move_count == 0) {
        *estimate = (Estimate){.why = predictor->model ? "the subject made no moves"
                                                       : "a baseline has no parameters"};
        return true;
    }
    int parameter = find_onset(predictor_parameters(predictor), move_count);
    if (parameter != NO_PARAMETER && move_count > MOST_ESTIMATED_MOVES) {
        *estimate = (Estimate){.why = arena_format(arena, "%zu moves are over the limit of %d",
                                                   move_count, MOST_ESTIMATED_MOVES)};
        return true;
    }
    Search search = {.protocol = protocol};
    OnsetScan scan = {.predictor = predictor,
                      .protocol = protocol,
                      .seed = seed,
                      .parameter = parameter,
                      .visit = weigh_candidate,
                      .context = &search};
    bool ok = run_search(&scan, &search, error);
    if (ok) {
        *estimate = describe(&search, move_count, arena);
        ok = !onset_matters(&search) || test_change(scan, &search, estimate, error);
    }
    search_clear(&search);
    timing_test_free(search.against[0]);
    timing_test_free(search.against[1]);
    return ok;
}
