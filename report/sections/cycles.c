/* How cycles relate to move times, always beside the predictors that need no model. */
#include "report/sections/sections.h"

static const char *const CORRELATION_LABELS[TIME_CORRELATION_COUNT] = {
    [TIME_PEARSON] = "Cycles, time",
    [TIME_PEARSON_LOG] = "Cycles, log time",
    [TIME_SPEARMAN] = "Cycles, time (Spearman)",
    [TIME_PARTIAL] = "Cycles, time (partial)",
    [TIME_PARTIAL_LOG] = "Cycles, log time (partial)",
    [TIME_FIRST_MOVE] = "First-move flag, time",
    [TIME_FIRST_MOVE_LOG] = "First-move flag, log time",
    [TIME_TRIAL_LOG] = "Trial number, log time",
    [TIME_PREDICTED] = "Log predicted time, log time",
    [TIME_PREDICTED_LATER] = "Log predicted time, without first moves",
    [TIME_PREDICTED_PARTIAL] = "Log predicted time (partial)",
    [TIME_PREDICTED_FIRST_MOVE] = "First-move flag, log time, all moves",
};

/* With more rule models than this, the printed table has only the main correlations. */
enum { MOST_MODELS_IN_FULL = 2 };

static void narrate_correlations(const Chapter *chapter, const Cohort *cohort, Text *out) {
    const GroupMeasures *study = &cohort->models[0].study;
    const GroupTimes *times = study->times;
    const Correlation *together = &times->together.correlations[TIME_PEARSON];
    if (!together->defined) {
        text_addf(out,
                  "The correlation of the %s’s cycles with move time is undefined, because %s.",
                  say_model(chapter, 0), together->why);
        return;
    }
    const char *subjects =
        apa_count(chapter->arena, times->subjects[TIME_PEARSON_LOG].count, "subject");
    text_addf(
        out, "Over %s, the correlation of the %s’s decision cycles with log move time%s was %s.",
        apa_count(chapter->arena, together->n, "matched and timed move"), say_model(chapter, 0),
        study->subject_count > 1 ? SAY(chapter, ", pooled over %s,", subjects) : "",
        say_pooled(chapter, study, TIME_PEARSON_LOG));
    Quantity rho = times->subjects[TIME_SPEARMAN].r;
    text_addf(out, " With raw time it was %s", say_pooled(chapter, study, TIME_PEARSON));
    if (rho.defined) {
        text_addf(out, ", and Spearman’s ρ was %s%s", say_r(chapter, rho),
                  say_interval(chapter, rho, NUMBER_BOUNDED, 2));
    }
    text_add(out, ".");
    if (times->trial_median[TIME_PEARSON].defined && study->trial_count > 1) {
        text_addf(out,
                  " Within single trials, as Ruiz and Newell (1989) computed it, the median "
                  "correlation with raw time was %s",
                  say_r(chapter, times->trial_median[TIME_PEARSON]));
        if (times->trial_median[TIME_FIRST_MOVE].defined) {
            text_addf(out,
                      "; a flag on the first move alone gave %s in the trials whose first move was "
                      "matched",
                      say_r(chapter, times->trial_median[TIME_FIRST_MOVE]));
        }
        text_add(out, ".");
    }
}

static void narrate_first_move(const Chapter *chapter, const GroupMeasures *study, Text *out) {
    static const char *const RANKINGS[] = {"worse than", "neither reliably better nor worse than",
                                           "better than"};
    PooledDifference lead = study->times->lead_over_first_move;
    if (study->times->subjects[TIME_FIRST_MOVE_LOG].r.defined) {
        text_addf(out,
                  "Over the same matched moves, the first-move flag, which needs no model, "
                  "correlated with "
                  "log time at %s. ",
                  say_pooled(chapter, study, TIME_FIRST_MOVE_LOG));
    }
    if (lead.p.defined) {
        text_addf(out, "By themselves, cycles thus did %s the flag, a difference of %s%s, %s. ",
                  say_verdict(RANKINGS, lead.p, lead.r.value), say_r(chapter, lead.r),
                  say_interval(chapter, lead.r, NUMBER_BOUNDED, 2),
                  apa_p(chapter->arena, lead.p.value));
    }
}

static void narrate_controls(const Chapter *chapter, const Cohort *cohort, Text *out) {
    static const char *const verdicts[] = {
        "more cycles went with shorter times, the opposite of the prediction",
        "cycles did not reliably predict log time",
        "cycles still predicted log time",
    };
    const GroupMeasures *study = &cohort->models[0].study;
    const GroupTimes *times = study->times;
    narrate_first_move(chapter, study, out);
    const Pooled *partial = &times->subjects[TIME_PARTIAL_LOG];
    if (partial->r.defined) {
        text_addf(out, "With first moves and the trial number held constant, %s, partial %s",
                  partial->p.defined ? say_verdict(verdicts, partial->p, partial->r.value)
                                     : "no test was possible",
                  say_pooled(chapter, study, TIME_PARTIAL_LOG));
        if (times->gain.defined) {
            text_addf(out, "; cycles explained a further %s of the variance in %s log times",
                      say_percent(chapter, times->gain),
                      study->subject_count > 1 ? "a subject’s" : "the");
        }
        text_add(out, ". ");
    }
    text_truncate(out, out->length ? out->length - 1 : 0);
}

static bool is_main(TimeCorrelation which) {
    return which == TIME_PEARSON || which == TIME_PEARSON_LOG || which == TIME_PARTIAL_LOG ||
           which == TIME_FIRST_MOVE_LOG || which == TIME_PREDICTED ||
           which == TIME_PREDICTED_PARTIAL;
}

static void add_correlation_table(const Chapter *chapter, const char *name, bool printed,
                                  bool main_only) {
    bool group = chapter->all->subject_count > 1;
    const char *over = group ? "By subject" : "All moves";
    const Column columns[] = {
        {"model", "Model", .runs = true},
        {.key = "measure"},
        {.key = "label", .heading = "Correlation"},
        {.key = "moves", .heading = "Moves"},
        {.key = "subjects"},
        {"r", ITALIC_R " [95% CI]", NUMBER_BOUNDED, 2, .group = over},
        {"p", ITALIC_P, NUMBER_P, .group = over},
        {"median_r", group ? "Median" : NULL, NUMBER_BOUNDED, 2, .group = over},
        {"within_trial_r", ITALIC_R " [95% CI]", NUMBER_BOUNDED, 2, .group = "Within trials"},
        {"trial_median_r", "Median", NUMBER_BOUNDED, 2, .group = "Within trials"},
        {.key = "all_moves_r"},
        {.key = "why_no_r"},
        {0},
    };
    const char *note = SAY(
        chapter,
        "Correlations are Pearson’s unless marked, over matched, timed moves; those of predicted "
        "time are over all timed moves. Partial correlations hold constant each trial’s first "
        "move, the session’s and the "
        "trial number. Within trials, the flag has a correlation only where the first "
        "move was matched, so its trials are fewer; each trial’s " ITALIC_R
        " is weighted by its moves less one. %s%s A dash marks a correlation that is "
        "undefined or has no meaning within a trial.%s",
        group ? ITALIC_P ", unadjusted, is from a " ITALIC_T
                         " test of the subjects’ Fisher " ITALIC_Z ". "
              : "",
        say_interval_method(chapter),
        main_only ? SAY(chapter, " Further correlations are in %s.",
                        see(chapter, "all-time-correlations"))
                  : "");
    Table *table = (printed ? document_table : document_data_table)(
        chapter->document,
        two_way_caption(chapter, name,
                        "Correlations of each model’s cycles, and of trivial predictors, with the "
                        "subjects’ move times",
                        note),
        columns);
    for (size_t i = 0; i < chapter->rule_models; i++) {
        for (TimeCorrelation which = 0; which < TIME_CORRELATION_COUNT; which++) {
            if (main_only && !is_main(which)) {
                continue;
            }
            put_model(table, chapter->all->models[i].fit);
            table_text(table, "%s", TIME_CORRELATIONS[which].key);
            table_text(table, "%s", CORRELATION_LABELS[which]);
            put_number(chapter, table,
                       BOTH(chapter, models[i].study.times->together.correlations[which].n));
            put_number(chapter, table, BOTH(chapter, models[i].study.times->subjects[which].count));
            put_estimate(chapter, table, BOTH(chapter, models[i].study.times->subjects[which].r));
            put_value(chapter, table, BOTH(chapter, models[i].study.times->subjects[which].p));
            put_value(chapter, table, BOTH(chapter, models[i].study.times->subjects[which].median));
            put_estimate(chapter, table, BOTH(chapter, models[i].study.times->within[which].r));
            put_value(chapter, table, BOTH(chapter, models[i].study.times->trial_median[which]));
            put_correlation(chapter, table,
                            BOTH(chapter, models[i].study.times->together.correlations[which]));
            Correlation together =
                chapter->all->models[i].study.times->together.correlations[which];
            table_text(table, "%s", together.defined ? "" : together.why);
        }
    }
}

static void draw_correlations(const Chapter *chapter) {
    static const struct {
        TimeCorrelation which;
        Series style;
    } marks[] = {
        {TIME_PEARSON_LOG, {.label = "Cycles", .look = 1}},
        {TIME_PARTIAL_LOG, {.label = "Cycles, partial", .look = 2}},
        {TIME_FIRST_MOVE_LOG, {.label = "First-move flag", .open = true}},
    };
    const char **names = ARENA_ARRAY(chapter->arena, const char *, chapter->rule_models);
    for (size_t i = 0; i < chapter->rule_models; i++) {
        names[i] = chapter->all->models[i].fit->display_name;
    }
    Caption caption = {
        named(chapter, "cycles-beyond-first-move"),
        "What cycles add to the trivial predictors of move time",
        SAY(chapter,
            "Correlations over each model’s matched, timed moves. The partial correlation holds "
            "first moves and the trial number constant. %s",
            say_interval_method(chapter))};
    Figure *figure = document_figure(chapter->document, caption, FIGURE_ONE_COLUMN_MM, 1);
    Panel *panel =
        figure_add_panel(figure, NULL,
                         (Axis){.label = "Correlation with log move time (" ITALIC_R ")",
                                .style = NUMBER_BOUNDED,
                                .from = -0.05,
                                .to = 0.5},
                         (Axis){.categories = names, .category_count = chapter->rule_models});
    panel_add(panel, (Series){SERIES_REFERENCE, .look = LOOK_GREY, .x = &(double){0}});
    for (size_t i = 0; i < chapter->rule_models; i++) {
        for (size_t j = 0; j < COUNT_OF(marks); j++) {
            plot_estimate(panel, marks[j].style, (double)i + 0.22 * ((double)j - 1),
                          chapter->all->models[i].study.times->subjects[marks[j].which].r);
        }
    }
}

static void narrate_regression(const Chapter *chapter, const Cohort *cohort, Text *out) {
    const Regression *line = &cohort->models[0].study.times->together.regression;
    if (line->slope.defined && line->r_squared.defined) {
        text_addf(out,
                  "One regression of time on the %s’s cycles over %s gave %s ms per cycle%s, and "
                  "an intercept of %s ms%s, with " ITALIC_R "² = %s and RMSD = %s ms (%s, %s).",
                  say_model(chapter, 0), apa_count(chapter->arena, line->n, "move"),
                  apa_number(chapter->arena, line->slope.value, NUMBER_SIGNIFICANT, 3),
                  say_interval(chapter, line->slope, NUMBER_SIGNIFICANT, 3),
                  say_count(chapter, value_of(line->intercept)),
                  say_interval(chapter, line->intercept, NUMBER_PLAIN, 0),
                  apa_number(chapter->arena, value_of(line->r_squared), NUMBER_BOUNDED, 3),
                  say_count(chapter, value_of(line->rmsd)), see(chapter, "regression"),
                  see(chapter, "time-against-cycles"));
    }
    Quantity median = cohort->models[0].study.times->median_ms_per_cycle;
    if (median.defined && out->length && cohort->models[0].study.subject_count > 1) {
        text_addf(out, " The median of the subjects’ own slopes was %s ms per cycle%s.",
                  apa_number(chapter->arena, median.value, NUMBER_SIGNIFICANT, 3),
                  say_interval(chapter, median, NUMBER_SIGNIFICANT, 3));
    }
}

static void tabulate_regression(const Chapter *chapter) {
    const Column columns[] = {
        {.key = "model", .heading = "Model"},
        {.key = "moves", .heading = "Moves"},
        {"ms_per_cycle", "Slope, ms per cycle [95% CI]", NUMBER_SIGNIFICANT, .digits = 3},
        {.key = "intercept_ms", .heading = "Intercept, ms [95% CI]"},
        {"r_squared", ITALIC_R "²", NUMBER_BOUNDED, .digits = 3},
        {.key = "rmsd_ms", .heading = "RMSD, ms"},
        {"median_ms_per_cycle", chapter->all->subject_count > 1 ? "Subjects’ median slope" : NULL,
         NUMBER_SIGNIFICANT, .digits = 3},
        {"gain", "Δ" R_SQUARED ", log time [95% CI]", NUMBER_BOUNDED, .digits = 3},
        {.key = "predicted_rmsd_ms"},

        {0},
    };
    const char *note =
        SAY(chapter,
            "One intercept and one slope are fitted to all matched, timed moves, so " ITALIC_R
            "² and RMSD are in-sample. Δ" R_SQUARED
            " is the share of the variance in a subject’s log times that cycles explain beyond "
            "first moves and the trial number, averaged over subjects. %s",
            say_interval_method(chapter));
    Table *table = document_table(
        chapter->document,
        two_way_caption(chapter, "regression",
                        "Regression of the subjects’ move times on each model’s decision cycles",
                        note),
        columns);
    for (size_t i = 0; i < chapter->rule_models; i++) {
        put_model(table, chapter->all->models[i].fit);
        put_number(chapter, table, BOTH(chapter, models[i].study.times->together.regression.n));
        put_estimate(chapter, table,
                     BOTH(chapter, models[i].study.times->together.regression.slope));
        put_estimate(chapter, table,
                     BOTH(chapter, models[i].study.times->together.regression.intercept));
        put_value(chapter, table,
                  BOTH(chapter, models[i].study.times->together.regression.r_squared));
        put_value(chapter, table, BOTH(chapter, models[i].study.times->together.regression.rmsd));
        put_value(chapter, table, BOTH(chapter, models[i].study.times->median_ms_per_cycle));
        put_estimate(chapter, table, BOTH(chapter, models[i].study.times->gain));
        put_value(chapter, table, BOTH(chapter, models[i].study.times->together.predicted_rmsd));
    }
}

void write_cycles(const Chapter *chapter) {
    document_paragraph(chapter->document,
                       "%s and %s set the correlations of cycles with move time beside those of "
                       "predictors that need no model.",
                       see(chapter, "time-correlations"), see(chapter, "cycles-beyond-first-move"));
    narrate_both_ways(chapter, narrate_correlations);
    narrate_both_ways(chapter, narrate_controls);
    bool abridged = chapter->rule_models > MOST_MODELS_IN_FULL;
    add_correlation_table(chapter, "time-correlations", true, abridged);
    if (abridged) {
        add_correlation_table(chapter, "all-time-correlations", false, false);
    }
    draw_correlations(chapter);
    narrate_both_ways(chapter, narrate_regression);
    tabulate_regression(chapter);
    draw_scatter(chapter);
}
