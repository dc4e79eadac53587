/* Numbers as APA style (7th edition) prints them. The results are prose and live in the arena.
 * A number that is not finite prints as a dash, and nothing prints as minus zero. */
#ifndef SUBTOWER_DOCUMENT_TEXT_APA_H
#define SUBTOWER_DOCUMENT_TEXT_APA_H

#include "base/arena.h"

typedef enum {
    NUMBER_PLAIN,       /* 13,336.50 */
    NUMBER_BOUNDED,     /* .61, for what cannot pass 1 */
    NUMBER_PERCENT,     /* 75.9 for the proportion 0.759; 0 and 100 only when exact */
    NUMBER_P,           /* .032 or < .001; the digits are ignored */
    NUMBER_SIGNIFICANT, /* the digits are significant ones, not decimals */
} NumberStyle;

const char *apa_number(Arena *arena, double value, NumberStyle style, int digits);

/* "[.33, .79]" */
const char *apa_interval(Arena *arena, double low, double high, NumberStyle style, int digits);

/* "1 move", "13,336 moves": the plural adds an s. */
const char *apa_count(Arena *arena, size_t count, const char *noun);

/* "p = .032" or "p < .001" */
const char *apa_p(Arena *arena, double p);

/* "r(29) = .61, 95% CI [.33, .79], p < .001", without the parts that are NAN. */
const char *apa_correlation(Arena *arena, double r, double df, double low, double high, double p);

#endif
