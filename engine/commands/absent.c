/* The parts of Soar that Subtower lacks. Switching one off, or tuning it, is accepted, since it
 * then changes nothing; anything that would use it is an error. */
#include "engine/commands/session.h"

static const struct {
    const char *verb, *module, *master_switch;
} modules[] = {
    {"epmem", "episodic memory", "learning"},
    {"svs", "the spatial visual system", "enabled"},
    {"soar tcl", "Tcl", "tcl"},
};

static bool is_one_of(const char *word, const char *const *words) {
    while (*words && strcmp(word, *words) != 0) {
        words++;
    }
    return *words;
}

static bool run_module(Request *request) {
    static const char *const harmless[] = {"--off",  "--disable", "-d",      "off", "disable",
                                           "--init", "--clear",   "--stats", "-S",  "--timers",
                                           "--get",  "-g",        "?",       NULL};
    static const char *const sets[] = {"--set", "-s", NULL};
    size_t row = 0;
    while (strcmp(modules[row].verb, request->verb->name) != 0) {
        row++;
    }
    const Word *words = request->operands.items;
    size_t count = request->operands.count;
    bool stays_off = count == 0 || is_one_of(words[0].text, harmless);
    if (count == 3 && is_one_of(words[0].text, sets)) {
        stays_off = strcmp(words[1].text, modules[row].master_switch) != 0 ||
                    strcmp(words[2].text, "off") == 0;
    }
    if (!stays_off) {
        return request_fail(request, NULL, "Subtower does not have %s; it can only be switched off",
                            modules[row].module);
    }
    confirm(request->interpreter, "Subtower does not have %s; it is off.", modules[row].module);
    return true;
}

static bool refuse(Request *request) {
    return request_fail(request, NULL, "Subtower does not have `%s`: %s", request->verb->name,
                        request->verb->usage);
}

#define MODULE(words)                                                                              \
    { .name = words, run_module, EFFECT_DEFINES, 0, MANY, "--off", NULL }
#define REFUSED(words, why)                                                                        \
    { .name = words, refuse, EFFECT_DEFINES, 0, MANY, why, NULL }

const Verb absent_verbs[] = {
    MODULE("epmem"),
    MODULE("svs"),
    MODULE("soar tcl"),
    REFUSED("load library", "a rule file never loads or runs a program"),
    REFUSED("load rete-network", "source the rule files instead"),
    REFUSED("save rete-network", "use `save agent`"),
    REFUSED("load percepts", "give input with `wm add`"),
    REFUSED("save percepts", "give input with `wm add`"),
    REFUSED("visualize", "use `explain` and `print`"),
    {0},
};
