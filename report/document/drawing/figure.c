#include "report/document/drawing/plot.h"

#include <assert.h>

Figure *figure_new(FigureWidth width, int columns) {
    Figure *figure = NEW(Figure);
    figure->width = width;
    figure->columns = columns > 0 ? (size_t)columns : 1;
    return figure;
}

void figure_free(Figure *figure) {
    if (figure) {
        for (size_t i = 0; i < figure->panels.count; i++) {
            ARRAY_FREE(figure->panels.items[i]->series);
        }
        ARRAY_FREE(figure->panels);
        arena_free(&figure->arena);
        free(figure);
    }
}

FigureWidth figure_width(const Figure *figure) {
    return figure->width;
}

static const double *copy_numbers(Arena *arena, const double *numbers, size_t count) {
    return numbers ? arena_copy(arena, numbers, count * sizeof *numbers) : NULL;
}

static const char *const *copy_texts(Arena *arena, const char *const *texts, size_t count) {
    if (!texts) {
        return NULL;
    }
    const char **copy = ARENA_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        copy[i] = arena_string(arena, texts[i]);
    }
    return copy;
}

static Axis copy_axis(Arena *arena, Axis axis) {
    axis.label = arena_string(arena, axis.label);
    axis.categories = copy_texts(arena, axis.categories, axis.category_count);
    return axis;
}

Panel *figure_add_panel(Figure *figure, const char *title, Axis x, Axis y) {
    Arena *arena = &figure->arena;
    Panel *panel = ARENA_NEW(arena, Panel);
    *panel = (Panel){figure, arena_string(arena, title), copy_axis(arena, x), copy_axis(arena, y),
                     .aspect = 0.7};
    ARRAY_PUSH(figure->panels, panel);
    return panel;
}

Panel *figure_add_diagram(Figure *figure, const char *title) {
    Panel *panel = figure_add_panel(figure, title, (Axis){0}, (Axis){0});
    panel->is_diagram = true;
    return panel;
}

void figure_add_scene(Figure *figure, const char *title, const Scene *scene) {
    Scene *copy = arena_copy(&figure->arena, scene, sizeof *scene);
    copy->caption = arena_string(&figure->arena, scene->caption);
    for (int i = 0; i < copy->mark_count; i++) {
        copy->marks[i].text = arena_string(&figure->arena, scene->marks[i].text);
    }
    figure_add_diagram(figure, title)->scene = copy;
}

void figure_set_stamp(Figure *figure, const char *stamp) {
    figure->stamp = arena_string(&figure->arena, stamp);
}

void panel_add(Panel *panel, Series series) {
    Arena *arena = &panel->figure->arena;
    series.count = series.kind == SERIES_REFERENCE ? 1 : series.count;
    if (series.count == 0) {
        return;
    }
    series.label = arena_string(arena, series.label);
    series.x = copy_numbers(arena, series.x, series.count);
    series.y = copy_numbers(arena, series.y, series.count);
    series.low = copy_numbers(arena, series.low, series.count);
    series.high = copy_numbers(arena, series.high, series.count);
    series.texts = copy_texts(arena, series.texts, series.count);
    ARRAY_PUSH(panel->series, series);
}

void panel_set_heat_map(Panel *panel, HeatMap map) {
    Arena *arena = &panel->figure->arena;
    size_t cells = panel->x.category_count * panel->y.category_count;
    assert(cells > 0);
    map.label = arena_string(arena, map.label);
    map.values = copy_numbers(arena, map.values, cells);
    panel->heat_map = map;
}

void panel_set_aspect(Panel *panel, double aspect) {
    panel->aspect = aspect;
}

void panel_share_y(Panel *panel) {
    panel->shares_y = true;
}

bool figure_render(const Figure *figure, FigureFormat format, Text *out, Error *error) {
    Drawing drawing = {.type = typesetter_new(SANS_FAMILIES, error)};
    if (!drawing.type) {
        return false;
    }
    figure_draw(figure, &drawing);
    bool ok = drawing_render(&drawing, format, out, error);
    typesetter_free(drawing.type);
    drawing_free(&drawing);
    return ok;
}
