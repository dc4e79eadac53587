/* What the kernel tells the world: events, warnings and passed limits. */
#include "engine/decide/kernel.h"

#include <inttypes.h>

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
