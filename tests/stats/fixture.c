#include "tests/stats/fixture.h"

#include "tests/support/test.h"

#include <math.h>
#include <string.h>

enum { ROOM = 64 };

Fit *fixture_fit(Fixture *fixture, const char *name) {
    if (!fixture->fits.items) {
        fixture->fits.items = ARENA_ARRAY(&fixture->arena, Fit, ROOM);
    }
    Fit *fit = &fixture->fits.items[fixture->fits.count++];
    *fit = (Fit){.name = name,
                 .label = name,
                 .display_name = name,
                 .subjects = ARENA_ARRAY(&fixture->arena, SubjectFit, ROOM)};
    return fit;
}

SubjectFit *fixture_subject(Fixture *fixture, const char *name) {
    Fit *fit = &fixture->fits.items[fixture->fits.count - 1];
    SubjectFit *subject = &fit->subjects[fit->subject_count++];
    *subject = (SubjectFit){.replay = ARENA_NEW(&fixture->arena, Replay), .data_sha256 = name};
    subject->replay->subject = name;
    subject->replay->trials = ARENA_ARRAY(&fixture->arena, ReplayTrial, ROOM);
    return subject;
}

static const char *print_state(Arena *arena, const Task *task, const State *state) {
    Text text = {0};
    task_print_state(task, state, &text);
    const char *printed = arena_string(arena, text_string(&text));
    text_free(&text);
    return printed;
}

static ReplayMove play(Arena *arena, const Task *task, State *state, const State *goal,
                       char *word) {
    char *slash = strchr(word, '/');
    if (slash) {
        *slash = '\0';
    }
    MoveList legal = {0};
    task_legal_moves(task, state, &legal);
    ReplayMove played = {.state = print_state(arena, task, state),
                         .observed = word,
                         .predicted = slash ? slash + 1 : word,
                         .matched = !slash,
                         .credit = !slash,
                         .legal_moves = (int)legal.count,
                         .time_ms = NAN};
    ARRAY_FREE(legal);
    Move move;
    REQUIRE(task_parse_move(task, state, word, &move, NULL) &&
            task_apply(task, state, &move, NULL));
    played.distance_after = task_distance(task, state, goal);
    return played;
}

ReplayTrial *fixture_trial(Fixture *fixture, const char *spec, const char *start, const char *goal,
                           const char *script) {
    Arena *arena = &fixture->arena;
    Fit *fit = &fixture->fits.items[fixture->fits.count - 1];
    Replay *replay = fit->subjects[fit->subject_count - 1].replay;
    ReplayTrial *trial = &replay->trials[replay->trial_count++];
    Task *task = task_open(spec, NULL);
    State state, wanted;
    REQUIRE(task && task_parse_state(task, start, &state, NULL) &&
            task_parse_goal(task, goal, &state, &wanted, NULL));
    *trial = (ReplayTrial){.number = (int)replay->trial_count,
                           .task = arena_string(arena, task_info(task)->spec),
                           .condition = "",
                           .start = start,
                           .goal = goal,
                           .optimal_moves = task_distance(task, &state, &wanted),
                           .moves = ARENA_ARRAY(arena, ReplayMove, ROOM)};
    for (char *word = strtok(arena_string(arena, script), " "); word; word = strtok(NULL, " ")) {
        trial->moves[trial->move_count] = play(arena, task, &state, &wanted, word);
        trial->moves[trial->move_count].number = (int)trial->move_count + 1;
        trial->move_count++;
    }
    trial->final_state = print_state(arena, task, &state);
    trial->solved = task_is_goal(task, &state, &wanted);
    task_close(task);
    return trial;
}

void fixture_free_run(Fixture *fixture, ReplayTrial *trial, const char *moves, FreeRunEnd end) {
    FreeRun *run = &trial->free_run;
    *run = (FreeRun){.moves = ARENA_ARRAY(&fixture->arena, FreeMove, ROOM), .end = end};
    for (char *word = strtok(arena_string(&fixture->arena, moves), " "); word;
         word = strtok(NULL, " ")) {
        run->moves[run->move_count++] =
            (FreeMove){.move = word + (*word == '!'), .special = *word == '!'};
    }
}

void fixture_times(ReplayTrial *trial, const double *cycles, const double *times_ms) {
    for (size_t i = 0; i < trial->move_count; i++) {
        trial->moves[i].cycles = cycles[i];
        trial->moves[i].predicted_ms = 300 + 400 * cycles[i];
        trial->moves[i].time_ms = times_ms[i];
    }
}

void fixture_free(Fixture *fixture) {
    arena_free(&fixture->arena);
}
