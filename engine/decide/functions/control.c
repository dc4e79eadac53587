/* Functions that act on the agent or speak to the world outside it. */
#include "engine/decide/functions/builtin.h"

static bool write_on(Firing *firing, int64_t channel, const Datum *arguments, uint32_t count) {
    if (firing->kernel->events & EVENT_BIT(EVENT_WRITE)) {
        Text text = {0};
        data_write(firing, arguments, count, &text);
        NOTIFY(firing->kernel, EVENT_WRITE, .text = text_string(&text), .channel = channel,
               .rule = firing->id);
        text_free(&text);
    }
    return true;
}

bool builtin_write(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)result;
    return write_on(firing, 0, arguments, count);
}

bool builtin_log(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)result;
    return arguments[0].kind == VALUE_INTEGER
               ? write_on(firing, arguments[0].integer, arguments + 1, count - 1)
               : function_refuse(firing, arguments[0], "a channel number");
}

bool builtin_halt(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)arguments, (void)count, (void)result;
    const char *name = function_name(firing);
    Halt halt = strcmp(name, "succeeded") == 0 ? HALT_SUCCEEDED
                : strcmp(name, "failed") == 0  ? HALT_FAILED
                                               : HALT_PLAIN;
    firing->kernel->halt = halt > firing->kernel->halt ? halt : firing->kernel->halt;
    return true;
}

bool builtin_interrupt(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)arguments, (void)count, (void)result;
    firing->kernel->stop_at_phase_end = true;
    return true;
}

/* Soar sleeps here, to pace a display. No decision depends on it, so we do not. */
bool builtin_wait(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)count, (void)result;
    return arguments[0].kind == VALUE_INTEGER ||
           function_refuse(firing, arguments[0], "a number of milliseconds");
}

bool builtin_dc(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)arguments, (void)count;
    return return_integer((int64_t)firing->kernel->counters.decisions, result);
}

bool builtin_learn_flag(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    (void)count, (void)result;
    Kernel *kernel = firing->kernel;
    if (arguments[0].kind != VALUE_IDENTIFIER ||
        !memory_is_state(&kernel->memory, arguments[0].symbol)) {
        return function_refuse(firing, arguments[0], "a state");
    }
    Goal *goal = goal_at(kernel, level_of(kernel, arguments[0].symbol));
    *(strcmp(function_name(firing), "force-learn") == 0 ? &goal->force_learn : &goal->dont_learn) =
        true;
    return true;
}

static const Listener *command_listener(const Kernel *kernel) {
    for (size_t i = 0; i < kernel->listeners.count; i++) {
        if (kernel->listeners.items[i]->command) {
            return kernel->listeners.items[i];
        }
    }
    return NULL;
}

bool builtin_cmd(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    const Listener *listener = command_listener(firing->kernel);
    if (!listener) {
        return firing_fail(firing, "cmd works only under exec and in the shell; it is used");
    }
    Text line = {0};
    for (uint32_t i = 0; i < count; i++) {
        text_add(&line, i ? " " : "");
        data_write(firing, &arguments[i], 1, &line);
    }
    Text output = {0};
    Error error = {.message = "it failed"};
    bool done = listener->command(listener->context, text_string(&line), &output, &error);
    text_free(&line);
    if (!done) {
        text_free(&output);
        return firing_fail(firing, "cmd: %s,", error.message);
    }
    return return_string(firing, &output, result);
}

bool builtin_exec(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    const Kernel *kernel = firing->kernel;
    for (size_t i = 0; arguments[0].kind == VALUE_STRING && i < kernel->functions.count; i++) {
        if (kernel->functions.items[i].name == arguments[0].symbol) {
            return function_call_defined(firing, &kernel->functions.items[i], arguments + 1,
                                         count - 1, result);
        }
    }
    return function_refuse(firing, arguments[0], "a function that the host program has defined");
}
