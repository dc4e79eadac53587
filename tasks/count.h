/* Numbers of moves and of solutions. They are exact below 2^128 - 1, and stick there on overflow.
 */
#ifndef SUBTOWER_TASKS_COUNT_H
#define SUBTOWER_TASKS_COUNT_H

#include "base/text.h"

__extension__ typedef unsigned __int128 Count;

#define COUNT_OVERFLOW (~(Count)0)

static inline Count count_add(Count first, Count second) {
    return first > COUNT_OVERFLOW - second ? COUNT_OVERFLOW : first + second;
}

static inline Count count_twice(Count count) {
    return count_add(count, count);
}

Count count_times(Count first, Count second);
Count count_power(unsigned base, int exponent);

/* `first` is at least `second`, or has overflowed. */
Count count_subtract(Count first, Count second);

void count_print(Count count, Text *out);

#endif
