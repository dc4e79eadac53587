#include "protocols/formats/board_columns.h"

#include "protocols/boards/notation.h"
#include "protocols/words.h"

#include <ctype.h>
#include <string.h>

/* Removes the first of the words that the key holds, and returns whether there was one. */
static bool cut_word(Key *key, const char *const *words) {
    for (; *words; words++) {
        char *at = strstr(key->text, *words);
        if (at) {
            memmove(at, at + strlen(*words), strlen(at + strlen(*words)) + 1);
            return true;
        }
    }
    return false;
}

/* What is left of "Disk 2 position" or "peg_b" once its nouns are gone gives its place. */
static int place_in_series(const char *rest) {
    static const char *const SIDES[] = {"left", "middle mid centre center", "right"};
    for (int i = 0; i < (int)COUNT_OF(SIDES); i++) {
        if (words_include(SIDES[i], rest)) {
            return i;
        }
    }
    if (*rest && strlen(rest) < 4 && !rest[strspn(rest, "0123456789")]) {
        return (int)strtol(rest, NULL, 10);
    }
    return *rest >= 'a' && *rest < 'a' + MOST_PILES && !rest[1] ? *rest - 'a' : -1;
}

typedef struct {
    uint32_t column;
    int place;
    SeriesKind kind;
} Member;

static bool parse_member(const char *name, Role role, Member *member) {
    static const char *const GOALS[] = {"goal", "target", NULL};
    static const char *const STARTS[] = {"start", "initial", "init", NULL};
    static const char *const DISKS[] = {"disk", "disc", "ring", NULL};
    static const char *const PEGS[] = {"peg", "rod", "pole", "tower", "stack", "pile", NULL};
    static const char *const SLOTS[] = {"slot", NULL};
    static const char *const FILLERS[] = {"position", "location", "contents", "state", "current",
                                          "pos",      "loc",      "of",       "on",    NULL};
    Key key = words_key(name);
    Role own = cut_word(&key, GOALS) ? ROLE_GOAL : cut_word(&key, STARTS) ? ROLE_START : ROLE_BOARD;
    bool is_disk = cut_word(&key, DISKS);
    bool is_peg = cut_word(&key, PEGS);
    bool is_slot = cut_word(&key, SLOTS);
    while (cut_word(&key, FILLERS)) {
    }
    member->place = place_in_series(key.text);
    /* In peg1_pos2 there are two numbers. */
    member->kind = is_slot || (is_peg && !is_disk && member->place > 9) ? SERIES_OF_SLOTS
                   : is_disk                                            ? SERIES_OF_DISKS
                                                                        : SERIES_OF_PEGS;
    return own == role && (is_disk || is_peg || is_slot) && member->place >= 0;
}

static int compare_members(const void *left, const void *right) {
    return ((const Member *)left)->place - ((const Member *)right)->place;
}

Series series_find(const DataTable *table, Role role) {
    ARRAY(Member) members = {0};
    for (uint32_t i = 0; i < table->column_count; i++) {
        Member member = {.column = i};
        if (parse_member(table->names[i], role, &member) &&
            (members.count == 0 || member.kind == members.items[0].kind)) {
            ARRAY_PUSH(members, member);
        }
    }
    Series series = {.kind = members.count ? members.items[0].kind : SERIES_OF_DISKS};
    if (members.count >= (series.kind == SERIES_OF_DISKS ? 2U : 3U)) {
        qsort(members.items, members.count, sizeof(Member), compare_members);
        for (size_t i = 0; i < members.count; i++) {
            ARRAY_PUSH(series.columns, members.items[i].column);
        }
    }
    ARRAY_FREE(members);
    return series;
}

/* Disks share pegs, so their columns often agree. No two pegs hold the same pile, and some are
 * empty. */
static SeriesKind kind_by_content(const DataTable *table, const IndexList *columns) {
    for (size_t r = 0; r < table->rows.count; r++) {
        const char *const *cells = table->rows.items[r].cells;
        for (size_t i = 1; i < columns->count; i++) {
            const char *cell = cells[columns->items[i]];
            if (!data_table_is_missing(table, cell) && strpbrk(cell, "[(") == NULL &&
                strcmp(cell, "0") != 0 && strcmp(cell, cells[columns->items[i - 1]]) == 0) {
                return SERIES_OF_DISKS;
            }
        }
    }
    return columns->count < 3   ? SERIES_OF_DISKS
           : columns->count < 6 ? SERIES_OF_PEGS
                                : SERIES_OF_SLOTS;
}

bool series_from_mapping(Reading *reading, const DataTable *table, const char *mapped,
                         Series *series) {
    bool found = mapping_find_columns(reading, table, mapped, &series->columns);
    series->kind = kind_by_content(table, &series->columns);
    return found;
}

const char *series_text(const Series *series, const DataTable *table, const DataTableRow *row,
                        Arena *arena) {
    Text text = {0};
    size_t filled_length = 0;
    for (size_t i = 0; i < series->columns.count; i++) {
        const char *cell = row->cells[series->columns.items[i]];
        bool is_missing = data_table_is_missing(table, cell);
        bool is_pile = series->kind == SERIES_OF_PEGS;
        text_add(&text, i == 0 ? "" : is_pile ? "|" : ",");
        for (const char *at = is_missing ? (is_pile ? "" : "-") : cell; *at; at++) {
            bool is_dropped = is_pile ? strchr("[]()", *at) != NULL : *at == ' ';
            text_add_bytes(&text, is_pile && strchr("|/;", *at) ? "," : at, !is_dropped);
        }
        /* The columns of disks that a smaller problem does not have are empty. */
        filled_length = is_missing && (filled_length == 0 || series->kind == SERIES_OF_DISKS)
                            ? filled_length
                            : text.length;
    }
    text_truncate(&text, filled_length);
    return arena_take_text(arena, &text);
}

static const char *first_value(const DataTable *table, int column) {
    for (size_t r = 0; r < table->rows.count; r++) {
        if (!data_table_is_missing(table, table->rows.items[r].cells[column])) {
            return table->rows.items[r].cells[column];
        }
    }
    return "";
}

int column_of_earlier_boards(const DataTable *table) {
    for (int i = 0; i < (int)table->column_count; i++) {
        if (words_include(
                "before statebefore boardbefore fromstate previousstate prevstate oldstate",
                words_key(table->names[i]).text)) {
            return i;
        }
    }
    return NO_COLUMN;
}

int column_of_piles(const DataTable *table, const bool *taken) {
    int known[] = {role_find(ROLE_START, table, NULL).column,
                   role_find(ROLE_GOAL, table, NULL).column, column_of_earlier_boards(table)};
    int found = NO_COLUMN;
    for (int i = 0; i < (int)table->column_count; i++) {
        Key key = words_key(table->names[i]);
        bool is_summary =
            strstr(key.text, "final") || strstr(key.text, "start") || strstr(key.text, "end");
        if (i != known[0] && i != known[1] && i != known[2] && !is_summary &&
            !(taken && taken[i]) && text_shows_piles(first_value(table, i))) {
            if (found != NO_COLUMN) {
                return NO_COLUMN;
            }
            found = i;
        }
    }
    return found;
}
