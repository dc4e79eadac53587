#include "report/experiment/rule_table.h"

static size_t index_of(RuleTable *table, const State *state) {
    Text notation = {0};
    task_print_state(table->task, state, &notation);
    size_t index = table->states.count;
    if (!string_map_get(&table->index_of, text_string(&notation), &index)) {
        string_map_put(&table->index_of, text_string(&notation), index);
        ARRAY_PUSH(table->states, *state);
    }
    text_free(&notation);
    return index;
}

bool rule_table_reach(RuleTable *table, const State *start, size_t *index, Error *error) {
    const TaskInfo *info = task_info(table->task);
    if (info->parallel) {
        return error_set(error, ERROR_INPUT, "the page cannot move several %ss at once",
                         info->object_noun);
    }
    size_t most = RULE_TABLE_MAX_ENTRIES / ((size_t)info->place_count * (size_t)info->place_count);
    most = most < RULE_TABLE_MAX_STATES ? most : RULE_TABLE_MAX_STATES;
    size_t next = table->states.count;
    *index = index_of(table, start);
    MoveList moves = {0};
    for (; next < table->states.count && table->states.count <= most; next++) {
        task_legal_moves(table->task, &table->states.items[next], &moves);
        for (size_t i = 0; i < moves.count; i++) {
            State state = table->states.items[next];
            task_apply(table->task, &state, &moves.items[i], NULL);
            index_of(table, &state);
        }
    }
    ARRAY_FREE(moves);
    return table->states.count <= most ||
           error_set(error, ERROR_LIMIT,
                     "the problems of %s reach more than %zu states, too many for a page",
                     info->name, most);
}

static void add_outcome(RuleTable *table, State state, int from, int to, Pack *pack, Text *out) {
    Move move = task_move_between(table->task, &state, from, to);
    Error refusal;
    if (task_apply(table->task, &state, &move, &refusal)) {
        text_addf(out, ",%zu", index_of(table, &state));
    } else {
        text_addf(out, ",-%zu", 1 + pack_string(pack, refusal.message));
    }
}

void rule_table_write(RuleTable *table, Pack *pack, Text *out) {
    int places = task_info(table->task)->place_count;
    text_add(out, "[");
    for (size_t i = 0; i < table->states.count; i++) {
        web_separate(out);
        text_addf(out, "[%zu", pack_board(pack, table->task, &table->states.items[i], NULL));
        for (int pair = 0; pair < places * places; pair++) {
            add_outcome(table, table->states.items[i], pair / places, pair % places, pack, out);
        }
        text_add(out, "]");
    }
    text_add(out, "]");
}

void rule_table_free(RuleTable *table) {
    ARRAY_FREE(table->states);
    string_map_free(&table->index_of);
}
