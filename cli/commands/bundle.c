/* subtower bundle: everything that a reader needs to make the report again. */
#include "report/bundle/bundle.h"
#include "base/streams.h"
#include "cli/command.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

extern char **environ;

/* Chance choices follow subjects' names, so altered data must be fitted again for their tables. */
static bool record_tables(const BundleRequest *request, Error *error) {
    char *program = realpath("/proc/self/exe", NULL),
         *script = string_format("%s/" BUNDLE_SCRIPT, request->directory);
    char *setting = string_format("SUBTOWER=%s", program ? program : "subtower");
    bool altered = request->rename || request->dropped_count;
    const char *words[] = {
        "env", setting, "sh", "--", script, "--record", altered ? NULL : request->database, NULL};
    pid_t child = 0;
    int status = -1;
    bool ran = posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ) == 0 &&
               waitpid(child, &status, 0) == child;
    free(setting);
    free(script);
    free(program);
    return (ran && status == 0) ||
           error_at(error, ERROR_SYSTEM, request->directory, 0, 0,
                    "the report could not be made, so the bundle is not fit to share");
}

static int run(Call *call) {
    BundleRequest request = {0};
    OptionList dropped = {0};
    const Option options[] = {
        {"db", OPTION_STRING, &request.database, "DB", "the database that holds the fits", true},
        {"out", OPTION_STRING, &request.directory, "DIR", "where to write the bundle", true},
        {"rename", OPTION_FLAG, &request.rename, NULL,
         "replace subjects' names, and leave out files' names and sources", false},
        {"drop", OPTION_LIST, &dropped, "COLUMN", "leave out a further column; may be repeated",
         false},
        {0},
    };
    if (!call_parse(call, options, 0, ANY_NUMBER)) {
        return call->status;
    }
    request.dropped = dropped.items;
    request.dropped_count = dropped.count;
    request.report_words = call->operands.items;
    request.report_word_count = call->operands.count;
    Text notices = {0};
    Error error;
    bool done = bundle_write(&request, &notices, &error) && record_tables(&request, &error);
    fputs(text_string(&notices), streams.messages);
    text_free(&notices);
    if (done && request.rename) {
        fputs("note: " BUNDLE_RENAMED "\n", streams.messages);
    }
    if (done) {
        fprintf(streams.messages, "Wrote %s. Try it with: sh %s/" BUNDLE_SCRIPT "\n",
                request.directory, request.directory);
    }
    return done ? STATUS_OK : command_fail(&error);
}

const Command bundle_command = {
    .name = "bundle",
    .group = GROUP_ANALYSIS,
    .summary = "Write what a reader needs to make the report again",
    .usage = "--db DB --out DIR [OPTION]... [-- OPTION OF REPORT...]",
    .details =
        "Writes the protocols, designs, rules as fitted, settings, seeds and credit, the report's\n"
        "tables, and a script that makes them again and compares them.\n\n"
        "With --rename or --drop, the tables are those of the altered data, fitted again. Chance\n"
        "choices follow subjects' names, so quote that report. Free text, such as utterances, is\n"
        "not anonymised.",
    .example = "subtower bundle --db study.db --out osf --rename --drop utterance",
    .run = run,
};
