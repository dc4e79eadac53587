/* A study has far fewer different choices and trains of thought than it has moves, so each is
 * pooled. Numbers are rounded to what the viewer shows, which makes more of them equal. */
#include "report/viewer/prediction.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

size_t pack_written_move(Pack *pack, const Task *task, const State *state, const char *notation) {
    Move move;
    if (!*notation || !task_parse_move(task, state, notation, &move, NULL)) {
        move.part_count = 0;
    }
    return pack_move(pack, task, &move);
}

static void add_index(Text *list, size_t index) {
    web_separate(list);
    text_addf(list, "%zu", index);
}

static size_t pack_lines(Pack *pack, const char *lines) {
    Text list = {0};
    text_add(&list, "[");
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        char *line = alloc_substring(lines, length);
        add_index(&list, pack_string(pack, line));
        free(line);
        lines += length + (lines[length] != '\0');
    }
    text_add(&list, "]");
    return pack_add(pack, &list);
}

/* ---- The choice ---- */

static size_t pack_names(Pack *pack, const cJSON *names) {
    Text list = {0};
    text_add(&list, "[");
    for (const cJSON *name = names ? names->child : NULL; name; name = name->next) {
        add_index(&list, pack_string(pack, cJSON_GetStringValue(name)));
    }
    text_add(&list, "]");
    return pack_add(pack, &list);
}

static void add_option(Pack *pack, size_t move, double probability, const cJSON *reasons,
                       Text *out) {
    Text option = {0};
    text_addf(&option, "[%zu,%.3g,%zu]", move, isfinite(probability) ? probability : 0,
              pack_names(pack, reasons));
    add_index(out, pack_add(pack, &option));
}

/* A move that the rules proposed and then ruled out has reasons but no probability. */
static size_t pack_choice(Pack *pack, const Task *task, const State *state,
                          const ReplayMove *move) {
    cJSON *probabilities = cJSON_Parse(move->probabilities), *reasons = cJSON_Parse(move->reasons);
    Text choice = {0};
    text_addf(&choice, "[%zu,%d", pack_written_move(pack, task, state, move->predicted),
              move->special ? 2 : move->matched);
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, probabilities) {
        const char *name = item->string ? item->string : "";
        add_option(pack, pack_written_move(pack, task, state, name), item->valuedouble,
                   cJSON_GetObjectItemCaseSensitive(reasons, name), &choice);
    }
    cJSON_ArrayForEach(item, reasons) {
        if (item->string && !cJSON_GetObjectItemCaseSensitive(probabilities, item->string)) {
            add_option(pack, pack_written_move(pack, task, state, item->string), 0, item, &choice);
        }
    }
    cJSON_Delete(probabilities);
    cJSON_Delete(reasons);
    text_add(&choice, "]");
    return pack_add(pack, &choice);
}

/* ---- The thought ---- */

static bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text), tail = strlen(ending);
    return length >= tail && strcmp(text + length - tail, ending) == 0;
}

/* Every timed operator is listed for every move, though most did not occur. */
static bool did_not_occur(const cJSON *item) {
    return item->string && cJSON_IsNumber(item) && item->valuedouble == 0 &&
           (ends_with(item->string, "-ms") || ends_with(item->string, "-count"));
}

static void add_values(Pack *pack, const char *json, Text *out) {
    cJSON *values = cJSON_Parse(json);
    Text list = {0};
    text_add(&list, "[");
    for (const cJSON *item = values ? values->child : NULL; item; item = item->next) {
        if (did_not_occur(item)) {
            continue;
        }
        web_separate(&list);
        text_addf(&list, "[%zu,", pack_string(pack, item->string));
        if (cJSON_IsNumber(item) && isfinite(item->valuedouble)) {
            text_addf(&list, "%.4g]", item->valuedouble);
        } else {
            web_add_string(&list, cJSON_GetStringValue(item));
            text_add(&list, "]");
        }
    }
    text_add(&list, "]");
    add_index(out, pack_add(pack, &list));
    cJSON_Delete(values);
}

static size_t pack_thought(Pack *pack, const ReplayMove *move) {
    Text thought = {0};
    text_addf(&thought, "[%.10g,%d,%zu", move->cycles, move->chunks_fired,
              pack_lines(pack, move->goal_stack));
    add_index(&thought, pack_lines(pack, move->new_chunks));
    add_values(pack, move->emitted, &thought);
    text_add(&thought, ",");
    web_add_number(&thought, round(move->cost_ms));
    text_add(&thought, ",");
    web_add_number(&thought, move->cost_scale);
    text_add(&thought, "]");
    return pack_add(pack, &thought);
}

void prediction_add(Pack *pack, const Task *task, const State *state, const ReplayMove *move,
                    Text *out) {
    text_addf(out, "[%zu", pack_choice(pack, task, state, move));
    if (isfinite(move->predicted_ms) || isfinite(move->cycles)) {
        text_add(out, ",");
        web_add_number(out, round(move->predicted_ms));
    }
    if (isfinite(move->cycles)) {
        text_addf(out, ",%zu,", pack_thought(pack, move));
        web_add_number(out, round(100 * move->pace) / 100);
    }
    text_add(out, "]");
}
