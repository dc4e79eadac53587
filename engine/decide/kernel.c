#include "engine/decide/kernel.h"

#include "engine/decide/commit.h"
#include "engine/decide/goal_stack.h"
#include "engine/decide/production_memory.h"

#include <inttypes.h>

static void start(Kernel *kernel) {
    POOL_EMPTY(kernel->instantiations);
    POOL_EMPTY(kernel->preferences);
    buckets_clear(&kernel->revivable, 0);
    kernel->revivable_count = 0;
    kernel->premises.count = kernel->free_histories.count = kernel->goals.count = 0;
    kernel->counters = (Counters){0};
    kernel->halt = HALT_NONE;
    kernel->last_fired = 0;

    kernel->stop_at_phase_end = kernel->stop_at_once = kernel->has_output = false;
    kernel->highest_active = kernel->highest_undecided = kernel->highest_unchecked = TOP_LEVEL;
    goal_stack_start(kernel);
    kernel_commit(kernel);
}

void kernel_init(Kernel *kernel) {
    *kernel = (Kernel){.settings = settings_default(), .random = random_from_seed(DEFAULT_SEED)};
    memory_init(&kernel->memory);
    rete_init(&kernel->rete, &kernel->memory);
    productions_init(kernel);
    start(kernel);
}

void kernel_reset(Kernel *kernel) {
    productions_restart(kernel);
    memory_clear(&kernel->memory);
    rete_restart(&kernel->rete);
    start(kernel);
}

void kernel_unshare(Kernel *kernel) {
    memory_unshare(&kernel->memory);
    rete_unshare(&kernel->rete, &kernel->memory);
    productions_unshare(&kernel->productions);
    POOL_UNSHARE(kernel->instantiations);
    POOL_UNSHARE(kernel->preferences);
    ARRAY_UNSHARE(kernel->premises);
    ARRAY_UNSHARE(kernel->free_histories);
    buckets_unshare(&kernel->revivable);
    ARRAY_UNSHARE(kernel->goals);
    ARRAY_UNSHARE(kernel->functions);
    memset(&kernel->listeners, 0, sizeof kernel->listeners);
    kernel->events = 0;
    kernel->failure = NULL;
    kernel->work = (Workspace){0};
}

void kernel_free(Kernel *kernel) {
    Workspace *work = &kernel->work;
    IndexList *lists[] = {&work->matched, &work->bindings, &work->fired,
                          &work->removed, &work->added,    &work->contenders,
                          &work->reasons, &work->released, &work->stack};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        ARRAY_FREE(*lists[i]);
    }
    ARRAY_FREE(work->pairs);
    ARRAY_FREE(work->candidates);
    ARRAY_FREE(kernel->listeners);
    ARRAY_FREE(kernel->functions);
    POOL_FREE(kernel->instantiations);
    POOL_FREE(kernel->preferences);
    ARRAY_FREE(kernel->premises);
    ARRAY_FREE(kernel->free_histories);
    buckets_free(&kernel->revivable);
    ARRAY_FREE(kernel->goals);
    productions_free(&kernel->productions);
    rete_free(&kernel->rete);
    memory_free(&kernel->memory);
}

size_t kernel_bytes(const Kernel *kernel) {
    return memory_bytes(&kernel->memory) + rete_bytes(&kernel->rete) +
           POOL_BYTES(kernel->productions.entries) + kernel->productions.rule_bytes +
           POOL_BYTES(kernel->instantiations) + POOL_BYTES(kernel->preferences) +
           kernel->premises.count * sizeof(Premise);
}

void kernel_notify(const Kernel *kernel, const Event *event) {
    for (size_t i = 0; i < kernel->listeners.count; i++) {
        const Listener *listener = kernel->listeners.items[i];
        if (listener->notify && listener->events & EVENT_BIT(event->kind)) {
            listener->notify(listener->context, event);
        }
    }
}

PRINTF_LIKE(4, 0)
static void describe(const Kernel *kernel, Error *error, RuleId blamed, const char *format,
                     va_list arguments) {
    const Rule *rule = entry_at(kernel, blamed)->rule;
    Text message = {0};
    text_vaddf(&message, format, arguments);
    if (rule) {
        text_addf(&message, "; see rule %s", rule->heading.name);
    }
    error_at(error, ERROR_LIMIT, rule ? rule->heading.file : NULL, rule ? rule->heading.line : 0, 0,
             "%s", text_string(&message));
    text_free(&message);
}

void kernel_warn(const Kernel *kernel, RuleId rule, const char *format, ...) {
    if (kernel->events & EVENT_BIT(EVENT_WARNING)) {
        Error warning;
        va_list arguments;
        va_start(arguments, format);
        describe(kernel, &warning, rule, format, arguments);
        va_end(arguments);
        NOTIFY(kernel, EVENT_WARNING, .error = &warning,
               .rule = entry_at(kernel, rule)->rule ? rule : 0);
    }
}

void kernel_halt_at_limit(Kernel *kernel, RuleId rule, const char *format, ...) {
    if (kernel->halt == HALT_LIMIT) {
        return;
    }
    Error error;
    va_list arguments;
    va_start(arguments, format);
    describe(kernel, &error, rule, format, arguments);
    va_end(arguments);
    kernel->halt = HALT_LIMIT;
    if (kernel->failure) {
        *kernel->failure = error;
    } else {
        NOTIFY(kernel, EVENT_ERROR, .error = &error, .rule = rule);
    }
}

void kernel_check_memory(Kernel *kernel, RuleId rule) {
    if (kernel_bytes(kernel) > kernel->settings.max_memory_bytes) {
        kernel_halt_at_limit(kernel, rule,
                             "halted at the limit of %" PRIu64 " bytes (max-memory-usage)",
                             kernel->settings.max_memory_bytes);
    }
}
