/* Firing a match: carrying out its rule's actions. */
#include "engine/decide/firing.h"

#include "engine/decide/instantiation.h"
#include "engine/decide/match_set.h"
#include "engine/decide/preference.h"
#include "engine/decide/support.h"

enum { USUAL_ARGUMENTS = 8, FIRINGS_BETWEEN_MEMORY_CHECKS = 1024 };

bool firing_fail(const Firing *firing, const char *format, ...) {
    const RuleHeading *heading = &firing->rule->heading;
    Place place =
        firing->call && firing->call->place.line ? firing->call->place : (Place){heading->line, 0};
    Text cause = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&cause, format, arguments);
    va_end(arguments);
    Error error;
    error_at(&error, ERROR_INPUT, heading->file, place.line, place.column, "%s in rule %s",
             text_string(&cause), heading->name);
    text_free(&cause);
    firing->kernel->counters.failed_actions++;
    NOTIFY(firing->kernel, EVENT_ERROR, .error = &error, .rule = firing->id);
    return false;
}

/* A variable that nothing has bound yet stands for a new identifier. */
static inline Symbol simple_value(Firing *firing, Term term) {
    if (!symbol_is_variable(term)) {
        return term;
    }
    Symbol *binding = &firing->bindings[symbol_index(term)];
    if (!*binding) {
        *binding =
            memory_new_identifier(&firing->kernel->memory,
                                  firing->rule->letters[symbol_index(term)], firing->object_level);
    }
    return *binding;
}

static bool call_function(Firing *firing, Term term, Datum *result) {
    const Call *call = &firing->rule->calls[call_index(term)];
    const Term *terms = &firing->rule->arguments[call->first_argument];
    Datum few[USUAL_ARGUMENTS];
    Datum *arguments =
        call->argument_count <= USUAL_ARGUMENTS ? few : NEW_ARRAY(Datum, call->argument_count);
    bool done = true;
    for (uint32_t i = 0; done && i < call->argument_count; i++) {
        if (term_is_call(terms[i])) {
            done = call_function(firing, terms[i], &arguments[i]);
        } else {
            arguments[i] = datum_of(&firing->kernel->memory, simple_value(firing, terms[i]));
        }
    }
    firing->call = call;
    done = done && function_call(firing, arguments, result);
    if (UNLIKELY(firing->kernel->memory.tape != NULL) && done) {
        function_tape(firing, arguments, result);
    }
    firing->call = NULL;
    if (arguments != few) {
        free(arguments);
    }
    return done;
}

NEVER_INLINE static Symbol evaluate_unbound(Firing *firing, Term term) {
    if (!term_is_call(term)) {
        return simple_value(firing, term);
    }
    Datum result = {0};
    return call_function(firing, term, &result) ? datum_symbol(&firing->kernel->memory, result)
                                                : NO_SYMBOL;
}

/* Returns NO_SYMBOL if a function fails. */
ALWAYS_INLINE Symbol evaluate(Firing *firing, Term term) {
    if (!symbol_is_variable(term)) {
        return term;
    }
    Symbol bound = term < CALL_TERM(0) ? firing->bindings[symbol_index(term)] : NO_SYMBOL;
    return LIKELY(bound) ? bound : evaluate_unbound(firing, term);
}

void firing_prefer(Firing *firing, Preference preference) {
    firing->last_preference =
        preference_new(firing->kernel, firing->instantiation, firing->last_preference, preference);
}

static void fail_on_symbol(const Firing *firing, Symbol symbol, const char *complaint) {
    Text text = {0};
    memory_write_symbol(&firing->kernel->memory, symbol, &text);
    firing_fail(firing, "%.200s %s,", text_string(&text), complaint);
    text_free(&text);
}

/* For an action that is more than adding or rejecting a value of an ordinary attribute. Returns the
 * key of its slot, or NO_SYMBOL if it fails. */
NEVER_INLINE static Symbol key_for(Firing *firing, const Action *action, Symbol id,
                                   Symbol attribute, Symbol *referent) {
    if (action->referent && !(*referent = evaluate(firing, action->referent))) {
        return NO_SYMBOL;
    }
    if (attribute == SYMBOL_OPERATOR && identifier_at(&firing->kernel->memory, id)->is_state) {
        return SYMBOL_PROPOSED;
    }
    if (action->preference != PREFERENCE_ACCEPTABLE && action->preference != PREFERENCE_REJECT) {
        fail_on_symbol(firing, attribute,
                       "here is not a state's ^operator, so it takes no preference but + and -");
        return NO_SYMBOL;
    }
    return attribute;
}

ALWAYS_INLINE void make_preference(Kernel *kernel, Firing *firing, const Action *action,
                                   uint32_t number) {
    Memory *memory = &kernel->memory;
    Symbol id = evaluate(firing, action->id);
    if (UNLIKELY(!symbol_is_identifier(id) || !id)) {
        if (id) {
            fail_on_symbol(firing, id,
                           "is a constant, and only an identifier can be given attributes");
        }
        return;
    }
    uint32_t level = firing->object_level = identifier_at(memory, id)->level;
    Symbol key = evaluate(firing, action->attribute);
    Symbol value = LIKELY(key) ? evaluate(firing, action->value) : NO_SYMBOL;
    Symbol referent = NO_SYMBOL;
    if (UNLIKELY(!value)) {
        return;
    }
    if (UNLIKELY(key == SYMBOL_OPERATOR || (action->preference != PREFERENCE_ACCEPTABLE &&
                                            action->preference != PREFERENCE_REJECT)) &&
        !(key = key_for(firing, action, id, key, &referent))) {
        return;
    }
    if (UNLIKELY(level < firing->level)) {
        firing->has_results = true;
    }
    uint32_t wme = memory_wme(memory, id, key, value);
    firing->last_preference = preference_new(kernel, firing->instantiation, firing->last_preference,
                                             (Preference){.wme = wme,
                                                          .referent = referent,
                                                          .action = number,
                                                          .kind = (uint8_t)action->preference});
}

static Symbol *bind_variables(Kernel *kernel, const Rule *rule, const uint32_t *wmes) {
    ARRAY_RESERVE(kernel->work.bindings, rule->variable_count);
    Symbol *bindings = kernel->work.bindings.items;
    const Binding *places = rule->bindings;
    const Wme *elements = kernel->memory.wmes.items;
    for (size_t i = 0, count = rule->bound_count; i < count; i++) {
        bindings[i] = elements[wmes[places[i].position]].fields[places[i].field];
    }
    for (uint32_t i = rule->bound_count; i < rule->variable_count; i++) {
        bindings[i] = NO_SYMBOL;
    }
    return bindings;
}

bool match_would_change(Kernel *kernel, uint32_t token, uint32_t level) {
    const Rule *rule = entry_at(kernel, rule_of_match(kernel, token))->rule;
    const uint32_t *wmes = match_wmes(kernel, rule, token);
    for (uint32_t i = 0; i < rule->action_count; i++) {
        Symbol id = matched_value(&kernel->memory, rule, wmes, rule->actions[i].id);
        if (id && symbol_is_identifier(id) && level_of(kernel, id) <= level) {
            return true;
        }
    }
    return false;
}

static void count_firing(Kernel *kernel, RuleId id) {
    RuleEntry *entry = entry_at(kernel, id);
    entry->firings++;
    kernel->last_fired = id;
    kernel->counters.chunk_firings += entry->rule->heading.kind == RULE_CHUNK;
    if (++kernel->counters.firings % FIRINGS_BETWEEN_MEMORY_CHECKS == 0) {
        kernel_check_memory(kernel, id);
    }
}

uint32_t fire(Kernel *kernel, uint32_t token, uint32_t level, WaveKind kind) {
    RuleId id = rule_of_match(kernel, token);
    const Rule *rule = entry_at(kernel, id)->rule;
    const uint32_t *wmes = match_wmes(kernel, rule, token);
    uint32_t instantiation = instantiation_new(kernel, id, level);
    instantiation_at(kernel, instantiation)->o_supported = kind == WAVE_APPLICATION;
    kernel->work.matched.count = rule->positive_count;
    match_set_attach(kernel, token, instantiation);
    ARRAY_PUSH(kernel->work.fired, instantiation);
    count_firing(kernel, id);
    NOTIFY(kernel, EVENT_FIRING, .rule = id, .state = goal_at(kernel, level)->state, .depth = level,
           .instantiation = instantiation, .wmes = wmes, .wme_count = rule->positive_count);

    Firing firing = {kernel,
                     id,
                     rule,
                     instantiation,
                     level,
                     .object_level = level,
                     .bindings = bind_variables(kernel, rule, wmes)};
    const Action *action = rule->actions;
    for (uint32_t i = 0, count = rule->action_count; i < count; i++, action++) {
        if (LIKELY(action->id)) {
            make_preference(kernel, &firing, action, i);
        } else if (term_is_call(action->value)) {
            firing.object_level = level;
            call_function(&firing, action->value, &(Datum){0});
        }
    }
    if (level > TOP_LEVEL) {
        history_record_all(kernel, instantiation, kernel->work.matched.items,
                           (uint32_t)kernel->work.matched.count);
    }
    return firing.has_results ? instantiation : 0;
}
