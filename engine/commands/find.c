/* `production find`: the rules that contain a pattern of conditions or of actions.
 * A variable of the pattern stands for one variable of the rule, and * for anything. */
#include "engine/commands/session.h"
#include "engine/syntax/production.h"

enum { MOST_ATTEMPTS_PER_RULE = 100000, MOST_PATTERN_ELEMENTS = 64 };

/* A condition or an action, reduced to what its fields equal; null where they equal nothing. */
typedef struct {
    const Value *fields[FIELD_COUNT];
    int kind;
} Element;

typedef ARRAY(Element) ElementList;

typedef struct {
    const char *pattern, *rule;
} Binding;

typedef struct {
    ElementList pattern, rule;
    ARRAY(Binding) bindings;
    size_t attempts;
} Search;

static void add_conditions(ElementList *list, const SyntaxCondition *condition) {
    for (; condition; condition = condition->next) {
        add_conditions(list, condition->negated);
        if (condition->kind != CONDITION_NEGATED_CONJUNCTION) {
            Element element = {.kind = 2 * (int)condition->kind + condition->acceptable};
            for (int field = 0; field < FIELD_COUNT; field++) {
                const SyntaxTest *test = equality_of(condition->tests[field]);
                element.fields[field] = test ? &test->value : NULL;
            }
            ARRAY_PUSH(*list, element);
        }
    }
}

static const Value *value_unless_call(const SyntaxExpression *expression) {
    return expression->function ? NULL : &expression->value;
}

static void add_actions(ElementList *list, const SyntaxAction *action) {
    for (; action; action = action->next) {
        if (action->id) {
            ARRAY_PUSH(*list, (Element){{&action->id->value, value_unless_call(action->attribute),
                                         value_unless_call(action->value)},
                                        (int)action->preference});
        }
    }
}

static void collect(ElementList *list, const Production *production, bool of_actions) {
    list->count = 0;
    if (of_actions) {
        add_actions(list, production->actions);
    } else {
        add_conditions(list, production->conditions);
    }
}

static bool field_matches(Search *search, const Value *pattern, const Value *actual) {
    if (!pattern || value_is(*pattern, "*")) {
        return true;
    }
    if (!actual || actual->kind != pattern->kind) {
        return !actual && pattern->kind == VALUE_VARIABLE;
    }
    if (pattern->kind != VALUE_VARIABLE) {
        return pattern->kind == VALUE_STRING  ? value_is(*actual, pattern->string)
               : pattern->kind == VALUE_FLOAT ? actual->real == pattern->real
                                              : actual->integer == pattern->integer;
    }
    for (size_t i = 0; i < search->bindings.count; i++) {
        if (strcmp(search->bindings.items[i].pattern, pattern->string) == 0) {
            return strcmp(search->bindings.items[i].rule, actual->string) == 0;
        }
    }
    ARRAY_PUSH(search->bindings, (Binding){pattern->string, actual->string});
    return true;
}

static bool matches_from(Search *search, size_t index) {
    if (index == search->pattern.count) {
        return true;
    }
    const Element *wanted = &search->pattern.items[index];
    size_t bound = search->bindings.count;
    for (size_t i = 0; i < search->rule.count && search->attempts++ < MOST_ATTEMPTS_PER_RULE; i++) {
        const Element *element = &search->rule.items[i];
        bool matches = element->kind == wanted->kind;
        for (int field = 0; matches && field < FIELD_COUNT; field++) {
            matches = field_matches(search, wanted->fields[field], element->fields[field]);
        }
        if (matches && matches_from(search, index + 1)) {
            return true;
        }
        search->bindings.count = bound;
    }
    return false;
}

static bool parse_pattern(const Request *request, bool of_actions, Search *search) {
    const char *text =
        arena_format(request->arena, of_actions ? "find (<s> ^a) --> %s\n" : "find %s\n-->",
                     request_joined(request, 0));
    Error error;
    Production *pattern = parse_production(&(RuleText){.text = text, .length = strlen(text)},
                                           request->arena, NULL, &error);
    if (!pattern) {
        return request_fail(request, &request->operands.items[0], "%s", error.message);
    }
    collect(&search->pattern, pattern, of_actions);
    return search->pattern.count <= MOST_PATTERN_ELEMENTS ||
           request_fail(request, NULL, "a pattern is limited to %d elements",
                        MOST_PATTERN_ELEMENTS);
}

static bool run_find(Request *request) {
    bool of_actions = request_switch(request, 'r');
    Search search = {0};
    bool parsed = parse_pattern(request, of_actions, &search);
    unsigned kinds = request_switch(request, 'c')   ? KIND_BIT(RULE_CHUNK)
                     : request_switch(request, 'n') ? ALL_KINDS & ~KIND_BIT(RULE_CHUNK)
                                                    : ALL_KINDS;
    RuleList rules = rules_of_kinds(request->agent, parsed ? kinds : 0);
    Arena arena = {0};
    Text found = {0};
    for (size_t i = 0; i < rules.count; i++, arena_reset(&arena)) {
        Production *production = agent_rule_production(request->agent, rules.items[i], &arena);
        collect(&search.rule, production, of_actions);
        search.bindings.count = search.attempts = 0;
        if (matches_from(&search, 0)) {
            text_add(&found, production->name);
            for (size_t j = 0; request_switch(request, 's') && j < search.bindings.count; j++) {
                text_addf(&found, "  <%s> is <%s>", search.bindings.items[j].pattern,
                          search.bindings.items[j].rule);
            }
            text_add_char(&found, '\n');
        }
    }
    text_add(&found, parsed && !found.length ? "No matches." : "");
    say_text(request->interpreter, &found);
    arena_free(&arena);
    ARRAY_FREE(rules);
    ARRAY_FREE(search.pattern);
    ARRAY_FREE(search.rule);
    ARRAY_FREE(search.bindings);
    return parsed;
}

const Verb find_verbs[] = {
    {.name = "production find",
     run_find,
     EFFECT_SHOWS,
     1,
     MANY,
     "PATTERN",
     "List the rules with such conditions or actions; * matches anything",
     "l:lhs r:rhs c:chunks n:nochunks s:show-bindings"},
    {0},
};
