/* Compiler hints, spelled once. */
#ifndef SUBTOWER_BASE_ATTRIBUTES_H
#define SUBTOWER_BASE_ATTRIBUTES_H

#define PRINTF_LIKE(format_index, first_argument)                                                  \
    __attribute__((format(printf, format_index, first_argument)))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
