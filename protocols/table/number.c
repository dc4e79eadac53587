#include "protocols/table/number.h"

#include "protocols/words.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

/* Reads one character as ASCII: a full-width digit as a digit, any space or apostrophe that may
 * group thousands as a space, and a minus sign as a hyphen. */
static char next_plain(const char **text) {
    static const struct {
        const char *bytes;
        char plain;
    } SPELLINGS[] = {{"\u00A0", ' '}, {"\u202F", ' '}, {"\u2009", ' '}, {"\u2019", ' '},
                     {"\u2212", '-'}, {"\uFF0E", '.'}, {"\uFF0C", ','}};
    const unsigned char *at = (const unsigned char *)*text;
    if (at[0] == 0xEF && at[1] == 0xBC && at[2] >= 0x90 && at[2] <= 0x99) {
        *text += 3;
        return (char)('0' + at[2] - 0x90);
    }
    for (size_t i = 0; *at >= 0x80 && i < COUNT_OF(SPELLINGS); i++) {
        if (strncmp(*text, SPELLINGS[i].bytes, strlen(SPELLINGS[i].bytes)) == 0) {
            *text += strlen(SPELLINGS[i].bytes);
            return SPELLINGS[i].plain;
        }
    }
    (*text)++;
    return *at == '\'' ? ' ' : (char)*at;
}

static size_t exponent_length(const char *text) {
    size_t sign = tolower((unsigned char)*text) == 'e' && (text[1] == '+' || text[1] == '-');
    size_t digits = tolower((unsigned char)*text) == 'e' ? strspn(text + 1 + sign, DIGITS) : 0;
    return digits ? 1 + sign + digits : 0;
}

bool numeral_scan(const char *text, Numeral *numeral) {
    char plain[sizeof numeral->digits] = {0};
    for (size_t length = 0; *text; length++) {
        if (length + 1 == sizeof plain) {
            return false;
        }
        plain[length] = next_plain(&text);
    }
    *numeral = (Numeral){0};
    char *out = numeral->digits;
    const char *at = plain;
    if (*at == '-' || *at == '+') {
        *out++ = *at++;
    }
    for (; (*at && strchr("0123456789.,", *at)) || (*at == ' ' && strspn(at + 1, DIGITS) == 3);
         at++) {
        if (*at != ' ') {
            *out++ = *at;
        }
    }
    if (!strpbrk(numeral->digits, DIGITS)) {
        return false;
    }
    memcpy(out, at, exponent_length(at));
    at += exponent_length(at);
    at += strspn(at, " ");
    for (size_t i = 0; isalpha((unsigned char)*at) && i + 1 < sizeof numeral->unit; i++) {
        numeral->unit[i] = (char)tolower((unsigned char)*at++);
    }
    return !*at;
}

static char other_mark(char mark) {
    return mark == '.' ? ',' : '.';
}

/* The decimal mark that a numeral shows, or 0 if it has no mark. */
static char shown_decimal(const Numeral *numeral, bool *doubtful) {
    const char *digits = numeral->digits + strspn(numeral->digits, "+-");
    const char *first = strpbrk(digits, ".,");
    const char *last = first;
    for (const char *at = first; at; at = strpbrk(at + 1, ".,")) {
        last = at;
    }
    *doubtful = first && first == last && first > digits && first - digits <= 3 && *digits != '0' &&
                strspn(first + 1, DIGITS) == 3 && !first[4];
    if (!first) {
        return 0;
    }
    return first != last && *first == *last ? other_mark(*last) : *last;
}

bool numeral_value(const Numeral *numeral, char decimal, double *value) {
    bool doubtful = false;
    if (!decimal) {
        decimal = shown_decimal(numeral, &doubtful);
    }
    char plain[sizeof numeral->digits] = {0};
    size_t length = 0;
    bool in_fraction = false;
    for (const char *at = numeral->digits; *at; at++) {
        if (*at == decimal) {
            plain[length++] = '.';
            in_fraction = true;
        } else if (*at != '.' && *at != ',') {
            plain[length++] = *at;
        } else if (in_fraction || length == 0 || *plain == '0' || strspn(at + 1, DIGITS) != 3) {
            return false;
        }
    }
    char *end = NULL;
    *value = strtod(plain, &end);
    return !*end && isfinite(*value);
}

bool number_parse_whole(const char *text, int *value) {
    size_t length = strspn(text, DIGITS);
    if (length > 0 && length < 10 && !text[length]) {
        *value = (int)strtol(text, NULL, 10);
        return true;
    }
    Numeral numeral;
    double number = 0;
    if (!numeral_scan(text, &numeral) || *numeral.unit || !numeral_value(&numeral, 0, &number) ||
        number != floor(number) || fabs(number) >= INT_MAX) {
        return false;
    }
    *value = (int)number;
    return true;
}

/* What a column's cells say about its decimal mark. */
typedef struct {
    bool point, comma;            /* some cell can only be read with that decimal mark */
    bool whole;                   /* some cell has no mark */
    const DataTableRow *doubtful; /* the first row that can be read in two ways */
    char doubtful_mark;
} DecimalClues;

static DecimalClues gather_clues(const DataTable *table, int column) {
    DecimalClues clues = {0};
    for (size_t r = 0; r < table->rows.count; r++) {
        Numeral numeral;
        bool doubtful = false;
        double value = 0;
        if (!numeral_scan(table->rows.items[r].cells[column], &numeral)) {
            continue;
        }
        char mark = shown_decimal(&numeral, &doubtful);
        if (doubtful && !clues.doubtful) {
            clues.doubtful = &table->rows.items[r];
            clues.doubtful_mark = mark;
        }
        bool certain = mark && !doubtful && numeral_value(&numeral, mark, &value);
        clues.point |= certain && mark == '.';
        clues.comma |= certain && mark == ',';
        clues.whole |= !mark;
    }
    return clues;
}

/* For a column in which every mark is doubtful. Returns 0 if the doubt remains. Semicolons are
 * what spreadsheets write where the decimal mark is a comma. */
static char customary_decimal(char separator, const DecimalClues *clues, Magnitude magnitude) {
    if (clues->doubtful_mark == '.') {
        bool may_group = separator == ';' ? clues->whole || magnitude == MAGNITUDE_LARGE
                                          : separator == '\t' && magnitude == MAGNITUDE_LARGE;
        return may_group ? 0 : '.';
    }
    if (magnitude == MAGNITUDE_LARGE) {
        return separator == ',' ? '.' : 0;
    }
    return separator == ';' ? ',' : 0;
}

bool number_find_decimal(const DataTable *table, int column, Magnitude magnitude, char *decimal,
                         Error *error) {
    /* A workbook's number cells come with a point, whatever the user says of its text cells. */
    *decimal = table->sheet && table->decimal == ',' ? 0 : table->decimal;
    if (table->decimal || magnitude == MAGNITUDE_SMALL) {
        return true;
    }
    DecimalClues clues = gather_clues(table, column);
    if (!clues.doubtful) {
        return true;
    }
    if (clues.point != clues.comma) {
        *decimal = clues.point ? '.' : ',';
    } else if (!clues.point) {
        *decimal = customary_decimal(table->separator, &clues, magnitude);
    }
    return *decimal ||
           error_at(error, ERROR_INPUT, table->file, clues.doubtful->line, 0,
                    "in '%s' (column '%s') the mark could start decimals or group thousands; say "
                    "which mark is the decimal one with --decimal point or --decimal comma",
                    words_excerpt(clues.doubtful->cells[column]).text,
                    words_excerpt(table->names[column]).text);
}

bool data_table_numbers(const DataTable *table, int column, double *values, Error *error) {
    char decimal = 0;
    if (!number_find_decimal(table, column, MAGNITUDE_UNKNOWN, &decimal, error)) {
        return false;
    }
    Numeral first = {0};
    for (size_t r = 0; r < table->rows.count; r++) {
        const char *cell = table->rows.items[r].cells[column];
        values[r] = NAN;
        if (data_table_is_missing(table, cell)) {
            continue;
        }
        Numeral numeral;
        bool valid = numeral_scan(cell, &numeral) && numeral_value(&numeral, decimal, &values[r]);
        if (valid && !*first.digits) {
            first = numeral;
        }
        if (!valid || strcmp(numeral.unit, first.unit) != 0) {
            return error_at(error, ERROR_INPUT, table->file, table->rows.items[r].line, 0,
                            "'%s' in column '%s' is not a number%s; if it marks a missing value, "
                            "name it with --missing",
                            words_excerpt(cell).text, words_excerpt(table->names[column]).text,
                            valid ? " in the unit of those above it" : "");
        }
    }
    return true;
}
