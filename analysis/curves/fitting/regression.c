/* Finds a curve's level and height within their bounds, by Newton's method on the deviance. Each
 * step is a weighted regression on one predictor, and under normal noise one is enough. The bounds
 * make a parallelogram, so a step ends at the unbounded solution or at the best point of an edge.
 */
#include "analysis/curves/fitting/solver.h"

enum { MOST_STEPS = 60, MOST_HALVINGS = 8 };

/* A weighted regression's sums, about the means. */
typedef struct {
    double weight, term, y, squares, products;
} Moments;

typedef struct {
    double level, height;
    size_t free_count;
    double direction[2];
} Line;

LinearPart linear_part_new(const Levels *levels, Arena *arena) {
    return (LinearPart){.levels = levels,
                        .term = ARENA_ARRAY(arena, double, levels->count),
                        .offset = ARENA_ARRAY(arena, double, levels->count),
                        .losses = ARENA_ARRAY(arena, Loss, levels->count),
                        .values = ARENA_ARRAY(arena, double, levels->count),
                        .fixed_height = NAN};
}

void linear_part_reset(LinearPart *part) {
    const Levels *levels = part->levels;
    for (size_t i = 0; i < levels->count; i++) {
        double y = levels->y[i];
        double value =
            levels->noise == NOISE_BINOMIAL ? 0.25 + y / 2 : noise_unscale(levels->noise, y);
        double information = noise_information(levels->noise, value);
        part->values[i] = value;
        part->losses[i] =
            (Loss){0, levels->noise == NOISE_BINOMIAL ? (value - y) * information : 0, information};
    }
}

static Moments gather_moments(const LinearPart *part) {
    const Levels *levels = part->levels;
    Moments sums = {0};
    for (size_t i = 0; i < levels->count; i++) {
        const Loss *loss = &part->losses[i];
        double weight = levels->weight[i] * loss->curvature;
        sums.weight += weight;
        sums.term += weight * part->term[i];
        sums.y += weight * (part->values[i] - part->offset[i]) - levels->weight[i] * loss->gradient;
    }
    sums.term /= sums.weight;
    sums.y /= sums.weight;
    for (size_t i = 0; i < levels->count; i++) {
        const Loss *loss = &part->losses[i];
        double deviation = part->term[i] - sums.term;
        sums.squares += levels->weight[i] * loss->curvature * deviation * deviation;
        sums.products +=
            levels->weight[i] * deviation *
            (loss->curvature * (part->values[i] - part->offset[i] - sums.y) - loss->gradient);
    }
    return sums;
}

static double cost_of(const Moments *sums, Line line) {
    double miss = line.level + line.height * sums->term - sums->y;
    return sums->weight * miss * miss +
           line.height * (line.height * sums->squares - 2 * sums->products);
}

/* The best point at `line` plus some multiple, within the bounds, of its direction. */
static Line slide(const Moments *sums, Line line, Bounds bounds) {
    double shift = line.direction[0] + line.direction[1] * sums->term;
    double miss = line.level + line.height * sums->term - sums->y;
    double curvature = sums->weight * shift * shift + line.direction[1] * sums->squares;
    double gradient = sums->weight * shift * miss +
                      line.direction[1] * (line.height * sums->squares - sums->products);
    double ideal = curvature > 0 ? -gradient / curvature : 0;
    double distance = fmax(bounds.low, fmin(bounds.high, ideal));
    line.level += distance * line.direction[0];
    line.height += distance * line.direction[1];
    line.free_count = distance == ideal;
    return line;
}

static Line best_line(const LinearPart *part, const Moments *sums) {
    Bounds a = part->asymptote_bounds, level = part->level_bounds;
    double height = part->fixed_height;
    if (!isnan(height)) {
        return slide(sums, (Line){0, height, .direction = {1, 0}},
                     (Bounds){fmax(level.low, a.low + height), fmin(level.high, a.high + height)});
    }
    height = sums->squares > 0 ? sums->products / sums->squares : 0;
    Line best = {sums->y - height * sums->term, height, .free_count = 2};
    if (best.level >= level.low && best.level <= level.high && best.level - height > a.low &&
        best.level - height < a.high) {
        return best;
    }
    const double edges[] = {a.low, a.high, level.low, level.high};
    double lowest = INFINITY;
    for (size_t e = 0; e < COUNT_OF(edges); e++) {
        double at = edges[e];
        if (isfinite(at)) {
            Line line = slide(sums, (Line){at, 0, .direction = {e < 2, 1}},
                              e < 2 ? (Bounds){level.low - at, level.high - at}
                                    : (Bounds){at - a.high, at - a.low});
            double cost = cost_of(sums, line);
            best = cost < lowest ? line : best;
            lowest = fmin(lowest, cost);
        }
    }
    return best;
}

static void move_to(LinearPart *part, double level, double height) {
    const Levels *levels = part->levels;
    double deviance = levels->scatter;
    for (size_t i = 0; i < levels->count; i++) {
        part->values[i] =
            noise_confine(levels->noise, level + height * part->term[i] + part->offset[i]);
        part->losses[i] = noise_loss(levels->noise, levels->y[i], part->values[i]);
        deviance += levels->weight[i] * part->losses[i].deviance;
    }
    part->level = level;
    part->height = height;
    part->deviance = deviance;
}

/* From next to a value of 0, Newton's steps on log y are too short ever to get away. */
static bool is_stranded(const LinearPart *part) {
    const Levels *levels = part->levels;
    for (size_t i = 0; levels->noise == NOISE_LOGNORMAL && i < levels->count; i++) {
        if (part->losses[i].gradient < 0 && part->losses[i].deviance > 200) {
            return true;
        }
    }
    return !isfinite(part->deviance);
}

void linear_part_solve(LinearPart *part, double tolerance) {
    if (is_stranded(part)) {
        linear_part_reset(part);
    }
    for (int step = 0; step < (tolerance > 1e-4 ? 3 : MOST_STEPS); step++) {
        double before = part->deviance, level = part->level, height = part->height;
        Moments sums = gather_moments(part);
        Line line = best_line(part, &sums);
        part->free_count = line.free_count;
        part->direction[0] = line.direction[0];
        part->direction[1] = line.direction[1];
        double promised =
            cost_of(&sums, (Line){.level = level, .height = height}) - cost_of(&sums, line);
        if (step > 0 && !(promised > tolerance * before)) {
            return;
        }
        move_to(part, line.level, line.height);
        if (part->levels->noise == NOISE_NORMAL) {
            return;
        }
        for (int i = 0; step > 0 && i < MOST_HALVINGS && !(part->deviance <= before); i++) {
            move_to(part, (level + part->level) / 2, (height + part->height) / 2);
        }
        if (step > 0 && !(part->deviance < before)) {
            move_to(part, level, height);
            return;
        }
    }
}

/* Takes out of `change` its regression on constant + factor * term. */
static void take_out(const LinearPart *part, const double *slopes, double constant, double factor,
                     double *change) {
    double squares = 0, products = 0;
    for (size_t i = 0; i < part->levels->count; i++) {
        double column = constant + factor * part->term[i];
        squares += slopes[i] * slopes[i] * column * column;
        products += slopes[i] * slopes[i] * column * change[i];
    }
    double coefficient = squares > 0 ? products / squares : 0;
    for (size_t i = 0; i < part->levels->count; i++) {
        change[i] -= coefficient * (constant + factor * part->term[i]);
    }
}

void linear_part_project(const LinearPart *part, const double *slopes, double *change) {
    if (part->free_count == 1) {
        take_out(part, slopes, part->direction[0], part->direction[1], change);
    } else if (part->free_count == 2) {
        double weight = 0, term = 0;
        for (size_t i = 0; i < part->levels->count; i++) {
            weight += slopes[i] * slopes[i];
            term += slopes[i] * slopes[i] * part->term[i];
        }
        take_out(part, slopes, 1, 0, change);
        take_out(part, slopes, -term / weight, 1, change);
    }
}
