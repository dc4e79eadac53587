/* A draft is one trial's records, in order, with what they say of the trial as a whole. */
#ifndef SUBTOWER_PROTOCOLS_READING_DRAFT_H
#define SUBTOWER_PROTOCOLS_READING_DRAFT_H

#include "protocols/reading/reading.h"

#include <string.h>

typedef struct {
    Record **records;
    size_t count;
    const Task *task; /* null if it could not be settled */
    bool task_is_assumed;
    bool is_broken; /* rows are missing or doubled, so that the moves cannot be judged */
} Draft;

/* By subject, then trial. */
typedef ARRAY(Draft) Drafts;

/* Groups and orders the reading's records, and numbers them from 1. */
Drafts drafts_gather(Reading *reading);
void drafts_find_tasks(Reading *reading, const Drafts *drafts);

/* Turns each record's time into the time since the previous row, and warns of odd ones. */
void drafts_settle_times(Reading *reading, const Drafts *drafts);

/* Rewrites pegs, in moves and in states, as the task names them. Fails if that is ambiguous. */
bool drafts_settle_pegs(Reading *reading, const Drafts *drafts);

/* How many problems had to be assumed, and the like, for the notes at the end of a file. */
typedef struct {
    size_t assumed, solved_assumed;
    bool lacks_problem;
} ProblemTally;

/* Finds a draft's start and goal: its own, or the user's, or the usual ones for its size. */
bool draft_find_problem(Reading *reading, const Draft *draft, ProblemTally *tally, State *start,
                        State *goal, bool *goal_is_assumed);

/* How to name another task, if this one was a guess; else empty. */
const char *draft_task_advice(const Draft *draft);

/* Replays the drafts into the file's protocols. */
void drafts_play_out(Reading *reading, const Drafts *drafts);

static inline bool record_has_move(const Record *record) {
    return is_given(record->disk) || is_given(record->from) || is_given(record->to);
}

static inline bool drafts_share_subject(const Draft *first, const Draft *second) {
    return strcmp(first->records[0]->subject, second->records[0]->subject) == 0;
}

#endif
