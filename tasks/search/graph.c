/* The graph for a task that cannot pack its states: a state's code is its turn in being met. */
#include "tasks/search/graph.h"

#include "base/string_map.h"
#include "tasks/kind.h"

typedef struct {
    Graph graph;
    ARRAY(State) states;
    StringMap codes; /* by the printed state */
    Text printed;
    MoveList moves;
} NumberedGraph;

static uint64_t number_state(Graph *graph, const State *state) {
    NumberedGraph *numbered = (NumberedGraph *)graph;
    text_truncate(&numbered->printed, 0);
    task_print_state(graph->task, state, &numbered->printed);
    size_t code = numbered->states.count;
    if (!string_map_get(&numbered->codes, text_string(&numbered->printed), &code)) {
        string_map_put(&numbered->codes, text_string(&numbered->printed), code);
        ARRAY_PUSH(numbered->states, *state);
        graph->own_bytes += 2 * sizeof *state + numbered->printed.length;
    }
    return code;
}

static void look_up_state(const Graph *graph, uint64_t code, State *state) {
    *state = ((const NumberedGraph *)graph)->states.items[code];
}

static void number_successors(Graph *graph, uint64_t code, Direction direction, CodeList *out) {
    (void)direction;
    NumberedGraph *numbered = (NumberedGraph *)graph;
    const State state = numbered->states.items[code];
    task_legal_moves(graph->task, &state, &numbered->moves);
    for (size_t i = 0; i < numbered->moves.count; i++) {
        State next = state;
        task_apply(graph->task, &next, &numbered->moves.items[i], NULL);
        ARRAY_PUSH(*out, number_state(graph, &next));
    }
}

static void close_numbered(Graph *graph) {
    NumberedGraph *numbered = (NumberedGraph *)graph;
    ARRAY_FREE(numbered->states);
    ARRAY_FREE(numbered->moves);
    string_map_free(&numbered->codes);
    text_free(&numbered->printed);
    free(numbered);
}

Graph *graph_open(const Task *task, const State *sample, Error *error) {
    static const GraphKind numbered_kind = {.pack = number_state,
                                            .unpack = look_up_state,
                                            .expand = number_successors,
                                            .close = close_numbered};
    if (task_kind(task)->open_graph) {
        return task_kind(task)->open_graph(task, sample, error);
    }
    NumberedGraph *numbered = NEW(NumberedGraph);
    numbered->graph = (Graph){.kind = &numbered_kind, .task = task};
    return &numbered->graph;
}

void graph_close(Graph *graph) {
    if (graph) {
        graph->kind->close(graph);
    }
}

void graph_free_block(Graph *graph) {
    free(graph);
}

bool graph_list_goals(Graph *graph, const State *goal, size_t most, CodeList *out) {
    if (goal->partial) {
        return graph->kind->list_goals(graph, goal, most, out);
    }
    ARRAY_PUSH(*out, graph->kind->pack(graph, goal));
    return true;
}

bool graph_add_digit(Graph *graph, uint64_t radix, Error *error) {
    return !__builtin_mul_overflow(graph->code_count, radix, &graph->code_count) ||
           error_set(error, ERROR_LIMIT, "there are too many states to search: more than 2^64");
}
