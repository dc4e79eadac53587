/* Turns a Drawing into files with cairo, leaving out what would differ between runs: the PDF's
 * date and the SVG's serial number. */
#include "report/document/drawing/drawing.h"
#include "report/document/drawing/graphics.h"
#include "report/document/text/prose.h"

#include <math.h>
#include <string.h>

enum { DOTS_PER_INCH = 300, POINTS_PER_INCH = 72 };

static cairo_status_t collect(void *text, const unsigned char *bytes, unsigned int length) {
    text_add_bytes(text, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

static void set_colour(cairo_t *cairo, Colour colour, double transparency) {
    graphics->cairo_set_source_rgba(cairo, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0,
                                    (colour & 255) / 255.0, 1 - transparency);
}

static void trace(cairo_t *cairo, const Pen *pen) {
    switch (pen->action) {
    case PEN_MOVE:
        graphics->cairo_move_to(cairo, pen->point.x, pen->point.y);
        break;
    case PEN_LINE:
        graphics->cairo_line_to(cairo, pen->point.x, pen->point.y);
        break;
    case PEN_CIRCLE:
        graphics->cairo_new_sub_path(cairo);
        graphics->cairo_arc(cairo, pen->point.x, pen->point.y, pen->radius, 0, 2 * M_PI);
        graphics->cairo_close_path(cairo);
        break;
    case PEN_CLOSE:
        graphics->cairo_close_path(cairo);
        break;
    }
}

static void paint_path(cairo_t *cairo, const Ink *ink) {
    set_colour(cairo, ink->colour, ink->transparency);
    if (ink->line_width == 0) {
        graphics->cairo_fill(cairo);
        return;
    }
    int dashes = 0;
    while (ink->dash && ink->dash[dashes] > 0) {
        dashes++;
    }
    graphics->cairo_set_dash(cairo, ink->dash, dashes, 0);
    graphics->cairo_set_line_width(cairo, ink->line_width);
    graphics->cairo_stroke(cairo);
}

/* The time to rasterise a path grows with the square of its crossings, so a long one is painted in
 * pieces. That would show if the ink were transparent. No outline is as long as a piece. */
static void paint_shape(cairo_t *cairo, const Pen *pens, const Shape *shape) {
    enum { PIECE = 200 };
    for (size_t i = 0, start = 0, figure = 0; i < shape->pen_count; i++) {
        bool begins = pens[i].action == PEN_MOVE || pens[i].action == PEN_CIRCLE;
        figure = begins ? i : figure;
        bool cuts = !begins && shape->ink.line_width > 0 && i - figure > PIECE;
        if (i - start > PIECE && shape->ink.transparency == 0 && (begins || cuts)) {
            paint_path(cairo, &shape->ink);
            start = i;
            if (cuts) {
                graphics->cairo_move_to(cairo, pens[i - 1].point.x, pens[i - 1].point.y);
            }
        }
        trace(cairo, &pens[i]);
    }
    paint_path(cairo, &shape->ink);
}

static void paint_shapes(const Drawing *drawing, cairo_t *cairo) {
    set_colour(cairo, COLOUR_WHITE, 0);
    graphics->cairo_rectangle(cairo, 0, 0, drawing->width + 1, drawing->height + 1);
    graphics->cairo_fill(cairo);
    graphics->cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    for (size_t i = 0; i < drawing->shapes.count; i++) {
        const Shape *shape = &drawing->shapes.items[i];
        paint_shape(cairo, drawing->pens.items + shape->first_pen, shape);
    }
}

static Point label_origin(const Label *label) {
    double rise = BASELINE * label->size;
    return label->upwards ? (Point){label->box.left + rise, label->box.top + label->box.height}
                          : (Point){label->box.left, label->box.top + rise};
}

static void paint_labels(const Drawing *drawing, cairo_t *cairo, bool embed) {
    for (size_t i = 0; i < drawing->labels.count; i++) {
        const Label *label = &drawing->labels.items[i];
        Point origin = label_origin(label);
        graphics->cairo_save(cairo);
        graphics->cairo_translate(cairo, origin.x, origin.y);
        graphics->cairo_rotate(cairo, label->upwards ? -M_PI / 2 : 0);
        set_colour(cairo, label->colour, 0);
        type_paint(drawing->type, cairo, label->prose, label->size, embed);
        graphics->cairo_restore(cairo);
    }
}

static cairo_t *open_surface(cairo_surface_t *surface) {
    cairo_t *cairo = graphics->cairo_create(surface);
    graphics->cairo_surface_destroy(surface);
    return cairo;
}

static bool close_surface(cairo_t *cairo, Error *error) {
    cairo_status_t status = graphics->cairo_status(cairo);
    graphics->cairo_surface_finish(graphics->cairo_get_target(cairo));
    if (status == CAIRO_STATUS_SUCCESS) {
        status = graphics->cairo_surface_status(graphics->cairo_get_target(cairo));
    }
    graphics->cairo_destroy(cairo);
    return status == CAIRO_STATUS_SUCCESS ||
           error_set(error, ERROR_SYSTEM, "cannot draw a figure: %s",
                     graphics->cairo_status_to_string(status));
}

static cairo_t *open_pdf(Text *out, double width, double height) {
    cairo_surface_t *surface =
        graphics->cairo_pdf_surface_create_for_stream(collect, out, width, height);
    graphics->cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_4);
    graphics->cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
    return open_surface(surface);
}

static bool render_pdf(const Drawing *drawing, Text *out, Error *error) {
    cairo_t *cairo = open_pdf(out, drawing->width, drawing->height);
    paint_shapes(drawing, cairo);
    paint_labels(drawing, cairo, true);
    return close_surface(cairo, error);
}

static void add_svg_label(Text *out, const Label *label) {
    static const char *const attributes[STYLE_REFERENCE + 1] = {
        [STYLE_ITALIC] = "font-style=\"italic\"",
        [STYLE_BOLD] = "font-weight=\"bold\"",
        [STYLE_SUPERSCRIPT] = "font-size=\"70%\" baseline-shift=\"super\"",
    };
    Point origin = label_origin(label);
    text_addf(out, "<text transform=\"translate(%.2f %.2f)%s\" font-size=\"%g\" fill=\"#%06x\">",
              origin.x, origin.y, label->upwards ? " rotate(-90)" : "", label->size,
              (unsigned)label->colour);
    for (Span span = {.rest = label->prose}; span_next(&span);) {
        if (attributes[span.style]) {
            text_addf(out, "<tspan %s>", attributes[span.style]);
        }
        xml_add_escaped(out, text_string(&span.text));
        text_add(out, attributes[span.style] ? "</tspan>" : "");
    }
    text_add(out, "</text>\n");
}

/* Copies cairo's elements, without the surface's number and with coordinates cut to 0.01 pt. */
static void add_svg_shapes(Text *out, const char *from, const char *to) {
    static const char numbered[] = " id=\"surface";
    while (from < to) {
        size_t digits = *from == '.' ? strspn(from + 1, "0123456789") : 0;
        if (strncmp(from, numbered, sizeof numbered - 1) == 0) {
            from = strchr(from + sizeof numbered - 1, '"') + 1;
        } else if (digits > 2) {
            text_add_bytes(out, from, 3);
            from += 1 + digits;
        } else {
            text_add_char(out, *from++);
        }
    }
}

/* Cairo would turn letters into outlines, so the labels are added as text that can be edited. */
static bool render_svg(const Drawing *drawing, Text *out, Error *error) {
    Text shapes = {0};
    cairo_t *cairo = open_surface(graphics->cairo_svg_surface_create_for_stream(
        collect, &shapes, drawing->width, drawing->height));
    paint_shapes(drawing, cairo);
    if (!close_surface(cairo, error)) {
        text_free(&shapes);
        return false;
    }
    text_addf(out,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
              "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.2fpt\" height=\"%.2fpt\" "
              "viewBox=\"0 0 %.2f %.2f\" version=\"1.1\">",
              drawing->width, drawing->height, drawing->width, drawing->height);
    const char *body = strchr(strstr(text_string(&shapes), "<svg"), '>') + 1;
    add_svg_shapes(out, body, strstr(body, "</svg>"));
    text_add(out, "<g font-family=\"" SANS_FAMILIES "\" xml:space=\"preserve\" "
                  "text-rendering=\"geometricPrecision\">\n");
    for (size_t i = 0; i < drawing->labels.count; i++) {
        add_svg_label(out, &drawing->labels.items[i]);
    }
    text_add(out, "</g>\n</svg>\n");
    text_free(&shapes);
    return true;
}

static bool render_png(const Drawing *drawing, Text *out, Error *error) {
    /* The pHYs chunk for 11,811 pixels a metre, with its length and checksum. */
    static const char resolution[] = "\0\0\0\x09pHYs\0\0\x2E\x23\0\0\x2E\x23\x01\x78\xA5\x3F\x76";
    enum { HEADER_BYTES = 33 };
    double scale = (double)DOTS_PER_INCH / POINTS_PER_INCH;
    cairo_t *cairo = open_surface(graphics->cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)lround(drawing->width * scale),
        (int)lround(drawing->height * scale)));
    graphics->cairo_scale(cairo, scale, scale);
    paint_shapes(drawing, cairo);
    paint_labels(drawing, cairo, false);
    Text png = {0};
    cairo_status_t status = graphics->cairo_surface_write_to_png_stream(
        graphics->cairo_get_target(cairo), collect, &png);
    bool ok =
        close_surface(cairo, error) &&
        (status == CAIRO_STATUS_SUCCESS || error_set(error, ERROR_SYSTEM, "cannot make a PNG: %s",
                                                     graphics->cairo_status_to_string(status)));
    if (ok) {
        text_add_bytes(out, png.bytes, HEADER_BYTES);
        text_add_bytes(out, resolution, sizeof resolution - 1);
        text_add_bytes(out, png.bytes + HEADER_BYTES, png.length - HEADER_BYTES);
    }
    text_free(&png);
    return ok;
}

static const struct {
    const char *extension;
    bool (*render)(const Drawing *drawing, Text *out, Error *error);
} formats[FIGURE_FORMAT_COUNT] = {
    [FIGURE_PDF] = {"pdf", render_pdf},
    [FIGURE_SVG] = {"svg", render_svg},
    [FIGURE_PNG] = {"png", render_png},
};

const char *figure_extension(FigureFormat format) {
    return formats[format].extension;
}

bool drawing_render(const Drawing *drawing, FigureFormat format, Text *out, Error *error) {
    return formats[format].render(drawing, out, error);
}

bool lettering_render(const char *const *lines, size_t count, Text *out, Error *error) {
    Typesetter *type = typesetter_new(SERIF_FAMILIES, error);
    if (!type) {
        return false;
    }
    cairo_t *cairo = open_pdf(out, 1, 1);
    graphics->cairo_translate(cairo, 0, LETTERING_SIZE);
    for (size_t i = 0; i < count; i++) {
        graphics->cairo_pdf_surface_set_size(graphics->cairo_get_target(cairo),
                                             fmax(1, type_width(type, lines[i], LETTERING_SIZE)),
                                             LETTERING_SIZE + LETTERING_DEPTH);
        type_paint(type, cairo, lines[i], LETTERING_SIZE, false);
        graphics->cairo_show_page(cairo);
    }
    typesetter_free(type);
    return close_surface(cairo, error);
}
