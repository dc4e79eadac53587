/* The order in which a participant meets a design's problems. Neighbours that name the same block
 * form a run; one setting arranges the runs, and another the problems within each. */
#include "protocols/design/order.h"

#include <string.h>

/* A round longer than this is as good as endless. */
enum { LONGEST_ROUND = 1000000 };

typedef struct {
    size_t first, count;
} Run;

typedef ARRAY(Run) Runs;

static Runs find_runs(const ProblemChoice *problems) {
    Runs runs = {0};
    for (size_t i = 0; i < problems->count; i++) {
        if (i == 0 || strcmp(problems->items[i]->block, problems->items[i - 1]->block) != 0) {
            ARRAY_PUSH(runs, (Run){i, 0});
        }
        ARRAY_LAST(runs).count++;
    }
    return runs;
}

/* Williams's (1949) Latin square: over its rows, each item stands equally often in each position,
 * and straight after each other item. An odd number of items needs the mirrored rows too. */
static size_t square_rows(ProblemOrder order, size_t count) {
    return order != ORDER_COUNTERBALANCED || count < 2 ? 1 : count % 2 ? 2 * count : count;
}

static size_t square_item(size_t count, size_t row, size_t position) {
    position = row < count ? position : count - 1 - position;
    size_t in_first_row = position % 2 ? (position + 1) / 2 : count - position / 2;
    return (in_first_row + row) % count;
}

/* Returns a permutation, which the caller frees. The shuffle is Fisher and Yates's. */
static size_t *permute(ProblemOrder order, size_t count, size_t turn, Random *random) {
    size_t *items = NEW_ARRAY(size_t, count);
    size_t row = turn % square_rows(order, count);
    for (size_t i = 0; i < count; i++) {
        size_t slot = order == ORDER_SHUFFLED && i > 0 ? random_below(random, i + 1) : i;
        items[i] = items[slot];
        items[slot] = order == ORDER_COUNTERBALANCED ? square_item(count, row, i) : i;
    }
    return items;
}

void order_problems(const StudyDesign *design, size_t turn, Random random,
                    ProblemChoice *problems) {
    Runs runs = find_runs(problems);
    size_t *run_order = permute(design->block_order, runs.count, turn, &random);
    size_t turn_within = turn / square_rows(design->block_order, runs.count);
    ProblemChoice ordered = {0};
    for (size_t r = 0; r < runs.count; r++) {
        Run run = runs.items[run_order[r]];
        size_t *within = permute(design->order, run.count, turn_within, &random);
        for (size_t i = 0; i < run.count; i++) {
            ARRAY_PUSH(ordered, problems->items[run.first + within[i]]);
        }
        free(within);
    }
    free(run_order);
    ARRAY_FREE(runs);
    ARRAY_FREE(*problems);
    *problems = ordered;
}

static size_t common_multiple(size_t first, size_t second) {
    size_t multiple = first;
    while (multiple % second != 0 && multiple < LONGEST_ROUND) {
        multiple += first;
    }
    return multiple;
}

size_t order_round(const StudyDesign *design, const ProblemChoice *problems, size_t so_far) {
    Runs runs = find_runs(problems);
    size_t within = 1;
    for (size_t r = 0; r < runs.count; r++) {
        within = common_multiple(within, square_rows(design->order, runs.items[r].count));
    }
    size_t turns = within * square_rows(design->block_order, runs.count);
    ARRAY_FREE(runs);
    return common_multiple(so_far, turns);
}
