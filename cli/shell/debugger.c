#include "cli/shell/debugger.h"

#include "cli/console.h"
#include "cli/shell/tour.h"
#include "engine/commands/describe.h"
#include "engine/commands/request.h"
#include "models/goal_stack.h"

#include <string.h>

enum { GAP_BETWEEN_BOARDS = 6 };

struct Debugger {
    Interpreter *interpreter;
    Agent *plain_agent; /* without a model; with one, where the interpreter waits during `goto` */
    Tour tour;          /* has no player without a model */
    bool running;
};

static Debugger *require_model(const Request *request) {
    Debugger *debugger = request->host;
    if (!debugger->tour.session.player) {
        request_fail(request, NULL, "there is no puzzle; start the shell with a model to have one");
        return NULL;
    }
    return debugger;
}

static RunOutcome run_tour(void *context, RunUnit unit, uint64_t count, Error *error) {
    Debugger *debugger = context;
    debugger->running = true;
    RunOutcome outcome = tour_run(&debugger->tour, unit, count, error);
    debugger->running = false;
    return outcome;
}

static bool run_move(Request *request) {
    return require_model(request) && request_forward(request, "run --output", 0);
}

static bool run_step(Request *request) {
    static const char *const units[] = {"decisions", "phases", "elaborations", "moves", NULL};
    static const char *const commands[] = {"run -d", "run -p", "run -e", "move"};
    Word *words = request->operands.items;
    if (request->operands.count == 2 && word_is_integer(&words[0])) { /* step 2 phases */
        Word count = words[0];
        words[0] = words[1];
        words[1] = count;
    }
    const Word *word = request_operand(request, 0);
    bool has_unit = word && !word_is_integer(word);
    size_t unit = 0;
    return (!has_unit || request_choice(request, word, units, &unit)) &&
           request_forward(request, commands[unit], has_unit);
}

static bool run_break(Request *request) {
    return request_forward(request, "production break", 0);
}

static bool run_stack(Request *request) {
    const Debugger *debugger = request->host;
    if (!debugger->tour.session.player) {
        return request_forward(request, "print --stack", 0);
    }
    const Agent *agent = request->agent;
    Text out = {0};
    for (uint32_t depth = 1; depth <= agent_depth(agent); depth++) {
        GoalInfo goal = agent_goal(agent, depth);
        add_decision(&out, agent, depth, goal.state, goal.impasse, true);
        if (goal.selected) {
            text_add_char(&out, '\n');
            add_decision(&out, agent, depth, goal.selected, IMPASSE_NONE, false);
        }
        text_add(&out, "    # ");
        goal_describe(agent, depth, goal.selected, &out);
        text_add_char(&out, '\n');
    }
    say_text(request->interpreter, &out);
    return true;
}

static void draw(const char *title, const Task *task, const State *state, Text *out) {
    text_add(out, title);
    task_print_state(task, state, out);
    text_add_char(out, '\n');
    if (!state->partial) {
        task_draw(task, state, out);
    }
}

static const char *after_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

static void add_side_by_side(const char *left, const char *right, Text *out) {
    size_t width = 0;
    for (const char *line = left; *line; line = after_line(line)) {
        width = strcspn(line, "\n") > width ? strcspn(line, "\n") : width;
    }
    for (; *left || *right; left = after_line(left), right = after_line(right)) {
        text_addf(out, "%-*.*s%.*s\n", *right ? (int)width + GAP_BETWEEN_BOARDS : 0,
                  (int)strcspn(left, "\n"), left, (int)strcspn(right, "\n"), right);
    }
}

static void show_board(const Debugger *debugger) {
    const Tour *tour = &debugger->tour;
    const Stage *stage = tour->session.stage;
    Text out = {0};
    Text now = {0};
    Text goal = {0};
    text_addf(&out, "%s%s%s, ", model_info(tour->choice->model)->name,
              tour->itinerary->subject ? " following " : "",
              tour->itinerary->subject ? tour->itinerary->subject : "");
    tour_add_position(tour, &out);
    text_add(&out, "\n\n");
    draw("Now: ", stage->task, player_state(tour->session.player), &now);
    draw("Goal: ", stage->task, &stage->goal, &goal);
    add_side_by_side(now.bytes, goal.bytes, &out);
    say_text(debugger->interpreter, &out);
    text_free(&now);
    text_free(&goal);
}

static bool run_board(Request *request) {
    if (!require_model(request)) {
        return false;
    }
    show_board(request->host);
    return true;
}

static bool explain_move(Request *request) {
    const Debugger *debugger = require_model(request);
    if (!debugger) {
        return false;
    }
    const Text *explanation = &debugger->tour.explanation;
    say(request->interpreter, "%s",
        explanation->length ? explanation->bytes : "No move has been made yet; `move` makes one.");
    return true;
}

static bool run_explain(Request *request) {
    const Debugger *debugger = request->host;
    bool of_move = request->operands.count == 0 && debugger->tour.explanation.length > 0;
    return of_move ? explain_move(request) : explain_decision(request);
}

static void tell(void *context, const char *line) {
    const Debugger *debugger = context;
    say(debugger->interpreter, "%s", line);
}

/* The interpreter looks away meanwhile, so nothing is traced. */
static bool travel(Debugger *debugger, bool restarts, Waypoint waypoint, Error *error) {
    Tour *tour = &debugger->tour;
    interpreter_set_agent(debugger->interpreter, debugger->plain_agent);
    tour->narrator.tell = NULL;
    bool arrived = (!restarts || tour_restart(tour, error)) && tour_forward(tour, waypoint, error);
    tour->narrator.tell = tell;
    interpreter_set_agent(debugger->interpreter, player_agent(tour->session.player));
    if (arrived) {
        show_board(debugger);
    }
    return arrived;
}

static bool travel_as_asked(const Request *request, bool restarts, Waypoint waypoint) {
    Debugger *debugger = request->host;
    if (debugger->running) {
        return request_fail(request, NULL, "the agent is running");
    }
    if (restarts) {
        say(request->interpreter,
            "Starting again with the model as it was loaded: no added rules, no breakpoints.");
    }
    return travel(debugger, restarts, waypoint, request->error);
}

static bool run_goto(Request *request) {
    const Debugger *debugger = require_model(request);
    if (!debugger) {
        return false;
    }
    const Tour *tour = &debugger->tour;
    const Word *last = &ARRAY_LAST(request->operands);
    int64_t trial = tour->session.stage->number;
    int64_t move = 0;
    Waypoint to;
    if ((last != request->operands.items &&
         !request_integer(request, request->operands.items, 0, INT_MAX, &trial)) ||
        !request_integer(request, last, 0, INT_MAX, &move) ||
        !itinerary_find(tour->itinerary, (int)trial, (int)move, &to, request->error)) {
        return false;
    }
    bool ahead = to.stage > tour->session.at.stage ||
                 (to.stage == tour->session.at.stage && to.move > tour->session.at.move);
    return travel_as_asked(request, !ahead, to);
}

static bool run_init(Request *request) {
    return travel_as_asked(request, true, (Waypoint){0});
}

static bool refuse_removal(Request *request) {
    return request_fail(request, NULL, "elements cannot be removed while a puzzle is attached");
}

/* The first rows replace commands that would part a model from its puzzle. */
enum { VERBS_FOR_MODELS_ONLY = 2 };

static const Verb verbs[] = {
    {.name = "soar init", run_init, EFFECT_ACTS, 0, 0, "", "Go back to the first move"},
    {.name = "wm remove", refuse_removal, EFFECT_ACTS, 0, MANY, "", NULL},
    {.name = "step",
     run_step,
     EFFECT_ACTS,
     0,
     2,
     "[phase|elaboration|decision|move] [COUNT]",
     "Run one decision, or so many phases, elaborations, decisions or moves"},
    {.name = "move", run_move, EFFECT_ACTS, 0, 1, "[COUNT]", "Run until the model has made a move"},
    {.name = "goto",
     run_goto,
     EFFECT_ACTS,
     1,
     2,
     "[TRIAL] MOVE",
     "Go forward or back to just before a move"},
    {.name = "break",
     run_break,
     EFFECT_SHOWS,
     0,
     MANY,
     "[--clear] [RULE]...",
     "Stop a run when a rule matches, before it fires; or list such rules"},
    {.name = "board", run_board, EFFECT_SHOWS, 0, 0, "", "Draw the puzzle and its goal"},
    {.name = "stack", run_stack, EFFECT_SHOWS, 0, 0, "", "Show the goal stack"},
    {.name = "explain",
     run_explain,
     EFFECT_SHOWS,
     0,
     1,
     "[RULE]",
     "Say which rules made the last move or decision, or how a chunk was learned"},
    {.name = "explain move",
     explain_move,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "Say which rules and chunks made the last move"},
    {0},
};

static Debugger *create(uint64_t seed, bool has_model) {
    Debugger *debugger = NEW(Debugger);
    Host host = console_host(seed);
    host.context = debugger;
    host.verbs = verbs + (has_model ? 0 : VERBS_FOR_MODELS_ONLY);
    host.run = has_model ? run_tour : NULL;
    host.has_input = has_model;
    debugger->plain_agent = agent_new();
    agent_seed(debugger->plain_agent, seed);
    agent_settings(debugger->plain_agent)->explain_chunks = true;
    agent_settings(debugger->plain_agent)->semantic.explain = true;
    debugger->interpreter = interpreter_new(debugger->plain_agent, &host);
    debugger->tour.interrupt = host.interrupt;
    return debugger;
}

Debugger *debugger_new(uint64_t seed) {
    return create(seed, false);
}

Debugger *debugger_with_model(const ModelChoice *choice, const Itinerary *itinerary,
                              Waypoint waypoint, Error *error) {
    Debugger *debugger = create(choice->seed, true);
    debugger->tour.choice = choice;
    debugger->tour.itinerary = itinerary;
    debugger->tour.narrator.context = debugger;
    const ModelInfo *info = model_info(choice->model);
    for (const ModelSource *file = info->sources; file < info->sources + info->source_count;
         file++) {
        interpreter_remember_file(debugger->interpreter, file->name, file->text, file->length);
    }
    if (!travel(debugger, true, waypoint, error)) {
        debugger_free(debugger);
        return NULL;
    }
    return debugger;
}

void debugger_free(Debugger *debugger) {
    if (debugger) {
        interpreter_free(debugger->interpreter);
        tour_free(&debugger->tour);
        agent_free(debugger->plain_agent);
        free(debugger);
    }
}

Interpreter *debugger_interpreter(Debugger *debugger) {
    return debugger->interpreter;
}
