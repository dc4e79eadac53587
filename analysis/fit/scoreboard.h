/* What is kept in memory of a study that has just been fitted: its scores, without its moves. */
#ifndef SUBTOWER_ANALYSIS_SCOREBOARD_H
#define SUBTOWER_ANALYSIS_SCOREBOARD_H

#include "analysis/fit/fit.h"
#include "analysis/score/score.h"

#include <stdio.h>

typedef struct {
    int number;
    Score score;
} TrialScore;

typedef struct {
    const char *subject;
    bool simulated;
    Score score;
    TrialScore *trials;
    size_t trial_count;
    const Estimate *estimate; /* null unless asked for */
} SubjectScore;

typedef struct {
    Fit fit; /* without subjects or command; its arena also holds the scores */
    Score score;
    SubjectScore *subjects;
    size_t subject_count;
    bool resumed; /* it was found in the store, where a command that was stopped had left it */
    bool displaced_others; /* subjects that were not refitted had to be dropped from the store */
} ModelScore;

typedef struct {
    ModelScore *models;
    size_t count;
} Scoreboard;

/* Scores a subject, copying what the result needs into the arena. */
SubjectScore subject_score(const SubjectFit *subject, Arena *arena);

void scoreboard_free(Scoreboard *board);

/* The output of `fit --json`. */
void scoreboard_write_json(const Scoreboard *board, FILE *out);

#endif
