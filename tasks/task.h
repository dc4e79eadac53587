/* A Task is a puzzle: objects that move between places. It supplies the world, never advice.
 *
 * An open task never changes, as far as its users can tell, and may be shared between threads.
 * States and moves are plain values that own no memory. The size of a problem belongs to its
 * states, so one task serves a study with four and five disks. To add a task, see kind.h. */
#ifndef SUBTOWER_TASKS_TASK_H
#define SUBTOWER_TASKS_TASK_H

#include "base/array.h"
#include "base/error.h"

#include <stdint.h>

enum {
    TASK_MAX_OBJECTS = 63,
    TASK_MAX_PLACES = 64,
    TASK_NAME_BYTES = 16,
    STATE_BYTES = 126,
    MOVE_MAX_PARTS = 6,
    NO_OBJECT = -1,
    NO_PLACE = -1,
    ANY_HEIGHT = -1,
};

typedef struct Task Task;

/* A position, or a goal. Each has one encoding, with unused bytes zero. */
typedef struct {
    uint8_t object_count;
    bool partial; /* a goal that several positions meet, such as "an empty pile" */
    uint8_t bytes[STATE_BYTES];
} State;

/* Objects and places count from 0: in Hanoi, object 0 is disk 1 and place 0 is peg A. */
typedef struct {
    int object; /* NO_OBJECT in an attempt to take from an empty place */
    int from, to;
} MovePart;

/* One step. Only parallel puzzles have several parts, which are in order of `from`. */
typedef struct {
    int part_count;
    MovePart parts[MOVE_MAX_PARTS];
} Move;

typedef ARRAY(Move) MoveList;

bool state_equal(const State *first, const State *second);
bool move_equal(const Move *first, const Move *second);

static inline Move move_single(int object, int from, int to) {
    return (Move){1, {{object, from, to}}};
}

/* ---- Opening ---- */

/* A spec is a name with settings, or the JSON text of a Hanoi variant: "classic" (also "hanoi"),
 * "london", "london:capacities=3-3-3", "multi-peg:pegs=5", "cyclic:case=two-step",
 * "sliding:side=4"; or a recording (own/recording.h). It reads no file. */
Task *task_open(const char *spec, Error *error);

/* For a command line's --task: as task_open, but also takes the path of a variant's JSON file. */
Task *task_open_argument(const char *argument, Error *error);
void task_close(Task *task);

/* ---- What a task is like ---- */

typedef struct Scenery Scenery; /* see scene.h */

typedef struct {
    char name[TASK_NAME_BYTES]; /* "A"; in the sliding puzzle, "b2" */
    int capacity;               /* in objects; 0 if unlimited */
    int row, column;            /* where to draw it, from the top left */
    uint64_t leads_to;          /* bit p is set if an object may go from here straight to place p */
} TaskPlace;

typedef struct {
    const char *spec;  /* complete and canonical: store it, compare it, give it to task_open */
    const char *name;  /* "classic", "london", or the name in a user's JSON */
    const char *title; /* for prose: "Tower of Hanoi" */
    const char *object_noun; /* "disk", "ball", "tile", "pile" */
    const char *place_noun;  /* "peg", "cell", "place" */
    const Scenery *scenery;
    bool lettered; /* a state may be written as a place's letter for each object: "AAC" */
    bool amounts;  /* a move shifts part of an object's size, and the object stays */
    bool ordered;  /* an object may never stand on a smaller one */
    bool parallel; /* a move may have several parts */
    bool sized;    /* sizes limit what may stand on what, by the overhang */
    int overhang;  /* how much larger than any below it an object may be; -1: it must be smaller */
    int place_count;
    TaskPlace places[TASK_MAX_PLACES];
} TaskInfo;

const TaskInfo *task_info(const Task *task);

/* The usual problem with `size` disks in each tower, or `size` balls; in the other puzzles, one
 * that takes about `size` moves. A size of 0 gives the usual size. */
bool task_default_problem(const Task *task, int size, State *start, State *goal, Error *error);

/* ---- Notation. Parsing ignores letter case and outer spaces; its errors have no place yet. ----
 */

bool task_parse_state(const Task *task, const char *text, State *state, Error *error);

/* Also takes partial goals, and checks that the goal has the objects that `start` has. */
bool task_parse_goal(const Task *task, const char *text, const State *start, State *goal,
                     Error *error);

/* Adds a state or a goal: "AACC", "12|3|". */
void task_print_state(const Task *task, const State *state, Text *out);

/* The tidy protocol's three columns: "1", "A", "C"; for a parallel move "1+2", "A+B", "B+A". */
typedef struct {
    char disk[MOVE_MAX_PARTS * TASK_NAME_BYTES];
    char from[MOVE_MAX_PARTS * TASK_NAME_BYTES];
    char to[MOVE_MAX_PARTS * TASK_NAME_BYTES];
} MoveColumns;

/* Reads a move without judging it. A null or empty `disk` means whatever is on top of `from` in
 * `state`; if `state` is null too, or the place is empty, the object is NO_OBJECT. */
bool task_parse_columns(const Task *task, const State *state, const char *disk, const char *from,
                        const char *to, Move *move, Error *error);
MoveColumns task_move_columns(const Task *task, const Move *move);

/* The compact form: "1AC", "1AB+2BA". Parsing also takes "AC", "1 A C" and "1 A->C". */
bool task_parse_move(const Task *task, const State *state, const char *text, Move *move,
                     Error *error);
void task_print_move(const Task *task, const Move *move, Text *out);

/* Returns the place of that name, or NO_PLACE. */
int task_find_place(const Task *task, const char *name);

/* Adds a picture in plain ASCII lines, each ending in a newline. */
void task_draw(const Task *task, const State *state, Text *out);

/* ---- Play ---- */

/* Replaces the contents of `moves`. The order depends on the state alone. */
void task_legal_moves(const Task *task, const State *state, MoveList *moves);

/* Makes the move, or leaves `state` alone and says which rule is broken. `error` may be null. */
bool task_apply(const Task *task, State *state, const Move *move, Error *error);

/* The move of whatever is on top of `from`, legal or not. */
Move task_move_between(const Task *task, const State *state, int from, int to);

/* Finds the legal move that turns one state into the other, if there is one. */
bool task_infer_move(const Task *task, const State *before, const State *after, Move *move);

bool task_is_goal(const Task *task, const State *state, const State *goal);

enum { DISTANCE_UNKNOWN = -1, DISTANCE_UNREACHABLE = -2 };

/* The fewest moves to the goal; DISTANCE_UNKNOWN if the problem is too large to search. Searches
 * are remembered, so ask freely: a move is optimal if it lowers the distance by one. */
int64_t task_distance(const Task *task, const State *state, const State *goal);

/* ---- A state as anyone would see it ---- */

typedef struct {
    char name[TASK_NAME_BYTES]; /* as in the `disk` column: "1", "2r" */
    int64_t size;               /* a disk's, from 1; the coins in a pile; 1 for balls and tiles */
    const char *colour;         /* "red"; null if the task has no colours; lasts as the task does */
    int place;                  /* NO_PLACE if a partial goal leaves it open */
    int height;                 /* 0 at the bottom; ANY_HEIGHT if a partial goal leaves it open */
    uint64_t barred;            /* bit p is set if it may never be in place p */
    int on, under;              /* the objects straight below and above it, or NO_OBJECT */
} ViewObject;

typedef struct {
    int count; /* of objects here */
    int top;   /* or NO_OBJECT */
} ViewPlace;

/* Indexed as in a MovePart. An object keeps its index throughout a problem and in its goal. */
typedef struct {
    int object_count, place_count;
    ViewObject objects[TASK_MAX_OBJECTS];
    ViewPlace places[TASK_MAX_PLACES];
} View;

void task_view(const Task *task, const State *state, View *view);

#endif
