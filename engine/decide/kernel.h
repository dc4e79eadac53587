/* The state on which the decision cycle works: working memory, the matcher, production memory,
 * preferences, instantiations and the goal stack. All of it is pools and arrays. */
#ifndef SUBTOWER_DECIDE_KERNEL_H
#define SUBTOWER_DECIDE_KERNEL_H

#include "base/index_map.h"
#include "base/random.h"
#include "engine/decide/event.h"
#include "engine/decide/mechanism.h"
#include "engine/match/rete.h"
#include "engine/memory/sweep.h"

enum { TOP_LEVEL = 1, MODULE_LINK_LETTERS = 4 };

/* What reward has made of a tuned rule's numeric preference: the sum of two parts. With no updates,
 * the written constant stands. */
typedef struct {
    double immediate, future;
    uint32_t updates;
} Tuning;

/* An agent's own view of a shared Rule. It outlasts excision while instantiations refer to it. */
typedef struct {
    RuleId next, previous; /* in order of age */
    RuleId next_of_name, next_of_fingerprint;
    Rule *rule; /* null in a free record */
    uint64_t firings;
    Tuning tuning;
    uint32_t references;
    uint32_t node;                         /* 0 if it is not in the network */
    uint32_t ground;                       /* a justification's first token */
    uint32_t duplicates, duplicates_cycle; /* chunks that it led to in vain, and when */
    bool excised, breakpoint;
} RuleEntry;

typedef struct {
    POOL(RuleEntry) entries;
    Buckets by_name, by_fingerprint;
    RuleId first, last;
    RuleId item_rule; /* explains an impasse's ^item to chunking */
    size_t rule_bytes;
    IndexList doomed; /* excised, but in the network until the wave ends */
} ProductionMemory;

#define NO_ACTION UINT32_MAX

/* An element that a condition matched, and what had made it: an action of an instantiation.
 * The source is 0 if there is none below the top state. */
typedef struct {
    uint32_t wme, source, action;
} Premise;

/* A rule that has fired. Only those in substates, and justifications, keep their history.
 * One with no rule stands for the choice of an operator; its history is the reasons. */
typedef struct {
    uint32_t next, previous; /* among those waiting to retract */
    uint32_t references;     /* from its match, preferences and histories; 0 in a free record */
    RuleId rule;
    Symbol state; /* the lowest that it matched */
    uint32_t level;
    uint32_t first_preference;
    uint32_t history, history_length; /* in the kernel's `premises`; one for each positive
                                         condition, then one for each element that it copied */
    uint32_t selection;               /* why the operator that it tested was chosen, or 0 */
    uint32_t next_of_signature;
    uint64_t signature; /* while it waits to retract: see LostMatch */
    bool o_supported, unmatched, in_dependency_set;
    bool tested_quiescence, tested_local_negation; /* in the reasoning that it sums up */
} Instantiation;

/* An i-supported preference belongs to its instantiation, and stays on that one's list even when
 * out of memory. A free-standing one belongs to memory, and holds a reference instead. */
typedef struct {
    uint32_t next, previous; /* for the same element; until it is asserted, `next` is the result
                                that it copies */
    uint32_t next_of_instantiation;
    uint32_t next_of_goal, previous_of_goal;
    uint32_t wme; /* 0 in a free record */
    Symbol referent;
    uint32_t instantiation, action, level;
    uint8_t kind; /* a PreferenceKind */
    bool o_supported, free_standing, in_memory;
    bool withdrawn; /* before it could be asserted */
} Preference;

typedef enum { WAVE_NONE, WAVE_ELABORATION, WAVE_APPLICATION } WaveKind;

typedef struct {
    Symbol state, reward_link, smem_command, smem_result;
    uint64_t numbers_before_links[MODULE_LINK_LETTERS]; /* while those are only promised */
    Impasse impasse;                                    /* the one that made it */
    uint32_t selected;                                  /* the element (state ^operator o), or 0 */
    Premise proposal;                                   /* of the selected operator */
    uint32_t selection;                                 /* see Instantiation */
    uint32_t first_preference; /* of those made by rules that matched here; not kept at the top */
    uint32_t first_retraction;
    WaveKind interrupted_wave; /* what it was doing when a higher state became active */
    bool undecided, unchecked; /* its preferences changed since the last decision; the last check */
    bool force_learn, dont_learn, learned_below;
} Goal;

typedef struct {
    Symbol name;
    UserFunction *function;
    void *context;
} DefinedFunction;

/* Lists that are empty between steps, kept only for their memory. */
typedef struct {
    IndexList matched, bindings, fired, removed, added, contenders, reasons, released, stack;
    ARRAY(uint64_t) pairs;
    ARRAY(Candidate) candidates;
    IndexMap standings;  /* of the contenders, while better and worse are applied */
    IndexMap kept_items; /* the elements that describe an impasse still */
    IndexMap copies;     /* of the identifiers that deep-copy has met */
} Workspace;

struct Kernel {
    Memory memory;
    Rete rete;
    ProductionMemory productions;
    POOL(Instantiation) instantiations;
    POOL(Preference) preferences;
    ARRAY(Premise) premises;
    IndexList free_histories; /* by length */
    Buckets revivable;        /* instantiations by signature */
    uint32_t revivable_count;

    ARRAY(Goal) goals; /* by level; the first is unused */
    /* No state above these levels has anything to fire or retract; is undecided; is unchecked. */
    uint32_t highest_active, highest_undecided, highest_unchecked;
    Symbol input_link, output_link;
    bool shows_module_links;

    Settings settings;
    Counters counters;
    Random random;
    ARRAY(DefinedFunction) functions;
    uint64_t made_constants;
    size_t sweep_threshold;

    Halt halt;
    Error *failure; /* where a passed limit is reported; null outside a run */
    RuleId last_fired;
    bool stop_at_phase_end, stop_at_once, has_output, firing;
    ARRAY(const Listener *) listeners;
    uint32_t events; /* that any listener wants */
    Workspace work;
    Mechanisms mechanisms;
};

/* The life cycle, in mechanism.c. The table is borrowed. */
void kernel_init(Kernel *kernel, const Mechanism *const *table);
void kernel_unshare(Kernel *kernel);
void kernel_free(Kernel *kernel);

/* Starts again with only the top state. Rules stay; justifications go. */
void kernel_reset(Kernel *kernel);
size_t kernel_bytes(const Kernel *kernel);

/* Carries out all buffered changes to working memory, and brings the match set up to date. */
void kernel_commit(Kernel *kernel);

/* Sweeps working memory's records, keeping those that any mechanism marks. */
void kernel_reclaim(Kernel *kernel);

/* Call it only between waves. It sweeps when the garbage could equal the work of marking. */
static inline void kernel_reclaim_if_due(Kernel *kernel) {
    if (UNLIKELY(memory_records(&kernel->memory) > kernel->sweep_threshold)) {
        kernel_reclaim(kernel);
    }
}

/* Asserts all that the structures promise after a commit. It walks every record, and is nothing
 * at all where assertions are off. */
#ifdef NDEBUG
#define kernel_assert_invariants(kernel) ((void)0)
#else
void kernel_assert_invariants(const Kernel *kernel);
#endif

static inline RuleEntry *entry_at(const Kernel *kernel, RuleId rule) {
    return POOL_AT(kernel->productions.entries, rule);
}

static inline Instantiation *instantiation_at(const Kernel *kernel, uint32_t instantiation) {
    return POOL_AT(kernel->instantiations, instantiation);
}

static inline const Rule *rule_of(const Kernel *kernel, uint32_t instantiation) {
    return entry_at(kernel, instantiation_at(kernel, instantiation)->rule)->rule;
}

static inline Preference *preference_at(const Kernel *kernel, uint32_t preference) {
    return POOL_AT(kernel->preferences, preference);
}

static inline Goal *goal_at(const Kernel *kernel, uint32_t level) {
    assert(level < kernel->goals.count);
    return &kernel->goals.items[level];
}

static inline uint32_t bottom_level(const Kernel *kernel) {
    return (uint32_t)kernel->goals.count - 1;
}

static inline uint32_t level_of(const Kernel *kernel, Symbol id) {
    return identifier_at(&kernel->memory, id)->level;
}

static inline void raise_to(uint32_t *highest, uint32_t level) {
    *highest = level < *highest ? level : *highest;
}

void kernel_notify(const Kernel *kernel, const Event *event);

/* Builds the event only if it is wanted. */
#define NOTIFY(kernel, event_kind, ...)                                                            \
    (UNLIKELY((kernel)->events & EVENT_BIT(event_kind))                                            \
         ? kernel_notify(kernel, &(Event){.kind = event_kind, __VA_ARGS__})                        \
         : (void)0)

/* These name the rule, if it is not 0, and give its place. */
void kernel_warn(const Kernel *kernel, RuleId rule, const char *format, ...) PRINTF_LIKE(3, 4);
void kernel_halt_at_limit(Kernel *kernel, RuleId rule, const char *format, ...) PRINTF_LIKE(3, 4);

/* Halts the agent, blaming the rule, if it holds more than max_memory_bytes. */
void kernel_check_memory(Kernel *kernel, RuleId rule);

#endif
