/* A canonical spec is the name, then the case if there are several, then the puzzle's one setting:
 * "bottleneck:case=M,b=2". Stored specs must open for ever, so rows are added but never changed. */
#include "tasks/catalogue/catalogue.h"

#include "base/file.h"
#include "base/suggest.h"
#include "tasks/hanoi/variant.h"
#include "tasks/kings/kings.h"
#include "tasks/own/recording.h"
#include "tasks/sliding/sliding.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { A, B, C, D, E };
enum { LONGEST_SPEC = 255, LARGEST_VARIANT_BYTES = 1 << 16 };

typedef struct Row Row;

struct Row {
    CatalogueEntry entry;
    /* Opens the task, and adds its setting to the spec. */
    Task *(*open)(const Row *row, const TaskSettings *settings, Text *spec, Error *error);
    Variant variant;
};

static Task *open_pegs(const Row *row, const TaskSettings *settings, Text *spec, Error *error);
static Task *open_sliding(const Row *row, const TaskSettings *settings, Text *spec, Error *error);
static Task *open_kings(const Row *row, const TaskSettings *settings, Text *spec, Error *error);

#define PEGS(count, title_text, ...)                                                               \
    open_pegs, {                                                                                   \
        .peg_count = (count), .title = title_text, __VA_ARGS__                                     \
    }
#define TOWER_TO(peg) .tower_count = 1, .towers = {{.goal = (peg)}}
#define SWAP(black_barred, red_barred)                                                             \
    .tower_count = 2, .towers = {{"black", A, B, black_barred}, {"red", B, A, red_barred}}

static const Row ROWS[] = {
    {{"classic", NULL, NULL, "the Tower of Hanoi"}, PEGS(3, "Tower of Hanoi", TOWER_TO(C))},
    {{"three-in-a-row", "far", NULL, "moves between neighbours; A to C"},
     PEGS(3, "Three-in-a-row Tower of Hanoi", .routes = ROUTES_ROW, TOWER_TO(C))},
    {{"three-in-a-row", "adjacent", NULL, "A to B"},
     PEGS(3, "Three-in-a-row Tower of Hanoi", .routes = ROUTES_ROW, TOWER_TO(B))},
    {{"cyclic", "one-step", NULL, "moves one way round; A to B"},
     PEGS(3, "Cyclic Tower of Hanoi", .routes = ROUTES_CYCLE, TOWER_TO(B))},
    {{"cyclic", "two-step", NULL, "A to C"},
     PEGS(3, "Cyclic Tower of Hanoi", .routes = ROUTES_CYCLE, TOWER_TO(C))},
    {{"parallel", NULL, NULL, "several top disks move at once"},
     PEGS(3, "Parallel Tower of Hanoi", .parallel = true, TOWER_TO(C))},
    {{"cyclic-parallel", "one-step", NULL, "both cyclic and parallel; A to B"},
     PEGS(3, "Cyclic parallel Tower of Hanoi", .routes = ROUTES_CYCLE, .parallel = true,
          TOWER_TO(B))},
    {{"cyclic-parallel", "two-step", NULL, "A to C"},
     PEGS(3, "Cyclic parallel Tower of Hanoi", .routes = ROUTES_CYCLE, .parallel = true,
          TOWER_TO(C))},
    {{"bottleneck", "M", "b", "a disk may be up to b - 1 larger than those below"},
     PEGS(3, "Bottleneck Tower of Hanoi", .leeway = 1, TOWER_TO(C))},
    {{"bottleneck", "g", "b", "ending in any legal order"},
     PEGS(3, "Bottleneck Tower of Hanoi", .leeway = 1, .any_order = true, TOWER_TO(C))},
    {{"little-antwerpen", NULL, NULL, "two towers swap; equal sizes stack"},
     PEGS(3, "Little Tower of Antwerpen", .stacking = STACK_SMALLER_OR_EQUAL, SWAP(0, 0))},
    {{"antwerpen", NULL, NULL, "three towers each advance a peg; equal sizes stack"},
     PEGS(3, "Tower of Antwerpen", .stacking = STACK_SMALLER_OR_EQUAL, .tower_count = 3,
          .towers = {{"black", A, B, 0}, {"red", B, C, 0}, {"white", C, A, 0}})},
    {{"reves", NULL, NULL, "four pegs"}, PEGS(4, "Reve's puzzle", TOWER_TO(D))},
    {{"star", NULL, NULL, "every move enters or leaves the centre, D; A to C"},
     PEGS(4, "Star puzzle", .routes = ROUTES_STAR, TOWER_TO(C))},
    {{"two-color-reves", NULL, NULL, "two towers swap on four pegs"},
     PEGS(4, "Two-colour Reve's puzzle", SWAP(0, 0))},
    {{"turtle", NULL, NULL, "the same, with C for black only and D for red only"},
     PEGS(4, "Turtle puzzle", SWAP(1 << D, 1 << C))},
    {{"multi-peg", NULL, "pegs", "any number of pegs"},
     PEGS(4, "Multi-peg Tower of Hanoi", TOWER_TO(D))},
    {{"two-color-five-peg", "unrestricted", NULL, "two towers swap on five pegs"},
     PEGS(5, "Two-colour five-peg puzzle", SWAP(0, 0))},
    {{"two-color-five-peg", "restricted", NULL, "C for black only and D for red only"},
     PEGS(5, "Two-colour five-peg puzzle", SWAP(1 << D, 1 << C))},
    {{"two-color-five-peg", "one-sided", NULL, "D and E for red only"},
     PEGS(5, "Two-colour five-peg puzzle", SWAP(1 << D | 1 << E, 0))},
    {{"bottleneck-reves", "M", "b", "the bottleneck rule on four pegs"},
     PEGS(4, "Bottleneck Reve's puzzle", .leeway = 1, TOWER_TO(D))},
    {{"bottleneck-reves", "g", "b", "ending in any legal order"},
     PEGS(4, "Bottleneck Reve's puzzle", .leeway = 1, .any_order = true, TOWER_TO(D))},
    {{"four-in-a-row", "far", NULL, "four pegs, moves between neighbours; A to D"},
     PEGS(4, "Four-in-a-row puzzle", .routes = ROUTES_ROW, TOWER_TO(D))},
    {{"four-in-a-row", "adjacent", NULL, "A to B"},
     PEGS(4, "Four-in-a-row puzzle", .routes = ROUTES_ROW, TOWER_TO(B))},
    {{"four-in-a-row", "two-apart", NULL, "A to C"},
     PEGS(4, "Four-in-a-row puzzle", .routes = ROUTES_ROW, TOWER_TO(C))},
    {{"four-peg-cyclic", "one-step", NULL, "four pegs, moves one way round; A to B"},
     PEGS(4, "Four-peg cyclic puzzle", .routes = ROUTES_CYCLE, TOWER_TO(B))},
    {{"four-peg-cyclic", "two-step", NULL, "A to C"},
     PEGS(4, "Four-peg cyclic puzzle", .routes = ROUTES_CYCLE, TOWER_TO(C))},
    {{"four-peg-cyclic", "three-step", NULL, "A to D"},
     PEGS(4, "Four-peg cyclic puzzle", .routes = ROUTES_CYCLE, TOWER_TO(D))},
    {{"london", NULL, "capacities", "the Tower of London: balls on pegs that hold 3, 2 and 1"},
     PEGS(3, "Tower of London", .balls = true, .stacking = STACK_ANY, .capacities = {3, 2, 1},
          TOWER_TO(C))},
    {.entry = {"sliding", NULL, "side", "numbered tiles slide into the blank"},
     .open = open_sliding},
    {.entry = {"three-kings", NULL, NULL, "double one pile from another until one is empty"},
     .open = open_kings},
};

static const struct {
    const char *alias, *name;
} ALIASES[] = {
    {"hanoi", "classic"}, {"tower-of-hanoi", "classic"},
    {"toh", "classic"},   {"tower-of-london", "london"},
    {"tol", "london"},    {"sliding-puzzle", "sliding"},
};

const CatalogueEntry *catalogue_entry(size_t index) {
    return index < COUNT_OF(ROWS) ? &ROWS[index].entry : NULL;
}

bool catalogue_names(const char *typed, const char *name) {
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++) {
        if (strcasecmp(typed, ALIASES[i].alias) == 0) {
            typed = ALIASES[i].name;
        }
    }
    return strcasecmp(typed, name) == 0;
}

static bool takes(const Row *row, const char *setting) {
    return row->entry.setting && strcmp(row->entry.setting, setting) == 0;
}

static void start_setting(const Row *row, Text *spec) {
    text_addf(spec, "%c%s=", row->entry.case_name ? ',' : ':', row->entry.setting);
}

static bool set_capacities(Variant *variant, const char *text, Error *error) {
    const char *rest = text;
    variant->peg_count = 0;
    while (isdigit((unsigned char)*rest) && variant->peg_count < MAX_PEGS) {
        char *end = NULL;
        long capacity = strtol(rest, &end, 10);
        if (capacity < 1 || capacity > TASK_MAX_OBJECTS) {
            break;
        }
        variant->capacities[variant->peg_count++] = (int)capacity;
        rest = (*end == '-' || *end == ',') && end[1] ? end + 1 : end;
    }
    return (!*rest && variant->peg_count >= 2) ||
           error_set(error, ERROR_USAGE,
                     "'%.40s' is not a list of capacities: write 2 to %d numbers from 1 to %d, as "
                     "in 3-2-1",
                     text, MAX_PEGS, TASK_MAX_OBJECTS);
}

static bool check_range(const char *name, int value, int least, int most, Error *error) {
    return (value >= least && value <= most) ||
           error_set(error, ERROR_USAGE, "%s must be from %d to %d, not %d", name, least, most,
                     value);
}

static Task *open_pegs(const Row *row, const TaskSettings *settings, Text *spec, Error *error) {
    Variant variant = row->variant;
    snprintf(variant.name, sizeof variant.name, "%s", row->entry.name);
    if (row->entry.setting) {
        start_setting(row, spec);
    }
    if (takes(row, "pegs")) {
        variant.peg_count = settings->pegs ? settings->pegs : variant.peg_count;
        variant.towers[0].goal = variant.peg_count - 1;
        text_addf(spec, "%d", variant.peg_count);
        if (!check_range("pegs", variant.peg_count, 3, MAX_PEGS, error)) {
            return NULL;
        }
    } else if (takes(row, "b")) {
        variant.leeway = settings->b ? settings->b - 1 : variant.leeway;
        text_addf(spec, "%d", variant.leeway + 1);
        if (!check_range("b", variant.leeway + 1, 1, MAX_BOTTLENECK, error)) {
            return NULL;
        }
    } else if (takes(row, "capacities")) {
        if (settings->capacities && !set_capacities(&variant, settings->capacities, error)) {
            return NULL;
        }
        for (int peg = 0; peg < variant.peg_count; peg++) {
            text_addf(spec, "%s%d", peg ? "-" : "", variant.capacities[peg]);
        }
    }
    if (settings->pegs && settings->pegs != variant.peg_count) {
        error_set(error, ERROR_USAGE, "%s has %d pegs, not %d; multi-peg takes any number",
                  variant.name, variant.peg_count, settings->pegs);
        return NULL;
    }
    return variant_open(&variant, text_string(spec));
}

static Task *open_sliding(const Row *row, const TaskSettings *settings, Text *spec, Error *error) {
    int side = settings->side ? settings->side : 3;
    start_setting(row, spec);
    text_addf(spec, "%d", side);
    return check_range("side", side, 2, SLIDING_TASK_MAX_SIDE, error)
               ? sliding_open(side, text_string(spec))
               : NULL;
}

static Task *open_kings(const Row *row, const TaskSettings *settings, Text *spec, Error *error) {
    (void)row, (void)settings, (void)error;
    return kings_open(text_string(spec));
}

static void explain_unknown_name(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    Text names = {0};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        if (i == 0 || strcmp(ROWS[i].entry.name, ROWS[i - 1].entry.name) != 0) {
            suggestion_offer(&suggestion, ROWS[i].entry.name);
            text_addf(&names, "%s, ", ROWS[i].entry.name);
        }
    }
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++) {
        suggestion_offer(&suggestion, ALIASES[i].alias);
    }
    if (suggestion.best) {
        error_set(error, ERROR_USAGE, "there is no puzzle '%.60s'; did you mean %s?", name,
                  suggestion.best);
    } else {
        error_set(error, ERROR_USAGE,
                  "there is no puzzle '%.60s'; choose from %sor a variant's .json file", name,
                  text_string(&names));
    }
    text_free(&names);
}

static const Row *find_row(const char *name, const char *case_name, Error *error) {
    Text cases = {0};
    const Row *found = NULL;
    bool named = false;
    for (const Row *row = ROWS; row < ROWS + COUNT_OF(ROWS) && !found; row++) {
        const char *offered = row->entry.case_name;
        if (!catalogue_names(name, row->entry.name)) {
            continue;
        }
        named = true;
        if (!case_name || !case_name[0] || (offered && strcasecmp(case_name, offered) == 0)) {
            found = row;
        } else if (offered) {
            text_addf(&cases, "%s%s", cases.length ? ", " : "; choose from ", offered);
        }
    }
    if (!named) {
        explain_unknown_name(name, error);
    } else if (!found) {
        error_set(error, ERROR_USAGE, "%s has no case '%.40s'%s", name, case_name,
                  text_string(&cases));
    }
    text_free(&cases);
    return found;
}

static bool set_text(const char *key, const char *value, const char **text, Error *error) {
    if (*text) {
        return error_set(error, ERROR_USAGE, "%s is set twice", key);
    }
    *text = value;
    return true;
}

static bool set_number(const char *key, const char *value, int *number, Error *error) {
    if (*number) {
        return error_set(error, ERROR_USAGE, "%s is set twice", key);
    }
    char *end = NULL;
    long read = strtol(value, &end, 10);
    *number = (int)read;
    return (!*end && read > 0 && read <= INT32_MAX) ||
           error_set(error, ERROR_USAGE, "%s must be a positive whole number, not '%s'", key,
                     value);
}

static bool read_setting(char *key, TaskSettings *settings, Error *error) {
    char *value = key + strcspn(key, "=");
    if (*value) {
        *value++ = '\0';
    }
    const char **text = strcasecmp(key, "case") == 0         ? &settings->case_name
                        : strcasecmp(key, "capacities") == 0 ? &settings->capacities
                                                             : NULL;
    int *number = strcasecmp(key, "pegs") == 0   ? &settings->pegs
                  : strcasecmp(key, "b") == 0    ? &settings->b
                  : strcasecmp(key, "side") == 0 ? &settings->side
                                                 : NULL;
    if (text && *value) {
        return set_text(key, value, text, error);
    }
    if (number) {
        return set_number(key, value, number, error);
    }
    return error_set(
        error, ERROR_USAGE,
        "'%s' is not a setting; write case=NAME, pegs=N, b=N, side=N or capacities=3-2-1", key);
}

/* Cuts `spec` down to its name. A comma before a digit belongs to a list of capacities. */
static bool read_settings(char *spec, TaskSettings *settings, Error *error) {
    for (char *rest = strchr(spec, ':'); rest;) {
        *rest++ = '\0';
        char *pair = rest;
        for (rest = strchr(rest, ','); rest && isdigit((unsigned char)rest[1]);) {
            rest = strchr(rest + 1, ',');
        }
        if (rest) {
            *rest = '\0';
        }
        if (!read_setting(pair, settings, error)) {
            return false;
        }
    }
    return true;
}

/* The name of a setting that is given but that the row has no use for, or null. */
static const char *stray_setting(const Row *row, const TaskSettings *settings) {
    if (settings->b && !takes(row, "b")) {
        return "b";
    }
    if (settings->side && !takes(row, "side")) {
        return "side";
    }
    if (settings->capacities && !takes(row, "capacities")) {
        return "capacities";
    }
    return settings->pegs && row->open != open_pegs ? "pegs" : NULL;
}

static const Row *read_spec(char *spec, TaskSettings *settings, Error *error) {
    const Row *row =
        read_settings(spec, settings, error) ? find_row(spec, settings->case_name, error) : NULL;
    if (row && stray_setting(row, settings)) {
        error_set(error, ERROR_USAGE, "%s has no setting %s", row->entry.name,
                  stray_setting(row, settings));
        return NULL;
    }
    return row;
}

static Task *open_named(const char *spec, TaskSettings settings, Error *error) {
    char copy[LONGEST_SPEC + 1];
    if (snprintf(copy, sizeof copy, "%s", spec) > LONGEST_SPEC) {
        explain_unknown_name(copy, error);
        return NULL;
    }
    const Row *row = read_spec(copy, &settings, error);
    if (!row) {
        return NULL;
    }
    Text canonical = {0};
    text_add(&canonical, row->entry.name);
    if (row->entry.case_name) {
        text_addf(&canonical, ":case=%s", row->entry.case_name);
    }
    Task *task = row->open(row, &settings, &canonical, error);
    text_free(&canonical);
    return task;
}

const CatalogueEntry *catalogue_entry_of(const Task *task) {
    char copy[LONGEST_SPEC + 1];
    snprintf(copy, sizeof copy, "%s", task_info(task)->spec);
    const Row *row = read_spec(copy, &(TaskSettings){0}, NULL);
    return row ? &row->entry : NULL;
}

static Task *open_json(const char *json, Error *error) {
    if (recording_is_spec(json)) {
        return recording_open(json, error);
    }
    Variant variant;
    if (!variant_from_json(json, &variant, error)) {
        return NULL;
    }
    Text spec = {0};
    variant_to_json(&variant, false, &spec);
    Task *task = variant_open(&variant, text_string(&spec));
    text_free(&spec);
    return task;
}

static Task *open_file(const char *path, Error *error) {
    Text json = {0};
    Task *task = NULL;
    if (file_read_text(path, LARGEST_VARIANT_BYTES, &json, error)) {
        if (strlen(text_string(&json)) != json.length) {
            error_set(error, ERROR_INPUT, "this is not UTF-8 text; save it as UTF-8");
        } else {
            task = open_json(text_string(&json), error);
        }
        if (!task && error) {
            error_at(error, error->kind, path, error->line, error->column, "%s", error->message);
        }
    }
    text_free(&json);
    return task;
}

static bool is_json(const char *spec) {
    return spec[strspn(spec, " \t\r\n")] == '{';
}

static bool is_path(const char *argument) {
    return !is_json(argument) && (strpbrk(argument, "./") || strcmp(argument, "-") == 0);
}

Task *task_open(const char *spec, Error *error) {
    return is_json(spec) ? open_json(spec, error) : open_named(spec, (TaskSettings){0}, error);
}

Task *task_open_with(const char *argument, const TaskSettings *settings, Error *error) {
    if (!is_json(argument) && !is_path(argument)) {
        return open_named(argument, *settings, error);
    }
    if (settings->case_name || settings->pegs || settings->b || settings->side ||
        settings->capacities) {
        error_set(error, ERROR_USAGE, "a variant takes its settings from its JSON alone");
        return NULL;
    }
    return is_path(argument) ? open_file(argument, error) : open_json(argument, error);
}

Task *task_open_argument(const char *argument, Error *error) {
    return task_open_with(argument, &(TaskSettings){0}, error);
}
