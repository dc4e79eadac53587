/* subtower import: checks files and stores their protocols. */
#include "protocols/import/import.h"
#include "cli/command.h"
#include "protocols/tidy_writer.h"
#include "protocols/words.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    size_t trials, solved, moves, timed;
    size_t asides[STEP_REMARK + 1];
    const Task *task;
    bool several_tasks, simulated;
} Contents;

static void count_trial(Contents *contents, const Trial *trial) {
    contents->trials++;
    contents->solved += trial_is_solved(trial);
    contents->moves += trial->moves.count;
    for (size_t i = 0; i < trial->moves.count; i++) {
        contents->timed += !isnan(trial->moves.items[i].time_ms);
    }
    for (size_t i = 0; i < trial->asides.count; i++) {
        contents->asides[trial->asides.items[i].kind]++;
    }
    contents->several_tasks |= contents->task && contents->task != trial->task;
    contents->task = trial->task;
}

static void add_count(Text *out, size_t count, const char *noun) {
    if (count > 0) {
        text_addf(out, ", %zu %s%s", count, noun, plural_ending(count));
    }
}

static void add_contents(Text *out, const ImportedFile *file) {
    if (file->segments.count > 0) {
        text_addf(out, " %s", file->format);
        add_count(out, file->segments.count, "segment");
        return;
    }
    Contents contents = {0};
    for (size_t p = 0; p < file->protocols.count; p++) {
        const Protocol *protocol = &file->protocols.items[p];
        contents.simulated |= protocol->simulated;
        for (size_t t = 0; t < protocol->trials.count; t++) {
            count_trial(&contents, &protocol->trials.items[t]);
        }
    }
    bool has_one_task = contents.task && !contents.several_tasks;
    text_addf(out, " %s, %s%s", file->format, contents.simulated ? "SIMULATED, " : "",
              has_one_task ? task_label(contents.task) : "several tasks");
    add_count(out, file->protocols.count, "subject");
    text_addf(out, ", %zu trial%s (%zu solved), %zu move%s (%zu timed)", contents.trials,
              plural_ending(contents.trials), contents.solved, contents.moves,
              plural_ending(contents.moves), contents.timed);
    add_count(out, contents.asides[STEP_PUT_BACK], "put-back");
    add_count(out, contents.asides[STEP_ILLEGAL], "illegal attempt");
}

static void add_line(Text *out, const char *indent, const char *line) {
    text_add(out, indent);
    words_add_printable(out, line);
    text_add_char(out, '\n');
}

static void add_first_rows(Text *out, const ImportedFile *file) {
    enum { LINES_SHOWN = 6 };
    Text rows = {0};
    tidy_write(file->protocols.items, file->protocols.count > 0, &rows);
    char *rest = NULL;
    char *line = strtok_r(rows.bytes, "\n", &rest);
    for (int shown = 0; line && shown < LINES_SHOWN; shown++, line = strtok_r(NULL, "\n", &rest)) {
        add_line(out, "    ", line);
    }
    text_free(&rows);
}

static void add_explanation(Text *out, const ImportedFile *file) {
    for (size_t i = 0; i < file->explanation.count; i++) {
        add_line(out, "  ", file->explanation.items[i]);
    }
    for (size_t i = 0; i < file->columns.count; i++) {
        text_add(out, i ? ", " : "  further columns: ");
        words_add_printable(out, file->columns.items[i]);
    }
    text_add(out, file->columns.count ? "\n" : "");
}

static void print_files(const Import *import, bool explain, bool are_sound) {
    Text out = {0};
    for (size_t i = 0; i < import_file_count(import); i++) {
        const ImportedFile *file = import_file(import, i);
        words_add_printable(&out, file->path);
        text_add_char(&out, ':');
        if (are_sound) {
            add_contents(&out, file);
        }
        text_add_char(&out, '\n');
        if (explain) {
            add_explanation(&out, file);
        }
        if (explain && are_sound && file->protocols.count > 0) {
            add_first_rows(&out, file);
        }
    }
    fputs(text_string(&out), streams.results);
    fflush(streams.results);
    text_free(&out);
}

static void print_outcome(const ImportOutcome *outcome, bool dry_run) {
    fprintf(streams.results, "%s %zu trial%s",
            dry_run ? "Nothing was stored. An import would add" : "Added", outcome->added,
            plural_ending(outcome->added));
    if (outcome->replaced > 0) {
        fprintf(streams.results, " and %s %zu", dry_run ? "replace" : "replaced",
                outcome->replaced);
    }
    if (outcome->unchanged > 0) {
        fprintf(streams.results, "; %zu %s already stored", outcome->unchanged,
                outcome->unchanged == 1 ? "was" : "were");
    }
    if (outcome->with_speech > 0) {
        fprintf(streams.results, "; speech %s %zu stored trial%s",
                dry_run ? "would go to" : "went to", outcome->with_speech,
                plural_ending(outcome->with_speech));
    }
    if (outcome->waiting_segments > 0) {
        fprintf(streams.results,
                "; the speech has no moves to go with, unless --db names a store that holds them");
    }
    fprintf(streams.results, ".\n");
}

static void print_effects(const ImportOutcome *outcome) {
    if (outcome->designed > 0) {
        fprintf(streams.results,
                "The design covers %zu trial%s: %zu with a move limit, %zu with a time limit, %zu "
                "with feedback.\n",
                outcome->designed, plural_ending(outcome->designed), outcome->move_limits,
                outcome->time_limits, outcome->with_feedback);
    }
    if (outcome->stale_subjects > 0) {
        fprintf(streams.results,
                "The stored fits of %zu subject%s are stale; run 'subtower fit' again.\n",
                outcome->stale_subjects, plural_ending(outcome->stale_subjects));
    }
}

/* The database is opened, and so perhaps made, only once the files are known to be sound. */
static bool carry_out(Import *import, const char *database, bool dry_run, ImportOutcome *outcome,
                      Error *error) {
    if (!import_preview(import, NULL, outcome, error)) {
        return false;
    }
    if (dry_run && (!database || access(database, F_OK) != 0)) {
        return true;
    }
    Store *store = store_open(database,
                              dry_run                                        ? STORE_READ
                              : outcome->waiting_segments && !outcome->added ? STORE_WRITE
                                                                             : STORE_CREATE,
                              error);
    bool done = store && (dry_run ? import_preview : import_store)(import, store, outcome, error);
    store_close(store);
    return done;
}

static bool add_design(Import *import, const char *database, ImportOutcome *outcome, Error *error) {
    Store *store = store_open(database, STORE_WRITE, error);
    bool done = store && import_store_design(import, store, outcome, error);
    store_close(store);
    return done;
}

static int import_paths(const Call *call, const ImportOptions *options, const char *database,
                        bool dry_run) {
    Error error;
    Import *import = import_new(options, &error);
    if (!import) {
        return command_fail(&error);
    }
    for (size_t i = 0; i < call->operands.count; i++) {
        import_add_path(import, call->operands.items[i]);
    }
    ImportOutcome outcome;
    bool done = call->operands.count ? carry_out(import, database, dry_run, &outcome, &error)
                                     : add_design(import, database, &outcome, &error);
    size_t problems = import_findings(import)->problem_count;
    if (done || dry_run) {
        print_files(import, dry_run, problems == 0);
    }
    Text findings = {0};
    findings_flush(import_findings(import), &findings);
    fputs(text_string(&findings), streams.messages);
    text_free(&findings);
    import_free(import);
    if (problems > 0) {
        fprintf(streams.messages, "%zu problem%s; nothing was imported.\n", problems,
                plural_ending(problems));
        return STATUS_FAILED;
    }
    if (done && call->operands.count) {
        print_outcome(&outcome, dry_run);
    }
    if (done) {
        print_effects(&outcome);
    }
    return done ? STATUS_OK : command_fail(&error);
}

static int run(Call *call) {
    const char *database = NULL;
    bool dry_run = false;
    OptionList maps = {0};
    ImportOptions in = {0};
    const Option options[] = {
        {"db", OPTION_STRING, &database, "DB", "the database, which is made if need be", false},
        {"dry-run", OPTION_FLAG, &dry_run, NULL, "show how the files are understood; store nothing",
         false},
        {"design", OPTION_STRING, &in.design, "FILE",
         "how the trials were run: limits and feedback", false},
        {"format", OPTION_STRING, &in.format, "F",
         "tidy, boards, pebl, expfactory, jspsych, transcript, experiment, speech or subtitles",
         false},
        {"task", OPTION_STRING, &in.task, "T", "the puzzle, such as london:capacities=3-3-3",
         false},
        {"disks", OPTION_COUNT, &in.disks, "N", "for trials without states: N disks from A to C",
         false},
        {"start", OPTION_STRING, &in.start, "STATE",
         "the start of trials that give none; in a log of boards, also first-row", false},
        {"goal", OPTION_STRING, &in.goal, "STATE", "the goal of trials that give none", false},
        {"map", OPTION_LIST, &maps, "ROLE=COLUMN", "name a column; ROLE= says that there is none",
         false},
        {"pegs", OPTION_STRING, &in.pegs, "NAMES", "the file's pegs in order, such as 0,1,2",
         false},
        {"boards", OPTION_STRING, &in.boards, "ORDER",
         "bottom-up, top-down, smallest-first or largest-first", false},
        {"keep-practice", OPTION_FLAG, &in.keep_practice, NULL, "do not leave out practice", false},
        {"time-unit", OPTION_STRING, &in.time_unit, "UNIT", "ms, s or min", false},
        {"times", OPTION_STRING, &in.times, "KIND", "interval, cumulative or clock", false},
        {"illegal", OPTION_STRING, &in.illegal, "WHAT",
         "refuse (the default), or attempt to keep them", false},
        {"subject", OPTION_STRING, &in.subject, "ID", "the subject of files that name none", false},
        {"subject-from", OPTION_STRING, &in.subject_from, "WHAT",
         "or else the name of the file, or of the folder", false},
        {"prefix", OPTION_STRING, &in.prefix, "TEXT", "put this before every subject's name",
         false},
        {"trial-offset", OPTION_COUNT, &in.trial_offset, "N", "add N to every trial's number",
         false},
        {"speech-offset", OPTION_STRING, &in.speech_offset, "TIME",
         "what a recording's clock showed when the moves' showed 0", false},
        {"encoding", OPTION_STRING, &in.table.encoding, "NAME",
         "of text that is not Unicode or Windows-1252", false},
        {"sheet", OPTION_STRING, &in.table.sheet, "SHEET", "of a workbook: a name, a number or all",
         false},
        {"decimal", OPTION_STRING, &in.table.decimal, "MARK", "point or comma", false},
        {"missing", OPTION_STRING, &in.table.missing, "MARKS", "further marks for a missing value",
         false},
        {"name", OPTION_STRING, &in.name, "NAME", "of the data set (default: the file's)", false},
        {"source", OPTION_STRING, &in.source, "TEXT", "where the data came from", false},
        {"citation", OPTION_STRING, &in.citation, "TEXT", "whom reports must credit", false},
        {"simulated", OPTION_FLAG, &in.simulated, NULL, "the data is not from people", false},
        {"replace", OPTION_FLAG, &in.replace, NULL, "replace stored trials that differ", false},
        {0},
    };
    if (!call_parse(call, options, 0, ANY_NUMBER)) {
        return call->status;
    }
    if (call->operands.count == 0 && (!in.design || dry_run)) {
        return call_misused(call, "name a FILE or FOLDER to import");
    }
    if (!database && !dry_run) {
        return call_misused(call, "--db is required, except with --dry-run");
    }
    in.maps = maps.items;
    in.map_count = maps.count;
    return import_paths(call, &in, database, dry_run);
}

const Command import_command = {
    .name = "import",
    .group = GROUP_PROTOCOLS,
    .summary = "Check protocols and store them",
    .usage = "FILE|FOLDER... --db DB [OPTION]...",
    .details =
        "Reads tables of moves or of boards (CSV, TSV, .xlsx, JSON), the logs of PEBL, the\n"
        "Experiment Factory and jsPsych, typed transcripts, and speech as a table, WebVTT or\n"
        "SRT. The format is detected, and every move is replayed. Either all the files are\n"
        "stored, or none is and every problem is listed.\n\n"
        "Without a FILE, --design goes to the stored trials: all of them, or those of one\n"
        "--subject or of the data set with that --name.",
    .example = "subtower import study.csv --db study.db\n"
               "subtower import --design study.design.json --db study.db\n"
               "subtower import logs/ --dry-run\n"
               "subtower import moves.xlsx --db study.db --disks 5 --map time=RT --time-unit s",
    .run = run,
};
