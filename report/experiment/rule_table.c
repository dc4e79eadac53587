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

static void add_outcome(RuleTable *table, State state, int from, int to, Pack *pack) {
    Move move = task_move_between(table->task, &state, from, to);
    Error refusal;
    if (task_apply(table->task, &state, &move, &refusal)) {
        text_addf(&table->rows, ",%zu", index_of(table, &state));
    } else {
        text_addf(&table->rows, ",-%zu", 1 + pack_string(pack, refusal.message));
    }
}

static void add_row(RuleTable *table, State state, Pack *pack) {
    int places = task_info(table->task)->place_count;
    web_separate(&table->rows);
    text_addf(&table->rows, "[%zu", pack_board(pack, table->task, &state));
    for (int from = 0; from < places; from++) {
        for (int to = 0; to < places; to++) {
            add_outcome(table, state, from, to, pack);
        }
    }
    text_add(&table->rows, "]");
}

bool rule_table_reach(RuleTable *table, const State *start, Pack *pack, size_t *index,
                      Error *error) {
    const TaskInfo *info = task_info(table->task);
    if (info->parallel) {
        return error_set(error, ERROR_INPUT, "the page cannot move several %ss at once",
                         info->object_noun);
    }
    size_t most = RULE_TABLE_MAX_ENTRIES / ((size_t)info->place_count * (size_t)info->place_count);
    most = most < RULE_TABLE_MAX_STATES ? most : RULE_TABLE_MAX_STATES;
    size_t next = table->states.count;
    *index = index_of(table, start);
    for (; next < table->states.count; next++) {
        if (table->states.count > most) {
            return error_set(error, ERROR_LIMIT,
                             "the problems of %s reach more than %zu states, too many for a page",
                             info->name, most);
        }
        add_row(table, table->states.items[next], pack);
    }
    return true;
}

void rule_table_free(RuleTable *table) {
    ARRAY_FREE(table->states);
    string_map_free(&table->index_of);
    text_free(&table->rows);
}
