#include "report/sections/sweep_levels.h"

#include "report/document/text/apa.h"

#include <math.h>

enum { BINS = 6, LABEL_DIGITS = 3 };

static int compare_values(const void *first, const void *second) {
    double one = ((const SweptValue *)first)->number, other = ((const SweptValue *)second)->number;
    return (one > other) - (one < other);
}

static SweptValue *distinct_values(const SweptModel *model, size_t parameter, size_t *count,
                                   Arena *arena) {
    SweptValue *values = ARENA_ARRAY(arena, SweptValue, model->points.count);
    for (size_t i = 0; i < model->points.count; i++) {
        values[i] = model->points.items[i].values[parameter];
    }
    qsort(values, model->points.count, sizeof *values, compare_values);
    *count = 0;
    for (size_t i = 0; i < model->points.count; i++) {
        if (*count == 0 || values[i].number != values[*count - 1].number) {
            values[(*count)++] = values[i];
        }
    }
    return values;
}

static const char *name_bin(const SweptValue *first, const SweptValue *last, Arena *arena) {
    if (first == last) {
        return first->text;
    }
    bool whole = first->number == floor(first->number) && last->number == floor(last->number);
    NumberStyle style = whole ? NUMBER_PLAIN : NUMBER_SIGNIFICANT;
    int digits = whole ? 0 : LABEL_DIGITS;
    return arena_format(arena, "%s–%s", apa_number(arena, first->number, style, digits),
                        apa_number(arena, last->number, style, digits));
}

Levels levels_find(const SweptModel *model, size_t parameter, size_t most, Arena *arena) {
    size_t value_count = 0;
    const SweptValue *values = distinct_values(model, parameter, &value_count, arena);
    size_t count = value_count <= most || value_count <= BINS ? value_count : BINS;
    Levels levels = {.parameter = model->parameters.items[parameter],
                     .labels = ARENA_ARRAY(arena, const char *, count),
                     .count = count,
                     .of_point = ARENA_ARRAY(arena, size_t, model->points.count)};
    for (size_t level = 0; level < count; level++) {
        const SweptValue *first = &values[level * value_count / count];
        const SweptValue *last = &values[(level + 1) * value_count / count - 1];
        levels.labels[level] = name_bin(first, last, arena);
        for (size_t i = 0; i < model->points.count; i++) {
            if (model->points.items[i].values[parameter].number >= first->number) {
                levels.of_point[i] = level;
            }
        }
    }
    return levels;
}

double *levels_means(const SweptModel *model, OutcomeKind kind, const Levels *rows,
                     const Levels *columns, Arena *arena) {
    size_t width = columns ? columns->count : 1;
    double *means = ARENA_ARRAY(arena, double, rows->count *width);
    size_t *counts = ARENA_ARRAY(arena, size_t, rows->count * width);
    for (size_t i = 0; i < model->points.count; i++) {
        double value = model->points.items[i].outcomes.values[kind];
        size_t cell = rows->of_point[i] * width + (columns ? columns->of_point[i] : 0);
        if (!isnan(value)) {
            means[cell] += value;
            counts[cell]++;
        }
    }
    for (size_t cell = 0; cell < rows->count * width; cell++) {
        means[cell] = counts[cell] ? means[cell] / (double)counts[cell] : NAN;
    }
    return means;
}
