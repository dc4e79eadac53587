#include "engine/agent/productions.h"

#include "engine/agent/internal.h"
#include "engine/agent/io.h"
#include "engine/decide/firing.h"
#include "engine/decide/goal_stack.h"
#include "engine/decide/match_set.h"
#include "engine/decide/production_memory.h"
#include "engine/rules/decompile.h"

static bool describe_function(void *kernel, uint32_t number, Signature *signature) {
    return function_signature(kernel, number, signature);
}

static void pass_warning_on(void *context, const Error *warning) {
    const Kernel *kernel = context;
    NOTIFY(kernel, EVENT_WARNING, .error = warning);
}

AddOutcome agent_add_production(Agent *agent, const Production *production, Error *error) {
    Kernel *kernel = &agent->kernel;
    if (!agent_check_idle(agent, "add a rule", error)) {
        return ADD_FAILED;
    }
    CompileContext context = {&kernel->memory.symbols, &agent_learner(agent)->multi_attributes,
                              kernel, describe_function, pass_warning_on};
    Rule *rule = rule_compile(production, &context, error);
    if (!rule) {
        return ADD_FAILED;
    }
    if (rule_may_see_module_links(rule)) {
        module_links_show(kernel);
    }
    RuleId namesake = productions_find(kernel, production->name);
    agent_excise(agent, namesake);
    RuleId twin = productions_find_equivalent(kernel, rule, productions_ignore_values(kernel));
    if (twin) {
        rule_release(rule);
        error_at(error, ERROR_INPUT, production->file, production->place.line,
                 production->place.column, "rule %s is left out because it repeats %s",
                 production->name, entry_at(kernel, twin)->rule->heading.name);
        return ADD_DUPLICATE;
    }
    if (rule->heading.is_template) {
        mechanism_state(kernel, MECHANISM_RULE_TEMPLATES);
    }
    productions_add(kernel, rule);
    match_set_update(kernel);
    return namesake ? ADDED_REPLACING : ADDED;
}

void agent_excise(Agent *agent, RuleId rule) {
    productions_excise(&agent->kernel, rule);
    if (!agent->running) {
        match_set_update(&agent->kernel);
    }
}

void agent_forget_unlearned_chunks(Agent *agent) {
    confidence_free(&agent_learner(agent)->confidence);
}

RuleId agent_find_rule(const Agent *agent, const char *name) {
    const Kernel *kernel = &agent->kernel;
    RuleId id = productions_find(kernel, name);
    if (id || strncmp(name, JUSTIFICATION_PREFIX, strlen(JUSTIFICATION_PREFIX)) != 0) {
        return id;
    }
    id = kernel->productions.last;
    while (id && strcmp(entry_at(kernel, id)->rule->heading.name, name) != 0) {
        id = entry_at(kernel, id)->previous;
    }
    return id;
}

RuleId agent_next_rule(const Agent *agent, RuleId previous) {
    return previous ? entry_at(&agent->kernel, previous)->next : agent->kernel.productions.first;
}

static double tuned_value(const Kernel *kernel, const RuleEntry *entry) {
    return entry->tuning.updates ? entry->tuning.immediate + entry->tuning.future
           : entry->rule->is_tuned
               ? symbols_number(&kernel->memory.symbols, entry->rule->actions[0].referent).value
               : 0;
}

RuleInfo agent_rule(const Agent *agent, RuleId rule) {
    const RuleEntry *entry = entry_at(&agent->kernel, rule);
    if (!entry->rule) {
        return (RuleInfo){.name = "", .source = ""};
    }
    const RuleHeading *heading = &entry->rule->heading;
    return (RuleInfo){heading->name,
                      agent_value(agent, heading->source_name).string,
                      heading->kind,
                      heading->file,
                      heading->line,
                      entry->firings,
                      entry->breakpoint,
                      heading->built_from,
                      heading->dropped,
                      entry->rule->is_tuned,
                      heading->is_template,
                      entry->tuning.updates,
                      tuned_value(&agent->kernel, entry)};
}

static Value spell_symbol(const void *kernel, Symbol symbol) {
    return memory_value(&((const Kernel *)kernel)->memory, symbol);
}

static const char *spell_function(const void *kernel, uint32_t function) {
    Signature signature = {.name = ""};
    function_signature(kernel, function, &signature);
    return signature.name;
}

Production *agent_rule_production(const Agent *agent, RuleId rule, Arena *arena) {
    const RuleEntry *entry = entry_at(&agent->kernel, rule);
    Production *production = rule_decompile(
        entry->rule, &(Spelling){&agent->kernel, spell_symbol, spell_function}, arena);
    if (entry->tuning.updates) {
        production->actions->referent->value =
            (Value){VALUE_FLOAT, .real = tuned_value(&agent->kernel, entry)};
    }
    return production;
}

void agent_set_breakpoint(Agent *agent, RuleId rule, bool on) {
    entry_at(&agent->kernel, rule)->breakpoint = on;
}

void agent_declare_multi_attribute(Agent *agent, const char *attribute, uint32_t values) {
    MultiAttributeList *declared = &agent_learner(agent)->multi_attributes;
    Symbol symbol = agent_constant(agent, attribute);
    for (size_t i = 0; i < declared->count; i++) {
        if (declared->items[i].attribute == symbol) {
            declared->items[i].values = values;
            return;
        }
    }
    ARRAY_PUSH(*declared, (MultiAttribute){symbol, values});
}

void agent_declare_singleton(Agent *agent, ElementKind id, const char *attribute, ElementKind value,
                             bool on) {
    SingletonList *singletons = &agent_learner(agent)->singletons;
    Symbol symbol = agent_constant(agent, attribute);
    size_t kept = 0;
    for (size_t i = 0; i < singletons->count; i++) {
        if (singletons->items[i].attribute != symbol) {
            singletons->items[kept++] = singletons->items[i];
        }
    }
    singletons->count = kept;
    if (on) {
        ARRAY_PUSH(*singletons, (Singleton){id, value, symbol});
    }
}

void agent_define_function(Agent *agent, const char *name, UserFunction *function, void *context) {
    Kernel *kernel = &agent->kernel;
    DefinedFunction defined = {agent_constant(agent, name), function, context};
    for (size_t i = 0; i < kernel->functions.count; i++) {
        if (kernel->functions.items[i].name == defined.name) {
            kernel->functions.items[i] = defined;
            return;
        }
    }
    ARRAY_PUSH(kernel->functions, defined);
}
