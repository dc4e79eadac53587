#include "engine/learn/episode.h"

#include "engine/decide/instantiation.h"

void episode_begin(Episode *episode, Kernel *kernel, uint32_t level) {
    episode->kernel = kernel;
    episode->level = level;
    episode->generalises = kernel->settings.learning != LEARN_NEVER;
    episode->explains = episode->generalises && kernel->settings.explain_chunks;
    episode->tested_quiescence = episode->tested_local_negation = episode->unconnected = false;
    episode->results.count = episode->steps.count = episode->identities.count =
        episode->grounds.count = 0;
    episode->constraints.count = episode->premises.count = episode->values.count = 0;
    ARRAY_PUSH(episode->identities, (IdentityNode){LITERAL, NO_SYMBOL});
    episode->superstate = LITERAL;
    index_map_clear(&episode->reached);
    index_map_clear(&episode->kinds_taken);
    index_map_clear(&episode->step_numbers);
    index_map_clear(&episode->last_grounds);
    index_map_clear(&episode->object_terms);
    draft_clear(&episode->draft);
    text_truncate(&episode->built_from, 0);
    text_truncate(&episode->dropped, 0);
}

void episode_free(Episode *episode) {
    ARRAY_FREE(episode->results);
    ARRAY_FREE(episode->steps);
    ARRAY_FREE(episode->identities);
    ARRAY_FREE(episode->grounds);
    ARRAY_FREE(episode->constraints);
    index_map_free(&episode->reached);
    index_map_free(&episode->kinds_taken);
    index_map_free(&episode->step_numbers);
    index_map_free(&episode->last_grounds);
    index_map_free(&episode->object_terms);
    ARRAY_FREE(episode->stack);
    ARRAY_FREE(episode->premises);
    ARRAY_FREE(episode->values);
    draft_free(&episode->draft);
    text_free(&episode->built_from);
    text_free(&episode->dropped);
}

Symbol step_value(const Episode *episode, const TracedStep *step, Term term) {
    if (!symbol_is_variable(term)) {
        return term;
    }
    if (symbol_index(term) >= step->rule->bound_count) {
        return NO_SYMBOL;
    }
    Binding binding = step->rule->bindings[symbol_index(term)];
    uint32_t wme = history_of(episode->kernel, step->instantiation)[binding.position].wme;
    return wme_at(&episode->kernel->memory, wme)->fields[binding.field];
}
