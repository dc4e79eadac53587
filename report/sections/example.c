/* One subject, move by move, as Ruiz & Newell (1989) show theirs. Unless the user names one, the
 * subject and trials are chosen by a stated rule, so that the figures are not the best case. */
#include "report/sections/sections.h"

#include <string.h>

enum { MOST_TRIALS = 6 };

typedef struct {
    double traced;
    size_t index;
} Ranked;

static int compare_ranked(const void *first, const void *second) {
    const Ranked *a = first, *b = second;
    return a->traced != b->traced ? (a->traced > b->traced) - (a->traced < b->traced)
                                  : (a->index > b->index) - (a->index < b->index);
}

static bool is_asked_for(const Chapter *chapter, const SubjectMeasures *subject) {
    const char *asked = chapter->report->request->example;
    return asked && strcmp(asked, subject->fit->replay->subject) == 0;
}

size_t choose_example(const Chapter *chapter) {
    const ModelMeasures *model = &chapter->all->models[0];
    Ranked *ranked = ARENA_ARRAY(chapter->arena, Ranked, model->subject_count);
    size_t count = 0;
    for (size_t i = 0; i < model->subject_count; i++) {
        if (is_asked_for(chapter, &model->subjects[i])) {
            return i;
        }
        if (model->subjects[i].moves.traced.defined) {
            ranked[count++] = (Ranked){model->subjects[i].moves.traced.value, i};
        }
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    return count ? ranked[(count - 1) / 2].index : 0;
}

size_t choose_trials(const Chapter *chapter, size_t most, const TrialMeasures **chosen) {
    const SubjectMeasures *subject = &chapter->after->models[0].subjects[chapter->example];
    const TrialMeasures **played =
        ARENA_ARRAY(chapter->arena, const TrialMeasures *, subject->trial_count);
    size_t count = 0;
    for (size_t i = 0; i < subject->trial_count; i++) {
        if (subject->trials[i].trial->move_count > 0) {
            played[count++] = &subject->trials[i];
        }
    }
    size_t wanted = count < most ? count : most;
    for (size_t i = 0; i < wanted; i++) {
        chosen[i] = played[wanted > 1 ? (i * (count - 1) + (wanted - 1) / 2) / (wanted - 1) : 0];
    }
    return wanted;
}

typedef enum { TRACE_MOVE, TRACE_SECONDS, TRACE_CYCLES, TRACE_DEPTH } Trace;

static double *trace(const Chapter *chapter, const ReplayTrial *trial, Trace which) {
    double *values = ARENA_ARRAY(chapter->arena, double, trial->move_count);
    for (size_t i = 0; i < trial->move_count; i++) {
        const ReplayMove *move = &trial->moves[i];
        values[i] =
            (const double[]){move->number, move->time_ms / 1000, move->cycles, move->depth}[which];
    }
    return values;
}

/* The trials on show, in a grid of as many columns as suits their number. */
typedef struct {
    const TrialMeasures *trials[MOST_TRIALS];
    size_t count, columns;
} Showing;

/* One range for all trials, so that learning shows; logarithmic if a few values dwarf the rest. */
static Axis shared_axis(const Chapter *chapter, const Showing *showing, Trace which,
                        const char *label) {
    Axis axis = {.label = label, .whole = which != TRACE_SECONDS, .from = INFINITY, .to = 0};
    for (size_t i = 0; i < showing->count; i++) {
        const ReplayTrial *trial = showing->trials[i]->trial;
        const double *values = trace(chapter, trial, which);
        for (size_t j = 0; j < trial->move_count; j++) {
            axis.from = fmin(axis.from, values[j]);
            axis.to = fmax(axis.to, values[j]);
        }
    }
    axis.log = axis.from > 0 && axis.to > 30 * axis.from;
    axis.from_zero = !axis.log;
    return axis;
}

static Axis move_axis(const ReplayTrial *trial, const char *label) {
    return (Axis){label, .whole = true, .from = trial->moves[0].number,
                  .to = trial->moves[trial->move_count - 1].number};
}

/* A line through all moves, with a solid marker on those predicted and a hollow one on the rest. */
static void plot_trace(const Chapter *chapter, Panel *panel, const TrialMeasures *measures,
                       Trace which) {
    const ReplayTrial *trial = measures->trial;
    bool is_time = which == TRACE_SECONDS;
    int look = is_time ? 0 : FIRST_MODEL_LOOK;
    Series series = {SERIES_LINE, .look = LOOK_GREY, .count = trial->move_count,
                     .x = trace(chapter, trial, TRACE_MOVE), .y = trace(chapter, trial, which)};
    panel_set_aspect(panel, 0.5);
    panel_add(panel, series);
    for (int missed = 0; missed <= 1; missed++) {
        double *y = trace(chapter, trial, which);
        for (size_t i = 0; i < trial->move_count; i++) {
            y[i] = trial->moves[i].matched == missed ? NAN : y[i];
        }
        const char *label = missed ? (is_time ? "Subject, mismatch" : "Model, mismatch")
                                   : (is_time ? "Subject, match" : "Model, match");
        panel_add(panel,
                  (Series){SERIES_POINTS, label, look, missed, series.count, series.x, .y = y});
    }
    for (size_t i = 0; measures->excluded && i < trial->move_count; i++) {
        if (measures->excluded[i]) {
            panel_add(panel, (Series){SERIES_REFERENCE, "Excluded", LOOK_GREY, .x = &series.x[i]});
        }
    }
}

static const char *trial_title(const Chapter *chapter, const TrialMeasures *measures) {
    return SAY(chapter, "Trial %d", measures->trial->number);
}

static Figure *start_figure(const Chapter *chapter, const Showing *showing, Caption caption) {
    return document_figure(chapter->document, caption,
                           showing->columns > 1 ? FIGURE_TWO_COLUMNS_MM : FIGURE_ONE_COLUMN_MM,
                           (int)showing->columns);
}

static void draw_times_and_cycles(const Chapter *chapter, const Showing *showing, bool timed,
                                  Caption caption) {
    Figure *figure = start_figure(chapter, showing, caption);
    const Axis axes[] = {
        [TRACE_SECONDS] = shared_axis(chapter, showing, TRACE_SECONDS, "Move time (s)"),
        [TRACE_CYCLES] = shared_axis(chapter, showing, TRACE_CYCLES, "Decision cycles"),
    };
    Trace top = timed ? TRACE_SECONDS : TRACE_CYCLES;
    for (size_t first = 0; first < showing->count; first += showing->columns) {
        for (Trace which = top; which <= TRACE_CYCLES; which++) {
            for (size_t i = first; i < first + showing->columns; i++) {
                if (i >= showing->count) {
                    figure_add_diagram(figure, NULL);
                    continue;
                }
                const TrialMeasures *trial = showing->trials[i];
                Panel *panel = figure_add_panel(
                    figure, which == top ? trial_title(chapter, trial) : NULL,
                    move_axis(trial->trial, which == TRACE_CYCLES ? "Move" : NULL), axes[which]);
                plot_trace(chapter, panel, trial, which);
            }
        }
    }
}

static void draw_depth(const Chapter *chapter, const Showing *showing, Caption caption) {
    Figure *figure = start_figure(chapter, showing, caption);
    for (size_t i = 0; i < showing->count; i++) {
        const ReplayTrial *trial = showing->trials[i]->trial;
        Panel *panel = figure_add_panel(figure, trial_title(chapter, showing->trials[i]),
                                        move_axis(trial, "Move"),
                                        (Axis){"Depth (goals)", .whole = true, .from_zero = true});
        panel_set_aspect(panel, 0.5);
        panel_share_y(panel);
        panel_add(panel, (Series){SERIES_BARS, .look = FIRST_MODEL_LOOK, .count = trial->move_count,
                                  .x = trace(chapter, trial, TRACE_MOVE),
                                  .y = trace(chapter, trial, TRACE_DEPTH)});
    }
}

static void narrate(const Chapter *chapter, const Cohort *cohort, Text *out) {
    const SubjectMeasures *subject = &cohort->models[0].subjects[chapter->example];
    if (!subject->moves.traced.defined) {
        return;
    }
    text_addf(out, "The %s predicted %s of this subject’s %s (%s).", say_model(chapter, 0),
              say_count(chapter, subject->moves.counts.expected),
              apa_count(chapter->arena, subject->moves.counts.moves, "move"),
              say_percent(chapter, subject->moves.traced));
    if (subject->times && subject->times->timed > 0) {
        text_addf(out, " The correlation of cycles with time was %s",
                  say_correlation(chapter, subject->times->correlations[TIME_PEARSON]));
        if (subject->times->correlations[TIME_PARTIAL].defined) {
            text_addf(out, "; with first moves and the trial number held constant it was %s",
                      say_correlation(chapter, subject->times->correlations[TIME_PARTIAL]));
        }
        text_add(out, ".");
    }
}

static void introduce(const Chapter *chapter, const SubjectMeasures *subject, bool timed) {
    Text text = {0};
    if (chapter->all->models[0].subject_count > 1) {
        text_addf(&text, "Subject " PRI_NAME " is shown %s. ", subject->fit->replay->subject,
                  is_asked_for(chapter, subject)
                      ? "by the analyst’s choice"
                      : "as a typical case, having the median traced correspondence");
    }
    text_addf(&text, "%s gives the fit to each trial.", see(chapter, "example-trials"));
    if (chapter->rule_models > 0) {
        text_addf(&text, " %s shows %s for each move, and %s the depth of the goal stack.",
                  see(chapter, "times-and-cycles"),
                  timed ? "the subject’s time above the model’s cycles" : "the model’s cycles",
                  see(chapter, "goal-depth"));
    }
    if (has_state_graph(chapter)) {
        text_addf(&text, " %s sets the subject’s paths beside those of the free run.",
                  see(chapter, "state-graph"));
    }
    document_paragraph(chapter->document, "%s", text_string(&text));
    text_free(&text);
}

void write_example(const Chapter *chapter) {
    const SubjectMeasures *subject = &chapter->all->models[0].subjects[chapter->example];
    const char *name = subject->fit->replay->subject;
    Showing showing = {0};
    showing.count = choose_trials(chapter, MOST_TRIALS, showing.trials);
    showing.columns = showing.count == 4 ? 2 : showing.count > 3 ? 3 : showing.count;
    if (showing.count == 0) {
        return;
    }
    bool timed = subject->times && subject->times->timed > 0;
    document_heading(chapter->document, 2,
                     chapter->all->subject_count > 1 ? "One subject in detail" : "Move by move");
    introduce(chapter, subject, timed);
    narrate_both_ways(chapter, narrate);
    tabulate_example(chapter, SAY(chapter, "Fit of the %s to each trial of subject " PRI_NAME,
                                  say_model(chapter, 0), name));
    if (chapter->rule_models > 0) {
        const char *which = showing.count < subject->trial_count
                                ? " The trials are evenly spaced from the first to the last."
                                : "";
        draw_times_and_cycles(
            chapter, &showing, timed,
            (Caption){named(chapter, "times-and-cycles"),
                      SAY(chapter, "%s by move for subject " PRI_NAME,
                          timed ? "Times and decision cycles" : "Decision cycles", name),
                      SAY(chapter,
                          "Cycles are those of the %s, traced through the subject’s moves. Hollow "
                          "markers are moves that it did not predict. All trials share one scale, "
                          "which is logarithmic if the values span more than a factor of 30.%s",
                          say_model(chapter, 0), which)});
        draw_depth(chapter, &showing,
                   (Caption){named(chapter, "goal-depth"),
                             SAY(chapter, "Goal depth by move for subject " PRI_NAME, name),
                             SAY(chapter,
                                 "The deepest goal stack while the %s chose each move. A depth of "
                                 "1 is the top state alone: the move needed no subgoal.",
                                 say_model(chapter, 0))});
    }
    if (has_state_graph(chapter)) {
        draw_state_graphs(chapter, name);
    }
}
