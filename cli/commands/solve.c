/* subtower solve: an optimal solution, its length, or the number of such solutions. */
#include "tasks/solve/solve.h"
#include "base/file.h"
#include "cli/command.h"
#include "cli/terminal.h"

#include <cJSON.h>

enum { LARGEST_START_BYTES = 16 << 20 };

static const struct {
    const char *key, *phrase;
} OPTIMALITY[] = {
    [OPTIMUM_PROVED] = {"proved", "proved optimal"},
    [OPTIMUM_SEARCHED] = {"search", "optimal, found by search"},
    [OPTIMUM_PRESUMED] = {"presumed", "only presumed optimal"},
    [OPTIMUM_NOT_CLAIMED] = {"none", "not claimed to be optimal"},
};

typedef struct {
    ProblemStatement statement;
    const char *piles, *start_file, *method;
    int memory_mib;
    bool count, solutions, partitions, json, draw;
} SolveOptions;

typedef struct {
    const Problem *problem;
    ProgressBar *bar;
    bool drawing, begun;
    State state;
    Text line;
} Printer;

static void add_drawing(Printer *printer) {
    task_draw(printer->problem->task, &printer->state, &printer->line);
    text_add_char(&printer->line, '\n');
}

static bool print_move(void *context, const Move *move) {
    Printer *printer = context;
    bool first = !printer->begun;
    text_truncate(&printer->line, 0);
    if (first) {
        printer->begun = true;
        progress_bar_finish(printer->bar);
        printer->bar->enabled = false;
    }
    if (first && printer->drawing) {
        add_drawing(printer);
    }
    problem_print_move(printer->problem, move, &printer->line);
    text_add_char(&printer->line, '\n');
    if (printer->drawing) {
        task_apply(printer->problem->task, &printer->state, move, NULL);
        add_drawing(printer);
    }
    return fputs(text_string(&printer->line), stdout) >= 0 && (!first || fflush(stdout) == 0);
}

/* Counts are strings, since most readers of JSON would round a large number. */
static void add_count(cJSON *object, const char *key, Count count) {
    Text digits = {0};
    count_print(count, &digits);
    cJSON_AddStringToObject(object, key, text_string(&digits));
    text_free(&digits);
}

static void print_json(const Problem *problem, const Solution *solution, const Search *search,
                       const Count *solutions) {
    cJSON *root = cJSON_CreateObject();
    add_count(root, "moves", solution->moves);
    cJSON_AddStringToObject(root, "optimality", OPTIMALITY[solution->optimality].key);
    cJSON_AddStringToObject(root, "method", solution->method);
    cJSON_AddStringToObject(root, "source", solution->source);
    cJSON_AddNumberToObject(root, "states_visited", (double)search->states_visited);
    Partitions partitions;
    if (solve_partitions(problem, &partitions)) {
        cJSON_AddNumberToObject(root, "k_min", partitions.k_min);
        cJSON_AddNumberToObject(root, "k_max", partitions.k_max);
    }
    if (solutions) {
        add_count(root, "solutions", *solutions);
    }
    char *json = cJSON_PrintUnformatted(root);
    puts(json);
    cJSON_free(json);
    cJSON_Delete(root);
}

static void print_result(const SolveOptions *options, const Problem *problem,
                         const Solution *solution, Count solutions) {
    Text text = {0};
    Partitions partitions;
    if (options->partitions && solve_partitions(problem, &partitions)) {
        printf("k_min %d\nk_max %d\n", partitions.k_min, partitions.k_max);
    } else if (options->solutions || options->count) {
        count_print(options->solutions ? solutions : solution->moves, &text);
        puts(text_string(&text));
        text_truncate(&text, 0);
    }
    fflush(stdout);
    count_print(solution->moves, &text);
    fprintf(stderr, "%s move%s, %s (%s)\n", text_string(&text), solution->moves == 1 ? "" : "s",
            OPTIMALITY[solution->optimality].phrase, solution->source);
    text_free(&text);
}

/* The user has no other way to see a start that was drawn at random. */
static void announce_shuffle(const SolveOptions *options, const Problem *problem) {
    enum { LARGEST_SHOWN_SIDE = 10 };
    if (problem->grid.side && problem->grid.side <= LARGEST_SHOWN_SIDE &&
        !options->statement.start) {
        Text start = {0};
        grid_print(&problem->grid, &start);
        fprintf(stderr, "start: %s\n", text_string(&start));
        text_free(&start);
    }
}

static bool answer(const SolveOptions *options, const Problem *problem, Error *error) {
    if (options->partitions && !solve_partitions(problem, &(Partitions){0})) {
        return error_set(error, ERROR_USAGE, "--partitions is for the tower of reves or multi-peg");
    }
    if ((options->draw || options->solutions) && !problem_need_states(problem, error)) {
        return false;
    }
    announce_shuffle(options, problem);
    ProgressBar bar;
    progress_bar_start(&bar, "Solving");
    Search search = {.memory_mib = options->memory_mib, .progress = &bar.progress};
    Printer printer = {
        .problem = problem, .bar = &bar, .drawing = options->draw, .state = problem->start};
    bool listing = !(options->count || options->solutions || options->partitions || options->json);
    Solution solution;
    Count solutions = 0;
    bool solved =
        solve(problem, options->method, &search, listing ? &(MoveSink){print_move, &printer} : NULL,
              &solution, error) &&
        (!options->solutions || search_count_solutions(&search, problem->task, &problem->start,
                                                       &problem->goal, &solutions, error));
    progress_bar_finish(&bar);
    text_free(&printer.line);
    if (solved && options->json) {
        print_json(problem, &solution, &search, options->solutions ? &solutions : NULL);
    } else if (solved) {
        print_result(options, problem, &solution, solutions);
    }
    return stream_finish(stdout, "-", error) && solved;
}

static const char *find_conflict(const SolveOptions *options) {
    const TaskSettings *settings = &options->statement.settings;
    if (!!options->statement.start + !!options->piles + !!options->start_file > 1) {
        return "give only one of --start, --start-file and --piles";
    }
    if (options->count + options->solutions + options->partitions + options->draw > 1 ||
        (options->draw && options->json)) {
        return "choose one of --count, --solutions, --partitions and --draw; --json draws nothing";
    }
    if (settings->pegs == 0 || settings->b == 0 || settings->side == 0 ||
        options->memory_mib == 0) {
        return "--pegs, --b, --side and --memory must be at least 1";
    }
    return NULL;
}

static bool solve_stated(SolveOptions *options, Error *error) {
    ProblemStatement *statement = &options->statement;
    int *settings[] = {&statement->settings.pegs, &statement->settings.b,
                       &statement->settings.side};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        *settings[i] = *settings[i] < 0 ? 0 : *settings[i];
    }
    Text file = {0};
    Problem problem = {0};
    bool done = !options->start_file ||
                file_read_text(options->start_file, LARGEST_START_BYTES, &file, error);
    if (options->start_file || options->piles) {
        statement->start = options->piles ? options->piles : text_string(&file);
    }
    done = done && problem_open(statement, &problem, error) && answer(options, &problem, error);
    problem_close(&problem);
    text_free(&file);
    return done;
}

static int run_solve(Call *call) {
    SolveOptions options = {.statement = {.settings = {.pegs = -1, .b = -1, .side = -1},
                                          .size = USUAL_SIZE,
                                          .seed = DEFAULT_SEED},
                            .memory_mib = DEFAULT_SEARCH_MIB};
    ProblemStatement *statement = &options.statement;
    const Option table[] = {
        {"case", OPTION_STRING, &statement->settings.case_name, "C", "which case of the puzzle",
         false},
        {"disks", OPTION_COUNT, &statement->size, "N", "disks in each tower, or balls", false},
        {"pegs", OPTION_COUNT, &statement->settings.pegs, "P", "pegs, for multi-peg (4)", false},
        {"b", OPTION_COUNT, &statement->settings.b, "B", "the bottleneck (2)", false},
        {"capacities", OPTION_STRING, &statement->settings.capacities, "A,B,C",
         "what the pegs of london hold (3,2,1)", false},
        {"side", OPTION_COUNT, &statement->settings.side, "N", "the side of a sliding puzzle (3)",
         false},
        {"piles", OPTION_STRING, &options.piles, "A,B,C", "the start of three-kings", false},
        {"start", OPTION_STRING, &statement->start, "STATE", "start here instead", false},
        {"start-file", OPTION_STRING, &options.start_file, "FILE", "read the start from a file",
         false},
        {"goal", OPTION_STRING, &statement->goal, "STATE", "end here instead", false},
        {"seed", OPTION_SEED, &statement->seed, "N", "shuffles a sliding puzzle that has no start",
         false},
        {"method", OPTION_STRING, &options.method, "M",
         "formula, search, frame-stewart, frame, s1, s2, s3, ida-star, parberry or parity", false},
        {"memory", OPTION_COUNT, &options.memory_mib, "MIB",
         "the most that a search may use (1024)", false},
        {"count", OPTION_FLAG, &options.count, NULL, "print only the number of moves", false},
        {"solutions", OPTION_FLAG, &options.solutions, NULL,
         "print the number of different optimal solutions", false},
        {"partitions", OPTION_FLAG, &options.partitions, NULL,
         "print Frame-Stewart's k_min and k_max", false},
        {"json", OPTION_FLAG, &options.json, NULL, "print the result, without moves, as JSON",
         false},
        {"draw", OPTION_FLAG, &options.draw, NULL, "draw the puzzle after each move", false},
        {0},
    };
    if (!call_parse(call, table, 1, 1)) {
        return call->status;
    }
    if (find_conflict(&options)) {
        return call_misused(call, "%s", find_conflict(&options));
    }
    statement->puzzle = call->operands.items[0];
    Error error;
    return solve_stated(&options, &error) ? STATUS_OK : command_fail(&error);
}

const Command solve_command = {
    .name = "solve",
    .group = GROUP_PUZZLES,
    .summary = "Print an optimal solution of a puzzle, or its length",
    .usage = "PUZZLE [OPTION]...",
    .details =
        "PUZZLE is a name from `subtower puzzles`, or a variant's JSON file. Moves are printed "
        "one\n"
        "a line, as disk, from and to. Standard error then says whether the result is proved\n"
        "optimal, found by search, or only presumed.",
    .example = "subtower solve classic --disks 3 --draw\n"
               "subtower solve multi-peg --pegs 5 --disks 100 --count\n"
               "subtower solve london --start '12|3|' --goal '|31|2'\n"
               "subtower solve three-kings --piles 3,8,12",
    .run = run_solve,
};
