/* Lays out awkward figures, and checks that every label is whole and clear of the others. */
#include "report/document/drawing/plot.h"
#include "report/document/text/prose.h"
#include "tests/support/test.h"

#include <math.h>

static const char *const long_names[] = {
    "ruiz-newell (noticing=off, chunking=off, first-move=destination, recursion=never, more=yes)",
    "山田太郎",
    "محمد علي",
    "<b>&amp;",
    "Wałęsa",
    "x",
};

static void assert_no_text_overlaps(Figure *figure) {
    Drawing drawing = {.type = typesetter_new(SANS_FAMILIES, NULL)};
    REQUIRE(drawing.type);
    figure_draw(figure, &drawing);
    CU_ASSERT(drawing.labels.count > 2);
    const double slack = 0.01;
    for (size_t i = 0; i < drawing.labels.count; i++) {
        Box a = drawing.labels.items[i].box;
        if (!(a.left >= 0 && a.top >= 0 && a.left + a.width <= drawing.width &&
              a.top + a.height <= drawing.height)) {
            ASSERT_STRING(drawing.labels.items[i].prose, "(a label inside the picture)");
        }
        for (size_t j = 0; j < i; j++) {
            Box b = drawing.labels.items[j].box;
            if (fmin(a.left + a.width, b.left + b.width) - fmax(a.left, b.left) > slack &&
                fmin(a.top + a.height, b.top + b.height) - fmax(a.top, b.top) > slack) {
                CU_FAIL("two labels overlap");
                ASSERT_STRING(drawing.labels.items[i].prose, drawing.labels.items[j].prose);
            }
        }
    }
    for (size_t i = 0; i < drawing.pens.count; i++) {
        Point point = drawing.pens.items[i].point;
        REQUIRE(point.x >= 0 && point.x <= drawing.width && point.y >= 0 &&
                point.y <= drawing.height);
    }
    typesetter_free(drawing.type);
    drawing_free(&drawing);
    figure_free(figure);
}

TEST(axes_cope_with_any_range_of_values) {
    static const double ranges[][2] = {{0, 1},      {5, 5},         {0, 0},
                                       {-1e9, 1e9}, {1e-12, 3e-12}, {1e6, 1e6 + 1},
                                       {1, 1e200},  {NAN, NAN},     {-1e308, 1e308}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        Figure *figure = figure_new(FIGURE_TWO_COLUMNS_MM, 3);
        for (int kind = SERIES_POINTS; kind <= SERIES_ROUTE; kind++) {
            Axis axis = {.label = "Time (s)", .log = kind % 2};
            panel_add(figure_add_panel(figure, "Title", axis, axis),
                      (Series){kind, "Series", kind, .count = 2, .x = ranges[i], .y = ranges[i]});
        }
        assert_no_text_overlaps(figure);
    }
}

TEST(long_names_in_any_script_are_wrapped_or_cut) {
    static const double places[] = {0, 1, 2, 3, 4, 5};
    Figure *figure = figure_new(FIGURE_ONE_COLUMN_MM, 1);
    figure_set_stamp(figure, "Simulated data");
    Axis names = {long_names[0], .categories = long_names, .category_count = COUNT_OF(long_names)};
    Axis values = {.label = long_names[0]};
    Panel *across = figure_add_panel(figure, long_names[0], values, names);
    Panel *upright = figure_add_panel(figure, long_names[1], names, values);
    for (size_t i = 0; i < COUNT_OF(long_names); i++) {
        Series series = {SERIES_POINTS, long_names[i], (int)i,
                         .count = 6,    .x = places,   .y = places};
        panel_add(across, series);
        panel_add(upright, series);
    }
    assert_no_text_overlaps(figure);
}

TEST(heat_maps_thin_their_labels_as_they_grow) {
    enum { MOST = 90 };
    static double values[MOST * MOST];
    const char *names[MOST];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = i % 7 == 3 ? NAN : sin((double)i);
        names[i % MOST] = "0.125";
    }
    for (size_t side = 1; side <= MOST; side = 4 * side + 1) {
        Figure *figure = figure_new(FIGURE_ONE_COLUMN_MM, 1);
        Axis axis = {"Parameter", .categories = names, .category_count = side};
        panel_set_heat_map(figure_add_panel(figure, NULL, axis, axis),
                           (HeatMap){ITALIC("r"), NUMBER_BOUNDED, 2, values});
        assert_no_text_overlaps(figure);
    }
}

static unsigned big_endian(const char *bytes) {
    const unsigned char *at = (const unsigned char *)bytes;
    return (unsigned)at[0] << 24 | (unsigned)at[1] << 16 | (unsigned)at[2] << 8 | at[3];
}

TEST(files_repeat_exactly_and_have_the_printed_size) {
    static const double values[] = {1, 2};
    Figure *figure = figure_new(FIGURE_ONE_COLUMN_MM, 1);
    panel_add(figure_add_panel(figure, NULL, (Axis){.label = "a < b & " ITALIC("c")}, (Axis){0}),
              (Series){SERIES_LINE, .count = 2, .x = values, .y = values});
    for (FigureFormat format = 0; format < FIGURE_FORMAT_COUNT; format++) {
        Text first = {0}, second = {0};
        REQUIRE(figure_render(figure, format, &first, NULL));
        REQUIRE(figure_render(figure, format, &second, NULL));
        CU_ASSERT(first.length == second.length &&
                  memcmp(first.bytes, second.bytes, first.length) == 0);
        if (format == FIGURE_SVG) {
            ASSERT_CONTAINS(first.bytes, "a &lt; b &amp; <tspan font-style=\"italic\">c</tspan>");
        } else if (format == FIGURE_PNG) {
            ASSERT_INT(big_endian(first.bytes + 16), 1004); /* 85 / 25.4 * 300 */
            CU_ASSERT_NSTRING_EQUAL(first.bytes + 37, "pHYs", 4);
            ASSERT_INT(big_endian(first.bytes + 41), 11811); /* 300 / 0.0254 */
        }
        text_free(&first);
        text_free(&second);
    }
    figure_free(figure);
}
