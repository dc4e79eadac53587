/* Subtower: production-system models of people solving puzzles. See docs/library.md.
 *
 * A function that can fail returns false or null and fills `error`, unless that is null. Nothing
 * here prints or exits, though running out of memory aborts. Text is UTF-8, and numbers in it have
 * a decimal point whatever the locale; your callbacks too run in the "C" locale.
 *
 * What a function named _new, _open, _define, _load or _clone returns is yours, to be given to the
 * matching _free, which accepts null. Every other result is borrowed from the first argument. Later
 * releases may add members at the end of the structs that are returned by pointer.
 *
 * An object that is passed only as const may be shared between threads.
 *
 * States and moves are in their task's notation: in the Tower of Hanoi, "AAC" and "1AC". */
#ifndef SUBTOWER_H
#define SUBTOWER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef struct SubtowerTask SubtowerTask;         /* a puzzle */
typedef struct SubtowerModel SubtowerModel;       /* rules and parameters, or a baseline */
typedef struct SubtowerAgent SubtowerAgent;       /* a model at work on a task */
typedef struct SubtowerProtocol SubtowerProtocol; /* one subject's moves and times */
typedef struct SubtowerReplay SubtowerReplay;     /* a model's predictions for a protocol */
typedef struct SubtowerStore SubtowerStore;       /* a database made by `subtower import` */
typedef struct SubtowerFits SubtowerFits;         /* what `subtower fit` left in a store */

typedef struct {
    char message[2048]; /* "FILE:LINE:COLUMN: cause", without what does not apply */
} SubtowerError;

/* The seed that the commands use unless told otherwise. */
enum { SUBTOWER_DEFAULT_SEED = 1989 };

/* Such as "0.1.0". */
const char *subtower_version(void);

/* ---- Tasks ---- */

/* Opens a bundled puzzle, as --task does: "classic", "london", "multi-peg:pegs=5". */
SubtowerTask *subtower_task_open(const char *name, SubtowerError *error);

enum { SUBTOWER_MAX_OBJECTS = 63, SUBTOWER_MAX_PLACES = 26, SUBTOWER_STATE_BYTES = 256 };

/* A state of your own task: objects stacked in places. All three numberings start at 0. In moves,
 * objects are written 1, 2, 3... and places A, B, C... */
typedef struct {
    int object_count;
    int place[SUBTOWER_MAX_OBJECTS];
    int height[SUBTOWER_MAX_OBJECTS]; /* each place is filled from 0 up, without gaps */
} SubtowerBoard;

/* A puzzle in which a move takes the top object of one place to the top of another. */
typedef struct {
    const char *name;
    const char *object_noun, *place_noun; /* for messages; "object" and "place" if null */
    int place_count;
    int capacity;  /* of each place, in objects; 0 if unlimited */
    void *context; /* is passed to the functions below */

    /* Fills a zeroed board and returns null, or returns what is wrong with the text. */
    const char *(*parse)(void *context, const char *text, SubtowerBoard *board);

    /* Writes what `parse` reads back, into a zeroed buffer. */
    void (*print)(void *context, const SubtowerBoard *board, char text[SUBTOWER_STATE_BYTES]);

    /* Returns the rule that forbids moving a top object to a place that has room, or null. */
    const char *(*forbids)(void *context, const SubtowerBoard *board, int object, int to);

    /* Optional: the ^colour and ^size that rules see. A colour lasts as long as the task. */
    const char *(*colour)(void *context, const SubtowerBoard *board, int object);
    int (*size)(void *context, const SubtowerBoard *board, int object);
} SubtowerTaskDefinition;

/* Copies the definition. Its context must outlive the task. */
SubtowerTask *subtower_task_define(const SubtowerTaskDefinition *definition, SubtowerError *error);
void subtower_task_free(SubtowerTask *task);

/* Finds the fewest moves from start to goal. Fails if there is no way, or too far to search. */
bool subtower_task_distance(const SubtowerTask *task, const char *start, const char *goal,
                            int64_t *moves, SubtowerError *error);

/* ---- Models ---- */

typedef enum {
    SUBTOWER_STRING,
    SUBTOWER_INTEGER,
    SUBTOWER_FLOAT,
    SUBTOWER_IDENTIFIER
} SubtowerValueKind;

/* A symbol in a rule. An identifier can only be an argument, and has no value. */
typedef struct {
    SubtowerValueKind kind;
    const char *string;
    int64_t integer;
    double number; /* a float's value; in an argument, an integer's too */
} SubtowerValue;

/* A function for the right-hand sides of rules: (NAME argument...). */
typedef struct {
    const char *name;
    /* Sets `result`, which starts as an empty string, and returns null; or returns what is wrong,
     * which fails the agent's step. A string in the result is copied. */
    const char *(*call)(void *context, const SubtowerValue *arguments, size_t count,
                        SubtowerValue *result);
    void *context; /* shared by all the model's agents; it must outlive the model */
} SubtowerFunction;

/* Opens a bundled model or a baseline by its name, or your own by the path of its manifest or
 * folder. Its rules may call the functions; a baseline takes none. */
SubtowerModel *subtower_model_open(const char *reference, const SubtowerFunction *functions,
                                   size_t function_count, SubtowerError *error);
void subtower_model_free(SubtowerModel *model);

/* Sets a parameter, as --set does, for the agents and replays made from now on. */
bool subtower_model_set(SubtowerModel *model, const char *name, const char *value,
                        SubtowerError *error);

typedef struct {
    const char *name, *description;
    const char *type;               /* "number", "integer", "boolean" or "choice" */
    double value, minimum, maximum; /* a boolean is 0 or 1, and a choice an index */
    const char *const *choices;
    int choice_count;
    bool free; /* it is estimated unless others are named */
} SubtowerParameter;

/* Each parameter in turn, with its present value, from 0; null after the last. */
const SubtowerParameter *subtower_model_parameter(const SubtowerModel *model, size_t index);

/* ---- Agents ---- */

/* What an agent has done about its next move so far. */
typedef struct {
    bool finished;    /* it has issued a move, given up, or reached the model's cycle cap */
    const char *move; /* null unless it has issued one */
    int cycles, impasses;
    int depth; /* of the deepest goal stack; 1 is the top state alone */
    int chunks_learned, chunks_fired;
    double predicted_ms;
} SubtowerDeliberation;

/* The model must outlive the agent and its clones. A baseline has no agent. */
SubtowerAgent *subtower_agent_new(const SubtowerModel *model, uint64_t seed, SubtowerError *error);

/* An independent copy, at any point: board, goal stack, chunks and random state included. */
SubtowerAgent *subtower_agent_clone(const SubtowerAgent *agent);
void subtower_agent_free(SubtowerAgent *agent);

/* Shows a new problem; chunks are kept. The task must outlive the agent and its clones. */
bool subtower_agent_begin(SubtowerAgent *agent, const SubtowerTask *task, const char *start,
                          const char *goal, SubtowerError *error);

/* These run one decision cycle, or until the deliberation is finished; after that they run none.
 * Neither changes the board. The result lasts until the agent next changes. */
const SubtowerDeliberation *subtower_agent_step(SubtowerAgent *agent, SubtowerError *error);
const SubtowerDeliberation *subtower_agent_deliberate(SubtowerAgent *agent, SubtowerError *error);

/* Makes a move, the agent's own or another, and starts a new deliberation. `time_ms` is NAN if
 * unknown. An illegal move is refused and changes nothing. */
bool subtower_agent_move(SubtowerAgent *agent, const char *move, double time_ms,
                         SubtowerError *error);

/* The board, until the agent next changes; empty before the first problem. */
const char *subtower_agent_state(const SubtowerAgent *agent);
bool subtower_agent_solved(const SubtowerAgent *agent);

/* ---- Protocols ---- */

SubtowerProtocol *subtower_protocol_new(const char *subject);
void subtower_protocol_free(SubtowerProtocol *protocol);

/* The task must outlive the protocol. */
bool subtower_protocol_add_trial(SubtowerProtocol *protocol, const SubtowerTask *task,
                                 const char *start, const char *goal, SubtowerError *error);

/* Adds a legal move to the last trial. `time_ms` is since the move before; NAN if unknown. */
bool subtower_protocol_add_move(SubtowerProtocol *protocol, const char *move, double time_ms,
                                SubtowerError *error);

/* Adds the protocols to the store at `path`, all or none, and makes it if need be. `simulated` says
 * that no person made them. A task of your own is stored as the states that these trials' problems
 * can reach, at most 10,000, so that the subtower program can fit and report it. Save a study in
 * one call: trials that were stored with different states count as different tasks. */
bool subtower_protocols_save(const SubtowerProtocol *const *protocols, size_t count, bool simulated,
                             const char *path, SubtowerError *error);

/* ---- Replays ---- */

/* One row of `subtower fit --moves`. What is unknown, or what a baseline lacks, is NAN. */
typedef struct {
    int trial, move;
    const char *state; /* before the move */
    const char *observed;
    const char *predicted; /* empty if the model gave no move */
    bool matched;
    double cycles, predicted_ms, time_ms;
} SubtowerPrediction;

/* Moves matched, and Pearson's correlation of cycles with times over the n matched, timed moves. */
typedef struct {
    size_t moves, matched, n;
    double r, p, ci95_low, ci95_high; /* NAN where undefined */
    const char *why;                  /* why any of those four is undefined; else null */
} SubtowerScore;

/* Predicts each move before seeing it, as `subtower fit` does. The result borrows nothing. */
SubtowerReplay *subtower_replay_new(const SubtowerModel *model, const SubtowerProtocol *protocol,
                                    uint64_t seed, SubtowerError *error);
void subtower_replay_free(SubtowerReplay *replay);

const char *subtower_replay_subject(const SubtowerReplay *replay);
const SubtowerScore *subtower_replay_score(const SubtowerReplay *replay);

/* Each move of each trial in turn, from 0; null after the last. */
const SubtowerPrediction *subtower_replay_prediction(const SubtowerReplay *replay, size_t index);

/* The names of the columns that every prediction has, from 0; null after the last. They are those
 * of `subtower fit --moves` and a few more. */
const char *subtower_column_name(size_t index);

/* A prediction's number in a column, such as "probability", or under a name that rules emit.
 * NAN if there is none. */
double subtower_replay_number(const SubtowerReplay *replay, size_t index, const char *column);

/* A prediction's text in a column, such as "probabilities"; null if the column holds no text. */
const char *subtower_replay_text(const SubtowerReplay *replay, size_t index, const char *column);

/* ---- Stores and their fits ---- */

/* Opens a store for reading. */
SubtowerStore *subtower_store_open(const char *path, SubtowerError *error);
void subtower_store_free(SubtowerStore *store);

/* The name of each subject that the store had when it was opened, from 0; null after the last. */
const char *subtower_store_subject(const SubtowerStore *store, size_t index);

/* The store must outlive the protocol. */
SubtowerProtocol *subtower_protocol_load(SubtowerStore *store, const char *subject,
                                         SubtowerError *error);

typedef struct {
    const char *label;   /* the model's name and any settings: "rn (noticing=false)" */
    const char *command; /* makes the fit again */
    bool baseline;
    bool simulated;                       /* some subject is */
    bool stale;                           /* some subject's protocol has changed since */
    const SubtowerScore *score;           /* over all moves */
    const SubtowerReplay *const *replays; /* one for each subject */
    size_t replay_count;
} SubtowerFit;

/* Reads every fit in the store, perhaps none. The result borrows nothing. */
SubtowerFits *subtower_fits_load(SubtowerStore *store, SubtowerError *error);
void subtower_fits_free(SubtowerFits *fits);

/* Each fit in turn, from 0; null after the last. */
const SubtowerFit *subtower_fits_get(const SubtowerFits *fits, size_t index);

/* ---- Likelihoods ---- */

typedef struct SubtowerLikelihood SubtowerLikelihood;

/* These are options of `subtower estimate`. Each list ends with null, and may be null. */
typedef struct {
    const char *database, *model;
    const char *const *free;     /* null for the model's usual ones */
    const char *const *settings; /* each "NAME=VALUE" */
    const char *const *subjects; /* null for all */
    const char *of; /* "moves", "times" or "both"; null for what the parameters bear on */
    uint64_t seed;
    int threads; /* 0 for one for each core */
} SubtowerLikelihoodOptions;

/* Replays the subjects, and keeps the arithmetic that the rules did as formulas. */
SubtowerLikelihood *subtower_likelihood_new(const SubtowerLikelihoodOptions *options,
                                            SubtowerError *error);
void subtower_likelihood_free(SubtowerLikelihood *likelihood);

/* The function's arguments in turn, each with a value to start from; null after the last. If times
 * count, log-time-sd is among them unless it was set. */
const SubtowerParameter *subtower_likelihood_parameter(const SubtowerLikelihood *likelihood,
                                                       size_t index);

/* Finds the natural logarithm that `subtower estimate` maximises; -INFINITY outside the parameters'
 * ranges. `gradient` may be null; it gets NAN for a parameter that has no derivative, and changing
 * such a one costs a replay. The formulas have been tried against replays at a few points only;
 * `replay` tries them here too, and gives them up from now on where they are wrong. */
bool subtower_likelihood_evaluate(SubtowerLikelihood *likelihood, const double *values,
                                  size_t count, bool replay, double *log_likelihood,
                                  double *gradient, SubtowerError *error);

/* ---- Jobs ---- */

typedef struct SubtowerJob SubtowerJob;

typedef struct {
    const char *name; /* such as "models", "parameters" or "subjects_trials" */
    const char *csv;
} SubtowerTable;

typedef struct {
    int status; /* the program's exit status: 0, or 1 for a failure, or 2 for a wrong call */
    const char *output, *messages; /* what it would have written to standard output and error */
    const SubtowerTable *tables;   /* each list of objects in the output of --json */
    size_t table_count;
} SubtowerJobResult;

/* Starts import, export, list, fit, estimate, simulate, curve or report on a thread of its own.
 * The arguments are the program's, and end with null: {"fit", "--db", "study.db", ..., NULL}. */
SubtowerJob *subtower_job_new(const char *const *arguments, SubtowerError *error);

/* Returns null if the job is still running after so long. A negative time waits for the end. */
const SubtowerJobResult *subtower_job_wait(SubtowerJob *job, int timeout_ms);

/* A job that is still running is stopped first, as by Ctrl-C; an import is left to finish. */
void subtower_job_free(SubtowerJob *job);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
