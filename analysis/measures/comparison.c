/* Models against each other. Two fits are compared only on subjects whom both replayed, from the
 * same protocol, so their trials and moves match index for index. */
#include "analysis/measures/levels.h"

#include "analysis/stats/distribution.h"
#include "analysis/stats/proportion.h"
#include "base/string_map.h"

#include <string.h>

/* Sums of a baseline's fractional credit that differ by less than this are a tie. */
static const double TIE = 1e-9;

typedef struct {
    Cohort *cohort;
    StringMap *subject_index; /* for each model, by name */
    Bootstrap bootstrap;
} Contest;

/* The same subject as another model replayed them, or null. */
static const SubjectMeasures *find_peer(const Contest *contest, size_t model,
                                        const SubjectMeasures *subject) {
    size_t index;
    if (!string_map_get(&contest->subject_index[model], subject->fit->replay->subject, &index)) {
        return NULL;
    }
    const SubjectMeasures *peer = &contest->cohort->models[model].subjects[index];
    return strcmp(peer->fit->data_sha256, subject->fit->data_sha256) == 0 ? peer : NULL;
}

static const ReplayMove *move_at(const SubjectMeasures *subject, size_t trial, size_t move) {
    return &subject->trials[trial].trial->moves[move];
}

/* A proportion of moves: its interval is over subjects, or over moves if there is just one. */
static Quantity pool_share(const Ratio *shares, size_t count, Bootstrap bootstrap) {
    Quantity share = count == 1 ? proportion_wilson(shares->numerator, shares->denominator)
                                : bootstrap_ratio(shares, count, bootstrap);
    return share.defined ? share : quantity_undefined("the models never disagree");
}

/* ---- Pairs ---- */

static void count_disagreements(const SubjectMeasures *first, const SubjectMeasures *second,
                                Ratio *first_share, Ratio *second_share) {
    for (size_t t = 0; t < first->trial_count; t++) {
        for (size_t m = 0; m < first->trials[t].trial->move_count; m++) {
            const ReplayMove *one = move_at(first, t, m), *other = move_at(second, t, m);
            if (move_is_kept(&first->trials[t], m) &&
                strcmp(one->predicted, other->predicted) != 0) {
                first_share->numerator += one->matched;
                second_share->numerator += other->matched;
                second_share->denominator = ++first_share->denominator;
            }
        }
    }
}

/* Predicted times are scored on all timed moves, so both models face the same ones. */
static PooledDifference compare_times(const Contest *contest, const ModelMeasures *model,
                                      size_t second) {
    if (!contest->cohort->models[second].study.times) {
        Quantity none = quantity_undefined("the baseline predicts no times");
        return (PooledDifference){none, none};
    }
    CorrelationPair *pairs = NEW_ARRAY(CorrelationPair, model->subject_count);
    size_t count = 0;
    for (size_t s = 0; s < model->subject_count; s++) {
        const SubjectMeasures *one = &model->subjects[s], *other = find_peer(contest, second, one);
        if (other) {
            pairs[count++] = (CorrelationPair){&one->times->correlations[TIME_PREDICTED_PARTIAL],
                                               &other->times->correlations[TIME_PREDICTED_PARTIAL]};
        }
    }
    PooledDifference difference = pool_difference(pairs, count);
    free(pairs);
    return difference;
}

static Comparison compare_pair(const Contest *contest, size_t first, size_t second) {
    const ModelMeasures *model = &contest->cohort->models[first];
    Comparison pair = {.first = first, .second = second};
    Ratio *leads = NEW_ARRAY(Ratio, 3 * model->subject_count);
    double *bits = NEW_ARRAY(double, model->subject_count);
    Ratio *first_shares = leads + model->subject_count;
    Ratio *second_shares = first_shares + model->subject_count;
    for (size_t s = 0; s < model->subject_count; s++) {
        const SubjectMeasures *one = &model->subjects[s], *other = find_peer(contest, second, one);
        if (!other || !one->moves.counts.moves) {
            continue;
        }
        size_t i = pair.subject_count++;
        leads[i] = (Ratio){one->moves.counts.expected - other->moves.counts.expected,
                           (double)one->moves.counts.moves};
        bits[i] = one->moves.bits_with_errors.value - other->moves.bits_with_errors.value;
        count_disagreements(one, other, &first_shares[i], &second_shares[i]);
        pair.moves += one->moves.counts.moves;
        pair.first_wins += leads[i].numerator > TIE;
        pair.second_wins += leads[i].numerator < -TIE;
        pair.disagreements += (size_t)first_shares[i].denominator;
        pair.first_matched += (size_t)first_shares[i].numerator;
        pair.second_matched += (size_t)second_shares[i].numerator;
    }
    pair.difference = bootstrap_ratio(leads, pair.subject_count, contest->bootstrap);
    pair.first_share = pool_share(first_shares, pair.subject_count, contest->bootstrap);
    pair.second_share = pool_share(second_shares, pair.subject_count, contest->bootstrap);
    pair.time_difference = compare_times(contest, model, second);
    pair.bits = groups_test_mean(bits, pair.subject_count);
    pair.p = sign_test(pair.first_wins, pair.second_wins);
    if (!pair.subject_count) {
        pair.difference = pair.first_share = pair.second_share = pair.p =
            quantity_undefined("the two fits share no subject");
    }
    arena_rest(&contest->cohort->models[second].fit->arena);
    free(bits);
    free(leads);
    return pair;
}

static void compare_pairs(const Contest *contest, size_t rule_models, Arena *arena) {
    Cohort *cohort = contest->cohort;
    size_t most = rule_models * cohort->model_count;
    cohort->comparisons = ARENA_ARRAY(arena, Comparison, most);
    Quantity *p = NEW_ARRAY(Quantity, 3 * most), *time_p = p + most, *bits_p = time_p + most;
    for (size_t first = 0; first < rule_models; first++) {
        for (size_t second = first + 1; second < cohort->model_count; second++) {
            size_t i = cohort->comparison_count++;
            cohort->comparisons[i] = compare_pair(contest, first, second);
            p[i] = cohort->comparisons[i].p;
            bits_p[i] = cohort->comparisons[i].bits.p;
            time_p[i] = cohort->comparisons[i].time_difference.p;
        }
        arena_rest(&cohort->models[first].fit->arena);
    }
    holm_adjust(p, cohort->comparison_count);
    holm_adjust(bits_p, cohort->comparison_count);
    holm_adjust(time_p, cohort->comparison_count);
    for (size_t i = 0; i < cohort->comparison_count; i++) {
        cohort->comparisons[i].p_holm = p[i];
        cohort->comparisons[i].time_p_holm = time_p[i];
        cohort->comparisons[i].bits_p_holm = bits_p[i];
    }
    free(p);
}

/* ---- All the rule models at once ---- */

static bool all_agree(const SubjectMeasures *const *rivals, size_t count, size_t trial,
                      size_t move) {
    for (size_t i = 1; i < count; i++) {
        if (strcmp(move_at(rivals[i], trial, move)->predicted,
                   move_at(rivals[0], trial, move)->predicted) != 0) {
            return false;
        }
    }
    return true;
}

static Ratio score_contested(const SubjectMeasures *subject, const SubjectMeasures *const *rivals,
                             size_t rival_count) {
    Ratio score = {0};
    for (size_t t = 0; t < subject->trial_count; t++) {
        for (size_t m = 0; m < subject->trials[t].trial->move_count; m++) {
            if (move_is_kept(&subject->trials[t], m) && !all_agree(rivals, rival_count, t, m)) {
                score.numerator += move_at(subject, t, m)->credit;
                score.denominator++;
            }
        }
    }
    return score;
}

static void measure_contested(const Contest *contest, size_t rule_models, ModelMeasures *model) {
    const SubjectMeasures **rivals = NEW_ARRAY(const SubjectMeasures *, rule_models);
    Ratio *scores = NEW_ARRAY(Ratio, model->subject_count);
    size_t count = 0;
    for (size_t s = 0; s < model->subject_count; s++) {
        size_t found = 0;
        for (size_t rival = 0; rival < rule_models; rival++) {
            rivals[found] = find_peer(contest, rival, &model->subjects[s]);
            found += rivals[found] != NULL;
            arena_rest(&contest->cohort->models[rival].fit->arena);
        }
        if (found == rule_models) {
            scores[count] = score_contested(&model->subjects[s], rivals, rule_models);
            model->contested_moves += (size_t)scores[count].denominator;
            model->contested_matched += scores[count++].numerator;
        }
    }
    model->contested = rule_models < 2
                           ? quantity_undefined("fewer than two rule models were fitted")
                       : count == 0 ? quantity_undefined("the fits share no subject")
                                    : pool_share(scores, count, contest->bootstrap);
    arena_rest(&model->fit->arena);
    free(scores);
    free(rivals);
}

void cohort_compare_models(Cohort *cohort, const Workshop *workshop) {
    Contest contest = {cohort, NEW_ARRAY(StringMap, cohort->model_count), workshop->bootstrap};
    size_t rule_models = 0;
    for (size_t m = 0; m < cohort->model_count; m++) {
        const ModelMeasures *model = &cohort->models[m];
        rule_models += !model->fit->baseline;
        for (size_t s = 0; s < model->subject_count; s++) {
            string_map_put(&contest.subject_index[m], model->subjects[s].fit->replay->subject, s);
        }
    }
    compare_pairs(&contest, rule_models, workshop->arena);
    for (size_t m = 0; m < cohort->model_count; m++) {
        measure_contested(&contest, rule_models, &cohort->models[m]);
    }
    for (size_t m = 0; m < cohort->model_count; m++) {
        string_map_free(&contest.subject_index[m]);
    }
    free(contest.subject_index);
}

/* ---- Ranking ---- */

typedef struct {
    MoveCounts counts;
    size_t place;
    Fit fit;
} RankedFit;

static int by_rank(const void *first, const void *second) {
    const RankedFit *a = first, *b = second;
    double lead = a->counts.bits_with_errors - b->counts.bits_with_errors;
    return a->counts.moves != b->counts.moves ? (a->counts.moves < b->counts.moves ? 1 : -1)
           : fabs(lead) > TIE                 ? (lead > 0 ? 1 : -1)
                                              : (a->place > b->place) - (a->place < b->place);
}

void fits_rank(Fit *fits, size_t count) {
    RankedFit *ranked = NEW_ARRAY(RankedFit, count);
    for (size_t f = 0; f < count; f++) {
        ranked[f] = (RankedFit){.place = f, .fit = fits[f]};
        for (size_t s = 0; s < fits[f].subject_count; s++) {
            const Replay *replay = fits[f].subjects[s].replay;
            for (size_t t = 0; t < replay->trial_count; t++) {
                move_counts_add_trial(&ranked[f].counts, &replay->trials[t], NULL);
            }
        }
        arena_rest(&fits[f].arena);
    }
    qsort(ranked, count, sizeof *ranked, by_rank);
    for (size_t f = 0; f < count; f++) {
        fits[f] = ranked[f].fit;
    }
    free(ranked);
}
