#include "engine/decide/match_set.h"

#include "engine/decide/instantiation.h"
#include "engine/decide/preference.h"
#include "engine/decide/production_memory.h"
#include "engine/decide/support.h"
#include "engine/match/network.h"
#include "engine/match/token.h"

static void retract(Kernel *kernel, uint32_t index) {
    RuleId rule = instantiation_at(kernel, index)->rule;
    if (instantiation_at(kernel, index)->first_preference) {
        NOTIFY(kernel, EVENT_RETRACTION, .rule = rule);
        preferences_retract(kernel, index);
    }
    if (entry_at(kernel, rule)->ground) {
        productions_excise(kernel, rule);
    }
    instantiation_release(kernel, index);
}

static void chain_revivable(Kernel *kernel, uint32_t index) {
    Instantiation *instantiation = instantiation_at(kernel, index);
    uint32_t *head = buckets_head(&kernel->revivable, instantiation->signature);
    instantiation->next_of_signature = *head;
    *head = index;
}

static void add_revivable(Kernel *kernel, uint32_t index) {
    chain_revivable(kernel, index);
    if (buckets_crowded(&kernel->revivable, ++kernel->revivable_count)) {
        buckets_clear(&kernel->revivable, kernel->revivable_count);
        for (uint32_t i = 1; i < kernel->instantiations.use.end; i++) {
            if (instantiation_at(kernel, i)->signature) {
                chain_revivable(kernel, i);
            }
        }
    }
}

/* Returns the instantiation with this signature, or 0. */
static uint32_t take_revivable(Kernel *kernel, uint64_t signature) {
    uint32_t *link = buckets_head(&kernel->revivable, signature);
    while (*link && instantiation_at(kernel, *link)->signature != signature) {
        link = &instantiation_at(kernel, *link)->next_of_signature;
    }
    uint32_t index = *link;
    if (index) {
        *link = instantiation_at(kernel, index)->next_of_signature;
        instantiation_at(kernel, index)->signature = 0;
        kernel->revivable_count--;
    }
    return index;
}

/* One whose state has gone has nothing left in memory, and no turn to wait for. */
static void queue_retraction(Kernel *kernel, LostMatch lost) {
    Instantiation *instantiation = instantiation_at(kernel, lost.instantiation);
    uint32_t level = instantiation->level;
    if (level > bottom_level(kernel) || goal_at(kernel, level)->state != instantiation->state) {
        retract(kernel, lost.instantiation);
        return;
    }
    uint32_t *first = &goal_at(kernel, level)->first_retraction;
    instantiation->previous = 0;
    instantiation->next = *first;
    instantiation_at(kernel, *first)->previous = lost.instantiation;
    *first = lost.instantiation;
    raise_to(&kernel->highest_active, level);
    if (lost.signature) {
        instantiation->signature = lost.signature;
        add_revivable(kernel, lost.instantiation);
    }
}

static bool revive(Kernel *kernel, uint32_t token) {
    uint32_t index = take_revivable(kernel, rete_signature(&kernel->rete, token));
    if (index) {
        const Instantiation *instantiation = instantiation_at(kernel, index);
        *(instantiation->previous ? &instantiation_at(kernel, instantiation->previous)->next
                                  : &goal_at(kernel, instantiation->level)->first_retraction) =
            instantiation->next;
        instantiation_at(kernel, instantiation->next)->previous = instantiation->previous;
        token_at(&kernel->rete, token)->instantiation = index;
    }
    return index != 0;
}

/* Where a match belongs, found in one climb: see match_level and match_gives_o_support. */
ALWAYS_INLINE uint32_t queue_for(Kernel *kernel, const Rule *rule, uint32_t token) {
    const Token *tokens = kernel->rete.tokens.items;
    const Wme *wmes = kernel->memory.wmes.items;
    uint32_t level = TOP_LEVEL;
    uint32_t level_of_operator = 0;
    for (uint32_t at = token; at > ROOT_TOKEN; at = tokens[at].parent) {
        const Wme *wme = &wmes[tokens[at].wme];
        if (wme->state_level >= level) {
            level = wme->state_level;
            level_of_operator = wme->key == SYMBOL_OPERATOR ? level : level_of_operator;
        }
    }
    bool applies = (level_of_operator == level || rule->heading.support == SUPPORT_O) &&
                   match_gives_o_support(kernel, rule, match_wmes(kernel, rule, token), level);
    raise_to(&kernel->highest_active, level);
    return queue_number(level, applies ? WAVE_APPLICATION : WAVE_ELABORATION);
}

static void queue_match(Kernel *kernel, uint32_t token) {
    const RuleEntry *entry = entry_at(kernel, rule_of_match(kernel, token));
    const Rule *rule = entry->rule;
    if ((kernel->revivable_count && rule->has_negation && revive(kernel, token)) || entry->ground) {
        return;
    }
    uint32_t queue = queue_for(kernel, rule, token);
    token_wait(&kernel->rete, token, LIST_NAME(LIST_QUEUE, queue),
               &kernel->rete.queues.items[queue]);
    kernel->stop_at_once |= entry->breakpoint;
}

void match_set_update(Kernel *kernel) {
    Rete *rete = &kernel->rete;
    if (UNLIKELY(rete->overflow_node) && kernel->halt != HALT_LIMIT) {
        kernel_halt_at_limit(kernel, network_rule_below(rete, rete->overflow_node),
                             "halted at the limit of %u partial matches (max-matches)",
                             rete->most_tokens);
    }
    for (size_t i = 0; i < rete->lost.count; i++) {
        queue_retraction(kernel, rete->lost.items[i]);
    }
    rete->lost.count = 0;
    uint32_t token = rete->first_fresh;
    rete->first_fresh = 0;
    while (token) {
        uint32_t next = token_at(rete, token)->next_waiter;
        token_at(rete, token)->previous_waiter = 0;
        queue_match(kernel, token);
        token = next;
    }
}

void match_set_attach(Kernel *kernel, uint32_t token, uint32_t instantiation) {
    assert(!token_at(&kernel->rete, token)->instantiation);
    token_stop_waiting(&kernel->rete, token_at(&kernel->rete, token));
    token_at(&kernel->rete, token)->instantiation = instantiation;
}

void match_set_retract(Kernel *kernel, uint32_t level) {
    uint32_t index = goal_at(kernel, level)->first_retraction;
    goal_at(kernel, level)->first_retraction = 0;
    while (index) {
        const Instantiation *instantiation = instantiation_at(kernel, index);
        uint32_t next = instantiation->next;
        if (instantiation->signature) {
            take_revivable(kernel, instantiation->signature);
        }
        retract(kernel, index);
        index = next;
    }
}
