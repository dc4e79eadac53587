#include "models/move_distribution.h"

#include <math.h>

/* Probabilities closer than this tie. */
static const double ROUNDING = 1e-12;

static Taped probability_of(const MoveCandidate *candidate) {
    return (Taped){candidate->probability, candidate->origin};
}

static MoveCandidate candidate_of(const Move *move, Taped probability) {
    return (MoveCandidate){*move, probability.value, probability.origin};
}

void move_distribution_add(MoveDistribution *distribution, Tape *tape, const Move *move,
                           Taped weight) {
    for (size_t i = 0; i < distribution->count; i++) {
        MoveCandidate *candidate = &distribution->items[i];
        if (move_equal(&candidate->move, move)) {
            *candidate = candidate_of(move, tape_add(tape, probability_of(candidate), weight));
            return;
        }
    }
    ARRAY_PUSH(*distribution, candidate_of(move, weight));
}

bool move_distribution_normalise(MoveDistribution *distribution, Tape *tape) {
    Taped total = {0};
    for (size_t i = 0; i < distribution->count; i++) {
        total = tape_add(tape, total, probability_of(&distribution->items[i]));
    }
    if (total.value <= 0 || !isfinite(total.value)) {
        return false;
    }
    for (size_t i = 0; i < distribution->count; i++) {
        MoveCandidate *candidate = &distribution->items[i];
        *candidate =
            candidate_of(&candidate->move, tape_divide(tape, probability_of(candidate), total));
    }
    return true;
}

/* Draws among the moves whose probability is above `least`. */
static Move draw(const MoveDistribution *distribution, double least, Random *random) {
    Move move = {0};
    double total = 0;
    for (size_t i = 0; i < distribution->count; i++) {
        double probability = distribution->items[i].probability;
        if (probability > least) {
            total += probability;
            if (random_unit(random) < probability / total) {
                move = distribution->items[i].move;
            }
        }
    }
    return move;
}

Move move_distribution_choose(const MoveDistribution *distribution, MoveChoice choice,
                              Random *random) {
    double highest = 0;
    for (size_t i = 0; i < distribution->count; i++) {
        highest = fmax(highest, distribution->items[i].probability);
    }
    return draw(distribution, choice == CHOOSE_LIKELIEST ? highest - ROUNDING : 0, random);
}

Taped deliberation_probability(const Deliberation *deliberation, const Move *move) {
    for (int i = 0; i < deliberation->candidate_count; i++) {
        if (move_equal(&deliberation->candidates[i].move, move)) {
            return probability_of(&deliberation->candidates[i]);
        }
    }
    return UNTAPED(0);
}

double deliberation_credit(const Deliberation *deliberation, const Move *move) {
    double probability = deliberation_probability(deliberation, move).value;
    int tied = 0;
    for (int i = 0; i < deliberation->candidate_count; i++) {
        double lead = deliberation->candidates[i].probability - probability;
        if (lead >= ROUNDING) {
            return 0;
        }
        tied += lead > -ROUNDING;
    }
    return tied && !deliberation->special_case ? 1.0 / tied : 0;
}
