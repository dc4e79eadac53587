/* Criteria and weights follow Burnham & Anderson (2002), sections 2.2, 2.4 and 2.9. */
#include "analysis/curves/verdict.h"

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

void verdict_reach(CurveSet *set, Quantity change_p) {
    add_weights(set);
    set->best = choose_best(set);
    set->rival = closest_rival(set);
    if (set->constant || (change_p.defined && change_p.value >= SIGNIFICANT)) {
        set->verdict = VERDICT_NO_CHANGE;
    } else if (set->best < 0 || !set->fits[set->best].aicc.defined || set->rival < 0) {
        set->verdict = VERDICT_NONE;
    } else {
        double lead = set->fits[set->rival].aicc.value - set->fits[set->best].aicc.value;
        set->verdict = lead < CLEAR_LEAD ? VERDICT_UNDECIDED : VERDICT_DECIDED;
    }
}
