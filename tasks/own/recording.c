/* The spec is JSON. Stored specs must open for ever, so keys may be added but never changed:
 *
 *   {"recording": name, "object": noun, "place": noun, "places": 7, "capacity": 1, "sizes": false,
 *    "looks": [[size, colour or null], ...],
 *    "states": [[notation, [place, height, look, ...], [from, to, ...]], ...]}
 *
 * A state has three numbers for each object and two for each legal move. */
#include "tasks/own/recording.h"

#include "base/random.h"
#include "base/string_map.h"
#include "tasks/own/stacks.h"

#include <cJSON.h>
#include <limits.h>
#include <string.h>

static const char OPENING[] = "{\"recording\":";

typedef struct {
    char text[STATE_BYTES + 1];
} StateKey;

static StateKey key_of(const State *state) {
    StateKey key = {{0}};
    for (int i = 0; i < 2 * state->object_count; i++) {
        key.text[i] = (char)(state->bytes[i] + 1);
    }
    return key;
}

/* ---- Writing ---- */

typedef struct {
    char *notation;
    State state;
} Reached;

typedef struct {
    const Task *task;
    ARRAY(Reached) states;
    StringMap seen;
} Survey;

static bool reach(Survey *survey, const State *state, Error *error) {
    StateKey key = key_of(state);
    if (string_map_get(&survey->seen, key.text, NULL)) {
        return true;
    }
    const char *name = task_info(survey->task)->name;
    if (survey->states.count == RECORDING_MAX_STATES) {
        return error_set(error, ERROR_LIMIT,
                         "these problems of %s reach more than %d states, too many to store", name,
                         RECORDING_MAX_STATES);
    }
    Text notation = {0};
    task_print_state(survey->task, state, &notation);
    string_map_put(&survey->seen, key.text, 0);
    ARRAY_PUSH(survey->states, (Reached){text_release(&notation), *state});
    const char *written = ARRAY_LAST(survey->states).notation;
    State again;
    return (task_parse_state(survey->task, written, &again, NULL) && state_equal(state, &again)) ||
           error_set(error, ERROR_INPUT,
                     "%s prints a board as '%.80s', but does not parse that as the same board",
                     name, written);
}

static bool explore(Survey *survey, Error *error) {
    MoveList moves = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < survey->states.count; i++) {
        task_legal_moves(survey->task, &survey->states.items[i].state, &moves);
        for (size_t m = 0; ok && m < moves.count; m++) {
            State next = survey->states.items[i].state;
            ok = task_apply(survey->task, &next, &moves.items[m], error) &&
                 reach(survey, &next, error);
        }
    }
    ARRAY_FREE(moves);
    return ok;
}

static void add_number(cJSON *list, double number) {
    cJSON_AddItemToArray(list, cJSON_CreateNumber(number));
}

static cJSON *add_list(cJSON *list) {
    cJSON *inner = cJSON_CreateArray();
    cJSON_AddItemToArray(list, inner);
    return inner;
}

static int look_index(cJSON *looks, const ViewObject *object) {
    cJSON *look = cJSON_CreateArray();
    add_number(look, (double)object->size);
    cJSON_AddItemToArray(look,
                         object->colour ? cJSON_CreateString(object->colour) : cJSON_CreateNull());
    int index = 0;
    for (const cJSON *known = looks->child; known; known = known->next, index++) {
        if (cJSON_Compare(known, look, true)) {
            cJSON_Delete(look);
            return index;
        }
    }
    cJSON_AddItemToArray(looks, look);
    return index;
}

static void write_state(const Task *task, const Reached *reached, cJSON *looks, cJSON *entry) {
    cJSON_AddItemToArray(entry, cJSON_CreateString(reached->notation));
    View view;
    task_view(task, &reached->state, &view);
    cJSON *objects = add_list(entry);
    for (int i = 0; i < view.object_count; i++) {
        add_number(objects, view.objects[i].place);
        add_number(objects, view.objects[i].height);
        add_number(objects, look_index(looks, &view.objects[i]));
    }
    MoveList moves = {0};
    task_legal_moves(task, &reached->state, &moves);
    cJSON *routes = add_list(entry);
    for (size_t i = 0; i < moves.count; i++) {
        add_number(routes, moves.items[i].parts[0].from);
        add_number(routes, moves.items[i].parts[0].to);
    }
    ARRAY_FREE(moves);
}

static void write_survey(const Survey *survey, Text *spec) {
    const TaskInfo *info = task_info(survey->task);
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "recording", info->name);
    cJSON_AddStringToObject(root, "object", info->object_noun);
    cJSON_AddStringToObject(root, "place", info->place_noun);
    cJSON_AddNumberToObject(root, "places", info->place_count);
    cJSON_AddNumberToObject(root, "capacity", info->places[0].capacity);
    cJSON_AddBoolToObject(root, "sizes", info->scenery == &DISKS_ON_PEGS);
    cJSON *looks = cJSON_AddArrayToObject(root, "looks");
    cJSON *states = cJSON_AddArrayToObject(root, "states");
    for (size_t i = 0; i < survey->states.count; i++) {
        write_state(survey->task, &survey->states.items[i], looks, add_list(states));
    }
    char *json = cJSON_PrintUnformatted(root);
    text_add(spec, json);
    cJSON_free(json);
    cJSON_Delete(root);
}

static int by_notation(const void *first, const void *second) {
    return strcmp(((const Reached *)first)->notation, ((const Reached *)second)->notation);
}

bool recording_write(const Task *task, const State *states, size_t count, Text *spec,
                     Error *error) {
    Survey survey = {.task = task};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = reach(&survey, &states[i], error);
    }
    ok = ok && explore(&survey, error);
    if (ok && survey.states.count) {
        qsort(survey.states.items, survey.states.count, sizeof(Reached), by_notation);
        write_survey(&survey, spec);
    }
    for (size_t i = 0; i < survey.states.count; i++) {
        free(survey.states.items[i].notation);
    }
    ARRAY_FREE(survey.states);
    string_map_free(&survey.seen);
    return ok;
}

/* ---- Playing ---- */

typedef struct {
    int size;
    const char *colour;
} Look;

typedef struct {
    const char *notation;
    State state;
    int looks[TASK_MAX_OBJECTS];
    uint32_t routes[STACKS_MAX_PLACES]; /* bit `to` of routes[from] is set for each legal move */
} Entry;

typedef struct {
    cJSON *json; /* holds the strings */
    ARRAY(Look) looks;
    ARRAY(Entry) entries;
    StringMap by_notation, by_key;
} Recording;

/* Every state is found: states come only from `parse` and `apply`, which give recorded ones. */
static const Entry *entry_of(const Task *task, const State *state) {
    const Recording *recording = task_data(task);
    size_t index = 0;
    string_map_get(&recording->by_key, key_of(state).text, &index);
    return &recording->entries.items[index];
}

static bool parse(const Task *task, const char *text, State *state, Error *error) {
    const Recording *recording = task_data(task);
    size_t index = 0;
    if (!string_map_get(&recording->by_notation, text, &index)) {
        return error_set(error, ERROR_INPUT, "the problems that were stored cannot reach it");
    }
    *state = recording->entries.items[index].state;
    return true;
}

static void print(const Task *task, const State *state, Text *out) {
    text_add(out, entry_of(task, state)->notation);
}

static void locate(const Task *task, const State *state, int index, ViewObject *object) {
    const Recording *recording = task_data(task);
    const Look *look = &recording->looks.items[entry_of(task, state)->looks[index]];
    object->place = stacks_place(state, index);
    object->height = stacks_height(state, index);
    object->size = look->size;
    object->colour = look->colour;
}

static bool apply(const Task *task, State *state, const Move *move, Error *error) {
    const Recording *recording = task_data(task);
    MovePart part = move->parts[0];
    bool allowed = entry_of(task, state)->routes[part.from] >> part.to & 1;
    return stacks_move(task_info(task), state, part, error) &&
           ((allowed && string_map_get(&recording->by_key, key_of(state).text, NULL)) ||
            error_set(error, ERROR_INPUT, "the rules of %s forbid it", task_info(task)->name));
}

static void recording_free(void *data) {
    Recording *recording = data;
    cJSON_Delete(recording->json);
    ARRAY_FREE(recording->looks);
    ARRAY_FREE(recording->entries);
    string_map_free(&recording->by_notation);
    string_map_free(&recording->by_key);
    free(recording);
}

static const TaskKind RECORDED_KIND = {.parse = parse,
                                       .print = print,
                                       .locate = locate,
                                       .apply = apply,
                                       .default_problem = stacks_default_problem,
                                       .free_data = recording_free};

/* ---- Reading. The program wrote the spec, so any fault is simply called damage. ---- */

/* Reads a whole number in the range, and steps to the next item. */
static bool take_int(const cJSON **item, int least, int most, int *value) {
    const cJSON *number = *item;
    if (!cJSON_IsNumber(number) || number->valuedouble != number->valueint) {
        return false;
    }
    *value = number->valueint;
    *item = number->next;
    return *value >= least && *value <= most;
}

static const cJSON *first_of(const cJSON *list) {
    return cJSON_IsArray(list) ? list->child : NULL;
}

static bool read_looks(Recording *recording) {
    for (const cJSON *pair = first_of(cJSON_GetObjectItem(recording->json, "looks")); pair;
         pair = pair->next) {
        const cJSON *item = first_of(pair);
        int size = 0;
        if (!take_int(&item, INT_MIN, INT_MAX, &size)) {
            return false;
        }
        ARRAY_PUSH(recording->looks, (Look){size, cJSON_GetStringValue(item)});
    }
    return true;
}

static bool read_objects(const Recording *recording, const TaskInfo *info, const cJSON *item,
                         Entry *entry) {
    int places[TASK_MAX_OBJECTS], heights[TASK_MAX_OBJECTS], count = 0;
    for (; item; count++) {
        if (count == TASK_MAX_OBJECTS || !take_int(&item, 0, INT_MAX, &places[count]) ||
            !take_int(&item, 0, INT_MAX, &heights[count]) ||
            !take_int(&item, 0, (int)recording->looks.count - 1, &entry->looks[count])) {
            return false;
        }
    }
    return stacks_state(info, count, places, heights, &entry->state, NULL);
}

static bool read_routes(const TaskInfo *info, const cJSON *item, Entry *entry) {
    for (int from = 0, to = 0; item; entry->routes[from] |= (uint32_t)1 << to) {
        if (!take_int(&item, 0, info->place_count - 1, &from) ||
            !take_int(&item, 0, info->place_count - 1, &to)) {
            return false;
        }
    }
    return true;
}

static bool read_states(Recording *recording, const TaskInfo *info) {
    for (const cJSON *row = first_of(cJSON_GetObjectItem(recording->json, "states")); row;
         row = row->next) {
        Entry entry = {.notation = cJSON_GetStringValue(first_of(row))};
        if (!entry.notation || recording->entries.count == RECORDING_MAX_STATES ||
            !read_objects(recording, info, first_of(cJSON_GetArrayItem(row, 1)), &entry) ||
            !read_routes(info, first_of(cJSON_GetArrayItem(row, 2)), &entry)) {
            return false;
        }
        string_map_put(&recording->by_notation, entry.notation, recording->entries.count);
        string_map_put(&recording->by_key, key_of(&entry.state).text, recording->entries.count);
        ARRAY_PUSH(recording->entries, entry);
    }
    return recording->entries.count > 0;
}

static bool read_stacks(const cJSON *root, Stacks *stacks) {
    const cJSON *places = cJSON_GetObjectItem(root, "places");
    const cJSON *capacity = cJSON_GetObjectItem(root, "capacity");
    stacks->name = cJSON_GetStringValue(cJSON_GetObjectItem(root, "recording"));
    stacks->object_noun = cJSON_GetStringValue(cJSON_GetObjectItem(root, "object"));
    stacks->place_noun = cJSON_GetStringValue(cJSON_GetObjectItem(root, "place"));
    stacks->has_sizes = cJSON_IsTrue(cJSON_GetObjectItem(root, "sizes"));
    return stacks->name && take_int(&places, 2, STACKS_MAX_PLACES, &stacks->place_count) &&
           take_int(&capacity, 0, INT_MAX, &stacks->capacity);
}

bool recording_is_spec(const char *spec) {
    return strncmp(spec, OPENING, strlen(OPENING)) == 0;
}

const char *recording_abridge(Arena *arena, const char *spec) {
    if (!recording_is_spec(spec)) {
        return spec;
    }
    const char *name = spec + strlen(OPENING);
    name += *name == '"';
    return arena_format(arena, "%.*s-%06x", (int)strcspn(name, "\""), name,
                        (unsigned)(random_derive_seed(0, spec) & 0xffffff));
}

Task *recording_open(const char *spec, Error *error) {
    Recording *recording = NEW(Recording);
    recording->json = cJSON_ParseWithOpts(spec, NULL, true);
    Stacks stacks = {.spec = spec};
    if (read_stacks(recording->json, &stacks) && read_looks(recording)) {
        TaskInfo info = stacks_info(&stacks);
        if (read_states(recording, &info)) {
            return task_new(&RECORDED_KIND, &info, recording);
        }
    }
    recording_free(recording);
    error_set(error, ERROR_INPUT, "the recording of this task is damaged");
    return NULL;
}
