#include "analysis/replay/predictor.h"
#include "cli/command.h"
#include "report/reproduction/present.h"

static int run(Call *call) {
    const char *directory = NULL;
    const char *cycles_name = "soar9";
    bool json = false;
    const Option table[] = {
        {"out", OPTION_STRING, &directory, "DIR", "also export a document with tables and figures",
         false},
        {"cycles", OPTION_STRING, &cycles_name, "soar9|1989",
         "how to count cycles; 1989 is an approximation", false},
        {"json", OPTION_FLAG, &json, NULL, "print JSON instead of text", false},
        {0},
    };
    if (!call_parse(call, table, 0, 0)) {
        return call->status;
    }
    CycleCount cycles = CYCLES_SOAR9;
    Reproduction reproduction = {0};
    Text notices = {0};
    Error error;
    bool done = cycle_count_parse(cycles_name, &cycles, &error) &&
                reproduce(cycles, &reproduction, &error) &&
                (!directory || reproduction_export(&reproduction, directory, &notices, &error));
    if (done) {
        (json ? reproduction_write_json : reproduction_write_text)(&reproduction, stdout);
    }
    fputs(text_string(&notices), stderr);
    if (done && directory) {
        fprintf(stderr, "Wrote %s/reproduce.html, with LaTeX, Markdown, tables and figures.\n",
                directory);
    }
    text_free(&notices);
    reproduction_free(&reproduction);
    return done ? STATUS_OK : command_fail(&error);
}

const Command reproduce_command = {
    .name = "reproduce",
    .group = GROUP_MODELS,
    .summary = "Set Ruiz & Newell's claims beside what the models do",
    .usage = "[OPTION]...",
    .details =
        "Runs rn, as and pd, their ablations and the other readings of the paper, and marks each\n"
        "claim reproduced, not reproduced or not checkable. The subjects' moves and times are\n"
        "not public, so the published fits are only quoted.",
    .example = "subtower reproduce\n"
               "subtower reproduce --cycles 1989 --out reproduction",
    .run = run,
};
