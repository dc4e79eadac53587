/* Soar's command language over one agent (docs/soar-commands.md).
 *
 * The interpreter never starts a process, opens a socket or changes the working directory, and it
 * prints only through its host. After a mistake in a file it goes on reading rules and settings,
 * to report every mistake, but runs and prints nothing more. */
#ifndef SUBTOWER_COMMANDS_INTERPRETER_H
#define SUBTOWER_COMMANDS_INTERPRETER_H

#include "base/array.h"
#include "engine/agent/agent.h"
#include "engine/commands/load.h"

enum { MAX_SOURCE_BYTES = 64 << 20, MAX_SOURCE_DEPTH = 64, MAX_REPORTED_ERRORS = 1000 };

typedef struct Interpreter Interpreter;

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

/* The program that the interpreter works for. Any field may be zero. */
typedef struct {
    void *context;

    /* Results, the trace, and what rules write. */
    void (*print)(void *context, const char *text, size_t length);

    /* `excerpt` is the source line and its caret, or is empty. */
    void (*report)(void *context, Severity severity, const Error *error, const char *excerpt);

    /* Runs the agent in place of agent_run, so that a world can take part. */
    RunOutcome (*run)(void *context, RunUnit unit, uint64_t count, Error *error);

    const SourceReader *reader;   /* null to read from disk */
    const struct Verb *verbs;     /* further commands (request.h), which hide those of their name */
    const atomic_bool *interrupt; /* stops a run, and the file that began it; the host clears it */
    uint64_t seed;                /* what `srand` alone restores */
    bool only_loads;              /* as load.h describes */
    bool writes_no_files;
    bool has_input; /* rules may test symbols that no rule makes */
} Host;

/* The agent must outlive the interpreter. The host is copied. */
Interpreter *interpreter_new(Agent *agent, const Host *host);
void interpreter_free(Interpreter *interpreter);

/* Moves to another agent, keeping aliases, traces and the like. The old one must still exist. */
void interpreter_set_agent(Interpreter *interpreter, Agent *agent);

/* Each of these returns false if it reported an error. */
bool interpreter_run_file(Interpreter *interpreter, const char *path);
bool interpreter_run_text(Interpreter *interpreter, const char *path, const char *text,
                          size_t length);

/* Carries out what a person typed, and confirms what it changes. */
bool interpreter_run_typed(Interpreter *interpreter, const char *text);

/* Whether the text ends inside braces or quotes, so that a prompt should ask for more. */
bool interpreter_wants_more(const char *text);

/* Whether `exit` has been given. */
bool interpreter_finished(const Interpreter *interpreter);

/* Makes a file's lines available to messages about rules that were loaded by other means. */
void interpreter_remember_file(Interpreter *interpreter, const char *path, const char *text,
                               size_t length);

typedef ARRAY(char *) Completions;

/* The commands, options, rules or files that could finish the last word of the line.
 * The caller frees each of them and the array. */
Completions interpreter_complete(const Interpreter *interpreter, const char *line);

#endif
