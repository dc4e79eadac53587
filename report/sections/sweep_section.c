#include "report/sections/sweep_section.h"

#include "analysis/fit/shell_word.h"
#include "analysis/sweep/results.h"
#include "models/parameters.h"
#include "report/sections/sections.h"
#include "report/sections/sweep_levels.h"
#include "report/terminal/sweep.h"

#include <math.h>
#include <string.h>

enum { MOST_GRID_LEVELS = 40, MOST_SAMPLED_LEVELS = 8, BEST_SHOWN = 5 };

static void add_introduction(Document *document, const SweepSummary *sweep) {
    Arena *arena = document_arena(document);
    const char *design = strcmp(sweep->design, "grid") == 0    ? "on a grid"
                         : strcmp(sweep->design, "sobol") == 0 ? "from a Sobol sequence"
                                                               : "drawn at random";
    document_heading(document, 1, NAME("%s"), sweep->title[0] ? sweep->title : "Parameter sweep");
    if (sweep->gaps[0]) {
        document_warning(document, "The sweep is incomplete: %s.", sweep->gaps);
    }
    if (sweep->failure_count > 0) {
        document_warning(document, "%s failed. The first: " NAME("%s"),
                         apa_count(arena, sweep->failure_count, "run"), sweep->first_failure);
    }
    if (sweep->points_left_out > 0) {
        document_warning(document, "Left out for want of a subject's results: %s.",
                         apa_count(arena, sweep->points_left_out, "point"));
    }
    const char *stopping =
        sweep->target_measure[0]
            ? arena_format(arena,
                           " Seeds were added for each point and subject until the standard error "
                           "of " CODE("%s") " was %g or less, or the seeds ran out.",
                           sweep->target_measure, sweep->target_error)
            : "";
    document_paragraph(
        document,
        "A parameter sweep took %s %s, each a model with settings of its parameters, and replayed "
        "%s through them, in %s.%s Each figure is a mean over seeds and then over subjects, with "
        "subjects weighted by their moves for the moves matched. A free run was stopped at three "
        "times the optimal number of moves, but no sooner than the subject's own number and no "
        "later than 100 more than ten times that. Its moves and cycles count whether or not it "
        "solved the problem; for the moves matched it was cut to as many as the subject made.%s",
        apa_count(arena, sweep->point_count, "point"), design,
        apa_count(arena, sweep->subject_count, sweep->simulated ? "simulated subject" : "subject"),
        apa_count(arena, sweep->run_count, "run"), stopping,
        sweep->cycles_1989 ? " Cycles are an approximation to the accounting of 1989." : "");
}

static int look_of(size_t model) {
    return 1 + (int)(model % (LOOK_COUNT - 1));
}

static void add_trial_band(Panel *panel, const SweptModel *model, int look, bool cycles,
                           Arena *arena) {
    size_t count = model->trials.count;
    double *x = ARENA_ARRAY(arena, double, 4 * count);
    double *y = x + count, *low = y + count, *high = low + count;
    for (size_t i = 0; i < count; i++) {
        const SweptTrial *trial = &model->trials.items[i];
        x[i] = trial->number;
        y[i] = cycles ? trial->mean_cycles : trial->mean_moves;
        low[i] = cycles ? trial->fewest_cycles : trial->fewest_moves;
        high[i] = cycles ? trial->most_cycles : trial->most_moves;
    }
    panel_add(panel, (Series){count > 1 ? SERIES_LINE : SERIES_POINTS,
                              arena_format(arena, NAME("%s"), model->name), look, .count = count,
                              .x = x, .y = y, .low = low, .high = high});
}

static void add_observed_moves(Panel *panel, const SweptModel *model, Arena *arena) {
    size_t count = model->trials.count;
    double *x = ARENA_ARRAY(arena, double, 2 * count), *y = x + count;
    for (size_t i = 0; i < count; i++) {
        x[i] = model->trials.items[i].number;
        y[i] = model->trials.items[i].observed_moves;
    }
    panel_add(panel, (Series){SERIES_POINTS, "Observed", .count = count, .x = x, .y = y});
}

static void add_trial_panel(Figure *figure, const SweepSummary *sweep, bool cycles, Arena *arena) {
    Panel *panel = NULL;
    for (size_t i = 0; i < sweep->models.count; i++) {
        if (cycles && sweep->models.items[i].baseline) {
            continue;
        }
        if (!panel) {
            panel =
                figure_add_panel(figure, NULL, (Axis){"Trial", .whole = true},
                                 (Axis){cycles ? "Decision cycles, free run" : "Moves, free run",
                                        .from_zero = true});
        }
        add_trial_band(panel, &sweep->models.items[i], look_of(i), cycles, arena);
    }
    if (panel && !cycles) {
        add_observed_moves(panel, &sweep->models.items[0], arena);
    }
}

static void add_cloud_panel(Figure *figure, const SweepSummary *sweep, OutcomeKind kind,
                            Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, sweep->models.count);
    for (size_t m = 0; m < sweep->models.count; m++) {
        names[m] = arena_format(arena, NAME("%s"), sweep->models.items[m].name);
    }
    Panel *panel = figure_add_panel(
        figure, NULL, (Axis){OUTCOME_NAMES[kind].label, OUTCOME_NAMES[kind].style, .to = 1},
        (Axis){.categories = names, .category_count = sweep->models.count});
    panel_set_aspect(panel, fmin(0.2 + 0.08 * (double)sweep->models.count, 1));
    for (size_t m = 0; m < sweep->models.count; m++) {
        const SweptModel *model = &sweep->models.items[m];
        size_t count = model->points.count;
        double *x = ARENA_ARRAY(arena, double, 2 * count), *y = x + count;
        for (size_t i = 0; i < count; i++) {
            x[i] = model->points.items[i].outcomes.values[kind];
            y[i] = (double)m + (count > 1 ? spread(i) : 0);
        }
        panel_add(panel, (Series){count > 20 ? SERIES_CLOUD : SERIES_POINTS, NULL, look_of(m),
                                  .count = count, .x = x, .y = y});
    }
}

static void add_ranges(Document *document, const SweepSummary *sweep) {
    Arena *arena = document_arena(document);
    document_heading(document, 2, "Range of predictions");
    document_paragraph(document,
                       "A good fit supports a model only so far as the model could have missed. "
                       "%s and %s show all that each model predicted over the sweep. The points in "
                       "%s were picked on these same data, so their scores are in-sample.",
                       SEE("sweep-ranges"), SEE("sweep-range"), SEE("sweep-best"));
    sweep_tabulate_ranges(
        sweep,
        document_table(document,
                       (Caption){"sweep-ranges", "Range of each measure over the sweep's points",
                                 "Correlations are means of each subject's own."},
                       NULL));
    Figure *figure = document_figure(
        document,
        (Caption){
            "sweep-range", "Range of each model's predictions",
            "For the moves matched, each dot is a point of the sweep. By trial, a line is the "
            "mean over the points, and its band runs from the least to the greatest. Observed "
            "trials may have ended unsolved."},
        FIGURE_TWO_COLUMNS_MM, 2);
    add_cloud_panel(figure, sweep, OUTCOME_CORRESPONDENCE, arena);
    add_cloud_panel(figure, sweep, OUTCOME_FREE_CORRESPONDENCE, arena);
    add_trial_panel(figure, sweep, false, arena);
    add_trial_panel(figure, sweep, true, arena);
    sweep_tabulate_best(sweep, BEST_SHOWN,
                        document_table(document,
                                       (Caption){"sweep-best", "Points that match the most moves",
                                                 ITALIC("r") " is of cycles with time."},
                                       NULL));
    sweep_tabulate_points(
        sweep, document_data_table(document, (Caption){"sweep-points", "Every point", NULL}, NULL));
}

/* The parameters of one model that took more than one value. */
typedef struct {
    const SweptModel *model;
    Levels items[MAX_PARAMETERS];
    size_t count;
} Varied;

static void add_effects_table(Document *document, const Varied *varied) {
    static const struct {
        OutcomeKind kind;
        const char *heading, *group;
    } SHOWN[] = {
        {OUTCOME_CORRESPONDENCE, "Matched (%)", "Traced"},
        {OUTCOME_R, ITALIC("r"), "Traced"},
        {OUTCOME_FREE_CORRESPONDENCE, "Matched (%)", "Free run"},
        {OUTCOME_SOLVED, "Solved (%)", "Free run"},
        {OUTCOME_FREE_MOVES, "Moves", "Free run"},
        {OUTCOME_FREE_CYCLES, "Cycles", "Free run"},
    };
    Arena *arena = document_arena(document);
    const char *name = varied->model->name;
    Table *table = document_table(
        document,
        (Caption){arena_format(arena, "sweep-effects-%s", name),
                  arena_format(arena, "What each parameter of " NAME("%s") " does", name),
                  "Means over the points that have the value. Moves and cycles are per trial."},
        (const Column[]){
            {"parameter", "Parameter", .runs = true}, {"value", "Value", .runs = false}, {0}});
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++) {
        const OutcomeName *outcome = &OUTCOME_NAMES[SHOWN[i].kind];
        table_add_column(table, (Column){OUTCOME_KEYS[SHOWN[i].kind], SHOWN[i].heading,
                                         outcome->style, outcome->digits, .group = SHOWN[i].group});
    }
    for (const Levels *levels = varied->items; levels < varied->items + varied->count; levels++) {
        const double *means[COUNT_OF(SHOWN)];
        for (size_t i = 0; i < COUNT_OF(SHOWN); i++) {
            means[i] = levels_means(varied->model, SHOWN[i].kind, levels, NULL, arena);
        }
        for (size_t level = 0; level < levels->count; level++) {
            table_text(table, "%s", levels->parameter);
            table_text(table, "%s", levels->labels[level]);
            for (size_t i = 0; i < COUNT_OF(SHOWN); i++) {
                table_number(table, means[i][level]);
            }
        }
    }
}

/* The greatest value less the least; 0 if none is defined. */
static double range_of(const double *values, size_t count) {
    double least = NAN, greatest = NAN;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, values[i]);
        greatest = fmax(greatest, values[i]);
    }
    return fmax(greatest - least, 0);
}

/* How strong a claim a parameter has to an axis: the spec's choice, or else its effect on fit. */
static double claim_to_axis(const Varied *varied, const Levels *levels, const char *chosen,
                            Arena *arena) {
    if (strcmp(levels->parameter, chosen) == 0) {
        return INFINITY;
    }
    return range_of(levels_means(varied->model, OUTCOME_CORRESPONDENCE, levels, NULL, arena),
                    levels->count) +
           range_of(levels_means(varied->model, OUTCOME_R, levels, NULL, arena), levels->count);
}

static const Levels *choose_axis(const Varied *varied, const char *chosen, const Levels *taken,
                                 Arena *arena) {
    const Levels *best = NULL;
    double best_claim = -1;
    for (const Levels *levels = varied->items; levels < varied->items + varied->count; levels++) {
        double claim = levels == taken ? -1 : claim_to_axis(varied, levels, chosen, arena);
        if (claim > best_claim) {
            best = levels;
            best_claim = claim;
        }
    }
    return best;
}

static Axis axis_of(const Levels *levels) {
    return (Axis){levels->parameter, .categories = levels->labels, .category_count = levels->count};
}

static void add_heat_map(Document *document, const SweepSummary *sweep, const Varied *varied) {
    static const OutcomeKind SHOWN[] = {OUTCOME_CORRESPONDENCE, OUTCOME_FREE_CORRESPONDENCE,
                                        OUTCOME_R, OUTCOME_RMSD_MS};
    Arena *arena = document_arena(document);
    const char *name = varied->model->name;
    const Levels *x = choose_axis(varied, sweep->heat_map[0], NULL, arena);
    const Levels *y = choose_axis(varied, sweep->heat_map[1], x, arena);
    if (!x || !y) {
        return;
    }
    Figure *figure = document_figure(
        document,
        (Caption){arena_format(arena, "sweep-heat-map-%s", name),
                  arena_format(arena, "Fit of " NAME("%s") " over %s and %s", name, x->parameter,
                               y->parameter),
                  "A cell is the mean of its points, over any other parameters; it is blank if it "
                  "has none. Each panel has a scale of its own, and a lower RMSD is better."},
        FIGURE_TWO_COLUMNS_MM, 2);
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++) {
        const OutcomeName *outcome = &OUTCOME_NAMES[SHOWN[i]];
        const double *means = levels_means(varied->model, SHOWN[i], y, x, arena);
        bool any_defined = i == 0;
        for (size_t cell = 0; cell < x->count * y->count; cell++) {
            any_defined = any_defined || !isnan(means[cell]);
        }
        if (any_defined) {
            panel_set_heat_map(figure_add_panel(figure, NULL, axis_of(x), axis_of(y)),
                               (HeatMap){outcome->label, outcome->style, outcome->digits, means});
        }
    }
}

static void add_parameters(Document *document, const SweepSummary *sweep, const SweptModel *model) {
    size_t most = strcmp(sweep->design, "grid") == 0 ? MOST_GRID_LEVELS : MOST_SAMPLED_LEVELS;
    Varied varied = {.model = model};
    for (size_t i = 0; i < model->parameters.count; i++) {
        varied.items[varied.count] = levels_find(model, i, most, document_arena(document));
        varied.count += varied.items[varied.count].count > 1;
    }
    if (varied.count > 0) {
        document_heading(document, 2, "Parameters of " NAME("%s"), model->name);
        add_effects_table(document, &varied);
        add_heat_map(document, sweep, &varied);
    }
}

static void add_provenance(Document *document, const SweepSummary *sweep, const char *path) {
    const struct {
        const char *key, *label, *value;
    } facts[] = {
        {"version", "Subtower", sweep->version},
        {"seed", "Seed", sweep->seed},
        {"design_sha256", "SHA-256 of the design", sweep->design_sha256},
        {"rules_sha256", "SHA-256 of the rules", sweep->rules_sha256},
        {"data_sha256", "SHA-256 of the data", sweep->data_sha256},
    };
    cJSON *results = cJSON_AddObjectToObject(document_results(document), "sweep");
    document_heading(document, 2, "Provenance of the sweep");
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        document_bullet(document, "%s: " CODE("%s"), facts[i].label, facts[i].value);
        cJSON_AddStringToObject(results, facts[i].key, facts[i].value);
    }
    Text command = {0};
    text_add(&command, sweep->command);
    shell_add_option(&command, "--out", path);
    document_command(document, command.bytes);
    cJSON_AddStringToObject(results, "command", command.bytes);
    cJSON_AddBoolToObject(results, "simulated", sweep->simulated);
    cJSON_AddBoolToObject(results, "whole", !sweep->gaps[0]);
    text_free(&command);
}

static void add_section(Document *document, const SweepSummary *sweep, const char *path) {
    add_introduction(document, sweep);
    if (sweep->models.count > 0) {
        add_ranges(document, sweep);
    }
    for (size_t i = 0; i < sweep->models.count; i++) {
        add_parameters(document, sweep, &sweep->models.items[i]);
    }
    add_provenance(document, sweep, path);
}

bool report_add_sweep(Document *document, Store *results, Store *study,
                      const ReportRequest *request, bool *found, Error *error) {
    size_t stale = 0;
    if (!results_count_stale(results, study, &stale, error)) {
        return false;
    }
    if (stale > 0 && !request->allow_stale) {
        return error_at(error, ERROR_INPUT, store_path(results), 0, 0,
                        "the sweep is stale: %zu of its subjects %s been changed or removed; sweep "
                        "again, or pass --allow-stale to report the old results",
                        stale, stale == 1 ? "has" : "have");
    }
    const char *credit = request->credit;
    SweepSummary sweep;
    bool loaded = sweep_summary_load(results, &sweep, error) &&
                  sweep_summary_add_trials(results, &sweep, error);
    *found = loaded && sweep.found;
    if (*found) {
        const char *source = credit ? credit : sweep.credit;
        size_t length = strlen(source);
        const char *line = length ? arena_format(&sweep.arena, "Data: %s%s", source,
                                                 source[length - 1] == '.' ? "" : ".")
                                  : NULL;
        document_set_stamp(document, stamp_for(sweep.simulated, stale > 0));
        document_set_credit(document, line);
        add_section(document, &sweep, store_path(results));
    }
    sweep_summary_free(&sweep);
    return loaded;
}
