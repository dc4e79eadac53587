/* A move's deliberation opens when the turn is shown, and everything counted until the agent
 * issues a move belongs to it. The player only relays: which moves are candidates, and how likely
 * each is, comes from the rules alone. */
#include "models/player.h"

#include "engine/agent/io.h"
#include "engine/agent/options.h"
#include "engine/agent/productions.h"
#include "models/goal_stack.h"
#include "models/model_internal.h"
#include "models/output_link.h"
#include "models/reasons.h"

#include <math.h>

enum { MAX_WRITTEN_BYTES = 1 << 16 };

typedef ARRAY(const char *) Lines;

/* What has happened since the turn was shown. */
typedef struct {
    Deliberation result; /* but for its pointers */
    Counters at_start;
    Random random_at_start; /* the agent's */
    Taped cost_ms, pace;
    uint64_t special_firings_at_start;
    Symbol command;
    MoveDistribution candidates;
    Move chosen; /* of the candidates, when they are operators */
    Text rule, written, emitted;
    TimeSpent spent[MAX_TIMED_OPERATORS];
    Lines goals, learned;
    Reasons reasons;
    Arena lines;
    bool failed;
    Error failure;
} Turn;

struct Player {
    const Model *model;
    PlayerOptions options;
    ParameterValues values;
    Agent *agent;
    Listener listener;
    Random random;
    InputLink link;
    State state, goal;
    ProtocolPosition position;
    Clock clock;
    bool gives_feedback;
    Turn turn;
};

/* ---- Listening ---- */

static void note_goal_stack(Player *player, const Event *event) {
    Turn *turn = &player->turn;
    Text line = {0};
    turn->goals.count = 0;
    for (uint32_t depth = 1; depth <= event->depth; depth++) {
        bool selecting = depth == event->depth && event->kind == EVENT_OPERATOR_SELECTED;
        text_truncate(&line, 0);
        goal_describe(player->agent, depth,
                      selecting ? event->symbol : agent_goal(player->agent, depth).selected, &line);
        ARRAY_PUSH(turn->goals, arena_string(&turn->lines, text_string(&line)));
    }
    text_free(&line);
}

/* A justification's name would tell a reader nothing, so the rule behind it stands in. */
static const char *proposer_name(const Agent *agent, RuleId rule) {
    if (!rule) {
        return "";
    }
    RuleInfo info = agent_rule(agent, rule);
    return info.kind == RULE_JUSTIFICATION && info.source ? info.source : info.name;
}

static void advance_clock(Player *player, Symbol operator_id) {
    const TimedOperators *kinds = &player->model->manifest.timed_operators;
    Symbol name = kinds->count ? agent_lookup(player->agent, operator_id, "name") : NO_SYMBOL;
    if (name && agent_value(player->agent, name).kind == VALUE_STRING) {
        int kind = timed_operator_find(kinds, agent_value(player->agent, name).string);
        if (kind < kinds->count) {
            player->clock.selections[kind]++;
        }
    }
}

static void note_decision(Player *player, const Event *event) {
    Turn *turn = &player->turn;
    if ((int)event->depth >= turn->result.depth) {
        turn->result.depth = (int)event->depth;
        if (player->options.explain) {
            note_goal_stack(player, event);
        }
    }
    if (event->kind == EVENT_OPERATOR_SELECTED) {
        advance_clock(player, event->symbol);
        text_truncate(&turn->rule, 0);
        text_add(&turn->rule, proposer_name(player->agent, event->rule));
    }
}

static void notify(void *context, const Event *event) {
    Player *player = context;
    Turn *turn = &player->turn;
    if (event->kind == EVENT_ERROR) {
        turn->failure = turn->failed ? turn->failure : *event->error;
        turn->failed = true;
    } else if (event->kind == EVENT_CHUNK) {
        const char *name = agent_rule(player->agent, event->rule).name;
        ARRAY_PUSH(turn->learned, arena_string(&turn->lines, name));
    } else if (event->kind == EVENT_WRITE) {
        text_add(&turn->written, turn->written.length < MAX_WRITTEN_BYTES ? event->text : "");
    } else if (event->kind == EVENT_OPERATOR_SELECTED || event->kind == EVENT_IMPASSE) {
        note_decision(player, event);
    }
    if (player->options.explain) {
        reasons_hear(&turn->reasons, player->agent, &player->link, event);
    }
}

static bool operator_move(const Player *player, const Candidate *candidate, Move *move) {
    return input_link_named_move(&player->link, player->agent, candidate->id, move) ==
           NAMES_LEGAL_MOVE;
}

static size_t choose(void *context, uint32_t depth, const Candidate *candidates, size_t count,
                     size_t drawn) {
    Player *player = context;
    Turn *turn = &player->turn;
    Move move;
    (void)depth;
    for (size_t i = 0; i < count; i++) {
        if (!operator_move(player, &candidates[i], &move)) {
            return drawn;
        }
    }
    turn->candidates.count = 0;
    for (size_t i = 0; i < count; i++) {
        operator_move(player, &candidates[i], &move);
        move_distribution_add(&turn->candidates, player->options.tape, &move,
                              (Taped){candidates[i].probability, candidates[i].origin});
    }
    operator_move(player, &candidates[drawn], &turn->chosen);
    if (!move_distribution_normalise(&turn->candidates, player->options.tape) ||
        player->options.choice == CHOOSE_SAMPLE) {
        return drawn;
    }
    turn->chosen = move_distribution_choose(&turn->candidates, CHOOSE_LIKELIEST, &player->random);
    for (size_t i = 0; i < count; i++) {
        size_t index = (drawn + i) % count;
        if (operator_move(player, &candidates[index], &move) && move_equal(&move, &turn->chosen)) {
            return index;
        }
    }
    return drawn;
}

static void start_listening(Player *player) {
    uint32_t always =
        EVENT_BIT(EVENT_ERROR) | EVENT_BIT(EVENT_OPERATOR_SELECTED) | EVENT_BIT(EVENT_IMPASSE);
    uint32_t explaining = EVENT_BIT(EVENT_WRITE) | REASONS_EVENTS; /* which has EVENT_CHUNK */
    player->listener = (Listener){.context = player,
                                  .events = always | (player->options.explain ? explaining : 0),
                                  .notify = notify,
                                  .choose = choose};
    agent_add_listener(player->agent, &player->listener);
}

/* ---- Life ---- */

Player *player_new(const Model *model, const PlayerOptions *options) {
    Player *player = NEW(Player);
    player->model = model;
    player->options = *options;
    player->options.values = NULL;
    player->agent = agent_clone(model->agent);
    player->random = random_from_seed(random_derive_seed(options->seed, "player"));
    agent_seed(player->agent, options->seed);
    agent_record_arithmetic(player->agent, options->tape);
    start_listening(player);
    ParameterValues defaults = parameters_default(&model->manifest.info.parameters);
    player_set_values(player, options->values ? options->values : &defaults);
    return player;
}

static Text copy_text(const Text *text) {
    Text copy = {0};
    text_add(&copy, text_string(text));
    return copy;
}

static void unshare_lines(Lines *lines, Arena *arena) {
    ARRAY_UNSHARE(*lines);
    for (size_t i = 0; i < lines->count; i++) {
        lines->items[i] = arena_string(arena, lines->items[i]);
    }
}

Player *player_clone(const Player *player) {
    Player *clone = alloc_copy(player, sizeof *player);
    Turn *turn = &clone->turn;
    clone->agent = agent_clone(player->agent);
    start_listening(clone);
    ARRAY_UNSHARE(clone->link.legal);
    ARRAY_UNSHARE(turn->candidates);
    turn->rule = copy_text(&turn->rule);
    turn->written = copy_text(&turn->written);
    turn->emitted = copy_text(&turn->emitted);
    reasons_unshare(&turn->reasons);
    turn->lines = (Arena){0};
    unshare_lines(&turn->goals, &turn->lines);
    unshare_lines(&turn->learned, &turn->lines);
    return clone;
}

void player_free(Player *player) {
    if (!player) {
        return;
    }
    Turn *turn = &player->turn;
    agent_free(player->agent);
    ARRAY_FREE(player->link.legal);
    ARRAY_FREE(turn->candidates);
    ARRAY_FREE(turn->goals);
    ARRAY_FREE(turn->learned);
    text_free(&turn->rule);
    text_free(&turn->written);
    text_free(&turn->emitted);
    reasons_free(&turn->reasons);
    arena_free(&turn->lines);
    free(player);
}

void player_redraw(Player *player, uint64_t seed) {
    player->options.choice = CHOOSE_SAMPLE;
    player->random = random_from_seed(random_derive_seed(seed, "player"));
    agent_seed(player->agent, seed);
}

Taped player_response(const Player *player, Response response) {
    return amount_taped(player->model->manifest.info.responses[response], &player->values);
}

Agent *player_agent(Player *player) {
    return player->agent;
}

const State *player_state(const Player *player) {
    return &player->state;
}

/* ---- Showing the world ---- */

static uint32_t abilities_at(const Player *player, const ProtocolPosition *position) {
    return schedule_abilities(&player->model->manifest.schedule, &player->values, position);
}

int player_next_change(const Player *player, int horizon) {
    uint32_t now = abilities_at(player, &player->position);
    ProtocolPosition later = player->position;
    for (int moves = 1; moves <= horizon; moves++) {
        later.move++;
        later.moves_made++;
        if (abilities_at(player, &later) != now) {
            return moves;
        }
    }
    return 0;
}

static void show_abilities(Player *player) {
    const Schedule *schedule = &player->model->manifest.schedule;
    if (player->link.task && schedule->count > 0) {
        Text state = {0};
        task_print_state(player->link.task, &player->state, &state);
        schedule_see_state(schedule, &player->values, text_string(&state), &player->position);
        text_free(&state);
        input_link_show_abilities(&player->link, player->agent, schedule,
                                  abilities_at(player, &player->position));
    }
}

static void show_parameters(Player *player) {
    input_link_show_parameters(&player->link, player->agent,
                               &player->model->manifest.info.parameters, &player->values);
}

/* The tape cannot follow a number into a mechanism, so such a parameter needs real replays. */
static void apply_settings(Player *player) {
    const ParameterList *parameters = &player->model->manifest.info.parameters;
    for (int i = 0; i < parameters->count; i++) {
        const Parameter *parameter = &parameters->items[i];
        if (!parameter->sets) {
            continue;
        }
        double value = tape_pin(player->options.tape,
                                (Taped){player->values.values[i], player->values.origins[i]});
        if (parameter->type == PARAMETER_CHOICE) {
            option_read(parameter->sets, parameter->choices[(int)value], &value, NULL);
        }
        agent_set_option(player->agent, parameter->sets, value);
    }
}

void player_set_values(Player *player, const ParameterValues *values) {
    player->values = *values;
    Chunking chunking = manifest_chunking(&player->model->manifest, values);
    if (chunking != CHUNKING_AS_LOADED) {
        Settings *settings = agent_settings(player->agent);
        settings->learning = chunking == CHUNKING_OFF ? LEARN_NEVER : LEARN_ALWAYS;
        settings->bottom_only = chunking == CHUNKING_BOTTOM_UP;
    }
    apply_settings(player);
    show_parameters(player);
    show_abilities(player);
    agent_commit_input(player->agent);
}

static uint64_t special_firings(const Player *player) {
    const MentionList *names = &player->model->manifest.special_cases;
    uint64_t firings = 0;
    for (size_t i = 0; i < names->count; i++) {
        RuleId rule = agent_find_rule(player->agent, names->items[i].text);
        firings += rule ? agent_rule(player->agent, rule).firings : 0;
    }
    return firings;
}

static void show_clock(Player *player, Taped move_ms) {
    if (player->model->reads_clock) {
        input_link_show_clock(&player->link, player->agent, &player->clock, move_ms);
        agent_commit_input(player->agent);
    }
}

static void open_turn(Player *player, const LastMove *last) {
    bool solved = task_is_goal(player->link.task, &player->state, &player->goal);
    input_link_show_turn(&player->link, player->agent, &player->state, solved,
                         player->position.move, last);
    show_abilities(player);
    show_clock(player, UNTAPED(0));
    agent_commit_input(player->agent);

    Turn *turn = &player->turn;
    turn->result = (Deliberation){.depth = 1, .pace = 1, .predicted_ms = NAN};
    turn->at_start = agent_counters(player->agent);
    turn->random_at_start = agent_random(player->agent);
    turn->cost_ms = UNTAPED(0);
    turn->pace = UNTAPED(1);
    turn->special_firings_at_start = special_firings(player);
    turn->command = NO_SYMBOL;
    turn->failed = false;
    turn->candidates.count = turn->goals.count = turn->learned.count = 0;
    text_truncate(&turn->rule, 0);
    text_truncate(&turn->written, 0);
    reasons_clear(&turn->reasons);
    arena_reset(&turn->lines);
}

/* An agent that has halted starts again with empty working memory, and keeps its chunks. */
static bool revive(Player *player, Error *error) {
    if (!agent_reset(player->agent, error)) {
        return false;
    }
    ARRAY_FREE(player->link.legal);
    player->link = (InputLink){0};
    show_parameters(player);
    return true;
}

bool player_begin_trial(Player *player, const Task *task, const State *start, const State *goal,
                        Error *error) {
    if (!model_plays(player->model, task, error) ||
        (agent_halt(player->agent) != HALT_NONE && !revive(player, error))) {
        return false;
    }
    player->state = *start;
    player->goal = *goal;
    player->position.trial++;
    player->position.move = 1;
    clock_begin_trial(&player->clock);
    if (player->turn.command && player->link.task) {
        output_link_answer(player->agent, player->turn.command, "complete");
    }
    agent_drop_goals(player->agent);
    input_link_show_problem(&player->link, player->agent, task, player->position.trial, start,
                            goal);
    open_turn(player, NULL);
    return true;
}

static bool require_trial(const Player *player, Error *error) {
    return player->link.task || error_set(error, ERROR_USAGE, "no trial has begun");
}

void player_give_feedback(Player *player, bool progress) {
    player->gives_feedback = progress;
}

/* Null if the distances cannot be found. A dead end is farther than any distance. */
static const char *progress_since(const Player *player, const State *before) {
    int64_t from = task_distance(player->link.task, before, &player->goal);
    int64_t to = task_distance(player->link.task, &player->state, &player->goal);
    if (from == DISTANCE_UNKNOWN || to == DISTANCE_UNKNOWN) {
        return NULL;
    }
    if (to == from) {
        return "neither";
    }
    return to != DISTANCE_UNREACHABLE && to < from ? "closer" : "farther";
}

bool player_carry_out(Player *player, const Move *move, double time_ms, Error *error) {
    const Deliberation *result = &player->turn.result;
    State before = player->state;
    if (!require_trial(player, error) ||
        !task_apply(player->link.task, &player->state, move, error)) {
        return false;
    }
    LastMove last = {.move = *move,
                     .own = result->ending == ENDED_WITH_MOVE && move_equal(&result->move, move),
                     .time_ms = time_ms,
                     .predicted_ms = {result->predicted_ms, result->predicted_origin},
                     .cycles = result->cycles,
                     .progress = player->gives_feedback ? progress_since(player, &before) : NULL};
    clock_end_move(&player->clock, isnan(result->predicted_ms) ? UNTAPED(0) : last.predicted_ms,
                   player->options.tape);
    if (player->turn.command) {
        output_link_answer(player->agent, player->turn.command, "complete");
    }
    if (!last.own) {
        agent_drop_goals(player->agent);
    }
    player->position.move++;
    player->position.moves_made++;
    open_turn(player, &last);
    return true;
}

/* ---- Deliberating ---- */

static void update_counts(Player *player) {
    Turn *turn = &player->turn;
    Deliberation *result = &turn->result;
    Counters now = agent_counters(player->agent);
    result->decisions = (int)(now.decisions - turn->at_start.decisions);
    result->impasses = (int)(now.impasses - turn->at_start.impasses);
    result->chunks_learned = (int)(now.chunks_learned - turn->at_start.chunks_learned);
    result->chunks_fired = (int)(now.chunk_firings - turn->at_start.chunk_firings);
    result->special_case = special_firings(player) > turn->special_firings_at_start;
    result->cycles = result->decisions;
    if (player->options.cycles == CYCLES_1989) {
        result->cycles += 2 * result->impasses + 1;
    }
}

static void update_time(Player *player) {
    Turn *turn = &player->turn;
    Tape *tape = player->options.tape;
    const TimedOperators *kinds = &player->model->manifest.timed_operators;
    Taped terms[RESPONSE_COUNT];
    for (Response response = 0; response < RESPONSE_COUNT; response++) {
        terms[response] = player_response(player, response);
    }
    Taped cost_ms = turn->cost_ms;
    if (kinds->count > 0) {
        cost_ms = tape_add(tape, cost_ms,
                           clock_operators_ms(&player->clock, kinds, &player->values, tape));
        clock_itemise(&player->clock, kinds, &player->values, turn->spent);
    }
    Taped predicted = response_time_ms(tape, terms, turn->result.cycles, cost_ms, turn->pace);
    turn->result.spent_count = kinds->count;
    turn->result.cost_ms = cost_ms.value;
    turn->result.cost_scale = terms[RESPONSE_COST_SCALE].value;
    turn->result.predicted_ms = predicted.value;
    turn->result.predicted_origin = predicted.origin;
}

/* A choice among the candidates takes one random number; any other was for something else. */
static bool drew_other_lots(const Player *player, bool among_candidates) {
    Random expected = player->turn.random_at_start;
    if (among_candidates) {
        random_next(&expected);
    }
    return agent_random(player->agent).state != expected.state;
}

static void accept_move(Player *player, Symbol id, const MoveCommand *command,
                        MoveDistribution *options) {
    Turn *turn = &player->turn;
    Move move = command->move;
    bool among_candidates =
        options->count == 0 && turn->candidates.count > 0 && move_equal(&turn->chosen, &move);
    turn->result.by_hidden_chance = drew_other_lots(player, among_candidates);
    if (options->count > 0) {
        move = move_distribution_choose(options, player->options.choice, &player->random);
        MoveDistribution replaced = turn->candidates;
        turn->candidates = *options;
        *options = replaced;
    } else if (!among_candidates) {
        turn->candidates.count = 0;
        move_distribution_add(&turn->candidates, NULL, &move, UNTAPED(1));
    }
    if (player->options.explain) {
        reasons_conclude(&turn->reasons, player->agent, &player->link, id, &move);
    }
    turn->command = id;
    turn->result.ending = ENDED_WITH_MOVE;
    turn->result.move = move;
    double retrieval_ms = agent_counters(player->agent).retrieval_ms - turn->at_start.retrieval_ms;
    turn->cost_ms = retrieval_ms
                        ? tape_add(player->options.tape, command->cost_ms, UNTAPED(retrieval_ms))
                        : command->cost_ms;
    turn->pace = command->pace;
    turn->result.pace = command->pace.value;
}

static bool take_commands(Player *player, Error *error) {
    Turn *turn = &player->turn;
    MoveDistribution options = {0};
    MoveCommand command;
    Symbol id = NO_SYMBOL;
    bool ok = true;
    while (ok && !turn->command && (id = output_link_new_command(player->agent))) {
        options.count = 0;
        ok = output_link_read_command(&player->link, player->agent, id, &command, &options, error);
        if (ok && command.legal) {
            accept_move(player, id, &command, &options);
            text_truncate(&turn->emitted, 0);
            ok = output_link_read_emitted(player->agent, id, &turn->emitted, error);
        } else if (ok) {
            turn->result.illegal_attempts++;
            output_link_answer(player->agent, id, "illegal");
        }
    }
    ARRAY_FREE(options);
    return ok;
}

static Ending ending_without_move(Player *player) {
    Agent *agent = player->agent;
    int decisions = player->turn.result.decisions;
    if (agent_halt(agent) != HALT_NONE || (decisions > 0 && output_link_gives_up(agent))) {
        return ENDED_GIVING_UP;
    }
    /* One more substate would halt the agent for good. */
    if (agent_depth(agent) >= agent_settings(agent)->max_goal_depth) {
        return ENDED_STUCK;
    }
    return decisions >= player->model->manifest.info.cycle_cap ? ENDED_AT_CAP : ENDED_NOT_YET;
}

/* Brings the deliberation up to date with whatever the agent has done. Commands are read only
 * between cycles, when they are whole and the rules have seen the turn. */
static bool take_stock(Player *player, Error *error) {
    Turn *turn = &player->turn;
    if (turn->failed) {
        if (error) {
            *error = turn->failure;
        }
        return false;
    }
    if (turn->result.ending != ENDED_NOT_YET) {
        return true;
    }
    bool halted = agent_halt(player->agent) != HALT_NONE;
    bool between_cycles = agent_next_phase(player->agent) == PHASE_INPUT;
    bool begun = agent_counters(player->agent).decisions > turn->at_start.decisions;
    if (begun && (between_cycles || halted) && !take_commands(player, error)) {
        return false;
    }
    update_counts(player);
    if (!turn->command && (between_cycles || halted)) {
        turn->result.ending = ending_without_move(player);
    }
    bool goes_on = turn->result.ending == ENDED_NOT_YET;
    if (!goes_on || !player->options.tape || player->model->reads_clock) {
        update_time(player); /* a tape is spared the times that nobody reads */
    }
    if (goes_on && begun && between_cycles) {
        show_clock(player, (Taped){turn->result.predicted_ms, turn->result.predicted_origin});
    }
    return true;
}

static Deliberation describe(const Turn *turn) {
    Deliberation result = turn->result;
    if (result.ending == ENDED_WITH_MOVE) {
        result.emitted = text_string(&turn->emitted);
        result.candidates = turn->candidates.items;
        result.candidate_count = (int)turn->candidates.count;
    }
    result.rule = result.ending == ENDED_WITH_MOVE ? text_string(&turn->rule) : "";
    result.spent = turn->spent;
    result.reasons = result.ending == ENDED_WITH_MOVE ? text_string(&turn->reasons.json) : "";
    result.written = text_string(&turn->written);
    result.goals = turn->goals.items;
    result.goal_count = (int)turn->goals.count;
    result.learned = turn->learned.items;
    result.learned_count = (int)turn->learned.count;
    return result;
}

bool player_review(Player *player, Deliberation *so_far, Error *error) {
    bool ok = require_trial(player, error) && take_stock(player, error);
    *so_far = describe(&player->turn);
    return ok;
}

bool player_step(Player *player, Deliberation *so_far, Error *error) {
    return player_review(player, so_far, error) &&
           (so_far->ending != ENDED_NOT_YET ||
            (agent_run(player->agent, RUN_UNTIL_OUTPUT, 1, error) != RUN_FAILED &&
             player_review(player, so_far, error)));
}

bool player_deliberate(Player *player, Deliberation *deliberation, Error *error) {
    do {
        if (!player_step(player, deliberation, error)) {
            return false;
        }
    } while (deliberation->ending == ENDED_NOT_YET);
    return true;
}
