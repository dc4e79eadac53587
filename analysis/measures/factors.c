/* Every factor has a code for each slot. A trial takes one slot, and each of its moves another.
 * While protocols are read a code stands for a distinct value; at the end, for a level. */
#include "analysis/measures/factors.h"

#include "base/string_map.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* A number with more values than this is cut into PARTS of about equal size. */
enum { MOST_NUMBERS = 8, PARTS = 3 };

enum { DERIVED_SIZE, DERIVED_OPTIMUM, DERIVED_TRIAL, DERIVED_COUNT };
static const char *const DERIVED[DERIVED_COUNT] = {FACTOR_SIZE, "optimum", "trial"};

typedef struct {
    const char *text;
    double number;
    int code;
    size_t uses;
} ColumnValue;

typedef struct {
    StudyFactor factor;
    StringMap code_of;
    ARRAY(ColumnValue) values;
    ARRAY(int) codes;
    bool varies_early; /* within the first subject, so that the order of values is the study's */
} FactorColumn;

struct Factors {
    ARRAY(FactorColumn) columns; /* the derived ones come last */
    StringMap first_slot;        /* by subject, then a line break and the trial's number */
    size_t slot_count;
    Arena arena;
};

static FactorColumn *find_column(const Factors *factors, const char *name) {
    for (size_t i = 0; i < factors->columns.count; i++) {
        if (strcasecmp(factors->columns.items[i].factor.name, name) == 0) {
            return &factors->columns.items[i];
        }
    }
    return NULL;
}

static void add_column(Factors *factors, const char *name) {
    ARRAY_PUSH(factors->columns,
               (FactorColumn){.factor.name = arena_string(&factors->arena, name)});
}

static bool list_columns(Factors *factors, Store *store, Error *error) {
    DatasetList datasets = {0};
    bool listed = store_list_datasets(store, &datasets, error);
    add_column(factors, FIELD_CONDITION);
    for (size_t d = 0; listed && d < datasets.count; d++) {
        for (size_t c = 0; c < datasets.items[d].column_count; c++) {
            const char *name = datasets.items[d].columns[c];
            if (!find_column(factors, name) && strcmp(name, FIELD_UTTERANCE) != 0) {
                add_column(factors, name);
            }
        }
    }
    for (size_t i = 0; i < DERIVED_COUNT; i++) {
        add_column(factors, DERIVED[i]);
    }
    dataset_list_free(&datasets);
    return listed;
}

/* ---- Reading values ---- */

static int encode(Factors *factors, FactorColumn *column, const char *text) {
    size_t code = column->values.count;
    if (!text || strcmp(text, "NA") == 0) {
        return NO_LEVEL;
    }
    if (!string_map_get(&column->code_of, text, &code)) {
        char *end;
        double number = strtod(text, &end);
        string_map_put(&column->code_of, text, code);
        ARRAY_PUSH(column->values, (ColumnValue){arena_string(&factors->arena, text),
                                                 *end ? NAN : number, .code = (int)code});
    }
    column->values.items[code].uses++;
    return (int)code;
}

static const char *field_in_any_case(const Step *step, const char *name) {
    for (size_t i = 0; i < step->field_count; i++) {
        if (strcasecmp(step->fields[i].name, name) == 0) {
            return step->fields[i].value;
        }
    }
    return NULL;
}

static void add_for_trial(FactorColumn *column, int code, size_t moves) {
    for (size_t i = 0; i <= moves; i++) {
        ARRAY_PUSH(column->codes, code);
    }
}

/* A value that is given on a trial's first row alone holds for the trial. */
static void read_stored(Factors *factors, FactorColumn *column, const Trial *trial) {
    const char *name = column->factor.name;
    const Step *opening = trial->moves.count ? trial->moves.items : trial->asides.items;
    const char *first = opening ? field_in_any_case(opening, name) : NULL;
    size_t given = 0, alike = 0;
    for (size_t m = 1; m < trial->moves.count; m++) {
        const char *value = field_in_any_case(&trial->moves.items[m], name);
        given += value != NULL;
        alike += value && first && strcmp(value, first) == 0;
    }
    if (given == 0 || alike + 1 == trial->moves.count) {
        add_for_trial(column, encode(factors, column, first), trial->moves.count);
        return;
    }
    column->factor.by_move = true;
    ARRAY_PUSH(column->codes, NO_LEVEL - 1);
    for (size_t m = 0; m < trial->moves.count; m++) {
        int code = encode(factors, column, field_in_any_case(&trial->moves.items[m], name));
        ARRAY_PUSH(column->codes, code);
    }
}

static char *trial_key(const char *subject, int number) {
    return string_format("%s\n%d", subject, number);
}

static void read_trial(Factors *factors, const char *subject, const Trial *trial, int64_t optimum) {
    const int64_t derived[DERIVED_COUNT] = {trial->start.object_count, optimum, trial->number};
    size_t stored = factors->columns.count - DERIVED_COUNT;
    for (size_t i = 0; i < stored; i++) {
        read_stored(factors, &factors->columns.items[i], trial);
    }
    for (size_t i = 0; i < DERIVED_COUNT; i++) {
        FactorColumn *column = &factors->columns.items[stored + i];
        char text[24];
        snprintf(text, sizeof text, "%lld", (long long)derived[i]);
        add_for_trial(column, encode(factors, column, derived[i] < 0 ? NULL : text),
                      trial->moves.count);
    }
    char *key = trial_key(subject, trial->number);
    string_map_put(&factors->first_slot, key, factors->slot_count);
    free(key);
    factors->slot_count += 1 + trial->moves.count;
}

static bool read_subject(Factors *factors, Store *store, const SubjectMeasures *subject,
                         Error *error) {
    Protocol protocol = {0};
    bool is_first = factors->slot_count == 0;
    if (!store_load_subject(store, subject->fit->replay->subject, &protocol, error)) {
        return false;
    }
    for (size_t t = 0; t < subject->trial_count; t++) {
        const ReplayTrial *replayed = subject->trials[t].trial;
        const Trial *trial = protocol_find_trial(&protocol, replayed->number);
        if (trial && trial->moves.count == replayed->move_count) {
            read_trial(factors, protocol.subject, trial, replayed->optimal_moves);
        }
    }
    for (size_t i = 0; is_first && i < factors->columns.count; i++) {
        factors->columns.items[i].varies_early = factors->columns.items[i].values.count > 1;
    }
    protocol_free(&protocol);
    return true;
}

/* ---- From values to levels ---- */

static int by_number(const void *first, const void *second) {
    const ColumnValue *a = first, *b = second;
    return a->number != b->number ? (a->number > b->number) - (a->number < b->number)
                                  : a->code - b->code;
}

static int by_text(const void *first, const void *second) {
    return strcmp(((const ColumnValue *)first)->text, ((const ColumnValue *)second)->text);
}

/* Sorts the values, and returns the level of each code. */
static int *make_levels(FactorColumn *column, Arena *arena) {
    StudyFactor *factor = &column->factor;
    ColumnValue *values = column->values.items;
    size_t count = column->values.count, uses = 0, seen = 0, last_part = PARTS;
    bool numeric = true;
    for (size_t i = 0; i < count; i++) {
        numeric = numeric && isfinite(values[i].number);
        uses += values[i].uses;
    }
    if (count && (numeric || !column->varies_early || count > MOST_NUMBERS)) {
        qsort(values, count, sizeof *values, numeric ? by_number : by_text);
    }
    int *level_of = NEW_ARRAY(int, count);
    factor->levels = ARENA_ARRAY(arena, FactorLevel, count + 1);
    for (size_t i = 0; i < count; seen += values[i++].uses) {
        size_t part = PARTS * (2 * seen + values[i].uses) / (2 * uses);
        if (i > 0 && numeric && values[i].number == values[i - 1].number) {
            part = last_part;
        } else if (numeric && count > MOST_NUMBERS && part == last_part) {
            factor->levels[factor->level_count - 1].up_to = values[i].text;
        } else {
            factor->levels[factor->level_count++].value = values[i].text;
        }
        last_part = part;
        level_of[values[i].code] = (int)factor->level_count - 1;
    }
    return level_of;
}

/* Where a column only marks some rows, or is the condition, the other rows are a level too. */
static void finish_column(FactorColumn *column, Arena *arena) {
    StudyFactor *factor = &column->factor;
    int *level_of = make_levels(column, arena), empty = (int)factor->level_count;
    bool empty_counts = empty == 1 || (empty > 0 && strcmp(factor->name, FIELD_CONDITION) == 0);
    factor->codes = column->codes.items;
    for (size_t i = 0; i < column->codes.count; i++) {
        int *code = &factor->codes[i];
        if (*code == NO_LEVEL && empty_counts) {
            factor->levels[empty].value = "";
            factor->level_count = (size_t)empty + 1;
            *code = empty;
        } else {
            *code = *code < 0 ? NO_LEVEL : level_of[*code];
        }
    }
    free(level_of);
    ARRAY_FREE(column->values);
    string_map_free(&column->code_of);
}

Factors *factors_load(Store *store, const Cohort *cohort, Error *error) {
    Factors *factors = NEW(Factors);
    bool read = list_columns(factors, store, error);
    for (size_t s = 0; read && s < cohort->roster_count; s++) {
        read =
            cohort->roster[s]->fit->stale || read_subject(factors, store, cohort->roster[s], error);
    }
    for (size_t i = 0; i < factors->columns.count; i++) {
        finish_column(&factors->columns.items[i], &factors->arena);
    }
    if (!read) {
        factors_free(factors);
    }
    return read ? factors : NULL;
}

void factors_free(Factors *factors) {
    if (factors) {
        for (size_t i = 0; i < factors->columns.count; i++) {
            ARRAY_FREE(factors->columns.items[i].codes);
        }
        ARRAY_FREE(factors->columns);
        string_map_free(&factors->first_slot);
        arena_free(&factors->arena);
        free(factors);
    }
}

/* ---- Looking up ---- */

const StudyFactor *factors_at(const Factors *factors, size_t index) {
    return index < factors->columns.count ? &factors->columns.items[index].factor : NULL;
}

const StudyFactor *factors_find(const Factors *factors, const char *name, Error *error) {
    const FactorColumn *column = find_column(factors, name);
    if (column) {
        return &column->factor;
    }
    Text names = {0};
    for (size_t i = 0; i < factors->columns.count; i++) {
        const StudyFactor *factor = factors_at(factors, i);
        if (factor->level_count > 1 && !field_is_from_log(factor->name)) {
            text_addf(&names, "%s%s", names.length ? ", " : "", factor->name);
        }
    }
    error_set(error, ERROR_USAGE, "there is no column '%s' to split by; there are: %s", name,
              names.length ? text_string(&names) : "none that vary");
    text_free(&names);
    return NULL;
}

bool factor_is_stored(const Factors *factors, const StudyFactor *factor) {
    return factor < factors_at(factors, factors->columns.count - DERIVED_COUNT);
}

static bool follows_from(const Factors *factors, const StudyFactor *other, const StudyFactor *by) {
    int *seen = NEW_ARRAY(int, by->level_count);
    bool follows = true;
    for (size_t i = 0; follows && i < factors->slot_count; i++) {
        if (by->codes[i] != NO_LEVEL) {
            int *first = &seen[by->codes[i]], level = other->codes[i] + 1;
            follows = level && (!*first || *first == level);
            *first = level;
        }
    }
    free(seen);
    return follows;
}

const char *factors_find_confound(const Factors *factors, const StudyFactor *by,
                                  const StudyFactor *within) {
    for (size_t i = 0; i <= factors->columns.count - DERIVED_COUNT + DERIVED_SIZE; i++) {
        const StudyFactor *other = factors_at(factors, i);
        if (other != by && other != within && other->level_count > 1 &&
            !field_is_from_log(other->name) && by->level_count <= MOST_NUMBERS &&
            follows_from(factors, other, by)) {
            return other->name;
        }
    }
    return NULL;
}

const int *factor_codes(const Factors *factors, const StudyFactor *factor,
                        const SubjectFit *subject, const ReplayTrial *trial) {
    char *key = trial_key(subject->replay->subject, trial->number);
    size_t slot = 0;
    bool found = !subject->stale && string_map_get(&factors->first_slot, key, &slot);
    free(key);
    return found ? factor->codes + slot : NULL;
}
