/* Reading a board once the notation is known. survey.c finds the notation. */
#include "protocols/boards/notation.h"

#include <string.h>
#include <strings.h>

int notation_find_object(const Notation *notation, const char *name) {
    for (int i = 0; i < notation->name_count; i++) {
        if (strcasecmp(name, notation->names[i]) == 0) {
            return i + 1;
        }
    }
    return 0;
}

static bool is_empty_slot(const Notation *notation, const char *word) {
    return strcmp(word, "0") == 0 ? !notation->zero_is_object : board_word_is_blank(word);
}

/* Nothing may float above an empty slot. */
static bool read_pile(const Notation *notation, const BoardWord *words, int count, int peg,
                      Piles *piles) {
    bool has_gap = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[notation->top_first ? count - 1 - i : i].text;
        if (is_empty_slot(notation, word)) {
            has_gap = true;
        } else if (has_gap || !piles_push(piles, peg, notation_find_object(notation, word))) {
            return false;
        }
    }
    return true;
}

static bool read_piles(const Notation *notation, const Outline *outline, Piles *piles) {
    int first = 0;
    for (int peg = 0; peg < notation->peg_count; peg++) {
        int end = first + (outline->piles ? 0 : notation->capacities[peg]);
        while (outline->piles && end < outline->count &&
               outline->words[end].pile == peg + notation->framed) {
            end++;
        }
        if (end > outline->count ||
            !read_pile(notation, outline->words + first, end - first, peg, piles)) {
            return false;
        }
        first = end;
    }
    return first == outline->count &&
           (!outline->piles || outline->piles == notation->peg_count + 2 * notation->framed);
}

/* A disk that is on no peg is in the hand. */
static bool read_pegs(const Notation *notation, const Outline *outline, Piles *piles) {
    bool valid = outline->piles == 0;
    for (int disk = outline->count; valid && disk > 0; disk--) {
        const char *word =
            outline->words[notation->largest_first ? outline->count - disk : disk - 1].text;
        int peg = peg_naming_find(&notation->pegs, notation->peg_task, word);
        valid = peg == NO_PLACE ? strcmp(word, "0") == 0 || board_word_is_blank(word)
                                : piles_push(piles, peg, disk);
    }
    return valid;
}

bool notation_read(const Notation *notation, const char *text, Piles *piles) {
    Outline outline;
    piles->count = notation->peg_count;
    memset(piles->heights, 0, sizeof piles->heights);
    return outline_read(text, notation->compact, &outline) &&
           (notation->kind == BOARD_PEGS ? read_pegs : read_piles)(notation, &outline, piles);
}

void notation_add_names(const Notation *notation, Reading *reading, ObjectSet objects, int moved,
                        Record *record) {
    if (!notation->has_own_names) {
        return;
    }
    Text names = {0};
    for (int object = 1; object <= notation->name_count; object++) {
        if (objects >> object & 1) {
            text_addf(&names, "%s%d=%s", names.length ? " " : "", object_number(objects, object),
                      notation->names[object - 1]);
        }
    }
    if (moved) {
        reading_add_field(reading, record, FIELD_BALL,
                          arena_string(&reading->arena, notation->names[moved - 1]));
    }
    reading_add_field(reading, record, FIELD_BALL_NAMES, arena_take_text(&reading->arena, &names));
}

const char *notation_task(const Notation *notation, Arena *arena) {
    if (notation->is_hanoi) {
        return notation->peg_count == 3
                   ? "classic"
                   : arena_format(arena, "multi-peg:pegs=%d", notation->peg_count);
    }
    return notation->capacities[0] ? london_task(notation->capacities, notation->peg_count, arena)
                                   : NULL;
}

bool text_shows_piles(const char *text) {
    Outline outline;
    return strpbrk(text, "[({|") && outline_read(text, false, &outline) && outline.piles >= 3 &&
           outline.piles <= MOST_PILES && outline.count > 0;
}
