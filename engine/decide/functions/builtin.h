/* The built-in functions, and what they share. */
#ifndef SUBTOWER_DECIDE_FUNCTIONS_BUILTIN_H
#define SUBTOWER_DECIDE_FUNCTIONS_BUILTIN_H

#include "engine/decide/firing.h"

/* The number of arguments has been checked against the table in catalogue.c. */
typedef bool Builtin(Firing *firing, const Datum *arguments, uint32_t count, Datum *result);

/* arithmetic.c */
Builtin builtin_add, builtin_subtract, builtin_multiply, builtin_divide, builtin_div, builtin_mod,
    builtin_abs, builtin_min, builtin_max, builtin_int, builtin_float, builtin_sqrt, builtin_sin,
    builtin_cos, builtin_exp, builtin_ln, builtin_pow, builtin_atan2, builtin_round_off,
    builtin_round_off_heading, builtin_compute_heading, builtin_compute_range, builtin_rand_int,
    builtin_rand_float, builtin_rand_normal, builtin_rand_logistic;

/* strings.c */
Builtin builtin_concat, builtin_strlen, builtin_string, builtin_capitalize, builtin_trim,
    builtin_crlf, builtin_make_constant, builtin_timestamp, builtin_ifeq;

/* objects.c */
Builtin builtin_deep_copy, builtin_size, builtin_set_statistic, builtin_sum_or_product,
    builtin_ltm_number, builtin_link;

/* control.c */
Builtin builtin_write, builtin_log, builtin_halt, builtin_interrupt, builtin_wait, builtin_dc,
    builtin_learn_flag, builtin_cmd, builtin_exec;

/* The name under which the current function was called. */
const char *function_name(const Firing *firing);

bool function_call_defined(Firing *firing, const DefinedFunction *function, const Datum *arguments,
                           uint32_t count, Datum *result);

/* Fails with "NAME needs WANTED, not ARGUMENT". */
bool function_refuse(const Firing *firing, Datum argument, const char *wanted);

/* Adds the arguments as (write) shows them. */
void data_write(const Firing *firing, const Datum *arguments, uint32_t count, Text *out);

/* Interns the text, and frees it. Fails if it is too long for a symbol. */
bool return_string(Firing *firing, Text *text, Datum *result);

static inline bool return_integer(int64_t integer, Datum *result) {
    *result = (Datum){VALUE_INTEGER, .integer = integer};
    return true;
}

/* Fails if it is infinite or not a number. */
bool return_float(const Firing *firing, double real, Datum *result);

static inline bool is_number(Datum datum) {
    return datum.kind == VALUE_INTEGER || datum.kind == VALUE_FLOAT;
}

static inline double real_of(Datum number) {
    return number.kind == VALUE_FLOAT ? number.real : (double)number.integer;
}

#endif
