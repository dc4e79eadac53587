#include "analysis/measures/exclusion.h"

#include <ctype.h>
#include <gsl/gsl_statistics_double.h>
#include <limits.h>
#include <math.h>
#include <string.h>

/* ---- Parsing ---- */

/* Returns what follows the word and the sign, or null. */
static const char *after(const char *text, const char *word, char sign) {
    if (strncmp(text, word, strlen(word)) != 0) {
        return NULL;
    }
    text += strlen(word);
    text += strspn(text, " ");
    return *text == sign ? text + 1 : NULL;
}

/* A time must have its unit, since "time>60" could mean either. */
static bool parse_time(const char *text, double *limit_ms) {
    char *unit;
    double value = strtod(text, &unit);
    bool has_number = unit != text;
    unit += strspn(unit, " ");
    *limit_ms = strcmp(unit, "ms") == 0 ? value : strcmp(unit, "s") == 0 ? value * 1000 : NAN;
    return has_number && isfinite(*limit_ms) && *limit_ms >= 0;
}

static bool parse_deviations(const char *text, double *limit) {
    char *end;
    *limit = strtod(text, &end);
    return !*end && isfinite(*limit) && *limit > 0;
}

/* Takes ":NUMBER" or ":*" off the end, so that a subject's name may itself hold colons. */
static bool take_last_number(char *name, int *number) {
    char *colon = strrchr(name, ':');
    if (!colon) {
        return false;
    }
    *colon = '\0';
    if (strcmp(colon + 1, "*") == 0) {
        return true;
    }
    char *end;
    long value = strtol(colon + 1, &end, 10);
    *number = (int)value;
    return isdigit((unsigned char)colon[1]) && !*end && value <= INT_MAX;
}

static const char *describe_named(const Exclusion *exclusion, Arena *arena) {
    const char *subject = exclusion->subject ? arena_format(arena, "subject %s", exclusion->subject)
                                             : "every subject";
    const char *trial = exclusion->trial == EXCLUDE_EVERY
                            ? "every trial"
                            : arena_format(arena, "trial %d", exclusion->trial);
    if (exclusion->move != EXCLUDE_EVERY) {
        return arena_format(arena, "move %d of %s of %s", exclusion->move, trial, subject);
    }
    return exclusion->trial == EXCLUDE_EVERY ? subject
                                             : arena_format(arena, "%s of %s", trial, subject);
}

static bool parse_named(const char *text, int numbers, Arena *arena, Exclusion *exclusion) {
    char *name = arena_string(arena, text);
    if ((numbers == 2 && !take_last_number(name, &exclusion->move)) ||
        (numbers >= 1 && !take_last_number(name, &exclusion->trial)) || !*name) {
        return false;
    }
    exclusion->kind = EXCLUDE_NAMED;
    exclusion->subject = strcmp(name, "*") == 0 ? NULL : name;
    exclusion->named = describe_named(exclusion, arena);
    return true;
}

static bool parse_rule(const char *text, Exclusion *exclusion) {
    const char *slower = after(text, "time", '>'), *faster = after(text, "time", '<');
    const char *deviations = after(text, "sd", '>');
    if (strcmp(text, "first-move") == 0) {
        exclusion->kind = EXCLUDE_FIRST_MOVE;
    } else if (strcmp(text, "session-start") == 0) {
        exclusion->kind = EXCLUDE_SESSION_START;
        exclusion->named = "the first move of each session";
    } else if (strcmp(text, "unsolved") == 0) {
        exclusion->kind = EXCLUDE_UNSOLVED;
    } else if ((slower || faster) && parse_time(slower ? slower : faster, &exclusion->limit)) {
        exclusion->kind = slower ? EXCLUDE_SLOWER : EXCLUDE_FASTER;
    } else if (deviations && parse_deviations(deviations, &exclusion->limit)) {
        exclusion->kind = EXCLUDE_OUTLYING;
    } else {
        return false;
    }
    return true;
}

bool exclusion_parse(const char *text, Arena *arena, Exclusion *exclusion, Error *error) {
    static const char *const LEVELS[] = {"subject", "trial", "move"};
    *exclusion = (Exclusion){
        .text = arena_string(arena, text), .trial = EXCLUDE_EVERY, .move = EXCLUDE_EVERY};
    for (int numbers = 0; numbers < (int)COUNT_OF(LEVELS); numbers++) {
        const char *name = after(text, LEVELS[numbers], '=');
        if (name && parse_named(name, numbers, arena, exclusion)) {
            return true;
        }
    }
    return parse_rule(text, exclusion) ||
           error_set(error, ERROR_USAGE, "cannot exclude '%s': write it like " EXCLUSION_HELP,
                     text);
}

/* ---- Marking ---- */

/* Of one subject's log times on one task. */
typedef struct {
    const char *task;
    double mean, sd;
} Spread;

static Spread spread_of_log_times(const Replay *replay, const char *task) {
    ARRAY(double) logs = {0};
    for (size_t t = 0; t < replay->trial_count; t++) {
        const ReplayTrial *trial = &replay->trials[t];
        size_t count = strcmp(trial->task, task) == 0 ? trial->move_count : 0;
        for (size_t m = 0; m < count; m++) {
            if (trial->moves[m].time_ms > 0) {
                ARRAY_PUSH(logs, log(trial->moves[m].time_ms));
            }
        }
    }
    Spread spread = {task, 0, INFINITY};
    if (logs.count > 1) {
        spread.mean = gsl_stats_mean(logs.items, 1, logs.count);
        spread.sd = gsl_stats_sd(logs.items, 1, logs.count);
    }
    ARRAY_FREE(logs);
    return spread;
}

static bool catches(const Exclusion *exclusion, const ReplayTrial *trial, size_t index,
                    Spread spread) {
    double time_ms = trial->moves[index].time_ms;
    switch (exclusion->kind) {
    case EXCLUDE_FIRST_MOVE:
    case EXCLUDE_SESSION_START:
        return index == 0;
    case EXCLUDE_UNSOLVED:
        return !trial->solved;
    case EXCLUDE_SLOWER:
        return time_ms > exclusion->limit;
    case EXCLUDE_FASTER:
        return time_ms < exclusion->limit;
    case EXCLUDE_OUTLYING:
        return time_ms > 0 && fabs(log(time_ms) - spread.mean) > exclusion->limit * spread.sd;
    case EXCLUDE_NAMED:
        return (exclusion->trial == EXCLUDE_EVERY || exclusion->trial == trial->number) &&
               (exclusion->move == EXCLUDE_EVERY || exclusion->move == trial->moves[index].number);
    }
    return false;
}

size_t exclusion_mark(const Exclusion *exclusion, const Replay *replay, bool *flags) {
    if (exclusion->subject && strcmp(exclusion->subject, replay->subject) != 0) {
        return 0;
    }
    size_t caught = 0;
    Spread spread = {.task = ""};
    for (size_t t = 0; t < replay->trial_count; t++) {
        const ReplayTrial *trial = &replay->trials[t];
        if (exclusion->kind == EXCLUDE_OUTLYING && strcmp(spread.task, trial->task) != 0) {
            spread = spread_of_log_times(replay, trial->task);
        }
        for (size_t m = 0; m < trial->move_count; m++) {
            if (catches(exclusion, trial, m, spread)) {
                flags[m] = true;
                caught++;
            }
        }
        flags += trial->move_count;
        if (exclusion->kind == EXCLUDE_SESSION_START && caught) {
            break;
        }
    }
    return caught;
}
