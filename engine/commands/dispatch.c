/* Finds the verb that a command names. Aliases come first; then, as in Soar, a command or a
 * subcommand may be cut to any beginning that has one meaning. */
#include "base/suggest.h"
#include "engine/commands/session.h"

enum { MAX_ALIAS_CHAIN = 16, MAX_COMMAND_NESTING = 2 * MAX_SOURCE_DEPTH };

/* In the order of `help`. */
static const Verb *const tables[] = {
    rule_verbs,   run_verbs,     print_verbs, production_verbs, match_verbs,  find_verbs,
    memory_verbs, explain_verbs, chunk_verbs, decide_verbs,     module_verbs, trace_verbs,
    output_verbs, file_verbs,    alias_verbs, help_verbs,       absent_verbs,
};

const Verb *verb_next(const Interpreter *interpreter, VerbCursor *cursor) {
    for (; cursor->table <= COUNT_OF(tables); cursor->table++, cursor->row = 0) {
        const Verb *table = cursor->table ? tables[cursor->table - 1] : interpreter->host.verbs;
        if (table && table[cursor->row].name) {
            return &table[cursor->row++];
        }
    }
    return NULL;
}

const char *verb_name_in(const Verb *verb, const char *group) {
    size_t length = strlen(group);
    if (length == 0) {
        return strchr(verb->name, ' ') ? NULL : verb->name;
    }
    return starts_with(verb->name, group) && verb->name[length] == ' ' ? verb->name + length + 1
                                                                       : NULL;
}

static const Verb *find_whole(const Interpreter *interpreter, const char *group, const char *word) {
    VerbCursor cursor = {0};
    for (const Verb *verb; (verb = verb_next(interpreter, &cursor));) {
        const char *name = verb_name_in(verb, group);
        if (name && strcmp(name, word) == 0) {
            return verb;
        }
    }
    return NULL;
}

static bool fail_unknown(const Request *request, const char *group, const Word *word) {
    Suggestion suggestion = {.typed = word->text};
    VerbCursor cursor = {0};
    for (const Verb *verb; (verb = verb_next(request->interpreter, &cursor));) {
        if (verb_name_in(verb, group)) {
            suggestion_offer(&suggestion, verb_name_in(verb, group));
        }
    }
    Alias alias;
    for (size_t i = 0; !group[0] && alias_next(request->interpreter, &i, &alias);) {
        if (strlen(alias.name) > 2) {
            suggestion_offer(&suggestion, alias.name);
        }
    }
    if (suggestion.best) {
        return request_fail_unknown(
            request, word, arena_format(request->arena, "command%s%s", group[0] ? " " : "", group),
            suggestion.best);
    }
    if (word->text[0] == '}') {
        return request_fail(request, word, "this } has no {");
    }
    if (word->text[0] == '(' || starts_with(word->text, "-->")) {
        return request_fail(request, word,
                            "this is outside any rule; is there a } too many "
                            "before it, or is `sp {` missing?");
    }
    return request_fail(request, word, "there is no command %s%s%.80s; `help%s%s` lists them",
                        group, group[0] ? " " : "", word->text, group[0] ? " " : "", group);
}

/* The host's verbs are never abbreviated, so that they leave Soar's abbreviations alone. */
static const Verb *find_verb(const Request *request, const char *group, const Word *word) {
    const char *typed = word->text + (group[0] && starts_with(word->text, "--") ? 2 : 0);
    const Verb *found = find_whole(request->interpreter, group, typed);
    if (found) {
        return found;
    }
    Text meanings = {0};
    size_t count = 0;
    VerbCursor cursor = {.table = 1};
    for (const Verb *verb; typed[0] && (verb = verb_next(request->interpreter, &cursor));) {
        const char *name = verb_name_in(verb, group);
        if (name && starts_with(name, typed)) {
            found = find_whole(request->interpreter, group, name);
            text_addf(&meanings, "%s%s", count++ ? ", " : "", name);
        }
    }
    if (count > 1) {
        request_fail(request, word, "%s could be any of %s", typed, meanings.bytes);
    } else if (count == 0) {
        fail_unknown(request, group, word);
    }
    text_free(&meanings);
    return count == 1 ? found : NULL;
}

/* Replaces the first word by the alias's words, which take its place in messages. */
static void expand(const char *definition, WordList *words, Arena *arena) {
    Script script = script_open(NULL, definition, strlen(definition));
    WordList expanded = {0};
    script_next(&script, arena, &expanded, NULL);
    if (expanded.count == 0) {
        return;
    }
    for (size_t i = 0; i < expanded.count; i++) {
        expanded.items[i].line = words->items[0].line;
        expanded.items[i].column = words->items[0].column;
    }
    for (size_t i = 1; i < words->count; i++) {
        ARRAY_PUSH(expanded, words->items[i]);
    }
    ARRAY_FREE(*words);
    *words = expanded;
}

static void expand_aliases(const Interpreter *interpreter, WordList *words, Arena *arena) {
    for (int step = 0; step < MAX_ALIAS_CHAIN; step++) {
        const char *name = words->items[0].text;
        const char *definition = alias_find(interpreter, name);
        if (!definition) {
            return;
        }
        expand(definition, words, arena);
        if (strcmp(words->items[0].text, name) == 0) {
            return;
        }
    }
}

static bool has_subcommands(const Interpreter *interpreter, const Verb *group) {
    VerbCursor cursor = {0};
    for (const Verb *verb; (verb = verb_next(interpreter, &cursor));) {
        if (verb_name_in(verb, group->name)) {
            return true;
        }
    }
    return false;
}

/* Sets the request's verb, and returns how many of the words name it; 0 on failure.
 * A group that takes operands of its own gets whatever is not a whole subcommand. */
static size_t resolve(Request *request, const Word *words, size_t count) {
    const Interpreter *interpreter = request->interpreter;
    const Verb *verb = request->verb = find_verb(request, "", &words[0]);
    if (!verb || count == 1 || words[1].enclosed || !has_subcommands(interpreter, verb)) {
        return verb ? 1 : 0;
    }
    if (count == 2 && (!strcmp(words[1].text, "?") || !strcmp(words[1].text, "help"))) {
        request->verb = find_whole(interpreter, "", "help");
        ARRAY_PUSH(request->operands, (Word){.text = verb->name});
        return 2;
    }
    request->verb = find_verb(request, verb->name, &words[1]);
    if (!request->verb && verb->most > 0) {
        request->verb = verb;
        return 1;
    }
    return request->verb ? 2 : 0;
}

/* It errs on the side of yes, which only costs time. */
static bool may_look_at_memory(const Verb *verb) {
    static const char *const blind[] = {"run", "stats", "soar init", "echo",
                                        "output command-to-file"};
    for (size_t i = 0; i < COUNT_OF(blind); i++) {
        if (strcmp(verb->name, blind[i]) == 0) {
            return false;
        }
    }
    return verb->effect != EFFECT_DEFINES;
}

static bool carry_out(Request *request) {
    Interpreter *interpreter = request->interpreter;
    Effect effect = request->verb->effect;
    if (interpreter->host.only_loads && effect == EFFECT_ACTS) {
        return request_fail(request, NULL,
                            "%s cannot be used in a model's files, which hold rules and settings",
                            request->verb->name);
    }
    if (effect != EFFECT_DEFINES && (interpreter->host.only_loads || interpreter->mistake_count)) {
        bool is_run = strcmp(request->verb->name, "run") == 0;
        int64_t count = 0;
        interpreter->skipped_run |= is_run;
        return !is_run || request->operands.count == 0 ||
               request_integer(request, request->operands.items, 0, INT64_MAX, &count);
    }
    if (interpreter->nesting >= MAX_COMMAND_NESTING) {
        return request_fail(request, NULL, "commands are nested deeper than the limit of %d",
                            MAX_COMMAND_NESTING);
    }
    if (may_look_at_memory(request->verb)) {
        agent_show_module_links(request->agent);
    }
    interpreter->nesting++;
    bool done = request->verb->run(request);
    interpreter->nesting--;
    return done;
}

bool dispatch(Interpreter *interpreter, const char *file, const Word *words, size_t count,
              Arena *arena, Error *error) {
    WordList all = {alloc_copy(words, count * sizeof *words), count, count};
    expand_aliases(interpreter, &all, arena);
    Request request = {.interpreter = interpreter,
                       .agent = interpreter->agent,
                       .host = interpreter->host.context,
                       .file = file,
                       .name = &words[0],
                       .arena = arena,
                       .error = error};
    size_t named = resolve(&request, all.items, all.count);
    bool done = named > 0 && request_parse(&request, all.items + named, all.count - named) &&
                carry_out(&request);
    ARRAY_FREE(request.operands);
    ARRAY_FREE(request.switches);
    ARRAY_FREE(all);
    return done;
}

bool request_forward(const Request *request, const char *command, size_t first) {
    WordList words = {0};
    ARRAY_PUSH(words, *request->name);
    for (size_t i = first; i < request->operands.count; i++) {
        ARRAY_PUSH(words, request->operands.items[i]);
    }
    expand(command, &words, request->arena);
    request->interpreter->nesting--; /* it is the same command, in other words */
    bool done = dispatch(request->interpreter, request->file, words.items, words.count,
                         request->arena, request->error);
    request->interpreter->nesting++;
    ARRAY_FREE(words);
    return done;
}
