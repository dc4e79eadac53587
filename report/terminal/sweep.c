#include "report/terminal/sweep.h"

#include "analysis/stats/json.h"
#include "analysis/stats/summary.h"
#include "protocols/json_text.h"
#include "report/document/table.h"
#include "report/document/text/prose.h"

enum { BEST_SHOWN = 3 };

const OutcomeName OUTCOME_NAMES[OUTCOME_COUNT] = {
    {"Moves matched, traced (%)", NUMBER_PERCENT, 1},
    {"Moves matched, free run (%)", NUMBER_PERCENT, 1},
    {ITALIC("r") ", cycles with time", NUMBER_BOUNDED, 2},
    {ITALIC("r") ", log predicted with log time", NUMBER_BOUNDED, 2},
    {"RMSD of predicted time (ms)", NUMBER_PLAIN, 0},
    {"Trials solved, free run (%)", NUMBER_PERCENT, 1},
    {"Moves per trial, free run", NUMBER_PLAIN, 1},
    {"Cycles per trial, free run", NUMBER_PLAIN, 0},
    {"Bits a move", NUMBER_PLAIN, 3},
    {"Bits a move, with errors", NUMBER_PLAIN, 3},
};

static void add_model_name(Table *table, const SweptModel *model) {
    table_text(table, NAME("%s") "%s", model->name, model->baseline ? " (baseline)" : "");
}

/* Each measure is printed in its own style, so the cells are text. */
static void add_range(Table *table, const SweptModel *model, OutcomeKind kind) {
    const OutcomeName *name = &OUTCOME_NAMES[kind];
    double *values = NEW_ARRAY(double, model->points.count);
    double least = NAN, greatest = NAN;
    size_t count = 0;
    for (size_t i = 0; i < model->points.count; i++) {
        values[count] = model->points.items[i].outcomes.values[kind];
        values[count] = isfinite(values[count]) ? values[count] : NAN;
        least = fmin(least, values[count]);
        greatest = fmax(greatest, values[count]);
        count += !isnan(values[count]);
    }
    if (count > 0) {
        const double range[] = {least, summary_median(values, count).value, greatest};
        add_model_name(table, model);
        table_text(table, "%s", name->label);
        for (size_t i = 0; i < COUNT_OF(range); i++) {
            table_text(table, "%s", apa_number(&table->arena, range[i], name->style, name->digits));
        }
    }
    free(values);
}

void sweep_tabulate_ranges(const SweepSummary *summary, Table *table) {
    table_add_column(table, (Column){.key = "model", .heading = "Model", .runs = true});
    table_add_column(table, (Column){.key = "measure", .heading = "Measure"});
    table_add_column(table, (Column){.key = "least", .heading = "Least"});
    table_add_column(table, (Column){.key = "median", .heading = "Median"});
    table_add_column(table, (Column){.key = "greatest", .heading = "Greatest"});
    for (size_t i = 0; i < summary->models.count; i++) {
        for (OutcomeKind kind = 0; kind < OUTCOME_COUNT; kind++) {
            add_range(table, &summary->models.items[i], kind);
        }
    }
}

static void add_outcome_column(Table *table, OutcomeKind kind, const char *heading) {
    const OutcomeName *name = &OUTCOME_NAMES[kind];
    table_add_column(table,
                     (Column){OUTCOME_KEYS[kind], heading, name->style, .digits = name->digits});
}

static int compare_by_correspondence(const void *first, const void *second) {
    const SweptPoint *one = first, *other = second;
    double lead = one->outcomes.values[OUTCOME_CORRESPONDENCE] -
                  other->outcomes.values[OUTCOME_CORRESPONDENCE];
    return lead > 0   ? -1
           : lead < 0 ? 1
                      : (one->number > other->number) - (one->number < other->number);
}

void sweep_tabulate_best(const SweepSummary *summary, size_t count, Table *table) {
    table_add_column(table, (Column){.key = "model", .heading = "Model", .runs = true});
    add_outcome_column(table, OUTCOME_CORRESPONDENCE, "Matched (%)");
    add_outcome_column(table, OUTCOME_BITS_WITH_ERRORS, "Bits, with errors");
    add_outcome_column(table, OUTCOME_R, ITALIC("r"));
    table_add_column(table, (Column){.key = "changes", .heading = "Changes from the defaults"});
    for (size_t m = 0; m < summary->models.count; m++) {
        const SweptModel *model = &summary->models.items[m];
        SweptPoint *points = alloc_copy(model->points.items, model->points.count * sizeof *points);
        qsort(points, model->points.count, sizeof *points, compare_by_correspondence);
        for (size_t i = 0; i < count && i < model->points.count; i++) {
            add_model_name(table, model);
            table_number(table, points[i].outcomes.values[OUTCOME_CORRESPONDENCE]);
            table_number(table, points[i].outcomes.values[OUTCOME_BITS_WITH_ERRORS]);
            table_number(table, points[i].outcomes.values[OUTCOME_R]);
            table_text(table, "%s", points[i].changes[0] ? points[i].changes : "none");
        }
        free(points);
    }
}

void sweep_tabulate_points(const SweepSummary *summary, Table *table) {
    table_add_column(table, (Column){.key = "point", .heading = "Point"});
    table_add_column(table, (Column){.key = "model", .heading = "Model"});
    table_add_column(table, (Column){.key = "settings", .heading = "Settings"});
    table_add_column(table, (Column){.key = "runs", .heading = "Runs"});
    for (OutcomeKind kind = 0; kind < OUTCOME_COUNT; kind++) {
        add_outcome_column(table, kind, OUTCOME_NAMES[kind].label);
    }
    for (size_t m = 0; m < summary->models.count; m++) {
        const SweptModel *model = &summary->models.items[m];
        for (size_t i = 0; i < model->points.count; i++) {
            const SweptPoint *point = &model->points.items[i];
            table_number(table, (double)point->number);
            table_text(table, "%s", model->name);
            table_text(table, "%s", point->settings);
            table_number(table, (double)point->runs);
            for (OutcomeKind kind = 0; kind < OUTCOME_COUNT; kind++) {
                table_number(table, point->outcomes.values[kind]);
            }
        }
    }
}

void sweep_write_text(const SweepSummary *summary, FILE *out) {
    Table *ranges = table_new(NULL), *best = table_new(NULL);
    sweep_tabulate_ranges(summary, ranges);
    sweep_tabulate_best(summary, BEST_SHOWN, best);
    Arena *arena = &best->arena;
    fprintf(out, "Sweep: %s, %s, %s%s\n", apa_count(arena, summary->point_count, "point"),
            apa_count(arena, summary->subject_count, "subject"),
            apa_count(arena, summary->run_count, "run"),
            summary->simulated ? " (SIMULATED DATA)" : "");
    if (summary->points_left_out > 0) {
        fprintf(out, "Left out for want of a subject: %s.\n",
                apa_count(arena, summary->points_left_out, "point"));
    }
    if (summary->cycles_1989) {
        fputs("Cycles are an approximation to the accounting of 1989.\n", out);
    }
    if (summary->models.count > 0) {
        fputs("\nRange over the points\n", out);
        table_write_plain(ranges, out);
        fputs("\nPoints that match the most moves (in-sample)\n", out);
        table_write_plain(best, out);
    }
    table_free(ranges);
    table_free(best);
}

static void fill_point(cJSON *object, const SweptModel *model, const SweptPoint *point) {
    cJSON_AddNumberToObject(object, "point", (double)point->number);
    cJSON_AddStringToObject(object, "model", model->name);
    cJSON_AddBoolToObject(object, "baseline", model->baseline);
    cJSON *parameters = cJSON_AddObjectToObject(object, "parameters");
    for (size_t i = 0; i < model->parameters.count; i++) {
        cJSON_AddStringToObject(parameters, model->parameters.items[i], point->values[i].text);
    }
    cJSON_AddNumberToObject(object, "runs", (double)point->runs);
    for (OutcomeKind kind = 0; kind < OUTCOME_COUNT; kind++) {
        double value = point->outcomes.values[kind];
        json_add_optional(object, OUTCOME_KEYS[kind], isfinite(value), value);
    }
}

void sweep_write_json(const SweepSummary *summary, FILE *out) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddBoolToObject(root, "whole", !summary->gaps[0]);
    cJSON_AddBoolToObject(root, "simulated", summary->simulated);
    cJSON_AddNumberToObject(root, "subjects", (double)summary->subject_count);
    cJSON_AddNumberToObject(root, "runs", (double)summary->run_count);
    cJSON_AddNumberToObject(root, "failed", (double)summary->failure_count);
    cJSON_AddNumberToObject(root, "points_left_out", (double)summary->points_left_out);
    cJSON *points = cJSON_AddArrayToObject(root, "points");
    for (size_t m = 0; m < summary->models.count; m++) {
        const SweptModel *model = &summary->models.items[m];
        for (size_t i = 0; i < model->points.count; i++) {
            fill_point(json_append_object(points), model, &model->points.items[i]);
        }
    }
    json_write(root, out);
    cJSON_Delete(root);
}
