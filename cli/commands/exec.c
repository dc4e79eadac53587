#include "base/random.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/terminal.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    Agent *agent;
    bool ran;
} Execution;

static RunOutcome note_run(void *context, RunUnit unit, uint64_t count, Error *error) {
    Execution *execution = context;
    execution->ran = true;
    return agent_run(execution->agent, unit, count, error);
}

static int run_exec(Call *call) {
    uint64_t seed = DEFAULT_SEED;
    OptionList commands = {0};
    const Option options[] = {
        {"command", OPTION_LIST, &commands, "TEXT", "a Soar command to give after the files",
         false},
        {"seed", OPTION_SEED, &seed, "N", "seed of the random choices, unless a file sets one",
         false},
        {0},
    };
    if (!call_parse(call, options, 1, ANY_NUMBER)) {
        return call->status;
    }
    Agent *agent = agent_new();
    agent_seed(agent, seed);
    Execution execution = {agent, false};
    Host host = console_host(seed);
    host.context = &execution;
    host.run = note_run;
    Interpreter *interpreter = interpreter_new(agent, &host);
    bool done = true;
    for (size_t i = 0; done && i < call->operands.count; i++) {
        done = interpreter_run_file(interpreter, call->operands.items[i]);
    }
    for (size_t i = 0; done && i < commands.count; i++) {
        done = interpreter_run_text(interpreter, "--command", commands.items[i],
                                    strlen(commands.items[i]));
    }
    if (done && !execution.ran && commands.count == 0 && isatty(STDERR_FILENO)) {
        fputs("note: no errors, and no `run` command; add --command run to run the rules\n",
              stderr);
    }
    done = done && agent_halt(agent) != HALT_FAILED;
    interpreter_free(interpreter);
    agent_free(agent);
    Error error;
    if (atomic_load(host.interrupt)) {
        error_set(&error, ERROR_INTERRUPTED, "interrupted");
        return command_fail(&error);
    }
    if (!stream_finish(stdout, "-", &error)) {
        return command_fail(&error);
    }
    return done ? STATUS_OK : STATUS_FAILED;
}

const Command exec_command = {
    .name = "exec",
    .group = GROUP_SOAR,
    .summary = "Run a file of Soar rules and commands",
    .usage = "FILE.soar... [OPTION]...",
    .details = "Every mistake in a file is reported, and a file with a mistake is not run.\n"
               "The exit status is 1 after a mistake, a failed action, a passed limit or (failed).",
    .example = "subtower exec hanoi.soar\n"
               "subtower exec rules.soar --command 'run 50' --command 'print --chunks --full'",
    .run = run_exec,
};
