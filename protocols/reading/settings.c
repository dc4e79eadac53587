#include "protocols/reading/settings.h"

#include "protocols/table/decode.h"
#include "protocols/words.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool refuse_value(const char *flag, const char *wanted, const char *given, Error *error) {
    return error_set(error, ERROR_USAGE, "--%s takes %s, not '%s'", flag, wanted,
                     words_excerpt(given).text);
}

/* "time_s=RT" names the column and its unit at once. */
static bool add_mapping(ImportSettings *settings, const char *role_name, const char *column) {
    Role role = ROLE_TIME;
    TimeName time = {0};
    if (!role_from_name(role_name, &role) && !(time_name_parse(role_name, &time) && time.unit_ms)) {
        return false;
    }
    settings->mapped[role] = column;
    settings->unit_ms = settings->unit_ms > 0 ? settings->unit_ms : time.unit_ms;
    if (settings->timing == TIMING_UNSAID && time.timing != TIMING_INTERVAL) {
        settings->timing = time.timing;
    }
    return true;
}

/* A comma starts another pair only if an equals sign follows, since a name may hold commas. */
static bool parse_map(ImportSettings *settings, const char *text, Error *error) {
    for (char *pair = arena_string(&settings->arena, text); pair;) {
        char *column = strchr(pair, '=');
        if (!column) {
            return refuse_value("map", "ROLE=COLUMN, such as subject=Code", text, error);
        }
        *column++ = '\0';
        char *next = NULL;
        for (char *at = strchr(column, '='); at && at >= column && !next; at--) {
            next = *at == ',' ? at : NULL;
        }
        if (next) {
            *next++ = '\0';
        }
        pair = words_trim(pair);
        column = words_trim(column);
        if (!add_mapping(settings, pair, column) && !add_mapping(settings, column, pair)) {
            Text roles = {0};
            role_add_names(&roles);
            error_set(error, ERROR_USAGE, "--map: '%s' is not a role; the roles are %s",
                      words_excerpt(pair).text, text_string(&roles));
            text_free(&roles);
            return false;
        }
        pair = next;
    }
    return true;
}

static bool parse_pegs(ImportSettings *settings, const char *text, Error *error) {
    char *rest = NULL;
    for (char *name = strtok_r(arena_string(&settings->arena, text), ",/", &rest); name;
         name = strtok_r(NULL, ",/", &rest)) {
        name = words_trim(name);
        for (size_t i = 0; i < settings->pegs.count; i++) {
            if (strcasecmp(name, settings->pegs.items[i]) == 0) {
                return refuse_value("pegs", "a different name for each peg", text, error);
            }
        }
        ARRAY_PUSH(settings->pegs, name);
    }
    return settings->pegs.count > 1 ||
           refuse_value("pegs", "the file's names for the pegs in order, such as 0,1,2", text,
                        error);
}

static bool parse_task(ImportSettings *settings, const char *argument, Error *error) {
    Task *task = task_open_argument(argument, error);
    settings->task = task ? task_cache_open(&settings->tasks, task_info(task)->spec, error) : NULL;
    task_close(task);
    return settings->task != NULL;
}

/* What is stored must be UTF-8, and composed as the text of files is. */
static bool compose(ImportSettings *settings, const char **value, Error *error) {
    Text composed = {0};
    bool valid = !*value || decode_add_composed(&composed, *value, strlen(*value));
    if (*value && valid) {
        *value = arena_string(&settings->arena, text_string(&composed));
    }
    text_free(&composed);
    return valid || error_set(error, ERROR_USAGE, "'%s' is not UTF-8", words_excerpt(*value).text);
}

static bool parse_order(ImportSettings *settings, const char *text, Error *error) {
    static const char *const NAMES[] = {"", "bottom-up", "top-down", "smallest-first",
                                        "largest-first"};
    for (settings->order = ORDER_LARGEST_FIRST; settings->order > ORDER_UNSAID; settings->order--) {
        if (strcasecmp(text, NAMES[settings->order]) == 0) {
            return true;
        }
    }
    return refuse_value("boards", "bottom-up, top-down, smallest-first or largest-first", text,
                        error);
}

static bool parse_offset(ImportSettings *settings, const char *text, Error *error) {
    TimeCells cells = {.unit_ms = 1000};
    double *offset_ms = &settings->speech_offset_ms;
    if (!time_parse(&cells, text + (*text == '-'), offset_ms, NULL) || isnan(*offset_ms)) {
        return refuse_value("speech-offset", "a time such as 12.5s, -3s or 1:05", text, error);
    }
    *offset_ms *= *text == '-' ? -1 : 1;
    return true;
}

static bool parse_words(const ImportOptions *options, ImportSettings *settings, Error *error) {
    if (options->time_unit && !(settings->unit_ms = time_unit_ms(options->time_unit))) {
        return refuse_value("time-unit", "ms, s or min", options->time_unit, error);
    }
    if (options->times && !timing_from_name(options->times, &settings->timing)) {
        return refuse_value("times", "interval, cumulative or clock", options->times, error);
    }
    if (options->illegal && !words_include("refuse attempt", options->illegal)) {
        return refuse_value("illegal", "refuse or attempt", options->illegal, error);
    }
    settings->keep_illegal = options->illegal && words_include("attempt", options->illegal);
    if (options->subject_from && !words_include("file folder", options->subject_from)) {
        return refuse_value("subject-from", "file or folder", options->subject_from, error);
    }
    return (!options->boards || parse_order(settings, options->boards, error)) &&
           (!options->speech_offset || parse_offset(settings, options->speech_offset, error));
}

bool import_settings_parse(const ImportOptions *options, ImportSettings *settings, Error *error) {
    *settings = (ImportSettings){.options = *options};
    ImportOptions *own = &settings->options;
    const char **stored[] = {&own->subject, &own->prefix, &own->name, &own->source, &own->citation};
    bool valid = parse_words(options, settings, error);
    for (size_t i = 0; valid && i < COUNT_OF(stored); i++) {
        valid = compose(settings, stored[i], error);
    }
    for (size_t i = 0; valid && i < options->map_count; i++) {
        valid = parse_map(settings, options->maps[i], error);
    }
    DataTable blank = {0};
    valid = valid && data_table_start("", &options->table, &blank, error);
    data_table_free(&blank);
    return valid && (!options->pegs || parse_pegs(settings, options->pegs, error)) &&
           (!options->task || parse_task(settings, options->task, error));
}

void import_settings_free(ImportSettings *settings) {
    task_cache_free(&settings->tasks);
    ARRAY_FREE(settings->pegs);
    arena_free(&settings->arena);
}
