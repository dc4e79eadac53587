#include "protocols/table/cell_format.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <time.h>

enum { DAY_S = 24 * 60 * 60, LAST_DAY = 2958465 /* the end of the year 9999 */ };

CellFormat cell_format_built_in(int id) {
    if (id == 20) {
        return (CellFormat){.kind = CELL_HOURS_MINUTES};
    }
    if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47)) {
        return (CellFormat){.kind = CELL_DURATION};
    }
    return (CellFormat){.kind = id >= 14 && id <= 22 ? CELL_DATE : CELL_PLAIN};
}

CellFormat cell_format_from_code(const char *code) {
    size_t zeros = strspn(code, "0");
    if (zeros > 1 && zeros < 20 && !code[zeros]) {
        return (CellFormat){CELL_PADDED, (int)zeros};
    }
    bool has_date = false;
    bool has_time = false;
    bool has_seconds = false;
    for (const char *at = code; *at; at++) {
        int letter = tolower((unsigned char)*at);
        bool is_elapsed = letter == '[' && at[1] && at[1 + strspn(at + 1, "hmsHMS")] == ']';
        if (letter == '"' || (letter == '[' && !is_elapsed)) { /* text, a colour or a locale */
            const char *close = strchr(at + 1, letter == '"' ? '"' : ']');
            at = close ? close : at;
        } else if (strchr("\\_*", letter) && at[1]) {
            at++;
        } else {
            has_date |= letter == 'y' || letter == 'd';
            has_time |= letter == 'h' || letter == 'm';
            /* With AM or PM, 1:05 cannot have been typed for minutes and seconds. */
            has_seconds |= letter == 's' || letter == 'p';
        }
    }
    return (CellFormat){.kind = has_date      ? CELL_DATE
                                : has_seconds ? CELL_DURATION
                                : has_time    ? CELL_HOURS_MINUTES
                                              : CELL_PLAIN};
}

static void add_clock(long long time_ms, int hour_digits, Text *out) {
    long long seconds = time_ms / 1000;
    text_addf(out, "%0*lld:%02lld:%02lld", hour_digits, seconds / 3600, seconds / 60 % 60,
              seconds % 60);
    if (time_ms % 1000) {
        text_addf(out, ".%03lld", time_ms % 1000);
    }
}

static void add_date(long long time_ms, bool dates_from_1904, Text *out) {
    long long days_before_1970 = dates_from_1904 ? 24107 : 25569;
    time_t midnight = (time_t)((time_ms / (DAY_S * 1000LL) - days_before_1970) * DAY_S);
    struct tm date = {0};
    gmtime_r(&midnight, &date);
    text_addf(out, "%04d-%02d-%02d", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday);
    if (time_ms % (DAY_S * 1000LL)) {
        text_add_char(out, ' ');
        add_clock(time_ms % (DAY_S * 1000LL), 2, out);
    }
}

void cell_format_add(CellFormat format, double value, bool dates_from_1904, Text *out) {
    bool is_time = value >= 0 && value <= LAST_DAY;
    long long time_ms = is_time ? llround(value * DAY_S * 1000) : 0;
    if (format.kind == CELL_DATE && is_time) {
        add_date(time_ms, dates_from_1904, out);
    } else if (format.kind == CELL_HOURS_MINUTES && is_time && time_ms % 60000 == 0) {
        text_addf(out, "%lld:%02lld", time_ms / 3600000, time_ms / 60000 % 60);
    } else if (format.kind >= CELL_DURATION && is_time) {
        add_clock(time_ms, 1, out);
    } else if (value == floor(value) && fabs(value) < 1e18) {
        text_addf(out, "%0*lld", format.width, (long long)value);
    } else {
        text_addf(out, "%.15g", value);
    }
}
