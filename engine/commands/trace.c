/* Turns the agent's events into the trace, and the `trace` command that selects them. */
#include "engine/agent/io.h"
#include "engine/commands/session.h"

#include <inttypes.h>

enum {
    SHOW_USER = KIND_BIT(RULE_USER),
    SHOW_DEFAULT = KIND_BIT(RULE_DEFAULT),
    SHOW_CHUNKS = KIND_BIT(RULE_CHUNK),
    SHOW_JUSTIFICATIONS = KIND_BIT(RULE_JUSTIFICATION),
    SHOW_DECISIONS = 1 << 4,
    SHOW_PHASES = 1 << 5,
    SHOW_REMOVALS = 1 << 6,
    SHOW_WMES = 1 << 7,
    SHOW_PREFERENCES = 1 << 8,
    SHOW_BACKTRACES = 1 << 9,
    SHOW_CHOICES = 1 << 10,
    SHOW_CHUNK_WARNINGS = 1 << 14,
    HIGHEST_LEVEL = 5,
};

static const struct {
    char letter;
    int level; /* the lowest that shows it; 0 for none */
    uint32_t bits;
    const char *name; /* null for a combination */
} topics[] = {
    {'d', 1, SHOW_DECISIONS, "decisions"},
    {'p', 2, SHOW_PHASES, "phases"},
    {'g', 2, SHOW_REMOVALS, "gds"},
    {'u', 3, SHOW_USER, "user"},
    {'D', 3, SHOW_DEFAULT, "default"},
    {'c', 3, SHOW_CHUNKS, "chunks"},
    {'j', 3, SHOW_JUSTIFICATIONS, "justifications"},
    {'w', 4, SHOW_WMES, "wmes"},
    {'r', 5, SHOW_PREFERENCES, "preferences"},
    {'b', 0, SHOW_BACKTRACES, "backtracing"},
    {'i', 0, SHOW_CHOICES, "indifferent-selection"},
    {'C', 0, SHOW_CHUNK_WARNINGS, "chunk-warnings"},
    {'o', 0, SHOW_REMOVALS, NULL},
    {'P', 0, ALL_KINDS, NULL},
    {'A', 0, ALL_KINDS | SHOW_PREFERENCES, NULL},
};

static const char *const learning_levels[] = {"noprint", "print", "fullprint", NULL};

void trace_start(Trace *trace) {
    trace->shown = SHOW_DECISIONS;
}

bool trace_shows_decisions(const Trace *trace) {
    return trace->shown & SHOW_DECISIONS;
}

static size_t trace_choice(void *context, uint32_t depth, const Candidate *candidates, size_t count,
                           size_t drawn) {
    Interpreter *interpreter = context;
    bool shown = interpreter->trace.shown & SHOW_CHOICES && interpreter->settings.output_enabled;
    for (size_t i = 0; shown && i < count; i++) {
        Text line = {0};
        text_addf(&line, "Candidate at depth %u: ", depth);
        add_operator(&line, interpreter->agent, candidates[i].id);
        text_addf(&line, " = %f (%.2f%%)", candidates[i].value, 100 * candidates[i].probability);
        say_text(interpreter, &line);
    }
    return impose_selection(interpreter, candidates, count, drawn);
}

void trace_subscribe(Interpreter *interpreter) {
    const Trace *trace = &interpreter->trace;
    const struct {
        bool wanted;
        uint32_t events;
    } needs[] = {
        {true, EVENT_BIT(EVENT_WRITE) | EVENT_BIT(EVENT_WARNING) | EVENT_BIT(EVENT_ERROR)},
        {trace->shown & SHOW_DECISIONS || interpreter->selected,
         EVENT_BIT(EVENT_OPERATOR_SELECTED) | EVENT_BIT(EVENT_IMPASSE)},
        {trace->shown & SHOW_PHASES || interpreter->settings.auto_reduce, EVENT_BIT(EVENT_PHASE)},
        {trace->shown & SHOW_REMOVALS, EVENT_BIT(EVENT_STATE_REMOVED)},
        {trace->shown & ALL_KINDS || trace->any_watched,
         EVENT_BIT(EVENT_FIRING) | EVENT_BIT(EVENT_RETRACTION)},
        {trace->shown & SHOW_WMES || trace->filters.count,
         EVENT_BIT(EVENT_WME_ADDED) | EVENT_BIT(EVENT_WME_REMOVED)},
        {trace->shown & SHOW_PREFERENCES,
         EVENT_BIT(EVENT_PREFERENCE_ADDED) | EVENT_BIT(EVENT_PREFERENCE_REMOVED)},
        {trace->shown & (SHOW_BACKTRACES | SHOW_CHUNK_WARNINGS) || trace->learning ||
             interpreter->settings.interrupt_on_warning,
         EVENT_BIT(EVENT_CHUNK) | EVENT_BIT(EVENT_JUSTIFICATION)},
    };
    interpreter->listener.events = 0;
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        interpreter->listener.events |= needs[i].wanted ? needs[i].events : 0;
    }
    interpreter->listener.choose =
        trace->shown & SHOW_CHOICES || interpreter->selected ? trace_choice : NULL;
}

/* Soar leaves a trace line open, so rules begin their text with a line break. Here the line is
 * closed at once, and that line break is then left out. */
static void trace_write(Interpreter *interpreter, const Event *event) {
    const SessionSettings *settings = &interpreter->settings;
    bool silenced = event->channel > 0 && event->channel < LOG_CHANNELS &&
                    settings->silent_channels[event->channel];
    if (settings->agent_writes && !silenced && event->text[0]) {
        const char *text = event->text + (interpreter->after_trace_line && event->text[0] == '\n');
        interpreter->after_trace_line = false;
        emit(interpreter, text, strlen(text));
    }
}

static void describe_decision(const Interpreter *interpreter, const Event *event, Text *line) {
    bool is_state = event->kind == EVENT_IMPASSE;
    text_addf(line, "%6" PRIu64 ": ", agent_counters(interpreter->agent).decisions);
    add_decision(line, interpreter->agent, event->depth, is_state ? event->state : event->symbol,
                 event->impasse, is_state);
}

static bool traces_rule(const Interpreter *interpreter, RuleId rule) {
    RuleInfo info = agent_rule(interpreter->agent, rule);
    size_t watched = 0;
    string_map_get(&interpreter->trace.watched_rules, info.name, &watched);
    return watched || (interpreter->trace.shown & KIND_BIT(info.kind));
}

static void describe_firing(const Interpreter *interpreter, const Event *event, Text *line) {
    if (traces_rule(interpreter, event->rule)) {
        text_addf(line, "%s %s", event->kind == EVENT_FIRING ? "Firing" : "Retracting",
                  agent_rule(interpreter->agent, event->rule).name);
        add_wmes(line, interpreter->agent, event->wmes, event->wme_count,
                 interpreter->trace.detail);
    }
}

static bool passes_filter(const Agent *agent, const WmeFilter *filter, const Event *event) {
    WmeInfo info = agent_wme(agent, event->wme);
    const Symbol symbols[FIELD_COUNT] = {info.id, info.attribute, info.value};
    bool passes = event->kind == EVENT_WME_ADDED ? filter->adds : filter->removes;
    Text text = {0};
    for (int field = 0; passes && field < FIELD_COUNT; field++) {
        text_truncate(&text, 0);
        add_symbol(&text, agent, symbols[field]);
        passes = !strcmp(filter->fields[field], "*") || !strcmp(filter->fields[field], text.bytes);
    }
    text_free(&text);
    return passes;
}

static void describe_change(const Interpreter *interpreter, const Event *event, Text *line) {
    const Trace *trace = &interpreter->trace;
    bool shown = trace->filters.count == 0 && (trace->shown & SHOW_WMES);
    for (size_t i = 0; i < trace->filters.count && !shown; i++) {
        shown = passes_filter(interpreter->agent, &trace->filters.items[i], event);
    }
    if (shown) {
        text_add(line, event->kind == EVENT_WME_ADDED ? "=>WM: " : "<=WM: ");
        add_wme(line, interpreter->agent, event->wme);
    }
}

static void describe_preference(const Agent *agent, const Event *event, Text *line) {
    WmeInfo element = agent_wme(agent, event->wme);
    text_add(line, event->kind == EVENT_PREFERENCE_ADDED ? "+ (" : "- (");
    add_triple(line, agent, element.id, element.attribute, element.value);
    text_addf(line, " %s", preference_sign(event->preference));
    if (event->preference >= PREFERENCE_BETTER) {
        text_add_char(line, ' ');
        add_symbol(line, agent, event->symbol);
    }
    text_add(line, event->o_supported ? " :O)" : ")");
    if (event->rule) {
        text_addf(line, " (%s)", agent_rule(agent, event->rule).name);
    }
}

static void describe_learning(const Interpreter *interpreter, const Event *event, Text *line) {
    const Agent *agent = interpreter->agent;
    text_addf(line, "Learning new %s %s", event->kind == EVENT_CHUNK ? "rule" : "justification",
              agent_rule(agent, event->rule).name);
    if (event->kind == EVENT_JUSTIFICATION && event->text) {
        text_addf(line, " (no chunk: %s)", event->text);
    }
    text_add_char(line, '\n');
    if (interpreter->trace.learning == 2) {
        add_rule_text(line, agent, event->rule, LAYOUT_GROUPED);
    }
    if (interpreter->trace.shown & SHOW_BACKTRACES) {
        add_formation(line, agent, event->rule);
    }
}

static void describe_event(const Interpreter *interpreter, const Event *event, Text *line) {
    static const char *const phases[] = {"Input", "Propose", "Decision", "Application", "Output"};
    switch (event->kind) {
    case EVENT_PHASE:
        if (interpreter->trace.shown & SHOW_PHASES) {
            text_addf(line, "--- %s Phase ---", phases[event->phase]);
        }
        break;
    case EVENT_OPERATOR_SELECTED:
    case EVENT_IMPASSE:
        if (interpreter->trace.shown & SHOW_DECISIONS) {
            describe_decision(interpreter, event, line);
        }
        break;
    case EVENT_STATE_REMOVED:
        text_add(line, "Removing state ");
        add_symbol(line, interpreter->agent, event->state);
        text_addf(line, "%s%s", event->text ? ": " : "", event->text ? event->text : "");
        break;
    case EVENT_FIRING:
    case EVENT_RETRACTION:
        describe_firing(interpreter, event, line);
        break;
    case EVENT_WME_ADDED:
    case EVENT_WME_REMOVED:
        describe_change(interpreter, event, line);
        break;
    case EVENT_CHUNK:
    case EVENT_JUSTIFICATION:
        if (interpreter->trace.learning || interpreter->trace.shown & SHOW_BACKTRACES ||
            (event->text && interpreter->trace.shown & SHOW_CHUNK_WARNINGS)) {
            describe_learning(interpreter, event, line);
        }
        break;
    case EVENT_PREFERENCE_ADDED:
    case EVENT_PREFERENCE_REMOVED:
        describe_preference(interpreter->agent, event, line);
        break;
    default:
        break;
    }
}

void trace_event(Interpreter *interpreter, const Event *event) {
    if (!interpreter->settings.output_enabled) {
        return;
    }
    if (event->kind == EVENT_WRITE) {
        trace_write(interpreter, event);
        return;
    }
    Text line = {0};
    describe_event(interpreter, event, &line);
    if (line.length > 0) {
        say_text(interpreter, &line);
        interpreter->after_trace_line = true;
    }
    text_free(&line);
}

static bool set_level(const Request *request, const Word *word) {
    Trace *trace = &request->interpreter->trace;
    int64_t level = 0;
    if (word && !request_integer(request, word, 0, HIGHEST_LEVEL, &level)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (topics[i].level > 0 && topics[i].level <= level) {
            trace->shown |= topics[i].bits;
        } else if (topics[i].level > 0 || level == 0) {
            trace->shown &= ~topics[i].bits;
        }
    }
    trace->learning = level == 0 ? 0 : trace->learning;
    return true;
}

static bool set_learning_level(const Request *request, const Word *word) {
    int64_t level = 0;
    size_t named = 0;
    bool read = word_is_integer(word) ? request_integer(request, word, 0, 2, &level)
                                      : request_choice(request, word, learning_levels, &named);
    if (read) {
        request->interpreter->trace.learning = (int)level + (int)named;
    }
    return read;
}

static bool apply_switch(const Request *request, const Switch *given) {
    Trace *trace = &request->interpreter->trace;
    switch (given->letter) {
    case 'l':
    case 'N':
        return set_level(request, given->value);
    case 'L':
        return set_learning_level(request, given->value);
    case 'n':
    case 't':
    case 'f':
        trace->detail = given->letter == 'n'   ? DETAIL_NONE
                        : given->letter == 't' ? DETAIL_TIMETAGS
                                               : DETAIL_WMES;
        return true;
    default:
        for (size_t i = 0; i < COUNT_OF(topics); i++) {
            if (topics[i].letter == given->letter) {
                trace->shown =
                    given->value ? trace->shown & ~topics[i].bits : trace->shown | topics[i].bits;
            }
        }
        return true;
    }
}

static bool run_trace(Request *request) {
    const Trace *trace = &request->interpreter->trace;
    const Word *level = request_operand(request, 0);
    bool done = !level || set_level(request, level);
    for (size_t i = 0; done && i < request->switches.count; i++) {
        done = apply_switch(request, &request->switches.items[i]);
    }
    agent_settings(request->agent)->explain_chunks |= (trace->shown & SHOW_BACKTRACES) != 0;
    trace_subscribe(request->interpreter);
    if (!level && request->switches.count == 0) {
        for (size_t i = 0; i < COUNT_OF(topics) && topics[i].name; i++) {
            show_value(request, topics[i].name, "%s", trace->shown & topics[i].bits ? "on" : "off");
        }
        show_value(request, "learning", "%s", learning_levels[trace->learning]);
    }
    return done;
}

const Verb trace_verbs[] = {
    {.name = "trace",
     run_trace,
     EFFECT_DEFINES,
     0,
     1,
     "[LEVEL]",
     "Trace 0 nothing, 1 decisions, 2 phases, 3 firings, 4 elements, 5 preferences",
     "l:level= N:none d:decisions? p:phases? g:gds? P:productions? u:user? D:default? c:chunks? "
     "j:justifications? w:wmes? r:preferences? L:learning= b:backtracing? i:indifferent-selection? "
     "n:nowmes t:timetags f:fullwmes A:assertions? G:gds-wmes? W:waterfall? T:template? e:epmem? "
     "C:chunk-warnings? o:consistency? s:smem? R:rl? a:wma?"},
    {0},
};
