#include "tests/models/support.h"

#include "base/random.h"

#include <stdio.h>

static void require_success(bool succeeded, const Error *error) {
    if (!succeeded) {
        fprintf(stderr, "%s:%d: %s\n", error->file, error->line, error->message);
    }
    REQUIRE(succeeded);
}

Bench bench_open(const char *reference, const char *assignment, MoveChoice choice) {
    Error error;
    Bench bench = {.model = model_open(reference, &error), .task = task_open("classic", NULL)};
    require_success(bench.model, &error);
    const ParameterList *parameters = &model_info(bench.model)->parameters;
    bench.values = parameters_default(parameters);
    require_success(!assignment || parameters_assign(&bench.values, parameters, assignment, &error),
                    &error);
    PlayerOptions options = {
        .values = &bench.values, .seed = DEFAULT_SEED, .choice = choice, .explain = true};
    bench.player = player_new(bench.model, &options);
    return bench;
}

Bench bench_of_rules(const char *rules, const char *keys, MoveChoice choice) {
    char *manifest =
        string_format("{\"manifest\": 1, \"name\": \"test\", \"rules\": [\"test.soar\"]%s}", keys);
    test_write_file("test.json", manifest);
    test_write_file("test.soar", rules);
    free(manifest);
    return bench_open("test.json", NULL, choice);
}

void bench_close(Bench *bench) {
    player_free(bench->player);
    task_close(bench->task);
    model_close(bench->model);
    text_free(&bench->move);
}

static void read_problem(const Bench *bench, ModelTrial trial, State *start, State *goal) {
    Error error;
    require_success(model_trial_problem(&trial, bench->task, start, goal, &error), &error);
}

void bench_begin(Bench *bench, const char *start, const char *goal) {
    State from;
    State to;
    Error error;
    read_problem(bench, (ModelTrial){start, goal, 0}, &from, &to);
    require_success(player_begin_trial(bench->player, bench->task, &from, &to, &error), &error);
}

const char *bench_think(Bench *bench) {
    Error error;
    require_success(player_deliberate(bench->player, &bench->thought, &error), &error);
    text_truncate(&bench->move, 0);
    if (bench->thought.ending == ENDED_WITH_MOVE) {
        task_print_move(bench->task, &bench->thought.move, &bench->move);
    }
    return text_string(&bench->move);
}

void bench_make(Bench *bench, const char *move, double time_ms) {
    Move parsed;
    Error error;
    require_success(task_parse_move(bench->task, NULL, move, &parsed, &error) &&
                        player_carry_out(bench->player, &parsed, time_ms, &error),
                    &error);
}

FreeTrial bench_play(Bench *bench, const char *start, const char *goal) {
    Stage stage = {.task = bench->task};
    Itinerary itinerary = {.stages = &stage, .stage_count = 1};
    FreeTrials run;
    Error error;
    read_problem(bench, (ModelTrial){start, goal, 0}, &stage.start, &stage.goal);
    stage.move_limit = stage_usual_limit(&stage);
    require_success(free_run_through(bench->player, &itinerary, NULL, &run, &error), &error);
    FreeTrial trial = run.items[0];
    ARRAY_FREE(run);
    return trial;
}

void free_trial_free(FreeTrial *trial) {
    ARRAY_FREE(trial->moves);
    arena_free(&trial->arena);
}
