/* What an agent is made of. To add a mechanism, give it a MechanismId and a row here. */
#include "engine/activation/activation.h"
#include "engine/agent/internal.h"
#include "engine/reward/reward.h"
#include "engine/semantic/semantic.h"

static Learner *learner_of(Kernel *kernel) {
    return kernel->mechanisms.states[MECHANISM_CHUNKING];
}

static void chunking_unshare(Kernel *kernel) {
    learner_unshare(learner_of(kernel));
}

static void chunking_free(Kernel *kernel) {
    learner_free(learner_of(kernel));
}

static size_t chunking_bytes(const Kernel *kernel) {
    const Learner *learner = kernel->mechanisms.states[MECHANISM_CHUNKING];
    return learner->confidence.entries.count * sizeof(Confidence);
}

static void chunking_begin_cycle(Kernel *kernel, uint32_t unused) {
    (void)unused;
    learner_begin_cycle(learner_of(kernel));
}

static void chunking_learn(Kernel *kernel, uint32_t instantiation) {
    learn_from(learner_of(kernel), kernel, instantiation);
}

/* Always on: where no chunk may be learned, a result still needs its justification. */
static const Mechanism CHUNKING = {
    .state_bytes = sizeof(Learner),
    .unshare = chunking_unshare,
    .free = chunking_free,
    .bytes = chunking_bytes,
    .hooks = {[HOOK_INPUT] = chunking_begin_cycle, [HOOK_RESULTS] = chunking_learn},
};

const Mechanism *const MECHANISMS[MECHANISM_COUNT] = {
    [MECHANISM_PRODUCTION_MEMORY] = &PRODUCTION_MEMORY,
    [MECHANISM_WORKING_MEMORY] = &WORKING_MEMORY,
    [MECHANISM_MATCHER] = &MATCHER,
    [MECHANISM_PREFERENCE_MEMORY] = &PREFERENCE_MEMORY,
    [MECHANISM_DECISION] = &DECISION,
    [MECHANISM_REINFORCEMENT_LEARNING] = &REINFORCEMENT_LEARNING,
    [MECHANISM_RULE_TEMPLATES] = &RULE_TEMPLATES,
    [MECHANISM_CHUNKING] = &CHUNKING,
    [MECHANISM_SEMANTIC_MEMORY] = &SEMANTIC_MEMORY,
    [MECHANISM_ACTIVATION] = &WORKING_MEMORY_ACTIVATION,
};
