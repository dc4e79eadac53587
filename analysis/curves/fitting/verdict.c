/* Decides whether there is a change, and whether one form clearly fits best. A group's verdict
 * rests on its subjects' own fits, since a mean of exponential curves looks like a power curve. */
#include "analysis/curves/fitting/series.h"

#include "analysis/stats/distribution.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_rstat.h>

/* A lead in AICc of 4 makes one form about seven times as likely as the other. */
static const double CLEAR_LEAD = 4;

/* Where subjects' data say little, the more flexible form leads a little in each, whatever the
 * truth, and enough subjects would make that significant. So a mean lead must pass a margin. The
 * narrow one serves the power form, which is the least flexible, and any form that the group's
 * means bear out, although averaging favours the power form. */
static const double NARROW_MARGIN = 0.25, WIDE_MARGIN = 1;

/* In a group, the subjects' mean z must pass this too. */
static const double MEAN_SPREAD_Z = 0.5;

/* A change point alone shows a change only at this level, so that two tests err about as one. */
static const double STRICT = 0.01;

/* A group has change points if more of its subjects do than this share, which leaves room for a
 * test that errs too often in each. */
static const double CHANCE_SHARE = 0.1;

static bool is_below(Quantity p, double level) {
    return p.defined && p.value < level;
}

bool curve_changes(const CurveSet *set) {
    return is_below(set->trend.p, CURVE_SIGNIFICANT) || is_below(set->change_point_p, STRICT);
}

/* Where AICc is lacking for want of points, the wider forms would always win, so they stay out. */
int verdict_best_form(const CurveSet *set, bool with_change_points) {
    const CurveFit *best = NULL;
    for (const CurveFit *fit = set->fits; fit < set->fits + set->fit_count; fit++) {
        bool may = fit->converged && !fit->turns &&
                   (with_change_points || !form_has_change_point(fit->form));
        if (may && (!best || (isnan(fit->aicc) ? fit->form < FORM_APEX && fit->rss < best->rss
                                               : fit->aicc < best->aicc))) {
            best = fit;
        }
    }
    return best ? (int)best->form : -1;
}

/* A form that contains the best can never trail far, so it is no rival. */
static bool is_rival(const CurveSet *set, CurveForm form, int best) {
    const CurveFit *fit = curve_fit_of(set, (int)form);
    return fit && (int)form != best && !(CURVE_FORMS[form].contains >> best & 1) && !fit->turns &&
           (!form_has_change_point(form) || is_below(set->change_point_p, CURVE_SIGNIFICANT));
}

/* Overrules the contest if there is no change. */
static void weigh_trend(CurveSet *set, bool has_enough) {
    if (!curve_changes(set)) {
        set->contest.verdict =
            has_enough && set->trend.p.defined ? VERDICT_NO_CHANGE : VERDICT_NONE;
    }
}

/* A verdict stands if no other noise is likelier, or if that one gives it too. */
static void weigh_noise(CurveSet *set, CurveNoise likeliest, bool clearly, bool spread_differs,
                        const Contest *under_likeliest) {
    bool other = likeliest != set->noise;
    bool confirmed = other ? under_likeliest->verdict == VERDICT_DECIDED &&
                                 under_likeliest->best == set->contest.best
                           : !spread_differs;
    set->withheld = set->contest.verdict == VERDICT_DECIDED && !confirmed;
    set->noise_doubted = set->withheld || (other && clearly) || spread_differs;
    set->likelier_noise = set->noise_doubted ? likeliest : set->noise;
    set->contest.verdict = set->withheld ? VERDICT_UNDECIDED : set->contest.verdict;
}

/* ---- One series ---- */

/* With few residual degrees of freedom, or residuals that come in runs, chance gives larger leads.
 */
static double lead_needed(const CurveSet *set) {
    return CLEAR_LEAD * residuals_inflation(set->serial) * (double)set->n / ((double)set->n - 4);
}

static Contest contest_in_series(const CurveSet *set, int best, CurveNoise noise) {
    const float *scores = set->standings[noise].scores;
    Contest contest = {VERDICT_NONE, best, -1, .lead = INFINITY};
    for (CurveForm form = 0; best >= 0 && form < FORM_COUNT; form++) {
        if (is_rival(set, form, best) && scores[form] - scores[best] < contest.lead) {
            contest.rival = (int)form;
            contest.lead = scores[form] - scores[best];
        }
    }
    if (contest.rival >= 0) {
        contest.needed = lead_needed(set);
        contest.verdict = contest.lead >= contest.needed ? VERDICT_DECIDED : VERDICT_UNDECIDED;
    }
    return contest;
}

void verdict_of_series(CurveSet *set) {
    int best = verdict_best_form(set, is_below(set->change_point_p, CURVE_SIGNIFICANT));
    set->contest = contest_in_series(set, best, set->noise);
    weigh_trend(set, set->n >= CURVE_FEWEST_POINTS);
    CurveNoise likeliest = set->noise;
    for (CurveNoise noise = 0; noise < NOISE_COUNT; noise++) {
        likeliest =
            set->standings[noise].misfit < set->standings[likeliest].misfit ? noise : likeliest;
    }
    Contest other = contest_in_series(set, best, likeliest);
    double gain = set->standings[set->noise].misfit - set->standings[likeliest].misfit;
    weigh_noise(set, likeliest, gain > CLEAR_LEAD, fabs(set->spread_z) > SPREAD_Z, &other);
}

/* ---- A group ---- */

typedef struct {
    const CurveSet *group;
    const CurveSet *const *subjects;
    size_t count;
    gsl_rstat_workspace *sample;
} Jury;

static void add_to_sample(const Jury *jury, double value) {
    if (isfinite(value)) {
        gsl_rstat_add(value, jury->sample);
    }
}

/* Tests the sample's mean against a margin, and empties the sample. */
static Contest test_sample(const Jury *jury, double margin) {
    size_t n = gsl_rstat_n(jury->sample);
    Contest test = {.lead = gsl_rstat_mean(jury->sample), .needed = margin, .df = (double)n - 1};
    if (n >= 2) {
        test.t = (test.lead - margin) / fmax(gsl_rstat_sd_mean(jury->sample), 1e-9);
        test.p = quantity_of(fmin(1, 2 * gsl_cdf_tdist_Q(test.t, test.df)));
        test.verdict = test.p.value < CURVE_SIGNIFICANT ? VERDICT_DECIDED : VERDICT_UNDECIDED;
    }
    gsl_rstat_reset(jury->sample);
    return test;
}

static double margin_for(const Jury *jury, CurveForm form, CurveForm rival) {
    const CurveSet *group = jury->group;
    const float *on_means = group->standings[group->noise].scores;
    if (form == FORM_POWER || on_means[rival] - on_means[form] >= lead_needed(group)) {
        return NARROW_MARGIN;
    }
    double serial = 0;
    for (size_t s = 0; s < jury->count; s++) {
        serial += jury->subjects[s]->serial / (double)jury->count;
    }
    return WIDE_MARGIN * residuals_inflation(serial);
}

/* `form` against the closest of its rivals. */
static Contest challenge(const Jury *jury, CurveForm form, CurveNoise noise) {
    Contest closest = {VERDICT_NONE, (int)form, .rival = -1};
    for (CurveForm rival = 0; rival < FORM_COUNT; rival++) {
        for (size_t s = 0; is_rival(jury->group, rival, (int)form) && s < jury->count; s++) {
            const Standings *standings = &jury->subjects[s]->standings[noise];
            if (noise == jury->group->noise || !isnan(standings->misfit)) {
                add_to_sample(jury, standings->scores[rival] - standings->scores[form]);
            }
        }
        Contest test = test_sample(jury, margin_for(jury, form, rival));
        if (test.p.defined && (closest.rival < 0 || test.t < closest.t)) {
            closest = test;
            closest.best = (int)form;
            closest.rival = (int)rival;
        }
    }
    return closest;
}

/* The form with the lowest AICc summed over subjects; -1 if too few subjects have one. */
static int find_leader(const Jury *jury) {
    int leader = -1;
    for (const CurveFit *fit = jury->group->fits; fit < jury->group->fits + jury->group->fit_count;
         fit++) {
        for (size_t s = 0; s < jury->count; s++) {
            const float *scores = jury->subjects[s]->standings[jury->group->noise].scores;
            add_to_sample(jury, scores[leader < 0 ? (int)fit->form : leader] - scores[fit->form]);
        }
        Contest test = test_sample(jury, 0);
        bool may = !fit->turns && (!form_has_change_point(fit->form) ||
                                   is_below(jury->group->change_point_p, CURVE_SIGNIFICANT));
        leader = may && test.p.defined && (leader < 0 || test.lead > 0) ? (int)fit->form : leader;
    }
    return leader;
}

static void count_change_points(CurveSet *group, const Jury *jury) {
    size_t tested = 0;
    for (size_t s = 0; s < jury->count; s++) {
        Quantity p = jury->subjects[s]->change_point_p;
        tested += p.defined;
        group->change_points += is_below(p, CURVE_SIGNIFICANT);
        group->change_point_p = p.why ? p : group->change_point_p;
    }
    if (tested > 0) {
        group->change_point_p = quantity_of(
            group->change_points ? gsl_cdf_binomial_Q((unsigned)group->change_points - 1,
                                                      CHANCE_SHARE, (unsigned)tested)
                                 : 1);
    }
}

static void examine_noise(CurveSet *group, const Jury *jury) {
    CurveNoise likeliest = group->noise;
    Contest gain = {0};
    for (CurveNoise noise = 0; noise < NOISE_COUNT; noise++) {
        for (size_t s = 0; s < jury->count; s++) {
            const Standings *standings = jury->subjects[s]->standings;
            add_to_sample(jury, standings[group->noise].misfit - standings[noise].misfit);
        }
        Contest test = test_sample(jury, 0);
        if (test.p.defined && 2 * (test.df + 1) > (double)jury->count && test.lead > gain.lead) {
            likeliest = noise;
            gain = test;
        }
    }
    for (size_t s = 0; s < jury->count; s++) {
        add_to_sample(jury, jury->subjects[s]->spread_z != 0 ? jury->subjects[s]->spread_z : NAN);
    }
    Contest spread = test_sample(jury, 0);
    group->spread_z = spread.t;
    Contest other = group->contest.best < 0
                        ? group->contest
                        : challenge(jury, (CurveForm)group->contest.best, likeliest);
    weigh_noise(group, likeliest, gain.verdict == VERDICT_DECIDED && gain.lead > NARROW_MARGIN,
                fabs(spread.t) > SPREAD_Z && fabs(spread.lead) > MEAN_SPREAD_Z, &other);
}

void curves_judge_group(CurveSet *group, const CurveSet *const *subjects, size_t count) {
    distribution_silence_gsl();
    Jury jury = {group, subjects, count, gsl_rstat_alloc()};
    count_change_points(group, &jury);
    int leader = find_leader(&jury);
    group->contest = leader < 0 ? (Contest){VERDICT_NONE, .rival = -1}
                                : challenge(&jury, (CurveForm)leader, group->noise);
    if (group->contest.rival < 0) {
        group->contest.best = verdict_best_form(group, false);
    }
    weigh_trend(group, group->trend.df + 1 >= CURVE_FEWEST_SUBJECTS ||
                           (group->constant && group->n >= CURVE_FEWEST_POINTS));
    examine_noise(group, &jury);
    gsl_rstat_free(jury.sample);
}
