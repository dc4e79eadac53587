/* Running the agent, and the `soar` and `stats` commands. */
#include "engine/agent/io.h"
#include "engine/commands/session.h"

#include <inttypes.h>
#include <time.h>

static const char *const phase_names[] = {"input", "proposal", "decision", "apply", "output", NULL};

static RunOutcome advance(const Request *request, RunUnit unit, uint64_t count) {
    const Host *host = &request->interpreter->host;
    return host->run ? host->run(host->context, unit, count, request->error)
                     : agent_run(request->agent, unit, count, request->error);
}

static RunOutcome run_until_outputs(const Request *request, uint64_t count) {
    uint32_t patience = request->interpreter->settings.max_nil_output_cycles;
    RunOutcome outcome = RUN_OUTPUT;
    for (uint64_t i = 0; i < count && outcome == RUN_OUTPUT; i++) {
        outcome = advance(request, RUN_UNTIL_OUTPUT, patience);
    }
    return outcome;
}

static RunOutcome run_until_goal_ends(const Request *request) {
    const Agent *agent = request->agent;
    uint32_t depth = agent_depth(agent);
    Symbol state = agent_goal(agent, depth).state;
    RunOutcome outcome = RUN_COUNT_REACHED;
    while (outcome == RUN_COUNT_REACHED && !interrupted(request->interpreter) &&
           agent_depth(agent) >= depth && agent_goal(agent, depth).state == state) {
        outcome = advance(request, RUN_PHASES, 1);
    }
    return outcome;
}

/* As in Soar, `soar stop` lets the cycle end and the next one reach the stop phase. */
static RunOutcome run_decisions(const Request *request, uint64_t count) {
    Agent *agent = request->agent;
    uint64_t before = agent_counters(agent).decisions;
    RunOutcome outcome = advance(request, RUN_DECISIONS, count);
    if (outcome != RUN_INTERRUPTED || !request->interpreter->stop_asked) {
        return outcome;
    }
    uint64_t left = count - (agent_counters(agent).decisions - before);
    uint64_t wanted = agent_next_phase(agent) == PHASE_DECIDE ? 2 : 1;
    outcome = left > 0 ? advance(request, RUN_DECISIONS, wanted < left ? wanted : left) : outcome;
    return outcome == RUN_COUNT_REACHED ? RUN_INTERRUPTED : outcome;
}

static RunOutcome run_as_asked(const Request *request, int64_t count) {
    uint64_t units = count < 0 ? 1 : (uint64_t)count;
    if (request_switch(request, 'g')) {
        return run_until_goal_ends(request);
    }
    if (request_switch(request, 'o')) {
        return run_until_outputs(request, units);
    }
    if (request_switch(request, 'e') || request_switch(request, 'p')) {
        return advance(request, request_switch(request, 'e') ? RUN_ELABORATIONS : RUN_PHASES,
                       units);
    }
    return run_decisions(request,
                         count >= 0 || request_switch(request, 'd') ? units : RUN_FOR_EVER);
}

static void summarise_run(const Request *request, Counters before, RunOutcome outcome) {
    static const char *const halts[] = {
        [HALT_NONE] = "",
        [HALT_PLAIN] = " The agent has halted.",
        [HALT_SUCCEEDED] = " The agent has succeeded.",
        [HALT_FAILED] = " The agent has failed.",
        [HALT_LIMIT] = " The agent has halted at a limit.",
    };
    Counters after = agent_counters(request->agent);
    uint64_t decisions = after.decisions - before.decisions;
    uint64_t firings = after.firings - before.firings;
    uint64_t chunks = after.chunks_learned - before.chunks_learned;
    Text line = {0};
    text_addf(&line, "--> %" PRIu64 " decision cycle%s executed. %" PRIu64 " rule%s fired.",
              decisions, plural_ending(decisions), firings, plural_ending(firings));
    if (chunks > 0) {
        text_addf(&line, " %" PRIu64 " new rule%s learned.", chunks, plural_ending(chunks));
    }
    text_add(&line, halts[agent_halt(request->agent)]);
    if (outcome == RUN_INTERRUPTED || request_switch(request, 'p') ||
        request_switch(request, 'e')) {
        text_addf(&line, " %s the %s phase.",
                  outcome == RUN_INTERRUPTED ? "Interrupted; next is" : "Next is",
                  phase_names[agent_next_phase(request->agent)]);
    }
    say_text(request->interpreter, &line);
}

/* A run that passes a limit is reported here and is no mistake in the file, which may go on. */
bool run_agent(Request *request, RunOutcome (*run)(const Request *, int64_t), int64_t count) {
    Interpreter *interpreter = request->interpreter;
    if (interpreter->running) {
        return request_fail(request, NULL, "the agent is already running");
    }
    review_vocabulary(interpreter);
    trace_subscribe(interpreter);
    string_map_free(&interpreter->reports_at);
    Counters before = agent_counters(request->agent);
    bool was_halted = agent_halt(request->agent) != HALT_NONE;
    clock_t started = clock();
    interpreter->stop_asked = false;
    interpreter->running = true;
    RunOutcome outcome = run(request, count);
    interpreter->running = false;
    interpreter->run_time_s += (double)(clock() - started) / CLOCKS_PER_SEC;
    if (outcome == RUN_FAILED) {
        finish_line(interpreter);
        error_locate(request->error, request->file, request->name->line, request->name->column);
        report_failed_run(interpreter, request->error);
    } else if (was_halted) {
        say(interpreter, "The agent has halted; `soar init` starts it again.");
    } else if (interpreter->typed || trace_shows_decisions(&interpreter->trace)) {
        summarise_run(request, before, outcome);
    }
    return true;
}

static bool run_run(Request *request) {
    const Word *word = request_operand(request, 0);
    int64_t count = -1;
    return (!word || request_integer(request, word, 0, INT64_MAX, &count)) &&
           run_agent(request, run_as_asked, count);
}

static bool run_init(Request *request) {
    if (!agent_reset(request->agent, request->error)) {
        return false;
    }
    request->interpreter->run_time_s = 0;
    confirm(request->interpreter, "Agent reinitialized.");
    return true;
}

static bool run_stop(Request *request) {
    if (request->interpreter->running && !request->interpreter->stop_asked) {
        request->interpreter->stop_asked = true;
        agent_request_stop(request->agent);
    }
    return true;
}

static bool run_version(Request *request) {
    say(request->interpreter, "Subtower %s, which follows Soar 9.6.3", SUBTOWER_VERSION);
    return true;
}

static bool set_stop_phase(Request *request) {
    Settings *settings = agent_settings(request->agent);
    const Word *word = request_operand(request, 0);
    size_t phase = settings->stop_phase;
    if (word && !request_choice(request, word, phase_names, &phase)) {
        return false;
    }
    settings->stop_phase = (Phase)phase;
    return tell_setting(request, phase_names[phase]);
}

static bool set_max_memory(Request *request) {
    Settings *settings = agent_settings(request->agent);
    const Word *word = request_operand(request, 0);
    int64_t bytes = (int64_t)settings->max_memory_bytes;
    if (word && !request_integer(request, word, 1, INT64_MAX, &bytes)) {
        return false;
    }
    settings->max_memory_bytes = (uint64_t)bytes;
    return tell_setting(request, arena_format(request->arena, "%" PRId64, bytes));
}

static bool set_max_decision_time(Request *request) {
    for (size_t i = 0; i < request->operands.count; i++) {
        if (strcmp(request->operands.items[i].text, "0") != 0) {
            request_warn(request, &request->operands.items[i],
                         "max-dc-time is ignored, since no run depends on the clock");
        }
    }
    return true;
}

static bool run_soar(Request *request) {
    Agent *agent = request->agent;
    RuleList rules = rules_of_kinds(agent, ALL_KINDS & ~KIND_BIT(RULE_JUSTIFICATION));
    run_version(request);
    show_value(request, "Number of rules", "%zu", rules.count);
    show_value(request, "Decisions", "%" PRIu64, agent_counters(agent).decisions);
    show_value(request, "Elaborations", "%" PRIu64, agent_counters(agent).elaborations);
    show_value(request, "Current number of states", "%u", agent_depth(agent));
    show_value(request, "Next phase", "%s", phase_names[agent_next_phase(agent)]);
    show_value(request, "stop-phase", "%s", phase_names[agent_settings(agent)->stop_phase]);
    show_value(request, "max-memory-usage", "%" PRIu64, agent_settings(agent)->max_memory_bytes);
    show_settings(request, "soar");
    ARRAY_FREE(rules);
    return true;
}

static bool run_stats(Request *request) {
    if (request_switch(request, 'l')) {
        return show_learning_statistics(request);
    }
    Interpreter *interpreter = request->interpreter;
    const Agent *agent = request->agent;
    if (request_switch(request, 'd')) {
        say(interpreter, "%" PRIu64, agent_counters(agent).decisions);
        return true;
    }
    if (request_switch(request, 'm') || request_switch(request, 'r')) {
        say(interpreter, "%zu bytes of memory in use", agent_memory_bytes(agent));
        return true;
    }
    if (request->switches.count > 0 && !request_switch(request, 's')) {
        request_warn(request, NULL, "statistics are not kept for single cycles");
        return true;
    }
    RuleCounts rules = count_rules(agent);
    Counters counters = agent_counters(agent);
    say(interpreter, "%zu productions (%zu default, %zu user, %zu chunks)\n   + %zu justifications",
        rules.of[RULE_DEFAULT] + rules.of[RULE_USER] + rules.of[RULE_CHUNK], rules.of[RULE_DEFAULT],
        rules.of[RULE_USER], rules.of[RULE_CHUNK], rules.of[RULE_JUSTIFICATION]);
    if (interpreter->settings.timers) {
        say(interpreter, "Kernel CPU Time: %.3f sec.", interpreter->run_time_s);
    }
    say(interpreter, "%" PRIu64 " decisions", counters.decisions);
    say(interpreter, "%" PRIu64 " elaboration cycles", counters.elaborations);
    say(interpreter, "%" PRIu64 " production firings", counters.firings);
    say(interpreter, "%" PRIu64 " impasses", counters.impasses);
    say(interpreter, "%" PRIu64 " wme changes (%" PRIu64 " additions, %" PRIu64 " removals)",
        counters.wmes_added + counters.wmes_removed, counters.wmes_added, counters.wmes_removed);
    say(interpreter, "WM size: %" PRIu64 " current, %" PRIu64 " maximum",
        counters.wmes_added - counters.wmes_removed, counters.most_wmes);
    return true;
}

static bool run_time(Request *request) {
    struct timespec start;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    bool done = dispatch(request->interpreter, request->file, request->operands.items,
                         request->operands.count, request->arena, request->error);
    if (!done) {
        return false;
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    say(request->interpreter, "(%gs) real",
        (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec));
    return true;
}

static bool run_internal_symbols(Request *request) {
    static const struct {
        ValueKind kind;
        const char *heading;
    } groups[] = {{VALUE_STRING, "Symbolic Constants"},
                  {VALUE_INTEGER, "Integer Constants"},
                  {VALUE_FLOAT, "Floating-Point Constants"},
                  {VALUE_IDENTIFIER, "Identifiers"}};
    SymbolList symbols = agent_all_symbols(request->agent);
    Text out = {0};
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        text_addf(&out, "--- %s: ---\n", groups[group].heading);
        for (size_t i = 0; i < symbols.count; i++) {
            if (agent_value(request->agent, symbols.items[i]).kind == groups[group].kind) {
                add_symbol(&out, request->agent, symbols.items[i]);
                text_add_char(&out, '\n');
            }
        }
    }
    say_text(request->interpreter, &out);
    ARRAY_FREE(symbols);
    return true;
}

const Verb run_verbs[] = {
    {.name = "run",
     run_run,
     EFFECT_ACTS,
     0,
     1,
     "[COUNT]",
     "Run until the agent stops, or for so many decisions or other units",
     "d:decision p:phase e:elaboration o:output g:goal s:self u:update n:noupdate i:interleave="},
    {.name = "stats",
     run_stats,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "Count the rules, decisions and firings",
     "d:decision s:system l:learning m:memory r:rete M:max R:reset t:track T:stop-track c:cycle "
     "C:cycle-csv "
     "S:sort="},
    {.name = "debug", show_group_help, EFFECT_SHOWS, 0, 0, "", "Time a command, or list symbols"},
    {.name = "debug time", run_time, EFFECT_DEFINES, 1, MANY, "COMMAND...", "Time a command"},
    {.name = "debug internal-symbols",
     run_internal_symbols,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "List the constants and identifiers that the agent holds"},
    {.name = "soar",
     run_soar,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "Start again, stop, and set the limits of a run"},
    {.name = "soar init",
     run_init,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "Empty working memory and the counters; keep rules and chunks"},
    {.name = "soar stop", run_stop, EFFECT_SHOWS, 0, 0, "", "End the current run", "s:self"},
    {.name = "soar version", run_version, EFFECT_SHOWS, 0, 0, "", "Show the version"},
    {.name = "soar stop-phase",
     set_stop_phase,
     EFFECT_DEFINES,
     0,
     1,
     "[input|proposal|decision|apply|output]",
     "The phase before which a run of decisions ends"},
    AGENT_SETTING("soar max-elaborations", count, max_elaborations, "[N]",
                  "Waves of firings after which a phase is ended"),
    AGENT_SETTING("soar max-goal-depth", count, max_goal_depth, "[N]",
                  "Depth of no-change impasses at which the agent halts"),
    AGENT_SETTING("soar max-tie-depth", count, max_tie_depth, "[N]",
                  "Depth of other impasses at which the agent halts"),
    AGENT_SETTING("soar max-matches", count, max_matches, "[N]",
                  "Partial matches at which the agent halts"),
    {.name = "soar max-memory-usage",
     set_max_memory,
     EFFECT_DEFINES,
     0,
     1,
     "[BYTES]",
     "Memory at which the agent halts"},
    SESSION_SETTING("soar max-nil-output-cycles", count, max_nil_output_cycles, "[N]",
                    "Decisions without output after which `run --output` ends"),
    SESSION_SETTING("soar max-gp", count, max_gp, "[N]", "Rules that one `gp` may make"),
    AGENT_SETTING("soar wait-snc", flag, wait_on_state_no_change, "[on|off]",
                  "Wait instead of making a state no-change impasse"),
    SESSION_SETTING("soar timers", flag, timers, "[on|off]", "Show processor time in `stats`"),
    {.name = "soar max-dc-time", set_max_decision_time, EFFECT_DEFINES, 0, 2, "[N]", NULL},
    UNUSED_SETTING("soar keep-all-top-oprefs"),
    {0},
};
