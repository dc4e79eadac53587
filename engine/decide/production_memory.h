/* The agent's rules: found by name or by content, added to the network, and excised. */
#ifndef SUBTOWER_DECIDE_PRODUCTION_MEMORY_H
#define SUBTOWER_DECIDE_PRODUCTION_MEMORY_H

#include "engine/decide/kernel.h"

void productions_init(Kernel *kernel);
void productions_unshare(Kernel *kernel);
void productions_free(Kernel *kernel);

/* Before a reset: excises the justifications, and forgets all instantiations and counts. */
void productions_restart(Kernel *kernel);

/* These return 0 if there is none. */
RuleId productions_find(const Kernel *kernel, const char *name);
RuleId productions_find_equivalent(const Kernel *kernel, const Rule *rule, bool any_value);

/* Whether two tuned rules that differ only in their values count as one. */
static inline bool productions_ignore_values(const Kernel *kernel) {
    return kernel->settings.reward.on && kernel->settings.reward.chunk_stop;
}

/* A rule with no conditions, and in no list, to which a mechanism's preferences are credited. */
RuleId productions_add_architectural(Kernel *kernel, const char *name);

bool productions_have_justification(const Kernel *kernel, uint64_t fingerprint);

/* These take over the rule and match it; its matches are left on the matcher's fresh list. */
RuleId productions_add(Kernel *kernel, Rule *rule);
RuleId productions_add_justification(Kernel *kernel, Rule *rule, const uint32_t *wmes);

/* During a wave, the rule stops firing at once but leaves the network only at the end. */
void productions_excise(Kernel *kernel, RuleId rule);
void productions_remove_doomed(Kernel *kernel);

void productions_forget(Kernel *kernel, RuleId rule);

static inline void productions_release(Kernel *kernel, RuleId rule) {
    assert(entry_at(kernel, rule)->rule && entry_at(kernel, rule)->references);
    if (--entry_at(kernel, rule)->references == 0) {
        productions_forget(kernel, rule);
    }
}

#endif
