/* The models that play any task: genop, look-ahead, and bw beyond three pegs. */
#include "base/random.h"
#include "models/player.h"
#include "tasks/catalogue/catalogue.h"
#include "tests/support/test.h"

#include <math.h>
#include <string.h>

typedef struct {
    Task *task;
    Player *player;
    State state, goal;
    Random random;
} Game;

static Game game_new(const Model *model, const CatalogueEntry *entry, const char *setting,
                     bool chunking) {
    Game game = {
        .task = task_open_with(entry->name, &(TaskSettings){.case_name = entry->case_name}, NULL),
        .random = random_from_seed(1)};
    ParameterValues values = parameters_default(&model_info(model)->parameters);
    const ParameterList *parameters = &model_info(model)->parameters;
    REQUIRE(!setting || parameters_assign(&values, parameters, setting, NULL));
    REQUIRE(chunking || parameters_assign(&values, parameters, "chunking=off", NULL));
    game.player = player_new(model, &(PlayerOptions){.values = &values, .seed = 1});
    REQUIRE(task_default_problem(game.task, 0, &game.state, &game.goal, NULL));
    REQUIRE(player_begin_trial(game.player, game.task, &game.state, &game.goal, NULL));
    return game;
}

static void game_free(Game *game) {
    player_free(game->player);
    task_close(game->task);
}

static Deliberation deliberate(const Game *game) {
    Deliberation deliberation;
    REQUIRE(player_deliberate(game->player, &deliberation, NULL));
    ASSERT_INT(deliberation.ending, ENDED_WITH_MOVE);
    return deliberation;
}

/* Plays the part of a subject who moves at random. Returns the move's first part. */
static MovePart stumble(Game *game) {
    MoveList moves = {0};
    task_legal_moves(game->task, &game->state, &moves);
    Move move = moves.items[random_below(&game->random, moves.count)];
    ARRAY_FREE(moves);
    REQUIRE(task_apply(game->task, &game->state, &move, NULL));
    REQUIRE(player_carry_out(game->player, &move, NAN, NULL));
    return move.parts[0];
}

static bool is_over(const Game *game) {
    return task_is_goal(game->task, &game->state, &game->goal);
}

/* ---- Look-ahead again, in C and with the task's own rules, to hold the productions to. ---- */

typedef struct {
    int soonest_goal; /* 0 if none was seen */
    int most_in_position;
} Outlook;

static int count_in_position(const Game *game, const State *state) {
    View now;
    View wanted;
    task_view(game->task, state, &now);
    task_view(game->task, &game->goal, &wanted);
    int count = 0;
    for (int i = 0; i < now.object_count; i++) {
        const ViewObject *goal = &wanted.objects[i];
        count += now.objects[i].size == goal->size &&
                 (goal->place == NO_PLACE || now.objects[i].place == goal->place) &&
                 (goal->height == ANY_HEIGHT || now.objects[i].height == goal->height);
    }
    return count;
}

static bool takes_back(MovePart part, const Move *last) {
    for (int i = 0; i < last->part_count; i++) {
        if (part.object == last->parts[i].object && part.to == last->parts[i].from) {
            return true;
        }
    }
    return false;
}

/* Returns the number of boards imagined. */
static int imagine(const Game *game, State state, const Move *move, int depth, int limit,
                   Outlook *outlook) {
    task_apply(game->task, &state, move, NULL);
    MoveList moves = {0};
    if (task_is_goal(game->task, &state, &game->goal)) {
        if (!outlook->soonest_goal || depth < outlook->soonest_goal) {
            outlook->soonest_goal = depth;
        }
    } else if (depth < limit) {
        task_legal_moves(game->task, &state, &moves);
    }
    int boards = 1;
    for (size_t i = 0; i < moves.count; i++) {
        if (moves.items[i].part_count == 1 && !takes_back(moves.items[i].parts[0], move)) {
            boards += imagine(game, state, &moves.items[i], depth + 1, limit, outlook);
        }
    }
    if (boards == 1 && count_in_position(game, &state) > outlook->most_in_position) {
        outlook->most_in_position = count_in_position(game, &state);
    }
    ARRAY_FREE(moves);
    return boards;
}

static void check_choice(const Game *game, const Move *last, int depth, bool chunking) {
    enum { MOST_MOVES = 32 };
    MoveList moves = {0};
    task_legal_moves(game->task, &game->state, &moves);
    REQUIRE(moves.count <= MOST_MOVES);
    int scores[MOST_MOVES] = {0};
    int best = 0;
    int boards = 0;
    for (size_t i = 0; i < moves.count; i++) {
        Outlook outlook = {0};
        boards += imagine(game, game->state, &moves.items[i], 1, depth, &outlook);
        scores[i] = (outlook.soonest_goal ? 100 - outlook.soonest_goal : 0) * 1000 +
                    !takes_back(moves.items[i].parts[0], last) * 100 + outlook.most_in_position;
        best = scores[i] > best ? scores[i] : best;
    }
    Deliberation deliberation = deliberate(game);
    for (size_t i = 0; i < moves.count; i++) {
        ASSERT_INT(deliberation_probability(&deliberation, &moves.items[i]).value > 0,
                   scores[i] == best);
    }
    /* The impasse, a decision for each board and each candidate, and the move. */
    if (!chunking && moves.count > 1) {
        ASSERT_INT(deliberation.decisions, 1 + boards + (int)moves.count + 1);
    }
    ARRAY_FREE(moves);
}

static void check_look_ahead(const Model *model, const CatalogueEntry *entry, int depth, int moves,
                             bool chunking) {
    char *setting = string_format("depth=%d", depth);
    Game game = game_new(model, entry, setting, chunking);
    Move last = {0};
    for (int i = 0; i < moves && !is_over(&game); i++) {
        check_choice(&game, &last, depth, chunking);
        last = (Move){1, {stumble(&game)}};
    }
    game_free(&game);
    free(setting);
}

TEST(look_ahead_imagines_every_task_by_its_true_rules) {
    Model *model = model_open("look-ahead", NULL);
    REQUIRE(model);
    for (size_t i = 0; catalogue_entry(i); i++) {
        check_look_ahead(model, catalogue_entry(i), 2, 12, false);
        check_look_ahead(model, catalogue_entry(i), 2, 12, true);
    }
    check_look_ahead(model, &(CatalogueEntry){.name = "three-kings"}, 4, 12, false);
    model_close(model);
}

TEST(look_ahead_chooses_the_same_once_its_chunks_have_taken_over) {
    Model *model = model_open("look-ahead", NULL);
    REQUIRE(model);
    check_look_ahead(model, &(CatalogueEntry){.name = "london:capacities=2-2-1"}, 3, 40, true);
    check_look_ahead(model, &(CatalogueEntry){.name = "classic"}, 3, 100, true);
    model_close(model);
    const char *table =
        test_shell("subtower run look-ahead --task sliding --trials 2 | tr -s ' '").out;
    ASSERT_CONTAINS(table, " 2 123|5_6|478 123|456|78_ solved 4 4 4 0 1 0");
}

TEST(genop_has_a_move_in_every_task_and_does_not_repeat_an_object_unless_it_must) {
    Model *model = model_open("genop", NULL);
    REQUIRE(model);
    for (size_t i = 0; catalogue_entry(i); i++) {
        Game game = game_new(model, catalogue_entry(i), NULL, true);
        bool always_has_another = strcmp(catalogue_entry(i)->name, "sliding") == 0;
        for (int moves = 0, last = NO_OBJECT; moves < 25 && !is_over(&game); moves++) {
            Deliberation deliberation = deliberate(&game);
            CU_ASSERT(!always_has_another || deliberation.move.parts[0].object != last);
            ASSERT_INT(deliberation.illegal_attempts, 0);
            last = stumble(&game).object;
        }
        game_free(&game);
    }
    model_close(model);
}

static const char *moves_of(const char *arguments) {
    return test_shell(
               "subtower run %s --moves - | tail -n +2 | cut -d, -f6-8 | tr -d , | tr '\\n' ' '",
               arguments)
        .out;
}

TEST(on_the_tower_of_hanoi_genop_is_the_papers_trial_and_error) {
    const char *moves = moves_of("genop --disks 5");
    ASSERT_CONTAINS(moves, "1AB 2AC 1BC 3AB 1CA 2CB 1AB 4AC ");
    ASSERT_STRING(moves, moves_of("pd --disks 5 --trials 1"));
}

TEST(bw_digs_a_ball_out_through_impasses) {
    Outcome outcome = test_shell("subtower run bw --start '123||' --goal '3|2|1'");
    ASSERT_CONTAINS(outcome.out, "solved");
    ASSERT_CONTAINS(
        test_shell("subtower run bw --max-moves 1 --explain").out,
        "toh: move-disk 1 B\n      bw: try-operator 2 C\n        bw: try-operator 3 B\n");
}

TEST(bw_uses_spare_pegs) {
    /* The optimal counts; without the spare pegs, 15 and 31. */
    ASSERT_INT(strlen(moves_of("bw --task reves --disks 4")) / strlen("1AB "), 9);
    ASSERT_INT(strlen(moves_of("bw --task multi-peg:pegs=5 --disks 5")) / strlen("1AB "), 11);
    ASSERT_STRING(moves_of("bw --task classic --disks 5"),
                  test_shell("subtower solve classic --disks 5 | tr '\\n' ' '").out);
}
