/* An object's activation, from the times at which it was accessed.
 *
 * In Soar's three modes time counts accesses, to any object, and an activation is worked out when
 * its object is accessed and then kept. In ACT-R's, time is in seconds and nothing is kept. */
#include "engine/semantic/semantic.h"

#include "engine/decide/decay.h"

static const Accesses *accesses_of(const SemanticMemory *semantic, ObjectId object) {
    return &semantic->accesses.items[semantic->usage.items[object].accesses];
}

/* The time that the next access will have. */
static double now(const Kernel *kernel) {
    const SemanticMemory *semantic = semantic_of(kernel);
    return kernel->settings.semantic.mode == ACTIVATION_ACT_R ? semantic->seconds
                                                              : (double)semantic->accesses_made + 1;
}

static double kept_strength(const Accesses *accesses, double time, double least_age, double decay) {
    double sum = 0;
    for (uint32_t i = 0; i < accesses->kept; i++) {
        sum += decayed(fmax(time - accesses->times[i], least_age), decay);
    }
    return sum;
}

/* Soar reads the strength as odds, and takes the logarithm of the probability. */
static double log_probability(double odds) {
    return log(odds / (1 + odds));
}

double usage_unused_base_level(const Kernel *kernel) {
    const SemanticSettings *settings = &kernel->settings.semantic;
    return log_probability(decayed(now(kernel) + settings->unused_age, settings->decay));
}

/* Inhibition holds back what was just retrieved (after Lebiere & Best, 2009). */
static double base_level(const Kernel *kernel, const Accesses *accesses) {
    enum { INHIBITION_SCALE = 10 };
    const SemanticSettings *settings = &kernel->settings.semantic;
    double level = log_probability(kept_strength(accesses, now(kernel), 1, settings->decay));
    double age = fmax(now(kernel) - accesses->times[0], 1);
    return settings->inhibition ? level - log(2 + INHIBITION_SCALE / age) : level;
}

/* ln of the sum of age^-d (Anderson & Lebiere, 1998). An object that was never accessed has been
 * known since the clock began. */
static double act_r_base_level(const Kernel *kernel, const Accesses *accesses) {
    const SemanticSettings *settings = &kernel->settings.semantic;
    double time = now(kernel);
    double least_age = settings->decision_seconds;
    if (accesses->count == 0) {
        return -settings->decay * log(fmax(time + settings->unused_age, least_age));
    }
    double strength = kept_strength(accesses, time, least_age, settings->decay);
    if (accesses->count > ACCESSES_KEPT) {
        strength += (accesses->count - ACCESSES_KEPT) *
                    mean_decayed(fmax(time - accesses->times[ACCESSES_KEPT - 1], least_age),
                                 fmax(time - accesses->first, least_age), settings->decay);
    }
    return log(strength);
}

bool usage_is_always_fresh(const SemanticSettings *settings) {
    return settings->mode == ACTIVATION_ACT_R ||
           (settings->mode == ACTIVATION_BASE_LEVEL && settings->update == UPDATE_NAIVE);
}

double usage_activation_now(const Kernel *kernel, ObjectId object) {
    const Accesses *accesses = accesses_of(semantic_of(kernel), object);
    switch (kernel->settings.semantic.mode) {
    case ACTIVATION_RECENCY:
        return now(kernel);
    case ACTIVATION_FREQUENCY:
        return accesses->count ? accesses->count : usage_unused_base_level(kernel);
    case ACTIVATION_BASE_LEVEL:
        return accesses->count ? base_level(kernel, accesses) : usage_unused_base_level(kernel);
    default:
        return act_r_base_level(kernel, accesses);
    }
}

void usage_rank(SemanticMemory *semantic, ObjectId object) {
    if (semantic->ranking.entries.count) {
        heap_set(&semantic->ranking,
                 (Ranked){semantic->usage.items[object].activation,
                          object_at(semantic->knowledge, object)->stamp, object});
    }
}

void usage_refresh(Kernel *kernel, ObjectId object) {
    SemanticMemory *semantic = semantic_of(kernel);
    semantic->usage.items[object].activation = usage_activation_now(kernel, object);
    usage_rank(semantic, object);
}

/* Refreshes the objects whose last access has just reached one of the listed ages. */
static void refresh_by_age(Kernel *kernel, ObjectId accessed) {
    SemanticMemory *semantic = semantic_of(kernel);
    const uint32_t *ages = kernel->settings.semantic.refresh_ages;
    IndexList *recent = &semantic->recent;
    uint64_t time = semantic->accesses_made;
    for (size_t i = 0; i < MOST_REFRESH_AGES && ages[i]; i++) {
        while (recent->count <= ages[i]) {
            ARRAY_PUSH(*recent, 0);
        }
    }
    recent->items[time % recent->count] = accessed;
    for (size_t i = 0; i < MOST_REFRESH_AGES && ages[i]; i++) {
        ObjectId object = time > ages[i] ? recent->items[(time - ages[i]) % recent->count] : 0;
        if (object && accesses_of(semantic, object)->times[0] == (double)(time - ages[i])) {
            usage_refresh(kernel, object);
        }
    }
}

void usage_access(Kernel *kernel, ObjectId object) {
    SemanticMemory *semantic = semantic_of(kernel);
    const SemanticSettings *settings = &kernel->settings.semantic;
    Usage *usage = &semantic->usage.items[object];
    if (!usage->accesses) {
        usage->accesses = (uint32_t)semantic->accesses.count;
        ARRAY_PUSH(semantic->accesses, (Accesses){.first = now(kernel)});
    }
    Accesses *accesses = &semantic->accesses.items[usage->accesses];
    memmove(accesses->times + 1, accesses->times, (ACCESSES_KEPT - 1) * sizeof(double));
    accesses->times[0] = now(kernel);
    accesses->count += accesses->count < UINT32_MAX;
    accesses->kept += accesses->kept < ACCESSES_KEPT;
    accesses->prohibited = false;
    semantic->accesses_made++;
    usage->activation = settings->mode == ACTIVATION_RECENCY ? accesses->times[0]
                                                             : usage_activation_now(kernel, object);
    usage_rank(semantic, object);
    if (settings->mode == ACTIVATION_BASE_LEVEL && settings->update == UPDATE_INCREMENTAL) {
        refresh_by_age(kernel, object);
    }
}

void usage_prohibit(Kernel *kernel, ObjectId object) {
    SemanticMemory *semantic = semantic_of(kernel);
    Accesses *accesses = &semantic->accesses.items[semantic->usage.items[object].accesses];
    if (kernel->settings.semantic.mode == ACTIVATION_BASE_LEVEL && accesses->kept &&
        !accesses->prohibited) {
        memmove(accesses->times, accesses->times + 1, (ACCESSES_KEPT - 1) * sizeof(double));
        accesses->count--;
        accesses->kept--;
        accesses->prohibited = true;
    }
}
