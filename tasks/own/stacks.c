#include "tasks/own/stacks.h"

_Static_assert(2 * TASK_MAX_OBJECTS <= STATE_BYTES, "a board must fit in a state");

TaskInfo stacks_info(const Stacks *stacks) {
    TaskInfo info = {.spec = stacks->spec,
                     .name = stacks->name,
                     .title = stacks->name,
                     .object_noun = stacks->object_noun ? stacks->object_noun : "object",
                     .place_noun = stacks->place_noun ? stacks->place_noun : "place",
                     .scenery = stacks->has_sizes ? &DISKS_ON_PEGS : &BALLS_ON_PEGS};
    task_info_letter_places(&info, stacks->place_count);
    for (int i = 0; i < info.place_count; i++) {
        info.places[i].capacity = stacks->capacity;
    }
    return info;
}

static void put(State *state, int object, int place, int height) {
    state->bytes[2 * (size_t)object] = (uint8_t)place;
    state->bytes[2 * (size_t)object + 1] = (uint8_t)height;
}

static int count_in(const State *state, int place) {
    int count = 0;
    for (int i = 0; i < state->object_count; i++) {
        count += stacks_place(state, i) == place;
    }
    return count;
}

static bool check_heights(const TaskInfo *info, const State *state, const int *heights,
                          Error *error) {
    uint64_t heights_taken[STACKS_MAX_PLACES] = {0};
    for (int i = 0; i < state->object_count; i++) {
        int place = stacks_place(state, i);
        const TaskPlace *where = &info->places[place];
        int count = count_in(state, place);
        if (where->capacity && count > where->capacity) {
            return error_set(error, ERROR_INPUT, "%s %s holds at most %d", info->place_noun,
                             where->name, where->capacity);
        }
        if (heights[i] < 0 || heights[i] >= count || (heights_taken[place] >> heights[i] & 1)) {
            return error_set(error, ERROR_INPUT, "the heights in %s %s do not run from 0 up",
                             info->place_noun, where->name);
        }
        heights_taken[place] |= (uint64_t)1 << heights[i];
    }
    return true;
}

bool stacks_state(const TaskInfo *info, int object_count, const int *places, const int *heights,
                  State *state, Error *error) {
    if (object_count < 1 || object_count > TASK_MAX_OBJECTS) {
        return error_set(error, ERROR_INPUT, "a board has 1 to %d objects, not %d",
                         TASK_MAX_OBJECTS, object_count);
    }
    *state = (State){.object_count = (uint8_t)object_count};
    for (int i = 0; i < object_count; i++) {
        if (places[i] < 0 || places[i] >= info->place_count) {
            return error_set(error, ERROR_INPUT, "%s %d is in no %s", info->object_noun, i + 1,
                             info->place_noun);
        }
        put(state, i, places[i], heights[i]);
    }
    return check_heights(info, state, heights, error);
}

bool stacks_move(const TaskInfo *info, State *state, MovePart part, Error *error) {
    const TaskPlace *to = &info->places[part.to];
    int height = count_in(state, part.to);
    if (to->capacity && height == to->capacity) {
        return error_set(error, ERROR_INPUT, "%s %s is full", info->place_noun, to->name);
    }
    put(state, part.object, part.to, height);
    return true;
}

bool stacks_default_problem(const Task *task, int size, State *start, State *goal, Error *error) {
    (void)size, (void)start, (void)goal;
    return error_set(error, ERROR_USAGE, "%s has no usual problem", task_info(task)->name);
}
