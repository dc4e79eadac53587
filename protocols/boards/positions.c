#include "protocols/boards/positions.h"

#include "protocols/boards/notation.h"
#include "protocols/words.h"

/* Our own piles always have digits, as in "12|3|" and "2r1b||". */
bool position_is_foreign(const char *text) {
    return is_given(text) &&
           (strpbrk(text, "[(") || (strchr(text, '|') && !strpbrk(text, "0123456789"))) &&
           text_shows_piles(text);
}

static const char *position_of(const Reading *reading, const Draft *draft, bool is_goal) {
    for (size_t i = 0; i < draft->count; i++) {
        const char *text = is_goal ? draft->records[i]->goal : draft->records[i]->start;
        if (is_given(text)) {
            return text;
        }
    }
    return is_goal ? reading->settings->options.goal : reading->settings->options.start;
}

typedef struct {
    Reading *reading;
    Notation notation;
    ObjectSet objects;
} Translator;

static bool translate(Translator *translator, int line, const char **text) {
    Piles piles;
    if (!position_is_foreign(*text)) {
        return true;
    }
    if (!notation_read(&translator->notation, *text, &piles) ||
        (translator->objects && piles_objects(&piles) != translator->objects)) {
        return reading_problem(translator->reading, line,
                               "'%s' is not a board with the pegs and the objects of this problem",
                               words_excerpt(*text).text);
    }
    translator->objects = piles_objects(&piles);
    *text = piles_print(&piles, translator->objects, &translator->reading->arena);
    return true;
}

/* A flag is copied to the trial that needs it, since its numbers depend on the trial's balls. */
static void take_flag(const char *position, const char *flag, FlagUse *use, const char **own) {
    if (position == flag && position_is_foreign(flag)) {
        *own = flag;
        use->is_used = true;
    }
}

static bool translate_draft(Translator *translator, const Draft *draft) {
    Reading *reading = translator->reading;
    ImportSettings *settings = reading->settings;
    take_flag(position_of(reading, draft, false), settings->options.start, &settings->start_use,
              &draft->records[0]->start);
    take_flag(position_of(reading, draft, true), settings->options.goal, &settings->goal_use,
              &draft->records[0]->goal);
    translator->objects = 0;
    for (size_t i = 0; i < draft->count; i++) {
        Record *record = draft->records[i];
        if (!translate(translator, record->line, &record->start) ||
            !translate(translator, record->line, &record->goal)) {
            return false;
        }
    }
    for (size_t i = 0; translator->objects && i < draft->count; i++) {
        Record *record = draft->records[i];
        int object =
            is_given(record->disk) ? notation_find_object(&translator->notation, record->disk) : 0;
        object = translator->objects >> object & 1 ? object : 0;
        if (object) {
            record->disk =
                arena_format(&reading->arena, "%d", object_number(translator->objects, object));
        }
        notation_add_names(&translator->notation, reading, translator->objects, object, record);
    }
    return true;
}

bool drafts_settle_positions(Reading *reading, const Drafts *drafts) {
    BoardCells cells = {0};
    for (size_t d = 0; d < 2 * drafts->count; d++) {
        const Draft *draft = &drafts->items[d / 2];
        const char *text = position_of(reading, draft, d % 2);
        if (position_is_foreign(text) && !reading->has_weighed_flags) {
            ARRAY_PUSH(cells, (BoardCell){text, draft->records[0]->line, false});
        }
    }
    Translator translator = {.reading = reading};
    BoardHints hints = {.order = ORDER_BOTTOM_UP, .is_london = reading->names_balls};
    bool settled =
        cells.count == 0 || notation_work_out(&translator.notation, reading, &cells, hints);
    if (settled && cells.count > 0 && !reading->assumed_task) {
        reading->assumed_task = notation_task(&translator.notation, &reading->arena);
    }
    for (size_t d = 0; settled && cells.count > 0 && d < drafts->count; d++) {
        settled = translate_draft(&translator, &drafts->items[d]);
    }
    ARRAY_FREE(cells);
    return settled;
}
