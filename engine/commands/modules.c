/* `smem`, `rl` and `wm activation`. All three take --set, --get and --stats, and alone list their
 * settings. What `smem` does with objects is in objects.c. */
#include "engine/agent/memories.h"
#include "engine/agent/options.h"
#include "engine/commands/session.h"

#include <inttypes.h>

/* The first word of its options' names. */
static const char *group_of(const Request *request) {
    return strchr(request->verb->name, ' ') ? "wma" : request->verb->name;
}

static const char *name_in_group(const Option *option, const char *group) {
    return verb_name_in(&(Verb){.name = option->name}, group);
}

static const char *value_text(const Request *request, const Option *option,
                              const Settings *settings) {
    Text text = {0};
    option_write(option, settings, &text);
    return arena_take_text(request->arena, &text);
}

static bool list_settings(const Request *request) {
    for (const Option *option = OPTIONS; option->name; option++) {
        const char *name = name_in_group(option, group_of(request));
        if (name && option->kind < OPTION_IGNORED) {
            say(request->interpreter, "%-31s %-10s %s", name,
                value_text(request, option, agent_settings(request->agent)), option->summary);
        }
    }
    return true;
}

static bool fail_at(const Request *request, const Word *word, const Error *error) {
    return request_fail(request, word, "%s", error->message);
}

/* Soar calls the master switch `enabled` in its listing. */
static const Option *requested_option(const Request *request, const Word *word) {
    const char *name = strcmp(word->text, "enabled") == 0 ? "learning" : word->text;
    Error error;
    const Option *option =
        option_find(arena_format(request->arena, "%s %s", group_of(request), name), &error);
    if (!option) {
        fail_at(request, word, &error);
    }
    return option;
}

/* Soar's experiments that Subtower lacks, and that only refine a result, are passed over aloud. */
static bool set_option(const Request *request, const Word *name, const Word *word) {
    const Option *option = requested_option(request, name);
    Error error;
    double value = 0;
    if (option && option_read(option, word->text, &value, &error)) {
        agent_set_option(request->agent, option, value);
        confirm(request->interpreter, "%s is now %s", name->text,
                value_text(request, option, agent_settings(request->agent)));
    } else if (option && option->kind == OPTION_LACKING && !option->summary) {
        request_warn(request, word, "Subtower does not have %s, so it stays %s", option->name,
                     option->choices[0]);
    } else {
        return option && fail_at(request, word, &error);
    }
    return true;
}

static bool get_option(const Request *request, const Word *name) {
    const Option *option = requested_option(request, name);
    if (option) {
        say(request->interpreter, "%s",
            value_text(request, option, agent_settings(request->agent)));
    }
    return option;
}

static bool show_statistics(const Request *request) {
    MemoryStatistics all = agent_memory_statistics(request->agent);
    const struct {
        const char *group, *name;
        double value;
    } rows[] = {
        {"smem", "nodes", (double)all.objects},
        {"smem", "edges", (double)all.facts},
        {"smem", "queries", (double)all.queries},
        {"smem", "retrieves", (double)all.retrieves},
        {"smem", "stores", (double)all.stores},
        {"rl", "update-error", all.last_error},
        {"rl", "total-reward", all.last_reward},
        {"rl", "global-reward", all.total_reward},
        {"wma", "forgotten-wmes", (double)all.forgotten},
    };
    const Word *wanted = request_operand(request, 0);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (strcmp(rows[i].group, group_of(request)) != 0) {
            continue;
        }
        if (!wanted) {
            show_value(request, rows[i].name, "%.15g", rows[i].value);
        } else if (strcmp(wanted->text, rows[i].name) == 0) {
            say(request->interpreter, "%.15g", rows[i].value);
            return true;
        }
    }
    return !wanted || request_fail_unknown(request, wanted, "statistic", NULL);
}

bool request_operands(const Request *request, size_t fewest, size_t most, const char *usage) {
    return (request->operands.count >= fewest && request->operands.count <= most) ||
           request_fail(request, NULL, "write %s %s", request->verb->name, usage);
}

static bool run_module(Request *request) {
    const Word *words = request->operands.items;
    if (request->switches.count > 1) {
        return request_fail(request, NULL, "%s takes one option at a time", request->verb->name);
    }
    switch (request->switches.count ? request->switches.items[0].letter : 0) {
    case 's':
        return request_operands(request, 2, 2, "--set SETTING VALUE") &&
               set_option(request, &words[0], &words[1]);
    case 'g':
        return request_operands(request, 1, 1, "--get SETTING") && get_option(request, words);
    case 'S':
        return request_operands(request, 0, 1, "--stats [NAME]") && show_statistics(request);
    case 't':
        confirm(request->interpreter, "Subtower does not keep that.");
        return true;
    default:
        return ((request->operands.count == 1 &&
                 (!strcmp(words->text, "?") || !strcmp(words->text, "help"))) ||
                request_operands(request, 0, 0, request->verb->usage)) &&
               list_settings(request);
    }
}

static bool run_smem(Request *request) {
    char letter = request->switches.count == 1 ? request->switches.items[0].letter : 's';
    if (letter == 'e' || letter == 'd') {
        return request_operands(request, 0, 0, letter == 'e' ? "--enable" : "--disable") &&
               set_option(request, &(Word){.text = "learning"},
                          &(Word){.text = letter == 'e' ? "on" : "off"});
    }
    return strchr("sgSt", letter) ? run_module(request) : run_on_objects(request, letter);
}

static bool run_activation(Request *request) {
    WmeId wme = 0;
    if (!request_switch(request, 'h')) {
        return run_module(request);
    }
    if (!request_operands(request, 1, 1, "--history TIMETAG") ||
        !request_timetag(request, request->operands.items, &wme)) {
        return false;
    }
    Text out = {0};
    add_wme(&out, request->agent, wme);
    text_add_char(&out, '\n');
    agent_write_references(request->agent, wme, &out);
    say_text(request->interpreter, &out);
    return true;
}

void write_module_settings(const Request *request, Text *out) {
    Settings defaults = settings_default();
    for (const Option *option = OPTIONS; option->name; option++) {
        const char *value = value_text(request, option, agent_settings(request->agent));
        const char *name = strchr(option->name, ' ');
        if (!option->summary || strcmp(value, value_text(request, option, &defaults)) == 0) {
            continue;
        }
        for (size_t length; (length = strcspn(value, " "));
             value += length + (value[length] != 0)) {
            text_addf(out, "%.*s --set%s %.*s\n", (int)(name - option->name), option->name, name,
                      (int)length, value);
        }
    }
}

const Verb module_verbs[] = {
    {.name = "smem",
     run_smem,
     EFFECT_DEFINES,
     0,
     MANY,
     "[--set SETTING VALUE | --add {(<x> ^name fig) ...} | OPTION]",
     "Set up semantic memory, or add to it, query it or export it",
     "e:enable e:on d:disable d:off s:set g:get S:stats t:timers a:add r:remove q:query h:history "
     "x:export b:backup c:clear i:init"},
    {.name = "rl",
     run_module,
     EFFECT_DEFINES,
     0,
     MANY,
     "[--set SETTING VALUE | OPTION]",
     "Set up reinforcement learning; `print --rl` shows the values",
     "s:set g:get S:stats t:trace"},
    {.name = "wm activation",
     run_activation,
     EFFECT_DEFINES,
     0,
     MANY,
     "[--set SETTING VALUE | OPTION]",
     "Set up activation and forgetting; `print -i` shows activations",
     "s:set g:get S:stats t:timers h:history"},
    {0},
};
