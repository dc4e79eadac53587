/* Finds a file's notation: the shape of its boards, then their objects, then their order, and last
 * which tower they are. */
#include "protocols/boards/notation.h"
#include "protocols/table/number.h"
#include "protocols/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Enough to tell the readings apart; any later board that does not fit is reported as it is read.
 */
enum { MOST_CELLS_TRIED = 3000 };

/* A ball has the same number in every file that has these. The first three are jsPsych's. */
static const char *const RANKED_NAMES[] = {"red r", "green g", "blue b",
                                           "small", "medium",  "large big"};

typedef struct {
    Notation *notation;
    Reading *reading;
    const BoardCells *cells;
    BoardHints hints;
    const Task *task; /* the user's, or null */

    int piles, slots[MOST_PILES], words; /* of the first board */
    bool is_nested, same_slots;
    bool has_blanks, repeats_zero, repeats_other;
    int most_distinct;
} Survey;

static size_t tried_count(const Survey *survey) {
    return survey->cells->count < MOST_CELLS_TRIED ? survey->cells->count : MOST_CELLS_TRIED;
}

/* ---- Shape ---- */

static int rank_of(const char *name) {
    int rank = 0;
    while (rank < (int)COUNT_OF(RANKED_NAMES) && !words_include(RANKED_NAMES[rank], name)) {
        rank++;
    }
    return rank;
}

static bool is_whole_word(const char *word) {
    return strlen(word) > 1 && (rank_of(word) < (int)COUNT_OF(RANKED_NAMES) || pegs_is_word(word) ||
                                board_word_is_blank(word));
}

static void survey_spacing(Survey *survey) {
    Notation *notation = survey->notation;
    notation->compact = !survey->hints.lists_disks;
    notation->framed = true;
    for (size_t c = 0; c < tried_count(survey); c++) {
        const char *text = survey->cells->items[c].text;
        Outline outline;
        if (outline_read(text, false, &outline)) {
            notation->compact &= !outline.is_spaced && !outline.is_nested;
            notation->framed &=
                *text == '|' && text[strlen(text) - 1] == '|' && outline.piles >= 5 &&
                !(survey->task && task_info(survey->task)->place_count == outline.piles);
            for (int i = 0; i < outline.count; i++) {
                notation->compact &= !is_whole_word(outline.words[i].text);
            }
        }
    }
}

static void survey_words(Survey *survey, const Outline *outline) {
    int zeros = 0;
    int distinct = 0;
    for (int i = 0; i < outline->count; i++) {
        const char *word = outline->words[i].text;
        bool is_zero = strcmp(word, "0") == 0;
        bool is_new = !is_zero && !board_word_is_blank(word);
        zeros += is_zero;
        survey->has_blanks |= !is_zero && !is_new;
        for (int j = 0; is_new && j < i; j++) {
            is_new = strcasecmp(word, outline->words[j].text) != 0;
            survey->repeats_other |= !is_new;
        }
        distinct += is_new;
    }
    survey->repeats_zero |= zeros > 1;
    survey->most_distinct = distinct > survey->most_distinct ? distinct : survey->most_distinct;
}

static void survey_shape(Survey *survey) {
    survey->same_slots = true;
    for (size_t c = 0; c < tried_count(survey); c++) {
        Outline outline;
        if (!outline_read(survey->cells->items[c].text, survey->notation->compact, &outline)) {
            continue;
        }
        int slots[MOST_PILES] = {0};
        for (int i = 0; i < outline.count; i++) {
            slots[outline.words[i].pile % MOST_PILES]++;
        }
        if (survey->words == 0) {
            survey->piles = outline.piles;
            survey->words = outline.count;
            survey->is_nested = outline.is_nested;
            memcpy(survey->slots, slots, sizeof slots);
        }
        survey->same_slots &= memcmp(survey->slots, slots, sizeof slots) == 0;
        survey_words(survey, &outline);
    }
}

/* In a flat list of slots no object comes twice; in one of pegs, few names come again and again. */
static void choose_kind(Survey *survey) {
    Notation *notation = survey->notation;
    bool wants_london =
        survey->hints.is_london || (survey->task && !task_info(survey->task)->lettered);
    bool has_empties = survey->repeats_zero || survey->has_blanks;
    notation->zero_is_object = !survey->repeats_zero && survey->piles && !survey->same_slots;
    notation->peg_count = survey->task ? task_info(survey->task)->place_count : 3;
    if (survey->piles) {
        notation->kind = BOARD_PILES;
        notation->peg_count = survey->piles - 2 * notation->framed;
        for (int peg = 0;
             survey->same_slots && has_empties && !notation->framed && peg < MOST_PILES; peg++) {
            notation->capacities[peg] = survey->slots[peg];
        }
    } else {
        bool are_slots = !survey->repeats_other && has_empties && survey->words >= 6 &&
                         survey->most_distinct >= 3;
        notation->kind =
            !survey->hints.lists_disks && (wants_london || are_slots) ? BOARD_SLOTS : BOARD_PEGS;
    }
}

/* ---- Objects and pegs ---- */

static int compare_names(const void *left, const void *right) {
    int first = 0;
    int second = 0;
    if (number_parse_whole(left, &first) && number_parse_whole(right, &second)) {
        return (first > second) - (first < second);
    }
    int order = rank_of(left) - rank_of(right);
    bool are_numbered = strpbrk(left, "0123456789") && strpbrk(right, "0123456789");
    order = order || !are_numbered ? order : (int)strlen(left) - (int)strlen(right);
    return order ? order : strcasecmp(left, right);
}

static void gather_names(Survey *survey) {
    Notation *notation = survey->notation;
    for (size_t c = 0; c < survey->cells->count; c++) {
        Outline outline;
        bool is_read = outline_read(survey->cells->items[c].text, notation->compact, &outline);
        for (int i = 0; is_read && i < outline.count && notation->name_count < TASK_MAX_OBJECTS;
             i++) {
            const char *word = outline.words[i].text;
            if (!notation_find_object(notation, word) &&
                (strcmp(word, "0") == 0 ? notation->zero_is_object : !board_word_is_blank(word))) {
                memcpy(notation->names[notation->name_count++], word, strlen(word) + 1);
                notation->has_own_names |= !isdigit((unsigned char)*word);
            }
        }
    }
    qsort(notation->names, (size_t)notation->name_count, sizeof *notation->names, compare_names);
}

static bool name_pegs(Survey *survey) {
    Notation *notation = survey->notation;
    Reading *reading = survey->reading;
    notation->peg_task =
        survey->task ? survey->task : task_cache_open(&reading->settings->tasks, "classic", NULL);
    if (survey->hints.pegs_from_one && reading->settings->pegs.count == 0) {
        notation->pegs = (PegNaming){reading, SCHEME_NUMBERS, 1};
        return true;
    }
    PegSurvey pegs = {0};
    for (size_t c = 0; c < tried_count(survey); c++) {
        const BoardCell *cell = &survey->cells->items[c];
        Outline outline;
        bool is_read = outline_read(cell->text, notation->compact, &outline);
        for (int i = 0; is_read && i < outline.count; i++) {
            peg_survey_add(&pegs, reading, notation->peg_task, outline.words[i].text, cell->line);
        }
    }
    return peg_naming_choose(reading, &pegs, &notation->pegs);
}

/* ---- Order ---- */

/* Counts the boards that can be read, and the changes that one click or move explains. */
static size_t score(const Survey *survey, const Notation *notation) {
    size_t explained = 0;
    Piles boards[2];
    bool was_read = false;
    for (size_t c = 0; c < tried_count(survey); c++) {
        const BoardCell *cell = &survey->cells->items[c];
        PileChange change;
        bool is_read = notation_read(notation, cell->text, &boards[c % 2]);
        explained += is_read + (is_read && was_read && cell->follows &&
                                piles_compare(&boards[(c + 1) % 2], &boards[c % 2], &change));
        was_read = is_read;
    }
    return explained;
}

/* The first board that two notations read differently, or null. */
static const BoardCell *first_difference(const Survey *survey, const Notation *one,
                                         const Notation *other) {
    for (size_t c = 0; c < tried_count(survey); c++) {
        const BoardCell *cell = &survey->cells->items[c];
        Piles first;
        Piles second;
        if (notation_read(one, cell->text, &first) && notation_read(other, cell->text, &second) &&
            !piles_equal(&first, &second)) {
            return cell;
        }
    }
    return NULL;
}

/* Takes the other notation if it explains more. Returns a board that is left in doubt, or null. */
static const BoardCell *prefer(const Survey *survey, const Notation *other) {
    size_t own = score(survey, survey->notation);
    size_t others = score(survey, other);
    if (others > own) {
        *survey->notation = *other;
    }
    return others == own ? first_difference(survey, survey->notation, other) : NULL;
}

/* Letters are our own notation, and numbered columns say which disk is which. */
static bool order_disks(Survey *survey) {
    Notation *notation = survey->notation;
    BoardOrder order = survey->hints.order;
    notation->largest_first = order == ORDER_LARGEST_FIRST;
    Notation other = *notation;
    other.largest_first = true;
    const BoardCell *doubtful = order >= ORDER_SMALLEST_FIRST ? NULL : prefer(survey, &other);
    reading_explain(survey->reading, "boards: the peg of each disk, %s first",
                    notation->largest_first ? "largest" : "smallest");
    return !doubtful || survey->hints.lists_disks || notation->pegs.scheme == SCHEME_OWN ||
           reading_problem(survey->reading, doubtful->line,
                           "'%s' could list the disks' pegs from either end; say which with "
                           "--boards smallest-first or --boards largest-first",
                           words_excerpt(doubtful->text).text);
}

/* Returns whether the boards leave the direction open. */
static bool order_piles(const Survey *survey) {
    BoardOrder order = survey->hints.order;
    survey->notation->top_first = order == ORDER_TOP_DOWN;
    Notation other = *survey->notation;
    other.top_first = true;
    return order != ORDER_TOP_DOWN && order != ORDER_BOTTOM_UP && prefer(survey, &other);
}

/* The ways to share the slots among the pegs: as in the task, falling, equal, and rising. */
static bool share_slots(const Survey *survey, int way, Notation *notation) {
    int total = 0;
    for (int peg = 0; peg < notation->peg_count; peg++) {
        int slope = (way - 2) * (peg - 1);
        notation->capacities[peg] = way > 0        ? survey->words / notation->peg_count + slope
                                    : survey->task ? task_info(survey->task)->places[peg].capacity
                                                   : 0;
        total += notation->capacities[peg] > 0 ? notation->capacities[peg] : MOST_BOARD_WORDS;
    }
    return total == survey->words;
}

static bool divide_slots(Survey *survey) {
    Notation *notation = survey->notation;
    Notation best = *notation;
    size_t best_score = 0;
    const BoardCell *doubtful = NULL;
    for (int way = 0; way <= 3; way++) {
        if (!share_slots(survey, way, notation)) {
            continue;
        }
        if (way == 0 || (survey->hints.has_shallice_pegs && survey->words == 6)) {
            return true;
        }
        order_piles(survey);
        size_t explained = score(survey, notation);
        doubtful = explained > best_score ? NULL
                   : explained == best_score && !doubtful
                       ? first_difference(survey, notation, &best)
                       : doubtful;
        best = explained > best_score ? *notation : best;
        best_score = explained > best_score ? explained : best_score;
    }
    *notation = best;
    const BoardCell *shown = doubtful ? doubtful : &survey->cells->items[0];
    return (best_score > 0 && !doubtful) ||
           reading_problem(
               survey->reading, shown->line,
               "it is not clear how the %d slots of '%s' are shared among the pegs; give "
               "--task london:capacities=A-B-C with the number on each",
               survey->words, words_excerpt(shown->text).text);
}

/* ---- The puzzle ---- */

typedef struct {
    size_t falling, rising; /* pairs of objects, one on the other */
} Stacking;

static Stacking survey_stacking(const Survey *survey) {
    Stacking stacking = {0};
    for (size_t c = 0; c < tried_count(survey); c++) {
        Piles piles;
        bool is_read = notation_read(survey->notation, survey->cells->items[c].text, &piles);
        for (int peg = 0; is_read && peg < piles.count; peg++) {
            for (int height = 1; height < piles.heights[peg]; height++) {
                *(piles.objects[peg][height] < piles.objects[peg][height - 1] ? &stacking.falling
                                                                              : &stacking.rising) +=
                    1;
            }
        }
    }
    return stacking;
}

static void reverse_names(Notation *notation) {
    for (int low = 0, high = notation->name_count - 1; low < high; low++, high--) {
        char name[BOARD_WORD_BYTES];
        memcpy(name, notation->names[low], sizeof name);
        memcpy(notation->names[low], notation->names[high], sizeof name);
        memcpy(notation->names[high], name, sizeof name);
    }
}

/* Piles that are always in order are disks. A few such boards may also be balls, and are taken so
 * where they look like the Tower of London's: in slots or between bars. */
static void choose_puzzle(Survey *survey, bool direction_is_open) {
    enum { CONVINCING_PAIRS = 30 };
    Notation *notation = survey->notation;
    Reading *reading = survey->reading;
    Stacking stacking = survey_stacking(survey);
    bool is_ordered = !stacking.falling != !stacking.rising;
    bool is_convincing =
        stacking.falling + stacking.rising >= CONVINCING_PAIRS || reading->settings->options.disks;
    bool looks_like_disks = survey->is_nested && !notation->capacities[0] && stacking.falling;
    notation->is_hanoi = survey->task ? task_info(survey->task)->lettered
                                      : !survey->hints.is_london && !notation->has_own_names &&
                                            is_ordered && (is_convincing || looks_like_disks);
    if (notation->is_hanoi && !survey->task) {
        reading_note(reading, "the piles are always in order, so this was taken for the Tower of "
                              "Hanoi; --task names another puzzle");
    }
    bool is_upside_down = notation->is_hanoi && stacking.rising > stacking.falling;
    if (is_upside_down && direction_is_open) {
        notation->top_first = true;
    } else if (is_upside_down) {
        reverse_names(notation);
        reading_note(reading, "the file numbers the disks from the largest; they are stored with "
                              "disk 1 the smallest");
    }
    if (direction_is_open && !notation->is_hanoi) {
        reading_note(reading, "the boards do not show which end of a pile is its top, so the last "
                              "was taken; if it is the first, give --boards top-down");
    }
    reading_explain(reading, "boards: each peg's %s, from the %s",
                    notation->capacities[0] ? "slots" : "pile",
                    notation->top_first ? "top down" : "bottom up");
}

bool notation_work_out(Notation *notation, Reading *reading, const BoardCells *cells,
                       BoardHints hints) {
    *notation = (Notation){.kind = BOARD_PILES};
    hints.order = reading->settings->order ? reading->settings->order : hints.order;
    Survey survey = {notation, reading, cells, hints, .task = reading->settings->task};
    survey_spacing(&survey);
    survey_shape(&survey);
    choose_kind(&survey);
    if (notation->peg_count > MOST_PILES || notation->peg_count < 2) {
        return reading_problem(reading, cells->items[0].line,
                               "a board has from 2 to %d pegs, and '%s' does not", MOST_PILES,
                               words_excerpt(cells->items[0].text).text);
    }
    if (notation->kind == BOARD_PEGS) {
        notation->is_hanoi = true;
        return name_pegs(&survey) && order_disks(&survey);
    }
    gather_names(&survey);
    if (notation->kind == BOARD_SLOTS && !divide_slots(&survey)) {
        return false;
    }
    choose_puzzle(&survey, order_piles(&survey));
    return true;
}
