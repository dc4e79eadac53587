/* The tools whose logs of boards are known. */
#include "protocols/formats/board_log.h"
#include "protocols/formats/format.h"

/* A table that has a tool's columns but also `from` and `to` has been made tidy already. */
static bool is_raw(const Content *content, const char *columns) {
    return table_has_columns(content->table, columns) &&
           !table_has_columns(content->table, "from to");
}

/* ---- PEBL's Towers of Hanoi and London (battery/toh/TOH.pbl and battery/tol/TOL.pbl). Both write
 * the board at step 0 and again after each pair of clicks: "113" or "|21|3||". ---- */

#define PEBL_COLUMNS "trial current end step clicktime"

static const BoardTool PEBL = {
    .table = {.columns = {[ROLE_TRIAL] = "trial",
                          [ROLE_MOVE] = "step",
                          [ROLE_BOARD] = "current",
                          [ROLE_GOAL] = "end",
                          [ROLE_TIME] = "clicktime"},
              .own_columns = "trial size step reset tries score abstime trialtime done",
              .unit_ms = 1,
              .timing = TIMING_INTERVAL},
    .boards = {.order = ORDER_LARGEST_FIRST, .pegs_from_one = true},
    .logs_pairs = true,
};

static bool recognises_pebl(const Content *content, const ImportSettings *settings) {
    (void)settings;
    return is_raw(content, PEBL_COLUMNS);
}

static void read_pebl(Reading *reading, const Content *content) {
    BoardTool tool = PEBL;
    const DataTable *table = content->table;
    const char *first =
        table->rows.count
            ? data_table_cell(table->rows.items, data_table_find_column(table, "current"))
            : "";
    tool.boards.is_london = *first == '|';
    tool.boards.order = tool.boards.is_london ? ORDER_BOTTOM_UP : ORDER_LARGEST_FIRST;
    board_log_read(reading, table, &tool);
}

const Format PEBL_FORMAT = {
    .name = "pebl",
    .aliases = "pebl-toh pebl-tol toh tol",
    .title = "a PEBL log",
    .columns = PEBL_COLUMNS,
    .reads_tables = true,
    .recognises = recognises_pebl,
    .read = read_pebl,
};

/* ---- The Experiment Factory's Tower of London (tower_of_london/experiment.js) writes the board
 * after each click: "[[1, 2, 0], [3, 0], [0]]". Its rows' labels are not to be trusted. ---- */

#define EXPFACTORY_COLUMNS "current_position target rt"

static const BoardTool EXPFACTORY = {
    .table =
        {.columns = {[ROLE_TRIAL] = "problem_id",
                     [ROLE_BOARD] = "current_position",
                     [ROLE_GOAL] = "target",
                     [ROLE_TIME] = "rt"},
         .own_columns =
             "battery_name correct exp_id exp_stage experiment_exp_id finishtime focus_shifts "
             "full_screen "
             "key_press min_moves mouse_click num_moves_made possible_responses problem_id "
             "problem_time "
             "time_elapsed trial_id trial_type trial_index trial_index_global internal_node_id "
             "internal_chunk_id block_duration stim_duration timing_post_trial credit_var "
             "performance_var "
             "passed_check",
         .unkept_columns = "stimulus",
         .unit_ms = 1,
         .timing = TIMING_INTERVAL},
    .boards = {.order = ORDER_BOTTOM_UP, .is_london = true, .has_shallice_pegs = true},
    .usual_start = "12|3|",
    .lift_counter = "num_moves_made",
    .logs_clicks = true,
};

static bool recognises_expfactory(const Content *content, const ImportSettings *settings) {
    (void)settings;
    return is_raw(content, EXPFACTORY_COLUMNS);
}

static void read_expfactory(Reading *reading, const Content *content) {
    board_log_read(reading, content->table, &EXPFACTORY);
}

const Format EXPFACTORY_FORMAT = {
    .name = "expfactory",
    .aliases = "expfactory-london experiment-factory",
    .title = "an Experiment Factory click log",
    .columns = EXPFACTORY_COLUMNS " exp_stage trial_id",
    .reads_tables = true,
    .recognises = recognises_expfactory,
    .read = read_expfactory,
};
