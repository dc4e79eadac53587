#include "report/document/drawing/drawing.h"

void drawing_free(Drawing *drawing) {
    arena_free(&drawing->arena);
    ARRAY_FREE(drawing->pens);
    ARRAY_FREE(drawing->shapes);
    ARRAY_FREE(drawing->labels);
}

void drawing_begin(Drawing *drawing, Ink ink) {
    ARRAY_PUSH(drawing->shapes, (Shape){.ink = ink, .first_pen = drawing->pens.count});
}

void drawing_pen(Drawing *drawing, PenAction action, Point point) {
    ARRAY_PUSH(drawing->pens, (Pen){.action = action, .point = point});
    ARRAY_LAST(drawing->shapes).pen_count++;
}

void drawing_segment(Drawing *drawing, Point from, Point to) {
    drawing_pen(drawing, PEN_MOVE, from);
    drawing_pen(drawing, PEN_LINE, to);
}

void drawing_box(Drawing *drawing, Box box) {
    Point corner = {box.left, box.top};
    drawing_segment(drawing, corner, (Point){box.left + box.width, box.top});
    drawing_pen(drawing, PEN_LINE, (Point){box.left + box.width, box.top + box.height});
    drawing_pen(drawing, PEN_LINE, (Point){box.left, box.top + box.height});
    drawing_pen(drawing, PEN_CLOSE, corner);
}

void drawing_circle(Drawing *drawing, Point centre, double radius) {
    drawing_pen(drawing, PEN_CIRCLE, centre);
    ARRAY_LAST(drawing->pens).radius = radius;
}

void drawing_label(Drawing *drawing, const char *prose, Placement placement) {
    double length = type_width(drawing->type, prose, placement.size);
    double height = placement.size * LINE_HEIGHT;
    Box box = {.width = placement.upwards ? height : length,
               .height = placement.upwards ? length : height};
    box.left = placement.at.x - placement.across * box.width;
    box.top = placement.at.y - placement.down * box.height;
    ARRAY_PUSH(drawing->labels, (Label){arena_string(&drawing->arena, prose), box, placement.size,
                                        placement.upwards, placement.colour});
}

void drawing_lines(Drawing *drawing, Lines lines, Placement placement) {
    double *position = placement.upwards ? &placement.at.x : &placement.at.y;
    double *anchor = placement.upwards ? &placement.across : &placement.down;
    *position -= *anchor * lines.height;
    *anchor = 0;
    for (size_t i = 0; i < lines.count; i++) {
        drawing_label(drawing, lines.items[i], placement);
        *position += placement.size * LINE_HEIGHT;
    }
}
