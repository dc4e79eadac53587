/* The `chunk` command and its older form, `learn`. */
#include "engine/commands/session.h"

#include <inttypes.h>

const char *learning_mode_name(LearningMode mode) {
    static const char *const names[] = {[LEARN_NEVER] = "never",
                                        [LEARN_ALWAYS] = "always",
                                        [LEARN_ONLY] = "only",
                                        [LEARN_EXCEPT] = "except"};
    return names[mode];
}

static bool learn(const Request *request, LearningMode mode) {
    agent_settings(request->agent)->learning = mode;
    confirm(request->interpreter, "Learns rules in states: %s", learning_mode_name(mode));
    return true;
}

static bool learn_always(Request *request) {
    return learn(request, LEARN_ALWAYS);
}

static bool learn_never(Request *request) {
    return learn(request, LEARN_NEVER);
}

static bool learn_only(Request *request) {
    return learn(request, LEARN_ONLY);
}

static bool learn_except(Request *request) {
    return learn(request, LEARN_EXCEPT);
}

static bool learn_on(Request *request) {
    request_warn(request, NULL,
                 "as in Soar, `chunk on` is short for `chunk only`, which learns only after "
                 "force-learn; did you mean `chunk always`?");
    return learn(request, LEARN_ONLY);
}

static bool run_chunk(Request *request) {
    Settings *settings = agent_settings(request->agent);
    show_value(request, "When Soar will learn rules", "%s", learning_mode_name(settings->learning));
    show_value(request, "Chunks learned", "%" PRIu64,
               agent_counters(request->agent).chunks_learned);
    show_value(request, "naming-style", "%s", settings->numbered_chunk_names ? "numbered" : "rule");
    show_settings(request, "chunk");
    return true;
}

static bool run_learn(Request *request) {
    Settings *settings = agent_settings(request->agent);
    for (size_t i = 0; i < request->switches.count; i++) {
        char letter = request->switches.items[i].letter;
        if (strchr("edoE", letter)) {
            learn(request, letter == 'e'   ? LEARN_ALWAYS
                           : letter == 'd' ? LEARN_NEVER
                           : letter == 'o' ? LEARN_ONLY
                                           : LEARN_EXCEPT);
        } else if (letter == 'a' || letter == 'b') {
            settings->bottom_only = letter == 'b';
        } else if (letter == 'n' || letter == 'N') {
            settings->allow_local_negations = letter == 'n';
        } else if (letter == 'p' || letter == 'P') {
            settings->add_osk = letter == 'p';
        }
    }
    return (request->switches.count > 0 && !request_switch(request, 'l')) || run_chunk(request);
}

bool show_learning_statistics(Request *request) {
    Counters counters = agent_counters(request->agent);
    show_value(request, "Rules learned", "%" PRIu64, counters.chunks_learned);
    show_value(request, "Justifications learned", "%" PRIu64, counters.justifications);
    show_value(request, "Ignored duplicate of existing rule", "%" PRIu64,
               counters.duplicate_chunks);
    show_value(request, "Firings of learned rules", "%" PRIu64, counters.chunk_firings);
    return true;
}

static bool set_naming_style(Request *request) {
    static const char *const styles[] = {"rule", "numbered", NULL};
    Settings *settings = agent_settings(request->agent);
    const Word *word = request_operand(request, 0);
    size_t style = settings->numbered_chunk_names;
    if (word && !request_choice(request, word, styles, &style)) {
        return false;
    }
    settings->numbered_chunk_names = style;
    return tell_setting(request, styles[style]);
}

static bool clear_singletons(const Request *request) {
    const Interpreter *interpreter = request->interpreter;
    bool done = true;
    for (size_t i = 0; done && i < interpreter->declarations.count; i++) {
        const char *command = interpreter->declarations.items[i];
        done = !command || !starts_with(command, request->verb->name) ||
               request_forward(request, arena_format(request->arena, "%s --remove", command), MANY);
    }
    return done;
}

static bool run_singleton(Request *request) {
    static const char *const kinds[] = {
        [ELEMENT_ANY] = "any",           [ELEMENT_STATE] = "state",
        [ELEMENT_OPERATOR] = "operator", [ELEMENT_IDENTIFIER] = "identifier",
        [ELEMENT_CONSTANT] = "constant", NULL};
    const Word *words = request->operands.items;
    if (request_switch(request, 'c')) {
        return clear_singletons(request);
    }
    if (request->operands.count == 0) {
        Text listing = {0};
        write_declarations(request->interpreter, "chunk singleton", &listing);
        say_text(request->interpreter, &listing);
        return true;
    }
    if (request->operands.count != 3) {
        return request_fail(request, NULL, "write chunk singleton %s", request->verb->usage);
    }
    size_t id = 0;
    size_t value = 0;
    if (!request_choice(request, &words[0], kinds, &id) ||
        !request_choice(request, &words[2], kinds, &value)) {
        return false;
    }
    bool on = !request_switch(request, 'r');
    const char *attribute = without_caret(&words[1]).text;
    agent_declare_singleton(request->agent, (ElementKind)id, attribute, (ElementKind)value, on);
    const char *command = arena_format(request->arena, "chunk singleton %s {%s} %s", kinds[id],
                                       attribute, kinds[value]);
    declare(request->interpreter, command, on ? command : NULL);
    return true;
}

const Verb chunk_verbs[] = {
    {.name = "chunk", run_chunk, EFFECT_SHOWS, 0, 0, "", "Say when and how rules are learned"},
    {.name = "chunk always", learn_always, EFFECT_DEFINES, 0, 0, "", "Learn in every substate"},
    {.name = "chunk never", learn_never, EFFECT_DEFINES, 0, 0, "", "Learn nothing"},
    {.name = "chunk only",
     learn_only,
     EFFECT_DEFINES,
     0,
     0,
     "",
     "Learn in states marked by force-learn"},
    {.name = "chunk except",
     learn_except,
     EFFECT_DEFINES,
     0,
     0,
     "",
     "Learn in states not marked by dont-learn"},
    {.name = "chunk all", learn_always, EFFECT_DEFINES, 0, 0, "", NULL},
    {.name = "chunk off", learn_never, EFFECT_DEFINES, 0, 0, "", NULL},
    {.name = "chunk on", learn_on, EFFECT_DEFINES, 0, 0, "", NULL},
    {.name = "chunk flagged", learn_only, EFFECT_DEFINES, 0, 0, "", NULL},
    {.name = "chunk unflagged", learn_except, EFFECT_DEFINES, 0, 0, "", NULL},
    {.name = "chunk stats",
     show_learning_statistics,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "Count what was learned"},
    AGENT_SETTING("chunk bottom-only", flag, bottom_only, "[on|off]",
                  "Learn only in a state below which nothing has been learned"),
    AGENT_SETTING("chunk add-osk", flag, add_osk, "[on|off]",
                  "Include the reasons why operators were selected"),
    AGENT_SETTING("chunk allow-local-negations", flag, allow_local_negations, "[on|off]",
                  "Learn even from rules that test for an absence in the substate"),
    AGENT_SETTING("chunk max-chunks", count, max_chunks, "[N]", "Chunks in one decision"),
    AGENT_SETTING("chunk max-dupes", count, max_duplicates, "[N]",
                  "Duplicate chunks from one rule in one decision"),
    AGENT_SETTING("chunk confidence-threshold", count, confidence_threshold, "[N]",
                  "Learn a chunk the Nth time that it would be built"),
    AGENT_SETTING("chunk interrupt", flag, interrupt_on_chunk, "[on|off]",
                  "Stop a run when a chunk is learned"),
    {.name = "chunk naming-style",
     set_naming_style,
     EFFECT_DEFINES,
     0,
     1,
     "[rule|numbered]",
     "Name chunks after the rule that gave the result, or number them"},
    {.name = "chunk singleton",
     run_singleton,
     EFFECT_DEFINES,
     0,
     3,
     "[-r] KIND ATTRIBUTE KIND",
     "Declare that an attribute never has two values",
     "r:remove c:clear"},
    AGENT_SETTING("chunk automatically-create-singletons", flag, automatic_singletons, "[on|off]",
                  "Treat every attribute as a singleton"),
    SESSION_SETTING("chunk warning-interrupt", flag, interrupt_on_warning, "[on|off]",
                    "Stop a run when learning is on but a result gives no chunk"),
    UNUSED_SETTING("chunk explain-interrupt"),
    AGENT_SETTING("chunk add-ltm-links", flag, add_ltm_links, "[on|off]",
                  "Keep the links to semantic memory of the objects in a result"),
    UNUSED_SETTING("chunk allow-opaque"),
    {.name = "learn",
     run_learn,
     EFFECT_DEFINES,
     0,
     0,
     "",
     "The older form of `chunk`",
     "e:on e:enable d:off d:disable o:only E:except a:all-levels b:bottom-up l:list "
     "n:local-negations N:no-local-negations p:desirability-prefs P:no-desirability-prefs"},
    {0},
};
