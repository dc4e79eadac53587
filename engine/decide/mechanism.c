/* The kernel's life cycle and its hooks: each is one walk down the table of mechanisms. */
#include "engine/decide/goal_stack.h"
#include "engine/memory/sweep.h"

/* Small enough for a light agent's records to stay in the processor's cache. */
enum { LEAST_GARBAGE = 1500 };

/* The mechanism if it has a state, else one that does nothing. */
static const Mechanism *in_use(const Kernel *kernel, int id) {
    static const Mechanism unused = {0};
    const Mechanism *mechanism = kernel->mechanisms.table[id];
    return !mechanism->state_bytes || kernel->mechanisms.states[id] ? mechanism : &unused;
}

static void call_if_any(void (*function)(Kernel *), Kernel *kernel) {
    if (function) {
        function(kernel);
    }
}

void *mechanism_state(Kernel *kernel, MechanismId id) {
    Mechanisms *mechanisms = &kernel->mechanisms;
    if (!mechanisms->states[id] && mechanisms->table[id]->state_bytes) {
        mechanisms->states[id] = alloc_zeroed(1, mechanisms->table[id]->state_bytes);
        call_if_any(mechanisms->table[id]->init, kernel);
    }
    return mechanisms->states[id];
}

void mechanisms_gather_hooks(Kernel *kernel) {
    Mechanisms *mechanisms = &kernel->mechanisms;
    memset(mechanisms->listening, 0, sizeof mechanisms->listening);
    for (int id = 0; id < MECHANISM_COUNT; id++) {
        const Mechanism *mechanism = mechanisms->table[id];
        if (mechanism->is_on && !mechanism->is_on(kernel)) {
            continue;
        }
        mechanism_state(kernel, id);
        for (int hook = 0; hook < HOOK_COUNT; hook++) {
            mechanisms->listening[hook] |= mechanism->hooks[hook] ? 1U << id : 0;
        }
    }
}

void mechanisms_call(Kernel *kernel, Hook hook, uint32_t subject) {
    for (uint32_t left = kernel->mechanisms.listening[hook]; left; left &= left - 1) {
        kernel->mechanisms.table[__builtin_ctz(left)]->hooks[hook](kernel, subject);
    }
}

static void make_top_state(Kernel *kernel) {
    goal_stack_start(kernel);
    kernel_commit(kernel);
}

void kernel_init(Kernel *kernel, const Mechanism *const *table) {
    *kernel = (Kernel){.mechanisms = {.table = table},
                       .settings = settings_default(),
                       .random = random_from_seed(DEFAULT_SEED)};
    for (int id = 0; id < MECHANISM_COUNT; id++) {
        call_if_any(in_use(kernel, id)->init, kernel);
    }
    make_top_state(kernel);
}

void kernel_reset(Kernel *kernel) {
    for (int id = 0; id < MECHANISM_COUNT; id++) {
        call_if_any(in_use(kernel, id)->reset, kernel);
    }
    make_top_state(kernel);
}

void kernel_unshare(Kernel *kernel) {
    void **states = kernel->mechanisms.states;
    for (int id = 0; id < MECHANISM_COUNT; id++) {
        const Mechanism *mechanism = in_use(kernel, id);
        states[id] = states[id] ? alloc_copy(states[id], mechanism->state_bytes) : NULL;
        call_if_any(mechanism->unshare, kernel);
    }
}

void kernel_free(Kernel *kernel) {
    for (int id = MECHANISM_COUNT - 1; id >= 0; id--) {
        call_if_any(in_use(kernel, id)->free, kernel);
        free(kernel->mechanisms.states[id]);
    }
}

size_t kernel_bytes(const Kernel *kernel) {
    size_t bytes = 0;
    for (int id = 0; id < MECHANISM_COUNT; id++) {
        const Mechanism *mechanism = in_use(kernel, id);
        bytes += mechanism->bytes ? mechanism->bytes(kernel) : 0;
    }
    return bytes;
}

void kernel_reclaim(Kernel *kernel) {
    Memory *memory = &kernel->memory;
    for (int id = 0; id < MECHANISM_COUNT; id++) {
        call_if_any(in_use(kernel, id)->mark, kernel);
    }
    memory_sweep(memory);
    kernel_assert_invariants(kernel);
    size_t ends = (size_t)kernel->instantiations.use.end + kernel->preferences.use.end +
                  memory->wmes.use.end + memory->slots.use.end;
    size_t records = memory_records(memory);
    kernel->sweep_threshold = records + LEAST_GARBAGE + (records > ends / 2 ? records : ends / 2);
}
