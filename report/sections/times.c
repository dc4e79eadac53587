/* The models' predicted times against the subjects', over all timed moves, so that every predictor
 * faces the same ones. */
#include "report/sections/sections.h"

/* By verdict. */
static const char *const RANKINGS[] = {
    "reliably worse than", "neither reliably better nor worse than", "reliably better than"};

static void narrate_fit(const Chapter *chapter, const Cohort *cohort, Text *out) {
    static const char *const VERDICTS[] = {"longer predictions went with shorter times",
                                           "the model did not reliably predict times",
                                           "the model still predicted times"};
    const GroupMeasures *study = &cohort->models[0].study;
    const Pooled *pooled = study->times->subjects, *partial = &pooled[TIME_PREDICTED_PARTIAL];
    const Correlation *together = &study->times->together.correlations[TIME_PREDICTED];
    if (!together->defined) {
        text_addf(
            out, "The %s’s predicted times have no correlation with the observed ones, because %s.",
            say_model(chapter, 0), together->why);
        return;
    }
    text_addf(
        out,
        "Over %s, the correlation of the %s’s log predicted time with log time was %s (%s, %s).",
        apa_count(chapter->arena, together->n, "timed move"), say_model(chapter, 0),
        say_pooled(chapter, study, TIME_PREDICTED), see(chapter, "predicted-times"),
        see(chapter, "predicted-against-observed"));
    if (pooled[TIME_PREDICTED_FIRST_MOVE].r.defined) {
        text_addf(out, " A flag on each trial’s first move, which needs no model, reached %s.",
                  say_r(chapter, pooled[TIME_PREDICTED_FIRST_MOVE].r));
    }
    if (partial->r.defined) {
        text_addf(out, " With first moves and the trial number held constant, %s, partial %s.",
                  partial->p.defined ? say_verdict(VERDICTS, partial->p, partial->r.value)
                                     : "no test was possible",
                  say_pooled(chapter, study, TIME_PREDICTED_PARTIAL));
    }
}

static double merit_of_partial(const ModelMeasures *model) {
    return model->study.times ? value_of(model->study.times->subjects[TIME_PREDICTED_PARTIAL].r)
                              : NAN;
}

static void narrate(const Chapter *chapter, const Cohort *cohort, Text *out) {
    narrate_fit(chapter, cohort, out);
    size_t rival = best_model(chapter->all, merit_of_partial, 1, cohort->model_count);
    const Comparison *pair = find_comparison(cohort, 0, rival);
    if (pair && pair->time_p_holm.defined) {
        Quantity lead = pair->time_difference.r;
        text_addf(out,
                  " On that measure it did %s the best other predictor, the %s: a difference of "
                  "%s%s, %s.",
                  say_verdict(RANKINGS, pair->time_p_holm, lead.value), say_model(chapter, rival),
                  say_r(chapter, lead), say_interval(chapter, lead, NUMBER_BOUNDED, 2),
                  apa_p(chapter->arena, pair->time_p_holm.value));
    }
    const GroupMeasures *study = &cohort->models[0].study;
    if (study->times->subjects[TIME_PARTIAL_LOG].r.defined) {
        text_addf(out,
                  " Its decision cycles alone, on the matched moves as in Ruiz and Newell (1989), "
                  "gave " ITALIC_R " = %s and partial " ITALIC_R " = %s (%s).",
                  say_r(chapter, study->times->subjects[TIME_PEARSON_LOG].r),
                  say_r(chapter, study->times->subjects[TIME_PARTIAL_LOG].r),
                  see(chapter, "time-correlations"));
    }
}

static void tabulate(const Chapter *chapter) {
    static const Column columns[] = {
        {.key = "model", .heading = "Model"},
        {.key = "moves"},
        {"r", "All moves", NUMBER_BOUNDED, 2, .group = ITALIC_R " [95% CI]"},
        {"r_later", "Without first moves", NUMBER_BOUNDED, 2, .group = ITALIC_R " [95% CI]"},
        {"partial_r", "Partial", NUMBER_BOUNDED, 2, .group = ITALIC_R " [95% CI]"},
        {"partial_p", ITALIC_P ", partial", .style = NUMBER_P},
        {0},
    };
    const char *note = SAY(chapter,
                           "Correlations of log predicted with log observed time%s. The partial "
                           "one holds constant each trial’s first move, the session’s first move "
                           "and the trial number. A dash marks a predictor that does not vary.%s",
                           chapter->all->subject_count > 1 ? ", pooled over subjects"
                                                           : ", taking moves as independent",
                           say_marks(chapter));
    Table *table = document_table(
        chapter->document,
        two_way_caption(chapter, "predicted-times",
                        "How well each model predicted the subjects’ move times", note),
        columns);
    for (size_t i = 0; i < chapter->all->model_count; i++) {
        if (chapter->all->models[i].study.times) {
            put_marked_model(chapter, table, i);
            put_number(
                chapter, table,
                BOTH(chapter, models[i].study.times->together.correlations[TIME_PREDICTED].n));
            for (TimeCorrelation which = TIME_PREDICTED; which <= TIME_PREDICTED_PARTIAL; which++) {
                put_estimate(chapter, table,
                             BOTH(chapter, models[i].study.times->subjects[which].r));
            }
            put_value(chapter, table,
                      BOTH(chapter, models[i].study.times->subjects[TIME_PREDICTED_PARTIAL].p));
        }
    }
}

/* ---- The figure ---- */

static void plot_course(Panel *panel, const TimeCourse *course) {
    size_t n = course->count;
    double *x = NEW_ARRAY(double, 5 * n), *y = x + n, *low = y + n, *high = low + n,
           *predicted = high + n;
    for (size_t i = 0; i < n; i++) {
        const TimePoint *point = &course->points[i];
        x[i] = point->position ? point->position : point->predicted_s;
        y[i] = value_of(point->observed_s);
        low[i] = low_of(point->observed_s);
        high[i] = high_of(point->observed_s);
        predicted[i] = point->predicted_s;
    }
    panel_add(panel, (Series){SERIES_POINTS, "Subjects", 0, false, n, x, y, low, high, NULL});
    panel_add(panel, (Series){SERIES_LINE, "Predicted", FIRST_MODEL_LOOK, .count = n, .x = x,
                              .y = predicted});
    free(x);
}

static void plot_moves(Panel *panel, const ModelMeasures *model) {
    ARRAY(double) x = {0}, y = {0};
    for (const SubjectMeasures *subject = model->subjects;
         subject < model->subjects + model->subject_count; subject++) {
        for (size_t t = 0; t < subject->trial_count; t++) {
            const ReplayTrial *trial = subject->trials[t].trial;
            for (size_t m = 0; m < trial->move_count; m++) {
                ARRAY_PUSH(x, trial->moves[m].predicted_ms / 1000);
                ARRAY_PUSH(y, trial->moves[m].time_ms / 1000);
            }
        }
    }
    panel_add(panel, (Series){SERIES_CLOUD, "One move", LOOK_FAINT, .count = x.count, .x = x.items,
                              .y = y.items});
    ARRAY_FREE(x);
    ARRAY_FREE(y);
}

static void tabulate_course(const Chapter *chapter, const ModelMeasures *model) {
    static const Column columns[] = {
        {.key = "move", .heading = "Move"},
        {.key = "subjects", .heading = "Subjects"},
        {.key = "moves", .heading = "Moves"},
        {"predicted_s", "Predicted (s)", .digits = 2},
        {"observed_s", "Observed (s) [95% CI]", .digits = 2},
        {0},
    };
    Caption caption = {
        named(chapter, "times-by-move"),
        SAY(chapter, "The subjects’ times beside the %s’s", say_model(chapter, 0)),
        "Geometric means over subjects. Rows without a move’s number are bands of predicted time."};
    Table *table = document_data_table(chapter->document, caption, columns);
    for (int by_position = 1; by_position >= 0; by_position--) {
        const TimeCourse *course = by_position ? &model->by_position : &model->by_prediction;
        for (const TimePoint *point = course->points; point < course->points + course->count;
             point++) {
            table_number(table, by_position ? (double)point->position : NAN);
            table_number(table, (double)point->subjects);
            table_number(table, (double)point->moves);
            table_number(table, point->predicted_s);
            table_quantity(table, point->observed_s);
        }
    }
}

static void draw(const Chapter *chapter) {
    const ModelMeasures *model = &chapter->all->models[0];
    Caption caption = {
        named(chapter, "predicted-against-observed"),
        SAY(chapter, "The subjects’ move times against those that the %s predicted",
            say_model(chapter, 0)),
        SAY(chapter,
            "Markers are geometric means over subjects, with 95%% intervals, without a session’s "
            "first move: on the left for bands of predicted time, on the right for each move of a "
            "trial. With perfect predictions they would lie on the line. The values are in %s.",
            see(chapter, "times-by-move"))};
    Figure *figure = document_figure(chapter->document, caption, FIGURE_TWO_COLUMNS_MM, 2);
    Axis time = {"Observed time (s)", .log = true};
    Panel *panel = figure_add_panel(figure, NULL, (Axis){"Predicted time (s)", .log = true}, time);
    panel_set_aspect(panel, 0.55);
    plot_moves(panel, model);
    plot_course(panel, &model->by_prediction);
    panel = figure_add_panel(figure, NULL, (Axis){"Move of the trial", .whole = true},
                             (Axis){"Time (s)", .log = true});
    panel_set_aspect(panel, 0.55);
    plot_course(panel, &model->by_position);
    tabulate_course(chapter, model);
}

void write_times(const Chapter *chapter) {
    document_heading(chapter->document, 2, "Times");
    if (chapter->rule_models == 0 || chapter->all->timed_count == 0) {
        document_paragraph(
            chapter->document, "%s",
            chapter->rule_models
                ? "No move has a recorded time, so predicted times cannot be checked."
                : "No rule model was fitted.");
        return;
    }
    narrate_both_ways(chapter, narrate);
    tabulate(chapter);
    draw(chapter);
    document_begin_supplement(chapter->document);
    write_cycles(chapter);
    document_end_supplement(chapter->document);
}
