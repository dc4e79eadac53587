#include "protocols/reading/times.h"

#include "protocols/protocol.h"
#include "protocols/table/number.h"
#include "protocols/words.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static const char DIGITS[] = "0123456789";

static const struct {
    const char *name, *meaning;
    const char *stems; /* of the names of columns that hold such times */
} TIMINGS[] = {
    [TIMING_UNSAID] = {"", "", ""},
    [TIMING_INTERVAL] = {"interval", "since the previous row",
                         "time t rt latency duration interval responsetime reactiontime movetime "
                         "movert movelatency moveduration timetaken imi zeit timer"},
    [TIMING_CUMULATIVE] = {"cumulative", "since the problem appeared",
                           "cum cumtime timecum cumrt rtcum cumulative cumulativetime "
                           "timecumulative cumulativert elapsed elapsedtime timeelapsed "
                           "timesincestart stopwatch"},
    [TIMING_CLOCK] = {"clock", "on a running clock",
                      "timestamp clock clocktime onset abstime datetime timeofday unixtime"},
};

bool timing_from_name(const char *name, Timing *timing) {
    for (*timing = TIMING_INTERVAL; *timing <= TIMING_CLOCK; (*timing)++) {
        if (words_include(TIMINGS[*timing].name, name)) {
            return true;
        }
    }
    return false;
}

const char *timing_meaning(Timing timing) {
    return TIMINGS[timing].meaning;
}

double time_unit_ms(const char *word) {
    if (words_include("ms msec msecs millis millisecond milliseconds", word)) {
        return 1;
    }
    if (words_include("s sec secs second seconds", word)) {
        return 1000;
    }
    return words_include("min mins minute minutes", word) ? 60 * 1000 : 0;
}

/* "times" and "RTs" are plurals; "time_s" and "timeS" are seconds. */
static bool ends_in_plural(const char *name) {
    size_t length = strlen(name);
    return length > 1 && isalpha((unsigned char)name[length - 2]) &&
           (name[length - 1] == 's' ||
            (name[length - 1] == 'S' && isupper((unsigned char)name[length - 2])));
}

/* Cuts the last word from "time_ms_cumulative". */
static bool cut_cumulative(Key *key) {
    char *ending = strstr(key->text, "cum");
    bool is_last = ending && ending > key->text && words_include("cum cumulative", ending);
    if (is_last) {
        *ending = '\0';
    }
    return is_last;
}

bool time_name_parse(const char *name, TimeName *meaning) {
    Key key = words_key(name);
    bool is_cumulative = cut_cumulative(&key);
    size_t length = strlen(key.text);
    for (size_t stem_length = length; stem_length > 0 && length < 40; stem_length--) {
        const char *unit = key.text + stem_length;
        unit += strncmp(unit, "in", 2) == 0 && unit[2] ? 2 : 0;
        Key stem = key;
        stem.text[stem_length] = '\0';
        for (Timing timing = TIMING_INTERVAL; timing <= TIMING_CLOCK; timing++) {
            if ((!*unit || time_unit_ms(unit) > 0) &&
                words_include(TIMINGS[timing].stems, stem.text)) {
                bool plural = strcmp(unit, "s") == 0 && ends_in_plural(name);
                *meaning = (TimeName){plural ? 0 : time_unit_ms(unit),
                                      is_cumulative ? TIMING_CUMULATIVE : timing,
                                      words_include("time t zeit timer", stem.text)};
                return true;
            }
        }
    }
    *meaning = (TimeName){time_unit_ms(key.text),
                          is_cumulative ? TIMING_CUMULATIVE : TIMING_INTERVAL, true};
    return length > 1 && meaning->unit_ms > 0 && meaning->unit_ms <= 1000;
}

double time_name_unit_ms(const char *name) {
    const char *last = NULL;
    for (const char *at = name; *at; at++) {
        last = at > name && isalpha((unsigned char)*at) && strchr(" _.([", at[-1]) ? at : last;
    }
    return last ? time_unit_ms(words_key(last).text) : 0;
}

/* The days from 1970 to a date that starts "2024-03-01", by the Julian day formula of Fliegel &
 * Van Flandern (1968). Any other date counts as 0, since 3/4 could be in March or in April; no
 * trial lasts a day, so the time of day serves. */
static double days_of(const char *date) {
    static const char SHAPE[] = "0000-00-00";
    for (size_t i = 0; i < strlen(SHAPE); i++) {
        if (SHAPE[i] == '0' ? !isdigit((unsigned char)date[i]) : date[i] != '-') {
            return 0;
        }
    }
    long month = strtol(date + 5, NULL, 10);
    long early = (month - 14) / 12;
    long year = strtol(date, NULL, 10) + early;
    long day = 1461 * (year + 4800) / 4 + 367 * (month - 2 - 12 * early) / 12 -
               3 * ((year + 4900) / 100) / 4 + strtol(date + 8, NULL, 10);
    return (double)(day - 2472663);
}

/* What stands before a time is a date if it has two numbers, as "Mar 4 2024" has. */
static bool is_date(const char *text, const char *end) {
    int numbers = 0;
    for (const char *at = text; at < end; at++) {
        numbers += isdigit((unsigned char)*at) && (at == text || !isdigit((unsigned char)at[-1]));
    }
    return numbers >= 2 && numbers <= 3 && strchr(" T_", end[-1]);
}

/* Reads "Z", "+01:00", "-0500", "UTC" or "GMT+0100 (CET)". */
static bool parse_zone(const char *text, double *minutes) {
    size_t letters = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZz");
    const char *at = text + letters;
    *minutes = 0;
    if ((*at == '+' || *at == '-') && strspn(at + 1, DIGITS) >= 2) {
        const char *rest = at + 3 + (at[3] == ':');
        bool has_minutes = strspn(rest, DIGITS) == 2;
        *minutes =
            (*at == '-' ? -1 : 1) * (60.0 * (10 * (at[1] - '0') + at[2] - '0') +
                                     (has_minutes ? 10 * (rest[0] - '0') + rest[1] - '0' : 0));
        at = rest + (has_minutes ? 2 : 0);
    }
    return letters <= 4 && (!*at || strncmp(at, " (", 2) == 0);
}

typedef struct {
    double parts[3]; /* as written: minutes and seconds, or hours, minutes and perhaps seconds */
    int count;
    const char *rest;
} ClockFace;

static bool parse_face(const char *at, ClockFace *face) {
    *face = (ClockFace){0};
    for (size_t digits = 0; face->count < 2 && (digits = strspn(at, DIGITS)) && at[digits] == ':';
         at += digits + 1) {
        face->parts[face->count++] = (double)strtol(at, NULL, 10);
    }
    if (face->count == 0 || strspn(at, DIGITS) != 2) {
        return false;
    }
    size_t decimals = at[2] == '.' || at[2] == ',' ? strspn(at + 3, DIGITS) : 0;
    double last = (double)strtol(at, NULL, 10);
    for (size_t i = 0; i < decimals; i++) {
        last += (at[3 + i] - '0') / pow(10, (double)i + 1);
    }
    face->parts[face->count++] = last;
    face->rest = at + (decimals ? 3 + decimals : 2);
    face->rest += strspn(face->rest, " ");
    return last < 60;
}

static bool parse_clock(TimeCells *cells, const char *text, double *time_ms) {
    const char *start = strchr(text, ':');
    while (start > text && isdigit((unsigned char)start[-1])) {
        start--;
    }
    ClockFace face;
    if ((start > text && !is_date(text, start)) || !parse_face(start, &face)) {
        return false;
    }
    bool is_pm = strncasecmp(face.rest, "pm", 2) == 0;
    bool has_half = is_pm || strncasecmp(face.rest, "am", 2) == 0;
    face.rest += has_half ? 2 + strspn(face.rest + 2, " ") : 0;
    bool has_hours = face.count == 3 || start > text || has_half;
    double zone_minutes = 0;
    if (*face.rest && !(has_hours && parse_zone(face.rest, &zone_minutes))) {
        return false;
    }
    double hours = !has_hours ? 0
                   : has_half ? fmod(face.parts[0], 12) + (is_pm ? 12 : 0)
                              : face.parts[0];
    double days = days_of(text);
    double minutes = (days * 24 + hours) * 60 + face.parts[has_hours] - zone_minutes;
    minutes = days == 0 && zone_minutes != 0 ? fmod(minutes + 24 * 60, 24 * 60) : minutes;
    *time_ms = minutes * 60 * 1000 + time_rounded(face.parts[has_hours + 1] * 1000);
    cells->with_colon++;
    cells->of_clock += start > text && days <= 0;
    cells->starts_late |= cells->read == 0 && hours >= 1;
    return true;
}

static bool is_missing_code(double value) {
    return value == -1 || value == -9 || value == -99 || value == -999 || value == -9999;
}

static bool refuse_time(const char *text, const char *cause, Error *error) {
    return error_set(error, ERROR_INPUT,
                     "the time '%s' is %s; if it marks a missing value, name it with --missing",
                     words_excerpt(text).text, cause);
}

bool time_parse(TimeCells *cells, const char *text, double *time_ms, Error *error) {
    static const double LONGEST_MS = 1e14; /* three thousand years, so that any date fits */
    static const double THREE_YEARS_MS = 1e11;
    *time_ms = NAN;
    if (words_mean_missing(text, cells->missing)) {
        return true;
    }
    Numeral numeral;
    double value = 0;
    double unit_ms = 1;
    if (!(strchr(text, ':') && parse_clock(cells, text, &value))) {
        if (!numeral_scan(text, &numeral) || (*numeral.unit && time_unit_ms(numeral.unit) == 0)) {
            return refuse_time(text, "not a number", error);
        }
        unit_ms = *numeral.unit ? time_unit_ms(numeral.unit) : cells->unit_ms;
        if (!numeral_value(&numeral, cells->decimal, &value)) {
            return refuse_time(text, "not a number", error);
        }
    }
    if (is_missing_code(value)) {
        cells->missing_codes++;
    } else if (value < 0) {
        cells->negative++;
    } else if (value * unit_ms > LONGEST_MS) {
        return refuse_time(text, "impossibly long", error);
    } else if (unit_ms == 0) {
        cells->lacked_unit = true;
    } else {
        *time_ms = unit_ms == 1 ? fabs(value) : time_rounded(fabs(value) * unit_ms);
        cells->read++;
        cells->of_clock += *time_ms > THREE_YEARS_MS;
    }
    return true;
}

bool times_are_of_clock(const TimeCells *cells) {
    return cells->read > 0 && (cells->of_clock >= cells->read ||
                               (cells->starts_late && cells->with_colon == cells->read));
}
