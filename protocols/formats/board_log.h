/* A log of boards has a row for each click or move, with the board after it. board_log.c finds
 * its columns and trials, board_start.c each trial's start, and board_trial.c the moves between
 * the boards. A tool that writes such logs needs only a description, as in board_tools.c. */
#ifndef SUBTOWER_PROTOCOLS_FORMATS_BOARD_LOG_H
#define SUBTOWER_PROTOCOLS_FORMATS_BOARD_LOG_H

#include "protocols/boards/notation.h"
#include "protocols/reading/role_table.h"

/* A zeroed BoardTool knows nothing. */
typedef struct {
    Tool table;
    BoardHints boards;
    const char *usual_start;  /* which it does not log; taken only where the first click agrees */
    const char *lift_counter; /* a column that counts the objects lifted in a trial */
    bool logs_clicks;
    bool logs_pairs; /* of clicks, so that a board without a change is a put-back */
} BoardTool;

void board_log_read(Reading *reading, const DataTable *table, const BoardTool *tool);

/* ---- For the files named above ---- */

typedef struct {
    const DataTableRow *row;
    const char *board;  /* empty in a row of another event */
    const char *before; /* the board before the row, if the log has that too */
    Record record;      /* with its step as `number`, and its start and goal as they are written */
    size_t others;      /* rows without a board, between this one and the board above it */
} BoardRow;

typedef struct {
    RoleTable columns;
    Reading *reading;
    const BoardTool *tool;
    BoardRow *rows;           /* one for each row of the table */
    const Task *own_notation; /* the task, if it is not one of piles and reads the boards itself */
    Notation notation;
    bool has_clicks;
    int click_column, counter_column;
    StringMap clicked_pegs; /* what the column of clicks calls each peg */
    int click_base;         /* the number that it gives to peg A; negative if unknown */
    size_t unmarked_restarts;
    bool has_asked_for_start, has_noted_usual_start;
} BoardLog;

/* One try at one problem: the rows with a board, in order. */
typedef struct {
    BoardRow **rows;
    size_t count;
    int attempt;
    ObjectSet objects;
    Piles start;
    bool first_row_is_start;
} BoardTrial;

/* Reports a text that is no board. */
bool board_log_read_piles(BoardLog *log, const char *text, int line, Piles *piles);

/* Learns from a trial's later clicks what the column of clicks calls the pegs. */
void board_log_learn_clicks(BoardLog *log, const BoardTrial *trial);

/* Sets `start` and `first_row_is_start`, or reports why it cannot. */
bool board_trial_find_start(BoardLog *log, BoardTrial *trial);

/* Reads --start or --goal, in the file's notation or in ours. */
bool board_log_read_flag(const BoardLog *log, const BoardTrial *trial, const char *flag,
                         Piles *piles);

/* Adds the trial's records to the reading. */
void board_trial_read(BoardLog *log, BoardTrial *trial);

#endif
