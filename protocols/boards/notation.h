/* Works out from all of a file's boards how it writes one, and then reads each.
 *
 * Whether a pile is listed from the bottom or the top, and disks from the smallest or the largest,
 * cannot be seen in one board. But under the wrong reading, things move from beneath others. So
 * each reading is tried, and the one that explains the most changes is taken. */
#ifndef SUBTOWER_PROTOCOLS_BOARDS_NOTATION_H
#define SUBTOWER_PROTOCOLS_BOARDS_NOTATION_H

#include "protocols/boards/outline.h"
#include "protocols/boards/piles.h"
#include "protocols/reading/pegs.h"

typedef enum {
    BOARD_PILES, /* what is on each peg: [[1,2],[3],[]] or 12|3| */
    BOARD_SLOTS, /* the same in one list, with a mark in each empty slot: 1,2,0,3,0,0 */
    BOARD_PEGS,  /* the peg of each disk: AAC or 0,0,2 */
} BoardKind;

typedef struct {
    BoardKind kind;
    int peg_count;
    int capacities[MOST_PILES]; /* 0 unless the boards have slots */
    bool compact;               /* nothing stands between the words */
    bool framed;                /* there is a bar at each end as well: |12|3|| */
    bool zero_is_object;
    bool top_first, largest_first;
    bool is_hanoi;
    bool has_own_names;                             /* the objects are not numbers */
    char names[TASK_MAX_OBJECTS][BOARD_WORD_BYTES]; /* of object 1, 2 and so on */
    int name_count;
    PegNaming pegs;
    const Task *peg_task; /* whose pegs those are */
} Notation;

typedef struct {
    const char *text;
    int line;
    bool follows; /* the board before it in the list, by at most one click or move */
} BoardCell;

typedef ARRAY(BoardCell) BoardCells;

/* What is known beforehand, of the tool or from the columns' names. */
typedef struct {
    BoardOrder order;
    bool pegs_from_one; /* where disks' pegs are given as numbers */
    bool lists_disks;   /* there is a column for each disk */
    bool is_london;
    bool has_shallice_pegs; /* six slots are 3, 2 and 1 */
} BoardHints;

/* Fails, with a problem, if the boards are not understood or could be read in two ways. */
bool notation_work_out(Notation *notation, Reading *reading, const BoardCells *cells,
                       BoardHints hints);

bool notation_read(const Notation *notation, const char *text, Piles *piles);

/* Returns the object of that name, or 0. */
int notation_find_object(const Notation *notation, const char *name);

/* Gives a record the file's names for the problem's objects and for the one moved, which may be 0.
 */
void notation_add_names(const Notation *notation, Reading *reading, ObjectSet objects, int moved,
                        Record *record);

/* The task that the boards show by themselves; null if it is a Tower of London of unknown pegs. */
const char *notation_task(const Notation *notation, Arena *arena);

/* Whether the text lists piles, as no number, word or list of responses does. */
bool text_shows_piles(const char *text);

#endif
