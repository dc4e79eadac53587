#include "report/document/text/apa.h"

#include "report/document/text/prose.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MINUS "−"
#define DASH "—"

static const char *scientific(Arena *arena, double value, int decimals) {
    char digits[48];
    snprintf(digits, sizeof digits, "%.*e", decimals, fabs(value));
    char *mark = strchr(digits, 'e');
    long exponent = strtol(mark + 1, NULL, 10);
    *mark = '\0';
    return arena_format(arena, "%s%s × 10" SUPERSCRIPT("%s%ld"), value < 0 ? MINUS : "", digits,
                        exponent < 0 ? MINUS : "", labs(exponent));
}

static const char *fixed(Arena *arena, double value, int decimals, bool leading_zero) {
    if (fabs(value) >= 1e12) {
        return scientific(arena, value, 2);
    }
    char digits[64];
    snprintf(digits, sizeof digits, "%.*f", decimals, fabs(value));
    Text out = {0};
    if (value < 0 && strpbrk(digits, "123456789")) {
        text_add(&out, MINUS);
    }
    size_t whole = strcspn(digits, ".");
    bool drop_zero = !leading_zero && digits[0] == '0' && decimals > 0;
    for (size_t i = drop_zero ? 1 : 0; i < whole; i++) {
        if (i > 0 && (whole - i) % 3 == 0) {
            text_add_char(&out, ',');
        }
        text_add_char(&out, digits[i]);
    }
    text_add(&out, digits + whole);
    return arena_take_text(arena, &out);
}

/* One miss in 13,336 moves is not 100.0%. */
static const char *percent(Arena *arena, double proportion, int decimals) {
    double value = 100 * proportion;
    double unit = pow(10, -decimals);
    double noise = 1e-9;
    if (value >= 100 - unit / 2 && value < 100 - noise) {
        return arena_format(arena, "> %s", fixed(arena, 100 - unit, decimals, true));
    }
    if (value > noise && value <= unit / 2) {
        return arena_format(arena, "< %s", fixed(arena, unit, decimals, true));
    }
    return fixed(arena, value, decimals, true);
}

static const char *significant(Arena *arena, double value, int digits) {
    if (value == 0) {
        return "0";
    }
    char rounded[48];
    snprintf(rounded, sizeof rounded, "%.*e", digits - 1, value);
    int exponent = (int)strtol(strchr(rounded, 'e') + 1, NULL, 10);
    if (exponent < -4 || exponent > 6) {
        return scientific(arena, value, digits - 1);
    }
    return fixed(arena, value, exponent < digits ? digits - 1 - exponent : 0, true);
}

const char *apa_number(Arena *arena, double value, NumberStyle style, int digits) {
    if (!isfinite(value)) {
        return DASH;
    }
    switch (style) {
    case NUMBER_PERCENT:
        return percent(arena, value, digits);
    case NUMBER_P:
        if (value >= 0.0495 && value < 0.05) {
            return "< .050"; /* it would round to a value that does not bear out its verdict */
        }
        return value < 0.001 ? "< .001" : value > 0.999 ? "> .999" : fixed(arena, value, 3, false);
    case NUMBER_SIGNIFICANT:
        return significant(arena, value, digits > 0 ? digits : 3);
    default:
        return fixed(arena, value, digits, style != NUMBER_BOUNDED);
    }
}

const char *apa_interval(Arena *arena, double low, double high, NumberStyle style, int digits) {
    if (style == NUMBER_PERCENT) {
        return apa_interval(arena, 100 * low, 100 * high, NUMBER_PLAIN, digits);
    }
    return arena_format(arena, "[%s, %s]", apa_number(arena, low, style, digits),
                        apa_number(arena, high, style, digits));
}

const char *apa_count(Arena *arena, size_t count, const char *noun) {
    return arena_format(arena, "%s %s%s", fixed(arena, (double)count, 0, true), noun,
                        plural_ending(count));
}

const char *apa_p(Arena *arena, double p) {
    const char *value = apa_number(arena, p, NUMBER_P, 0);
    return arena_format(arena, ITALIC("p") " %s%s", strchr("<>", value[0]) ? "" : "= ", value);
}

const char *apa_correlation(Arena *arena, double r, double df, double low, double high, double p) {
    const char *text = isnan(df) ? ITALIC("r") : arena_format(arena, ITALIC("r") "(%.0f)", df);
    text = arena_format(arena, "%s = %s", text, apa_number(arena, r, NUMBER_BOUNDED, 2));
    if (!isnan(low) && !isnan(high)) {
        text = arena_format(arena, "%s, 95%% CI %s", text,
                            apa_interval(arena, low, high, NUMBER_BOUNDED, 2));
    }
    return isnan(p) ? text : arena_format(arena, "%s, %s", text, apa_p(arena, p));
}
