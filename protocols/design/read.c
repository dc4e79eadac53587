/* Reads a design, and names the line of whatever is wrong in it. */
#include "protocols/design/reader.h"

#include "base/file.h"
#include "protocols/formats/json_table.h"
#include "protocols/json_text.h"
#include "protocols/limits.h"
#include "protocols/table/decode.h"
#include "protocols/words.h"

#include <string.h>

enum {
    FORMAT_VERSION = 1,
    MOST_BYTES = MEBIBYTE,
    MOST_LISTED = 1000, /* conditions, rules, or values of one column */
    MOST_TRIALS = 10000,
    MOST_MOVES = 100000000,
};

static const char *const KEYS[] = {
    "design",     "name",           "description", "citation",   "task",
    "conditions", "problems",       "order",       "move_limit", "time_limit",
    "feedback",   "block_order",    "practice",    "consent",    "instructions",
    "closing",    "completion_url", "give_up",     "language",   "words",
    NULL};
static const char *const PROBLEM_KEYS[] = {"task",  "start",   "goal",  "size", "repeat",
                                           "block", "columns", "where", NULL};
static const char *const ORDER_NAMES[] = {"fixed", "shuffled", "counterbalanced", NULL};
static const char *const FEEDBACK_KINDS[] = {"none", "progress", NULL};

/* A value as a protocol's cell holds it, so that 4 and "4" are the same. */
static const char *read_cell(DesignReader *reader, const cJSON *item) {
    bool is_plain = cJSON_IsString(item) || cJSON_IsNumber(item) || cJSON_IsBool(item);
    const char *text = is_plain ? json_cell_text(item, reader->arena) : "";
    if (!*text) {
        json_file_fail(&reader->json, item, "a value must be a text or a number, and not empty");
    }
    return text;
}

const cJSON *design_one_or_many(DesignReader *reader, const cJSON *item, size_t *count) {
    *count = cJSON_IsArray(item) ? (size_t)cJSON_GetArraySize(item) : item != NULL;
    if (item && (*count == 0 || *count > MOST_LISTED)) {
        json_file_fail(&reader->json, item, "\"%s\" must list 1 to %d",
                       words_excerpt(item->string).text, MOST_LISTED);
        *count = 0;
    }
    return item && cJSON_IsArray(item) ? item->child : item;
}

Where design_read_where(DesignReader *reader, const cJSON *owner) {
    const cJSON *object = json_file_member(owner, "where");
    if (!json_file_object(&reader->json, object, NULL)) {
        return (Where){0};
    }
    Where where = {ARENA_ARRAY(reader->arena, Criterion, (size_t)cJSON_GetArraySize(object)), 0};
    for (const cJSON *member = object->child; member; member = member->next) {
        Criterion *criterion = &where.criteria[where.count++];
        criterion->column = arena_string(reader->arena, member->string);
        criterion->line = json_file_line(&reader->json, member);
        const cJSON *value = design_one_or_many(reader, member, &criterion->value_count);
        criterion->values = ARENA_ARRAY(reader->arena, const char *, criterion->value_count);
        for (size_t i = 0; i < criterion->value_count; i++, value = value->next) {
            criterion->values[i] = read_cell(reader, value);
        }
    }
    return where;
}

/* ---- Terms ---- */

static void read_move_limit(DesignReader *reader, const cJSON *object, TermRule *rule) {
    JsonFile *json = &reader->json;
    const cJSON *moves = json_file_member(object, "moves");
    const cJSON *times = json_file_member(object, "times_optimum");
    const cJSON *over = json_file_member(object, "over_optimum");
    if (moves ? times || over : !times && !over) {
        json_file_fail(json, object,
                       "a move limit has \"moves\", or else \"times_optimum\" or \"over_optimum\"");
    }
    rule->amount = json_file_integer(json, moves ? moves : over, moves != NULL, MOST_MOVES, 0);
    rule->times_optimum = json_file_number(json, times, !moves);
    if (times && !(rule->times_optimum >= 1 && rule->times_optimum <= 1000)) {
        json_file_fail(json, times, "\"times_optimum\" must be from 1 to 1000");
    }
}

static void read_time_limit(DesignReader *reader, const cJSON *object, TermRule *rule) {
    const cJSON *seconds = json_file_required(&reader->json, object, "seconds");
    rule->amount = time_rounded(1000 * json_file_number(&reader->json, seconds, 1));
    if (!(rule->amount >= 1 && rule->amount <= 1e9)) {
        json_file_fail(&reader->json, seconds, "\"seconds\" must be from 0.001 to 1000000");
    }
}

static void read_feedback(DesignReader *reader, const cJSON *object, TermRule *rule) {
    const cJSON *kind = json_file_required(&reader->json, object, "kind");
    rule->amount = json_file_word(&reader->json, kind, FEEDBACK_KINDS, 0);
}

static const struct {
    const char *key;
    const char *keys[5];
    void (*read)(DesignReader *reader, const cJSON *object, TermRule *rule);
} TERMS[TERM_COUNT] = {
    [TERM_MOVE_LIMIT] = {"move_limit",
                         {"moves", "times_optimum", "over_optimum", "where"},
                         read_move_limit},
    [TERM_TIME_LIMIT] = {"time_limit", {"seconds", "where"}, read_time_limit},
    [TERM_FEEDBACK] = {"feedback", {"kind", "where"}, read_feedback},
};

static void read_rules(DesignReader *reader, Term term) {
    size_t count = 0;
    const cJSON *item =
        design_one_or_many(reader, json_file_member(reader->json.root, TERMS[term].key), &count);
    for (size_t i = 0; i < count && json_file_object(&reader->json, item, TERMS[term].keys);
         i++, item = item->next) {
        if (i > 0 && ARRAY_LAST(reader->design->rules).where.count == 0) {
            json_file_fail(&reader->json, item,
                           "this can never apply, since the one before it has no \"where\"");
        }
        TermRule rule = {term, .where = design_read_where(reader, item),
                         .line = json_file_line(&reader->json, item)};
        TERMS[term].read(reader, item, &rule);
        ARRAY_PUSH(reader->design->rules, rule);
    }
}

/* ---- Conditions and problems ---- */

static bool is_condition(const StudyDesign *design, const char *name) {
    for (size_t i = 0; i < design->conditions.count; i++) {
        if (strcmp(design->conditions.items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static void read_conditions(DesignReader *reader) {
    size_t count = 0;
    const cJSON *item =
        design_one_or_many(reader, json_file_member(reader->json.root, "conditions"), &count);
    for (size_t i = 0; i < count; i++, item = item->next) {
        const char *name = read_cell(reader, item);
        if (is_condition(reader->design, name)) {
            json_file_fail(&reader->json, item, "the condition '%s' is listed twice",
                           words_excerpt(name).text);
        }
        ARRAY_PUSH(reader->design->conditions, name);
    }
}

static void read_columns(DesignReader *reader, const cJSON *object, DesignProblem *problem) {
    if (!json_file_object(&reader->json, object, NULL)) {
        return;
    }
    Field *columns = ARENA_ARRAY(reader->arena, Field, (size_t)cJSON_GetArraySize(object));
    for (const cJSON *member = object->child; member; member = member->next) {
        const char *name = member->string;
        if (!*name || strlen(name) > LIMIT_NAME_BYTES ||
            words_include("subject trial move task start goal disk from to time_ms simulated",
                          name) ||
            (reader->design->conditions.count && words_include(FIELD_CONDITION, name))) {
            json_file_fail(&reader->json, member, "'%s' cannot name a problem's own column",
                           words_excerpt(name).text);
        }
        columns[problem->column_count++] =
            (Field){arena_string(reader->arena, name), read_cell(reader, member)};
    }
    problem->columns = columns;
}

/* `spec` is a task's name, or a variant of Hanoi written out; null takes the task from `start`. */
static const Task *read_task(DesignReader *reader, const cJSON *spec, const char *start) {
    TaskCache *tasks = &reader->design->tasks;
    Error cause;
    const Task *task = spec ? task_cache_open(tasks, json_cell_text(spec, reader->arena), &cause)
                            : task_cache_implied(tasks, start ? start : "");
    if (!task) {
        json_file_fail(&reader->json, spec, "%s", cause.message);
    }
    return task;
}

/* A start without a goal has the usual goal of its size. */
static bool find_states(DesignProblem *problem, const char *start, const char *goal, int size,
                        Error *error) {
    const Task *task = problem->task;
    State usual;
    if (start ? !task_parse_state(task, start, &problem->start, error)
              : !task_default_problem(task, size, &problem->start, &problem->goal, error)) {
        return false;
    }
    if (goal ? !task_parse_goal(task, goal, &problem->start, &problem->goal, error)
             : start && !task_default_problem(task, problem->start.object_count, &usual,
                                              &problem->goal, error)) {
        return false;
    }
    if (task_is_goal(task, &problem->start, &problem->goal)) {
        return error_set(error, ERROR_INPUT, "this problem starts at its goal");
    }
    return task_distance(task, &problem->start, &problem->goal) != DISTANCE_UNREACHABLE ||
           error_set(error, ERROR_INPUT, "this problem's goal cannot be reached");
}

static DesignProblem read_problem(DesignReader *reader, const cJSON *object) {
    JsonFile *json = &reader->json;
    const char *start = json_file_string(json, json_file_member(object, "start"), NULL);
    const char *goal = json_file_string(json, json_file_member(object, "goal"), NULL);
    int size = json_file_integer(json, json_file_member(object, "size"), 1, TASK_MAX_OBJECTS, 0);
    const cJSON *task = json_file_member(object, "task"),
                *block = json_file_member(object, "block");
    DesignProblem problem = {
        .task = read_task(reader, task ? task : json_file_member(json->root, "task"), start),
        .block = block ? read_cell(reader, block) : "",
        .where = design_read_where(reader, object)};
    read_columns(reader, json_file_member(object, "columns"), &problem);
    Error cause;
    if (start && size) {
        json_file_fail(json, object, "a problem has a \"start\" or a \"size\", not both");
    } else if (!json->failed && !find_states(&problem, start, goal, size, &cause)) {
        json_file_fail(json, object, "%s", cause.message);
    }
    for (size_t i = 0; i < problem.where.count; i++) {
        if (!words_include(FIELD_CONDITION, problem.where.criteria[i].column) ||
            reader->design->conditions.count == 0) {
            json_file_fail(json, object,
                           "a problem's \"where\" can only choose among the \"conditions\", as in "
                           "{\"condition\": \"a\"}");
        }
    }
    return problem;
}

static void read_problems(DesignReader *reader, const char *key, DesignProblems *problems) {
    JsonFile *json = &reader->json;
    const cJSON *task = json_file_member(json->root, "task");
    if (task) {
        read_task(reader, task, NULL);
    }
    for (const cJSON *item = json_file_elements(json, json_file_member(json->root, key));
         !json->failed && json_file_object(json, item, PROBLEM_KEYS); item = item->next) {
        DesignProblem problem = read_problem(reader, item);
        int repeat = json_file_integer(json, json_file_member(item, "repeat"), 1, MOST_TRIALS, 1);
        if (problems->count + (size_t)repeat > MOST_TRIALS) {
            json_file_fail(json, item, "a design may have at most %d trials", MOST_TRIALS);
        }
        while (repeat-- > 0) {
            ARRAY_PUSH(*problems, problem);
        }
    }
}

/* A misspelt condition would silently go without its problems, limit or feedback. */
static bool check_conditions(const StudyDesign *design, Where where, Error *error) {
    for (const Criterion *it = where.criteria; it && it < where.criteria + where.count; it++) {
        bool applies = design->conditions.count && words_include(FIELD_CONDITION, it->column);
        for (size_t i = 0; applies && i < it->value_count; i++) {
            if (!is_condition(design, it->values[i])) {
                return error_at(error, ERROR_INPUT, design->path, it->line, 0,
                                "'%s' is not among the \"conditions\"",
                                words_excerpt(it->values[i]).text);
            }
        }
    }
    return true;
}

/* ---- The whole ---- */

/* The name goes into the text, so that a stored design keeps it. */
static void keep_name_and_text(DesignReader *reader) {
    StudyDesign *design = reader->design;
    const cJSON *name = json_file_member(reader->json.root, "name");
    if (name) {
        design->name = read_cell(reader, name);
    } else {
        const char *slash = strrchr(design->path, '/'), *file = slash ? slash + 1 : design->path;
        size_t length = strcspn(file, ".");
        design->name =
            length ? decode_name(reader->arena, arena_substring(reader->arena, file, length))
                   : "design";
        cJSON_AddStringToObject(reader->json.root, "name", design->name);
    }
    Text text = {0};
    json_print_compact(reader->json.root, &text);
    design->text = arena_take_text(reader->arena, &text);
}

static bool read_design(DesignReader *reader) {
    JsonFile *json = &reader->json;
    StudyDesign *design = reader->design;
    const cJSON *version = json_file_required(json, json->root, "design");
    if (json_file_integer(json, version, 1, INT32_MAX, 1) > FORMAT_VERSION) {
        json_file_fail(json, version, "this design needs a newer Subtower");
    }
    if (json->failed || !json_file_object(json, json->root, KEYS)) {
        return false;
    }
    json_file_string(json, json_file_member(json->root, "description"), NULL);
    json_file_string(json, json_file_member(json->root, "citation"), NULL);
    read_conditions(reader);
    read_problems(reader, "problems", &design->problems);
    read_problems(reader, "practice", &design->practice);
    design_read_briefing(reader);
    design->block_order =
        json_file_word(json, json_file_member(json->root, "block_order"), ORDER_NAMES, 0);
    design->order = json_file_word(json, json_file_member(json->root, "order"), ORDER_NAMES, 0);
    for (Term term = 0; term < TERM_COUNT; term++) {
        read_rules(reader, term);
    }
    keep_name_and_text(reader);
    bool valid = !json->failed;
    for (size_t i = 0; valid && i < design->problems.count; i++) {
        valid = check_conditions(design, design->problems.items[i].where, json->error);
    }
    for (size_t i = 0; valid && i < design->practice.count; i++) {
        valid = check_conditions(design, design->practice.items[i].where, json->error);
    }
    for (size_t i = 0; valid && i < design->briefing.pages.count; i++) {
        valid = check_conditions(design, design->briefing.pages.items[i].where, json->error);
    }
    for (size_t i = 0; valid && i < design->rules.count; i++) {
        valid = check_conditions(design, design->rules.items[i].where, json->error);
    }
    return valid;
}

StudyDesign *study_design_parse(const char *path, const char *text, Error *error) {
    StudyDesign *design = NEW(StudyDesign);
    design->path = arena_string(&design->arena, path);
    DesignReader reader = {{path, text, strlen(text), .error = error}, design, &design->arena};
    bool read = reader.json.length <= MOST_BYTES
                    ? json_file_parse(&reader.json) && read_design(&reader)
                    : error_at(error, ERROR_LIMIT, path, 0, 0, "a design is limited to 1 MiB");
    cJSON_Delete(reader.json.root);
    if (!read) {
        study_design_free(design);
    }
    return read ? design : NULL;
}

StudyDesign *study_design_read(const char *path, Error *error) {
    Text bytes = {0};
    Decoded decoded = {0};
    bool read = file_read(path, MOST_BYTES, &bytes, error) &&
                decode_text(path, text_string(&bytes), bytes.length, NULL, &decoded, error);
    StudyDesign *design = read ? study_design_parse(path, text_string(&decoded.text), error) : NULL;
    text_free(&decoded.text);
    text_free(&bytes);
    return design;
}

void study_design_free(StudyDesign *design) {
    if (design) {
        ARRAY_FREE(design->conditions);
        ARRAY_FREE(design->problems);
        ARRAY_FREE(design->practice);
        ARRAY_FREE(design->briefing.pages);
        ARRAY_FREE(design->briefing.words);
        ARRAY_FREE(design->rules);
        task_cache_free(&design->tasks);
        arena_free(&design->arena);
        free(design);
    }
}
