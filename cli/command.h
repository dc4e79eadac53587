/* What every command shares: its description, option parsing and the way it fails.
 * The file commands/NAME.c defines `const Command NAME_command`; the build finds it.
 * Those that the library offers (library/job.c) print only to `streams`. */
#ifndef SUBTOWER_CLI_COMMAND_H
#define SUBTOWER_CLI_COMMAND_H

#include "base/array.h"
#include "base/error.h"
#include "base/streams.h"

#include <stdint.h>

enum { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

#define VERSION_LINE "subtower " SUBTOWER_VERSION

/* The headings of `subtower --help`, in order. */
typedef enum {
    GROUP_START,
    GROUP_PROTOCOLS,
    GROUP_MODELS,
    GROUP_ANALYSIS,
    GROUP_PUZZLES,
    GROUP_SOAR,
    GROUP_COUNT
} CommandGroup;

typedef struct Call Call;
typedef struct Option Option;

typedef struct {
    const char *name;
    CommandGroup group;
    const char *summary;    /* one line, no full stop */
    const char *usage;      /* what follows the name, such as "FILE... --db DB [OPTION]..." */
    const char *details;    /* optional paragraphs for --help */
    const char *example;    /* whole command lines */
    int (*run)(Call *call); /* does nothing before it calls call_parse */
} Command;

typedef void CommandDescriber(const Command *command, const Option *options);

/* One invocation. It owns the operands and the option values, until `run` returns. */
struct Call {
    const Command *command;
    int argc;
    const char **argv;
    ARRAY(const char *) operands;
    int status; /* what to return when call_parse fails */
    ARRAY(void *) owned;
    CommandDescriber *describe; /* if set, call_parse only shows it the options */
};

typedef ARRAY(const char *) OptionList;

typedef enum {
    OPTION_FLAG,   /* bool */
    OPTION_STRING, /* const char * */
    OPTION_LIST,   /* OptionList: the option may be repeated */
    OPTION_COUNT,  /* int, not negative */
    OPTION_SEED,   /* uint64_t */
    OPTION_NUMBER, /* double, finite */
} OptionKind;

struct Option {
    const char *name; /* without the dashes; null ends a table */
    OptionKind kind;
    void *value;             /* left alone unless the option is given */
    const char *placeholder; /* such as "FILE"; null for a flag */
    const char *help;
    bool required;
};

/* Returns "--name PLACEHOLDER", which the caller frees. */
char *option_form(const Option *option);

enum { ANY_NUMBER = -1 };

/* Reads the options and between `fewest` and `most` operands. Returns false, having said why or
 * answered --help, if the command should return `call->status` at once. */
bool call_parse(Call *call, const Option *options, int fewest, int most);

/* Prints a complaint about the call, with a pointer to --help, and returns STATUS_USAGE. */
int call_misused(const Call *call, const char *format, ...) PRINTF_LIKE(2, 3);

/* Runs the command on argv[1..], and returns its exit status. */
int command_run(const Command *command, int argc, const char **argv);

/* Shows `describe` the command's options, without running it. */
void command_describe(const Command *command, CommandDescriber *describe);

/* Prints the error and returns the exit status that its kind calls for. */
int command_fail(const Error *error);

#endif
