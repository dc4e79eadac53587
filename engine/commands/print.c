/* `print`: rules, objects, single elements and the goal stack. */
#include "engine/agent/io.h"
#include "engine/agent/memories.h"
#include "engine/commands/session.h"

#include <fnmatch.h>

enum { WRAP_COLUMN = 78, MOST_INDENTED_LEVELS = 40 };

static void add_rule(const Request *request, RuleId rule, bool full, Text *out) {
    RuleInfo info = agent_rule(request->agent, rule);
    if (request_switch(request, 'F') && info.file) {
        text_addf(out, "# source file: %s:%d\n", info.file, info.line);
    }
    if (request_switch(request, 'f') || (full && !request_switch(request, 'n'))) {
        add_rule_text(out, request->agent, rule,
                      request_switch(request, 'i') ? LAYOUT_ONE_PER_LINE : LAYOUT_GROUPED);
    } else if (info.is_tuned && (request_switch(request, 'r') || info.updates)) {
        text_addf(out, "%s  %.10g after %u update%s\n", info.name, info.value, info.updates,
                  plural_ending(info.updates));
    } else {
        text_addf(out, "%s\n", info.name);
    }
}

static void add_stack(const Request *request, Text *out) {
    const Agent *agent = request->agent;
    bool states = request_switch(request, 'S') || !request_switch(request, 'o');
    bool operators = request_switch(request, 'o') || !request_switch(request, 'S');
    for (uint32_t depth = 1; depth <= agent_depth(agent); depth++) {
        GoalInfo goal = agent_goal(agent, depth);
        for (int is_state = states; is_state >= !(operators && goal.selected); is_state--) {
            text_add(out, "      : ");
            add_decision(out, agent, depth, is_state ? goal.state : goal.selected, goal.impasse,
                         is_state);
            text_add_char(out, '\n');
        }
    }
}

static void add_dependency_sets(const Agent *agent, Text *out) {
    for (uint32_t depth = 1; depth <= agent_depth(agent); depth++) {
        WmeList set = agent_dependency_set(agent, depth);
        text_add(out, "For Goal ");
        add_symbol(out, agent, agent_goal(agent, depth).state);
        text_add(out, set.count ? ":" : ": No GDS for this goal.");
        add_wmes(out, agent, set.items, set.count, DETAIL_WMES);
        text_add_char(out, '\n');
        ARRAY_FREE(set);
    }
}

typedef struct {
    const char *attribute; /* as printed */
    WmeId wme;
    WmeInfo info;
} Augmentation;

typedef ARRAY(Augmentation) AugmentationList;

static int by_attribute(const void *left, const void *right) {
    const Augmentation *a = left;
    const Augmentation *b = right;
    int order = strcmp(a->attribute, b->attribute);
    return order ? order : a->info.timetag < b->info.timetag ? -1 : 1;
}

static AugmentationList sorted_augmentations(const Request *request, Symbol id) {
    AugmentationList list = {0};
    Text name = {0};
    for (WmeId wme = 0; (wme = agent_next_wme(request->agent, id, wme));) {
        WmeInfo info = agent_wme(request->agent, wme);
        text_truncate(&name, 0);
        add_symbol(&name, request->agent, info.attribute);
        ARRAY_PUSH(list, (Augmentation){arena_string(request->arena, name.bytes), wme, info});
    }
    if (list.count > 1) {
        qsort(list.items, list.count, sizeof *list.items, by_attribute);
    }
    text_free(&name);
    return list;
}

static void add_shown_symbol(const Request *request, Symbol symbol, Text *out) {
    bool as_variable = request_switch(request, 'v') && symbol_is_identifier(symbol);
    text_add(out, as_variable ? "<" : "");
    add_symbol(out, request->agent, symbol);
    text_add(out, as_variable ? ">" : "");
    if (!as_variable && agent_linked_object(request->agent, symbol)) {
        text_addf(out, " (@%u)", agent_linked_object(request->agent, symbol));
    }
}

static void add_augmentations(const Request *request, const Augmentation *items, size_t count,
                              int indent, Text *out) {
    size_t line_start = out->length;
    text_addf(out, "%*s", indent, "");
    if (request_switch(request, 'i')) {
        add_wme(out, request->agent, items[0].wme);
        text_add_char(out, '\n');
        return;
    }
    text_add_char(out, '(');
    add_shown_symbol(request, items[0].info.id, out);
    Text pair = {0};
    for (size_t i = 0; i < count; i++) {
        text_truncate(&pair, 0);
        text_add(&pair, " ^");
        add_shown_symbol(request, items[i].info.attribute, &pair);
        text_add_char(&pair, ' ');
        add_shown_symbol(request, items[i].info.value, &pair);
        text_add(&pair, items[i].info.acceptable ? " +" : "");
        if (i > 0 && out->length - line_start + pair.length > WRAP_COLUMN) {
            line_start = out->length + 1;
            text_addf(out, "\n%*s", indent + 6, "");
        }
        text_add(out, pair.bytes);
    }
    text_add(out, ")\n");
    text_free(&pair);
}

/* For each identifier's index, its distance from the root plus 1; 0 if unseen or printed. */
typedef ARRAY(uint32_t) Distances;

static uint32_t *distance_of(Distances *distances, Symbol id) {
    while (distances->count <= identifier_index(id)) {
        ARRAY_PUSH(*distances, 0);
    }
    return &distances->items[identifier_index(id)];
}

static Distances measure_distances(const Agent *agent, Symbol root, uint32_t depth) {
    Distances distances = {0};
    ARRAY(Symbol) queue = {0};
    ARRAY_PUSH(queue, root);
    *distance_of(&distances, root) = 1;
    for (size_t i = 0; i < queue.count; i++) {
        uint32_t distance = *distance_of(&distances, queue.items[i]);
        for (WmeId wme = 0;
             distance < depth && (wme = agent_next_wme(agent, queue.items[i], wme));) {
            Symbol value = agent_wme(agent, wme).value;
            if (symbol_is_identifier(value) && !*distance_of(&distances, value)) {
                *distance_of(&distances, value) = distance + 1;
                ARRAY_PUSH(queue, value);
            }
        }
    }
    ARRAY_FREE(queue);
    return distances;
}

typedef struct {
    AugmentationList list;
    size_t next;
} Visit;

/* Each object is printed once, where it is nearest the root. The walk keeps its own stack,
 * since a chain of objects may be very long. */
static void add_object(const Request *request, Symbol root, uint32_t depth, Text *out) {
    bool as_tree = request_switch(request, 't');
    bool singly = as_tree || request_switch(request, 'i');
    Distances distances = measure_distances(request->agent, root, depth);
    ARRAY(Visit) path = {0};
    for (Symbol id = root; id || path.count > 0;) {
        size_t level = path.count - !id;
        int indent = 2 * (int)(level < MOST_INDENTED_LEVELS ? level : MOST_INDENTED_LEVELS);
        if (id) {
            AugmentationList list = sorted_augmentations(request, id);
            for (size_t i = 0; !as_tree && i < list.count; i += singly ? 1 : list.count) {
                add_augmentations(request, &list.items[i], singly ? 1 : list.count, indent, out);
            }
            *distance_of(&distances, id) = 0;
            ARRAY_PUSH(path, (Visit){list, 0});
            id = NO_SYMBOL;
        } else if (ARRAY_LAST(path).next == ARRAY_LAST(path).list.count) {
            free(ARRAY_POP(path).list.items);
        } else {
            const Augmentation *item = &ARRAY_LAST(path).list.items[ARRAY_LAST(path).next++];
            if (as_tree) {
                add_augmentations(request, item, 1, indent, out);
            }
            Symbol value = item->info.value;
            if (symbol_is_identifier(value) && *distance_of(&distances, value) == path.count + 1) {
                id = value;
            }
        }
    }
    ARRAY_FREE(path);
    ARRAY_FREE(distances);
}

static void add_found(const Request *request, WmeId wme, uint32_t depth, Text *out) {
    Augmentation item = {.wme = wme, .info = agent_wme(request->agent, wme)};
    if (request_switch(request, 'e') || (depth == 0 && request_switch(request, 'i'))) {
        add_augmentations(request, &item, 1, 0, out);
    } else {
        add_object(request, item.info.id, depth, out);
    }
}

typedef struct {
    Symbol fields[FIELD_COUNT];
    bool any[FIELD_COUNT];
    bool acceptable;
} WmePattern;

/* (ID ^ATTRIBUTE VALUE [+]), where * matches anything. */
static bool parse_wme_pattern(const Request *request, WmePattern *pattern) {
    const Word *first = &request->operands.items[0];
    const char *text = request_joined(request, 0);
    size_t length = strlen(text);
    Script script = script_open(NULL, text + 1, length - 1 - (length > 1));
    WordList words = {0};
    bool read = text[length - 1] == ')' &&
                script_next(&script, request->arena, &words, NULL) == SCRIPT_COMMAND;
    pattern->acceptable = read && words.count == 4 && strcmp(words.items[3].text, "+") == 0;
    if (!read || words.count != FIELD_COUNT + (size_t)pattern->acceptable) {
        read = request_fail(request, first, "write a pattern as (S1 ^name *) or (* ^operator * +)");
    }
    for (size_t field = 0; read && field < FIELD_COUNT && field < words.count; field++) {
        Word word = {.text = without_caret(&words.items[field]).text,
                     .line = first->line,
                     .column = first->column};
        pattern->any[field] = strcmp(word.text, "*") == 0;
        read = pattern->any[field] || request_symbol(request, &word, &pattern->fields[field]);
    }
    ARRAY_FREE(words);
    return read;
}

static bool add_pattern(const Request *request, uint32_t depth, Text *out) {
    WmePattern pattern = {0};
    if (!parse_wme_pattern(request, &pattern)) {
        return false;
    }
    WmeList all = agent_all_wmes(request->agent);
    Distances printed = {0};
    bool singly = request_switch(request, 'e') || (depth == 0 && request_switch(request, 'i'));
    for (size_t i = 0; i < all.count; i++) {
        WmeInfo info = agent_wme(request->agent, all.items[i]);
        const Symbol actual[FIELD_COUNT] = {info.id, info.attribute, info.value};
        bool matches = info.acceptable == pattern.acceptable;
        for (int field = 0; field < FIELD_COUNT; field++) {
            matches = matches && (pattern.any[field] || pattern.fields[field] == actual[field]);
        }
        if (matches && (singly || (*distance_of(&printed, info.id))++ == 0)) {
            add_found(request, all.items[i], depth, out);
        }
    }
    ARRAY_FREE(printed);
    ARRAY_FREE(all);
    return true;
}

/* Returns whether any rule, of the kinds asked for, has a name that fits the pattern. */
static bool add_rules_like(const Request *request, const char *pattern, Text *out) {
    unsigned kinds = requested_kinds(request);
    RuleList rules = rules_of_kinds(request->agent, kinds ? kinds : ALL_KINDS);
    bool any = false;
    for (size_t i = 0; i < rules.count; i++) {
        if (fnmatch(pattern, agent_rule(request->agent, rules.items[i]).name, 0) == 0) {
            add_rule(request, rules.items[i], false, out);
            any = true;
        }
    }
    ARRAY_FREE(rules);
    return any;
}

/* Stars are common in names, so a word is a pattern only if it names no rule. */
static bool is_name_pattern(const Request *request, const Word *word) {
    return strpbrk(word->text, "*?") && !agent_find_rule(request->agent, word->text);
}

static bool add_operand(const Request *request, const Word *word, uint32_t depth, Text *out) {
    if (word->text[0] == '@') {
        return add_stored_objects(request, word, depth, out);
    }
    Value value = {0};
    read_value(word->text, request->arena, &value);
    if (value.kind == VALUE_INTEGER) {
        WmeId wme = 0;
        if (!request_timetag(request, word, &wme)) {
            return false;
        }
        add_found(request, wme, depth, out);
    } else if (value.kind == VALUE_IDENTIFIER || value.kind == VALUE_VARIABLE) {
        Symbol id = NO_SYMBOL;
        if (!request_identifier(request, word, &id)) {
            return false;
        }
        size_t before = out->length;
        add_object(request, id, depth, out);
        if (out->length == before) {
            text_add_char(out, '(');
            add_shown_symbol(request, id, out);
            text_add(out, ")\n");
        }
    } else if (!is_name_pattern(request, word) || !add_rules_like(request, word->text, out)) {
        RuleId rule = 0;
        if (!request_rule(request, word, &rule)) {
            return false;
        }
        add_rule(request, rule, true, out);
    }
    return true;
}

static bool add_requested(const Request *request, Text *out) {
    const Switch *given_depth = request_switch(request, 'd');
    int64_t depth = request->interpreter->settings.print_depth;
    if (given_depth && !request_integer(request, given_depth->value, 0, INT32_MAX, &depth)) {
        return false;
    }
    if (request_switch(request, 's') || request_switch(request, 'S') ||
        request_switch(request, 'o')) {
        add_stack(request, out);
        return true;
    }
    if (request_switch(request, 'g')) {
        add_dependency_sets(request->agent, out);
        return true;
    }
    if (request->operands.count > 0 && request->operands.items[0].text[0] == '(') {
        return add_pattern(request, (uint32_t)depth, out);
    }
    unsigned kinds = requested_kinds(request);
    for (size_t i = 0; i < request->operands.count; i++) {
        kinds = is_name_pattern(request, &request->operands.items[i]) ? 0 : kinds;
        if (!add_operand(request, &request->operands.items[i], (uint32_t)depth, out)) {
            return false;
        }
    }
    if (!kinds && !request->operands.count && !request_switch(request, 'r') &&
        !request_switch(request, 'T')) {
        kinds = ALL_KINDS;
    }
    for (RuleId rule = 0; (rule = agent_next_rule(request->agent, rule));) {
        if (is_requested_rule(request, kinds, rule)) {
            add_rule(request, rule, false, out);
        }
    }
    return true;
}

static bool run_print(Request *request) {
    Text out = {0};
    bool done = add_requested(request, &out);
    say_text(request->interpreter, &out);
    return done;
}

const Verb print_verbs[] = {
    {.name = "print",
     run_print,
     EFFECT_SHOWS,
     0,
     MANY,
     "[RULE | PATTERN | ID | TIMETAG | (ID ^ATTRIBUTE VALUE)]",
     "Show rules, working memory or the goal stack",
     "a:all c:chunks D:defaults u:user j:justifications f:full n:name F:filename i:internal "
     "d:depth= t:tree e:exact v:varprint s:stack S:states o:operators g:gds r:rl T:template"},
    {0},
};
