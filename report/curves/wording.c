#include "report/curves/wording.h"

#include "analysis/curves/sources.h"
#include "protocols/words.h"
#include "report/document/text/prose.h"

const FormWords FORM_WORDS[FORM_COUNT] = {
    [FORM_POWER] = {"Power", "Power", "power", "a + b*x^(-c)"},
    [FORM_EXPONENTIAL] = {"Exponential", "Exp.", "exponential", "a + b*exp(-c*x)"},
    [FORM_APEX] = {"APEX", "APEX", "APEX", "a + b*exp(-c*x)*x^(-d)"},
    [FORM_PRIOR_PRACTICE] = {"Prior practice", "Prior", "prior-practice", "a + b*(x + d)^(-c)"},
    [FORM_DELAYED_POWER] = {"Delayed power", "Del. power", "delayed power",
                            "a + b*(1 + d)/(d + x^c)"},
    [FORM_DELAYED_EXPONENTIAL] = {"Delayed exponential", "Del. exp.", "delayed exponential",
                                  "a + b*(1 + d)/(d + exp(c*x))"},
    [FORM_JUMP] = {"Jump", "Jump", "jump", "a + b*exp(-c*x), plus d from k on"},
    [FORM_RESTART] = {"Restart", "Restart", "restart",
                      "a + b*exp(-c*x), afresh and plus d from k on"},
};

const char *const CURVE_PARAMETER_NAMES[CURVE_MOST_PARAMETERS] = {"a", "b", "c", "d", "k"};
const char *const TRAIT_NAMES[TRAIT_COUNT] = {"start", "rate", "asymptote"};

const char *curve_formula(const CurveFit *fit) {
    return !form_has_change_point(fit->form) || !fit->curve.of_log_x ? FORM_WORDS[fit->form].formula
           : fit->form == FORM_JUMP ? "a + b*x^(-c), plus d from k on"
                                    : "a + b*x^(-c), afresh and plus d from k on";
}

const char *curve_noise_word(CurveNoise noise) {
    return noise == NOISE_LOGNORMAL ? "log-normal" : noise_name(noise);
}

const char *curve_plain(Arena *arena, const char *prose) {
    Text plain = {0};
    prose_add_plain(&plain, prose);
    return arena_take_text(arena, &plain);
}

static const char *measure_label(const char *name) {
    static const char *const LABELS[PRACTICE_MEASURE_COUNT] = {
        [PRACTICE_TIME_PER_MOVE] = "Time per move (ms)",
        [PRACTICE_EXCESS] = "Moves over the optimum",
        [PRACTICE_CYCLES_PER_MOVE] = "Decision cycles per move",
        [PRACTICE_TIME] = "Time per trial (ms)",
        [PRACTICE_MOVES] = "Moves per trial",
        [PRACTICE_CYCLES] = "Decision cycles per trial",
        [PRACTICE_SOLVED] = "Share of trials solved",
    };
    PracticeMeasure measure;
    return practice_find_measure(name, &measure, NULL) ? LABELS[measure] : name;
}

const char *curve_label(const CurveKey *key) {
    return *key->task ? measure_label(key->measure) : key->measure;
}

/* ---- One fit ---- */

const char *curve_note(Arena *arena, const CurveFit *fit) {
    if (!fit->converged) {
        return NULL;
    }
    Text note = {0};
    text_add(&note, fit->at_bound ? " The asymptote is at its bound of 0." : "");
    if (fit->turns) {
        text_addf(&note, " The curve turns round at x = %.3g, so it is no learning curve.",
                  -fit->curve.d / fit->curve.c);
    } else if (fit->curve.c < 0 && fit->form != FORM_APEX) {
        text_add(&note, " With c below 0 the curve never levels off.");
    }
    if (fit->straight && !form_has_change_point(fit->form)) {
        text_addf(&note,
                  " The rate is at its least: the data do not level off, the curve is all but a "
                  "line in %s, and a and b mean nothing apart. With --asymptote zero, the usual "
                  "forms may grow ever faster.",
                  fit->curve.of_log_x || (fit->form == FORM_APEX && fit->curve.c == 0) ? "log x"
                                                                                       : "x");
    }
    if (!fit->parameters[CURVE_B].estimate.defined) {
        text_add(&note, " To get b, count x from near 1.");
    }
    const char *sentences = arena_take_text(arena, &note);
    return *sentences ? sentences + 1 : NULL;
}

/* ---- The verdict. Each part starts with a space. ---- */

static const char *say_t(Arena *arena, double t, double df, Quantity p) {
    return fabs(t) > CURVE_LARGEST_T
               ? apa_p(arena, p.value)
               : arena_format(arena, ITALIC_T "(%.0f) = %s, %s", df,
                              apa_number(arena, t, NUMBER_PLAIN, 2), apa_p(arena, p.value));
}

static const char *say_trend_test(Arena *arena, const TrendTest *trend) {
    double t = trend->t[trend->strongest];
    return fabs(t) > CURVE_LARGEST_T
               ? ""
               : arena_format(arena, ", " ITALIC_T "(%.0f) = %s, adjusted %s", trend->df,
                              apa_number(arena, t, NUMBER_PLAIN, 2), apa_p(arena, trend->p.value));
}

static void add_trend(Text *out, Arena *arena, const CurveSet *set, const LearningCurve *group) {
    const TrendTest *trend = &set->trend;
    const char *test = trend->p.defined ? say_trend_test(arena, trend) : "";
    if (trend->p.defined && trend->p.value < CURVE_SIGNIFICANT) {
        text_addf(out, " The values %s%s%s.", trend->direction > 0 ? "rise" : "fall",
                  group ? " within subjects" : "", test);
    } else if (set->contest.verdict == VERDICT_NONE && !curve_changes(set)) {
        text_addf(out, " There are too few %s to say whether the values change%s.",
                  group && trend->p.defined ? "subjects" : "points", test);
    } else {
        text_addf(out, " There is no reliable %s%s%s.", curve_changes(set) ? "trend" : "change",
                  group ? " within subjects" : "", test);
    }
    if (group &&
        (group->rising == group->subject_count || group->falling == group->subject_count)) {
        text_addf(out, " All %zu %s.", group->subject_count, group->rising ? "rise" : "fall");
    } else if (group && group->rising + group->falling > 0) {
        text_addf(out, " Of %zu, %zu %s and %zu %s.", group->subject_count, group->falling,
                  group->falling == 1 ? "falls" : "fall", group->rising,
                  group->rising == 1 ? "rises" : "rise");
    }
}

static void add_change_point(Text *out, Arena *arena, const CurveSet *set,
                             const LearningCurve *group) {
    Quantity p = set->change_point_p;
    bool found = p.defined && p.value < CURVE_SIGNIFICANT;
    if (p.why) {
        text_addf(out, " There is no test for a change point, since %s.", p.why);
    } else if (p.defined && group) {
        text_addf(out, " A change point is found in %s, which is %s than chance allows, %s.",
                  apa_count(arena, set->change_points, "subject"), found ? "more" : "no more",
                  apa_p(arena, p.value));
    } else if (p.defined) {
        const CurveFit *best = curve_fit_of(set, set->contest.best);
        text_addf(out, " There is %s%s, %s.", found ? "a change point" : "no reliable change point",
                  found && best && form_has_change_point(best->form)
                      ? arena_format(arena, " at %g", best->curve.k)
                      : "",
                  apa_p(arena, p.value));
    }
}

static const char *why_no_comparison(const CurveSet *set, const LearningCurve *group) {
    const CurveFit *best = curve_fit_of(set, set->contest.best),
                   *simplest = &set->fits[FORM_EXPONENTIAL];
    if (!best) {
        return simplest->fitted ? " No form converged on a steady rise or fall."
                                : " There are too few points to fit a curve.";
    }
    return !set->fits[FORM_POWER].fitted || !simplest->fitted
               ? " The power and exponential forms cannot be compared, since one has no fit."
           : group ? " The subjects have too few points each to name a form."
                   : " There are too few points to tell the forms apart.";
}

static void add_contest(Text *out, Arena *arena, const CurveSet *set, bool of_group) {
    const Contest *contest = &set->contest;
    const char *best = FORM_WORDS[contest->best].noun, *rival = FORM_WORDS[contest->rival].noun;
    const char *lead = apa_number(arena, contest->lead, NUMBER_PLAIN, 1),
               *needed = apa_number(arena, contest->needed, NUMBER_SIGNIFICANT, 2);
    if (set->withheld) {
        text_addf(out, " No form is named: the %s form leads, but only under %s noise.", best,
                  curve_noise_word(set->noise));
    } else if (contest->verdict == VERDICT_DECIDED) {
        text_addf(out, " The %s form fits %s best: its AICc is lower than that of the %s by %s%s.",
                  best, of_group ? "the subjects" : "the data", rival, lead,
                  of_group ? arena_format(arena, " on average, reliably more than %s, %s", needed,
                                          say_t(arena, contest->t, contest->df, contest->p))
                           : "");
    } else {
        text_addf(out, " The data cannot tell the %s form from the %s: %s %s, %s %s.", best, rival,
                  of_group ? "in the subjects’ own fits its AICc leads by a mean of"
                           : "its AICc leads by",
                  lead, of_group ? "not reliably more than" : "short of", needed);
    }
}

static void add_doubts(Text *out, const CurveSet *set) {
    if (set->noise_doubted && set->likelier_noise != set->noise) {
        text_addf(out, " The residuals look %s rather than %s: use --noise %s.",
                  curve_noise_word(set->likelier_noise), curve_noise_word(set->noise),
                  noise_name(set->likelier_noise));
    } else if (set->noise_doubted) {
        text_addf(out,
                  " The residuals’ spread changes with the curve, which contradicts %s noise%s.",
                  curve_noise_word(set->noise),
                  set->noise == NOISE_LOGNORMAL && set->spread_z < 0 ? ": try --noise normal" : "");
    }
}

const char *curve_conclusion(Arena *arena, const CurveSet *set, const LearningCurve *group) {
    if (set->constant && set->contest.verdict == VERDICT_NO_CHANGE) {
        return "The values do not change.";
    }
    Text text = {0};
    add_trend(&text, arena, set, group);
    add_change_point(&text, arena, set, group);
    if (set->contest.verdict >= VERDICT_UNDECIDED) {
        add_contest(&text, arena, set, group != NULL);
    } else if (curve_changes(set)) {
        text_add(&text, why_no_comparison(set, group));
    }
    add_doubts(&text, set);
    if (!group && set->serial > 0) {
        text_addf(&text,
                  " Neighbouring residuals correlate at about %s, which the tests and intervals "
                  "allow for.",
                  apa_number(arena, set->serial, NUMBER_BOUNDED, 1));
    }
    return arena_take_text(arena, &text) + 1;
}

const char *learning_conclusion(Arena *arena, const LearningCurve *curve) {
    return curve_conclusion(arena, &curve->group, curve->subject_count > 1 ? curve : NULL);
}

const char *learning_gist(Arena *arena, const LearningCurve *curve, const char *model) {
    const CurveSet *set = &curve->group;
    const TrendTest *trend = &set->trend;
    const char *test = trend->p.defined && !set->constant ? say_trend_test(arena, trend) : "";
    const char *course = curve_changes(set) ? (trend->direction > 0 ? "rises" : "falls")
                         : set->contest.verdict == VERDICT_NONE ? "rests on too little to test"
                         : set->constant                        ? "does not change"
                                                                : "does not change reliably";
    if (model) {
        return arena_format(arena, "That of " PRI_NAME " %s%s.", model, course, test);
    }
    return arena_format(
        arena, "It %s%s%s.", course, test,
        set->contest.verdict == VERDICT_DECIDED
            ? arena_format(arena, ", and the %s form fits best", FORM_WORDS[set->contest.best].noun)
        : curve_changes(set) ? ", in no decided form"
                             : "");
}

const char *hierarchy_conclusion(Arena *arena, const Hierarchy *hierarchy) {
    const Contest *contest = &hierarchy->contest;
    Text text = {0};
    for (const MixedFit *fit = hierarchy->fits; fit < hierarchy->fits + SIMPLE_FORM_COUNT; fit++) {
        if (fit->why) {
            text_addf(&text, " The %s form has no fit (%s).", FORM_WORDS[fit->form].noun, fit->why);
        } else if (fit->at_bound) {
            text_addf(&text, " The %s form’s asymptote went to its bound, and is held at %g.",
                      FORM_WORDS[fit->form].noun,
                      round(fit->centres[0].parameters[CURVE_A].estimate.value));
        }
    }
    if (contest->verdict == VERDICT_NO_CHANGE) {
        text_add(&text, " There is no reliable change within subjects, so a rate means little.");
    } else if (contest->rival >= 0) {
        text_addf(&text,
                  contest->verdict == VERDICT_DECIDED
                      ? " The %s form fits the population better than the %s, %s."
                  : contest->p.value < CURVE_SIGNIFICANT
                      ? " The %s form leads the %s, %s, but is not named, since the noise or the "
                        "change is in doubt."
                      : " The data cannot tell the %s form from the %s, %s.",
                  FORM_WORDS[contest->best].noun, FORM_WORDS[contest->rival].noun,
                  say_t(arena, contest->t, contest->df, contest->p));
    }
    if (hierarchy->doubts) {
        add_doubts(&text, hierarchy->doubts);
    }
    return arena_take_text(arena, &text) + 1;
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
            arena, "%s of %s lacks %.0f of %.0f %s%s.", measure_label(it->about),
            *it->name ? it->name : "the subjects", it->count, it->total, it->detail,
            it->kind == CAUTION_GOALS_NOT_REACHED ? ", in which no free run reached the goal" : "");
    case CAUTION_SLOW_OPENING:
        return arena_format(
            arena,
            "The very first move takes %.0f%% of the time of the subjects' first "
            "trials. If it includes reading the instructions, the fall in time "
            "after that trial is not all learning; --exclude session-start leaves it out.",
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
                            "Bootstrap intervals from fewer than %.0f subjects may be too narrow.",
                            it->count);
    case CAUTION_DROP_OUTS:
        return arena_format(
            arena,
            "%.0f of %.0f subjects' series stop early. So that this does not pass for learning, "
            "change is tested within subjects, and the means are adjusted for who is in them. That "
            "cannot mend stopping that depends on a lucky trial, as at a criterion.",
            it->count, it->total);
    case CAUTION_HIDDEN_SUBJECTS:
        return arena_format(arena,
                            "All rows were taken as one series. If the column %s names subjects, "
                            "give it to --per, or every test and interval is too sure.",
                            it->about);
    case CAUTION_X_BY_APPEARANCE:
        return arena_format(
            arena, "The labels in %s were numbered for each subject in the order of the file.",
            it->about);
    case CAUTION_X_NOT_POSITIVE:
        return "A power of x needs every x to be above 0; --renumber counts from 1.";
    case CAUTION_NOT_POSITIVE:
        return arena_format(arena, "%s: %.0f values of 0 have no logarithm, and were left out.",
                            measure_label(it->about), it->count);
    case CAUTION_EXCLUDED:
        return arena_format(arena, "%.0f of %.0f moves were excluded.", it->count, it->total);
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
