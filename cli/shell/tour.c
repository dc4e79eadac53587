#include "cli/shell/tour.h"

#include "engine/commands/describe.h"

#include <math.h>

static void narrate(const Tour *tour, Text *line) {
    if (tour->narrator.tell) {
        tour->narrator.tell(tour->narrator.context, text_string(line));
    }
    text_free(line);
}

static int move_number(const Session *session) {
    size_t index = session->at.move;
    return index < session->stage->move_count ? session->stage->moves[index].number
                                              : (int)index + 1;
}

void tour_add_position(const Tour *tour, Text *out) {
    const Session *session = &tour->session;
    text_addf(out, "trial %d, ", session->stage->number);
    if (session->in_trial) {
        text_addf(out, "before move %d", move_number(session));
    } else {
        text_addf(out, "ended after %zu move%s", session->at.move, plural_ending(session->at.move));
    }
}

static void tell_of_beginning(void *context, const Session *session) {
    const Stage *stage = session->stage;
    if (session->at.stage > 0) {
        Text line = {0};
        text_addf(&line, "Trial %d begins, from ", stage->number);
        task_print_state(stage->task, &stage->start, &line);
        text_add(&line, " to ");
        task_print_state(stage->task, &stage->goal, &line);
        text_add_char(&line, '.');
        narrate(context, &line);
    }
}

static void tell_of_end(void *context, const Session *session) {
    Text line = {0};
    text_addf(&line, "Trial %d ends %s after %zu move%s.", session->stage->number,
              session->outcome == TRIAL_SOLVED ? "solved" : "unsolved", session->at.move,
              plural_ending(session->at.move));
    narrate(context, &line);
}

static void describe_move(const Session *session, const SessionMove *move, Text *out) {
    static const char *const endings[] = {
        [ENDED_WITH_MOVE] = "the model moves ",
        [ENDED_AT_CAP] = "the model reaches its cycle cap without a move",
        [ENDED_GIVING_UP] = "the model gives up",
        [ENDED_STUCK] = "the model is stuck",
    };
    const Task *task = session->stage->task;
    const Deliberation *deliberation = move->deliberation;
    const RecordedMove *observed = move->recorded;
    bool moves = deliberation->ending == ENDED_WITH_MOVE;
    text_addf(out, "Move %d: %s", move_number(session), endings[deliberation->ending]);
    if (moves) {
        task_print_move(task, &deliberation->move, out);
    }
    text_addf(out, " after %d cycle%s", deliberation->cycles,
              plural_ending((uint64_t)deliberation->cycles));
    if (deliberation->spent_count > 0) {
        text_addf(out, " and %.0f ms", deliberation->predicted_ms);
    }
    if (observed) {
        text_addf(out, "; %s moved ", session->itinerary->subject);
        task_print_move(task, &observed->move, out);
        if (!isnan(observed->time_ms)) {
            text_addf(out, " after %.0f ms", observed->time_ms);
        }
        text_add(out, move->matched ? " (match)" : " (miss)");
    }
    text_add(out, move->too_late ? ", which is past the time limit.\n" : ".\n");
    if (observed && observed->utterance[0]) {
        text_addf(out, "  \"%s\"\n", observed->utterance);
    }
}

static void tell_of_move(void *context, const Session *session, const SessionMove *move) {
    Tour *tour = context;
    Text line = {0};
    describe_move(session, move, &line);
    text_truncate(&tour->explanation, 0);
    text_addf(&tour->explanation, "Trial %d. %s", session->stage->number, line.bytes);
    account_write(&tour->account, session->stage->task, move->deliberation, &tour->explanation);
    account_clear(&tour->account);
    narrate(tour, &line);
    tour->deliberations++;
}

void tour_free(Tour *tour) {
    session_free(&tour->session);
    account_clear(&tour->account);
    text_free(&tour->explanation);
}

bool tour_restart(Tour *tour, Error *error) {
    const char *subject = tour->itinerary->subject;
    uint64_t seed = tour->choice->seed;
    PlayerOptions options = {.values = &tour->choice->values,
                             .seed = subject ? random_derive_seed(seed, subject) : seed,
                             .choice = subject ? CHOOSE_LIKELIEST : CHOOSE_SAMPLE,
                             .explain = true};
    tour_free(tour);
    tour->session = (Session){.itinerary = tour->itinerary,
                              .player = player_new(tour->choice->model, &options),
                              .source = subject ? MOVES_RECORDED : MOVES_OWN,
                              .observer = {tell_of_beginning, tell_of_move, tell_of_end, tour}};
    Agent *agent = player_agent(tour->session.player);
    agent_settings(agent)->explain_chunks = true;
    agent_settings(agent)->semantic.explain = true;
    account_open(&tour->account, agent);
    return session_step(&tour->session, error);
}

/* One phase or one wave, and then whatever the world does about it. */
static RunOutcome take_step(Tour *tour, RunUnit unit, Error *error) {
    RunOutcome outcome = agent_run(player_agent(tour->session.player), unit, 1, error);
    Deliberation so_far;
    if (outcome == RUN_FAILED || !player_review(tour->session.player, &so_far, error) ||
        (so_far.ending != ENDED_NOT_YET && !session_conclude(&tour->session, &so_far, error))) {
        return RUN_FAILED;
    }
    if (atomic_load(tour->interrupt)) {
        return RUN_INTERRUPTED;
    }
    return outcome == RUN_HALTED ? RUN_COUNT_REACHED : outcome;
}

static bool ensure_trial(Tour *tour, Error *error) {
    while (!tour->session.in_trial) {
        if (session_is_over(&tour->session)) {
            return error_set(error, ERROR_USAGE, "that was the last trial; `goto` goes back");
        }
        if (!session_step(&tour->session, error)) {
            return false;
        }
    }
    return true;
}

RunOutcome tour_run(Tour *tour, RunUnit unit, uint64_t count, Error *error) {
    if (!ensure_trial(tour, error)) {
        return RUN_FAILED;
    }
    Agent *agent = player_agent(tour->session.player);
    uint64_t decisions = agent_counters(agent).decisions;
    uint64_t deliberations = tour->deliberations;
    RunOutcome outcome = RUN_COUNT_REACHED;
    for (uint64_t steps = 0; outcome == RUN_COUNT_REACHED; steps++) {
        if (unit == RUN_UNTIL_OUTPUT && tour->deliberations > deliberations &&
            tour->session.in_trial) {
            return RUN_OUTPUT;
        }
        bool enough = unit == RUN_DECISIONS
                          ? agent_counters(agent).decisions - decisions >= count &&
                                agent_next_phase(agent) == agent_settings(agent)->stop_phase
                          : unit != RUN_UNTIL_OUTPUT && steps == count;
        if (enough || !tour->session.in_trial) {
            break;
        }
        outcome = take_step(tour, unit == RUN_ELABORATIONS ? unit : RUN_PHASES, error);
    }
    return outcome;
}

bool tour_forward(Tour *tour, Waypoint waypoint, Error *error) {
    while (tour->session.at.stage < waypoint.stage || tour->session.at.move < waypoint.move) {
        if (!tour->session.in_trial && tour->session.at.stage == waypoint.stage) {
            return error_set(error, ERROR_USAGE, "trial %d ends after %zu moves",
                             tour->session.stage->number, tour->session.at.move);
        }
        if (!tour->session.in_trial ? !session_step(&tour->session, error)
                                    : take_step(tour, RUN_PHASES, error) == RUN_FAILED) {
            return false;
        }
        if (atomic_load(tour->interrupt)) {
            return error_set(error, ERROR_INTERRUPTED, "interrupted");
        }
    }
    return true;
}
