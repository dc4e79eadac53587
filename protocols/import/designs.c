#include "protocols/import/designs.h"

#include "protocols/import/session.h"
#include "protocols/store/write.h"
#include "protocols/words.h"

#include <string.h>

/* ---- The audit ---- */

static void note_values(DesignAudit *audit, Where where, const char *subject, const Trial *trial) {
    Text key = {0};
    for (size_t i = 0; i < where.count; i++) {
        text_truncate(&key, 0);
        text_addf(&key, "%s\n", where.criteria[i].column);
        if (trial_add_value(trial, subject, where.criteria[i].column, &key)) {
            string_map_put(&audit->seen, where.criteria[i].column, 0);
            string_map_put(&audit->seen, text_string(&key), 0);
        }
    }
    text_free(&key);
}

static bool lists_problem(const StudyDesign *design, const Trial *trial) {
    for (size_t i = 0; i < design->problems.count; i++) {
        const DesignProblem *problem = &design->problems.items[i];
        if (state_equal(&problem->start, &trial->start) &&
            state_equal(&problem->goal, &trial->goal) &&
            strcmp(task_info(problem->task)->spec, task_info(trial->task)->spec) == 0) {
            return true;
        }
    }
    return design->problems.count == 0;
}

/* A move that was under way when the time ran out may be recorded, so the last does not count. */
static bool passes_time_limit(const Trial *trial) {
    double elapsed_ms = 0;
    for (size_t i = 0; i + 1 < trial->moves.count; i++) {
        elapsed_ms += trial->moves.items[i].time_ms > 0 ? trial->moves.items[i].time_ms : 0;
    }
    return trial->time_limit_ms > 0 && elapsed_ms > trial->time_limit_ms;
}

bool design_audit_apply(DesignAudit *audit, const StudyDesign *design, const char *subject,
                        Trial *trial, Error *error) {
    if (design && !study_design_apply(design, subject, trial, error)) {
        return false;
    }
    for (size_t i = 0; audit->given && i < audit->given->rules.count; i++) {
        note_values(audit, audit->given->rules.items[i].where, subject, trial);
    }
    audit->trials++;
    audit->unlisted += design && !lists_problem(design, trial);
    audit->past_move_limit += trial->move_limit && trial->moves.count > trial->move_limit;
    audit->past_time_limit += passes_time_limit(trial);
    if (!trial->move_limit) {
        ARRAY_PUSH(audit->unlimited, (UnlimitedTrial){trial->task, trial->start, trial->goal,
                                                      trial->moves.count, trial_is_solved(trial)});
    }
    return true;
}

/* An optimum may take a long search, so none is sought once the answer is no. */
static LimitSigns find_limit_signs(const DesignAudit *audit) {
    LimitSigns signs = {0};
    for (int solved = 0; solved <= (limit_signs_multiple(&signs) > 0); solved++) {
        for (size_t i = 0;
             i < audit->unlimited.count && (!signs.unsolved || signs.above < signs.at_most); i++) {
            const UnlimitedTrial *trial = &audit->unlimited.items[i];
            if (trial->solved == solved) {
                limit_signs_add(&signs, trial->moves,
                                task_distance(trial->task, &trial->start, &trial->goal), solved);
            }
        }
    }
    return signs;
}

/* A value may be absent because only some subjects have come so far. A column may not. */
static void check_criterion(const DesignAudit *audit, const Criterion *criterion,
                            Findings *findings) {
    const char *path = audit->given->path;
    Excerpt column = words_excerpt(criterion->column);
    if (!string_map_get(&audit->seen, criterion->column, NULL)) {
        findings_add(findings, true, path, criterion->line, "no trial has a column '%s'",
                     column.text);
        return;
    }
    for (size_t i = 0; i < criterion->value_count; i++) {
        char *key = string_format("%s\n%s", criterion->column, criterion->values[i]);
        if (!string_map_get(&audit->seen, key, NULL)) {
            findings_add(findings, false, path, criterion->line, "no trial has '%s' as its %s",
                         words_excerpt(criterion->values[i]).text, column.text);
        }
        free(key);
    }
}

void design_audit_finish(DesignAudit *audit, const char *data, Findings *findings) {
    for (size_t r = 0; audit->given && audit->trials && r < audit->given->rules.count; r++) {
        Where where = audit->given->rules.items[r].where;
        for (size_t i = 0; i < where.count; i++) {
            check_criterion(audit, &where.criteria[i], findings);
        }
    }
    const struct {
        size_t count;
        const char *fault;
    } mismatches[] = {{audit->past_move_limit, "went on past the design's move limit"},
                      {audit->past_time_limit, "went on past the design's time limit"},
                      {audit->unlisted, "had a problem that the design does not list"}};
    for (size_t i = 0; i < COUNT_OF(mismatches); i++) {
        if (mismatches[i].count) {
            findings_add(findings, false, audit->given ? audit->given->path : data, 0,
                         "%zu of %zu trials %s", mismatches[i].count, audit->trials,
                         mismatches[i].fault);
        }
    }
    LimitSigns signs = find_limit_signs(audit);
    double multiple = limit_signs_multiple(&signs);
    if (multiple > 0) {
        findings_add(findings, false, data, 0,
                     "all %zu unsolved trials without a declared limit end at %g times the "
                     "optimum, rounded up; if people were stopped there, give --design a file with "
                     "{\"design\": 1, \"move_limit\": {\"times_optimum\": %g}}",
                     signs.unsolved, multiple, multiple);
    }
    string_map_free(&audit->seen);
    ARRAY_FREE(audit->unlimited);
}

/* ---- Designs that come as text ---- */

const StudyDesign *import_parse_design(Import *import, const char *file, int line,
                                       const char *text) {
    size_t index = import->parsed_designs.count;
    if (!string_map_get(&import->design_texts, text, &index)) {
        Error cause;
        StudyDesign *design = study_design_parse(file, text, &cause);
        if (!design) {
            findings_add(&import->findings, true, file, line, "in the design: %s", cause.message);
        }
        string_map_put(&import->design_texts, text, index);
        ARRAY_PUSH(import->parsed_designs, design);
    }
    return import->parsed_designs.items[index];
}

/* ---- A design for trials that are already stored ---- */

typedef struct {
    Store *store;
    DesignAudit audit;
    int64_t dataset_id; /* 0 for any */
    ImportOutcome *outcome;
} Redesign;

static bool redesign_subject(Redesign *redesign, const char *subject, Error *error) {
    const StudyDesign *design = redesign->audit.given;
    Protocol protocol;
    bool done = store_load_subject(redesign->store, subject, &protocol, error);
    for (size_t t = 0; done && t < protocol.trials.count; t++) {
        Trial *trial = &protocol.trials.items[t];
        if (!redesign->dataset_id || trial->dataset_id == redesign->dataset_id) {
            done = design_audit_apply(&redesign->audit, design, subject, trial, error) &&
                   store_put_design(redesign->store, subject, trial, design->name, design->text,
                                    error);
            import_count_design(redesign->outcome, trial);
        }
    }
    protocol_free(&protocol);
    return done;
}

static bool redesign_store(Import *import, Store *store, ImportOutcome *outcome, Error *error) {
    const ImportOptions *options = &import->settings.options;
    Redesign redesign = {store, {.given = import->design}, .outcome = outcome};
    SubjectList subjects = {0};
    bool done =
        (!options->name || store_find_dataset(store, options->name, &redesign.dataset_id, error)) &&
        store_list_subjects(store, options->subject, &subjects, error);
    for (size_t s = 0; done && s < subjects.count; s++) {
        done = redesign_subject(&redesign, subjects.items[s].name, error);
    }
    subject_list_free(&subjects);
    if (!done) {
        redesign.audit.given = NULL; /* it has not seen all the trials */
    }
    design_audit_finish(&redesign.audit, store_path(store), &import->findings);
    return done && findings_check(&import->findings, error) &&
           (outcome->designed > 0 || error_at(error, ERROR_INPUT, store_path(store), 0, 0,
                                              "there are no trials to give the design to")) &&
           store_settle(store, &outcome->stale_subjects, error);
}

bool import_store_design(Import *import, Store *store, ImportOutcome *outcome, Error *error) {
    *outcome = (ImportOutcome){0};
    return store_begin(store, error) &&
           store_end(store, redesign_store(import, store, outcome, error), error);
}

void import_count_design(ImportOutcome *outcome, const Trial *trial) {
    outcome->designed++;
    outcome->move_limits += trial->move_limit > 0;
    outcome->time_limits += trial->time_limit_ms > 0;
    outcome->with_feedback += trial->progress_feedback;
}
