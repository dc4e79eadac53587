#include "report/curves/wording.h"

#include "analysis/curves/practice.h"
#include "protocols/words.h"

const FormWords FORM_WORDS[FORM_COUNT] = {
    [FORM_POWER] = {"Power", "power", "a + b*x^(-c)"},
    [FORM_EXPONENTIAL] = {"Exponential", "exponential", "a + b*exp(-c*x)"},
    [FORM_APEX] = {"APEX", "APEX", "a + b*exp(-c*x)*x^(-d)"},
};

static const char *measure_label(const char *name) {
    static const char *const LABELS[PRACTICE_MEASURE_COUNT] = {
        [PRACTICE_TIME_PER_MOVE] = "Time per move (ms)",
        [PRACTICE_EXCESS] = "Moves over the optimum",
        [PRACTICE_CYCLES_PER_MOVE] = "Decision cycles per move",
        [PRACTICE_TIME] = "Time per trial (ms)",
        [PRACTICE_MOVES] = "Moves per trial",
        [PRACTICE_CYCLES] = "Decision cycles per trial",
    };
    PracticeMeasure measure;
    return practice_find_measure(name, &measure, NULL) ? LABELS[measure] : name;
}

const char *curve_label(const CurveKey *key) {
    return *key->task ? measure_label(key->measure) : key->measure;
}

/* ---- One fit ---- */

const char *curve_note(Arena *arena, const CurveFit *fit) {
    static const char *const PREDICTORS[FORM_COUNT] = {"log x", "x", "x and log x"};
    if (!fit->converged) {
        return NULL;
    }
    Text note = {0};
    text_add(&note, fit->at_bound ? " The asymptote is at its bound of 0." : "");
    if (fit->turns) {
        text_addf(&note, " The curve turns round at x = %.3g, so it is no learning curve.",
                  curve_turning_point(fit));
    } else if (fit->parameters[CURVE_C].estimate.value < 0 && fit->form != FORM_APEX) {
        text_add(&note, " With c below 0 the curve never levels off.");
    }
    if (fit->line_fits_better) {
        text_addf(&note, " A linear regression on %s, which has no asymptote, fits better.",
                  PREDICTORS[fit->form]);
    }
    if (!fit->parameters[CURVE_B].estimate.defined) {
        text_add(&note, " To get b, count x from near 1.");
    }
    const char *sentences = arena_take_text(arena, &note);
    return *sentences ? sentences + 1 : NULL;
}

/* ---- The verdict ---- */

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

static const char *say_verdict(Arena *arena, const CurveSet *set) {
    if (set->verdict == VERDICT_NO_CHANGE) {
        return "No learning curve fits clearly better than a flat line.";
    }
    if (set->verdict == VERDICT_NONE) {
        return why_no_comparison(set);
    }
    return arena_format(
        arena,
        set->verdict == VERDICT_UNDECIDED
            ? "The data cannot tell the %s form from the %s: their AICc differ by only %.1f."
            : "The %s form fits best: its AICc is lower than that of the %s by %.1f.",
        FORM_WORDS[set->best].noun, FORM_WORDS[set->rival].noun,
        set->fits[set->rival].aicc.value - set->fits[set->best].aicc.value);
}

const char *curve_conclusion(Arena *arena, const CurveSet *set) {
    if (set->constant) {
        return "The values do not change.";
    }
    const CurveFit *apex = &set->fits[FORM_APEX];
    bool wins_by_turning = apex->turns && apex->aicc.defined && set->best >= 0 &&
                           apex->aicc.value < set->fits[set->best].aicc.value;
    return arena_format(arena, "%s%s", say_verdict(arena, set),
                        wins_by_turning
                            ? " APEX has a lower AICc, but only by turning round within the data."
                            : "");
}

/* ---- Cautions ---- */

static const char *say_caution(Arena *arena, const Learning *learning, const CurveCaution *it) {
    switch (it->kind) {
    case CAUTION_ROWS_LEFT_OUT:
        return arena_format(arena,
                            "Left out for lack of %s or %s: %.0f of %.0f rows, from line %d.",
                            learning->x_label, it->about, it->count, it->total, it->place);
    case CAUTION_TWIN_NAMES:
        return arena_format(arena, "'%s' and '%s' (line %d) were kept apart in %s.",
                            words_excerpt(it->name).text, words_excerpt(it->detail).text, it->place,
                            it->about);
    case CAUTION_TRIALS_LACKING:
    case CAUTION_GOALS_NOT_REACHED:
        return arena_format(
            arena, "%s of %s lacks %.0f of %.0f trials%s.", measure_label(it->about),
            *it->name ? it->name : "the subjects", it->count, it->total,
            it->kind == CAUTION_GOALS_NOT_REACHED ? ", in which no free run reached the goal" : "");
    case CAUTION_SLOW_OPENING:
        return arena_format(arena,
                            "The very first move takes %.0f%% of the time of the subjects' first "
                            "trials. If it includes reading the instructions, the fall in time "
                            "after that trial is not all learning.",
                            floor(100 * it->count / it->total));
    case CAUTION_TRIAL_LEFT_OUT:
        return arena_format(arena, "Trial %d of %s is left out (%s).", it->place, it->name,
                            it->detail);
    case CAUTION_SIZES_DIFFER:
        return it->name ? arena_format(arena,
                                       "The problems of %s differ in size, so its curve is not "
                                       "one of practice alone.",
                                       it->name)
                        : "The problems differ in size, so the curves are not of practice alone; "
                          "--by size keeps the sizes apart.";
    case CAUTION_STALE_SUBJECTS:
        return arena_format(arena,
                            "%s lacks %.0f subject%s whose data changed after it was fitted.",
                            it->name, it->count, plural_ending((uint64_t)it->count));
    case CAUTION_FEW_UNITS:
        return arena_format(arena,
                            "Bootstrap intervals from fewer than %.0f subjects, or points of one "
                            "series, are narrower than they should be.",
                            it->count);
    case CAUTION_UNEVEN_MEANS:
        return "Some of a group's means rest on fewer than half of its subjects, and weigh as much "
               "as the others.";
    }
    return "";
}

const char **curve_cautions(Arena *arena, const Learning *learning) {
    const char **sentences = ARENA_ARRAY(arena, const char *, learning->caution_count);
    for (size_t i = 0; i < learning->caution_count; i++) {
        sentences[i] = say_caution(arena, learning, &learning->cautions[i]);
    }
    return sentences;
}
