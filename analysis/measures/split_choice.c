/* Which splits a report makes: those that were asked for, or else the study's evident ones. */
#include "analysis/measures/splits.h"

/* A column is split unasked if it has at most this many levels, and within at most so many sizes.
 */
enum { FEW_LEVELS = 6, FEW_SIZES = 3, MOST_STRATA = 8 };

typedef struct {
    Measures *measures;
    const SplitRequest *request;
    bool *varies; /* for each column asked for, and last for `within`, in any cohort */
    Error *error;
} Plan;

typedef ARRAY(const StudyFactor *) FactorList;

static const StudyFactor *find_factor(const Plan *plan, const Factors *factors, size_t index,
                                      size_t most) {
    const char *name =
        index < plan->request->by_count ? plan->request->by[index] : plan->request->within;
    const StudyFactor *factor = factors_find(factors, name, plan->error);
    if (factor && factor->level_count > most) {
        error_set(plan->error, ERROR_USAGE, "the column '%s' has %zu values, and the limit is %zu",
                  name, factor->level_count, most);
        return NULL;
    }
    plan->varies[index] |= factor && factor->level_count > 1;
    return factor;
}

static bool choose_factors(const Plan *plan, const Factors *factors, FactorList *chosen) {
    const StudyFactor *factor = NULL;
    for (size_t i = 0; i < plan->request->by_count; i++) {
        factor = find_factor(plan, factors, i, FACTOR_MOST_LEVELS);
        if (!factor) {
            return false;
        }
        ARRAY_PUSH(*chosen, factor);
    }
    for (size_t i = 0; !plan->request->by_count && (factor = factors_at(factors, i)); i++) {
        if (factor_is_stored(factors, factor) && !field_is_from_log(factor->name) &&
            !factor->by_move && factor->level_count <= FEW_LEVELS) {
            ARRAY_PUSH(*chosen, factor);
        }
    }
    return true;
}

static void add_split(const Plan *plan, size_t index, const Crossing *crossing, size_t room) {
    Measures *measures = plan->measures;
    const Split *like = NULL;
    for (int pass = 0; pass < (measures->after_exclusion ? 2 : 1); pass++) {
        Cohort *cohort = &(pass ? measures->after_exclusion : measures->cohorts)[index];
        cohort->splits =
            cohort->splits ? cohort->splits : ARENA_ARRAY(&measures->arena, Split, room);
        cohort->splits[cohort->split_count] =
            split_cohort(cohort, crossing, like, &measures->arena);
        like = &cohort->splits[cohort->split_count++];
    }
}

static bool split_by_factors(const Plan *plan, size_t index, const Factors *factors) {
    const SplitRequest *request = plan->request;
    FactorList chosen = {0};
    const StudyFactor *within =
        request->within ? find_factor(plan, factors, request->by_count, MOST_STRATA) : NULL;
    bool found = (within || !request->within) && choose_factors(plan, factors, &chosen);
    const StudyFactor *size = factors_find(factors, FACTOR_SIZE, NULL);
    if (!request->within && !request->by_count && size->level_count <= FEW_SIZES) {
        within = size;
    }
    for (size_t i = 0; found && i < chosen.count; i++) {
        Crossing crossing = {factors, .by = chosen.items[i],
                             .seed = plan->measures->bootstrap.seed};
        crossing.within =
            within && within->level_count > 1 && within != crossing.by ? within : NULL;
        if (crossing.by->level_count > 1) {
            add_split(plan, index, &crossing, chosen.count);
            within = request->within ? within : NULL;
        }
    }
    ARRAY_FREE(chosen);
    return found;
}

bool measures_split(Measures *measures, Store *store, const SplitRequest *request, Error *error) {
    Plan plan = {measures, request, NEW_ARRAY(bool, request->by_count + 1), error};
    bool ok = true;
    for (size_t i = 0; ok && i < measures->cohort_count; i++) {
        Factors *factors = factors_load(store, &measures->cohorts[i], error);
        ok = factors && split_by_factors(&plan, i, factors);
        factors_free(factors);
    }
    for (size_t i = 0; ok && i < request->by_count + (request->within != NULL); i++) {
        ok = plan.varies[i] ||
             error_set(error, ERROR_USAGE, "the column '%s' does not vary in the fitted protocols",
                       i < request->by_count ? request->by[i] : request->within);
    }
    free(plan.varies);
    return ok;
}
