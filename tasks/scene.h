/* A Scene is what a state looks like: a fixed stage, and a piece on it for each object.
 *
 * A task describes its scenes through the Scenery in its TaskInfo. The terminal, cairo and the
 * browser draw scenes, and know nothing of puzzles. Lengths are in CSS pixels from the top left.
 * The stage depends only on the task and on which objects there are, never on where they stand. */
#ifndef SUBTOWER_TASKS_SCENE_H
#define SUBTOWER_TASKS_SCENE_H

#include "tasks/task.h"

enum { SCENE_TEXT_BYTES = 48 };

typedef struct {
    double x, y;
} ScenePoint;

typedef enum {
    MARK_BAR,   /* a thick line between the two points: a peg, or the floor */
    MARK_CELL,  /* a box with the two points as its corners */
    MARK_LABEL, /* text centred on the first point */
} SceneMarkKind;

typedef struct {
    SceneMarkKind kind;
    ScenePoint from, to;
    const char *text;
} SceneMark;

typedef struct {
    ScenePoint seat;     /* the centre of the lowest piece; others stand straight on it */
    ScenePoint anchor;   /* where the arrows of moves meet the place, and a lifted piece waits */
    ScenePoint reach[2]; /* the corners of the box in which a pointer picks it */
    int levels;          /* how many pieces there is room for */
} ScenePlace;

typedef struct {
    char label[SCENE_TEXT_BYTES]; /* written on it */
    char glyph[SCENE_TEXT_BYTES]; /* the whole piece in ASCII: "==2==" */
    uint32_t fill;                /* 0xRRGGBB */
    double width, height, radius;
    int place; /* NO_PLACE if a partial goal leaves it open; it is then not drawn */
    int level; /* 0 at the bottom */
} ScenePiece;

typedef struct {
    double width, height;
    bool is_grid;        /* pieces slide between cells, rather than being lifted over the stage */
    const char *caption; /* stands in for the pieces when none has a place; may be null */
    int mark_count, place_count, piece_count;
    SceneMark marks[3 * TASK_MAX_PLACES];
    ScenePlace places[TASK_MAX_PLACES];  /* indexed as in a MovePart */
    ScenePiece pieces[TASK_MAX_OBJECTS]; /* likewise */
} Scene;

struct Scenery {
    const char *name; /* rules see it as ^shape */

    /* Fills all but the counts of places and pieces, and the pieces' places and levels. */
    void (*describe)(const TaskInfo *info, const View *view, Scene *scene);
};

extern const Scenery DISKS_ON_PEGS, BALLS_ON_PEGS, TILES_IN_GRID, PILES_ON_SQUARES;

/* The scene of a state or a goal. Its strings last as long as the task. */
void task_scene(const Task *task, const State *state, Scene *scene);

/* Colours pieces by their labels, as a study's own file did: "1=red 2=yellow". It may be null. */
void scene_paint(Scene *scene, const char *colours);

/* Black or white, whichever shows better on the piece. */
uint32_t scene_ink(const ScenePiece *piece);

/* The centre of a piece that has a place. */
ScenePoint scene_centre(const Scene *scene, const ScenePiece *piece);

#endif
