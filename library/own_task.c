/* Turns states into the host's boards and back, around each of its callbacks. */
#include "library/own_task.h"

#include "models/model.h"
#include "tasks/own/stacks.h"

_Static_assert((int)SUBTOWER_MAX_OBJECTS == (int)TASK_MAX_OBJECTS &&
                   (int)SUBTOWER_MAX_PLACES == (int)STACKS_MAX_PLACES,
               "the public limits are those of stacks");

static SubtowerBoard board_of(const State *state) {
    SubtowerBoard board = {.object_count = state->object_count};
    for (int i = 0; i < state->object_count; i++) {
        board.place[i] = stacks_place(state, i);
        board.height[i] = stacks_height(state, i);
    }
    return board;
}

static bool parse(const Task *task, const char *text, State *state, Error *error) {
    const SubtowerTaskDefinition *own = task_data(task);
    SubtowerBoard board = {0};
    const char *complaint = own->parse(own->context, text, &board);
    if (complaint) {
        return error_set(error, ERROR_INPUT, "%s", complaint);
    }
    return stacks_state(task_info(task), board.object_count, board.place, board.height, state,
                        error);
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
    SubtowerBoard before = board_of(state);
    MovePart part = move->parts[0];
    if (!stacks_move(task_info(task), state, part, error)) {
        return false;
    }
    const char *rule = own->forbids(own->context, &before, part.object, part.to);
    return !rule || error_set(error, ERROR_INPUT, "%s", rule);
}

static const TaskKind OWN_KIND = {.parse = parse,
                                  .print = print,
                                  .locate = locate,
                                  .apply = apply,
                                  .default_problem = stacks_default_problem,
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
    TaskInfo info = stacks_info(&(Stacks){
        definition->name, definition->name, definition->object_noun, definition->place_noun,
        definition->place_count, definition->capacity, definition->size != NULL});
    return task_new(&OWN_KIND, &info, alloc_copy(definition, sizeof *definition));
}

bool task_is_own(const Task *task) {
    return task_kind(task) == &OWN_KIND;
}
