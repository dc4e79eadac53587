/* Criteria and weights follow Burnham & Anderson (2002), sections 2.2, 2.4 and 2.9. */
#include "analysis/curves/verdict.h"

#include "base/text.h"

/* A lead in AICc of 4 makes one form about seven times as likely as the other. */
static const double CLEAR_LEAD = 4;

static const double SIGNIFICANT = 0.05;

void verdict_score(double log_rss, size_t n, size_t parameter_count, Quantity *aicc,
                   Quantity *bic) {
    double k = (double)parameter_count + 1, points = (double)n;
    double misfit = points * (log_rss - log(points));
    *bic = quantity_of(misfit + k * log(points));
    *aicc = points > k + 1 ? quantity_of(misfit + 2 * k + 2 * k * (k + 1) / (points - k - 1))
                           : quantity_undefined("AICc needs three more points than parameters");
}

static void weigh(const Quantity *criteria, Quantity *weights) {
    double lowest = INFINITY, total = 0;
    size_t count = 0;
    for (size_t f = 0; f < FORM_COUNT; f++) {
        lowest = criteria[f].defined ? fmin(lowest, criteria[f].value) : lowest;
        count += criteria[f].defined;
    }
    for (size_t f = 0; f < FORM_COUNT; f++) {
        total += criteria[f].defined ? exp((lowest - criteria[f].value) / 2) : 0;
    }
    for (size_t f = 0; f < FORM_COUNT; f++) {
        weights[f] = !criteria[f].defined ? criteria[f]
                     : count < 2 ? quantity_undefined("there is no other form to compare it with")
                                 : quantity_of(exp((lowest - criteria[f].value) / 2) / total);
    }
}

static void add_weights(CurveSet *set) {
    Quantity aicc[FORM_COUNT], bic[FORM_COUNT], by_aicc[FORM_COUNT], by_bic[FORM_COUNT];
    for (size_t f = 0; f < FORM_COUNT; f++) {
        aicc[f] = set->fits[f].aicc;
        bic[f] = set->fits[f].bic;
    }
    weigh(aicc, by_aicc);
    weigh(bic, by_bic);
    for (size_t f = 0; f < FORM_COUNT; f++) {
        set->fits[f].aicc_weight = by_aicc[f];
        set->fits[f].bic_weight = by_bic[f];
    }
}

/* Where AICc is lacking for want of points, APEX would always win on rss, so it comes last. */
static int choose_best(const CurveSet *set) {
    int best = -1;
    for (int f = 0; f < FORM_COUNT; f++) {
        const CurveFit *fit = &set->fits[f], *leader = &set->fits[best < 0 ? f : best];
        bool better = fit->aicc.defined ? fit->aicc.value < leader->aicc.value
                                        : f != FORM_APEX && fit->rss < leader->rss;
        if (fit->converged && !fit->turns && (best < 0 || better)) {
            best = f;
        }
    }
    return best;
}

/* APEX contains the other two, so it can never trail far: it is no rival to either. */
static int closest_rival(const CurveSet *set) {
    int rival = -1;
    for (int f = 0; f < FORM_APEX; f++) {
        if (f != set->best && set->fits[f].aicc.defined &&
            (rival < 0 || set->fits[f].aicc.value < set->fits[rival].aicc.value)) {
            rival = f;
        }
    }
    return rival;
}

static const char *why_no_comparison(const CurveSet *set) {
    bool searched = false;
    for (size_t f = 0; f < FORM_COUNT; f++) {
        searched |= set->fits[f].fitted;
    }
    if (set->best < 0) {
        return searched ? "No form converged on a steady rise or fall."
                        : "There are too few points to fit a curve.";
    }
    return set->fits[set->best].aicc.defined
               ? "The power and exponential forms cannot be compared, since one has no fit."
               : "There are too few points to tell the forms apart.";
}

static void conclude(CurveSet *set, Quantity change_p, Arena *arena) {
    static const char *const NAMES[] = {"power", "exponential", "APEX"};
    Quantity best = set->best < 0 ? (Quantity){0} : set->fits[set->best].aicc;
    int rival = closest_rival(set);
    if (change_p.defined && change_p.value >= SIGNIFICANT) {
        set->verdict = VERDICT_NO_CHANGE;
        set->conclusion = "No learning curve fits clearly better than a flat line.";
        return;
    }
    if (!best.defined || rival < 0) {
        set->verdict = VERDICT_NONE;
        set->conclusion = why_no_comparison(set);
        return;
    }
    double lead = set->fits[rival].aicc.value - best.value;
    set->verdict = lead < CLEAR_LEAD ? VERDICT_UNDECIDED : VERDICT_DECIDED;
    set->conclusion = arena_format(
        arena,
        lead < CLEAR_LEAD
            ? "The data cannot tell the %s form from the %s: their AICc differ by only %.1f."
            : "The %s form fits best: its AICc is lower than that of the %s by %.1f.",
        NAMES[set->best], NAMES[rival], lead);
}

void verdict_reach(CurveSet *set, Quantity change_p, Arena *arena) {
    add_weights(set);
    set->best = choose_best(set);
    conclude(set, change_p, arena);
    const CurveFit *apex = &set->fits[FORM_APEX];
    if (apex->turns && apex->aicc.defined && set->best >= 0 &&
        apex->aicc.value < set->fits[set->best].aicc.value) {
        set->conclusion = arena_format(
            arena, "%s APEX has a lower AICc, but only by turning round within the data.",
            set->conclusion);
    }
}
