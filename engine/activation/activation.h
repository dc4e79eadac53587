/* Working-memory activation and forgetting (Nuxoll, Laird & James, 2004; Derbinsky & Laird, 2013).
 *
 * An o-supported element gains a reference whenever a rule tests it or makes it again. Its strength
 * is the sum of references times age^-d over the last ten decisions that had any, and its
 * activation the logarithm of that. An i-supported element has no strength of its own: it passes
 * its references to the o-supported elements from which it was derived.
 *
 * Strength only falls between references. So the decision in which an element will be forgotten is
 * known in advance, and nothing is worked out for it until then. */
#ifndef SUBTOWER_ACTIVATION_ACTIVATION_H
#define SUBTOWER_ACTIVATION_ACTIVATION_H

#include "base/heap.h"
#include "engine/decide/kernel.h"

enum { DECISIONS_KEPT = 10 };

typedef struct {
    uint32_t wme;          /* also the link of the free list */
    uint32_t pending;      /* references in this decision, which count from its end */
    uint32_t kept, latest; /* the entries in use, and the place of the latest; they form a ring */
    uint64_t first_decision, total;
    struct {
        uint64_t decision;
        double references;
    } entries[DECISIONS_KEPT];
} References;

/* One of the elements that an i-supported element was derived from. */
typedef struct {
    uint32_t next, wme;
    uint64_t timetag;
} Source;

/* What is known of one element. It is void if the timetag is not the element's. */
typedef struct {
    uint64_t timetag;
    uint32_t references;   /* 0 if it does not decay */
    uint32_t first_source; /* worked out when first needed, for... */
    uint32_t sources_from; /* ...this preference; else 0 */
} Standing;

typedef struct {
    uint32_t wme;
    uint64_t since; /* the decision of its references */
} Wait;

typedef struct {
    ARRAY(Standing) standings; /* by element */
    POOL(References) references;
    POOL(Source) sources;
    IndexList referenced; /* the elements that have pending references */
    /* Most elements soon go or are used again. So each waits in this queue for as long as a single
     * reference is sure to last, and only then is its loss predicted. */
    ARRAY(Wait) waiting;
    size_t first_waiting;
    uint64_t grace;
    Heap due;          /* elements by the negated decision at which to look at them again */
    uint64_t decision; /* the one under way, from 1 */
    uint64_t forgotten;
    ActivationSettings settings_used; /* by `due` */
    ARRAY(double) powers;             /* age^-d for small ages */
    IndexList repeated; /* the preferences of this wave for elements that were there */
    IndexMap seen;
    IndexList stack;
} Activations;

extern const Mechanism WORKING_MEMORY_ACTIVATION;

/* Null if it has never been on. */
static inline Activations *activations_of(const Kernel *kernel) {
    return kernel->mechanisms.states[MECHANISM_ACTIVATION];
}

/* Null if the element does not decay. */
static inline References *activation_references(const Kernel *kernel, uint32_t wme) {
    const Activations *activations = activations_of(kernel);
    const Standing *standing =
        wme < activations->standings.count ? &activations->standings.items[wme] : NULL;
    return standing && standing->references &&
                   standing->timetag == kernel->memory.wmes.items[wme].timetag
               ? &activations->references.items[standing->references]
               : NULL;
}

/* As it will stand in a decision, from the references of those that have ended. */
double activation_strength(const Kernel *kernel, const References *references, uint64_t decision);

/* Ends a decision: counts its references, and removes what has fallen under the threshold. */
void activation_end_decision(Kernel *kernel, uint32_t unused);

/* The first decision after `safe` in which it is under the threshold, without more references. */
uint64_t activation_predict_loss(const Kernel *kernel, const References *references, uint64_t safe);

#endif
