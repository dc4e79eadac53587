#include "report/experiment/plan.h"

#include "protocols/limits.h"
#include "protocols/sha256.h"
#include "protocols/words.h"
#include "report/experiment/rule_table.h"
#include "report/experiment/words.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 200000, MOST_BYTES = 32 * MEBIBYTE };

typedef struct {
    size_t table, start;
    State goal;
    bool has_feedback; /* in some list */
} PlannedProblem;

typedef struct {
    const StudyDesign *design;
    Pack pack;
    ARRAY(RuleTable) tables; /* one for each task */
    ARRAY(PlannedProblem) problems;
    StringMap problem_index;
    size_t step_count;
    Error *error;
} Planner;

/* Within one list, which instructions have been shown. */
typedef struct {
    bool *pages;
    StringMap tasks;
} Shown;

static const char *json_flag(bool flag) {
    return flag ? "true" : "false";
}

/* ---- Problems ---- */

static size_t find_table(Planner *planner, const Task *task) {
    for (size_t i = 0; i < planner->tables.count; i++) {
        if (planner->tables.items[i].task == task) {
            return i;
        }
    }
    ARRAY_PUSH(planner->tables, (RuleTable){.task = task});
    return planner->tables.count - 1;
}

static bool find_problem(Planner *planner, const Trial *trial, size_t *index) {
    PlannedProblem problem = {find_table(planner, trial->task), .goal = trial->goal};
    Error cause;
    if (!rule_table_reach(&planner->tables.items[problem.table], &trial->start, &problem.start,
                          &cause)) {
        return error_at(planner->error, cause.kind, planner->design->path, 0, 0, "%s",
                        cause.message);
    }
    Text key = {0};
    text_addf(&key, "%zu %zu ", problem.table, problem.start);
    task_print_state(trial->task, &trial->goal, &key);
    *index = planner->problems.count;
    if (!string_map_get(&planner->problem_index, text_string(&key), index)) {
        string_map_put(&planner->problem_index, text_string(&key), *index);
        ARRAY_PUSH(planner->problems, problem);
    }
    text_free(&key);
    planner->problems.items[*index].has_feedback |= trial->progress_feedback;
    return true;
}

/* Null stands for a state of another size, or one from which the goal cannot be reached. */
static size_t pack_distances(Planner *planner, const RuleTable *table, const State *goal) {
    Text list = {0};
    text_add(&list, "[");
    for (size_t i = 0; i < table->states.count; i++) {
        const State *state = &table->states.items[i];
        int64_t distance = state->object_count == goal->object_count
                               ? task_distance(table->task, state, goal)
                               : DISTANCE_UNREACHABLE;
        web_separate(&list);
        web_add_number(&list, distance < 0 ? NAN : (double)distance);
    }
    text_add(&list, "]");
    return pack_add(&planner->pack, &list);
}

static void add_problem(Planner *planner, const PlannedProblem *problem, Text *out) {
    const RuleTable *table = &planner->tables.items[problem->table];
    const TaskInfo *info = task_info(table->task);
    web_separate(out);
    text_addf(out, "{\"graph\":%zu,\"start\":%zu,\"goal\":%zu,\"distances\":", problem->table,
              problem->start, pack_board(&planner->pack, table->task, &problem->goal, NULL));
    web_add_number(
        out, problem->has_feedback ? (double)pack_distances(planner, table, &problem->goal) : NAN);
    web_add_member(out, "task", info->spec);
    text_add(out, ",\"places\":[");
    for (int i = 0; i < info->place_count; i++) {
        web_separate(out);
        web_add_string(out, info->places[i].name);
    }
    text_add(out, "],\"solved\":[");
    for (size_t i = 0; i < table->states.count; i++) {
        const State *state = &table->states.items[i];
        if (state->object_count == problem->goal.object_count &&
            task_is_goal(table->task, state, &problem->goal)) {
            web_separate(out);
            text_addf(out, "%zu", i);
        }
    }
    text_add(out, "]}");
}

/* ---- Lists ---- */

static void add_page(Planner *planner, const char *text, Text *out) {
    web_separate(out);
    text_addf(out, "%zu", pack_string(&planner->pack, text));
}

static void add_pages(Planner *planner, const Trial *trial, Shown *shown, Text *out) {
    const Briefing *briefing = &planner->design->briefing;
    for (size_t i = 0; i < briefing->pages.count; i++) {
        if (!shown->pages[i] && where_holds(briefing->pages.items[i].where, "", trial)) {
            shown->pages[i] = true;
            add_page(planner, briefing->pages.items[i].text, out);
        }
    }
    const char *spec = task_info(trial->task)->spec;
    if (briefing->pages.count == 0 && !string_map_get(&shown->tasks, spec, NULL)) {
        string_map_put(&shown->tasks, spec, 0);
        Text usual = {0};
        experiment_instruct(trial->task, &usual);
        add_page(planner, text_string(&usual), out);
        text_free(&usual);
    }
}

static bool add_step(Planner *planner, const Trial *trial, Shown *shown, Text *out) {
    size_t problem = 0;
    if (++planner->step_count > MOST_STEPS) {
        return error_at(planner->error, ERROR_LIMIT, planner->design->path, 0, 0,
                        "its lists have more than %d trials in all; choose fewer with --lists",
                        MOST_STEPS);
    }
    if (!find_problem(planner, trial, &problem)) {
        return false;
    }
    Text step = {0};
    text_addf(&step,
              "{\"problem\":%zu,\"practice\":%s,\"moveLimit\":%zu,\"timeLimitMs\":%.15g,"
              "\"feedback\":%s,\"columns\":{",
              problem, json_flag(trial->number == PRACTICE_TRIAL), trial->move_limit,
              trial->time_limit_ms, json_flag(trial->progress_feedback));
    const Step *columns = &trial->asides.items[0];
    for (size_t i = 0; i < columns->field_count; i++) {
        web_add_member(&step, columns->fields[i].name, columns->fields[i].value);
    }
    text_add(&step, "},\"pages\":[");
    add_pages(planner, trial, shown, &step);
    text_add(&step, "]}");
    web_separate(out);
    text_addf(out, "%zu", pack_add(&planner->pack, &step));
    return true;
}

static bool add_list(Planner *planner, size_t participant, uint64_t seed, bool *ever_shown,
                     Text *out) {
    const StudyDesign *design = planner->design;
    Protocol parts[] = {protocol_start("", false), protocol_start("", false)};
    Shown shown = {.pages = NEW_ARRAY(bool, design->briefing.pages.count)};
    bool ok = study_design_lay_out_practice(design, participant, &parts[0], planner->error) &&
              study_design_lay_out(design, participant, seed, &parts[1], planner->error);
    web_separate(out);
    text_add(out, "[");
    for (Protocol *part = parts; part < parts + COUNT_OF(parts); part++) {
        for (size_t i = 0; ok && i < part->trials.count; i++) {
            ok = add_step(planner, &part->trials.items[i], &shown, out);
        }
        protocol_free(part);
    }
    text_add(out, "]");
    for (size_t i = 0; i < design->briefing.pages.count; i++) {
        ever_shown[i] |= shown.pages[i];
    }
    free(shown.pages);
    string_map_free(&shown.tasks);
    return ok;
}

static bool add_lists(Planner *planner, size_t lists, uint64_t seed, Text *out) {
    const Briefing *briefing = &planner->design->briefing;
    bool *ever_shown = NEW_ARRAY(bool, briefing->pages.count);
    bool ok = true;
    for (size_t i = 0; ok && i < lists; i++) {
        ok = add_list(planner, i, seed, ever_shown, out);
    }
    for (size_t i = 0; ok && i < briefing->pages.count; i++) {
        ok = ever_shown[i] ||
             error_at(planner->error, ERROR_INPUT, planner->design->path,
                      briefing->pages.items[i].where.criteria[0].line, 0,
                      "no trial meets this \"where\", so nobody would see these instructions");
    }
    free(ever_shown);
    return ok;
}

/* ---- The whole ---- */

/* A term that the page left out but a replay obeyed would misdescribe what the participant met. */
static bool check_terms(const StudyDesign *design, Error *error) {
    for (size_t r = 0; r < design->rules.count; r++) {
        Where where = design->rules.items[r].where;
        for (size_t i = 0; i < where.count; i++) {
            if (!study_design_fixes(design, where.criteria[i].column)) {
                return error_at(error, ERROR_INPUT, design->path, where.criteria[i].line, 0,
                                "a trial's '%s' is not known before the participant comes; use "
                                "\"conditions\", or a problem's \"columns\"",
                                words_excerpt(where.criteria[i].column).text);
            }
        }
    }
    return true;
}

static bool add_briefing(const StudyDesign *design, Text *out, Error *error) {
    const Briefing *briefing = &design->briefing;
    web_add_member(out, "name", design->name);
    web_add_member(out, "language", briefing->language);
    web_add_member(out, "consent", briefing->consent);
    web_add_member(out, "closing", briefing->closing);
    web_add_member(out, "completionUrl", briefing->completion_url);
    text_addf(out, ",\"mayGiveUp\":%s,\n\"design\":", json_flag(briefing->may_give_up));
    web_add_json(out, design->text);
    text_add(out, ",\n\"words\":");
    return experiment_add_words(design, out, error);
}

static bool add_puzzles(Planner *planner, Text *out) {
    text_add(out, ",\n\"graphs\":[");
    for (size_t i = 0; i < planner->tables.count; i++) {
        web_separate(out);
        rule_table_write(&planner->tables.items[i], &planner->pack, out);
    }
    text_add(out, "],\n\"problems\":[");
    for (size_t i = 0; i < planner->problems.count; i++) {
        add_problem(planner, &planner->problems.items[i], out);
        if (out->length + planner->pack.json.length > MOST_BYTES) {
            return error_at(planner->error, ERROR_LIMIT, planner->design->path, 0, 0,
                            "its problems would make a page of more than %d MiB",
                            MOST_BYTES / MEBIBYTE);
        }
    }
    text_addf(out, "],\n\"pool\":[%s]", text_string(&planner->pack.json));
    return true;
}

bool plan_write(const StudyDesign *design, size_t lists, uint64_t seed, Text *out, Error *error) {
    Planner planner = {design, .error = error};
    text_add(out, "{\"lists\":[");
    bool ok = check_terms(design, error) && add_lists(&planner, lists, seed, out);
    text_add(out, "]");
    ok = ok && add_puzzles(&planner, out);
    /* Saved progress is of no use once these have changed. */
    text_addf(out, ",\n\"digest\":\"%.16s\"", sha256_of(out->bytes, out->length).hex);
    ok = ok && add_briefing(design, out, error);
    text_add(out, "}");
    for (size_t i = 0; i < planner.tables.count; i++) {
        rule_table_free(&planner.tables.items[i]);
    }
    ARRAY_FREE(planner.tables);
    ARRAY_FREE(planner.problems);
    string_map_free(&planner.problem_index);
    pack_free(&planner.pack);
    return ok;
}
