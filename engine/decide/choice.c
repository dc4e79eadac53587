/* Choosing among indifferent operators, by their numeric preferences and the agent's policy. */
#include "engine/decide/decision.h"

#include <math.h>

static Taped preference_value(const Kernel *kernel, const Preference *preference) {
    Tuning tuning =
        entry_at(kernel, instantiation_at(kernel, preference->instantiation)->rule)->tuning;
    return tuning.updates ? UNTAPED(tuning.immediate + tuning.future)
                          : symbols_number(&kernel->memory.symbols, preference->referent);
}

static Taped numeric_value(const Kernel *kernel, uint32_t wme) {
    const Memory *memory = &kernel->memory;
    Taped sum = {0};
    uint32_t count = 0;
    for (uint32_t at = wme_at(memory, wme)->first_other; at; at = preference_at(kernel, at)->next) {
        if (preference_is_numeric(kernel, preference_at(kernel, at))) {
            sum = tape_add(memory->tape, sum, preference_value(kernel, preference_at(kernel, at)));
            count++;
        }
    }
    return kernel->settings.average_numeric_preferences && count
               ? tape_divide(memory->tape, sum, UNTAPED(count))
               : sum;
}

double choice_value(const Kernel *kernel, uint32_t wme) {
    return tape_pin(kernel->memory.tape, numeric_value(kernel, wme));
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
static Taped weight_of(const Kernel *kernel, Taped value, Taped best, bool is_at_end) {
    Tape *tape = kernel->memory.tape;
    switch (kernel->settings.policy) {
    case CHOOSE_SOFTMAX:
        return tape_apply(tape, TAPE_GREATEST, UNTAPED(0), value);
    case CHOOSE_BOLTZMANN:
        return tape_function(tape, TAPE_EXP,
                             tape_divide(tape, tape_subtract(tape, value, best),
                                         UNTAPED(kernel->settings.temperature)));
    case CHOOSE_EPSILON_GREEDY:
        return UNTAPED(tape_compare(tape, value, best) == 0);
    default:
        return UNTAPED(is_at_end);
    }
}

static void set_probability(Candidate *candidate, Taped probability) {
    candidate->probability = probability.value;
    candidate->origin = probability.origin;
}

/* Turns the weights, which stand in the place of the probabilities, into those. */
static void share_out(Kernel *kernel, Taped total) {
    Tape *tape = kernel->memory.tape;
    double count = (double)kernel->work.candidates.count;
    bool weighted = tape_compare(tape, total, UNTAPED(0)) > 0 && isfinite(total.value);
    double exploration =
        kernel->settings.policy == CHOOSE_EPSILON_GREEDY ? kernel->settings.epsilon : 0;
    for (size_t i = 0; i < kernel->work.candidates.count; i++) {
        Candidate *candidate = &kernel->work.candidates.items[i];
        Taped weight = {candidate->probability, candidate->origin};
        Taped share = weighted ? tape_divide(tape, weight, total) : UNTAPED(1 / count);
        set_probability(candidate,
                        tape_add(tape, tape_multiply(tape, UNTAPED(1 - exploration), share),
                                 UNTAPED(exploration / count)));
    }
}

void choice_weigh(Kernel *kernel) {
    Workspace *work = &kernel->work;
    Tape *tape = kernel->memory.tape;
    Taped best = UNTAPED(-INFINITY);
    work->candidates.count = 0;
    for (size_t i = 0; i < work->contenders.count; i++) {
        uint32_t wme = work->contenders.items[i];
        Taped value = numeric_value(kernel, wme);
        ARRAY_PUSH(work->candidates, (Candidate){wme_at(&kernel->memory, wme)->fields[FIELD_VALUE],
                                                 value.value, 0, value.origin});
        best = i ? tape_apply(tape, TAPE_GREATEST, best, value) : value;
    }
    size_t end = end_of_list(kernel, kernel->settings.policy == CHOOSE_FIRST);
    Taped total = {0};
    for (size_t i = 0; i < work->candidates.count; i++) {
        Candidate *candidate = &work->candidates.items[i];
        Taped weight =
            weight_of(kernel, (Taped){candidate->value, candidate->origin}, best, i == end);
        set_probability(candidate, weight);
        total = tape_add(tape, total, weight);
    }
    share_out(kernel, total);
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
