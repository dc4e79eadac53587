/* The demo runs the commands that a user would, and shows each before it runs. */
#include "analysis/fit/shell_word.h"
#include "base/embedded.h"
#include "cli/command.h"
#include "report/document/folder.h"

#include <stdio.h>

typedef struct {
    const char *data; /* the bundled file */
    const char *store;
    const char *report_folder; /* under the demo's own */
    const char *models;
    const char *citation; /* null for our own */
    const char *introduction;
} DemoStudy;

static const DemoStudy STUDIES[] = {
    {"simulated-participants.csv", "demo.db", "",
     "ruiz-newell,goal-recursion,perceptual,move-pattern,random,no-repeat,optimal", NULL,
     "The Hanoi participants are SIMULATED: the ruiz-newell model with slips and timing noise.\n"
     "Its good fit to them shows the method at work, and is no evidence about people.\n"},
    {"london-bissett2024.csv", "london.db", "/london", "planner,optimal,look-up,first-move",
     "Bissett et al., OpenNeuro, doi:10.18112/openneuro.ds004636.v1.0.2 (CC0)",
     "\nThe Tower of London participants are REAL people, from Bissett et al. (OpenNeuro,\n"
     "doi:10.18112/openneuro.ds004636.v1.0.2; CC0). The planner model was not fitted to them.\n"},
};

extern const EmbeddedFile bundled_data[];
extern const Command import_command, fit_command, report_command;

static bool write_data(const char *directory, Error *error) {
    Folder folder = {0};
    Text notices = {0};
    for (size_t i = 0; i < COUNT_OF(STUDIES); i++) {
        const EmbeddedFile *data = embedded_find(bundled_data, STUDIES[i].data);
        Text contents = {0};
        text_add_bytes(&contents, data->bytes, data->length);
        folder_add(&folder, &contents, "%s", STUDIES[i].data);
    }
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

static int run_study(const DemoStudy *study, const char *directory) {
    char *data = string_format("%s/%s", directory, study->data);
    char *database = string_format("%s/%s", directory, study->store);
    char *out = string_format("%s%s", directory, study->report_folder);
    const char *credit = study->citation ? "--citation" : NULL; /* null ends the words */
    const char *import[] = {"import",          data,   "--db",          database, "--replace",
                            "--keep-practice", credit, study->citation, NULL};
    const char *fit[] = {"fit", "--db", database, "--model", study->models, "--by", "study", NULL};
    const char *report[] = {"report", "--db", database, "--out", out, NULL};
    fflush(stdout);
    fputs(study->introduction, stderr);
    int status = show_and_run(&import_command, import);
    status = status == STATUS_OK ? show_and_run(&fit_command, fit) : status;
    status = status == STATUS_OK ? show_and_run(&report_command, report) : status;
    free(data);
    free(database);
    free(out);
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
    char *directory = string_format("%s%s", out[0] == '-' ? "./" : "", out);
    int status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < COUNT_OF(STUDIES); i++) {
        status = run_study(&STUDIES[i], directory);
    }
    if (status == STATUS_OK) {
        fflush(stdout);
        fprintf(stderr,
                "\nOpen %s/report.html (simulated) and %s/london/report.html (real people).\n"
                "Then try 'subtower reproduce' or 'subtower run planner --explain'.\n",
                directory, directory);
    }
    free(directory);
    return status;
}

const Command demo_command = {
    .name = "demo",
    .group = GROUP_START,
    .summary = "Fit models to a simulated and a real study, both bundled, and write reports",
    .usage = "[--out DIR]",
    .example = "subtower demo --out demo",
    .run = run,
};
