/* A state holds two bytes for each object, its place and its height. A board from the host is
 * checked before it becomes a state, so the rest of the program never sees an impossible one. */
#include "library/own_task.h"

#include "models/model.h"
#include "tasks/kind.h"

_Static_assert((int)SUBTOWER_MAX_OBJECTS <= (int)TASK_MAX_OBJECTS &&
                   2 * SUBTOWER_MAX_OBJECTS <= STATE_BYTES,
               "a board must fit in a state");

static SubtowerBoard board_of(const State *state) {
    SubtowerBoard board = {.object_count = state->object_count};
    for (size_t i = 0; i < state->object_count; i++) {
        board.place[i] = state->bytes[2 * i];
        board.height[i] = state->bytes[2 * i + 1];
    }
    return board;
}

static void put(State *state, size_t object, int place, int height) {
    state->bytes[2 * object] = (uint8_t)place;
    state->bytes[2 * object + 1] = (uint8_t)height;
}

static int count_in(const SubtowerBoard *board, int place) {
    int count = 0;
    for (int i = 0; i < board->object_count; i++) {
        count += board->place[i] == place;
    }
    return count;
}

static bool check_board(const TaskInfo *info, const SubtowerBoard *board, Error *error) {
    if (board->object_count < 1 || board->object_count > SUBTOWER_MAX_OBJECTS) {
        return error_set(error, ERROR_INPUT, "a board has 1 to %d objects, not %d",
                         SUBTOWER_MAX_OBJECTS, board->object_count);
    }
    uint64_t heights_taken[SUBTOWER_MAX_PLACES] = {0};
    for (int i = 0; i < board->object_count; i++) {
        int place = board->place[i];
        int height = board->height[i];
        if (place < 0 || place >= info->place_count) {
            return error_set(error, ERROR_INPUT, "%s %d is in no %s", info->object_noun, i + 1,
                             info->place_noun);
        }
        const TaskPlace *where = &info->places[place];
        int count = count_in(board, place);
        if (where->capacity && count > where->capacity) {
            return error_set(error, ERROR_INPUT, "%s %s holds at most %d", info->place_noun,
                             where->name, where->capacity);
        }
        if (height < 0 || height >= count || (heights_taken[place] >> height & 1)) {
            return error_set(error, ERROR_INPUT, "the heights in %s %s do not run from 0 up",
                             info->place_noun, where->name);
        }
        heights_taken[place] |= (uint64_t)1 << height;
    }
    return true;
}

static bool parse(const Task *task, const char *text, State *state, Error *error) {
    const SubtowerTaskDefinition *own = task_data(task);
    SubtowerBoard board = {0};
    const char *complaint = own->parse(own->context, text, &board);
    if (complaint) {
        return error_set(error, ERROR_INPUT, "%s", complaint);
    }
    if (!check_board(task_info(task), &board, error)) {
        return false;
    }
    state->object_count = (uint8_t)board.object_count;
    for (size_t i = 0; i < state->object_count; i++) {
        put(state, i, board.place[i], board.height[i]);
    }
    return true;
}

static void print(const Task *task, const State *state, Text *out) {
    const SubtowerTaskDefinition *own = task_data(task);
    SubtowerBoard board = board_of(state);
    char text[SUBTOWER_STATE_BYTES + 1] = {0};
    own->print(own->context, &board, text);
    text_add(out, text);
}

static void locate(const Task *task, const State *state, int index, ViewObject *object) {
    const SubtowerTaskDefinition *own = task_data(task);
    SubtowerBoard board = board_of(state);
    object->place = board.place[index];
    object->height = board.height[index];
    object->colour = own->colour ? own->colour(own->context, &board, index) : NULL;
    object->size = own->size ? own->size(own->context, &board, index) : 1;
}

static bool apply(const Task *task, State *state, const Move *move, Error *error) {
    const SubtowerTaskDefinition *own = task_data(task);
    const TaskInfo *info = task_info(task);
    SubtowerBoard board = board_of(state);
    MovePart part = move->parts[0];
    int height = count_in(&board, part.to);
    if (own->capacity && height == own->capacity) {
        return error_set(error, ERROR_INPUT, "%s %s is full", info->place_noun,
                         info->places[part.to].name);
    }
    const char *rule = own->forbids(own->context, &board, part.object, part.to);
    if (rule) {
        return error_set(error, ERROR_INPUT, "%s", rule);
    }
    put(state, (size_t)part.object, part.to, height);
    return true;
}

static bool no_default_problem(const Task *task, int size, State *start, State *goal,
                               Error *error) {
    (void)size, (void)start, (void)goal;
    return error_set(error, ERROR_USAGE, "%s has no usual problem", task_info(task)->name);
}

static const TaskKind OWN_KIND = {.parse = parse,
                                  .print = print,
                                  .locate = locate,
                                  .apply = apply,
                                  .default_problem = no_default_problem,
                                  .free_data = free};

static bool check_definition(const SubtowerTaskDefinition *own, Error *error) {
    if (!own->name || !model_name_is_valid(own->name)) {
        return error_set(error, ERROR_USAGE,
                         "a task's name has 1 to %d letters, digits, hyphens and underscores",
                         MAX_NAME_BYTES);
    }
    if (own->place_count < 2 || own->place_count > SUBTOWER_MAX_PLACES) {
        return error_set(error, ERROR_USAGE, "a task has 2 to %d places, not %d",
                         SUBTOWER_MAX_PLACES, own->place_count);
    }
    if (own->capacity < 0) {
        return error_set(error, ERROR_USAGE, "a place's capacity cannot be negative");
    }
    return (own->parse && own->print && own->forbids) ||
           error_set(error, ERROR_USAGE, "a task needs the functions parse, print and forbids");
}

Task *own_task_new(const SubtowerTaskDefinition *definition, Error *error) {
    if (!check_definition(definition, error)) {
        return NULL;
    }
    TaskInfo info = {
        .spec = definition->name,
        .name = definition->name,
        .title = definition->name,
        .object_noun = definition->object_noun ? definition->object_noun : "object",
        .place_noun = definition->place_noun ? definition->place_noun : "place",
        .scenery = definition->size ? &DISKS_ON_PEGS : &BALLS_ON_PEGS,
    };
    task_info_letter_places(&info, definition->place_count);
    for (int i = 0; i < info.place_count; i++) {
        info.places[i].capacity = definition->capacity;
    }
    return task_new(&OWN_KIND, &info, alloc_copy(definition, sizeof *definition));
}
