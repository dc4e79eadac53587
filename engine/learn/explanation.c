/* The account of a chunk that the debugger shows. */
#include "engine/learn/stages.h"

#include "engine/decide/instantiation.h"

void explain_step(Episode *episode, const TracedStep *step) {
    if (!episode->explains) {
        return;
    }
    text_addf(&episode->built_from, "%s:", step->rule->heading.name);
    for (uint32_t i = 0; i < step->rule->positive_count; i++) {
        text_add_char(&episode->built_from, ' ');
        memory_write_wme(&episode->kernel->memory,
                         history_of(episode->kernel, step->instantiation)[i].wme,
                         &episode->built_from);
    }
    text_add_char(&episode->built_from, '\n');
}

void explain_dropped_wme(Episode *episode, const TracedStep *step, uint32_t wme) {
    if (episode->explains) {
        text_addf(&episode->dropped, "%s: ", step->rule->heading.name);
        memory_write_wme(&episode->kernel->memory, wme, &episode->dropped);
        text_add(&episode->dropped, " (made by the architecture)\n");
    }
}

static void write_term(Episode *episode, const TracedStep *step, Term term) {
    Symbol value = step_value(episode, step, term);
    if (value) {
        memory_write_symbol(&episode->kernel->memory, value, &episode->dropped);
        return;
    }
    const char *name = step->rule->variable_names;
    for (uint32_t i = 0; name && i < symbol_index(term); i++) {
        name += strlen(name) + 1;
    }
    text_addf(&episode->dropped, "<%s>", name && !strchr(name, '*') ? name : "any");
}

void explain_dropped_negation(Episode *episode, const TracedStep *step, const Condition *negation) {
    static const char *const before[] = {"(", " ^", " "};
    if (!episode->explains) {
        return;
    }
    Text *out = &episode->dropped;
    text_addf(out, "%s: -%s", step->rule->heading.name, negation->members ? "{" : "");
    for (const Condition *condition = negation + (negation->members > 0);
         condition <= negation + negation->members; condition++) {
        if (condition->kind == CONDITION_NEGATED_CONJUNCTION) {
            text_add(out, "-{...}");
            condition += condition->members;
            continue;
        }
        text_add(out, condition != negation && condition->kind == CONDITION_NEGATED ? "-" : "");
        for (int field = 0; field < FIELD_COUNT; field++) {
            text_add(out, before[field]);
            write_term(episode, step, condition->terms[field]);
        }
        text_add(out, condition->acceptable ? " +)" : ")");
    }
    text_addf(out, "%s (local negation)\n", negation->members ? "}" : "");
}
