/* The fit broken down by condition, by subject and by trial. */
#include "report/sections/sections.h"

/* A table of more rows than this is left to its files. */
enum { MOST_PRINTED_ROWS = 60, MOST_NARRATED_CONDITIONS = 6 };

static bool has_times(const Chapter *chapter) {
    return chapter->rule_models > 0 && chapter->all->timed_count > 0;
}

/* A heading for a column about times, which is left out of print if there are none. */
static const char *if_timed(const Chapter *chapter, const char *heading) {
    return has_times(chapter) ? heading : NULL;
}

static void narrate_conditions(const Chapter *chapter, const Cohort *cohort, Text *out) {
    if (cohort->condition_count > MOST_NARRATED_CONDITIONS) {
        return;
    }
    text_addf(out, "The %s predicted ", say_model(chapter, 0));
    for (size_t i = 0; i < cohort->condition_count; i++) {
        const GroupMeasures *group = &cohort->models[0].conditions[i];
        prose_add_separator(out, i, cohort->condition_count);
        text_addf(out, "%s%s in " PRI_NAME " (" ITALIC_N " = %zu)",
                  group->moves.traced.defined ? say_percent(chapter, group->moves.traced) : "none",
                  i ? "" : " of moves", say_condition(cohort->conditions[i]), group->subject_count);
    }
    text_add(out, ".");
}

static Quantity pooled_r(const GroupMeasures *group, TimeCorrelation which) {
    return group->times ? group->times->subjects[which].r : (Quantity){0};
}

void write_conditions(const Chapter *chapter) {
    const Cohort *cohort = chapter->all;
    if (cohort->condition_count == 0) {
        return;
    }
    const char *timed = "Cycles, log time";
    const Column columns[] = {
        {"model", "Model", .runs = true},
        {.key = "condition", .heading = "Condition"},
        {.key = "subjects", .heading = "Subjects"},
        {.key = "moves", .heading = "Moves"},
        {.key = "matched"},
        {"traced", "Traced, % [95% CI]", NUMBER_PERCENT, .digits = 1},
        {"kappa", "κ", NUMBER_BOUNDED, .digits = 2},
        {"free_run", "Free run, %", NUMBER_PERCENT, .digits = 1},
        {.key = "r"},
        {"r_log", if_timed(chapter, ITALIC_R " [95% CI]"), NUMBER_BOUNDED, 2, .group = timed},
        {"partial_r_log", if_timed(chapter, "Partial " ITALIC_R " [95% CI]"), NUMBER_BOUNDED, 2,
         .group = timed},
        {0},
    };
    document_heading(chapter->document, 2, "Every model in each condition");
    document_paragraph(
        chapter->document,
        "%s gives the fit in each of the %zu conditions. It is descriptive, and pools moves.",
        see(chapter, "conditions"), cohort->condition_count);
    narrate_both_ways(chapter, narrate_conditions);
    Table *table = document_table(
        chapter->document,
        two_way_caption(chapter, "conditions", "Each model’s fit to the subjects, by condition",
                        SAY(chapter,
                            "Measures are as in %s%s. Intervals take the subject as the unit; with "
                            "one subject they take moves as independent.",
                            see(chapter, "correspondence"),
                            has_times(chapter)
                                ? SAY(chapter, " and %s", see(chapter, "time-correlations"))
                                : "")),
        columns);
    for (size_t i = 0; i < cohort->model_count; i++) {
        for (size_t j = 0; j < cohort->condition_count; j++) {
            const GroupMeasures *all = &cohort->models[i].conditions[j];
            const GroupMeasures *after = &chapter->after->models[i].conditions[j];
            put_model(table, cohort->models[i].fit);
            table_text(table, PRI_NAME, say_condition(cohort->conditions[j]));
            put_number(chapter, table, all->subject_count, after->subject_count);
            put_number(chapter, table, all->moves.counts.moves, after->moves.counts.moves);
            put_number(chapter, table, all->moves.counts.expected, after->moves.counts.expected);
            put_estimate(chapter, table, all->moves.traced, after->moves.traced);
            put_value(chapter, table, all->moves.kappa, after->moves.kappa);
            put_value(chapter, table, all->moves.free_run, after->moves.free_run);
            static const TimeCorrelation shown[] = {TIME_PEARSON, TIME_PEARSON_LOG,
                                                    TIME_PARTIAL_LOG};
            for (size_t k = 0; k < COUNT_OF(shown); k++) {
                put_estimate(chapter, table, pooled_r(all, shown[k]), pooled_r(after, shown[k]));
            }
        }
    }
}

static Correlation correlation_in(const TimeMeasures *times, TimeCorrelation which) {
    return times ? times->correlations[which] : (Correlation){.why = "a baseline has no cycles"};
}

/* The columns that the tables of subjects and of trials end with. */
static void add_fit_columns(const Chapter *chapter, Table *table) {
    const char *timed = "Time";
    const Column columns[] = {
        {.key = "moves", .heading = "Moves"},
        {.key = "matched", .heading = "Matched"},
        {"traced", "Traced, %", NUMBER_PERCENT, .digits = 1},
        {"free_run", "Free run, %", NUMBER_PERCENT, .digits = 1},
        {"n", if_timed(chapter, ITALIC_N), .group = timed},
        {"r", if_timed(chapter, ITALIC_R " [95% CI]"), NUMBER_BOUNDED, 2, .group = timed},
        {"p", if_timed(chapter, ITALIC_P), NUMBER_P, .group = timed},
        {"first_move_r", if_timed(chapter, "Flag’s " ITALIC_R), NUMBER_BOUNDED, 2, .group = timed},
        {"partial_r_log", if_timed(chapter, "Partial " ITALIC_R ", log time"), NUMBER_BOUNDED,
         .digits = 2},
        {.key = "why_no_r"},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        table_add_column(table, columns[i]);
    }
}

static void put_moves(const Chapter *chapter, Table *table, const MoveMeasures *all,
                      const MoveMeasures *after) {
    put_number(chapter, table, all->counts.moves, after->counts.moves);
    put_number(chapter, table, all->counts.expected, after->counts.expected);
    put_value(chapter, table, all->traced, after->traced);
    put_value(chapter, table, all->free_run, after->free_run);
}

static void put_times(const Chapter *chapter, Table *table, const TimeMeasures *all,
                      const TimeMeasures *after) {
    Correlation r = correlation_in(all, TIME_PEARSON),
                r_after = correlation_in(after, TIME_PEARSON);
    put_number(chapter, table, r.n, r_after.n);
    put_correlation(chapter, table, r, r_after);
    put_number(chapter, table, p_of(r), p_of(r_after));
    static const TimeCorrelation beside[] = {TIME_FIRST_MOVE, TIME_PARTIAL_LOG};
    for (size_t i = 0; i < COUNT_OF(beside); i++) {
        put_value(chapter, table, r_of(correlation_in(all, beside[i])),
                  r_of(correlation_in(after, beside[i])));
    }
    table_text(table, "%s", r.defined ? "" : r.why);
}

static const char *fit_note(const Chapter *chapter) {
    if (!has_times(chapter)) {
        return "Free run: the share of the subject’s moves that align with the model’s solution.";
    }
    return ITALIC_R " is of cycles with raw time over the " ITALIC_N
                    " matched, timed moves, which its interval and " ITALIC_P
                    " take as independent; the first-move flag’s own is beside it. The partial "
                    "correlation holds that flag constant and, across trials, the session’s first "
                    "move and the trial number. A "
                    "dash marks an undefined value.";
}

static void fill_subjects(const Chapter *chapter, Table *table, size_t models) {
    table_add_column(table, (Column){"model", models > 1 ? "Model" : NULL, .runs = true});
    table_add_column(table, (Column){.key = "subject", .heading = "Subject"});
    add_fit_columns(chapter, table);
    for (size_t i = 0; i < models; i++) {
        for (size_t j = 0; j < chapter->all->models[i].subject_count; j++) {
            const SubjectMeasures *all = &chapter->all->models[i].subjects[j];
            const SubjectMeasures *after = &chapter->after->models[i].subjects[j];
            put_model(table, chapter->all->models[i].fit);
            table_text(table, PRI_NAME, all->fit->replay->subject);
            put_moves(chapter, table, &all->moves, &after->moves);
            put_times(chapter, table, all->times, after->times);
        }
    }
}

static Table *start_trial_table(const Chapter *chapter, Table *table, bool names_rows) {
    table_add_column(table, (Column){"model", names_rows ? "Model" : NULL, .runs = true});
    table_add_column(table, (Column){"subject", names_rows ? "Subject" : NULL, .runs = true});
    table_add_column(table, (Column){.key = "trial", .heading = "Trial"});
    table_add_column(table, (Column){.key = "condition"});
    table_add_column(table, (Column){.key = "solved", .heading = "Solved"});
    table_add_column(table, (Column){.key = "excess", .heading = "Over the optimum"});
    add_fit_columns(chapter, table);
    return table;
}

static void add_trials(const Chapter *chapter, Table *table, size_t model, size_t subject) {
    const SubjectMeasures *all = &chapter->all->models[model].subjects[subject];
    const SubjectMeasures *after = &chapter->after->models[model].subjects[subject];
    for (size_t i = 0; i < all->trial_count; i++) {
        const ReplayTrial *trial = all->trials[i].trial;
        put_model(table, chapter->all->models[model].fit);
        table_text(table, PRI_NAME, all->fit->replay->subject);
        table_text(table, "%d", trial->number);
        table_text(table, PRI_NAME, trial->condition);
        table_text(table, trial->solved ? "yes" : "no");
        table_number(table, value_of(all->trials[i].excess));
        put_moves(chapter, table, &all->trials[i].moves, &after->trials[i].moves);
        bool timed = all->times != NULL;
        TimeMeasures times = timed ? trial_times(&all->trials[i]) : (TimeMeasures){0};
        TimeMeasures times_after =
            timed && after->trials[i].excluded ? trial_times(&after->trials[i]) : times;
        put_times(chapter, table, timed ? &times : NULL, timed ? &times_after : NULL);
    }
}

void tabulate_example(const Chapter *chapter, const char *title) {
    Caption caption = two_way_caption(chapter, "example-trials", title, fit_note(chapter));
    add_trials(chapter,
               start_trial_table(chapter, document_table(chapter->document, caption, NULL), false),
               0, chapter->example);
}

static void narrate_subjects(const Chapter *chapter, const Cohort *cohort, Text *out) {
    const ModelMeasures *model = &cohort->models[0];
    double least = INFINITY, most = -INFINITY;
    size_t correlated = 0, positive = 0;
    for (size_t i = 0; i < model->subject_count; i++) {
        least = fmin(least, value_of(model->subjects[i].moves.traced));
        most = fmax(most, value_of(model->subjects[i].moves.traced));
        Correlation partial = correlation_in(model->subjects[i].times, TIME_PARTIAL_LOG);
        correlated += partial.defined;
        positive += partial.defined && partial.r > 0;
    }
    if (least > most) {
        return;
    }
    text_addf(out, "The share of a subject’s moves that the %s predicted ranged from %s to %s.",
              say_model(chapter, 0), say_percent(chapter, quantity_of(least)),
              say_percent(chapter, quantity_of(most)));
    if (correlated) {
        text_addf(out,
                  " The partial correlation of cycles with log time was positive for %s of %s.",
                  say_count(chapter, positive), apa_count(chapter->arena, correlated, "subject"));
    }
}

void write_subjects(const Chapter *chapter) {
    Document *document = chapter->document;
    const Cohort *cohort = chapter->all;
    size_t subjects = cohort->models[0].subject_count;
    bool printed = subjects > 1 && subjects <= MOST_PRINTED_ROWS;
    if (subjects > 1) {
        document_heading(document, 2, "Individual subjects");
        narrate_both_ways(chapter, narrate_subjects);
    }
    document_paragraph(
        document, "%sEvery model’s fit to each subject is in %s, and to each trial in %s.",
        printed ? SAY(chapter, "%s gives each subject’s figures. ", see(chapter, "subjects")) : "",
        see(chapter, "all-subjects"), see(chapter, "all-trials"));
    if (printed) {
        const char *title = SAY(chapter, "Fit of the %s to each subject", say_model(chapter, 0));
        fill_subjects(chapter,
                      document_table(document,
                                     two_way_caption(chapter, "subjects", title, fit_note(chapter)),
                                     NULL),
                      1);
    }
    Caption caption = two_way_caption(chapter, "all-subjects", "Fit of every model to each subject",
                                      fit_note(chapter));
    fill_subjects(chapter, document_data_table(document, caption, NULL), cohort->model_count);

    caption = two_way_caption(chapter, "all-trials", "Fit of every model to each trial",
                              fit_note(chapter));
    Table *trials = start_trial_table(chapter, document_data_table(document, caption, NULL), true);
    for (size_t i = 0; i < cohort->model_count; i++) {
        for (size_t j = 0; j < cohort->models[i].subject_count; j++) {
            add_trials(chapter, trials, i, j);
        }
        arena_rest(&cohort->models[i].fit->arena);
        arena_rest(&chapter->report->measures->arena);
    }
}
