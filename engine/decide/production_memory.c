#include "engine/decide/production_memory.h"

#include "base/hash.h"
#include "engine/match/network.h"

static uint32_t *name_bucket(const ProductionMemory *productions, const char *name) {
    return buckets_head(&productions->by_name, hash_bytes(name, strlen(name)));
}

static bool is_indexed(const RuleEntry *entry) {
    return entry->rule && entry->node && !entry->excised;
}

/* Justifications come and go too fast to be worth indexing by name. */
static void index_rule(ProductionMemory *productions, RuleId id) {
    RuleEntry *entry = &productions->entries.items[id];
    uint32_t *head = buckets_head(&productions->by_fingerprint, entry->rule->fingerprint);
    entry->next_of_fingerprint = *head;
    *head = id;
    if (!entry->ground) {
        head = name_bucket(productions, entry->rule->heading.name);
        entry->next_of_name = *head;
        *head = id;
    }
}

static void unindex_rule(ProductionMemory *productions, RuleId id) {
    RuleEntry *entries = productions->entries.items;
    uint32_t *link = buckets_head(&productions->by_fingerprint, entries[id].rule->fingerprint);
    while (*link != id) {
        link = &entries[*link].next_of_fingerprint;
    }
    *link = entries[id].next_of_fingerprint;
    if (!entries[id].ground) {
        link = name_bucket(productions, entries[id].rule->heading.name);
        while (*link != id) {
            link = &entries[*link].next_of_name;
        }
        *link = entries[id].next_of_name;
    }
}

static void reindex(ProductionMemory *productions) {
    buckets_clear(&productions->by_name, productions->entries.use.live);
    buckets_clear(&productions->by_fingerprint, productions->entries.use.live);
    for (RuleId id = 1; id < productions->entries.use.end; id++) {
        if (is_indexed(&productions->entries.items[id])) {
            index_rule(productions, id);
        }
    }
}

static RuleId new_entry(ProductionMemory *productions, Rule *rule) {
    RuleId id = POOL_TAKE(productions->entries);
    productions->entries.items[id] =
        (RuleEntry){.rule = rule, .references = 1, .breakpoint = rule->heading.interrupts};
    productions->rule_bytes += rule->bytes;
    return id;
}

static RuleId enlist(ProductionMemory *productions, Rule *rule) {
    RuleId id = new_entry(productions, rule);
    productions->entries.items[id].previous = productions->last;
    *(productions->last ? &productions->entries.items[productions->last].next
                        : &productions->first) = id;
    productions->last = id;
    return id;
}

/* (<s> ^superstate <ss>) (<ss> ^operator <o> +) --> (<s> ^item <o>) */
static Rule *make_item_rule(const SymbolTable *symbols) {
    Draft draft = {0};
    Term state = draft_new_variable(&draft, "s", 'S');
    Term superstate = draft_new_variable(&draft, "ss", 'S');
    Term item = draft_new_variable(&draft, "o", 'O');
    ARRAY_PUSH(draft.conditions, (Condition){.terms = {state, SYMBOL_SUPERSTATE, superstate}});
    ARRAY_PUSH(draft.conditions,
               (Condition){.terms = {superstate, SYMBOL_OPERATOR, item}, .acceptable = true});
    ARRAY_PUSH(draft.order, 0);
    ARRAY_PUSH(draft.order, 1);
    ARRAY_PUSH(draft.actions, (Action){.id = state, .attribute = SYMBOL_ITEM, .value = item});
    Rule *rule = rule_freeze(&draft,
                             &(RuleHeading){.name = "(the impasse)",
                                            .source_name = SYMBOL_IMPASSE,
                                            .kind = RULE_DEFAULT},
                             symbols);
    draft_free(&draft);
    return rule;
}

void productions_init(Kernel *kernel) {
    ProductionMemory *productions = &kernel->productions;
    POOL_EMPTY(productions->entries);
    reindex(productions);
    productions->item_rule = new_entry(productions, make_item_rule(&kernel->memory.symbols));
}

RuleId productions_add_architectural(Kernel *kernel, const char *name) {
    Draft empty = {0};
    RuleHeading heading = {.name = name, .source_name = SYMBOL_SMEM, .kind = RULE_DEFAULT};
    return new_entry(&kernel->productions, rule_freeze(&empty, &heading, &kernel->memory.symbols));
}

void productions_unshare(Kernel *kernel) {
    ProductionMemory *productions = &kernel->productions;
    POOL_UNSHARE(productions->entries);
    buckets_unshare(&productions->by_name);
    buckets_unshare(&productions->by_fingerprint);
    ARRAY_UNSHARE(productions->doomed);
    for (RuleId id = 1; id < productions->entries.use.end; id++) {
        if (productions->entries.items[id].rule) {
            rule_share(productions->entries.items[id].rule);
        }
    }
}

void productions_free(Kernel *kernel) {
    ProductionMemory *productions = &kernel->productions;
    for (RuleId id = 1; id < productions->entries.use.end; id++) {
        rule_release(productions->entries.items[id].rule);
    }
    POOL_FREE(productions->entries);
    buckets_free(&productions->by_name);
    buckets_free(&productions->by_fingerprint);
    ARRAY_FREE(productions->doomed);
}

void productions_restart(Kernel *kernel) {
    for (RuleId id = kernel->productions.entries.use.end - 1; id > 0; id--) {
        RuleEntry *entry = entry_at(kernel, id);
        if (!entry->rule) {
            continue;
        }
        entry->references = 1;
        entry->firings = entry->duplicates = 0;
        if (entry->excised) {
            productions_release(kernel, id);
        } else if (entry->rule->heading.kind == RULE_JUSTIFICATION) {
            productions_excise(kernel, id);
        }
    }
}

RuleId productions_find(const Kernel *kernel, const char *name) {
    RuleId id = *name_bucket(&kernel->productions, name);
    while (id && strcmp(entry_at(kernel, id)->rule->heading.name, name) != 0) {
        id = entry_at(kernel, id)->next_of_name;
    }
    return id;
}

RuleId productions_find_equivalent(const Kernel *kernel, const Rule *rule, bool any_value) {
    RuleId id = *buckets_head(&kernel->productions.by_fingerprint, rule->fingerprint);
    while (id && !rules_equivalent(entry_at(kernel, id)->rule, rule, any_value)) {
        id = entry_at(kernel, id)->next_of_fingerprint;
    }
    return id;
}

bool productions_have_justification(const Kernel *kernel, uint64_t fingerprint) {
    RuleId id = *buckets_head(&kernel->productions.by_fingerprint, fingerprint);
    while (id && entry_at(kernel, id)->rule->fingerprint != fingerprint) {
        id = entry_at(kernel, id)->next_of_fingerprint;
    }
    return id != 0;
}

static RuleId index_new_rule(ProductionMemory *productions, RuleId id) {
    index_rule(productions, id);
    if (buckets_crowded(&productions->by_fingerprint, productions->entries.use.live)) {
        reindex(productions);
    }
    return id;
}

RuleId productions_add(Kernel *kernel, Rule *rule) {
    RuleId id = enlist(&kernel->productions, rule);
    kernel->rete.most_tokens = kernel->settings.max_matches;
    entry_at(kernel, id)->node = rete_add_rule(&kernel->rete, rule, id);
    return index_new_rule(&kernel->productions, id);
}

RuleId productions_add_justification(Kernel *kernel, Rule *rule, const uint32_t *wmes) {
    RuleId id = enlist(&kernel->productions, rule);
    RuleEntry *entry = entry_at(kernel, id);
    entry->node = rete_add_ground_rule(&kernel->rete, rule, id, wmes, &entry->ground);
    return index_new_rule(&kernel->productions, id);
}

static void leave_network(Kernel *kernel, RuleId id) {
    RuleEntry *entry = entry_at(kernel, id);
    network_remove_rule(&kernel->rete, entry->node, entry->ground);
    entry->node = 0;
    productions_release(kernel, id);
}

void productions_excise(Kernel *kernel, RuleId rule) {
    ProductionMemory *productions = &kernel->productions;
    RuleEntry *entry = entry_at(kernel, rule);
    if (!entry->rule || entry->excised || !entry->node) {
        return;
    }
    unindex_rule(productions, rule);
    entry->excised = true;
    *(entry->previous ? &entry_at(kernel, entry->previous)->next : &productions->first) =
        entry->next;
    *(entry->next ? &entry_at(kernel, entry->next)->previous : &productions->last) =
        entry->previous;
    if (kernel->firing) {
        ARRAY_PUSH(productions->doomed, rule);
    } else {
        leave_network(kernel, rule);
    }
}

void productions_remove_doomed(Kernel *kernel) {
    while (kernel->productions.doomed.count) {
        leave_network(kernel, ARRAY_POP(kernel->productions.doomed));
    }
}

void productions_forget(Kernel *kernel, RuleId rule) {
    RuleEntry *entry = entry_at(kernel, rule);
    kernel->productions.rule_bytes -= entry->rule->bytes;
    rule_release(entry->rule);
    entry->rule = NULL;
    kernel->last_fired = kernel->last_fired == rule ? 0 : kernel->last_fired;
    POOL_GIVE(kernel->productions.entries, rule);
}
