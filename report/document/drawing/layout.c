/* Places a figure's parts from the top down: legend, rows of panels, stamp. Every label is given
 * room of its own from its measured size, which is why none overlaps another. Plotting areas line
 * up along each row and column of the grid. */
#include "report/document/drawing/plot.h"
#include "report/document/text/prose.h"

#include <math.h>
#include <string.h>

enum {
    EDGE = 3,
    GAP = 4,
    COLUMN_GAP = 8,
    ROW_GAP = 8,
    TICK_LENGTH = 3,
    KEY_WIDTH = 18,
    CATEGORY_HEIGHT = 17,
    LEAST_HEIGHT = 56,
    GREATEST_HEIGHT = 420,
    DIAGRAM_MARGIN = 13,
    DIAGRAM_WIDTH = 190,
};

static const double POINTS_PER_MM = 72 / 25.4;

/* A panel while it is laid out. */
typedef struct {
    const Panel *panel;
    Frame frame;
    Lines y_label;
    double left_margin, right_margin;
} Slot;

static Lines wrap(Drawing *drawing, const char *prose, double width, size_t most) {
    return type_wrap(drawing->type, &drawing->arena, prose, LABEL_SIZE, width, most);
}

static bool repeats_label(const Series **entries, size_t count, const Series *series) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(entries[i]->label, series->label) == 0) {
            return true;
        }
    }
    return false;
}

/* Returns the height taken. */
static double draw_legend(const Figure *figure, Drawing *drawing) {
    ARRAY(const Series *) entries = {0};
    for (size_t i = 0; i < figure->panels.count; i++) {
        const Panel *panel = figure->panels.items[i];
        for (size_t j = 0; j < panel->series.count; j++) {
            const Series *series = &panel->series.items[j];
            if (series->label && !repeats_label(entries.items, entries.count, series)) {
                ARRAY_PUSH(entries, series);
            }
        }
    }
    double line = LABEL_SIZE * LINE_HEIGHT + 1;
    Point at = {EDGE, EDGE + line / 2};
    for (size_t i = 0; i < entries.count; i++) {
        const Series *series = entries.items[i];
        bool is_dot = series->kind == SERIES_POINTS || series->kind == SERIES_CLOUD;
        double key = is_dot ? 7 : series->kind == SERIES_BARS ? 9 : KEY_WIDTH;
        Lines label = wrap(drawing, series->label, drawing->width - 2 * EDGE - key - GAP, 1);
        if (at.x > EDGE && at.x + key + GAP + label.width > drawing->width - EDGE) {
            at = (Point){EDGE, at.y + line};
        }
        marks_draw_key(series, (Box){at.x, at.y - 3, key, 6}, drawing);
        at.x += key + GAP;
        drawing_lines(drawing, label, (Placement){at, 0, 0.5, .size = LABEL_SIZE});
        at.x += label.width + 3 * GAP;
    }
    double height = entries.count ? at.y + line / 2 + GAP : EDGE;
    ARRAY_FREE(entries);
    return height;
}

static void include_series(Extent *extent, const Panel *panel, const Series *series,
                           bool vertical) {
    const Axis *axis = vertical ? &panel->y : &panel->x;
    bool is_value_axis = vertical != (panel->y.category_count > 0);
    const double *lists[] = {vertical ? series->y : series->x, is_value_axis ? series->low : NULL,
                             is_value_axis ? series->high : NULL};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; lists[list] && i < series->count; i++) {
            extent_include(extent, axis, lists[list][i]);
        }
    }
    if (series->kind == SERIES_BARS && is_value_axis) {
        extent_include(extent, axis, 0);
    } else if (series->kind == SERIES_BARS && lists[0]) {
        double half = series->count > 1 ? fabs(lists[0][1] - lists[0][0]) / 2 : 0.5;
        extent_include(extent, axis, lists[0][0] - half);
        extent_include(extent, axis, lists[0][series->count - 1] + half);
    }
}

static Scale scale_for(const Panel *panel, bool vertical) {
    Extent extent = extent_empty();
    for (size_t i = 0; i < panel->figure->panels.count; i++) {
        const Panel *other = panel->figure->panels.items[i];
        bool counts = other == panel || (vertical && panel->shares_y && other->shares_y);
        for (size_t j = 0; counts && j < other->series.count; j++) {
            include_series(&extent, other, &other->series.items[j], vertical);
        }
    }
    return scale_new(vertical ? &panel->y : &panel->x, extent);
}

static double wanted_height(const Slot *slot, double cell_width) {
    const Panel *panel = slot->panel;
    if (panel->scene) {
        return fmin(scene_drawn_height(panel->scene, cell_width), GREATEST_HEIGHT);
    }
    double height = panel->aspect * 0.8 * cell_width;
    if (panel->is_diagram) {
        Extent x = slot->frame.x.extent, y = slot->frame.y.extent;
        height = panel->series.count
                     ? fmin(cell_width, DIAGRAM_WIDTH) * (y.high - y.low) / (x.high - x.low) +
                           2 * DIAGRAM_MARGIN
                     : 0;
    } else if (panel->y.category_count && !panel->heat_map.values) {
        height = (double)panel->y.category_count * CATEGORY_HEIGHT;
    }
    return fmin(fmax(height, LEAST_HEIGHT), GREATEST_HEIGHT);
}

/* Settles the vertical axis, on which the side margins depend. */
static void measure_sides(Slot *slot, double height, double cell_width, Drawing *drawing) {
    const Panel *panel = slot->panel;
    slot->frame.box.height = height;
    if (panel->is_diagram) {
        return;
    }
    scale_choose_ticks(&slot->frame.y, drawing, height, true, 0.4 * cell_width);
    slot->y_label = wrap(drawing, panel->y.label, height, 3);
    slot->left_margin = slot->y_label.height + (slot->y_label.count ? GAP : 0) +
                        slot->frame.y.label_depth + TICK_LENGTH + 2;
    slot->right_margin = panel->heat_map.values ? heat_map_margin(panel, height, drawing) : 2 * GAP;
}

static void draw_y_axis(const Slot *slot, Drawing *drawing) {
    Box box = slot->frame.box;
    const Scale *scale = &slot->frame.y;
    drawing_begin(drawing, (Ink){.line_width = 0.5});
    drawing_segment(drawing, (Point){box.left, box.top}, (Point){box.left, box.top + box.height});
    for (size_t i = 0; i < scale->tick_count; i++) {
        Point end = {box.left - TICK_LENGTH, scale_place(scale, scale->ticks[i].value)};
        drawing_segment(drawing, (Point){box.left, end.y}, end);
        drawing_lines(drawing, scale->ticks[i].label,
                      (Placement){{end.x - 2, end.y}, 1, 0.5, .size = TICK_SIZE});
    }
    Point at = {box.left - slot->left_margin, box.top + box.height / 2};
    drawing_lines(drawing, slot->y_label,
                  (Placement){at, 0, 0.5, .size = LABEL_SIZE, .upwards = true});
}

/* Returns the lowest point reached. */
static double draw_x_axis(const Slot *slot, Drawing *drawing) {
    Box box = slot->frame.box;
    const Scale *scale = &slot->frame.x;
    double y = box.top + box.height;
    drawing_begin(drawing, (Ink){.line_width = 0.5});
    drawing_segment(drawing, (Point){box.left, y}, (Point){box.left + box.width, y});
    for (size_t i = 0; i < scale->tick_count; i++) {
        Lines label = scale->ticks[i].label;
        Point end = {scale_place(scale, scale->ticks[i].value), y + TICK_LENGTH};
        drawing_segment(drawing, (Point){end.x, y}, end);
        if (scale->labels_upwards ||
            end.x + label.width / 2 <= box.left + box.width + slot->right_margin) {
            drawing_lines(drawing, label,
                          (Placement){{end.x, end.y + 1.5},
                                      0.5,
                                      0,
                                      .size = TICK_SIZE,
                                      .upwards = scale->labels_upwards});
        }
    }
    Lines label = wrap(drawing, slot->panel->x.label, box.width, 3);
    Point at = {box.left + box.width / 2, y + TICK_LENGTH + 3.5 + scale->label_depth};
    drawing_lines(drawing, label, (Placement){at, 0.5, 0, .size = LABEL_SIZE});
    return at.y + label.height;
}

static void draw_category_guides(const Frame *frame, Drawing *drawing) {
    drawing_begin(drawing, (Ink){.colour = 0xE6E6E6, .line_width = 0.4});
    for (size_t i = 0; i < frame->y.tick_count; i++) {
        double y = scale_place(&frame->y, frame->y.ticks[i].value);
        drawing_segment(drawing, (Point){frame->box.left, y},
                        (Point){frame->box.left + frame->box.width, y});
    }
}

static double draw_diagram(Slot *slot, Drawing *drawing) {
    Frame *frame = &slot->frame;
    Box box = frame->box;
    double width = frame->x.extent.high - frame->x.extent.low;
    double height = frame->y.extent.high - frame->y.extent.low;
    double unit = fmin(box.width / width, (box.height - 2 * DIAGRAM_MARGIN) / height);
    frame->x.start = box.left + (box.width - unit * width) / 2;
    frame->x.end = frame->x.start + unit * width;
    frame->y.end = box.top + (box.height - unit * height) / 2;
    frame->y.start = frame->y.end + unit * height;
    marks_draw(slot->panel, frame, drawing);
    return box.top + box.height;
}

/* Returns the lowest point reached. */
static double draw_panel(Slot *slot, Drawing *drawing) {
    const Panel *panel = slot->panel;
    Frame *frame = &slot->frame;
    if (panel->scene) {
        scene_draw(panel->scene, frame->box, drawing);
        return frame->box.top + frame->box.height;
    }
    if (panel->is_diagram) {
        return draw_diagram(slot, drawing);
    }
    Box box = frame->box;
    scale_choose_ticks(&frame->x, drawing, box.width, false, 70);
    frame->x.start = box.left;
    frame->x.end = box.left + box.width;
    frame->y.start = box.top + (panel->y.category_count ? 0 : box.height);
    frame->y.end = box.top + (panel->y.category_count ? box.height : 0);
    if (panel->heat_map.values) {
        heat_map_draw(panel, frame, drawing);
    } else if (panel->y.category_count) {
        draw_category_guides(frame, drawing);
    }
    draw_y_axis(slot, drawing);
    double bottom = draw_x_axis(slot, drawing);
    marks_draw(panel, frame, drawing);
    return bottom;
}

/* If several panels have titles, they are lettered. Returns the height taken. */
static double draw_title(const Figure *figure, size_t index, Box room, Drawing *drawing) {
    const char *title = figure->panels.items[index]->title;
    size_t titled = 0, place = 0;
    for (size_t i = 0; i < figure->panels.count; i++) {
        place = i == index ? titled : place;
        titled += figure->panels.items[i]->title != NULL;
    }
    if (title && titled > 1 && titled <= 26) {
        title = arena_format(&drawing->arena, BOLD("%c") "  %s", (char)('A' + place), title);
    }
    Lines lines = wrap(drawing, title, room.width, 2);
    drawing_lines(drawing, lines, (Placement){{room.left, room.top}, .size = LABEL_SIZE});
    return lines.height;
}

static size_t row_end(const Figure *figure, size_t first) {
    size_t end = first + figure->columns;
    return end < figure->panels.count ? end : figure->panels.count;
}

static Slot *measure_panels(const Figure *figure, double cell_width, Drawing *drawing) {
    Slot *slots = ARENA_ARRAY(&drawing->arena, Slot, figure->panels.count);
    for (size_t first = 0; first < figure->panels.count; first += figure->columns) {
        double height = 0;
        for (size_t i = first; i < row_end(figure, first); i++) {
            const Panel *panel = figure->panels.items[i];
            slots[i] =
                (Slot){panel, .frame = {.x = scale_for(panel, false), .y = scale_for(panel, true)}};
            height = fmax(height, wanted_height(&slots[i], cell_width));
        }
        for (size_t i = first; i < row_end(figure, first); i++) {
            measure_sides(&slots[i], height, cell_width, drawing);
        }
    }
    for (size_t i = 0; i < figure->panels.count; i++) {
        for (size_t j = i % figure->columns; j < figure->panels.count; j += figure->columns) {
            slots[i].left_margin = fmax(slots[i].left_margin, slots[j].left_margin);
            slots[i].right_margin = fmax(slots[i].right_margin, slots[j].right_margin);
        }
    }
    return slots;
}

/* Returns the lowest point reached. */
static double draw_row(const Figure *figure, Slot *slots, size_t first, Box cell,
                       Drawing *drawing) {
    double title_height = 0;
    for (size_t i = first; i < row_end(figure, first); i++) {
        Box room = cell;
        room.left += (double)(i - first) * (cell.width + COLUMN_GAP);
        title_height = fmax(title_height, draw_title(figure, i, room, drawing));
        slots[i].frame.box.left = room.left + slots[i].left_margin;
        slots[i].frame.box.width =
            fmax(room.width - slots[i].left_margin - slots[i].right_margin, 10);
    }
    double bottom = cell.top;
    for (size_t i = first; i < row_end(figure, first); i++) {
        /* The top tick's label may rise half its height above the plotting area. */
        double headroom = slots[i].panel->is_diagram ? 0 : TICK_SIZE * LINE_HEIGHT / 2 + 0.5;
        slots[i].frame.box.top = cell.top + title_height + headroom;
        bottom = fmax(bottom, draw_panel(&slots[i], drawing));
    }
    return bottom;
}

void figure_draw(const Figure *figure, Drawing *drawing) {
    drawing->width = figure->width * POINTS_PER_MM;
    double inner = drawing->width - 2 * EDGE;
    Box cell = {.left = EDGE, .width = (inner + COLUMN_GAP) / (double)figure->columns - COLUMN_GAP};
    double bottom = draw_legend(figure, drawing);
    Slot *slots = measure_panels(figure, cell.width, drawing);
    for (size_t first = 0; first < figure->panels.count; first += figure->columns) {
        cell.top = bottom + (first ? ROW_GAP : 0);
        bottom = draw_row(figure, slots, first, cell, drawing);
    }
    if (figure->stamp) {
        Lines stamp = wrap(drawing, figure->stamp, inner, 3);
        Point at = {drawing->width - EDGE, bottom + 2};
        drawing_lines(drawing, stamp,
                      (Placement){at, 1, 0, .size = LABEL_SIZE, .colour = 0xA32A00});
        bottom = at.y + stamp.height;
    }
    drawing->height = ceil(bottom + EDGE);
}
