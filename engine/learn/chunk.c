#include "engine/learn/chunk.h"

#include "engine/decide/instantiation.h"
#include "engine/decide/match_set.h"

#include "engine/decide/production_memory.h"
#include "engine/decide/support.h"
#include "engine/learn/stages.h"

void learner_unshare(Learner *learner) {
    ARRAY_UNSHARE(learner->singletons);
    ARRAY_UNSHARE(learner->multi_attributes);
    confidence_unshare(&learner->confidence);
    learner->episode = (Episode){0};
    learner->name = (Text){0};
}

void learner_free(Learner *learner) {
    ARRAY_FREE(learner->singletons);
    ARRAY_FREE(learner->multi_attributes);
    confidence_free(&learner->confidence);
    episode_free(&learner->episode);
    text_free(&learner->name);
}

static bool learns_in(const Kernel *kernel, uint32_t level) {
    const Goal *goal = goal_at(kernel, level);
    LearningMode mode = kernel->settings.learning;
    return (mode == LEARN_ALWAYS || (mode == LEARN_ONLY && goal->force_learn) ||
            (mode == LEARN_EXCEPT && !goal->dont_learn)) &&
           !(kernel->settings.bottom_only && goal->learned_below);
}

/* Past these limits Soar does not even justify a result, which then goes with its substate. */
static bool is_over_limit(const Learner *learner, const Kernel *kernel, RuleId source) {
    const RuleEntry *entry = entry_at(kernel, source);
    if (learner->chunks_in_cycle >= kernel->settings.max_chunks) {
        kernel_warn(
            kernel, source,
            "nothing is learned from a result at the limit of %u chunks in a cycle (max-chunks)",
            kernel->settings.max_chunks);
        return true;
    }
    return entry->duplicates_cycle == learner->cycle &&
           entry->duplicates >= kernel->settings.max_duplicates;
}

/* Returns null if the episode may give a chunk. */
static const char *why_no_chunk(const Episode *episode) {
    if (episode->tested_quiescence) {
        return "the result depends on ^quiescence t";
    }
    if (episode->tested_local_negation && !episode->kernel->settings.allow_local_negations) {
        return "the result depends on a local negation";
    }
    if (episode->unconnected) {
        return "an object cannot be linked to a state";
    }
    return episode->draft.conditions.count > MAX_CONDITIONS
               ? "it would pass the limit on conditions"
               : NULL;
}

static void add_number(Text *text, uint64_t number) {
    char digits[20];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    text_add_bytes(text, digits + start, sizeof digits - start);
}

static void name_chunk(Learner *learner, Symbol source_name) {
    static const char *const impasses[] = {[IMPASSE_NONE] = "",
                                           [IMPASSE_TIE] = "*Tie",
                                           [IMPASSE_CONFLICT] = "*Conflict",
                                           [IMPASSE_CONSTRAINT_FAILURE] = "*Failure",
                                           [IMPASSE_OPERATOR_NO_CHANGE] = "*OpNoChange",
                                           [IMPASSE_STATE_NO_CHANGE] = "*StateNoChange"};
    const Kernel *kernel = learner->episode.kernel;
    Text *name = &learner->name;
    uint64_t number = kernel->counters.chunks_learned;
    text_add(name, "chunk");
    if (!kernel->settings.numbered_chunk_names) {
        text_add_char(name, '*');
        text_add(name, memory_value(&kernel->memory, source_name).string);
        text_add(name, impasses[goal_at(kernel, learner->episode.level)->impasse]);
        text_add(name, "*t");
        add_number(name, kernel->counters.decisions);
        number = learner->chunks_in_cycle;
    }
    text_add_char(name, '-');
    size_t stem = name->length;
    do {
        text_truncate(name, stem);
        add_number(name, ++number);
    } while (productions_find(kernel, name->bytes));
}

static void pin_term(void *symbols, Term term) {
    symbols_pin(symbols, term);
}

static Rule *freeze(Learner *learner, RuleKind kind, Symbol source_name) {
    Episode *episode = &learner->episode;
    RuleHeading heading = {.kind = kind, .source_name = source_name};
    text_truncate(&learner->name, 0);
    if (kind == RULE_CHUNK) {
        draft_reorder(&episode->draft, (Ordering){&learner->multi_attributes, true});
        name_chunk(learner, source_name);
        heading.built_from = episode->explains ? text_string(&episode->built_from) : NULL;
        heading.dropped = episode->explains ? text_string(&episode->dropped) : NULL;
    } else {
        episode->draft.order.count = 0;
        for (uint32_t i = 0; i < episode->draft.conditions.count; i++) {
            ARRAY_PUSH(episode->draft.order, i);
        }
        text_add(&learner->name, JUSTIFICATION_PREFIX);
        add_number(&learner->name, ++episode->kernel->counters.justifications);
    }
    heading.name = learner->name.bytes;
    return rule_freeze(&episode->draft, &heading, &episode->kernel->memory.symbols);
}

/* Leaves on the stack the elements that the new rule's positive conditions matched, in order. */
static void list_matched(Episode *episode) {
    const IndexList *order = &episode->draft.order;
    for (size_t i = 0; i < order->count; i++) {
        if (episode->premises.items[order->items[i]].wme) {
            ARRAY_PUSH(episode->stack, episode->premises.items[order->items[i]].wme);
        }
    }
}

static uint32_t find_own_match(Episode *episode, RuleId id) {
    Kernel *kernel = episode->kernel;
    const Rule *rule = entry_at(kernel, id)->rule;
    uint32_t token = kernel->rete.first_fresh;
    for (; token && rule_of_match(kernel, token) == id;
         token = token_at(&kernel->rete, token)->next_waiter) {
        if (memcmp(match_wmes(kernel, rule, token), episode->stack.items,
                   rule->positive_count * sizeof(uint32_t)) == 0) {
            return token;
        }
    }
    return 0;
}

/* Returns the instantiation if it has results, else 0. */
static uint32_t instantiate(Episode *episode, RuleId id) {
    Kernel *kernel = episode->kernel;
    const Rule *rule = entry_at(kernel, id)->rule;
    const uint32_t *wmes = episode->stack.items;
    uint32_t level = match_level(&kernel->memory, wmes, rule->positive_count);
    uint32_t index = instantiation_new(kernel, id, level);
    history_allocate(kernel, index, rule->positive_count);
    for (uint32_t i = 0, position = 0; i < episode->draft.order.count; i++) {
        Premise premise = episode->premises.items[episode->draft.order.items[i]];
        if (premise.wme) {
            premise.source = level > TOP_LEVEL ? premise.source : 0;
            history_record(kernel, index, position++, premise);
        }
    }
    uint32_t token = find_own_match(episode, id);
    Instantiation *instantiation = instantiation_at(kernel, index);
    instantiation->o_supported = match_gives_o_support(kernel, rule, wmes, level);
    instantiation->tested_quiescence = episode->tested_quiescence;
    instantiation->tested_local_negation = episode->tested_local_negation;
    instantiation->unmatched = !token;
    if (token) {
        match_set_attach(kernel, token, index);
    } else if (rule->heading.kind == RULE_JUSTIFICATION) {
        productions_excise(kernel, id);
    }
    ARRAY_PUSH(kernel->work.fired, index);
    return results_copy(episode, index) ? index : 0;
}

static void note_duplicate(Learner *learner, RuleId source) {
    Kernel *kernel = learner->episode.kernel;
    RuleEntry *entry = entry_at(kernel, source);
    entry->duplicates = entry->duplicates_cycle == learner->cycle ? entry->duplicates + 1 : 1;
    entry->duplicates_cycle = learner->cycle;
    kernel->counters.duplicate_chunks++;
    results_withdraw(&learner->episode);
}

/* Returns 0 if the agent already has the same justification. */
static RuleId add_justification(Learner *learner, RuleId source, const char *why) {
    Episode *episode = &learner->episode;
    Kernel *kernel = episode->kernel;
    uint64_t fingerprint = justification_fingerprint(episode);
    if (productions_have_justification(kernel, fingerprint)) {
        results_withdraw(episode);
        return 0;
    }
    Rule *rule =
        freeze(learner, RULE_JUSTIFICATION, entry_at(kernel, source)->rule->heading.source_name);
    rule->fingerprint = fingerprint;
    list_matched(episode);
    RuleId id = productions_add_justification(kernel, rule, episode->stack.items);
    NOTIFY(kernel, EVENT_JUSTIFICATION, .rule = id, .depth = episode->level, .text = why);
    return id;
}

/* Returns 0 if the agent already has the rule. A chunk that has not yet been met often enough gives
 * a justification; its constants stay pinned, so that it has the same fingerprint next time. */
static RuleId add_chunk(Learner *learner, RuleId source) {
    Episode *episode = &learner->episode;
    Kernel *kernel = episode->kernel;
    for (uint32_t level = episode->level - 1; level > 0 && !goal_at(kernel, level)->learned_below;
         level--) {
        goal_at(kernel, level)->learned_below = true;
    }
    Rule *rule = freeze(learner, RULE_CHUNK, entry_at(kernel, source)->rule->heading.source_name);
    if (productions_find_equivalent(kernel, rule, productions_ignore_values(kernel))) {
        learner->chunks_in_cycle++;
        rule_release(rule);
        note_duplicate(learner, source);
        return 0;
    }
    rule_visit_terms(rule, pin_term, &kernel->memory.symbols);
    if (kernel->settings.confidence_threshold > 1) {
        uint32_t *confidence = confidence_in(&learner->confidence, rule->fingerprint);
        if (*confidence + 1 < kernel->settings.confidence_threshold) {
            rule_release(rule);
            RuleId justification = add_justification(learner, source, NULL);
            *confidence += justification != 0;
            return justification;
        }
        *confidence = 0;
    }
    learner->chunks_in_cycle++;
    list_matched(episode);
    RuleId id = productions_add(kernel, rule);

    kernel->counters.chunks_learned++;
    kernel->stop_at_phase_end |= kernel->settings.interrupt_on_chunk;
    NOTIFY(kernel, EVENT_CHUNK, .rule = id, .depth = episode->level);
    return id;
}

static uint32_t sum_up(Learner *learner, RuleId source) {
    Episode *episode = &learner->episode;
    bool learns = learns_in(episode->kernel, episode->level);
    conditions_from_grounds(episode);
    if (learns) {
        repair_links(episode);
    }
    conditions_from_negations(episode);
    actions_from_results(episode);
    if (episode->constraints.count) {
        constraints_enforce(episode);
    }
    const char *why = learns ? why_no_chunk(episode) : NULL;
    RuleId id =
        learns && !why ? add_chunk(learner, source) : add_justification(learner, source, why);
    uint32_t next = id ? instantiate(episode, id) : 0;
    episode->stack.count = 0;
    return next;
}

void learn_from(Learner *learner, Kernel *kernel, uint32_t instantiation) {
    Episode *episode = &learner->episode;
    while (instantiation &&
           !is_over_limit(learner, kernel, instantiation_at(kernel, instantiation)->rule)) {
        RuleId source = instantiation_at(kernel, instantiation)->rule;
        episode_begin(episode, kernel, instantiation_at(kernel, instantiation)->level);
        results_collect(episode, instantiation);
        backtrace_results(episode, &learner->singletons);
        /* Results that depend on nothing above the substate last only as long as it does. */
        instantiation = episode->grounds.count ? sum_up(learner, source) : 0;
    }
    match_set_update(kernel);
}
