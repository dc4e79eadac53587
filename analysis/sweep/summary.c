#include "analysis/sweep/summary.h"

#include "analysis/sweep/results.h"
#include "protocols/store/sql.h"

#include <string.h>

static bool load_header(Store *results, SweepSummary *summary, Error *error) {
    const char **texts[] = {
        &summary->title,         &summary->design,         &summary->seed,
        &summary->command,       &summary->credit,         &summary->version,
        &summary->design_sha256, &summary->rules_sha256,   &summary->heat_map[0],
        &summary->heat_map[1],   &summary->target_measure, &summary->first_failure,
    };
    Query query = sql_query(
        results,
        "SELECT title, design, seed, command, credit, version, design_sha256, rules_sha256,"
        " heat_map_x, heat_map_y, target_measure,"
        " (SELECT trim(model || ' ' || settings) || ': ' || error FROM sweep_run"
        "  JOIN sweep_point USING (point) WHERE error IS NOT NULL"
        "  ORDER BY point, subject, replicate LIMIT 1),"
        " target_error, cycles_1989, (SELECT max(simulated) FROM sweep_subject),"
        " (SELECT count(*) FROM sweep_subject) FROM sweep",
        SQL_NO_ARGS);
    summary->found = query_next(&query);
    if (summary->found) {
        int column = 0;
        for (; column < (int)COUNT_OF(texts); column++) {
            *texts[column] = arena_string(&summary->arena, query_text(&query, column));
        }
        summary->target_error = query_real(&query, column++);
        summary->cycles_1989 = query_int(&query, column++);
        summary->simulated = query_int(&query, column++);
        summary->subject_count = (size_t)query_int(&query, column);
    }
    return query_finish(&query, error);
}

/* The first point of a model also names its parameters. */
static bool load_values(Store *results, SweptModel *model, SweptPoint *point, Arena *arena,
                        Error *error) {
    SweptValue values[MAX_PARAMETERS];
    size_t count = 0;
    Query query = sql_query(
        results, "SELECT name, value, number FROM sweep_value WHERE point = ? ORDER BY position",
        SQL_ARGS(sql_int(point->number)));
    while (count < MAX_PARAMETERS && query_next(&query)) {
        if (model->points.count == 0) {
            ARRAY_PUSH(model->parameters, arena_string(arena, query_text(&query, 0)));
        }
        values[count++] =
            (SweptValue){arena_string(arena, query_text(&query, 1)), query_real(&query, 2)};
    }
    point->values = arena_copy(arena, values, count * sizeof *values);
    return query_finish(&query, error) &&
           (count == model->parameters.count || error_at(error, ERROR_INPUT, store_path(results), 0,
                                                         0, "the sweep's points are damaged"));
}

enum { POINT, MODEL, SETTINGS, CHANGES, IS_BASELINE, SUBJECTS, RUNS, FAILED, FIRST_OUTCOME };

static bool add_point(Store *results, const Query *row, SweepSummary *summary, Error *error) {
    Arena *arena = &summary->arena;
    const char *name = query_text(row, MODEL);
    if (summary->models.count == 0 || strcmp(ARRAY_LAST(summary->models).name, name) != 0) {
        ARRAY_PUSH(summary->models, (SweptModel){.name = arena_string(arena, name),
                                                 .baseline = query_int(row, IS_BASELINE)});
    }
    SweptModel *model = &ARRAY_LAST(summary->models);
    SweptPoint point = {.number = query_int(row, POINT),
                        .settings = arena_string(arena, query_text(row, SETTINGS)),
                        .changes = arena_string(arena, query_text(row, CHANGES)),
                        .runs = (size_t)query_int(row, RUNS)};
    for (int i = 0; i < OUTCOME_COUNT; i++) {
        point.outcomes.values[i] = query_real(row, FIRST_OUTCOME + i);
    }
    bool loaded = load_values(results, model, &point, arena, error);
    ARRAY_PUSH(model->points, point);
    return loaded;
}

static bool load_points(Store *results, SweepSummary *summary, Error *error) {
    Query row = sql_query(results, "SELECT * FROM sweep_points ORDER BY point", SQL_NO_ARGS);
    bool loaded = true;
    while (loaded && query_next(&row)) {
        bool complete = summary->subject_count > 0 &&
                        (size_t)query_int(&row, SUBJECTS) == summary->subject_count;
        summary->point_count++;
        summary->points_left_out += !complete;
        summary->run_count += (size_t)query_int(&row, RUNS);
        summary->failure_count += (size_t)query_int(&row, FAILED);
        loaded = !complete || add_point(results, &row, summary, error);
    }
    return query_finish(&row, loaded ? error : NULL) && loaded;
}

bool sweep_summary_load(Store *results, SweepSummary *summary, Error *error) {
    *summary = (SweepSummary){0};
    Text gaps = {0};
    Sha256 data = {0};
    bool loaded =
        load_header(results, summary, error) && results_hash_data(results, &data, error) &&
        load_points(results, summary, error) && results_describe_gaps(results, &gaps, error);
    summary->data_sha256 = arena_string(&summary->arena, data.hex);
    summary->gaps = arena_take_text(&summary->arena, &gaps);
    return loaded;
}

static const char TRIAL_RANGES[] =
    "WITH complete AS (SELECT point FROM sweep_points WHERE model = ? AND subjects = ?),"
    " by_subject AS (SELECT point, trial, avg(moves) AS observed, avg(free_moves) AS moves,"
    "   avg(free_cycles) AS cycles FROM sweep_trial WHERE point IN complete"
    "   GROUP BY point, trial, subject),"
    " by_point AS (SELECT trial, avg(observed) AS observed, avg(moves) AS moves,"
    "   avg(cycles) AS cycles FROM by_subject GROUP BY trial, point)"
    " SELECT trial, avg(observed), min(moves), avg(moves), max(moves),"
    "   min(cycles), avg(cycles), max(cycles) FROM by_point GROUP BY trial ORDER BY trial";

bool sweep_summary_add_trials(Store *results, SweepSummary *summary, Error *error) {
    bool loaded = true;
    for (size_t i = 0; loaded && i < summary->models.count; i++) {
        SweptModel *model = &summary->models.items[i];
        Query row =
            sql_query(results, TRIAL_RANGES,
                      SQL_ARGS(sql_text(model->name), sql_int((int64_t)summary->subject_count)));
        while (query_next(&row)) {
            ARRAY_PUSH(model->trials,
                       (SweptTrial){(int)query_int(&row, 0), query_real(&row, 1),
                                    query_real(&row, 2), query_real(&row, 3), query_real(&row, 4),
                                    query_real(&row, 5), query_real(&row, 6), query_real(&row, 7)});
        }
        loaded = query_finish(&row, error);
    }
    return loaded;
}

void sweep_summary_free(SweepSummary *summary) {
    for (size_t i = 0; i < summary->models.count; i++) {
        ARRAY_FREE(summary->models.items[i].parameters);
        ARRAY_FREE(summary->models.items[i].points);
        ARRAY_FREE(summary->models.items[i].trials);
    }
    ARRAY_FREE(summary->models);
    arena_free(&summary->arena);
}
