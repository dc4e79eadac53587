/* subtower puzzles: lists the puzzles, or shows one. */
#include "cli/command.h"
#include "report/document/table.h"
#include "tasks/catalogue/catalogue.h"
#include "tasks/hanoi/variant.h"

#include <stdio.h>

static void list_puzzles(void) {
    Table *table = table_new((Column[]){{"puzzle", "puzzle", .width = 18},
                                        {"case", "case", .width = 12},
                                        {"setting", "setting", .width = 10},
                                        {"rules", .heading = "rules"},
                                        {0}});
    const CatalogueEntry *entry = NULL;
    for (size_t i = 0; (entry = catalogue_entry(i)); i++) {
        table_text(table, "%s", entry->name);
        table_text(table, "%s", entry->case_name ? entry->case_name : "");
        table_text(table, "%s", entry->setting ? entry->setting : "");
        table_text(table, "%s", entry->summary);
    }
    table_write_plain(table, stdout);
    table_free(table);
}

static void show_position(const Task *task, const char *role, const State *state, Text *out) {
    text_addf(out, "\n%s: ", role);
    task_print_state(task, state, out);
    text_add_char(out, '\n');
    if (!state->partial) {
        task_draw(task, state, out);
    }
}

static bool show_puzzle(const Task *task, Text *out, Error *error) {
    State start;
    State goal;
    if (!task_default_problem(task, 0, &start, &goal, error)) {
        return false;
    }
    text_addf(out, "%s\nTask: %s\n", task_info(task)->title, task_info(task)->spec);
    show_position(task, "Start", &start, out);
    show_position(task, "Goal", &goal, out);
    MoveList moves = {0};
    task_legal_moves(task, &start, &moves);
    text_add(out, "\nLegal first moves:");
    for (size_t i = 0; i < moves.count; i++) {
        text_add_char(out, ' ');
        task_print_move(task, &moves.items[i], out);
    }
    text_add(out, moves.count ? "\n" : " none\n");
    ARRAY_FREE(moves);
    return true;
}

static bool show_json(const Task *task, Text *out, Error *error) {
    if (!variant_of(task)) {
        return error_set(error, ERROR_USAGE, "only the Hanoi family and london have a JSON form");
    }
    variant_to_json(variant_of(task), true, out);
    text_add_char(out, '\n');
    return true;
}

static int run_puzzles(Call *call) {
    bool json = false;
    const Option options[] = {
        {"json", OPTION_FLAG, &json, NULL, "print the puzzle as a variant, for editing", false},
        {0},
    };
    if (!call_parse(call, options, 0, 1)) {
        return call->status;
    }
    if (json && !call->operands.count) {
        return call_misused(call, "--json needs a puzzle");
    }
    Text out = {0};
    Error error;
    bool shown = true;
    if (call->operands.count) {
        Task *task = task_open_argument(call->operands.items[0], &error);
        shown = task && (json ? show_json : show_puzzle)(task, &out, &error);
        task_close(task);
    } else {
        list_puzzles();
    }
    fputs(text_string(&out), stdout);
    text_free(&out);
    return shown ? STATUS_OK : command_fail(&error);
}

const Command puzzles_command = {
    .name = "puzzles",
    .group = GROUP_PUZZLES,
    .summary = "List the puzzles, or show one with its notation",
    .usage = "[PUZZLE] [--json]",
    .details =
        "Wherever a puzzle or a task is asked for, its case and setting may follow its name,\n"
        "as in bottleneck:case=g,b=3 or london:capacities=3-3-3.",
    .example = "subtower puzzles\n"
               "subtower puzzles turtle\n"
               "subtower puzzles cyclic --json > mine.json",
    .run = run_puzzles,
};
