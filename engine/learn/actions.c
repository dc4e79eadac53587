/* The right-hand side of the rule being learned. */
#include "engine/learn/stages.h"

#include "engine/decide/firing.h"
#include "engine/learn/variablise.h"

static Term simple_term(Episode *episode, Identity identity, Symbol value) {
    Term term = variablise_use(episode, identity, value);
    if (term || !value) {
        return term;
    }
    if (episode_is_old_object(episode, value)) {
        episode->unconnected = true;
        return value;
    }
    term = variablise_fresh(episode, identifier_at(&episode->kernel->memory, value)->letter);
    set_object_term(episode, value, term);
    return term;
}

/* Not if it builds a structure, which is among the results already, or is given a new object. */
static bool can_call_again(const Episode *episode, const TracedStep *step, Term term) {
    const Call *call = &step->rule->calls[call_index(term)];
    bool can = !function_builds_structure(call->function);
    for (uint32_t i = 0; can && i < call->argument_count; i++) {
        Term argument = step->rule->arguments[call->first_argument + i];
        can = term_is_call(argument) ? can_call_again(episode, step, argument)
                                     : step_value(episode, step, argument) != NO_SYMBOL;
    }
    return can;
}

static Term copy_call(Episode *episode, const TracedStep *step, Term term) {
    const Call *call = &step->rule->calls[call_index(term)];
    size_t first = episode->draft.arguments.count;
    Term copy = draft_new_call(&episode->draft, call->function, call->argument_count, (Place){0});
    for (uint32_t i = 0; i < call->argument_count; i++) {
        Term argument = step->rule->arguments[call->first_argument + i];
        argument = term_is_call(argument)
                       ? copy_call(episode, step, argument)
                       : simple_term(episode, identity_of(episode, step, argument),
                                     step_value(episode, step, argument));
        episode->draft.arguments.items[first + i] = argument;
    }
    return copy;
}

static Term action_term(Episode *episode, const TracedStep *step, Term written, Symbol value) {
    if (!term_is_call(written)) {
        return simple_term(episode, identity_of(episode, step, written), value);
    }
    return can_call_again(episode, step, written) ? copy_call(episode, step, written)
                                                  : simple_term(episode, LITERAL, value);
}

/* Adds (link-stm-to-ltm <x> N) for an object that the rule makes, unless it is there. */
static void add_link(Episode *episode, Term term, Symbol value) {
    Draft *draft = &episode->draft;
    uint32_t number = memory_ltm(&episode->kernel->memory, value);
    if (!number || !symbol_is_variable(term) || term_is_call(term) ||
        episode_is_old_object(episode, value)) {
        return;
    }
    for (size_t i = episode->results.count; i < draft->actions.count; i++) {
        const Call *call = &draft->calls.items[call_index(draft->actions.items[i].value)];
        if (draft->arguments.items[call->first_argument] == term) {
            return;
        }
    }
    Term call = draft_new_call(draft, function_that_links(), 2, (Place){0});
    draft->arguments.items[draft->arguments.count - 2] = term;
    ARRAY_LAST(draft->arguments) = symbols_integer(&episode->kernel->memory.symbols, number);
    ARRAY_PUSH(draft->actions, (Action){.value = call});
}

void actions_from_results(Episode *episode) {
    for (size_t i = 0; i < episode->results.count; i++) {
        const Preference *result = preference_at(episode->kernel, episode->results.items[i]);
        const Symbol *fields = wme_at(&episode->kernel->memory, result->wme)->fields;
        Action action = {fields[FIELD_ID], fields[FIELD_ATTRIBUTE], fields[FIELD_VALUE],
                         result->referent, result->kind};
        if (episode->generalises) {
            const TracedStep *step = step_of(episode, result->instantiation);
            Action written =
                result->action == NO_ACTION ? (Action){0} : step->rule->actions[result->action];
            action.id = action_term(episode, step, written.id, action.id);
            action.attribute = action_term(episode, step, written.attribute, action.attribute);
            action.value = action_term(episode, step, written.value, action.value);
            action.referent = action_term(episode, step, written.referent, action.referent);
        }
        ARRAY_PUSH(episode->draft.actions, action);
    }
    for (size_t i = 0; episode->kernel->settings.add_ltm_links && i < episode->results.count; i++) {
        uint32_t wme = preference_at(episode->kernel, episode->results.items[i])->wme;
        add_link(episode, episode->draft.actions.items[i].value,
                 wme_at(&episode->kernel->memory, wme)->fields[FIELD_VALUE]);
    }
}
