/* The demo runs the commands that a user would, and shows each before it runs. */
#include "analysis/fit/shell_word.h"
#include "base/embedded.h"
#include "cli/command.h"
#include "report/document/folder.h"

#include <stdio.h>

#define DATA_FILE "simulated-participants.csv"
#define MODELS "ruiz-newell,goal-recursion,perceptual,move-pattern,random,no-repeat,optimal"

extern const EmbeddedFile bundled_data[];
extern const Command import_command, fit_command, report_command;

static bool write_data(const char *directory, Error *error) {
    const EmbeddedFile *data = embedded_find(bundled_data, DATA_FILE);
    Folder folder = {0};
    Text contents = {0};
    Text notices = {0};
    text_add_bytes(&contents, data->bytes, data->length);
    folder_add(&folder, &contents, DATA_FILE);
    bool written = folder_write(&folder, directory, "demo", &notices, error);
    fputs(text_string(&notices), stderr);
    text_free(&notices);
    folder_free(&folder);
    return written;
}

/* `words` starts with the command's name and ends with null. */
static int show_and_run(const Command *command, const char **words) {
    Text line = {0};
    int count = 0;
    for (; words[count]; count++) {
        text_add_char(&line, ' ');
        shell_add_word(&line, words[count]);
    }
    fflush(stdout);
    fprintf(stderr, "\n$ subtower%s\n", text_string(&line));
    text_free(&line);
    return command_run(command, count, words);
}

static int run_steps(const char *directory) {
    char *data = string_format("%s/" DATA_FILE, directory);
    char *database = string_format("%s/demo.db", directory);
    const char *import[] = {"import", data, "--db", database, "--replace", NULL};
    const char *fit[] = {"fit", "--db", database, "--model", MODELS, "--by", "study", NULL};
    const char *report[] = {"report", "--db", database, "--out", directory, NULL};
    int status = show_and_run(&import_command, import);
    status = status == STATUS_OK ? show_and_run(&fit_command, fit) : status;
    status = status == STATUS_OK ? show_and_run(&report_command, report) : status;
    free(data);
    free(database);
    return status;
}

static int run(Call *call) {
    const char *out = "subtower-demo";
    const Option table[] = {
        {"out", OPTION_STRING, &out, "DIR", "where to put everything (default subtower-demo)",
         false},
        {0},
    };
    if (!call_parse(call, table, 0, 0)) {
        return call->status;
    }
    Error error;
    if (!write_data(out, &error)) {
        return command_fail(&error);
    }
    fputs("The demo's participants are SIMULATED: the ruiz-newell model with slips and timing "
          "noise.\n"
          "Its good fit to them shows the method at work, and is no evidence about people.\n",
          stderr);
    char *directory = string_format("%s%s", out[0] == '-' ? "./" : "", out);
    int status = run_steps(directory);
    if (status == STATUS_OK) {
        fflush(stdout);
        fprintf(stderr,
                "\nOpen %s/report.html. Then try 'subtower reproduce' or 'subtower run rn'.\n",
                directory);
    }
    free(directory);
    return status;
}

const Command demo_command = {
    .name = "demo",
    .group = GROUP_START,
    .summary = "Import the bundled, simulated participants, fit models and write a report",
    .usage = "[--out DIR]",
    .example = "subtower demo --out demo",
    .run = run,
};
