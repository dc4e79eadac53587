#include "report/experiment/experiment.h"

#include "base/random.h"
#include "cli/command.h"

#include <stdio.h>

static int run(Call *call) {
    ExperimentRequest request = {.seed = DEFAULT_SEED};
    int lists = 0;
    const Option table[] = {
        {"out", OPTION_STRING, &request.directory, "DIR", "the folder to write", true},
        {"lists", OPTION_COUNT, &lists, "N",
         "how many lists of problems participants take in turn (default: one round of the "
         "conditions and orders, or at least 120 if shuffled)",
         false},
        {"seed", OPTION_SEED, &request.seed, "N", "for shuffled orders", false},
        {0},
    };
    if (!call_parse(call, table, 1, 1)) {
        return call->status;
    }
    request.design = call->operands.items[0];
    request.lists = (size_t)lists;
    Text notices = {0};
    Error error;
    bool done = experiment_export(&request, &notices, &error);
    if (done) {
        fprintf(stderr,
                "%sWrote %s/index.html. Open it, play, and import the file that it saves.\n",
                text_string(&notices), request.directory);
    }
    text_free(&notices);
    return done ? STATUS_OK : command_fail(&error);
}

const Command experiment_command = {
    .name = "experiment",
    .group = GROUP_PROTOCOLS,
    .summary = "Write a design as a task that runs in a browser",
    .usage = "DESIGN.json --out DIR [OPTION]...",
    .details =
        "DIR/index.html works offline, on any web host and in JATOS. DIR/jspsych-subtower.js is\n"
        "the same task as a jsPsych 8 plugin. In place of a file, name a bundled design:\n"
        "ruiz-newell-1989, anzai-simon-1979 or london.",
    .example = "subtower experiment ruiz-newell-1989 --out task\n"
               "subtower import ruiz-newell-1989-p01.json --db study.db",
    .run = run,
};
