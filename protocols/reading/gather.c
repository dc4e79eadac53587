/* Puts records in order. Move numbers are the only sign of a lost or doubled row, since what is
 * left may well be legal, so they must run without gaps. */
#include "protocols/limits.h"
#include "protocols/reading/draft.h"
#include "protocols/words.h"

#include <strings.h>

static int compare_ints(int first, int second) {
    return (first > second) - (first < second);
}

static int compare_trials(const Record *first, const Record *second) {
    int order = strcmp(first->subject, second->subject);
    order = order ? order : compare_ints(first->trial, second->trial);
    return order ? order : compare_ints(first->attempt, second->attempt);
}

/* Records lie in one array, so their addresses keep the file's order. */
static int compare_records(const void *left, const void *right) {
    const Record *first = *(Record *const *)left;
    const Record *second = *(Record *const *)right;
    int order = compare_trials(first, second);
    return order ? order : (first > second) - (first < second);
}

typedef struct {
    int number;
    Record *record;
} Placed;

static int compare_placed(const void *left, const void *right) {
    const Placed *first = left;
    const Placed *second = right;
    int order = compare_ints(first->number, second->number);
    return order ? order : (first->record > second->record) - (first->record < second->record);
}

/* A row without a number stays after the row that it follows in the file. */
static void order_by_number(Draft *draft) {
    Placed *placed = NEW_ARRAY(Placed, draft->count);
    int number = NO_NUMBER;
    for (size_t i = 0; i < draft->count; i++) {
        number = draft->records[i]->number == NO_NUMBER ? number : draft->records[i]->number;
        placed[i] = (Placed){number, draft->records[i]};
    }
    qsort(placed, draft->count, sizeof *placed, compare_placed);
    for (size_t i = 0; i < draft->count; i++) {
        draft->records[i] = placed[i].record;
    }
    free(placed);
}

/* Tools count on, count back or start again after an undo or a restart. Then only the order of
 * the file can be trusted. */
static void drop_unsound_numbers(Draft *draft) {
    bool steps_back = false;
    bool counts_on = true;
    int previous = NO_NUMBER;
    for (size_t i = 0; i < draft->count; i++) {
        const Record *record = draft->records[i];
        bool is_inner_restart = record->event == ROW_RESTART && i + 1 < draft->count;
        steps_back |= row_event_changes_board(record->event);
        if (record_has_move(record) || record->event == ROW_UNDO || record->event == ROW_REDO) {
            counts_on &= record->number > previous && record_has_move(record);
            previous = record->number;
        }
        counts_on &= !is_inner_restart;
    }
    for (size_t i = 0; steps_back && !counts_on && i < draft->count; i++) {
        draft->records[i]->number = NO_NUMBER;
    }
}

static void report_gap(Reading *reading, Draft *draft, const Record *record, int expected) {
    for (size_t i = 0; i < draft->count; i++) {
        draft->is_broken |= draft->records[i]->unreadable; /* the missing row may be that one */
    }
    if (!draft->is_broken) {
        reading_problem(
            reading, record->line,
            "move %d of trial %d of subject '%s' is missing, since this is move %d; if "
            "the numbers are wrong and the rows are in order, ignore them with --map move=",
            expected, record->trial, words_excerpt(record->subject).text, record->number);
    }
    draft->is_broken = true;
}

/* Numbers may start at 0 or 1, or go on from the previous trial's `last`. A row numbered 0 that
 * holds no move only shows the start. Returns this trial's last. */
static int renumber(Reading *reading, Draft *draft, int last) {
    int first = NO_NUMBER;
    int previous = NO_NUMBER;
    for (size_t i = 0; i < draft->count; i++) {
        Record *record = draft->records[i];
        if (record->number == 0 && !record_has_move(record)) {
            record->number = NO_NUMBER;
        }
        if (record->number == NO_NUMBER) {
            continue;
        }
        if (first == NO_NUMBER) {
            first = record->number;
            if (first > 1 && first != last + 1) {
                report_gap(reading, draft, record, 1);
            }
        } else if (record->number > previous + 1) {
            report_gap(reading, draft, record, previous + 1);
        }
        previous = record->number;
        record->number -= first - 1;
    }
    return previous;
}

static void take_start_from_first_board(const Draft *draft) {
    for (size_t i = 0; i < draft->count; i++) {
        if (is_given(draft->records[i]->start)) {
            return;
        }
    }
    draft->records[0]->start = draft->records[0]->before;
}

typedef struct {
    bool label, overridden;
} TaskNotes;

/* A study's own word in a `task` column is no error, but something that looks like a spec is. */
static bool open_named_task(Reading *reading, const Record *record, TaskNotes *noted,
                            const Task **task) {
    TaskCache *tasks = &reading->settings->tasks;
    Error error;
    if (tasks->tasks.count > LIMIT_TASKS) {
        return reading_problem(reading, record->line, "there are more tasks than the limit of %d",
                               LIMIT_TASKS);
    }
    *task = task_cache_open(tasks, record->task, &error);
    if (!*task && (!record->task_is_label || *record->task == '{' || strchr(record->task, '='))) {
        return reading_fail(reading, record->line, &error);
    }
    if (!*task && !noted->label && !reading->settings->task) {
        noted->label = true;
        reading_note(reading,
                     "'%s' in the task column is not one of Subtower's tasks, so the puzzle was "
                     "taken from the states; --task names another",
                     words_excerpt(record->task).text);
    }
    return true;
}

static void find_task(Reading *reading, Draft *draft, TaskNotes *noted) {
    ImportSettings *settings = reading->settings;
    const Record *naming = NULL;
    const char *start = NULL;
    for (size_t i = 0; i < draft->count; i++) {
        const Record *record = draft->records[i];
        start = is_given(start) ? start : record->start;
        if (!is_given(record->task)) {
            continue;
        }
        naming = naming ? naming : record;
        if (strcasecmp(record->task, naming->task) != 0) {
            reading_problem(reading, record->line,
                            "the task differs from that on line %d, in the same trial",
                            naming->line);
            return;
        }
    }
    const Task *named = NULL;
    if (naming && !open_named_task(reading, naming, noted, &named)) {
        return;
    }
    if (named && settings->task && named != settings->task && !noted->overridden) {
        noted->overridden = true;
        reading_note(reading, "--task overrides the file's own task, %s", task_info(named)->name);
    }
    draft->task = settings->task ? settings->task : named;
    draft->task_is_assumed = !draft->task;
    if (!draft->task && reading->assumed_task) {
        draft->task = task_cache_open(&settings->tasks, reading->assumed_task, NULL);
    }
    if (!draft->task) {
        start = is_given(start) ? start : settings->options.start;
        draft->task = task_cache_implied(&settings->tasks, start ? start : "");
    }
}

void drafts_find_tasks(Reading *reading, const Drafts *drafts) {
    TaskNotes noted = {0};
    for (size_t d = 0; d < drafts->count; d++) {
        find_task(reading, &drafts->items[d], &noted);
    }
}

Drafts drafts_gather(Reading *reading) {
    size_t count = reading->records.count;
    Record **records = ARENA_ARRAY(&reading->arena, Record *, count);
    for (size_t i = 0; i < count; i++) {
        records[i] = &reading->records.items[i];
    }
    qsort(records, count, sizeof *records, compare_records);
    Drafts drafts = {0};
    int last_number = NO_NUMBER;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_trials(records[first], records[end]) == 0) {
            end++;
        }
        Draft draft = {.records = records + first, .count = end - first};
        drop_unsound_numbers(&draft);
        order_by_number(&draft);
        take_start_from_first_board(&draft);
        last_number = renumber(reading, &draft, last_number);
        ARRAY_PUSH(drafts, draft);
    }
    return drafts;
}
