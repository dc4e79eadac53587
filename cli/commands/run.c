#include "analysis/replay/predictor.h"
#include "analysis/simulate/simulate.h"
#include "cli/model_choice.h"
#include "cli/terminal.h"
#include "protocols/words.h"
#include "report/document/table.h"

#include <math.h>
#include <string.h>

typedef struct {
    ModelChoice choice;
    const char *moves_path, *cycles, *subject;
    bool explain;
} RunOptions;

static void add_summary_row(Table *table, const Task *task, size_t number, const FreeTrial *trial) {
    Text start = {0};
    Text goal = {0};
    task_print_state(task, &trial->start, &start);
    task_print_state(task, &trial->goal, &goal);
    int64_t optimum = task_distance(task, &trial->start, &trial->goal);
    TrialTotals totals = free_trial_totals(trial);
    table_number(table, (double)number);
    table_text(table, "%s", text_string(&start));
    table_text(table, "%s", text_string(&goal));
    table_text(table, "%s", trial_outcome_name(trial->outcome));
    table_number(table, (double)trial->moves.count);
    table_number(table, optimum < 0 ? NAN : (double)optimum);
    table_number(table, totals.cycles);
    table_number(table, totals.impasses);
    table_number(table, totals.depth);
    table_number(table, totals.chunks);
    table_number(table, totals.special_cases);
    text_free(&start);
    text_free(&goal);
}

static void print_summary(const ModelChoice *choice, CycleCount cycles, const FreeTrials *trials) {
    const Column columns[] = {
        {.key = "trial", .heading = "Trial"},
        {.key = "start", .heading = "Start"},
        {.key = "goal", .heading = "Goal"},
        {.key = "outcome", .heading = "Outcome"},
        {.key = "moves", .heading = "Moves"},
        {.key = "optimum", .heading = "Optimum"},
        {.key = "cycles", .heading = "Cycles"},
        {.key = "impasses", .heading = "Impasses"},
        {.key = "depth", .heading = "Depth"},
        {.key = "chunks", .heading = "Chunks"},
        {.key = "special", .heading = "Special cases"},
        {0},
    };
    Table *table = table_new(columns);
    for (size_t i = 0; i < trials->count; i++) {
        add_summary_row(table, choice->task, i + 1, &trials->items[i]);
    }
    table_write_plain(table, stdout);
    table_free(table);
    if (cycles == CYCLES_1989) {
        puts("\nCycles are counted as in 1989, by an approximation: decisions + 2 x impasses + 1.");
    }
}

static void add_line(Text *out, const char *before, const char *text) {
    text_add(out, before);
    words_add_printable(out, text);
    text_add_char(out, '\n');
}

static void add_explanation(const Deliberation *deliberation, Text *out) {
    text_addf(out, ", %d cycle%s%s", deliberation->cycles,
              plural_ending((size_t)deliberation->cycles),
              deliberation->special_case ? ", special case" : "");
    add_line(out, deliberation->rule[0] ? ", proposed by " : "", deliberation->rule);
    for (int i = 0; deliberation->goal_count > 1 && i < deliberation->goal_count; i++) {
        text_addf(out, "%*s", 4 + 2 * i, "");
        add_line(out, "", deliberation->goals[i]);
    }
    for (int i = 0; i < deliberation->learned_count; i++) {
        add_line(out, "    learned ", deliberation->learned[i]);
    }
    for (const char *rest = deliberation->written; *(rest += strspn(rest, "\n"));) {
        char *line = alloc_substring(rest, strcspn(rest, "\n"));
        add_line(out, "    wrote ", line);
        rest += strlen(line);
        free(line);
    }
}

static void print_explanation(const Task *task, size_t number, const FreeTrial *trial) {
    Text out = {0};
    for (size_t i = 0; i < trial->moves.count; i++) {
        const PlayedMove *played = &trial->moves.items[i];
        text_addf(&out, "Trial %zu, move %zu, at ", number, i + 1);
        task_print_state(task, &played->before, &out);
        text_add(&out, ": ");
        task_print_move(task, &played->deliberation.move, &out);
        add_explanation(&played->deliberation, &out);
    }
    if (trial->unfinished.ending != ENDED_NOT_YET) {
        text_addf(&out, "Trial %zu, at ", number);
        task_print_state(task, &trial->end, &out);
        text_addf(&out, ": %s", trial_outcome_name(trial->outcome));
        add_explanation(&trial->unfinished, &out);
    }
    puts(text_string(&out));
    text_free(&out);
}

static void tell_of_trouble(const ModelChoice *choice, size_t number, const FreeTrial *trial) {
    Text end = {0};
    task_print_state(choice->task, &trial->end, &end);
    if (trial->outcome == TRIAL_LOOPED) {
        fprintf(stderr, "Trial %zu: stopped in a loop of %d moves through %s.\n", number,
                trial->loop_length, end.bytes);
    } else if (trial->outcome == TRIAL_AT_MOVE_LIMIT) {
        fprintf(stderr, "Trial %zu: unsolved after %zu moves; --max-moves sets the limit.\n",
                number, trial->moves.count);
    } else if (trial->unfinished.ending == ENDED_AT_CAP) {
        fprintf(stderr, "Trial %zu: no move at %s within the model's cap of %d cycles.\n", number,
                end.bytes, model_info(choice->model)->cycle_cap);
    } else if (trial->unfinished.ending == ENDED_STUCK) {
        fprintf(stderr, "Trial %zu: no move at %s; no rule resolved the impasse.\n", number,
                end.bytes);
    }
    text_free(&end);
}

static bool write_moves(const RunOptions *options, const FreeTrials *trials, Error *error) {
    const ModelChoice *choice = &options->choice;
    const char *subject = options->subject ? options->subject : model_info(choice->model)->name;
    Protocol protocol = protocol_of_free_run(subject, choice->task, trials);
    bool written = played_protocols_write(&protocol, 1, options->moves_path, error);
    protocol_free(&protocol);
    return written;
}

static bool present(const RunOptions *options, CycleCount cycles, const FreeTrials *trials,
                    Error *error) {
    bool moves_take_stdout = options->moves_path && strcmp(options->moves_path, "-") == 0;
    for (size_t i = 0; i < trials->count; i++) {
        if (options->explain) {
            print_explanation(options->choice.task, i + 1, &trials->items[i]);
            fflush(stdout);
        }
        tell_of_trouble(&options->choice, i + 1, &trials->items[i]);
    }
    if (!moves_take_stdout) {
        print_summary(&options->choice, cycles, trials);
    } else if (cycles == CYCLES_1989) {
        fputs("Cycles are counted as in 1989, by an approximation.\n", stderr);
    }
    return !options->moves_path || write_moves(options, trials, error);
}

static bool play(const RunOptions *options, CycleCount cycles, FreeTrials *trials, Error *error) {
    const ModelChoice *choice = &options->choice;
    PlayerOptions player = {.values = &choice->values,
                            .seed = choice->seed,
                            .choice = CHOOSE_SAMPLE,
                            .cycles = cycles,
                            .explain = options->explain};
    ProgressBar bar;
    progress_bar_start(&bar, "Moves");
    bool played =
        free_run(choice->model, &player, choice->task, choice->trials.items,
                 (int)choice->trials.count, choice->move_limit, &bar.progress, trials, error);
    progress_bar_finish(&bar);
    return played;
}

static int run(Call *call) {
    RunOptions options = {.choice = MODEL_CHOICE_UNSET, .cycles = "soar9"};
    const Option table[] = {
        MODEL_CHOICE_OPTIONS(options.choice),
        {"cycles", OPTION_STRING, &options.cycles, "soar9|1989",
         "how to count cycles; 1989 is an approximation", false},
        {"moves", OPTION_STRING, &options.moves_path, "FILE",
         "write the moves as a tidy protocol; - for standard output", false},
        {"subject", OPTION_STRING, &options.subject, "ID",
         "the subject's name in that protocol (default: the model's)", false},
        {"explain", OPTION_FLAG, &options.explain, NULL,
         "print each move with its goal stack and new chunks", false},
        {0},
    };
    if (!call_parse(call, table, 1, 1)) {
        return call->status;
    }
    if (options.explain && options.moves_path && strcmp(options.moves_path, "-") == 0) {
        return call_misused(call, "--explain and --moves - would both write to standard output");
    }
    CycleCount cycles = CYCLES_SOAR9;
    FreeTrials trials = {0};
    Error error;
    bool done = cycle_count_parse(options.cycles, &cycles, &error) &&
                model_choice_open(&options.choice, call->operands.items[0], &error) &&
                play(&options, cycles, &trials, &error) &&
                present(&options, cycles, &trials, &error);
    free_trials_free(&trials);
    model_choice_close(&options.choice);
    return done ? STATUS_OK : command_fail(&error);
}

const Command run_command = {
    .name = "run",
    .group = GROUP_MODELS,
    .summary = "Let a model solve its problems freely",
    .usage = "MODEL [OPTION]...",
    .details =
        "MODEL is a bundled model ('subtower model list') or the path of a manifest. Chunks\n"
        "carry over from trial to trial. A trial in which the model goes round in a loop is\n"
        "stopped and reported. The times in --moves are the model's predictions.",
    .example = "subtower run rn\n"
               "subtower run ruiz-newell --disks 3 --trials 2 --explain\n"
               "subtower run ruiz-newell --set chunking=off --moves moves.csv",
    .run = run,
};
