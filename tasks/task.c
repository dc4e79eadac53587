/* What all tasks share. A task's kind supplies the rest, and is never handed a malformed move. */
#include "base/arena.h"
#include "tasks/kind.h"
#include "tasks/search_memory.h"

#include <stdio.h>
#include <string.h>

struct Task {
    const TaskKind *kind;
    TaskInfo info;
    void *data;
    char object_names[TASK_MAX_OBJECTS][TASK_NAME_BYTES];
    SearchMemory *memory;
    Arena strings;
};

Task *task_new(const TaskKind *kind, const TaskInfo *info, void *data) {
    Task *task = NEW(Task);
    task->kind = kind;
    task->info = *info;
    task->data = data;
    task->memory = NEW(SearchMemory);
    pthread_mutex_init(&task->memory->lock, NULL);
    const char **strings[] = {&task->info.spec, &task->info.name, &task->info.title,
                              &task->info.object_noun, &task->info.place_noun};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        *strings[i] = arena_string(&task->strings, *strings[i]);
    }
    for (int i = 0; i < TASK_MAX_OBJECTS; i++) {
        if (kind->name_object) {
            kind->name_object(task, i, task->object_names[i]);
        } else {
            snprintf(task->object_names[i], TASK_NAME_BYTES, "%d", i + 1);
        }
    }
    return task;
}

void task_close(Task *task) {
    if (!task) {
        return;
    }
    if (task->memory->contents) {
        task->memory->release(task->memory->contents);
    }
    pthread_mutex_destroy(&task->memory->lock);
    free(task->memory);
    if (task->kind->free_data) {
        task->kind->free_data(task->data);
    }
    arena_free(&task->strings);
    free(task);
}

const TaskInfo *task_info(const Task *task) {
    return &task->info;
}

const TaskKind *task_kind(const Task *task) {
    return task->kind;
}

SearchMemory *task_search_memory(const Task *task) {
    return task->memory;
}

const void *task_data(const Task *task) {
    return task->data;
}

const char *task_object_name(const Task *task, int index) {
    return index >= 0 && index < TASK_MAX_OBJECTS ? task->object_names[index] : "";
}

void task_info_letter_places(TaskInfo *info, int count) {
    info->place_count = count;
    for (int i = 0; i < count; i++) {
        info->places[i] = (TaskPlace){.name = {(char)('A' + i)},
                                      .column = i,
                                      .leads_to = (place_bit(count) - 1) & ~place_bit(i)};
    }
}

bool state_equal(const State *first, const State *second) {
    return memcmp(first, second, sizeof *first) == 0;
}

bool move_equal(const Move *first, const Move *second) {
    return first->part_count == second->part_count &&
           memcmp(first->parts, second->parts, first->part_count * sizeof(MovePart)) == 0;
}

bool task_default_problem(const Task *task, int size, State *start, State *goal, Error *error) {
    *start = *goal = (State){0};
    if (size < 0) {
        return error_set(error, ERROR_INPUT, "a problem's size cannot be negative");
    }
    return task->kind->default_problem(task, size, start, goal, error);
}

static ViewObject locate(const Task *task, const State *state, int index) {
    ViewObject object = {.size = 1, .on = NO_OBJECT, .under = NO_OBJECT};
    task->kind->locate(task, state, index, &object);
    return object;
}

static int top_of(const Task *task, const State *state, int place) {
    int top = NO_OBJECT;
    int top_height = -1;
    for (int i = 0; i < state->object_count; i++) {
        ViewObject object = locate(task, state, i);
        if (object.place == place && object.height > top_height) {
            top = i;
            top_height = object.height;
        }
    }
    return top;
}

static void link_neighbours(View *view, int index) {
    ViewObject *object = &view->objects[index];
    for (int other = 0; other < view->object_count && object->height > 0; other++) {
        if (view->objects[other].place == object->place &&
            view->objects[other].height == object->height - 1) {
            object->on = other;
            view->objects[other].under = index;
        }
    }
}

void task_view(const Task *task, const State *state, View *view) {
    view->object_count = state->object_count;
    view->place_count = task->info.place_count;
    for (int i = 0; i < view->place_count; i++) {
        view->places[i] = (ViewPlace){.top = NO_OBJECT};
    }
    for (int i = 0; i < view->object_count; i++) {
        view->objects[i] = locate(task, state, i);
        memcpy(view->objects[i].name, task->object_names[i], TASK_NAME_BYTES);
    }
    for (int i = 0; i < view->object_count; i++) {
        const ViewObject *object = &view->objects[i];
        if (object->place == NO_PLACE) {
            continue;
        }
        ViewPlace *place = &view->places[object->place];
        place->count++;
        if (object->height > (place->top == NO_OBJECT ? -1 : view->objects[place->top].height)) {
            place->top = i;
        }
        link_neighbours(view, i);
    }
}

Move task_move_between(const Task *task, const State *state, int from, int to) {
    return move_single(top_of(task, state, from), from, to);
}

static bool check_object(const Task *task, const State *state, MovePart part, Error *error) {
    const TaskInfo *info = &task->info;
    const char *noun = info->object_noun;
    const char *from = info->places[part.from].name;
    const char *name = task_object_name(task, part.object);
    int top = top_of(task, state, part.from);
    if (top == part.object && top != NO_OBJECT) {
        return true;
    }
    if (part.object >= state->object_count) {
        return error_set(error, ERROR_INPUT, "there is no %s %s in this problem", noun, name);
    }
    if (top == NO_OBJECT) {
        return error_set(error, ERROR_INPUT, "%s %s is empty", info->place_noun, from);
    }
    if (part.object < 0) {
        return error_set(error, ERROR_INPUT, "the move names no %s", noun);
    }
    int place = locate(task, state, part.object).place;
    if (place != part.from) {
        return error_set(error, ERROR_INPUT, "%s %s is on %s %s, not %s", noun, name,
                         info->place_noun, info->places[place].name, from);
    }
    return error_set(error, ERROR_INPUT, "%s %s is under %s %s, and only a top %s may move", noun,
                     name, noun, task->object_names[top], noun);
}

static bool check_part(const Task *task, const State *state, MovePart part, Error *error) {
    const TaskInfo *info = &task->info;
    if (part.from < 0 || part.from >= info->place_count || part.to < 0 ||
        part.to >= info->place_count) {
        return error_set(error, ERROR_INPUT, "the move names a %s that does not exist",
                         info->place_noun);
    }
    if (!check_object(task, state, part, error)) {
        return false;
    }
    const TaskPlace *from = &info->places[part.from];
    if (part.from == part.to) {
        return error_set(error, ERROR_INPUT, "the move starts and ends on %s %s", info->place_noun,
                         from->name);
    }
    if (!(from->leads_to & place_bit(part.to))) {
        return error_set(error, ERROR_INPUT, "no %s may go straight from %s %s to %s %s",
                         info->object_noun, info->place_noun, from->name, info->place_noun,
                         info->places[part.to].name);
    }
    return true;
}

static bool check_parts(const Task *task, const State *state, const Move *move, Error *error) {
    const TaskInfo *info = &task->info;
    if (move->part_count < 1 || move->part_count > MOVE_MAX_PARTS) {
        return error_set(error, ERROR_INPUT, "a move has 1 to %d parts", MOVE_MAX_PARTS);
    }
    if (move->part_count > 1 && !info->parallel) {
        return error_set(error, ERROR_INPUT, "only one %s may move at a time", info->object_noun);
    }
    uint64_t sources = 0;
    uint64_t destinations = 0;
    for (int i = 0; i < move->part_count; i++) {
        MovePart part = move->parts[i];
        if (!check_part(task, state, part, error)) {
            return false;
        }
        bool leaves_twice = sources & place_bit(part.from);
        if (leaves_twice || (destinations & place_bit(part.to))) {
            return error_set(error, ERROR_INPUT, "only one %s may %s %s %s in a step",
                             info->object_noun, leaves_twice ? "leave" : "land on",
                             info->place_noun,
                             info->places[leaves_twice ? part.from : part.to].name);
        }
        sources |= place_bit(part.from);
        destinations |= place_bit(part.to);
    }
    return true;
}

bool task_apply(const Task *task, State *state, const Move *move, Error *error) {
    State next = *state;
    if (!check_parts(task, state, move, error) || !task->kind->apply(task, &next, move, error)) {
        return false;
    }
    *state = next;
    return true;
}

void task_legal_moves(const Task *task, const State *state, MoveList *moves) {
    moves->count = 0;
    if (task->kind->legal_moves) {
        task->kind->legal_moves(task, state, moves);
        return;
    }
    View view;
    task_view(task, state, &view);
    for (int from = 0; from < view.place_count; from++) {
        int top = view.places[from].top;
        for (int to = 0; to < view.place_count && top != NO_OBJECT; to++) {
            if (to == from || !(task->info.places[from].leads_to & place_bit(to))) {
                continue;
            }
            Move move = move_single(top, from, to);
            State next = *state;
            if (task->kind->apply(task, &next, &move, NULL)) {
                ARRAY_PUSH(*moves, move);
            }
        }
    }
}

bool task_infer_move(const Task *task, const State *before, const State *after, Move *move) {
    MoveList moves = {0};
    task_legal_moves(task, before, &moves);
    bool found = false;
    for (size_t i = 0; i < moves.count && !found; i++) {
        State next = *before;
        found = task->kind->apply(task, &next, &moves.items[i], NULL) && state_equal(&next, after);
        if (found) {
            *move = moves.items[i];
        }
    }
    ARRAY_FREE(moves);
    return found;
}

bool task_is_goal(const Task *task, const State *state, const State *goal) {
    return goal->partial ? task->kind->meets_partial_goal(task, state, goal)
                         : state_equal(state, goal);
}
