/* A request made definite: the unknowns, and each person's trials, groups and fold. A plan never
 * changes, so threads may share it. */
#ifndef SUBTOWER_ESTIMATE_PLAN_H
#define SUBTOWER_ESTIMATE_PLAN_H

#include "analysis/estimate/request.h"
#include "analysis/optimise/surface.h"
#include "models/itinerary.h"

enum { EVERY_GROUP = -1, NO_FOLD = -1 };

/* A free parameter, in one group of trials. */
typedef struct {
    const Parameter *parameter;
    int index; /* among the model's parameters */
    int group;
    bool nuisance;      /* the SD of log time, which was not asked for but has to be had */
    bool outside_rules; /* only the likelihood uses it */
} Unknown;

typedef struct {
    const Protocol *protocol;
    Itinerary itinerary;
    int *groups; /* of each trial */
    int fold;
} Person;

typedef struct {
    EstimateRequest request; /* with `of` and `starts` settled */
    const ParameterList *parameters;
    ParameterValues settings;
    Amount responses[RESPONSE_COUNT];

    size_t count;
    Unknown unknowns[MOST_UNKNOWNS];
    Point start;
    Point recorded_at; /* near the start, where no two numbers are equal by accident */

    ARRAY(const char *) groups; /* the values of the column, sorted; none without one */
    bool groups_within;         /* some person is in several */
    Person *people;             /* those to estimate on, and then those to test on */
    Arena arena;
} Plan;

/* With OF_WHATEVER, it plans for both. Free the plan even after a failure. */
bool plan_make(const EstimateRequest *request, Plan *plan, Error *error);
void plan_free(Plan *plan);

/* Whether the predictor has a parameter of this name, or can be given it as a response term. */
bool predictor_can_estimate(const Predictor *predictor, const char *name);

bool plan_frees(const Plan *plan, int parameter);
bool unknown_bears_on(const Plan *plan, size_t unknown, size_t person);

/* The model's parameters at a point, in the trials of one group. */
ParameterValues plan_values(const Plan *plan, const Point *point, int group);

#endif
