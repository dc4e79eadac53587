#include "analysis/sweep/results.h"

#include "analysis/fit/shell_word.h"
#include "base/file.h"
#include "protocols/store/sql.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

bool shard_parse(const char *text, Shard *shard, Error *error) {
    char *slash = NULL, *end = NULL;
    long number = strtol(text, &slash, 10);
    long count =
        *slash == '/' && isdigit((unsigned char)slash[1]) ? strtol(slash + 1, &end, 10) : 0;
    if (!end || *end || number < 1 || number > count || count > SWEEP_MOST_SHARDS) {
        return error_set(error, ERROR_USAGE,
                         "a shard is I/N, with I from 1 to N and N up to %d, not '%s'",
                         SWEEP_MOST_SHARDS, text);
    }
    *shard = (Shard){(int)number, (int)count};
    return true;
}

/* From the subjects that are there, since some may have been removed. */
bool results_hash_data(Store *results, Sha256 *hash, Error *error) {
    Query query = sql_query(results, "SELECT sha256, subject FROM sweep_subject ORDER BY subject",
                            SQL_NO_ARGS);
    Text lines = {0};
    while (query_next(&query)) {
        text_addf(&lines, "%s  %s\n", query_text(&query, 0), query_text(&query, 1));
    }
    *hash = sha256_of(text_string(&lines), lines.length);
    text_free(&lines);
    return query_finish(&query, error);
}

bool results_read_identity(Store *results, SweepIdentity *identity, bool *found, Error *error) {
    Query query =
        sql_query(results, "SELECT design_sha256, rules_sha256, version FROM sweep", SQL_NO_ARGS);
    *found = query_next(&query);
    if (*found) {
        snprintf(identity->design.hex, sizeof identity->design.hex, "%s", query_text(&query, 0));
        snprintf(identity->rules.hex, sizeof identity->rules.hex, "%s", query_text(&query, 1));
        snprintf(identity->version, sizeof identity->version, "%s", query_text(&query, 2));
    }
    return query_finish(&query, error) && results_hash_data(results, &identity->data, error);
}

static const char OTHER_DATA[] = "other data";

const char *identity_difference(const SweepIdentity *one, const SweepIdentity *other) {
    return strcmp(one->version, other->version) != 0         ? "another version of Subtower"
           : strcmp(one->design.hex, other->design.hex) != 0 ? "another spec or seed"
           : strcmp(one->rules.hex, other->rules.hex) != 0   ? "other rules"
           : strcmp(one->data.hex, other->data.hex) != 0     ? OTHER_DATA
                                                             : NULL;
}

static SqlValue number_from_one(size_t index) {
    return sql_int((int64_t)index + 1);
}

/* What does not change the results is brought up to date each time. */
static bool write_header(Store *results, const SweepPlan *plan, Error *error) {
    const SweepSpec *spec = &plan->spec;
    const SweepIdentity *identity = &plan->identity;
    bool has_target = spec->replication.target_error > 0;
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, plan->seed);
    Text command = {0};
    text_add(&command, "subtower sweep ");
    shell_add_word(&command, spec->path);
    shell_add_option(&command, "--db", store_path(plan->study));
    shell_add_option(&command, "--seed", seed);
    bool written =
        sql_run(results, "INSERT OR REPLACE INTO sweep VALUES (1,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
                SQL_ARGS(sql_text(identity->design.hex), sql_text(identity->rules.hex),
                         sql_text(identity->data.hex), sql_text(identity->version),
                         sql_text(spec->title), sql_text(DESIGN_NAMES[spec->design]),
                         sql_text(seed), sql_int(spec->cycles == CYCLES_1989),
                         sql_text(has_target ? OUTCOME_KEYS[spec->replication.target] : NULL),
                         sql_real(has_target ? spec->replication.target_error : NAN),
                         sql_text(spec->heat_map[0]), sql_text(spec->heat_map[1]),
                         sql_text(spec->text), sql_text(command.bytes), sql_text(plan->credit)),
                error);
    text_free(&command);
    return written;
}

static bool write_point(Store *results, const SweepPlan *plan, size_t index, Error *error) {
    const DesignPoint *point = &plan->design.points.items[index];
    const char *model = plan->spec.lineup.entrants.items[point->entrant].name;
    bool written =
        sql_run(results, "INSERT INTO sweep_point VALUES (?,?,?,?,?)",
                SQL_ARGS(number_from_one(index), sql_text(model), sql_text(point->settings),
                         sql_text(point->changes), sql_int(!point->predictor.model)),
                error);
    for (size_t i = 0; written && i < plan->spec.factors.count; i++) {
        const Factor *factor = &plan->spec.factors.items[i];
        if (factor->entrant != point->entrant) {
            continue;
        }
        const Parameter *parameter =
            &predictor_parameters(&point->predictor)->items[factor->parameter];
        double number = point->predictor.settings.values[factor->parameter];
        Text value = {0};
        parameter_print_value(parameter, number, &value);
        written =
            sql_run(results, "INSERT INTO sweep_value VALUES (?,?,?,?,?)",
                    SQL_ARGS(number_from_one(index), number_from_one(i), sql_text(parameter->name),
                             sql_text(text_string(&value)), sql_real(number)),
                    error);
        text_free(&value);
    }
    return written;
}

static bool write_subjects(Store *results, const SweepPlan *plan, Error *error) {
    bool written = true;
    for (size_t i = 0; written && i < plan->subjects.count; i++) {
        const SubjectSummary *subject = &plan->subjects.items[i];
        written = sql_run(results, "INSERT OR IGNORE INTO sweep_subject VALUES (?,?,?)",
                          SQL_ARGS(sql_text(subject->name), sql_text(subject->sha256.hex),
                                   sql_int(subject->simulated)),
                          error);
    }
    return written;
}

static bool write_design(Store *results, const SweepPlan *plan, Error *error) {
    bool written = write_subjects(results, plan, error);
    for (size_t i = 0; written && i < plan->design.points.count; i++) {
        written = write_point(results, plan, i, error);
    }
    return written;
}

#define OUTDATED                                                                                   \
    " WHERE subject NOT IN (SELECT subject FROM sweep_subject)"                                    \
    " OR point IN (SELECT point FROM sweep_point WHERE baseline);"

/* A sweep that is kept in its study follows it, as a fit does: the runs of changed subjects go, and
 * so do the baselines', which may have learned from them. New subjects join. */
static bool follow_study(Store *results, const SweepPlan *plan, SweepIdentity *stored,
                         Error *error) {
    return sql_script(results,
                      "DELETE FROM sweep_subject"
                      " WHERE (subject, sha256) NOT IN (SELECT name, sha256 FROM subject);"
                      "DELETE FROM sweep_run" OUTDATED "DELETE FROM sweep_trial" OUTDATED
                      "UPDATE sweep_shard SET finished = 0",
                      error) &&
           write_subjects(results, plan, error) && results_hash_data(results, &stored->data, error);
}

static bool claim(Store *results, const SweepPlan *plan, Shard shard, Error *error) {
    SqlArguments key = SQL_ARGS(sql_int(shard.count), sql_int(shard.number));
    SweepIdentity stored;
    bool found = false;
    int64_t has_shard = 0;
    if (!results_read_identity(results, &stored, &found, error) ||
        !sql_get_int(results, "SELECT count(*) FROM sweep_shard WHERE shards = ? AND shard = ?",
                     key, &has_shard, error)) {
        return false;
    }
    if (found && identity_difference(&stored, &plan->identity) == OTHER_DATA &&
        file_is_same(store_path(results), store_path(plan->study)) &&
        !follow_study(results, plan, &stored, error)) {
        return false;
    }
    const char *difference = found ? identity_difference(&stored, &plan->identity) : NULL;
    if (difference) {
        return error_at(error, ERROR_INPUT, store_path(results), 0, 0,
                        "this holds a sweep made with %s; it was left untouched. "
                        "Give --out another file, or use 'subtower remove --sweep'",
                        difference);
    }
    if (found && !has_shard && shard.count > 1) {
        return error_at(error, ERROR_INPUT, store_path(results), 0, 0,
                        "this holds another part of the sweep. Give each shard an --out of its "
                        "own, and join them with 'subtower merge'");
    }
    return write_header(results, plan, error) && (found || write_design(results, plan, error)) &&
           sql_run(results, "INSERT OR IGNORE INTO sweep_shard VALUES (?,?,0)", key, error);
}

bool results_claim(Store *results, const SweepPlan *plan, Shard shard, Error *error) {
    return store_begin(results, error) &&
           store_end(results, claim(results, plan, shard, error), error);
}

#define CELL_VALUES(plan, cell)                                                                    \
    number_from_one((cell) / (plan)->subjects.count),                                              \
        sql_text((plan)->subjects.items[(cell) % (plan)->subjects.count].name)

/* `failure` or `outcomes` is null. */
static bool add_run_row(Store *results, const SweepPlan *plan, RunKey run, const char *failure,
                        const Outcomes *outcomes, Error *error) {
    enum { KEY_AND_MOVES = 6 };
    const SubjectSummary *subject = &plan->subjects.items[run.cell % plan->subjects.count];
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64,
             sweep_plan_run_seed(plan, run.cell / plan->subjects.count, run.replicate));
    SqlValue values[KEY_AND_MOVES + OUTCOME_COUNT] = {
        CELL_VALUES(plan, run.cell), number_from_one(run.replicate), sql_text(seed),
        sql_text(failure), outcomes ? sql_int((int64_t)subject->move_count) : sql_null()};
    for (size_t i = 0; outcomes && i < OUTCOME_COUNT; i++) {
        values[KEY_AND_MOVES + i] = sql_real(outcomes->values[i]);
    }
    return sql_run(results,
                   "INSERT OR IGNORE INTO sweep_run VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
                   (SqlArguments){values, COUNT_OF(values)}, error);
}

bool results_add_run(Store *results, const SweepPlan *plan, RunKey run, const Replay *replay,
                     const Outcomes *outcomes, Error *error) {
    bool added = add_run_row(results, plan, run, NULL, outcomes, error);
    for (size_t t = 0; added && t < replay->trial_count; t++) {
        const ReplayTrial *trial = &replay->trials[t];
        MoveCounts counts = {0};
        move_counts_add_trial(&counts, trial, NULL);
        added = sql_run(results, "INSERT OR IGNORE INTO sweep_trial VALUES (?,?,?,?,?,?,?,?,?)",
                        SQL_ARGS(CELL_VALUES(plan, run.cell), number_from_one(run.replicate),
                                 sql_int(trial->number), sql_int((int64_t)trial->move_count),
                                 sql_real(counts.expected),
                                 sql_int((int64_t)trial->free_run.move_count),
                                 sql_real(outcome_free_cycles(trial)),
                                 sql_text(free_run_end_name(trial->free_run.end))),
                        error);
    }
    return added;
}

bool results_add_failure(Store *results, const SweepPlan *plan, RunKey run, const Error *failure,
                         Error *error) {
    Text message = {0};
    error_describe(failure, &message);
    bool added = add_run_row(results, plan, run, text_string(&message), NULL, error);
    text_free(&message);
    return added;
}

bool results_finish_shard(Store *results, Shard shard, Error *error) {
    return sql_run(results, "INSERT OR REPLACE INTO sweep_shard VALUES (?,?,1)",
                   SQL_ARGS(sql_int(shard.count), sql_int(shard.number)), error) &&
           (shard.count > 1 ||
            sql_script(results, "DELETE FROM sweep_shard WHERE shards > 1", error));
}

bool results_read_cell(Store *results, const SweepPlan *plan, size_t cell, bool *done,
                       double *values, Error *error) {
    const Replication *replication = &plan->spec.replication;
    char sql[160];
    snprintf(sql, sizeof sql,
             "SELECT replicate - 1, %s FROM sweep_run"
             " WHERE point = ? AND subject = ? AND replicate BETWEEN 1 AND ?",
             OUTCOME_KEYS[replication->target]);
    Query query = sql_query(results, sql,
                            SQL_ARGS(CELL_VALUES(plan, cell), sql_int((int64_t)replication->most)));
    while (query_next(&query)) {
        done[query_int(&query, 0)] = true;
        values[query_int(&query, 0)] = query_real(&query, 1);
    }
    return query_finish(&query, error);
}

static void add_gap(Text *out, int64_t first, int64_t last, int64_t *missing) {
    if (first <= last) {
        text_addf(out, "%s%" PRId64, out->length ? ", " : "", first);
        *missing += last - first + 1;
    }
    if (first < last) {
        text_addf(out, "%s%" PRId64, first + 1 < last ? "-" : ", ", last);
    }
}

bool results_describe_gaps(Store *results, Text *out, Error *error) {
    /* If the sweep was divided in several ways, the one that is nearest to whole is described. */
    int64_t count = 0, next = 1, missing = 0;
    if (!sql_get_int(results,
                     "SELECT shards FROM sweep_shard GROUP BY shards"
                     " ORDER BY 1.0 * sum(finished) / shards DESC, shards",
                     SQL_NO_ARGS, &count, error)) {
        return false;
    }
    Text numbers = {0};
    Query finished =
        sql_query(results, "SELECT shard FROM sweep_shard WHERE shards = ? AND finished ORDER BY 1",
                  SQL_ARGS(sql_int(count)));
    while (query_next(&finished)) {
        add_gap(&numbers, next, query_int(&finished, 0) - 1, &missing);
        next = query_int(&finished, 0) + 1;
    }
    add_gap(&numbers, next, count, &missing);
    if (missing > 0 && count == 1) {
        text_add(out, "the sweep was stopped before its end");
    } else if (missing > 0) {
        text_addf(out, "%s %s of %" PRId64 " %s missing or unfinished",
                  missing == 1 ? "shard" : "shards", numbers.bytes, count,
                  missing == 1 ? "is" : "are");
    }
    text_free(&numbers);
    return query_finish(&finished, error);
}

const char *const SWEEP_TABLE_NAMES[] = {"sweep",     "sweep_subject", "sweep_point", "sweep_value",
                                         "sweep_run", "sweep_trial",   "sweep_shard", NULL};

bool results_remove(Store *results, Error *error) {
    int64_t found = 0;
    bool removed =
        sql_get_int(results, "SELECT count(*) FROM sweep", SQL_NO_ARGS, &found, error) &&
        (found || error_at(error, ERROR_INPUT, store_path(results), 0, 0, "this holds no sweep"));
    for (const char *const *table = SWEEP_TABLE_NAMES; removed && *table; table++) {
        char *sql = string_format("DELETE FROM %s", *table);
        removed = sql_script(results, sql, error);
        free(sql);
    }
    return removed;
}

bool results_count_stale(Store *results, Store *study, size_t *stale, Error *error) {
    enum { ABSENT, CHANGED, SAME };
    size_t counts[SAME + 1] = {0};
    Query swept = sql_query(results, "SELECT subject, sha256 FROM sweep_subject", SQL_NO_ARGS);
    bool counted = true;
    while (counted && query_next(&swept)) {
        int64_t state = ABSENT;
        counted =
            sql_get_int(study, "SELECT 1 + (sha256 = ?2) FROM subject WHERE name = ?1",
                        SQL_ARGS(sql_text(query_text(&swept, 0)), sql_text(query_text(&swept, 1))),
                        &state, error);
        counts[state]++;
    }
    *stale = counts[CHANGED] + counts[SAME] > 0 ? counts[CHANGED] + counts[ABSENT] : 0;
    return query_finish(&swept, counted ? error : NULL) && counted;
}
