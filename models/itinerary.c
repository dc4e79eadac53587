/* A manifest's trial gives a start, a goal, both or neither. The task's usual problem supplies the
 * rest. */
#include "models/itinerary.h"

#include <math.h>

enum { LEAST_MOVE_LIMIT = 1000, MOST_MOVE_LIMIT = 1000000, MOVE_LIMIT_PER_OPTIMAL_MOVE = 8 };

/* The usual problem with as many objects as the state has. Sizes need not count objects. */
static bool usual_problem_like(const Task *task, const char *text, State *start, State *goal,
                               Error *error) {
    State state;
    if (!task_parse_state(task, text, &state, error)) {
        return false;
    }
    for (int size = 0; size <= state.object_count; size++) {
        if (task_default_problem(task, size, start, goal, NULL) &&
            start->object_count == state.object_count) {
            return true;
        }
    }
    return error_set(error, ERROR_INPUT, "%s needs both a start and a goal for this problem",
                     task_info(task)->name);
}

bool model_trial_problem(const ModelTrial *trial, const Task *task, State *start, State *goal,
                         Error *error) {
    const char *given = trial->start ? trial->start : trial->goal;
    if (!given) {
        return task_default_problem(task, trial->size, start, goal, error);
    }
    if (trial->size) {
        return error_set(error, ERROR_INPUT, "give a size, or a start and a goal, but not both");
    }
    return ((trial->start && trial->goal) || usual_problem_like(task, given, start, goal, error)) &&
           (!trial->start || task_parse_state(task, trial->start, start, error)) &&
           (!trial->goal || task_parse_goal(task, trial->goal, start, goal, error));
}

size_t stage_usual_limit(const Stage *stage) {
    double optimum = (double)task_distance(stage->task, &stage->start, &stage->goal);
    return (size_t)fmin(fmax(MOVE_LIMIT_PER_OPTIMAL_MOVE * optimum, LEAST_MOVE_LIMIT),
                        MOST_MOVE_LIMIT);
}

bool itinerary_of_problems(Itinerary *itinerary, const Task *task, const ModelTrial *trials,
                           int trial_count, int move_limit, Error *error) {
    *itinerary = (Itinerary){.stage_count = (size_t)trial_count};
    itinerary->stages = ARENA_ARRAY(&itinerary->arena, Stage, itinerary->stage_count);
    for (int i = 0; i < trial_count; i++) {
        Stage *stage = &itinerary->stages[i];
        *stage = (Stage){.number = i + 1, .task = task};
        if (!model_trial_problem(&trials[i], task, &stage->start, &stage->goal, error)) {
            return false;
        }
        stage->move_limit = move_limit > 0 ? (size_t)move_limit : stage_usual_limit(stage);
    }
    return true;
}

void itinerary_free(Itinerary *itinerary) {
    arena_free(&itinerary->arena);
}
