#include "report/document/drawing/plot.h"

#include <math.h>

enum { MOST_TICKS = 64 };

static const double MARGIN = 0.04; /* of the extent, at each open end */
static const double TICK_GAP_PT = 5;

Extent extent_empty(void) {
    return (Extent){INFINITY, -INFINITY};
}

/* Values near the limits of a double would overflow when subtracted. */
static bool can_show(const Axis *axis, double value) {
    return fabs(value) < 1e300 && (!axis->log || value > 1e-300);
}

void extent_include(Extent *extent, const Axis *axis, double value) {
    if (can_show(axis, value)) {
        extent->low = fmin(extent->low, value);
        extent->high = fmax(extent->high, value);
    }
}

static double transform(const Axis *axis, double value) {
    return axis->log ? log10(value) : value;
}

Scale scale_new(const Axis *axis, Extent data) {
    if (axis->category_count) {
        return (Scale){.axis = axis, .extent = {-0.5, (double)axis->category_count - 0.5}};
    }
    Extent asked = extent_empty();
    if (axis->from != axis->to) {
        extent_include(&asked, axis, axis->from);
        extent_include(&asked, axis, axis->to);
    }
    if (axis->from_zero) {
        extent_include(&asked, axis, 0);
    }
    Extent all = {fmin(data.low, asked.low), fmax(data.high, asked.high)};
    double low = all.low > all.high ? 0 : transform(axis, all.low);
    double high = all.low > all.high ? 1 : transform(axis, all.high);
    if (high - low <= 1e-9 * fabs(high)) {
        double half = axis->log ? 0.5 : axis->whole || high == 0 ? 1 : fabs(high) / 10;
        low -= axis->from_zero && low == 0 ? 0 : half;
        high += half;
    }
    double margin = MARGIN * (high - low);
    bool rests_on_zero = axis->from_zero && !axis->log && low == 0;
    Extent extent = {low - (rests_on_zero ? 0 : margin), high + margin};
    return (Scale){.axis = axis, .extent = extent};
}

double scale_place(const Scale *scale, double value) {
    if (!can_show(scale->axis, value)) {
        return NAN;
    }
    double share = (transform(scale->axis, value) - scale->extent.low) /
                   (scale->extent.high - scale->extent.low);
    return scale->start + share * (scale->end - scale->start);
}

static void add_tick(Scale *scale, Drawing *drawing, double value, double step) {
    NumberStyle style = scale->axis->style;
    double shown = style == NUMBER_PERCENT ? 100 * step : step;
    int decimals = (int)fmax(0, -floor(log10(shown) + 1e-9));
    bool extreme = (decimals > 5 && fabs(value) < 1e-3) || decimals > 12 || shown >= 1e7;
    const char *text =
        extreme      ? apa_number(&drawing->arena, value, NUMBER_SIGNIFICANT, 2)
        : value == 0 ? "0"
                     : apa_number(&drawing->arena, value,
                                  style == NUMBER_SIGNIFICANT ? NUMBER_PLAIN : style, decimals);
    Lines label = type_wrap(drawing->type, &drawing->arena, text, TICK_SIZE, 200, 1);
    scale->ticks[scale->tick_count++] = (Tick){value, label};
}

/* Multiples of 1, 2 or 5 times a power of ten; each rank is the next such step. */
static void set_even_ticks(Scale *scale, Drawing *drawing, int rank) {
    static const double multiples[] = {1, 2, 5};
    bool log = scale->axis->log;
    double low = log ? pow(10, scale->extent.low) : scale->extent.low;
    double high = log ? pow(10, scale->extent.high) : scale->extent.high;
    double power = floor(log10((high - low) / 10));
    power = scale->axis->whole ? fmax(0, power) : power;
    int decades = rank / 3;
    double step = multiples[rank % 3] * pow(10, power + decades);
    double first = ceil(low / step - 1e-9);
    for (int i = 0; i < MOST_TICKS && (first + i) * step <= high; i++) {
        add_tick(scale, drawing, (first + i) * step, step);
    }
}

/* 1, 2, 5, 10 at rank 0; 1, 3, 10 at rank 1; then every power of ten, every second, ... */
static void set_log_ticks(Scale *scale, Drawing *drawing, int rank) {
    static const double multiples[][4] = {{1, 2, 5}, {1, 3}, {1}};
    int stride = rank < 2 ? 1 : 1 << (rank - 2);
    for (int power = (int)floor(scale->extent.low); power <= scale->extent.high; power++) {
        for (const double *times = multiples[rank < 2 ? rank : 2]; *times > 0; times++) {
            double place = power + log10(*times);
            if (power % stride == 0 && place >= scale->extent.low && place <= scale->extent.high &&
                scale->tick_count < MOST_TICKS) {
                add_tick(scale, drawing, *times * pow(10, power), pow(10, power));
            }
        }
    }
}

static bool ticks_have_room(const Scale *scale, bool vertical) {
    for (size_t i = 1; i < scale->tick_count; i++) {
        const Tick *tick = &scale->ticks[i];
        double distance =
            fabs(scale_place(scale, tick->value) - scale_place(scale, tick[-1].value));
        double needed = vertical ? 2 * TICK_SIZE
                                 : (tick->label.width + tick[-1].label.width) / 2 + 2 * TICK_GAP_PT;
        if (distance < needed) {
            return false;
        }
    }
    return scale->tick_count <= (scale->axis->whole ? 16 : 9);
}

static void choose_number_ticks(Scale *scale, Drawing *drawing, bool vertical) {
    scale->ticks = ARENA_ARRAY(&drawing->arena, Tick, MOST_TICKS);
    bool by_powers = scale->axis->log && scale->extent.high - scale->extent.low >= 0.9;
    for (int rank = 0; rank < 12; rank++) {
        scale->tick_count = 0;
        (by_powers ? set_log_ticks : set_even_ticks)(scale, drawing, rank);
        if (ticks_have_room(scale, vertical)) {
            break;
        }
    }
}

/* Names lie along the axis if each fits its share of it. Otherwise they point away from the axis,
 * and if there is still no room, only every second or third is given. */
static void choose_category_ticks(Scale *scale, Drawing *drawing, double length, bool vertical,
                                  double deepest) {
    const Axis *axis = scale->axis;
    double share = length / (double)axis->category_count;
    for (size_t i = 0; i < axis->category_count && !vertical && !scale->labels_upwards; i++) {
        scale->labels_upwards =
            type_width(drawing->type, axis->categories[i], TICK_SIZE) > share - TICK_GAP_PT;
    }
    double line = TICK_SIZE * LINE_HEIGHT;
    bool away = vertical || scale->labels_upwards;
    size_t stride = away ? (size_t)ceil(line / share) : 1;
    scale->ticks = ARENA_ARRAY(&drawing->arena, Tick, axis->category_count);
    for (size_t i = 0; i < axis->category_count; i += stride) {
        Lines label = type_wrap(drawing->type, &drawing->arena, axis->categories[i], TICK_SIZE,
                                away ? deepest : share, away && share >= 2 * line ? 2 : 1);
        scale->ticks[scale->tick_count++] = (Tick){(double)i, label};
    }
}

void scale_choose_ticks(Scale *scale, Drawing *drawing, double length, bool vertical,
                        double deepest) {
    scale->start = 0;
    scale->end = length;
    if (scale->axis->category_count) {
        choose_category_ticks(scale, drawing, length, vertical, deepest);
    } else {
        choose_number_ticks(scale, drawing, vertical);
    }
    for (size_t i = 0; i < scale->tick_count; i++) {
        Lines label = scale->ticks[i].label;
        scale->label_depth = fmax(scale->label_depth,
                                  vertical || scale->labels_upwards ? label.width : label.height);
    }
}
