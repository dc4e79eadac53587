/* Cells run from dark blue to yellow. Lightness rises all the way, so the order of the values
 * survives greyscale and colour blindness. */
#include "report/document/drawing/plot.h"

#include <math.h>

enum { BAR_GAP = 8, BAR_WIDTH = 8, BAR_STEPS = 48, LABEL_GAP = 4 };

static Colour shade(double share) {
    static const Colour stops[] = {0x1B1F4B, 0x2F5C8A, 0x2F9690, 0x8CC96B, 0xFBEE7A};
    const size_t last = COUNT_OF(stops) - 1;
    double position = fmin(fmax(share, 0), 1) * (double)last;
    size_t index = (size_t)fmin(position, (double)last - 1);
    Colour colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double from = stops[index] >> shift & 255, to = stops[index + 1] >> shift & 255;
        colour |= (Colour)lround(from + (to - from) * (position - (double)index)) << shift;
    }
    return colour;
}

/* `axis` receives the description that the returned scale points to. */
static Scale colour_scale(const Panel *panel, Axis *axis, double height, Drawing *drawing) {
    *axis = (Axis){.label = panel->heat_map.label, .style = panel->heat_map.style};
    Extent extent = extent_empty();
    for (size_t i = 0; i < panel->x.category_count * panel->y.category_count; i++) {
        extent_include(&extent, axis, panel->heat_map.values[i]);
    }
    Scale scale = scale_new(axis, extent);
    scale_choose_ticks(&scale, drawing, height, true, 0);
    return scale;
}

static Lines scale_title(const Panel *panel, double height, Drawing *drawing) {
    return type_wrap(drawing->type, &drawing->arena, panel->heat_map.label, LABEL_SIZE, height, 3);
}

double heat_map_margin(const Panel *panel, double height, Drawing *drawing) {
    Axis axis;
    return BAR_GAP + BAR_WIDTH + 2 * LABEL_GAP +
           colour_scale(panel, &axis, height, drawing).label_depth +
           scale_title(panel, height, drawing).height;
}

static void draw_bar(const Panel *panel, const Scale *scale, Box plot, Drawing *drawing) {
    double left = plot.left + plot.width + BAR_GAP;
    double bottom = plot.top + plot.height;
    for (int i = 0; i < BAR_STEPS; i++) {
        /* Each step covers all above it, so that no seams show. */
        drawing_begin(drawing, (Ink){.colour = shade((i + 0.5) / BAR_STEPS)});
        drawing_box(drawing,
                    (Box){left, plot.top, BAR_WIDTH, plot.height * (BAR_STEPS - i) / BAR_STEPS});
    }
    double edge = left + BAR_WIDTH;
    drawing_begin(drawing, (Ink){.line_width = 0.5});
    for (size_t i = 0; i < scale->tick_count; i++) {
        double y = bottom - scale_place(scale, scale->ticks[i].value);
        drawing_segment(drawing, (Point){edge, y}, (Point){edge + 2, y});
        drawing_lines(drawing, scale->ticks[i].label,
                      (Placement){{edge + LABEL_GAP, y}, 0, 0.5, .size = TICK_SIZE});
    }
    Point title = {edge + 2 * LABEL_GAP + scale->label_depth, plot.top + plot.height / 2};
    drawing_lines(drawing, scale_title(panel, plot.height, drawing),
                  (Placement){title, 0, 0.5, .size = LABEL_SIZE, .upwards = true});
}

void heat_map_draw(const Panel *panel, const Frame *frame, Drawing *drawing) {
    const HeatMap *map = &panel->heat_map;
    Axis axis;
    Scale scale = colour_scale(panel, &axis, frame->box.height, drawing);
    size_t columns = panel->x.category_count;
    Box cell = {.width = frame->box.width / (double)columns,
                .height = frame->box.height / (double)panel->y.category_count};
    size_t labels_before = drawing->labels.count;
    bool values_fit = cell.height >= TICK_SIZE * LINE_HEIGHT;
    for (size_t i = 0; i < columns * panel->y.category_count; i++) {
        double share = scale_place(&scale, map->values[i]) / frame->box.height;
        if (isnan(share)) {
            continue;
        }
        size_t row = i / columns;
        cell.left = frame->box.left + (double)(i % columns) * cell.width;
        cell.top = frame->box.top + (double)row * cell.height;
        drawing_begin(drawing, (Ink){.colour = shade(share)});
        drawing_box(drawing, cell);
        if (values_fit) {
            Point centre = {cell.left + cell.width / 2, cell.top + cell.height / 2};
            drawing_label(drawing,
                          apa_number(&drawing->arena, map->values[i], map->style, map->digits),
                          (Placement){centre, 0.5, 0.5, .size = TICK_SIZE,
                                      .colour = share < 0.45 ? COLOUR_WHITE : COLOUR_BLACK});
            values_fit = ARRAY_LAST(drawing->labels).box.width <= cell.width - 2;
        }
    }
    if (!values_fit) {
        drawing->labels.count = labels_before;
    }
    draw_bar(panel, &scale, frame->box, drawing);
}
