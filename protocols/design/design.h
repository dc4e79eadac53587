/* A study's design: the problems that people met and their order, the conditions, and the terms of
 * each trial, which are its limits and its feedback. docs/designs.md gives the format. */
#ifndef SUBTOWER_PROTOCOLS_DESIGN_DESIGN_H
#define SUBTOWER_PROTOCOLS_DESIGN_DESIGN_H

#include "protocols/protocol.h"
#include "protocols/task_cache.h"

/* Holds for a trial whose value in the column is one of these. */
typedef struct {
    const char *column;
    const char **values;
    size_t value_count;
    int line;
} Criterion;

/* Holds if all of its criteria do, and so always if it has none. */
typedef struct {
    Criterion *criteria;
    size_t count;
} Where;

typedef enum { TERM_MOVE_LIMIT, TERM_TIME_LIMIT, TERM_FEEDBACK, TERM_COUNT } Term;

/* Gives a term the value `amount` + `times_optimum` * the fewest moves, rounded up. Only a move
 * limit uses the second part. Time is in ms, and feedback is 1 for progress and 0 for none. */
typedef struct {
    Term term;
    double amount, times_optimum;
    Where where;
    int line;
} TermRule;

typedef struct {
    const Task *task;
    State start, goal;
    const Field *columns; /* further ones, such as phase, with which its trial is recorded */
    size_t column_count;
    const char *block; /* an order moves a problem only among neighbours of the same block */
    Where where;       /* who gets it: it may ask about the condition */
} DesignProblem;

typedef ARRAY(DesignProblem) DesignProblems;

typedef enum { ORDER_FIXED, ORDER_SHUFFLED, ORDER_COUNTERBALANCED } ProblemOrder;

/* It is shown once, before the first trial for which `where` holds. */
typedef struct {
    const char *text;
    Where where;
} InstructionPage;

/* What participants are told. Texts are plain, with an empty line between paragraphs, and are
 * empty if the design has none. */
typedef struct {
    const char *language, *consent, *closing, *completion_url;
    ARRAY(InstructionPage) pages;
    ARRAY(Field) words; /* in place of the page's own */
    int words_line;
    bool may_give_up;
} Briefing;

typedef struct {
    const char *path;               /* for messages */
    const char *text;               /* the whole, as compact JSON: this is what a store keeps */
    const char *name;               /* the file's, without its ending, unless it gives one */
    ARRAY(const char *) conditions; /* participants take them in turn */
    DesignProblems problems;        /* one for each trial; may be none */
    DesignProblems practice;        /* played first, and no part of the protocol */
    ProblemOrder order, block_order;
    Briefing briefing;
    ARRAY(TermRule) rules; /* of each term, the first that holds applies */
    TaskCache tasks;
    Arena arena;
} StudyDesign;

StudyDesign *study_design_read(const char *path, Error *error);
StudyDesign *study_design_parse(const char *path, const char *text, Error *error);
void study_design_free(StudyDesign *design);

/* Adds the trial's value in a further column, however its name is spelt, or else in subject, trial,
 * size, task, start or goal. Returns false if it has none. */
bool trial_add_value(const Trial *trial, const char *subject, const char *column, Text *out);

bool where_holds(Where where, const char *subject, const Trial *trial);

/* Whether the design alone gives trials their values in the column. */
bool study_design_fixes(const StudyDesign *design, const char *column);

/* Sets the trial's `move_limit`, `time_limit_ms` and `progress_feedback`. Fails if a limit needs an
 * optimum that cannot be found. */
bool study_design_apply(const StudyDesign *design, const char *subject, Trial *trial, Error *error);

/* Adds to a started protocol the trials of a participant, who counts from 0. Each has its terms, no
 * moves, and one remark that holds its columns, so trial_field gives its condition. The trials
 * borrow their tasks from the design. Fails if the design gives this participant no problem. */
bool study_design_lay_out(const StudyDesign *design, size_t participant, uint64_t seed,
                          Protocol *protocol, Error *error);

/* The same for the practice, which may be none. Its trials all have this number, and the phase
 * "practice" unless they name another. */
enum { PRACTICE_TRIAL = 0 };
bool study_design_lay_out_practice(const StudyDesign *design, size_t participant,
                                   Protocol *protocol, Error *error);

/* After how many participants the conditions and counterbalanced orders come round again. */
size_t study_design_round(const StudyDesign *design);

/* ---- A limit that nobody declared ---- */

/* Starts zeroed. */
typedef struct {
    size_t unsolved;
    double above, at_most; /* what the trials so far leave open for the multiple */
} LimitSigns;

/* Give it each trial that has no `move_limit`. */
void limit_signs_add(LimitSigns *signs, size_t moves, int64_t optimum, bool solved);

/* The multiple of the optimum, rounded up, at which all unsolved trials end and which no trial
 * passes; 0 if there is none, or too few are unsolved to say. */
double limit_signs_multiple(const LimitSigns *signs);

#endif
