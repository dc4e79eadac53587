/* A Protocol is what one subject did: trials of moves, times and utterances. People and models
 * produce the same type.
 *
 * A trial's moves are all legal, in order, from its start. Whatever else happened (a disk put
 * back, an illegal attempt, words after the last move) is kept apart, as asides, which change
 * nothing on the board. Strings are UTF-8 and live in the protocol's arena. Tasks are borrowed. */
#ifndef SUBTOWER_PROTOCOLS_PROTOCOL_H
#define SUBTOWER_PROTOCOLS_PROTOCOL_H

#include "base/arena.h"
#include "tasks/task.h"

typedef enum {
    STEP_MOVE,
    STEP_PUT_BACK, /* an object was lifted and returned */
    STEP_ILLEGAL,  /* an attempt that the rules forbid */
    STEP_REMARK,   /* no action: an utterance, or the only row of a trial without moves */
} StepKind;

/* The value of a further column, such as condition, utterance or cycles. It is never empty. */
typedef struct {
    const char *name, *value;
} Field;

/* One row of a tidy protocol. */
typedef struct {
    StepKind kind;
    int number;          /* the `move` column, rising through a trial; 0 if an aside has none */
    size_t moves_before; /* in this trial */
    Move move;           /* has no parts in a remark, or where a log does not say what was lifted */
    double row_ms;       /* as recorded: since the previous row; NAN if unknown */
    double time_ms;      /* for analysis: since the previous legal move, asides included, or NAN */
    const Field *fields;
    size_t field_count;
} Step;

typedef struct {
    int number;
    const Task *task;
    State start, goal;
    ARRAY(Step) moves; /* may be none */
    ARRAY(Step) asides;
    State end;          /* after the last move */
    int64_t dataset_id; /* 0 unless it came from a store */

    /* The terms on which it was run, as the study's design states them; zero where it does not. */
    size_t move_limit;
    double time_limit_ms;
    bool progress_feedback; /* after each move: closer to the goal, farther, or neither */
    const char *design;     /* its text, if the trial came from a store and has one; else null */
} Trial;

/* A zeroed Protocol is empty; protocol_start gives it a subject. */
typedef struct {
    const char *subject;
    bool simulated;
    ARRAY(Trial) trials; /* by rising number */
    Arena arena;
} Protocol;

#define FIELD_CONDITION "condition"
#define FIELD_UTTERANCE "utterance" /* what was said since the previous row */

/* A step with an utterance or a code is one segment of a think-aloud protocol. */
#define FIELD_CODE "code"              /* its codes, with semicolons between */
#define FIELD_SAID_AT "said_ms"        /* when it began, by the clock of its recording */
#define FIELD_SAID_UNTIL "said_end_ms" /* when it ended */

/* Where a file names its balls: that of the move, and all of them, as "1=red 2=green 3=blue". */
#define FIELD_BALL "ball"
#define FIELD_BALL_NAMES "ball_names"

/* A testing tool's own bookkeeping is kept in columns whose names start with LOG_PREFIX, and in
 * asides that have a FIELD_LOG_EVENT. Plain export leaves both out. */
#define LOG_PREFIX "log:"
#define FIELD_LOG_EVENT LOG_PREFIX "event"
#define FIELD_LOG_CLOCK LOG_PREFIX "clock_ms" /* a move's time as a running clock gave it */

/* ---- Building ---- */

Protocol protocol_start(const char *subject, bool simulated);

/* The pointer lasts until the next trial is added. */
Trial *protocol_add_trial(Protocol *protocol, int number, const Task *task, const State *start,
                          const State *goal);

/* Makes the move and numbers it, or returns null and says which rule it breaks. `time_ms` may be
 * NAN. The pointer lasts until the next step is added. */
Step *trial_add_move(Trial *trial, const Move *move, double time_ms, Error *error);

/* Adds a step of any kind with the number given, and works out `moves_before` and `time_ms`.
 * Fails as trial_add_move does. */
Step *trial_add_step(Trial *trial, const Step *step, Error *error);

/* Gives a step the value of a further column, copying both strings. An empty value is ignored. */
void step_add_field(Protocol *protocol, Step *step, const char *name, const char *value);

/* Releases the contents and leaves the protocol empty. */
void protocol_free(Protocol *protocol);

/* ---- Reading ---- */

/* Null if the step has no such value. */
const char *step_field(const Step *step, const char *name);

/* A copy of the step's fields in order of name, which the caller frees; null if there are none. */
Field *step_sorted_fields(const Step *step);

/* The first value that a further column has in the trial, or null: its condition, for example. */
const char *trial_field(const Trial *trial, const char *name);

/* Adds all that was said between the previous move and moves.items[index], asides included.
 * An index of moves.count gives what was said after the last move. */
void trial_utterance(const Trial *trial, size_t index, Text *out);

/* The step's disk, from and to; empty if it has no move. */
MoveColumns step_columns(const Trial *trial, const Step *step);

bool trial_is_solved(const Trial *trial);

/* Null if there is none of that number. */
const Trial *protocol_find_trial(const Protocol *protocol, int number);
size_t protocol_move_count(const Protocol *protocol);

/* Walks through moves and asides in the order in which they happened. Start with {.trial = t}. */
typedef struct {
    const Trial *trial;
    size_t next_move, next_aside;
} StepWalk;

/* Null at the end. */
const Step *step_walk_next(StepWalk *walk);

/* The same without a log's asides, whose time is added to `row_ms` of the step after them. */
const Step *step_walk_next_plain(StepWalk *walk, double *row_ms);

bool field_is_from_log(const char *name);

/* Whether a value says that its row is practice: `phase` is "practice", or `is_practice` true.
 * A null name stands for any column of phases. */
bool field_marks_practice(const char *name, const char *value);

/* Rounds a computed time to the nanosecond, so that 0.1 + 0.2 is 0.3. */
double time_rounded(double time_ms);

/* "move", "put-back", "illegal" or "remark". */
const char *step_kind_name(StepKind kind);
bool step_kind_from_name(const char *name, StepKind *kind);

#endif
