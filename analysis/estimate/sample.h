/* The likelihood of a set of people as a Surface. An unknown on the tape changes only what the
 * recorded formulas give. Changing any other means recording the people again. */
#ifndef SUBTOWER_ESTIMATE_SAMPLE_H
#define SUBTOWER_ESTIMATE_SAMPLE_H

#include "analysis/estimate/recording.h"
#include "base/string_map.h"

#include <pthread.h>

/* How an unknown is found, and why if it is not from the tape. */
typedef enum {
    APPROACH_TAPED,
    APPROACH_DISCRETE, /* it is an integer, a boolean or a choice */
    APPROACH_TESTED,   /* it decides which rules fire, or is rounded */
    APPROACH_UNSEEN,   /* it acts through a mechanism or a hidden choice, not by the rules' sums */
    APPROACH_DIFFERS,  /* the tape and a real replay disagree about it for another reason */
} Approach;

typedef struct {
    uint8_t approaches[MOST_UNKNOWNS];
    bool sampled;
} Method;

/* Keeps recordings for all the threads of one estimate, and tells of progress. What it keeps
 * affects only how long things take. */
typedef struct {
    const Plan *plan;
    pthread_mutex_t lock;
    StringMap index;
    ARRAY(Recording *) kept;
    size_t kept_bytes;
    uint64_t parts_done, part_count, calls;
    bool interrupted;
} Archive;

void archive_init(Archive *archive, const Plan *plan);
void archive_free(Archive *archive);

/* Reports progress, with `finished` more parts done. Returns false once the user asks to stop. */
bool archive_goes_on(Archive *archive, uint64_t finished);

typedef struct {
    size_t person;
    Recording *recording;
    bool is_kept; /* by the archive, which then owns it */
} Sitter;

typedef struct {
    /* Fill these in, and leave the rest zero. */
    Archive *archive;
    const Method *method;
    const size_t *people;
    size_t count;
    int threads;
    bool keeps_nothing; /* its points will not come again */

    Sitter *sitters;
    Point loaded_at;
    FormulaValues values;
    uint32_t evaluations;
    bool failed;   /* the rules did, or the user asked to stop, at some point tried */
    Error failure; /* the first */
} Sample;

/* Unknowns that bear on none of the people are held. */
Surface sample_surface(Sample *sample);

/* Makes sure that `sitters` have their recordings for the point. */
bool sample_load(Sample *sample, const Point *point);

/* The sample may be used again, as it must be after its method has changed. */
void sample_unload(Sample *sample);

#endif
