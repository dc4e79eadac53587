/* Choosing among indifferent operators, by their numeric preferences and the agent's policy. */
#include "engine/decide/decision.h"

#include <math.h>

static double numeric_value(const Kernel *kernel, uint32_t wme) {
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t at = wme_at(&kernel->memory, wme)->first_other; at;
         at = preference_at(kernel, at)->next) {
        if (preference_is_numeric(kernel, preference_at(kernel, at))) {
            Value value = memory_value(&kernel->memory, preference_at(kernel, at)->referent);
            sum += value.kind == VALUE_FLOAT ? value.real : (double)value.integer;
            count++;
        }
    }
    return kernel->settings.average_numeric_preferences && count ? sum / count : sum;
}

static uint32_t proposer_of(const Kernel *kernel, size_t contender) {
    const Wme *wme = wme_at(&kernel->memory, kernel->work.contenders.items[contender]);
    return preference_at(kernel, wme->first_support)->instantiation;
}

/* The contenders are newest first. Soar's first is the oldest, but it counts those of one firing
 * backwards. */
static size_t end_of_list(const Kernel *kernel, bool first) {
    size_t last = kernel->work.contenders.count - 1;
    size_t at = first ? last : 0;
    while (at != (first ? 0 : last) &&
           proposer_of(kernel, first ? at - 1 : at + 1) == proposer_of(kernel, at)) {
        at = first ? at - 1 : at + 1;
    }
    return at;
}

/* In proportion to the chance of being chosen, before any exploration. */
static double weight_of(const Settings *settings, double value, double best, bool is_at_end) {
    switch (settings->policy) {
    case CHOOSE_SOFTMAX:
        return value > 0 ? value : 0;
    case CHOOSE_BOLTZMANN:
        return exp((value - best) / settings->temperature);
    case CHOOSE_EPSILON_GREEDY:
        return value == best;
    default:
        return is_at_end;
    }
}

void choice_weigh(Kernel *kernel) {
    Workspace *work = &kernel->work;
    size_t count = work->contenders.count;
    double best = -INFINITY;
    work->candidates.count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t wme = work->contenders.items[i];
        double value = numeric_value(kernel, wme);
        ARRAY_PUSH(work->candidates,
                   (Candidate){wme_at(&kernel->memory, wme)->fields[FIELD_VALUE], value, 0});
        best = fmax(best, value);
    }
    Candidate *candidates = work->candidates.items;
    size_t end = end_of_list(kernel, kernel->settings.policy == CHOOSE_FIRST);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        candidates[i].probability =
            weight_of(&kernel->settings, candidates[i].value, best, i == end);
        total += candidates[i].probability;
    }
    bool weighted = total > 0 && isfinite(total);
    double exploration =
        kernel->settings.policy == CHOOSE_EPSILON_GREEDY ? kernel->settings.epsilon : 0;
    for (size_t i = 0; i < count; i++) {
        double share = weighted ? candidates[i].probability / total : 1.0 / (double)count;
        candidates[i].probability = (1 - exploration) * share + exploration / (double)count;
    }
}

uint32_t choice_make(Kernel *kernel, uint32_t level) {
    choice_weigh(kernel);
    const Candidate *candidates = kernel->work.candidates.items;
    size_t count = kernel->work.candidates.count;
    double remaining = random_unit(&kernel->random);
    size_t chosen = 0;
    for (size_t i = 0; i < count && remaining >= 0; i++) {
        chosen = candidates[i].probability > 0 ? i : chosen;
        remaining -= candidates[i].probability;
    }
    for (size_t i = 0; i < kernel->listeners.count; i++) {
        const Listener *listener = kernel->listeners.items[i];
        if (listener->choose) {
            size_t imposed = listener->choose(listener->context, level, candidates, count, chosen);
            chosen = imposed < count ? imposed : chosen;
        }
    }
    return kernel->work.contenders.items[chosen];
}
