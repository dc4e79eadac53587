/* The objects of semantic memory: adding, removing, querying, printing and exporting them. A
 * command with a mistake in it changes nothing. */
#include "engine/agent/memories.h"
#include "engine/commands/session.h"
#include "engine/syntax/facts.h"

#include <math.h>

static const Value ANYTHING = {VALUE_VARIABLE, .string = ""};

static bool is_alias(Value value) {
    return value.kind == VALUE_VARIABLE && value.string[0] == '@';
}

static bool fail_at_fact(const Request *request, const SyntaxFact *fact, const char *message) {
    return request_fail(request, &(Word){.line = fact->place.line, .column = fact->place.column},
                        "%s", message);
}

static bool read_facts(const Request *request, const Word *word, SyntaxFactList *facts) {
    RuleText text = {word->text, word->length, request->file, {word->line, word->column}};
    WarningSink warnings = {report_warning, request->interpreter};
    return parse_facts(&text, request->arena, &warnings, facts, request->error);
}

/* The number of the object that @12 or @name stands for, or 0 if there is none. */
static uint32_t known_object(const Request *request, Value value) {
    size_t number = value.kind == VALUE_IDENTIFIER ? (size_t)value.integer : 0;
    if (is_alias(value)) {
        string_map_get(&request->interpreter->object_names, value.string, &number);
    }
    return agent_has_object(request->agent, (uint32_t)number) ? (uint32_t)number : 0;
}

static Value object_value(uint32_t number) {
    return (Value){VALUE_IDENTIFIER, '@', .integer = number};
}

/* A name keeps its object for as long as the interpreter, and a variable for one command. */
static Value make_object(const Request *request, Value value, StringMap *variables) {
    if (value.kind != VALUE_VARIABLE) {
        return value;
    }
    StringMap *names = is_alias(value) ? &request->interpreter->object_names : variables;
    size_t number = 0;
    if (!string_map_get(names, value.string, &number)) {
        number = agent_add_object(request->agent, 0);
        string_map_put(names, value.string, number);
    }
    return object_value(agent_add_object(request->agent, (uint32_t)number));
}

/* Written numbers are taken first, so that no new object is given one of them. */
static void reserve_numbers(const Request *request, const SyntaxFactList *facts) {
    for (size_t i = 0; i < facts->count; i++) {
        Value values[] = {facts->items[i].object, facts->items[i].value};
        for (size_t j = 0; j < COUNT_OF(values); j++) {
            if (values[j].kind == VALUE_IDENTIFIER) {
                agent_add_object(request->agent, (uint32_t)values[j].integer);
            }
        }
    }
}

static bool add_facts(const Request *request, SyntaxFactList *facts) {
    for (size_t i = 0; i < facts->count; i++) {
        if (facts->items[i].has_attribute && !facts->items[i].has_value) {
            return fail_at_fact(request, &facts->items[i], "this attribute needs a value");
        }
    }
    reserve_numbers(request, facts);
    StringMap variables = {0};
    for (size_t i = 0; i < facts->count; i++) {
        SyntaxFact fact = facts->items[i];
        uint32_t number = (uint32_t)make_object(request, fact.object, &variables).integer;
        if (fact.has_value) {
            fact.value = make_object(request, fact.value, &variables);
            agent_add_fact(request->agent, number, (FactPattern){fact.attribute, fact.value});
            vocabulary_add_value(request->interpreter, fact.attribute);
            vocabulary_add_value(request->interpreter, fact.value);
        }
    }
    string_map_free(&variables);
    confirm(request->interpreter, "Knowledge added to semantic memory.");
    return true;
}

/* Turns a value that names an object into its number. A plain variable matches anything. */
static bool read_pattern(const Request *request, const SyntaxFact *fact, FactPattern *pattern) {
    *pattern = (FactPattern){fact->has_attribute ? fact->attribute : ANYTHING,
                             fact->has_value ? fact->value : ANYTHING};
    if (pattern->value.kind != VALUE_IDENTIFIER && !is_alias(pattern->value)) {
        return true;
    }
    pattern->value = object_value(known_object(request, pattern->value));
    return pattern->value.integer || fail_at_fact(request, fact, "this value is no stored object");
}

static bool remove_facts(const Request *request, SyntaxFactList *facts) {
    FactPattern pattern;
    for (size_t i = 0; i < facts->count; i++) {
        if (!known_object(request, facts->items[i].object)) {
            return fail_at_fact(request, &facts->items[i], "this is about no stored object");
        }
        if (!read_pattern(request, &facts->items[i], &pattern)) {
            return false;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < facts->count; i++) {
        read_pattern(request, &facts->items[i], &pattern);
        count += agent_remove_facts(request->agent, known_object(request, facts->items[i].object),
                                    pattern);
    }
    confirm(request->interpreter, "%zu fact%s removed.", count, plural_ending(count));
    return true;
}

/* Frees the list. */
static void add_objects(const Agent *agent, IndexList numbers, bool with_activation, Text *out) {
    for (size_t i = 0; i < numbers.count; i++) {
        double activation = agent_object_activation(agent, numbers.items[i]);
        agent_write_object(agent, numbers.items[i], out);
        if (with_activation && isfinite(activation)) {
            text_truncate(out, out->length - 1);
            text_addf(out, " [%+.3f])", activation);
        }
        text_add_char(out, '\n');
    }
    ARRAY_FREE(numbers);
}

static bool query_facts(const Request *request, SyntaxFactList *facts) {
    const Word *count = request_operand(request, 1);
    int64_t most = 1;
    FactPattern *cue = ARENA_ARRAY(request->arena, FactPattern, facts->count);
    for (size_t i = 0; i < facts->count; i++) {
        const SyntaxFact *fact = &facts->items[i];
        if (fact->object.kind != VALUE_VARIABLE || !fact->has_attribute ||
            strcmp(fact->object.string, facts->items[0].object.string) != 0) {
            return fail_at_fact(request, fact, "a cue is one variable with its attributes");
        }
        if (!read_pattern(request, fact, &cue[i])) {
            return false;
        }
    }
    if (count && !request_integer(request, count, 1, INT64_MAX, &most)) {
        return false;
    }
    IndexList found = agent_query(request->agent, cue, facts->count);
    Text out = {0};
    text_add(&out, found.count ? "" : "No object fits.");
    found.count = (uint64_t)most < found.count ? (size_t)most : found.count;
    add_objects(request->agent, found, true, &out);
    say_text(request->interpreter, &out);
    return true;
}

static bool run_on_facts(const Request *request, bool (*run)(const Request *, SyntaxFactList *)) {
    SyntaxFactList facts = {0};
    bool done = read_facts(request, request->operands.items, &facts) && run(request, &facts);
    ARRAY_FREE(facts);
    return done;
}

static bool request_object(const Request *request, const Word *word, uint32_t *number) {
    const char *object = arena_format(request->arena, "(%s)", word->text);
    SyntaxFactList facts = {0};
    bool read = read_facts(request, &(Word){.text = object, .length = strlen(object)}, &facts);
    *number = read && facts.count == 1 ? known_object(request, facts.items[0].object) : 0;
    ARRAY_FREE(facts);
    return *number || request_fail_unknown(request, word, "stored object", NULL);
}

bool add_stored_objects(const Request *request, const Word *word, uint32_t depth, Text *out) {
    uint32_t root = 0;
    if (strcmp(word->text, "@") != 0 && !request_object(request, word, &root)) {
        return false;
    }
    add_objects(request->agent, agent_objects(request->agent, root, depth), true, out);
    return true;
}

void write_stored_objects(const Agent *agent, uint32_t root, Text *out) {
    if (agent_memory_statistics(agent).objects) {
        text_add(out, "smem --add {\n");
        add_objects(agent, agent_objects(agent, root, UINT32_MAX), false, out);
        text_add(out, "}\n");
    }
}

static bool export_objects(const Request *request) {
    const Word *object = request_operand(request, 1);
    uint32_t root = 0;
    if (request->interpreter->host.only_loads) {
        return request_fail(request, NULL, "a model's files cannot write a file");
    }
    if (request->interpreter->mistake_count ||
        (object && !request_object(request, object, &root))) {
        return request->interpreter->mistake_count;
    }
    Text text = {0};
    write_stored_objects(request->agent, root, &text);
    return save_text(request, &text);
}

static bool show_accesses(const Request *request) {
    uint32_t number = 0;
    if (!request_object(request, request->operands.items, &number)) {
        return false;
    }
    Text out = {0};
    add_objects(request->agent, agent_objects(request->agent, number, 1), true, &out);
    agent_write_accesses(request->agent, number, &out);
    say_text(request->interpreter, &out);
    return true;
}

static bool clear_objects(const Request *request) {
    agent_clear_objects(request->agent);
    string_map_free(&request->interpreter->object_names);
    confirm(request->interpreter, "Semantic memory is empty.");
    return true;
}

bool run_on_objects(const Request *request, char letter) {
    switch (letter) {
    case 'a':
        return request_operands(request, 1, 1, "--add {(<x> ^attribute value ...) ...}") &&
               run_on_facts(request, add_facts);
    case 'r':
        return request_operands(request, 1, 2, "--remove {(@N [^attribute [value]]) ...}") &&
               run_on_facts(request, remove_facts);
    case 'q':
        return request_operands(request, 1, 2, "--query {(<x> ^attribute value ...)} [COUNT]") &&
               run_on_facts(request, query_facts);
    case 'h':
        return request_operands(request, 1, 1, "--history @N") && show_accesses(request);
    case 'x':
        return request_operands(request, 1, 2, "--export FILE [@N]") && export_objects(request);
    case 'b':
        return request_fail(request, NULL, "there is no database to back up; use smem --export");
    case 'i':
        return request_operands(request, 0, 0, "--init"); /* it opens Soar's file again */
    default:
        return request_operands(request, 0, 0, "--clear") && clear_objects(request);
    }
}
