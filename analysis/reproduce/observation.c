/* The model runs once by itself, and then again under watch. It is deterministic, and watching
 * changes nothing, so the second run makes the moves of the first. */
#include "analysis/reproduce/observation.h"

#include "analysis/stats/summary.h"
#include "base/random.h"
#include "engine/agent/io.h"

#include <math.h>
#include <string.h>

typedef struct {
    Agent *agent;
    Observation *observation;
    int bw_levels;
} Watch;

static bool has_value(const Agent *agent, Symbol id, const char *attribute, const char *string) {
    Symbol symbol = agent_lookup(agent, id, attribute);
    return symbol &&
           symbol == agent_find_symbol(agent, (Value){.kind = VALUE_STRING, .string = string});
}

static void count_bw_levels(void *context, const Event *event) {
    Watch *watch = context;
    int levels = 0;
    for (uint32_t depth = 1; depth <= event->depth; depth++) {
        levels += has_value(watch->agent, agent_goal(watch->agent, depth).state, "name", "bw");
    }
    watch->bw_levels = levels > watch->bw_levels ? levels : watch->bw_levels;
}

static void count_labels(const Agent *agent, ObservedMove *move) {
    Symbol problem = agent_lookup(agent, agent_input_link(agent), "problem");
    for (WmeId wme = agent_next_wme(agent, problem, 0); wme;
         wme = agent_next_wme(agent, problem, wme)) {
        Symbol disk = agent_wme(agent, wme).value;
        if (has_value(agent, disk, "tower", "true")) {
            move->towers_labelled++;
            move->nested_labelled +=
                agent_lookup(agent, disk, "on") != agent_lookup(agent, disk, "at");
        }
    }
}

/* The number of consecutive disks, from disk 1 down, that are stacked together. */
static int stack_height(const View *view) {
    int height = 1;
    while (view->objects[height - 1].on == height) {
        height++;
    }
    return height;
}

int lone_subtower(const Task *task, const State *state) {
    View view;
    task_view(task, state, &view);
    int height = stack_height(&view);
    return height > 1 && view.objects[height - 1].on == NO_OBJECT ? height : 0;
}

static bool is_trial_and_error(const FreeTrial *trial, size_t index) {
    MovePart move = trial->moves.items[index].deliberation.move.parts[0];
    for (size_t back = 1; back <= index; back++) {
        MovePart earlier = trial->moves.items[index - back].deliberation.move.parts[0];
        if (earlier.object == move.object) {
            return back > 1 && earlier.from != move.to;
        }
    }
    return true;
}

static ObservedMove describe_move(const Task *task, const FreeTrial *trial, size_t index) {
    const PlayedMove *played = &trial->moves.items[index];
    const State *after = index + 1 < trial->moves.count ? &played[1].before : &trial->end;
    View view;
    task_view(task, &played->before, &view);
    int height = stack_height(&view);
    return (ObservedMove){
        .number = (int)index + 1,
        .played = played,
        .optimal = task_distance(task, after, &trial->goal) <
                   task_distance(task, &played->before, &trial->goal),
        .trial_and_error = is_trial_and_error(trial, index),
        .tower_faced = height > 1 && played->deliberation.move.parts[0].object == 0 ? height : 0};
}

static void watch_move(void *context, const Session *session, const SessionMove *made) {
    Watch *watch = context;
    Observation *observation = watch->observation;
    if (made->made) {
        const FreeTrial *trial = &observation->trials.items[session->at.stage];
        ObservedMove move = describe_move(observation->task, trial, session->at.move);
        move.trial = session->stage->number;
        move.bw_levels = watch->bw_levels;
        count_labels(watch->agent, &move);
        ARRAY_PUSH(observation->moves, move);
    }
    watch->bw_levels = 0;
}

static bool watch_run(const Model *model, const PlayerOptions *options, Observation *observation,
                      Error *error) {
    const ModelInfo *info = model_info(model);
    Itinerary itinerary;
    Session session = {
        .itinerary = &itinerary, .player = player_new(model, options), .stops_at_loops = true};
    Watch watch = {.agent = player_agent(session.player), .observation = observation};
    Listener listener = {
        .context = &watch, .events = EVENT_BIT(EVENT_OPERATOR_SELECTED), .notify = count_bw_levels};
    agent_add_listener(watch.agent, &listener);
    session.observer = (SessionObserver){.deliberated = watch_move, .context = &watch};
    bool ok = itinerary_of_problems(&itinerary, observation->task, info->trials, info->trial_count,
                                    0, error) &&
              session_run(&session, NULL, error);
    session_free(&session);
    itinerary_free(&itinerary);
    return ok;
}

bool observe(const char *model, const char *assignment, const Task *task, CycleCount cycles,
             Observation *observation, Error *error) {
    *observation = (Observation){.model = model, .task = task};
    Model *opened = model_open(model, error);
    if (!opened) {
        return false;
    }
    const ModelInfo *info = model_info(opened);
    ParameterValues values = parameters_default(&info->parameters);
    PlayerOptions options = {.values = &values, .seed = DEFAULT_SEED, .cycles = cycles};
    bool ok = (!assignment || parameters_assign(&values, &info->parameters, assignment, error)) &&
              free_run(opened, &options, task, info->trials, info->trial_count, 0, NULL,
                       &observation->trials, error) &&
              watch_run(opened, &options, observation, error);
    model_close(opened);
    return ok;
}

void observation_free(Observation *observation) {
    free_trials_free(&observation->trials);
    ARRAY_FREE(observation->moves);
}

const ObservedMove *observation_first_recursion(const Observation *observation) {
    for (size_t i = 0; i < observation->moves.count; i++) {
        const ObservedMove *move = &observation->moves.items[i];
        if (move->bw_levels >= 2 && move->bw_levels == move->tower_faced - 1) {
            return move;
        }
    }
    return NULL;
}

double observation_cycle_sd(const Observation *observation, int trial) {
    const FreeTrial *played = &observation->trials.items[trial - 1];
    double *cycles = NEW_ARRAY(double, played->moves.count + 1);
    for (size_t i = 0; i < played->moves.count; i++) {
        cycles[i] = played->moves.items[i].deliberation.cycles;
    }
    Quantity sd = summary_sd(cycles, played->moves.count);
    free(cycles);
    return sd.defined ? sd.value : NAN;
}
