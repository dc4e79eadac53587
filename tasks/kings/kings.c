/* A state is three counts, written "3|5|7". The goal "empty" is met by any empty pile. */
#include "tasks/kings/kings.h"

#include "tasks/kind.h"
#include "tasks/search/graph.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const State ANY_EMPTY = {.object_count = PILE_COUNT, .partial = true};

Piles piles_of(const State *state) {
    Piles piles;
    memcpy(&piles, state->bytes, sizeof piles);
    return piles;
}

static State state_of(Piles piles) {
    State state = {.object_count = PILE_COUNT};
    memcpy(state.bytes, &piles, sizeof piles);
    return state;
}

static uint32_t total_of(Piles piles) {
    return piles.checkers[0] + piles.checkers[1] + piles.checkers[2];
}

static bool parse_piles(const Task *task, const char *text, State *state, Error *error) {
    (void)task;
    if (strcasecmp(text, "empty") == 0) {
        *state = ANY_EMPTY;
        return true;
    }
    Piles piles = {0};
    uint64_t total = 0;
    int count = 0;
    for (; count < PILE_COUNT && isdigit((unsigned char)*text); count++) {
        char *end = NULL;
        unsigned long long checkers = strtoull(text, &end, 10);
        if (checkers > MOST_CHECKERS || (total += checkers) > MOST_CHECKERS) {
            return error_set(error, ERROR_LIMIT, "the piles hold at most %d checkers in all",
                             MOST_CHECKERS);
        }
        piles.checkers[count] = (uint32_t)checkers;
        text = end + strspn(end, " ");
        if (count + 1 < PILE_COUNT && (*text == '|' || *text == ',')) {
            text += 1 + strspn(text + 1, " ");
        }
    }
    *state = state_of(piles);
    return (count == PILE_COUNT && !*text) ||
           error_set(error, ERROR_INPUT,
                     "write three whole numbers, as in 3|5|7 or 3,5,7; the usual goal is 'empty'");
}

static void print_piles(const Task *task, const State *state, Text *out) {
    (void)task;
    Piles piles = piles_of(state);
    if (state->partial) {
        text_add(out, "empty");
    } else {
        text_addf(out, "%u|%u|%u", piles.checkers[0], piles.checkers[1], piles.checkers[2]);
    }
}

static void locate_pile(const Task *task, const State *state, int index, ViewObject *object) {
    (void)task;
    object->size = piles_of(state).checkers[index];
    object->place = state->partial ? NO_PLACE : index;
    object->height = state->partial ? ANY_HEIGHT : 0;
}

static bool can_double(Piles piles, int from, int to) {
    return from != to && piles.checkers[to] > 0 && piles.checkers[from] >= piles.checkers[to];
}

static Piles doubled(Piles piles, int from, int to) {
    piles.checkers[from] -= piles.checkers[to];
    piles.checkers[to] *= 2;
    return piles;
}

static bool double_pile(const Task *task, State *state, const Move *move, Error *error) {
    (void)task;
    Piles piles = piles_of(state);
    int from = move->parts[0].from;
    int to = move->parts[0].to;
    if (piles.checkers[to] == 0) {
        return error_set(error, ERROR_INPUT, "square %c has nothing to double", 'A' + to);
    }
    if (!can_double(piles, from, to)) {
        return error_set(error, ERROR_INPUT,
                         "square %c has only %u, too few to double the %u on square %c", 'A' + from,
                         piles.checkers[from], piles.checkers[to], 'A' + to);
    }
    *state = state_of(doubled(piles, from, to));
    return true;
}

static bool usual_piles(const Task *task, int size, State *start, State *goal, Error *error) {
    (void)task;
    /* The smallest piles that need 1, 2, 3... moves. */
    static const Piles smallest[] = {{{1, 1, 1}},  {{1, 2, 3}},  {{1, 4, 6}},   {{2, 5, 8}},
                                     {{3, 8, 12}}, {{5, 9, 13}}, {{4, 15, 26}}, {{8, 27, 46}}};
    if (size > (int)COUNT_OF(smallest)) {
        return error_set(error, ERROR_INPUT,
                         "the usual problems take 1 to %zu moves; give the piles instead",
                         COUNT_OF(smallest));
    }
    *start = state_of(smallest[size ? size - 1 : 2]);
    *goal = ANY_EMPTY;
    return true;
}

static bool has_empty_pile(const Task *task, const State *state, const State *goal) {
    (void)task, (void)goal;
    Piles piles = piles_of(state);
    return !piles.checkers[0] || !piles.checkers[1] || !piles.checkers[2];
}

bool kings_totals_agree(const State *state, const State *goal) {
    return goal->partial || total_of(piles_of(state)) == total_of(piles_of(goal));
}

static bool check_totals(const Task *task, const State *state, const State *goal,
                         int64_t *distance) {
    (void)task;
    *distance = DISTANCE_UNREACHABLE;
    return !kings_totals_agree(state, goal);
}

/* A code holds two piles; the total gives the third. */
typedef struct {
    Graph graph;
    uint32_t total;
} PileGraph;

static uint64_t code_of(Piles piles) {
    return (uint64_t)piles.checkers[0] << 32 | piles.checkers[1];
}

static Piles decode(const Graph *graph, uint64_t code) {
    uint32_t first = (uint32_t)(code >> 32);
    uint32_t second = (uint32_t)code;
    return (Piles){{first, second, ((const PileGraph *)graph)->total - first - second}};
}

static uint64_t pack_piles(Graph *graph, const State *state) {
    (void)graph;
    return code_of(piles_of(state));
}

static void unpack_piles(const Graph *graph, uint64_t code, State *state) {
    *state = state_of(decode(graph, code));
}

static void expand_piles(Graph *graph, uint64_t code, Direction direction, CodeList *out) {
    (void)direction;
    Piles piles = decode(graph, code);
    for (int from = 0; from < PILE_COUNT; from++) {
        for (int to = 0; to < PILE_COUNT; to++) {
            if (can_double(piles, from, to)) {
                ARRAY_PUSH(*out, code_of(doubled(piles, from, to)));
            }
        }
    }
}

static Graph *open_pile_graph(const Task *task, const State *sample, Error *error) {
    (void)error;
    static const GraphKind kind = {pack_piles, unpack_piles, expand_piles, NULL, graph_free_block};
    PileGraph piles = {{.kind = &kind, .task = task}, total_of(piles_of(sample))};
    return alloc_copy(&piles, sizeof piles);
}

static const TaskKind kings_kind = {
    .parse = parse_piles,
    .print = print_piles,
    .locate = locate_pile,
    .apply = double_pile,
    .default_problem = usual_piles,
    .meets_partial_goal = has_empty_pile,
    .distance = check_totals,
    .open_graph = open_pile_graph,
};

Task *kings_open(const char *spec) {
    TaskInfo info = {.spec = spec,
                     .name = "three-kings",
                     .title = "Three Kings",
                     .object_noun = "pile",
                     .place_noun = "square",
                     .scenery = &PILES_ON_SQUARES,
                     .amounts = true};
    task_info_letter_places(&info, PILE_COUNT);
    for (int i = 0; i < PILE_COUNT; i++) {
        info.places[i].capacity = 1;
    }
    return task_new(&kings_kind, &info, NULL);
}

bool task_is_kings(const Task *task) {
    return task_kind(task) == &kings_kind;
}
