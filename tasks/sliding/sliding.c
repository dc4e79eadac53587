#include "tasks/sliding/sliding.h"

#include "tasks/kind.h"
#include "tasks/search/graph.h"
#include "tasks/sliding/ida_star.h"

/* How hard to try for the distance of one observed position. */
enum { DISTANCE_NODE_LIMIT = 100000000 };

typedef struct {
    int side;
    Patterns *patterns; /* for the usual goal, where IDA* is the way to a distance */
} Sliding;

static int side_of(const Task *task) {
    return ((const Sliding *)task_data(task))->side;
}

State sliding_state_of(const Grid *grid) {
    State state = {.object_count = (uint8_t)(grid->side * grid->side - 1)};
    for (int cell = 0; cell <= state.object_count; cell++) {
        state.bytes[grid->tiles[cell]] = (uint8_t)cell;
    }
    return state;
}

Grid sliding_grid_of(int side, const State *state) {
    Grid grid = grid_solved(side);
    for (int tile = 0; tile <= state->object_count; tile++) {
        grid.tiles[state->bytes[tile]] = tile;
    }
    return grid;
}

static State solved_state(int side) {
    Grid grid = grid_solved(side);
    State state = sliding_state_of(&grid);
    grid_free(&grid);
    return state;
}

static bool parse_tiles(const Task *task, const char *text, State *state, Error *error) {
    Grid grid;
    if (!grid_parse(text, &grid, error)) {
        return false;
    }
    bool fits =
        grid.side == side_of(task) ||
        error_set(error, ERROR_INPUT, "its side is %d, not %d; name the task sliding:side=%d",
                  grid.side, side_of(task), grid.side);
    if (fits) {
        *state = sliding_state_of(&grid);
    }
    grid_free(&grid);
    return fits;
}

static void print_tiles(const Task *task, const State *state, Text *out) {
    Grid grid = sliding_grid_of(side_of(task), state);
    grid_print(&grid, out);
    grid_free(&grid);
}

static void locate_tile(const Task *task, const State *state, int index, ViewObject *object) {
    (void)task;
    object->place = state->bytes[index];
}

static bool slide(const Task *task, State *state, const Move *move, Error *error) {
    MovePart part = move->parts[0];
    if (part.to != state->bytes[state->object_count]) {
        return error_set(error, ERROR_INPUT, "cell %s is not the blank",
                         task_info(task)->places[part.to].name);
    }
    state->bytes[part.object] = (uint8_t)part.to;
    state->bytes[state->object_count] = (uint8_t)part.from;
    return true;
}

/* The start is a fixed walk of `size` moves from the goal, none of which undoes the one before. */
static bool usual_tiles(const Task *task, int size, State *start, State *goal, Error *error) {
    enum { USUAL_MOVES = 4, LONGEST_WALK = 10000 };
    if (size > LONGEST_WALK) {
        return error_set(error, ERROR_LIMIT, "a scramble has at most %d moves", LONGEST_WALK);
    }
    *start = *goal = solved_state(side_of(task));
    Random random = random_from_seed(DEFAULT_SEED);
    MoveList moves = {0};
    int last_tile = NO_OBJECT;
    for (int left = size ? size : USUAL_MOVES; left > 0;) {
        task_legal_moves(task, start, &moves);
        const Move *move = &moves.items[random_below(&random, moves.count)];
        if (move->parts[0].object != last_tile) {
            last_tile = move->parts[0].object;
            slide(task, start, move, NULL);
            left--;
        }
    }
    ARRAY_FREE(moves);
    return true;
}

static bool is_solvable(int side, const State *state) {
    Grid grid = sliding_grid_of(side, state);
    bool solvable = grid_is_solvable(&grid);
    grid_free(&grid);
    return solvable;
}

static bool tile_distance(const Task *task, const State *state, const State *goal,
                          int64_t *distance) {
    const Sliding *sliding = task_data(task);
    if (is_solvable(sliding->side, state) != is_solvable(sliding->side, goal)) {
        *distance = DISTANCE_UNREACHABLE;
        return true;
    }
    if (sliding->side != IDA_STAR_SIDE) {
        *distance = DISTANCE_UNKNOWN;
        return sliding->side > IDA_STAR_SIDE;
    }
    Patterns *own = patterns_suit(sliding->patterns, goal) ? NULL : patterns_new(goal);
    IdaStar search = {.patterns = own ? own : sliding->patterns, .node_limit = DISTANCE_NODE_LIMIT};
    *distance = ida_star_solve(&search, state, goal) ? search.length : DISTANCE_UNKNOWN;
    patterns_free(own);
    return true;
}

/* A code has four bits for each cell, which hold its tile. The last tile is the blank. */
static uint64_t pack_tiles(Graph *graph, const State *state) {
    (void)graph;
    uint64_t code = 0;
    for (int tile = 0; tile <= state->object_count; tile++) {
        code |= (uint64_t)tile << (4 * state->bytes[tile]);
    }
    return code;
}

static void unpack_tiles(const Graph *graph, uint64_t code, State *state) {
    *state = (State){.object_count = (uint8_t)(task_info(graph->task)->place_count - 1)};
    for (int cell = 0; cell <= state->object_count; cell++, code >>= 4) {
        state->bytes[code & 15] = (uint8_t)cell;
    }
}

static void expand_tiles(Graph *graph, uint64_t code, Direction direction, CodeList *out) {
    (void)direction;
    const TaskInfo *info = task_info(graph->task);
    uint64_t blank = (uint64_t)info->place_count - 1;
    int gap = 0;
    while (((code >> (4 * gap)) & 15) != blank) {
        gap++;
    }
    for (uint64_t cells = info->places[gap].leads_to; cells; cells &= cells - 1) {
        int cell = __builtin_ctzll(cells);
        uint64_t change = ((code >> (4 * cell)) & 15) ^ blank;
        ARRAY_PUSH(*out, code ^ change << (4 * cell) ^ change << (4 * gap));
    }
}

static Graph *open_tile_graph(const Task *task, const State *sample, Error *error) {
    static const GraphKind kind = {pack_tiles, unpack_tiles, expand_tiles, NULL, graph_free_block};
    if (sample->object_count > 15) {
        error_set(error, ERROR_LIMIT, "there are too many states to search beyond a side of 4");
        return NULL;
    }
    /* Half the orders of the tiles and the gap can be reached. */
    Graph graph = {.kind = &kind, .task = task, .reversible = true, .sparse_count = 1};
    for (uint64_t cell = 3; cell <= (uint64_t)sample->object_count + 1; cell++) {
        graph.sparse_count *= cell;
    }
    return alloc_copy(&graph, sizeof graph);
}

static void free_sliding(void *data) {
    patterns_free(((Sliding *)data)->patterns);
    free(data);
}

static const TaskKind sliding_kind = {
    .parse = parse_tiles,
    .print = print_tiles,
    .locate = locate_tile,
    .apply = slide,
    .default_problem = usual_tiles,
    .distance = tile_distance,
    .open_graph = open_tile_graph,
    .free_data = free_sliding,
};

Task *sliding_open(int side, const char *spec) {
    char *title = string_format("%d-puzzle", side * side - 1);
    TaskInfo info = {.spec = spec,
                     .name = "sliding",
                     .title = title,
                     .object_noun = "tile",
                     .place_noun = "cell",
                     .scenery = &TILES_IN_GRID,
                     .place_count = side * side};
    for (int cell = 0; cell < info.place_count; cell++) {
        TaskPlace *place = &info.places[cell];
        *place = (TaskPlace){.capacity = 1, .row = cell / side, .column = cell % side};
        grid_name_cell(side, cell, place->name);
        int neighbours[4];
        for (int i = grid_neighbours(side, cell, neighbours); i-- > 0;) {
            place->leads_to |= place_bit(neighbours[i]);
        }
    }
    State goal = solved_state(side);
    Sliding sliding = {side, side == IDA_STAR_SIDE ? patterns_new(&goal) : NULL};
    Task *task = task_new(&sliding_kind, &info, alloc_copy(&sliding, sizeof sliding));
    free(title);
    return task;
}

int sliding_side(const Task *task) {
    return task_kind(task) == &sliding_kind ? side_of(task) : 0;
}
