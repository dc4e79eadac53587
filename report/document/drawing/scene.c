/* Draws a task's scene, as large as fits. A label that would not fit on its piece is left out,
 * since type keeps its size. */
#include "report/document/drawing/plot.h"

#include <math.h>

enum { STAND_COLOUR = 0x949494, CELL_COLOUR = 0xF4F4F4, OUTLINE_COLOUR = 0x444444 };

/* Points for each unit of the scene, at most. */
static const double LARGEST_UNIT = 0.6;

/* The part of the scene that has ink: no arrows are drawn, so their room is not needed. */
static double top_of(const Scene *scene) {
    double top = scene->height;
    for (int i = 0; i < scene->mark_count; i++) {
        top = fmin(top, fmin(scene->marks[i].from.y, scene->marks[i].to.y));
    }
    return top - 2;
}

static double unit_in(const Scene *scene, double width) {
    return fmin(LARGEST_UNIT, width / scene->width);
}

double scene_drawn_height(const Scene *scene, double width) {
    return unit_in(scene, width) * (scene->height - top_of(scene));
}

typedef struct {
    Drawing *drawing;
    Point origin;
    double unit;
} Easel;

static Point place(const Easel *easel, ScenePoint point) {
    return (Point){easel->origin.x + easel->unit * point.x,
                   easel->origin.y + easel->unit * point.y};
}

static void write_on(const Easel *easel, const char *text, ScenePoint centre, Colour colour) {
    drawing_label(easel->drawing, text,
                  (Placement){place(easel, centre), 0.5, 0.5, TICK_SIZE, .colour = colour});
}

static void draw_mark(const Easel *easel, const SceneMark *mark) {
    Point from = place(easel, mark->from), to = place(easel, mark->to);
    Box box = {from.x, from.y, to.x - from.x, to.y - from.y};
    if (mark->kind == MARK_LABEL) {
        write_on(easel, mark->text, mark->from, COLOUR_BLACK);
    } else if (mark->kind == MARK_BAR) {
        drawing_begin(easel->drawing, (Ink){STAND_COLOUR, .line_width = 4 * easel->unit});
        drawing_segment(easel->drawing, from, to);
    } else {
        drawing_begin(easel->drawing, (Ink){.colour = CELL_COLOUR});
        drawing_box(easel->drawing, box);
        drawing_begin(easel->drawing, (Ink){STAND_COLOUR, .line_width = 0.5});
        drawing_box(easel->drawing, box);
    }
}

static void trace_outline(const Easel *easel, const ScenePiece *piece, ScenePoint centre) {
    enum { CORNERS = 4, STEPS = 8 };
    double reach_x = piece->width / 2 - piece->radius, reach_y = piece->height / 2 - piece->radius;
    for (int corner = 0; corner < CORNERS; corner++) {
        double middle = (corner + 0.5) * M_PI / 2;
        for (int step = 0; step <= STEPS; step++) {
            double angle = (corner + (double)step / STEPS) * M_PI / 2;
            ScenePoint point = {
                centre.x + copysign(reach_x, cos(middle)) + piece->radius * cos(angle),
                centre.y + copysign(reach_y, sin(middle)) + piece->radius * sin(angle)};
            drawing_pen(easel->drawing, corner || step ? PEN_LINE : PEN_MOVE, place(easel, point));
        }
    }
    drawing_pen(easel->drawing, PEN_CLOSE, (Point){0});
}

static void draw_piece(const Easel *easel, const Scene *scene, const ScenePiece *piece) {
    ScenePoint centre = scene_centre(scene, piece);
    drawing_begin(easel->drawing, (Ink){.colour = piece->fill});
    trace_outline(easel, piece, centre);
    drawing_begin(easel->drawing, (Ink){OUTLINE_COLOUR, .line_width = 0.5});
    trace_outline(easel, piece, centre);
    if (easel->unit * piece->height >= TICK_SIZE * LINE_HEIGHT) {
        write_on(easel, piece->label, centre, scene_ink(piece));
    }
}

void scene_draw(const Scene *scene, Box box, Drawing *drawing) {
    double unit = fmin(unit_in(scene, box.width), box.height / (scene->height - top_of(scene)));
    Easel easel = {
        drawing,
        {box.left + (box.width - unit * scene->width) / 2, box.top - unit * top_of(scene)},
        unit};
    for (int i = 0; i < scene->mark_count; i++) {
        draw_mark(&easel, &scene->marks[i]);
    }
    bool is_empty = true;
    for (int i = 0; i < scene->piece_count; i++) {
        if (scene->pieces[i].place != NO_PLACE) {
            draw_piece(&easel, scene, &scene->pieces[i]);
            is_empty = false;
        }
    }
    if (is_empty && scene->caption) {
        ScenePoint middle = {scene->width / 2, scene->places[0].seat.y};
        write_on(&easel, scene->caption, middle, COLOUR_BLACK);
    }
}
