#include "analysis/replay/columns.h"

#include <math.h>
#include <string.h>

static MoveCell number_cell(double number) {
    return (MoveCell){.number = number};
}

static MoveCell text_cell(const char *text) {
    return (MoveCell){.text = text, .number = NAN};
}

static MoveCell subject(MoveRow row) {
    return text_cell(row.replay->subject);
}

static MoveCell simulated(MoveRow row) {
    return number_cell(row.replay->simulated);
}

static MoveCell cross_validated(MoveRow row) {
    return number_cell(row.replay->cross_validated);
}

static MoveCell probability_with_errors(MoveRow row) {
    return number_cell(row.move->probability_with_errors);
}

static MoveCell trial(MoveRow row) {
    return number_cell(row.trial->number);
}

static MoveCell condition(MoveRow row) {
    return text_cell(row.trial->condition);
}

static MoveCell distance_cell(int64_t distance) {
    return number_cell(distance >= 0 ? (double)distance : NAN);
}

static MoveCell distance_before(MoveRow row) {
    return distance_cell(row.move->distance_before);
}

static MoveCell distance_after(MoveRow row) {
    return distance_cell(row.move->distance_after);
}

static MoveCell optimal(MoveRow row) {
    int64_t before = row.move->distance_before, after = row.move->distance_after;
    bool known = before >= 0 && after != DISTANCE_UNKNOWN;
    return number_cell(known ? (double)(after >= 0 && after < before) : NAN);
}

#define TYPE_OF(field)                                                                             \
    _Generic(((ReplayMove *)0)->field, int: FIELD_INT, int64_t: FIELD_INT64, bool: FIELD_FLAG,     \
        double: FIELD_REAL, const char *: FIELD_TEXT)
#define STORED_AS(column, field) column, TYPE_OF(field), .offset = offsetof(ReplayMove, field)
#define STORED(field) STORED_AS(#field, field)

/* Scripts count on the order, so a new column goes at the end. */
const MoveColumn MOVE_COLUMNS[] = {
    {"subject", .derive = subject},
    {"trial", .derive = trial},
    {"move", STORED_AS("move", number)},
    {"predicted", STORED(predicted)},
    {"observed", STORED(observed)},
    {"matched", STORED(matched)},
    {"cycles", STORED(cycles)},
    {"predicted_ms", STORED(predicted_ms)},
    {"time_ms", STORED(time_ms)},
    {"credit", STORED(credit)},
    {"probability", STORED(probability)},
    {"impasses", STORED(impasses), .rules_only = true},
    {"depth", STORED(depth), .rules_only = true},
    {"chunks", STORED(chunks_learned), .rules_only = true},
    {"chunks_fired", STORED(chunks_fired), .rules_only = true},
    {"special", STORED(special)},
    {"state", STORED(state)},
    {"legal_moves", STORED(legal_moves)},
    {"distance", STORED(distance_before), .derive = distance_before},
    {"optimal", .derive = optimal},
    {"condition", .derive = condition},
    {"simulated", .derive = simulated},
    {"cost_ms", STORED(cost_ms)},
    {"pace", STORED(pace)},
    {"probability_with_errors", .derive = probability_with_errors},
    {"cross_validated", .derive = cross_validated},
    {"probabilities", STORED(probabilities), .bulky = true},
    {"utterance", STORED(utterance)},
    {"distance_after", STORED(distance_after), .derive = distance_after, .not_in_csv = true},
    {"goal_stack", STORED(goal_stack), .not_in_csv = true, .bulky = true},
    {"new_chunks", STORED(new_chunks), .not_in_csv = true, .bulky = true},
    {"emitted", STORED(emitted), .not_in_csv = true,
     .bulky = true}, /* there, each value has a column */
    {"cost_scale", STORED(cost_scale), .not_in_csv = true},
    {"reasons", STORED(reasons), .not_in_csv = true, .bulky = true},
    {0},
};

const MoveColumn *move_column_find(const char *name) {
    for (const MoveColumn *column = MOVE_COLUMNS; column->name; column++) {
        if (strcmp(column->name, name) == 0) {
            return column;
        }
    }
    return NULL;
}

MoveCell move_column_cell(const MoveColumn *column, MoveRow row) {
    if (column->derive) {
        return column->derive(row);
    }
    if (column->rules_only && isnan(row.move->cycles)) {
        return number_cell(NAN);
    }
    const void *field = (const char *)row.move + column->offset;
    switch (column->type) {
    case FIELD_INT:
        return number_cell(*(const int *)field);
    case FIELD_INT64:
        return number_cell((double)*(const int64_t *)field);
    case FIELD_FLAG:
        return number_cell(*(const bool *)field);
    case FIELD_REAL:
        return number_cell(*(const double *)field);
    case FIELD_TEXT:
        break;
    }
    return text_cell(*(const char *const *)field);
}
