#include "analysis/aloud/signs.h"

#include <cJSON.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>

static bool is_number(const char *text, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return *text && !*end && isfinite(*value);
}

bool sign_parse(const char *text, Sign *sign, Arena *arena, Error *error) {
    size_t length = strcspn(text, "=");
    const char *rest = text + length + (text[length] != '\0');
    *sign = (Sign){arena_substring(arena, text, length), rest, SIGN_COLUMN, .value = ""};
    bool valid = length > 0 && *rest;
    if (strncmp(rest, "goal:", 5) == 0) {
        sign->kind = SIGN_GOAL;
        sign->name = arena_format(arena, "*%s*", rest + 5);
        valid = valid && rest[5];
    } else {
        sign->kind = strncmp(rest, "emit:", 5) == 0 ? SIGN_EMITTED : SIGN_COLUMN;
        rest += sign->kind == SIGN_EMITTED ? 5 : 0;
        length = strcspn(rest, "=<>");
        sign->name = arena_substring(arena, rest, length);
        sign->relation = rest[length];
        sign->value = rest + length + (sign->relation != 0);
        double bound = 0;
        valid = valid && length > 0 &&
                (sign->kind == SIGN_EMITTED || move_column_find(sign->name)) &&
                (!sign->relation ||
                 (sign->relation == '=' ? *sign->value : is_number(sign->value, &bound)));
    }
    return valid ||
           error_set(error, ERROR_USAGE,
                     "--code '%s': write CODE=goal:TEXT, CODE=emit:NAME, CODE=emit:NAME=VALUE, or "
                     "a column of 'fit --moves' as in 'CODE=depth>2'",
                     text);
}

static bool has_goal(const char *stack, const char *pattern) {
    bool found = false;
    for (const char *line = stack; !found && *line;) {
        size_t length = strcspn(line, "\n");
        char *goal = alloc_substring(line, length);
        found = fnmatch(pattern, goal, 0) == 0;
        free(goal);
        line += length + (line[length] != '\0');
    }
    return found;
}

static bool holds(const Sign *sign, MoveCell cell) {
    double bound = NAN;
    bool is_numeric = is_number(sign->value, &bound);
    if (cell.text) {
        return sign->relation ? sign->relation == '=' && strcmp(cell.text, sign->value) == 0
                              : *cell.text && strcmp(cell.text, "false") != 0;
    }
    switch (sign->relation) {
    case '=':
        return is_numeric && cell.number == bound;
    case '<':
        return cell.number < bound;
    case '>':
        return cell.number > bound;
    default:
        return !isnan(cell.number) && cell.number != 0;
    }
}

bool sign_is_shown(const Sign *sign, MoveRow row) {
    if (sign->kind == SIGN_GOAL) {
        return has_goal(row.move->goal_stack, sign->name);
    }
    if (sign->kind == SIGN_COLUMN) {
        return holds(sign, move_column_cell(move_column_find(sign->name), row));
    }
    cJSON *emitted = cJSON_Parse(row.move->emitted);
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(emitted, sign->name);
    bool shown =
        item && holds(sign, (MoveCell){cJSON_GetStringValue(item), cJSON_GetNumberValue(item)});
    cJSON_Delete(emitted);
    return shown;
}
