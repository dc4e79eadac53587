/* A Fit is one predictor's replays of a study, with everything needed to make them again. */
#ifndef SUBTOWER_ANALYSIS_FIT_H
#define SUBTOWER_ANALYSIS_FIT_H

#include "analysis/replay/record.h"
#include "base/array.h"

#include <stdint.h>

typedef struct {
    const char *name, *value;
} FitParameter;

typedef struct {
    double value, log_likelihood;
} ProfilePoint;

typedef struct {
    const char *name;
    double value;
    double low, high;      /* the 95% interval; NaN where there is none */
    ProfilePoint *profile; /* may be empty */
    size_t profile_count;
} EstimatedParameter;

/* Maximum-likelihood estimates from all of a subject's protocol: in-sample, not predictions. */
typedef struct {
    const char *why; /* null, or why there are none, in which case the rest is unset */
    EstimatedParameter *parameters;
    size_t parameter_count;
    size_t observations;
    double log_likelihood, aic, bic;
    double p_no_change; /* that the onset did not fall within the protocol; NaN if there is none */
} Estimate;

typedef struct {
    Replay *replay;
    const Estimate *estimate; /* null unless asked for; it lives in the replay's arena */
    const char *data_sha256;  /* of the subject's protocol as it was replayed */
    bool stale;               /* that protocol has since been changed */
    bool in_sample;           /* the model was trained on it; a report fills this in */
} SubjectFit;

typedef struct {
    const char *name;  /* the model's or the baseline's */
    const char *label; /* the name and any settings: "rn (noticing=off)"; unique in a store */
    const char *description, *citation;   /* may be empty */
    const char *display_name, *judged_by; /* a report takes these from the manifest */
    bool baseline;                        /* written in C, not in rules */
    bool cross_validated;     /* a baseline that predicts each subject from the others */
    FitParameter *parameters; /* all of them, as they were used */
    size_t parameter_count;
    uint64_t seed;
    int cycle_limit;  /* decisions allowed for a move before it scores a miss */
    bool cycles_1989; /* cycles are the approximation to the older accounting */
    bool estimated;   /* subjects have estimates */

    const char *version;      /* of Subtower */
    const char *rules_sha256; /* for a baseline, empty, or of the subjects that it learned from */
    const char *data_sha256;  /* over the subjects' own hashes, in order */
    const char *options;      /* those of `command` that choose the predictor and the seed */
    const char *command;      /* makes this fit again */
    bool simulated;           /* some subject is */
    bool stale;               /* some subject's protocol has since been changed or removed */

    SubjectFit *subjects; /* sorted as `export` sorts them */
    size_t subject_count;
    Arena arena; /* holds all of the above, apart from the replays */
} Fit;

/* Rule models come first, in the order in which they were first fitted, and then baselines.
 * The fits need not all cover the same subjects. */
typedef struct {
    Fit *items;
    size_t count;
} Fits;

void fits_free(Fits *fits);

typedef ARRAY(const char *) FitNames;

/* Adds each name of "a,b". The commas among a label's settings do not count: "a (x=1, y=2)". */
void fit_names_split(FitNames *names, const char *list, Arena *arena);

#endif
