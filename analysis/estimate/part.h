/* An estimate is made of parts that need nothing from one another: the fit to everybody and the fit
 * without each fold or, at the level of subjects, the fit to each. Parts are what threads and
 * shards share out, and what is kept so that a stopped estimate can go on. */
#ifndef SUBTOWER_ESTIMATE_PART_H
#define SUBTOWER_ESTIMATE_PART_H

#include "analysis/estimate/difference.h"
#include "analysis/estimate/method.h"
#include "analysis/optimise/climb.h"

typedef struct {
    double value, low, high; /* the interval is NaN where there is none */
    unsigned doubts;         /* of Doubt */
} Figure;

typedef struct {
    Method method;
    Starts starts;
    bool restless; /* the population was still moving when the rounds ran out */
} PartCourse;

/* A zeroed Part is empty. All its items are plain data. */
typedef struct {
    PartCourse course;
    ARRAY(Figure) values;  /* of each unknown; in a population, the median person's */
    ARRAY(Figure) spreads; /* of each unknown in a population, on its scale; NaN if common */
    ARRAY(Figure) own;     /* in a population: a row for each of `fitted` */
    ARRAY(PersonScore) fitted, held_out;
    ARRAY(Difference) differences;
    ARRAY(TradeOff) trade_offs;
} Part;

size_t plan_part_count(const Plan *plan);

/* May be called on any thread. Free the part even after a failure. */
bool part_run(Archive *archive, const Method *method, size_t index, int threads, Part *part,
              Error *error);
void part_free(Part *part);

/* Scores the people of a fold, or with NO_FOLD those of the test, at values found without them. */
bool part_score_others(Archive *archive, const Method *method, int fold, const Point *point,
                       Part *part, Error *error);

/* As text that only the same version on the same kind of machine reads. */
void part_write(const Part *part, Text *out);
bool part_read(const char *text, Part *part);

#endif
