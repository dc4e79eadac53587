#include "cli/directory.h"

#include "base/suggest.h"
#include "report/document/table.h"

#include <string.h>

#define COMMAND(name) extern const Command name;
#include "command_list.h"
#undef COMMAND

const Command *const COMMANDS[] = {
#define COMMAND(name) &name,
#include "command_list.h" /* NOLINT(readability-duplicate-include) */
#undef COMMAND
    NULL,
};

const char *const GROUP_TITLES[GROUP_COUNT] = {
    [GROUP_START] = "Getting started", [GROUP_PROTOCOLS] = "Protocols",
    [GROUP_MODELS] = "Models",         [GROUP_ANALYSIS] = "Analysis",
    [GROUP_PUZZLES] = "Puzzles",       [GROUP_SOAR] = "Soar rule files",
};

const Command *directory_require(const char *name) {
    Suggestion suggestion = {.typed = name};
    for (const Command *const *command = COMMANDS; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return *command;
        }
        suggestion_offer(&suggestion, (*command)->name);
    }
    suggestion_offer(&suggestion, "--help");
    suggestion_offer(&suggestion, "--version");
    Error error;
    error_set(&error, ERROR_USAGE, "no %s '%.80s'%s%s%s\nSee 'subtower --help'.",
              name[0] == '-' ? "option" : "command named", name,
              suggestion.best ? "; did you mean '" : "", suggestion.best ? suggestion.best : "",
              suggestion.best ? "'?" : "");
    command_fail(&error);
    return NULL;
}

void directory_print(FILE *out) {
    fputs("Usage: subtower COMMAND [OPTION]...\n\n" PROGRAM_PURPOSE "\n", out);
    for (CommandGroup group = 0; group < GROUP_COUNT; group++) {
        fprintf(out, "\n%s:\n", GROUP_TITLES[group]);
        Table *table = table_new_glossary(9);
        for (const Command *const *command = COMMANDS; *command; command++) {
            if ((*command)->group == group) {
                table_define(table, (*command)->name, (*command)->summary);
            }
        }
        table_write_indented(table, 2, out);
        table_free(table);
    }
    fputs("\n'subtower COMMAND --help' describes a command; 'subtower --version' names the "
          "release.\n\nExample:\n  subtower demo\n",
          out);
}
