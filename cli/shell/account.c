#include "cli/shell/account.h"

#include "engine/agent/io.h"
#include "engine/agent/productions.h"
#include "engine/commands/describe.h"

#include <math.h>
#include <string.h>

static void add_rule_reference(Text *out, const Agent *agent, RuleId rule) {
    RuleInfo info = agent_rule(agent, rule);
    text_add(out, info.name);
    if (info.file) {
        text_addf(out, " (%s:%d)", info.file, info.line);
    } else {
        text_addf(out, " (%s a result of %s)",
                  info.kind == RULE_CHUNK ? "learned from" : "stands for", info.source);
    }
    text_add_char(out, '\n');
}

/* Proposals of other operators are left out: they did not choose this one. */
static void note_selection(Account *account, const Event *event) {
    const Agent *agent = account->agent;
    Text *out = &account->selection;
    text_truncate(out, 0);
    text_add(out, "Its operator, ");
    add_operator(out, agent, event->symbol);
    text_add(out, ", was selected by these preferences:\n");
    PreferenceList list = agent_preferences(agent, event->state, NO_SYMBOL);
    for (size_t i = 0; i < list.count; i++) {
        const PreferenceInfo *preference = &list.items[i];
        if (preference->rule && is_operator_attribute(agent, preference->attribute) &&
            (preference->kind != PREFERENCE_ACCEPTABLE || preference->value == event->symbol)) {
            text_add(out, "  ");
            add_preference(out, agent, preference);
            text_add(out, "  from ");
            add_rule_reference(out, agent, preference->rule);
        }
    }
    ARRAY_FREE(list);
}

static void note_firing(Account *account, RuleId rule) {
    RuleInfo info = agent_rule(account->agent, rule);
    bool known = info.kind != RULE_CHUNK;
    for (size_t i = 0; !known && i < account->fired_chunks.count; i++) {
        known = strcmp(account->fired_chunks.items[i], info.name) == 0;
    }
    if (!known) {
        ARRAY_PUSH(account->fired_chunks, alloc_string(info.name));
    }
}

static void notify(void *context, const Event *event) {
    if (event->kind == EVENT_FIRING) {
        note_firing(context, event->rule);
    } else {
        note_selection(context, event);
    }
}

void account_open(Account *account, Agent *agent) {
    account_clear(account);
    account->agent = agent;
    account->listener =
        (Listener){.context = account,
                   .events = EVENT_BIT(EVENT_FIRING) | EVENT_BIT(EVENT_OPERATOR_SELECTED),
                   .notify = notify};
    agent_add_listener(agent, &account->listener);
}

static void add_command_rule(const Agent *agent, Text *out) {
    Symbol link = agent_output_link(agent);
    WmeInfo newest = {0};
    for (WmeId wme = 0; (wme = agent_next_wme(agent, link, wme));) {
        WmeInfo info = agent_wme(agent, wme);
        newest = info.timetag > newest.timetag ? info : newest;
    }
    if (newest.rule) {
        text_add(out, "The move was put on the output link by ");
        add_rule_reference(out, agent, newest.rule);
    }
}

static void add_list(Text *out, const char *heading, const char *const *lines, size_t count) {
    text_addf(out, "%s:%s\n", heading, count ? "" : " none");
    for (size_t i = 0; i < count; i++) {
        text_addf(out, "  %s\n", lines[i]);
    }
}

static void add_times(const Deliberation *deliberation, Text *out) {
    double rest_ms = deliberation->predicted_ms;
    text_addf(out, "It took %.0f ms on the clock:\n", rest_ms);
    for (int i = 0; i < deliberation->spent_count; i++) {
        const TimeSpent *spent = &deliberation->spent[i];
        if (spent->selections > 0) {
            text_addf(out, "  %.0f ms for %d x %s\n", spent->ms, spent->selections, spent->name);
        }
        rest_ms -= spent->ms;
    }
    if (fabs(rest_ms) >= 0.5) {
        text_addf(out, "  %.0f ms for the base time, cycles, costs and pace\n", rest_ms);
    }
}

void account_write(const Account *account, const Task *task, const Deliberation *deliberation,
                   Text *out) {
    if (deliberation->ending == ENDED_WITH_MOVE) {
        add_command_rule(account->agent, out);
        text_add(out, text_string(&account->selection));
    }
    for (int i = 0; deliberation->candidate_count > 1 && i < deliberation->candidate_count; i++) {
        text_add(out, i == 0 ? "Its probabilities were:\n  " : "  ");
        task_print_move(task, &deliberation->candidates[i].move, out);
        text_addf(out, "  %.3f\n", deliberation->candidates[i].probability);
    }
    if (deliberation->special_case) {
        text_add(out, "A special-case rule fired, so the move counts against the model.\n");
    }
    if (deliberation->spent_count > 0) {
        add_times(deliberation, out);
    }
    add_list(out, "Deepest goal stack", deliberation->goals, (size_t)deliberation->goal_count);
    add_list(out, "Chunks that fired", (const char *const *)account->fired_chunks.items,
             account->fired_chunks.count);
    add_list(out, "Chunks learned", deliberation->learned, (size_t)deliberation->learned_count);
}

void account_clear(Account *account) {
    for (size_t i = 0; i < account->fired_chunks.count; i++) {
        free(account->fired_chunks.items[i]);
    }
    ARRAY_FREE(account->fired_chunks);
    text_free(&account->selection);
}
