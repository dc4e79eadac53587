/* How a file names its pegs. One scheme holds for the whole file: the one that explains most of
 * its cells, so that a slip of the finger stays an error. */
#ifndef SUBTOWER_PROTOCOLS_READING_PEGS_H
#define SUBTOWER_PROTOCOLS_READING_PEGS_H

#include "protocols/reading/reading.h"

typedef enum {
    SCHEME_OWN, /* the task's */
    SCHEME_NUMBERS,
    SCHEME_WORDS,
    SCHEME_LMR,
    SCHEME_LCR,
    SCHEME_SAD,
    SCHEME_COUNT,
    SCHEME_USER
} PegScheme;

typedef struct {
    Reading *reading;
    PegScheme scheme;
    int first_number;
} PegNaming;

/* A zeroed survey is empty. */
typedef struct {
    size_t explained[SCHEME_COUNT];
    bool has_first_peg[SCHEME_COUNT];
    size_t zeros, highest; /* how often 0 occurs, and the number of the last peg from 1 */
    int line;              /* of the first number */
} PegSurvey;

void peg_survey_add(PegSurvey *survey, Reading *reading, const Task *task, const char *name,
                    int line);

/* The user's names, or those that the survey shows. Fails, with a problem, if that is open. */
bool peg_naming_choose(Reading *reading, const PegSurvey *survey, PegNaming *naming);

/* Returns the place of that name, or NO_PLACE. */
int peg_naming_find(const PegNaming *naming, const Task *task, const char *name);

/* Whether a word such as "left" or "source" can name a peg. */
bool pegs_is_word(const char *word);

#endif
