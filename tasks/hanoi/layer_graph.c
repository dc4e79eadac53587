/* A layer is the disks of one size. Its arrangements, and the moves between them, are those of the
 * problem with one disk in each tower. A state's code has a digit for each layer, smallest lowest,
 * and a layer's move is open if neither of its pegs holds a smaller disk. */
#include "tasks/hanoi/graphs.h"

#include "tasks/hanoi/board.h"
#include "tasks/kind.h"

typedef struct {
    uint32_t pegs;  /* the two that it needs clear */
    int32_t change; /* in the layer's digit */
} LayerMove;

typedef struct {
    uint64_t single_code; /* in the one-layer graph */
    uint32_t occupied;
    uint32_t first_step[3]; /* FORWARD's, BACKWARD's, and the end */
} Arrangement;

typedef struct {
    Graph graph;
    const Variant *variant;
    int layer_count;
    Graph *single;
    uint32_t *digits; /* by code in the one-layer graph */
    ARRAY(Arrangement) arrangements;
    ARRAY(LayerMove) steps;
} LayerGraph;

static uint64_t pack_layers(Graph *graph, const State *state) {
    LayerGraph *layers = (LayerGraph *)graph;
    int towers = layers->variant->tower_count;
    uint8_t below[MAX_PEGS] = {0};
    uint64_t code = 0;
    for (int first = state->object_count - towers; first >= 0; first -= towers) {
        State single = {.object_count = (uint8_t)towers};
        for (int i = 0; i < towers; i++) {
            single.bytes[i] = state->bytes[first + i];
            single.bytes[TASK_MAX_OBJECTS + i] =
                state->bytes[TASK_MAX_OBJECTS + first + i] - below[single.bytes[i]];
        }
        for (int i = 0; i < towers; i++) {
            below[single.bytes[i]]++;
        }
        code = code * layers->arrangements.count +
               layers->digits[layers->single->kind->pack(layers->single, &single)];
    }
    return code;
}

static Board single_board(const LayerGraph *layers, uint64_t single_code) {
    State single;
    Board board;
    layers->single->kind->unpack(layers->single, single_code, &single);
    board_from_state(&board, &single);
    return board;
}

static void unpack_layers(const Graph *graph, uint64_t code, State *state) {
    const LayerGraph *layers = (const LayerGraph *)graph;
    uint64_t weight = graph->code_count;
    Board board;
    board_clear(&board);
    for (int layer = layers->layer_count - 1; layer >= 0; layer--) {
        weight /= layers->arrangements.count;
        Board single = single_board(layers, layers->arrangements.items[code / weight].single_code);
        code %= weight;
        for (int peg = 0; peg < layers->variant->peg_count; peg++) {
            for (int height = 0; height < single.heights[peg]; height++) {
                board_push(&board, peg,
                           layer * layers->variant->tower_count + single.stacks[peg][height]);
            }
        }
    }
    board_to_state(&board, layers->variant, state);
}

static void expand_layers(Graph *graph, uint64_t code, Direction direction, CodeList *out) {
    const LayerGraph *layers = (const LayerGraph *)graph;
    uint64_t radix = layers->arrangements.count;
    uint32_t clear = (1U << layers->variant->peg_count) - 1;
    uint64_t rest = code;
    uint64_t weight = 1;
    for (int layer = 0; layer < layers->layer_count && (clear & (clear - 1)); layer++) {
        /* Many processors divide 32-bit numbers several times faster. */
        uint64_t higher = rest >> 32 ? rest / radix : (uint32_t)rest / (uint32_t)radix;
        const Arrangement *here = &layers->arrangements.items[rest - higher * radix];
        if (here->occupied & clear) {
            for (uint32_t i = here->first_step[direction]; i < here->first_step[direction + 1];
                 i++) {
                LayerMove step = layers->steps.items[i];
                if (!(step.pegs & ~clear)) {
                    ARRAY_PUSH(*out, code + (uint64_t)(int64_t)step.change * weight);
                }
            }
            clear &= ~here->occupied;
        }
        rest = higher;
        weight *= radix;
    }
}

static void close_layers(Graph *graph) {
    LayerGraph *layers = (LayerGraph *)graph;
    graph_close(layers->single);
    free(layers->digits);
    ARRAY_FREE(layers->arrangements);
    ARRAY_FREE(layers->steps);
    free(layers);
}

static void list_arrangements(LayerGraph *layers) {
    for (uint64_t code = 0; code < layers->single->code_count; code++) {
        Board board = single_board(layers, code);
        Board rebuilt;
        board_clear(&rebuilt);
        Arrangement arrangement = {.single_code = code};
        bool legal = true;
        for (int peg = 0; peg < layers->variant->peg_count; peg++) {
            for (int height = 0; height < board.heights[peg]; height++) {
                int object = board.stacks[peg][height];
                legal = legal && board_accepts(&rebuilt, layers->graph.task, peg, object, NULL);
                board_push(&rebuilt, peg, object);
                arrangement.occupied |= 1U << peg;
            }
        }
        if (legal) {
            layers->digits[code] = (uint32_t)layers->arrangements.count;
            ARRAY_PUSH(layers->arrangements, arrangement);
        }
    }
}

static void list_steps(LayerGraph *layers, uint32_t digit, Direction direction) {
    Board board = single_board(layers, layers->arrangements.items[digit].single_code);
    MoveList moves = {0};
    board_list_moves(&board, layers->graph.task, direction, &moves);
    for (size_t i = 0; i < moves.count; i++) {
        State after;
        board_move(&board, &moves.items[i]);
        board_to_state(&board, layers->variant, &after);
        board_undo(&board, &moves.items[i]);
        MovePart part = moves.items[i].parts[0];
        uint32_t next = layers->digits[layers->single->kind->pack(layers->single, &after)];
        ARRAY_PUSH(layers->steps,
                   (LayerMove){1U << part.from | 1U << part.to, (int32_t)next - (int32_t)digit});
    }
    ARRAY_FREE(moves);
}

Graph *layer_graph_open(const Task *task, int object_count, Error *error) {
    enum { MOST_ARRANGEMENTS = 4096 };
    static const GraphKind kind = {pack_layers, unpack_layers, expand_layers, NULL, close_layers};
    const Variant *variant = task_data(task);
    Graph *single = stack_graph_open(task, variant->tower_count, error);
    if (single->code_count > MOST_ARRANGEMENTS) {
        graph_close(single);
        return stack_graph_open(task, object_count, error);
    }
    LayerGraph *layers = NEW(LayerGraph);
    *layers =
        (LayerGraph){.graph = {.kind = &kind, .task = task, .reversible = true, .code_count = 1},
                     .variant = variant,
                     .layer_count = object_count / variant->tower_count,
                     .single = single,
                     .digits = NEW_ARRAY(uint32_t, single->code_count)};
    list_arrangements(layers);
    for (uint32_t digit = 0; digit < layers->arrangements.count; digit++) {
        uint32_t *first_step = layers->arrangements.items[digit].first_step;
        first_step[0] = (uint32_t)layers->steps.count;
        list_steps(layers, digit, FORWARD);
        first_step[1] = (uint32_t)layers->steps.count;
        list_steps(layers, digit, BACKWARD);
        first_step[2] = (uint32_t)layers->steps.count;
    }
    for (int layer = 0; layer < layers->layer_count; layer++) {
        if (!graph_add_digit(&layers->graph, layers->arrangements.count, error)) {
            close_layers(&layers->graph);
            return NULL;
        }
    }
    return &layers->graph;
}
