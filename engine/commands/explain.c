/* `explain`: why the current operator was selected, and how a chunk came about. */
#include "engine/agent/io.h"
#include "engine/agent/memories.h"
#include "engine/commands/session.h"

#include <inttypes.h>

enum { WRAP_COLUMN = 100 };

/* Breaks a long line between its elements. */
static void add_wrapped(Text *out, const char *line, size_t length) {
    const char *end = line + length;
    text_add(out, "  ");
    for (size_t column = 2; line < end;) {
        const char *next = line + 1;
        while (next < end && !(next[0] == ' ' && next[1] == '(')) {
            next++;
        }
        if (column > 2 && column + (size_t)(next - line) > WRAP_COLUMN) {
            text_add(out, "\n     ");
            column = 5;
        }
        text_add_bytes(out, line, (size_t)(next - line));
        column += (size_t)(next - line);
        line = next;
    }
    text_add_char(out, '\n');
}

static void add_section(Text *out, const char *heading, const char *lines) {
    text_addf(out, "%s:%s\n", heading, lines && *lines ? "" : " none");
    while (lines && *lines) {
        size_t length = strcspn(lines, "\n");
        add_wrapped(out, lines, length);
        lines += length + (lines[length] == '\n');
    }
}

void add_formation(Text *out, const Agent *agent, RuleId rule) {
    RuleInfo info = agent_rule(agent, rule);
    if (info.built_from) {
        add_section(out, "Firings it was built from", info.built_from);
        add_section(out, "Conditions left out", info.dropped);
    }
}

static bool explain_rule(const Request *request, RuleId rule) {
    Interpreter *interpreter = request->interpreter;
    RuleInfo info = agent_rule(request->agent, rule);
    Text out = {0};
    add_rule_text(&out, request->agent, rule, LAYOUT_GROUPED);
    text_addf(&out, "It has fired %" PRIu64 " time%s.\n", info.firings,
              plural_ending(info.firings));
    if (info.file) {
        text_addf(&out, "It was read from %s:%d.\n", info.file, info.line);
    } else if (!info.built_from) {
        text_add(&out,
                 info.kind == RULE_CHUNK
                     ? "How it was learned was not kept; give `explain all on` before the run.\n"
                     : "How a justification came about is not kept.\n");
    }
    add_formation(&out, request->agent, rule);
    interpreter->explained = arena_string(&interpreter->arena, info.name);
    say_text(interpreter, &out);
    return true;
}

/* A chunk is named, or numbered from 1 as `explain list-chunks` shows. */
static bool explain_chunk(Request *request) {
    const Word *word = request_operand(request, 0);
    const char *discussed = request->interpreter->explained;
    RuleId rule = 0;
    if (word && !word_is_integer(word)) {
        return request_rule(request, word, &rule) && explain_rule(request, rule);
    }
    RuleList chunks = rules_of_kinds(request->agent, KIND_BIT(RULE_CHUNK));
    int64_t number = (int64_t)chunks.count;
    bool found = chunks.count > 0
                     ? !word || request_integer(request, word, 1, (int64_t)chunks.count, &number)
                     : request_fail(request, NULL, "there are no chunks yet");
    if (found && chunks.items) {
        rule = !word && discussed ? agent_find_rule(request->agent, discussed) : 0;
        explain_rule(request, rule ? rule : chunks.items[number - 1]);
    }
    ARRAY_FREE(chunks);
    return found;
}

static bool list_rules(const Request *request, RuleKind kind) {
    RuleList rules = rules_of_kinds(request->agent, KIND_BIT(kind));
    for (size_t i = 0; i < rules.count; i++) {
        RuleInfo info = agent_rule(request->agent, rules.items[i]);
        say(request->interpreter, "%4zu  %s (fired %" PRIu64 " time%s)", i + 1, info.name,
            info.firings, plural_ending(info.firings));
    }
    if (rules.count == 0) {
        say(request->interpreter, "There are none.");
    }
    ARRAY_FREE(rules);
    return true;
}

static bool list_chunks(Request *request) {
    return list_rules(request, RULE_CHUNK);
}

static bool list_justifications(Request *request) {
    return list_rules(request, RULE_JUSTIFICATION);
}

static bool record_chunks(Request *request) {
    agent_settings(request->agent)->explain_chunks = true;
    return true;
}

static bool explain_retrieval(Request *request) {
    const char *explanation = agent_retrieval_explanation(request->agent);
    say(request->interpreter, "%s",
        *explanation ? explanation
        : agent_settings(request->agent)->semantic.explain
            ? "Semantic memory has not been queried."
            : "Reasons were not kept; give `smem --set explain on` before the run.");
    return true;
}

bool explain_decision(Request *request) {
    Agent *agent = request->agent;
    if (request->operands.count > 0) {
        return explain_chunk(request);
    }
    uint32_t depth = agent_depth(agent);
    GoalInfo goal = agent_goal(agent, depth);
    Text line = {0};
    if (!goal.selected && depth > 1) {
        add_symbol(&line, agent, goal.state);
        text_addf(&line, " arose from the %s in ", impasse_name(goal.impasse));
        goal = agent_goal(agent, depth - 1);
    } else if (goal.selected) {
        add_operator(&line, agent, goal.selected);
        text_add(&line, " is selected in ");
    } else {
        text_add(&line, "No operator is selected in ");
    }
    add_symbol(&line, agent, goal.state);
    text_add_char(&line, '.');
    say_text(request->interpreter, &line);
    show_preferences(request, goal.state, agent_constant(agent, "operator"), true, DETAIL_NONE);
    return true;
}

const Verb explain_verbs[] = {
    {.name = "explain",
     explain_decision,
     EFFECT_SHOWS,
     0,
     1,
     "[RULE]",
     "Say why the last decision was made, or how a chunk was learned"},
    {.name = "explain decision",
     explain_decision,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "Show the preferences behind the last decision, with their rules"},
    {.name = "explain chunk",
     explain_chunk,
     EFFECT_SHOWS,
     0,
     1,
     "[CHUNK | NUMBER]",
     "Show a chunk, the firings it was built from and the conditions it left out"},
    {.name = "explain retrieval",
     explain_retrieval,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "Show the objects that fitted the last query, and why one won"},
    {.name = "explain formation", explain_chunk, EFFECT_SHOWS, 0, 1, "[CHUNK | NUMBER]", NULL},
    {.name = "explain list-chunks", list_chunks, EFFECT_SHOWS, 0, 0, "", "Number the chunks"},
    {.name = "explain list-justifications",
     list_justifications,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "List the justifications"},
    AGENT_SETTING("explain all", flag, explain_chunks, "[on|off]",
                  "Keep how each new chunk was learned"),
    {.name = "explain record", record_chunks, EFFECT_SHOWS, 0, 1, "[RULE]", NULL},
    UNUSED_SETTING("explain justifications"),
    UNUSED_SETTING("explain after-action-report"),
    UNUSED_SETTING("explain only-chunk-identities"),
    {0},
};
