/* Fits a study: replays each subject through each predictor, on all cores, and stores the result.
 * Nothing depends on the number of threads, and only a few replays are in memory at a time. */
#ifndef SUBTOWER_ANALYSIS_STUDY_H
#define SUBTOWER_ANALYSIS_STUDY_H

#include "analysis/fit/lineup.h"
#include "analysis/fit/scoreboard.h"
#include "base/progress.h"
#include "protocols/store/store.h"

/* Fills `estimate`, with memory from the arena. It is called on any thread, for baselines too. */
typedef bool Estimator(const Predictor *predictor, const Protocol *protocol, uint64_t seed,
                       Arena *arena, Estimate *estimate, Error *error);

typedef struct {
    const Lineup *lineup;
    const SubjectList *subjects;
    bool keep_other_subjects; /* in a stored fit that these are only part of */
    bool leave_store_alone;
    uint64_t seed;
    int threads;              /* 0 for all cores */
    Estimator *estimator;     /* may be null */
    FILE *moves;              /* gets the CSV of `fit --moves`; may be null */
    const Progress *progress; /* counts observed moves; may be null */
} StudyRequest;

/* Stores each fit as it finishes, and goes on from those that a stopped call left.
 * The board is to be freed even after a failure. */
bool study_fit(Store *store, const StudyRequest *request, Scoreboard *board, Error *error);

/* Lists the subjects named, in export order, or all if there are no names. Fails if there are none.
 * The list is to be freed even after a failure. */
bool study_choose_subjects(Store *store, const char *const *names, size_t name_count,
                           SubjectList *subjects, Error *error);

/* Applies lineup_keep_players for each task that the subjects did, and then lineup_learn. */
bool study_keep_players(Store *store, const SubjectList *subjects, Lineup *lineup, Text *dropped,
                        Error *error);

#endif
