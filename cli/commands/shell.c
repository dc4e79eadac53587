#include "cli/command.h"
#include "cli/shell/debugger.h"
#include "cli/shell/prompt.h"
#include "cli/terminal.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    ModelChoice choice;
    const char *model, *database, *subject;
    int trial, move;
    size_t first_file; /* among the operands */
} ShellOptions;

static bool names_rule_file(const char *operand) {
    const char *extension = strrchr(operand, '.') ? strrchr(operand, '.') : "";
    struct stat status;
    return strcmp(extension, ".soar") == 0 ||
           (strcmp(extension, ".json") != 0 && stat(operand, &status) == 0 &&
            S_ISREG(status.st_mode));
}

/* Settles which model is meant, and returns what is wrong with the call, or null. */
static const char *settle(const Call *call, ShellOptions *options) {
    const ModelChoice *choice = &options->choice;
    if (!options->model && call->operands.count > 0 && !names_rule_file(call->operands.items[0])) {
        options->model = call->operands.items[options->first_file++];
    }
    if (!options->model && options->database) {
        options->model = "ruiz-newell";
    }
    bool chooses_problem = choice->task_argument || choice->start || choice->goal ||
                           choice->disks != NOT_GIVEN || choice->repeats != NOT_GIVEN ||
                           choice->move_limit > 0;
    if (options->subject && !options->database) {
        return "--subject needs --db";
    }
    if (options->database && chooses_problem) {
        return "with --db, the subject's trials give the task and the problems";
    }
    if (!options->model && (chooses_problem || choice->assignments.count > 0 ||
                            options->trial != NOT_GIVEN || options->move != NOT_GIVEN)) {
        return "a parameter, a problem, a trial or a move needs a model; name one";
    }
    return NULL;
}

typedef struct {
    Store *store; /* null if the model plays freely */
    Itinerary itinerary;
} Route;

static bool plan_route(const ShellOptions *options, Route *route, Error *error) {
    const ModelChoice *choice = &options->choice;
    if (!options->database) {
        return itinerary_of_problems(&route->itinerary, choice->task, choice->trials.items,
                                     (int)choice->trials.count, choice->move_limit, error);
    }
    route->store = store_open(options->database, STORE_READ, error);
    return route->store &&
           itinerary_of_subject(&route->itinerary, route->store, options->subject, error);
}

static Debugger *open_debugger(ShellOptions *options, Route *route, Error *error) {
    const Itinerary *itinerary = &route->itinerary;
    if (!options->model) {
        return debugger_new(options->choice.seed);
    }
    Waypoint waypoint;
    bool ready = model_choice_open(&options->choice, options->model, error) &&
                 plan_route(options, route, error) &&
                 itinerary_find(itinerary, options->trial, options->move, &waypoint, error);
    return ready ? debugger_with_model(&options->choice, itinerary, waypoint, error) : NULL;
}

/* At a terminal, a mistake in a file is something to put right at the prompt. */
static int converse(const Call *call, const ShellOptions *options, Interpreter *interpreter) {
    bool loaded = true;
    for (size_t i = options->first_file; i < call->operands.count; i++) {
        loaded = interpreter_run_file(interpreter, call->operands.items[i]) && loaded;
    }
    bool done = prompt_loop(interpreter) && (loaded || isatty(STDIN_FILENO));
    Error error;
    if (!isatty(STDOUT_FILENO) && !stream_finish(stdout, "-", &error)) {
        return command_fail(&error);
    }
    return done ? STATUS_OK : STATUS_FAILED;
}

static int run_shell(Call *call) {
    ShellOptions options = {.choice = MODEL_CHOICE_UNSET, .trial = NOT_GIVEN, .move = NOT_GIVEN};
    const Option table[] = {
        {"model", OPTION_STRING, &options.model, "MODEL", "a bundled model or a manifest", false},
        {"db", OPTION_STRING, &options.database, "DB", "follow a protocol from this store", false},
        {"subject", OPTION_STRING, &options.subject, "ID", "whose protocol to follow", false},
        {"trial", OPTION_COUNT, &options.trial, "N", "stop in this trial", false},
        {"move", OPTION_COUNT, &options.move, "N", "stop before this move", false},
        MODEL_CHOICE_OPTIONS(options.choice),
        {0},
    };
    if (!call_parse(call, table, 0, ANY_NUMBER)) {
        return call->status;
    }
    const char *misuse = settle(call, &options);
    if (misuse) {
        return call_misused(call, "%s", misuse);
    }
    Route route = {0};
    Error error;
    Debugger *debugger = open_debugger(&options, &route, &error);
    int status =
        debugger ? converse(call, &options, debugger_interpreter(debugger)) : command_fail(&error);
    debugger_free(debugger);
    itinerary_free(&route.itinerary);
    store_close(route.store);
    model_choice_close(&options.choice);
    return status;
}

const Command shell_command = {
    .name = "shell",
    .group = GROUP_SOAR,
    .summary = "Debug rules, a model or a replay at a prompt",
    .usage = "[MODEL] [FILE.soar]... [OPTION]...",
    .details = "It takes Soar's commands, and step, move, goto, break, board, stack and explain.\n"
               "With --db, the model (ruiz-newell unless you name one) follows a subject's moves,\n"
               "as in `fit`. Commands may also be piped in.",
    .example = "subtower shell rules.soar\n"
               "subtower shell ruiz-newell --disks 4\n"
               "subtower shell --db study.db --subject p01 --trial 2 --move 7",
    .run = run_shell,
};
