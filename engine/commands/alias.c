/* Aliases: Soar's own short and older names, and the user's, which hide them. */
#include "engine/commands/session.h"

static const Alias standard_aliases[] = {
    {"?", "help"},
    {"a", "alias"},
    {"add-wme", "wm add"},
    {"aw", "wm add"},
    {"c", "explain chunk"},
    {"capture-input", "save percepts"},
    {"chdir", "cd"},
    {"chunk-name-format", "chunk naming-style"},
    {"cli", "soar tcl"},
    {"clog", "output log"},
    {"command-to-file", "output command-to-file"},
    {"cs", "chunk stats"},
    {"ctf", "output command-to-file"},
    {"d", "run -d"},
    {"default-wme-depth", "output print-depth"},
    {"dir", "ls"},
    {"e", "run -e"},
    {"echo-commands", "output echo-commands"},
    {"ef", "explain formation"},
    {"ex", "production excise"},
    {"excise", "production excise"},
    {"fc", "production firing-counts"},
    {"firing-counts", "production firing-counts"},
    {"gds_print", "print --gds"},
    {"gp-max", "soar max-gp"},
    {"indifferent-selection", "decide indifferent-selection"},
    {"inds", "decide indifferent-selection"},
    {"init", "soar init"},
    {"init-soar", "soar init"},
    {"internal-symbols", "debug internal-symbols"},
    {"interrupt", "soar stop"},
    {"is", "soar init"},
    {"load-library", "load library"},
    {"man", "help"},
    {"matches", "production matches"},
    {"max-chunks", "chunk max-chunks"},
    {"max-dc-time", "soar max-dc-time"},
    {"max-elaborations", "soar max-elaborations"},
    {"max-goal-depth", "soar max-goal-depth"},
    {"max-memory-usage", "soar max-memory-usage"},
    {"max-nil-output-cycles", "soar max-nil-output-cycles"},
    {"memories", "production memory-usage"},
    {"multi-attributes", "production optimize-attribute"},
    {"numeric-indifferent-mode", "decide numeric-indifferent-mode"},
    {"p", "print"},
    {"pbreak", "production break"},
    {"pc", "print --chunks"},
    {"predict", "decide predict"},
    {"production-find", "production find"},
    {"ps", "print --stack"},
    {"pw", "production watch"},
    {"pwatch", "production watch"},
    {"quit", "exit"},
    {"r", "run"},
    {"remove-wme", "wm remove"},
    {"replay-input", "load percepts"},
    {"rete-net", "load rete-network"},
    {"rn", "load rete-network"},
    {"rw", "wm remove"},
    {"s", "run 1"},
    {"select", "decide select"},
    {"set-default-depth", "output print-depth"},
    {"set-stop-phase", "soar stop-phase"},
    {"soarnews", "soar"},
    {"source", "load file"},
    {"srand", "decide srand"},
    {"ss", "soar stop"},
    {"st", "stats"},
    {"stop", "soar stop"},
    {"stop-soar", "soar stop"},
    {"tcl", "soar tcl"},
    {"time", "debug time"},
    {"timers", "soar timers"},
    {"topd", "pwd"},
    {"un", "alias -r"},
    {"unalias", "alias -r"},
    {"varprint", "print -v -d 100"},
    {"verbose", "trace -A"},
    {"version", "soar version"},
    {"w", "trace"},
    {"waitsnc", "soar wait-snc"},
    {"warnings", "output warnings"},
    {"watch", "trace"},
    {"watch-wmes", "wm watch"},
    {"wma", "wm activation"},
    {"step", "run -d"},
    {"wmes", "print --depth 0 --internal"},
};

static Alias *find_own(const Interpreter *interpreter, const char *name) {
    for (size_t i = 0; i < interpreter->aliases.count; i++) {
        if (strcmp(interpreter->aliases.items[i].name, name) == 0) {
            return &interpreter->aliases.items[i];
        }
    }
    return NULL;
}

const char *alias_find(const Interpreter *interpreter, const char *name) {
    const Alias *own = find_own(interpreter, name);
    for (const Verb *verb = interpreter->host.verbs; !own && verb && verb->name; verb++) {
        if (strcmp(verb->name, name) == 0) {
            return NULL;
        }
    }
    for (size_t i = 0; !own && i < COUNT_OF(standard_aliases); i++) {
        if (standard_aliases[i].name[0] == name[0] && !strcmp(standard_aliases[i].name, name)) {
            return standard_aliases[i].definition;
        }
    }
    return own ? own->definition : NULL;
}

bool alias_next(const Interpreter *interpreter, size_t *index, Alias *alias) {
    const size_t standard = COUNT_OF(standard_aliases);
    while (*index < standard + interpreter->aliases.count) {
        size_t i = (*index)++;
        *alias = i < standard ? standard_aliases[i] : interpreter->aliases.items[i - standard];
        if (i < standard ? !find_own(interpreter, alias->name) : alias->definition != NULL) {
            return true;
        }
    }
    return false;
}

static void define(Interpreter *interpreter, const char *name, const char *definition) {
    Alias alias = {arena_string(&interpreter->arena, name),
                   arena_string(&interpreter->arena, definition)};
    Alias *own = find_own(interpreter, name);
    if (own) {
        *own = alias;
    } else {
        ARRAY_PUSH(interpreter->aliases, alias);
    }
}

/* One enclosed word is a whole definition; among several, it keeps its braces. */
static void define_from_operands(const Request *request) {
    const WordList *words = &request->operands;
    Text definition = {0};
    for (size_t i = 1; i < words->count; i++) {
        bool braced = words->items[i].enclosed && i > 1;
        text_addf(&definition, "%s%s%s%s", i > 1 ? " " : "", braced ? "{" : "",
                  words->items[i].text, braced ? "}" : "");
    }
    define(request->interpreter, words->items[0].text, text_string(&definition));
    text_free(&definition);
}

static bool run_alias(Request *request) {
    Interpreter *interpreter = request->interpreter;
    const Word *name = request_operand(request, 0);
    if (!name) {
        Alias alias;
        for (size_t i = 0; alias_next(interpreter, &i, &alias);) {
            say(interpreter, "%-24s = %s", alias.name, alias.definition);
        }
        return true;
    }
    bool removes = !strcmp(name->text, "-r") || !strcmp(name->text, "--remove");
    if (removes && request->operands.count != 2) {
        return request_fail(request, name, "name the one alias to remove");
    }
    if (!removes && request->operands.count > 1) {
        define_from_operands(request);
        return true;
    }
    name += removes;
    if (!alias_find(interpreter, name->text)) {
        return request_fail_unknown(request, name, "alias", NULL);
    }
    if (removes) {
        define(interpreter, name->text, NULL);
    } else {
        say(interpreter, "%s = %s", name->text, alias_find(interpreter, name->text));
    }
    return true;
}

const Verb alias_verbs[] = {
    {.name = "alias",
     run_alias,
     EFFECT_DEFINES,
     0,
     MANY,
     "[NAME [COMMAND...]] | -r NAME",
     "List, show, define or remove aliases"},
    {0},
};
