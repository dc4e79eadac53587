#include "tests/adaptive/play.h"

#include "tests/support/test.h"

#include <math.h>
#include <stdio.h>

Table table_open(const char *settings) {
    Table table = {.model = model_open("adaptive", NULL), .task = task_open("classic", NULL)};
    REQUIRE(table.model && table.task);
    const ParameterList *parameters = &model_info(table.model)->parameters;
    table.values = parameters_default(parameters);
    char word[64];
    for (int used = 0; sscanf(settings, "%63s%n", word, &used) == 1; settings += used) {
        REQUIRE(parameters_assign(&table.values, parameters, word, NULL));
    }
    table_seat(&table, CHOOSE_LIKELIEST, 1);
    return table;
}

void table_close(Table *table) {
    player_free(table->player);
    task_close(table->task);
    model_close(table->model);
}

void table_seat(Table *table, MoveChoice choice, uint64_t seed) {
    player_free(table->player);
    PlayerOptions options = {.values = &table->values, .seed = seed, .choice = choice};
    table->player = player_new(table->model, &options);
}

void table_begin(Table *table, const char *start, const char *goal) {
    State from;
    State to;
    REQUIRE(task_parse_state(table->task, start, &from, NULL));
    REQUIRE(task_parse_state(table->task, goal, &to, NULL));
    REQUIRE(player_begin_trial(table->player, table->task, &from, &to, NULL));
}

Deliberation table_think(Table *table) {
    Deliberation deliberation;
    REQUIRE(player_deliberate(table->player, &deliberation, NULL));
    REQUIRE(deliberation.ending == ENDED_WITH_MOVE);
    return deliberation;
}

static Move parse_move(const Table *table, const char *text) {
    Move move;
    REQUIRE(task_parse_move(table->task, player_state(table->player), text, &move, NULL));
    return move;
}

void table_force(Table *table, const char *moves) {
    char word[8];
    for (int used = 0; sscanf(moves, "%7s%n", word, &used) == 1; moves += used) {
        table_think(table);
        Move move = parse_move(table, word);
        REQUIRE(player_carry_out(table->player, &move, NAN, NULL));
    }
}

double table_odds(Table *table, const char *move, const char *other) {
    Deliberation deliberation = table_think(table);
    Move first = parse_move(table, move);
    Move second = parse_move(table, other);
    return deliberation_probability(&deliberation, &first).value /
           deliberation_probability(&deliberation, &second).value;
}
