#include "engine/decide/firing.h"

#include "engine/decide/functions/builtin.h"

#include <inttypes.h>
#include <math.h>

enum { ANY = ANY_NUMBER_OF_ARGUMENTS, LONGEST_STRING_BYTES = 1 << 24 };

static const struct {
    Signature signature;
    Builtin *call;
} BUILTINS[] = {
    {{"+", 0, ANY, true}, builtin_add},
    {{"-", 1, ANY, true}, builtin_subtract},
    {{"*", 0, ANY, true}, builtin_multiply},
    {{"/", 1, ANY, true}, builtin_divide},
    {{"div", 2, 2, true}, builtin_div},
    {{"mod", 2, 2, true}, builtin_mod},
    {{"abs", 1, 1, true}, builtin_abs},
    {{"min", 1, ANY, true}, builtin_min},
    {{"max", 1, ANY, true}, builtin_max},
    {{"int", 1, 1, true}, builtin_int},
    {{"float", 1, 1, true}, builtin_float},
    {{"sqrt", 1, 1, true}, builtin_sqrt},
    {{"sin", 1, 1, true}, builtin_sin},
    {{"cos", 1, 1, true}, builtin_cos},
    {{"exp", 1, 1, true}, builtin_exp},
    {{"ln", 1, 1, true}, builtin_ln},
    {{"pow", 2, 2, true}, builtin_pow},
    {{"atan2", 2, 2, true}, builtin_atan2},
    {{"round-off", 2, 2, true}, builtin_round_off},
    {{"round-off-heading", 2, 2, true}, builtin_round_off_heading},
    {{"compute-heading", 4, 4, true}, builtin_compute_heading},
    {{"compute-range", 4, 4, true}, builtin_compute_range},
    {{"rand-int", 0, 1, true}, builtin_rand_int},
    {{"rand-float", 0, 1, true}, builtin_rand_float},
    {{"rand-normal", 0, 2, true}, builtin_rand_normal},
    {{"rand-logistic", 0, 2, true}, builtin_rand_logistic},
    {{"concat", 0, ANY, true}, builtin_concat},
    {{"strlen", 1, 1, true}, builtin_strlen},
    {{"string", 1, 1, true}, builtin_string},
    {{"capitalize-symbol", 1, 1, true}, builtin_capitalize},
    {{"trim", 1, 1, true}, builtin_trim},
    {{"crlf", 0, 0, true}, builtin_crlf},
    {{"make-constant-symbol", 0, ANY, true}, builtin_make_constant},
    {{"timestamp", 0, 0, true}, builtin_timestamp},
    {{"ifeq", 4, 4, true}, builtin_ifeq},
    {{"deep-copy", 1, 1, true}, builtin_deep_copy},
    {{"size", 1, 1, true}, builtin_size},
    {{"set-count", 2, 2, true}, builtin_set_statistic},
    {{"set-sum", 2, 2, true}, builtin_set_statistic},
    {{"set-multiply", 2, 2, true}, builtin_set_statistic},
    {{"set-min", 2, 2, true}, builtin_set_statistic},
    {{"set-max", 2, 2, true}, builtin_set_statistic},
    {{"set-range", 2, 2, true}, builtin_set_statistic},
    {{"set-mean", 2, 2, true}, builtin_set_statistic},
    {{"set-stdev", 2, 2, true}, builtin_set_statistic},
    {{"sum", 1, 1, true}, builtin_sum_or_product},
    {{"product", 1, 1, true}, builtin_sum_or_product},
    {{"write", 0, ANY, false}, builtin_write},
    {{"log", 1, ANY, false}, builtin_log},
    {{"trace", 1, ANY, false}, builtin_log},
    {{"halt", 0, 0, false}, builtin_halt},
    {{"succeeded", 0, ANY, false}, builtin_halt},
    {{"failed", 0, ANY, false}, builtin_halt},
    {{"interrupt", 0, 0, false}, builtin_interrupt},
    {{"wait", 1, 1, false}, builtin_wait},
    {{"dc", 0, 0, true}, builtin_dc},
    {{"force-learn", 1, 1, false}, builtin_learn_flag},
    {{"dont-learn", 1, 1, false}, builtin_learn_flag},
    {{"cmd", 1, ANY, true}, builtin_cmd},
    {{"exec", 1, ANY, true}, builtin_exec},
    {{"@", 1, 1, true}, builtin_ltm_number},
    {{"link-stm-to-ltm", 2, 2, false}, builtin_link},
};

bool function_signature(const Kernel *kernel, uint32_t number, Signature *signature) {
    if (number < COUNT_OF(BUILTINS)) {
        *signature = BUILTINS[number].signature;
        return true;
    }
    number -= COUNT_OF(BUILTINS);
    if (number < kernel->functions.count) {
        *signature =
            (Signature){memory_value(&kernel->memory, kernel->functions.items[number].name).string,
                        0, ANY, true};
    }
    return number < kernel->functions.count;
}

bool function_builds_structure(uint32_t number) {
    return number < COUNT_OF(BUILTINS) && BUILTINS[number].call == builtin_deep_copy;
}

uint32_t function_that_links(void) {
    uint32_t number = 0;
    while (BUILTINS[number].call != builtin_link) {
        number++;
    }
    return number;
}

bool function_reads_objects(uint32_t number) {
    Builtin *call = number < COUNT_OF(BUILTINS) ? BUILTINS[number].call : NULL;
    return call == builtin_deep_copy || call == builtin_size || call == builtin_set_statistic ||
           call == builtin_cmd;
}

const char *function_name(const Firing *firing) {
    Signature signature = {.name = ""};
    function_signature(firing->kernel, firing->call->function, &signature);
    return signature.name;
}

bool function_call(Firing *firing, const Datum *arguments, Datum *result) {
    uint32_t number = firing->call->function;
    if (number < COUNT_OF(BUILTINS)) {
        return BUILTINS[number].call(firing, arguments, firing->call->argument_count, result);
    }
    return function_call_defined(firing,
                                 &firing->kernel->functions.items[number - COUNT_OF(BUILTINS)],
                                 arguments, firing->call->argument_count, result);
}

static Value value_of(const Firing *firing, Datum datum) {
    return is_number(datum) ? (Value){datum.kind, .integer = datum.integer}
                            : memory_value(&firing->kernel->memory, datum.symbol);
}

bool function_call_defined(Firing *firing, const DefinedFunction *function, const Datum *arguments,
                           uint32_t count, Datum *result) {
    Value *values = NEW_ARRAY(Value, count);
    for (uint32_t i = 0; i < count; i++) {
        values[i] = value_of(firing, arguments[i]);
    }
    Value value = {VALUE_STRING, .string = ""};
    Error error = {.message = "the function failed"};
    bool done = function->function(function->context, values, count, &value, &error);
    free(values);
    if (!done) {
        return firing_fail(firing, "%s", error.message);
    }
    if (value.kind == VALUE_INTEGER || value.kind == VALUE_FLOAT) {
        return value.kind == VALUE_INTEGER ? return_integer(value.integer, result)
                                           : return_float(firing, value.real, result);
    }
    if (value.kind != VALUE_STRING || !value.string) {
        return firing_fail(firing, "%s must return a string or a number,", function_name(firing));
    }
    Text text = {0};
    text_add(&text, value.string);
    return return_string(firing, &text, result);
}

void data_write(const Firing *firing, const Datum *arguments, uint32_t count, Text *out) {
    for (uint32_t i = 0; i < count; i++) {
        if (arguments[i].kind == VALUE_INTEGER) {
            text_addf(out, "%" PRId64, arguments[i].integer);
        } else if (arguments[i].kind == VALUE_FLOAT) {
            text_addf(out, "%f", arguments[i].real);
        } else {
            memory_write_symbol(&firing->kernel->memory, arguments[i].symbol, out);
        }
    }
}

bool function_refuse(const Firing *firing, Datum argument, const char *wanted) {
    Text text = {0};
    data_write(firing, &argument, 1, &text);
    firing_fail(firing, "%s needs %s, not %.200s,", function_name(firing), wanted,
                text_string(&text));
    text_free(&text);
    return false;
}

bool return_string(Firing *firing, Text *text, Datum *result) {
    bool fits = text->length <= LONGEST_STRING_BYTES;
    if (fits) {
        *result = (Datum){VALUE_STRING, .symbol = symbols_string(&firing->kernel->memory.symbols,
                                                                 text_string(text))};
        kernel_check_memory(firing->kernel, firing->id);
    }
    text_free(text);
    return fits ||
           firing_fail(firing, "a string exceeds the limit of %d bytes", LONGEST_STRING_BYTES);
}

bool return_float(const Firing *firing, double real, Datum *result) {
    *result = (Datum){VALUE_FLOAT, .real = real + 0.0}; /* there is one zero, as in memory */
    return isfinite(real) ||
           firing_fail(firing, "the result of %s is not a finite number", function_name(firing));
}
