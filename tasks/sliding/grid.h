/* A sliding puzzle of any size. Cells count row by row from 0, and tile t belongs in cell t, so the
 * blank is the last "tile". Users see tiles from 1, and cells as in a spreadsheet: a1, b1... */
#ifndef SUBTOWER_TASKS_SLIDING_GRID_H
#define SUBTOWER_TASKS_SLIDING_GRID_H

#include "base/random.h"
#include "tasks/task.h"

enum { GRID_MAX_SIDE = 1000 };

typedef struct {
    int side;
    int *tiles; /* by cell */
} Grid;

Grid grid_solved(int side);

/* Uniform over the solvable positions. */
Grid grid_shuffled(int side, Random *random);

/* Reads the tiles row by row, with _ or 0 for the blank; their number gives the side. */
bool grid_parse(const char *text, Grid *grid, Error *error);
void grid_print(const Grid *grid, Text *out);
void grid_free(Grid *grid);

/* Two positions can reach each other exactly if this is the same for both (Johnson & Story, 1879).
 */
bool grid_is_solvable(const Grid *grid);

/* Writes at most TASK_NAME_BYTES, and returns the length. */
size_t grid_name_cell(int side, int cell, char *name);

/* As task_print_move, for a grid of any size. */
void grid_print_move(int side, const Move *move, Text *out);

/* Fills `neighbours` with the cells beside `cell`, in rising order, and returns their number. */
int grid_neighbours(int side, int cell, int neighbours[4]);

#endif
