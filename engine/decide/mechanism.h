/* An agent is a table of mechanisms (engine/agent/mechanisms.c). Each says how its state is made,
 * emptied, cloned, freed, measured and kept from the sweep, and at which points of the decision
 * cycle it acts. The kernel lists none of that by hand, and names no mechanism above this folder.
 *
 * A mechanism that is off costs nothing: its hooks are not called, and until something asks for
 * its state it has none, so there is nothing to clone or sweep either. */
#ifndef SUBTOWER_DECIDE_MECHANISM_H
#define SUBTOWER_DECIDE_MECHANISM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Kernel Kernel;

/* The order of every call. Justifications are excised at a reset while the network still stands,
 * so production memory is first. Chunking copies learned values, and retrievals gain activation. */
typedef enum {
    MECHANISM_PRODUCTION_MEMORY,
    MECHANISM_WORKING_MEMORY,
    MECHANISM_MATCHER,
    MECHANISM_PREFERENCE_MEMORY,
    MECHANISM_DECISION,
    MECHANISM_REINFORCEMENT_LEARNING,
    MECHANISM_RULE_TEMPLATES,
    MECHANISM_CHUNKING,
    MECHANISM_SEMANTIC_MEMORY,
    MECHANISM_ACTIVATION,
    MECHANISM_COUNT
} MechanismId;

/* Where a mechanism may act, and what its `subject` then is. */
typedef enum {
    HOOK_INPUT,       /* the input phase; 0 */
    HOOK_WAVE_BEGINS, /* 0 */
    HOOK_FIRED,      /* the instantiation, whose match is still in work.matched and work.bindings */
    HOOK_RESULTS,    /* next, if it has made results; the instantiation */
    HOOK_LINK,       /* a rule has given an identifier an `ltm`, which the hook may set to 0; the
                        identifier */
    HOOK_COMMIT,     /* the matcher has been given work.removed and work.added; 0 */
    HOOK_WAVE_ENDS,  /* 0 */
    HOOK_CHOICE,     /* the element (state ^operator o +) that has won among work.contenders */
    HOOK_STATE_ENDS, /* the level of a substate that is still whole */
    HOOK_OUTPUT,     /* the output phase; 0 */
    HOOK_HALT,       /* 0 */
    HOOK_COUNT
} Hook;

/* Any function may be null. */
typedef struct {
    /* Of the state that mechanism_state makes, zeroed, on first use. With 0, the state is fields
     * of the Kernel, for the sake of the inner loops, and always exists. */
    size_t state_bytes;

    void (*init)(Kernel *kernel);
    void (*reset)(Kernel *kernel);   /* forgets the run, and keeps what was loaded or learned */
    void (*unshare)(Kernel *kernel); /* the state is a bitwise copy; gives it its own memory */
    void (*free)(Kernel *kernel);
    size_t (*bytes)(const Kernel *kernel);
    void (*mark)(Kernel *kernel); /* the symbols and elements that it refers to, before a sweep */

    /* Asked by mechanisms_gather_hooks, as when a run starts. Null means always. */
    bool (*is_on)(const Kernel *kernel);
    void (*hooks[HOOK_COUNT])(Kernel *kernel, uint32_t subject);
} Mechanism;

typedef struct {
    const Mechanism *const *table; /* by MechanismId */
    void *states[MECHANISM_COUNT];
    uint32_t listening[HOOK_COUNT]; /* a bit for each mechanism that is on and has the hook */
} Mechanisms;

/* The five without which no rule could fire. */
extern const Mechanism PRODUCTION_MEMORY, WORKING_MEMORY, MATCHER, PREFERENCE_MEMORY, DECISION;

/* Returns the state, which never moves, making it if need be. */
void *mechanism_state(Kernel *kernel, MechanismId id);

/* Asks again which mechanisms are on, and gives those their state. */
void mechanisms_gather_hooks(Kernel *kernel);
void mechanisms_call(Kernel *kernel, Hook hook, uint32_t subject);

#define CALL_HOOK(kernel, hook, subject)                                                           \
    (UNLIKELY((kernel)->mechanisms.listening[hook]) ? mechanisms_call(kernel, hook, subject)       \
                                                    : (void)0)

#endif
