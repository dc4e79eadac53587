/* Integers stay integers until a float appears, and fail rather than wrap. */
#include "engine/decide/functions/builtin.h"

#include <errno.h>
#include <math.h>

static const double DEGREES_PER_RADIAN = 180 / M_PI;

static inline bool all_integers(const Datum *arguments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (arguments[i].kind != VALUE_INTEGER) {
            return false;
        }
    }
    return true;
}

static bool need_numbers(const Firing *firing, const Datum *arguments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!is_number(arguments[i])) {
            return function_refuse(firing, arguments[i], "numbers");
        }
    }
    return true;
}

static bool overflow(const Firing *firing) {
    return firing_fail(firing, "the result of %s does not fit in 64 bits", function_name(firing));
}

static bool division_by_zero(const Firing *firing) {
    return firing_fail(firing, "%s divides by zero", function_name(firing));
}

static bool return_truncated(const Firing *firing, double real, Datum *result) {
    return real >= -0x1p63 && real < 0x1p63 ? return_integer((int64_t)real, result)
                                            : overflow(firing);
}

typedef enum { ADD, SUBTRACT, MULTIPLY, LEAST, GREATEST } Operation;

static inline bool combine_integers(Operation operation, int64_t *total, int64_t next) {
    switch (operation) {
    case ADD:
        return !__builtin_add_overflow(*total, next, total);
    case SUBTRACT:
        return !__builtin_sub_overflow(*total, next, total);
    case MULTIPLY:
        return !__builtin_mul_overflow(*total, next, total);
    default:
        *total = (next < *total) == (operation == LEAST) ? next : *total;
        return true;
    }
}

static double combine_reals(Operation operation, double total, double next) {
    switch (operation) {
    case ADD:
        return total + next;
    case SUBTRACT:
        return total - next;
    case MULTIPLY:
        return total * next;
    default:
        return operation == LEAST ? fmin(total, next) : fmax(total, next);
    }
}

static inline bool fold(Firing *firing, Operation operation, const Datum *arguments, uint32_t count,
                        Datum *result) {
    if (count == 0) {
        return return_integer(operation == MULTIPLY, result);
    }
    if (all_integers(arguments, count)) {
        int64_t total = arguments[0].integer;
        for (uint32_t i = 1; i < count; i++) {
            if (!combine_integers(operation, &total, arguments[i].integer)) {
                return overflow(firing);
            }
        }
        return return_integer(total, result);
    }
    if (!need_numbers(firing, arguments, count)) {
        return false;
    }
    double total = real_of(arguments[0]);
    for (uint32_t i = 1; i < count; i++) {
        total = combine_reals(operation, total, real_of(arguments[i]));
    }
    return return_float(firing, total, result);
}

bool builtin_add(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return fold(firing, ADD, arguments, count, result);
}

bool builtin_subtract(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    Datum negation[] = {{VALUE_INTEGER, .integer = 0}, arguments[0]};
    return count == 1 ? fold(firing, SUBTRACT, negation, 2, result)
                      : fold(firing, SUBTRACT, arguments, count, result);
}

bool builtin_multiply(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return fold(firing, MULTIPLY, arguments, count, result);
}

bool builtin_min(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return fold(firing, LEAST, arguments, count, result);
}

bool builtin_max(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return fold(firing, GREATEST, arguments, count, result);
}

bool builtin_divide(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    if (!need_numbers(firing, arguments, count)) {
        return false;
    }
    double quotient = count == 1 ? 1 : real_of(arguments[0]);
    for (uint32_t i = count > 1; i < count; i++) {
        if (real_of(arguments[i]) == 0) {
            return division_by_zero(firing);
        }
        quotient /= real_of(arguments[i]);
    }
    return return_float(firing, quotient, result);
}

static inline bool can_divide(const Firing *firing, const Datum *arguments, uint32_t count) {
    if (!all_integers(arguments, count)) {
        return function_refuse(firing, arguments[arguments[0].kind == VALUE_INTEGER], "integers");
    }
    return arguments[1].integer != 0 || division_by_zero(firing);
}

bool builtin_div(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    if (!can_divide(firing, arguments, count)) {
        return false;
    }
    return arguments[1].integer == -1
               ? builtin_subtract(firing, arguments, 1, result)
               : return_integer(arguments[0].integer / arguments[1].integer, result);
}

bool builtin_mod(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return can_divide(firing, arguments, count) &&
           return_integer(arguments[1].integer == -1 ? 0
                                                     : arguments[0].integer % arguments[1].integer,
                          result);
}

bool builtin_abs(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    *result = arguments[0];
    return need_numbers(firing, arguments, count) &&
           (real_of(arguments[0]) >= 0 || builtin_subtract(firing, arguments, 1, result));
}

/* Like Soar, these read as much of a string as is a number, which may be none of it. */
bool builtin_int(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    if (arguments[0].kind == VALUE_STRING) {
        errno = 0;
        long long integer =
            strtoll(memory_value(&firing->kernel->memory, arguments[0].symbol).string, NULL, 10);
        return errno == ERANGE ? overflow(firing) : return_integer(integer, result);
    }
    *result = arguments[0];
    return need_numbers(firing, arguments, count) &&
           (result->kind == VALUE_INTEGER || return_truncated(firing, result->real, result));
}

bool builtin_float(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    if (arguments[0].kind == VALUE_STRING) {
        return return_float(
            firing, strtod(memory_value(&firing->kernel->memory, arguments[0].symbol).string, NULL),
            result);
    }
    return need_numbers(firing, arguments, count) &&
           return_float(firing, real_of(arguments[0]), result);
}

static bool apply_real(Firing *firing, double (*function)(double), const Datum *arguments,
                       uint32_t count, Datum *result) {
    return need_numbers(firing, arguments, count) &&
           return_float(firing, function(real_of(arguments[0])), result);
}

bool builtin_sqrt(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return apply_real(firing, sqrt, arguments, count, result);
}

bool builtin_sin(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return apply_real(firing, sin, arguments, count, result);
}

bool builtin_cos(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return apply_real(firing, cos, arguments, count, result);
}

bool builtin_exp(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return apply_real(firing, exp, arguments, count, result);
}

bool builtin_ln(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return is_number(arguments[0]) && real_of(arguments[0]) <= 0
               ? function_refuse(firing, arguments[0], "a positive number")
               : apply_real(firing, log, arguments, count, result);
}

bool builtin_pow(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return need_numbers(firing, arguments, count) &&
           return_float(firing, pow(real_of(arguments[0]), real_of(arguments[1])), result);
}

bool builtin_atan2(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return need_numbers(firing, arguments, count) &&
           return_float(firing, atan2(real_of(arguments[0]), real_of(arguments[1])), result);
}

static double nearest_multiple(double value, double step) {
    double tenths = step * 10;
    if (tenths != trunc(tenths)) {
        return round(value / step) * step;
    }
    double half = trunc(tenths / 2);
    return trunc((trunc(value * 10) + (value < 0 ? -half : half)) / tenths) * tenths / 10;
}

/* Halves go away from zero, and the result has the type of the step. Soar first cuts the value to a
 * whole number or, for a float step, to tenths, and so do we. It cuts the step to tenths too, and
 * so misses the multiples of any other step; there we follow its manual. */
bool builtin_round_off(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    if (!need_numbers(firing, arguments, count)) {
        return false;
    }
    if (real_of(arguments[1]) == 0) {
        return division_by_zero(firing);
    }
    if (arguments[1].kind == VALUE_FLOAT) {
        return return_float(firing, nearest_multiple(real_of(arguments[0]), arguments[1].real),
                            result);
    }
    int64_t step = arguments[1].integer;
    if (!builtin_int(firing, arguments, 1, result)) {
        return false;
    }
    int64_t value = result->integer;
    if (!combine_integers(value < 0 ? SUBTRACT : ADD, &value, step / 2)) {
        return overflow(firing);
    }
    return return_integer(step == -1 ? value : value - value % step, result);
}

/* Above -180, and up to 180. */
static double within_half_turn(double degrees) {
    degrees = fmod(degrees, 360);
    return degrees > 180 ? degrees - 360 : degrees <= -180 ? degrees + 360 : degrees;
}

bool builtin_round_off_heading(Firing *firing, const Datum *arguments, uint32_t count,
                               Datum *result) {
    if (!builtin_round_off(firing, arguments, count, result)) {
        return false;
    }
    return result->kind == VALUE_FLOAT
               ? return_float(firing, within_half_turn(result->real), result)
               : return_truncated(firing, within_half_turn((double)(result->integer % 360)),
                                  result);
}

/* Soar truncates the coordinates and the result, though its manual says that it rounds. */
bool builtin_compute_heading(Firing *firing, const Datum *arguments, uint32_t count,
                             Datum *result) {
    if (!need_numbers(firing, arguments, count)) {
        return false;
    }
    double east = trunc(real_of(arguments[2])) - trunc(real_of(arguments[0]));
    double north = trunc(real_of(arguments[3])) - trunc(real_of(arguments[1]));
    double heading = 90 - atan2(north + 0.0, east + 0.0) * DEGREES_PER_RADIAN;
    return return_truncated(firing, within_half_turn(heading), result);
}

/* Here it truncates only the result. */
bool builtin_compute_range(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    if (!need_numbers(firing, arguments, count)) {
        return false;
    }
    double east = real_of(arguments[2]) - real_of(arguments[0]);
    double north = real_of(arguments[3]) - real_of(arguments[1]);
    return return_truncated(firing, sqrt(east * east + north * north), result);
}

bool builtin_rand_int(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    Datum most = {VALUE_INTEGER, .integer = 0};
    if (count && !builtin_int(firing, arguments, count, &most)) {
        return false;
    }
    uint64_t bound = most.integer > 0 ? (uint64_t)most.integer + 1 : (uint64_t)1 << 32;
    return return_integer((int64_t)random_below(&firing->kernel->random, bound), result);
}

bool builtin_rand_float(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    if (!need_numbers(firing, arguments, count)) {
        return false;
    }
    double most = count && real_of(arguments[0]) > 0 ? real_of(arguments[0]) : 1;
    return return_float(firing, random_unit(&firing->kernel->random) * most, result);
}

/* The arguments are [[MEAN] SCALE]. A scale of 0 still draws, so that a fit which turns the noise
 * down meets the same sequence. */
static bool draw_noise(Firing *firing, double (*draw)(Random *), const Datum *arguments,
                       uint32_t count, Datum *result) {
    if (!need_numbers(firing, arguments, count)) {
        return false;
    }
    double mean = count == 2 ? real_of(arguments[0]) : 0;
    double scale = count ? real_of(arguments[count - 1]) : 1;
    return scale < 0 ? function_refuse(firing, arguments[count - 1], "a scale of 0 or more")
                     : return_float(firing, mean + scale * draw(&firing->kernel->random), result);
}

bool builtin_rand_normal(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return draw_noise(firing, random_normal, arguments, count, result);
}

bool builtin_rand_logistic(Firing *firing, const Datum *arguments, uint32_t count, Datum *result) {
    return draw_noise(firing, random_logistic, arguments, count, result);
}
