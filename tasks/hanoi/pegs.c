/* The one TaskKind of the whole Hanoi family. A task's data is its Variant. */
#include "tasks/hanoi/board.h"
#include "tasks/hanoi/classic.h"
#include "tasks/hanoi/graphs.h"
#include "tasks/hanoi/notation.h"
#include "tasks/kind.h"

#include <string.h>

static void locate_on_peg(const Task *task, const State *state, int index, ViewObject *object) {
    const Variant *variant = task_data(task);
    const char *colour = variant_tower_of(variant, index)->colour;
    object->size = variant->balls ? 1 : variant_size_of(variant, index);
    object->colour = colour[0] ? colour : NULL;
    object->barred = variant_tower_of(variant, index)->barred;
    object->place = state->bytes[index];
    object->height = state->partial ? ANY_HEIGHT : state->bytes[TASK_MAX_OBJECTS + index];
}

static bool move_on_pegs(const Task *task, State *state, const Move *move, Error *error) {
    Board board;
    board_from_state(&board, state);
    for (int i = 0; i < move->part_count; i++) {
        board.heights[move->parts[i].from]--;
    }
    for (int i = 0; i < move->part_count; i++) {
        MovePart part = move->parts[i];
        if (!board_accepts(&board, task, part.to, part.object, error)) {
            return false;
        }
        state->bytes[part.object] = (uint8_t)part.to;
        state->bytes[TASK_MAX_OBJECTS + part.object] = board.heights[part.to];
    }
    return true;
}

static void list_peg_moves(const Task *task, const State *state, MoveList *moves) {
    Board board;
    board_from_state(&board, state);
    board_list_moves(&board, task, FORWARD, moves);
}

/* The balls fill the pegs from the left, and the goal has them in the opposite order. */
static bool deal_balls(const Task *task, int count, bool for_goal, Board *board, Error *error) {
    for (int i = 0, peg = 0; i < count; i++) {
        int ball = for_goal ? count - 1 - i : i;
        while (!board_accepts(board, task, peg, ball, NULL)) {
            if (++peg == task_info(task)->place_count) {
                return error_set(error, ERROR_INPUT, "the pegs cannot hold %d balls", count);
            }
        }
        board_push(board, peg, ball);
    }
    return true;
}

static bool build_towers(const Task *task, int count, bool for_goal, Board *board, Error *error) {
    for (int disk = count - 1; disk >= 0; disk--) {
        const Tower *tower = variant_tower_of(task_data(task), disk);
        int peg = for_goal ? tower->goal : tower->start;
        if (!board_accepts(board, task, peg, disk, error)) {
            return false;
        }
        board_push(board, peg, disk);
    }
    return true;
}

static bool usual_peg_problem(const Task *task, int size, State *start, State *goal, Error *error) {
    const Variant *variant = task_data(task);
    size = size ? size : variant->tower_count > 1 ? 2 : 3;
    if (size > TASK_MAX_OBJECTS / variant->tower_count) {
        return error_set(error, ERROR_LIMIT, "a state has at most %d %ss", TASK_MAX_OBJECTS,
                         task_info(task)->object_noun);
    }
    for (int for_goal = 0; for_goal < 2; for_goal++) {
        Board board;
        board_clear(&board);
        if (!(variant->balls ? deal_balls : build_towers)(task, size * variant->tower_count,
                                                          for_goal, &board, error)) {
            return false;
        }
        board_to_state(&board, variant, for_goal ? goal : start);
    }
    goal->partial = variant->any_order && !variant_is_strict(variant);
    return true;
}

static bool on_goal_pegs(const Task *task, const State *state, const State *goal) {
    (void)task;
    return memcmp(state->bytes, goal->bytes, goal->object_count) == 0;
}

static bool distance_if_classic(const Task *task, const State *state, const State *goal,
                                int64_t *distance) {
    const Variant *variant = task_data(task);
    if (variant->peg_count != 3 || !variant_is_plain(variant)) {
        return false;
    }
    *distance = classic_distance(state, goal);
    return true;
}

static Graph *open_peg_graph(const Task *task, const State *sample, Error *error) {
    return (variant_is_layered(task_data(task)) ? layer_graph_open : stack_graph_open)(
        task, sample->object_count, error);
}

static const TaskKind pegs_kind = {
    .parse = pegs_parse,
    .print = pegs_print,
    .locate = locate_on_peg,
    .apply = move_on_pegs,
    .default_problem = usual_peg_problem,
    .name_object = pegs_name_object,
    .legal_moves = list_peg_moves,
    .meets_partial_goal = on_goal_pegs,
    .distance = distance_if_classic,
    .open_graph = open_peg_graph,
    .free_data = free,
};

Task *variant_open(const Variant *variant, const char *spec) {
    TaskInfo info = {
        .spec = spec,
        .name = variant->name,
        .title = variant->title[0] ? variant->title : variant->name,
        .object_noun = variant->balls ? "ball" : "disk",
        .place_noun = "peg",
        .scenery = variant->balls ? &BALLS_ON_PEGS : &DISKS_ON_PEGS,
        .lettered = !variant->balls,
        .ordered = variant->stacking != STACK_ANY && variant->leeway == 0,
        .parallel = variant->parallel,
        .sized = variant->stacking != STACK_ANY,
        .overhang = variant->stacking == STACK_SMALLER && !variant->leeway ? -1 : variant->leeway};
    task_info_letter_places(&info, variant->peg_count);
    for (int peg = 0; peg < variant->peg_count; peg++) {
        info.places[peg].capacity = variant->capacities[peg];
        info.places[peg].leads_to = variant_routes_from(variant, peg);
    }
    return task_new(&pegs_kind, &info, alloc_copy(variant, sizeof *variant));
}

const Variant *variant_of(const Task *task) {
    return task_kind(task) == &pegs_kind ? task_data(task) : NULL;
}
