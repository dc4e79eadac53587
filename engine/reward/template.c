/* Makes a tuned rule of each match of a :template. The constants that it matched are written in,
 * and its identifiers stay variables, one for each identifier. */
#include "engine/reward/reward.h"

#include "base/hash.h"
#include "engine/decide/match_set.h"
#include "engine/decide/production_memory.h"
#include "engine/learn/chunk.h"

#include <inttypes.h>

/* Most matches are of a kind that has its rule already. This remembers which, so that the rule need
 * not be built just to be recognised. It may forget. */
typedef struct {
    uint64_t kind, fingerprint;
    RuleId rule;
} Reminder;

typedef struct {
    uint64_t rules_made;
    ARRAY(Reminder) reminders; /* by their kind's low bits; a power of two of them */
    Draft draft;
    IndexList terms;    /* what each of the template's variables becomes */
    IndexMap variables; /* for the identifiers matched */
} Templates;

static Templates *templates_of(const Kernel *kernel) {
    return kernel->mechanisms.states[MECHANISM_RULE_TEMPLATES];
}

static void choose_terms(const Kernel *kernel, const Rule *rule, Templates *templates) {
    templates->terms.count = 0;
    draft_clear(&templates->draft);
    for (uint32_t i = 0; i < rule->variable_count; i++) {
        Symbol value = i < rule->bound_count ? kernel->work.bindings.items[i] : NO_SYMBOL;
        Term term = symbol_is_identifier(value)
                        ? index_map_get(&templates->variables, identifier_index(value))
                        : value;
        if (!term) {
            term = draft_new_variable(&templates->draft, NULL, rule->letters[i]);
            ARRAY_LAST(templates->draft.variables).is_state =
                memory_is_state(&kernel->memory, value);
        }
        if (value && symbol_is_identifier(value)) {
            index_map_set(&templates->variables, identifier_index(value), term);
        }
        ARRAY_PUSH(templates->terms, term);
    }
    index_map_clear(&templates->variables);
}

static Term translate(const Templates *templates, Term term) {
    return symbol_is_variable(term) ? templates->terms.items[symbol_index(term)] : term;
}

/* A test of a constant that a positive condition matched is known to hold, and is left out. */
static void copy_condition(Templates *templates, const Rule *rule, Condition condition,
                           bool matched) {
    Draft *draft = &templates->draft;
    const Test *tests = &rule->tests[condition.first_test];
    for (int field = 0; field < FIELD_COUNT; field++) {
        condition.terms[field] = translate(templates, condition.terms[field]);
    }
    condition.first_test = (uint32_t)draft->tests.count;
    for (uint32_t t = 0; t < condition.test_count; t++) {
        Test test = tests[t];
        Term subject = condition.terms[test.field];
        test.operand = translate(templates, test.operand);
        if (!matched || (symbol_is_variable(subject) && test.kind != TEST_STATE &&
                         (test.kind != TEST_EQUAL || test.operand != subject))) {
            ARRAY_PUSH(draft->tests, test);
        }
    }
    condition.test_count = (uint32_t)draft->tests.count - condition.first_test;
    ARRAY_PUSH(draft->conditions, condition);
}

static void draft_instance(Kernel *kernel, const Rule *rule, Symbol value) {
    Templates *templates = templates_of(kernel);
    for (uint32_t i = 0; i < rule->condition_count; i = condition_after(rule->conditions, i)) {
        for (uint32_t member = i; member < condition_after(rule->conditions, i); member++) {
            copy_condition(templates, rule, rule->conditions[member],
                           rule->conditions[i].kind == CONDITION_POSITIVE);
        }
    }
    Action action = rule->actions[0];
    ARRAY_PUSH(templates->draft.actions,
               (Action){translate(templates, action.id), action.attribute,
                        translate(templates, action.value), value, action.preference});
    const Learner *learner = kernel->mechanisms.states[MECHANISM_CHUNKING];
    draft_reorder(&templates->draft, (Ordering){&learner->multi_attributes, false});
}

static void pin_term(void *symbols, Term term) {
    symbols_pin(symbols, term);
}

static RuleId add_instance(Kernel *kernel, RuleHeading heading) {
    Templates *templates = templates_of(kernel);
    char *name = NULL;
    do {
        free(name);
        name = string_format("rl*%s*%" PRIu64, heading.name, ++templates->rules_made);
    } while (productions_find(kernel, name));
    Rule *rule = rule_freeze(&templates->draft,
                             &(RuleHeading){.name = name,
                                            .source_name = heading.source_name,
                                            .file = heading.file,
                                            .line = heading.line},
                             &kernel->memory.symbols);
    free(name);
    rule_visit_terms(rule, pin_term, &kernel->memory.symbols);
    RuleId id = productions_add(kernel, rule);
    match_set_update(kernel);
    return id;
}

static uint64_t kind_of_match(const Templates *templates, const Rule *rule) {
    uint64_t kind = rule->fingerprint;
    for (size_t i = 0; i < templates->terms.count; i++) {
        Term term = templates->terms.items[i];
        bool is_state = symbol_is_variable(term) &&
                        templates->draft.variables.items[symbol_index(term)].is_state;
        kind = hash_mix(kind + ((uint64_t)term << 1 | is_state));
    }
    return kind;
}

static Reminder *reminder_for(const Kernel *kernel, uint64_t kind) {
    enum { REMINDERS_PER_RULE = 8 };
    Templates *templates = templates_of(kernel);
    while (templates->reminders.count <
           REMINDERS_PER_RULE * (size_t)kernel->productions.entries.use.live) {
        for (size_t more = templates->reminders.count ? templates->reminders.count : 1; more > 0;
             more--) {
            ARRAY_PUSH(templates->reminders, (Reminder){0});
        }
    }
    return &templates->reminders.items[kind & (templates->reminders.count - 1)];
}

static void ensure_instance(Kernel *kernel, const Rule *rule, Symbol value) {
    choose_terms(kernel, rule, templates_of(kernel));
    uint64_t kind = kind_of_match(templates_of(kernel), rule);
    Reminder *reminder = reminder_for(kernel, kind);
    const RuleEntry *entry = &kernel->productions.entries.items[reminder->rule];
    if (reminder->kind == kind && entry->rule && !entry->excised &&
        entry->rule->fingerprint == reminder->fingerprint) {
        return;
    }
    draft_instance(kernel, rule, value);
    Rule *nameless =
        rule_freeze(&templates_of(kernel)->draft, &(RuleHeading){0}, &kernel->memory.symbols);
    RuleId id = productions_find_equivalent(kernel, nameless, true);
    rule_release(nameless);
    id = id ? id : add_instance(kernel, rule->heading);
    *reminder = (Reminder){kind, entry_at(kernel, id)->rule->fingerprint, id};
}

/* The template's own preference is never asserted. */
static void instantiate_template(Kernel *kernel, uint32_t instantiation) {
    const Rule *rule = rule_of(kernel, instantiation);
    uint32_t made = instantiation_at(kernel, instantiation)->first_preference;
    if (!rule->heading.is_template || !made) {
        return;
    }
    Preference *preference = preference_at(kernel, made);
    preference->withdrawn = true;
    if (!memory_is_number(&kernel->memory, preference->referent)) {
        kernel_warn(kernel, instantiation_at(kernel, instantiation)->rule,
                    "a template made no rule, because its value is not a number");
        return;
    }
    ensure_instance(kernel, rule, preference->referent);
}

static void templates_unshare(Kernel *kernel) {
    *templates_of(kernel) = (Templates){.rules_made = templates_of(kernel)->rules_made};
}

static void templates_free(Kernel *kernel) {
    draft_free(&templates_of(kernel)->draft);
    ARRAY_FREE(templates_of(kernel)->terms);
    ARRAY_FREE(templates_of(kernel)->reminders);
    index_map_free(&templates_of(kernel)->variables);
}

static bool has_templates(const Kernel *kernel) {
    return templates_of(kernel) != NULL;
}

const Mechanism RULE_TEMPLATES = {
    .state_bytes = sizeof(Templates),
    .unshare = templates_unshare,
    .free = templates_free,
    .is_on = has_templates,
    .hooks = {[HOOK_FIRED] = instantiate_template},
};
