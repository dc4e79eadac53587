#include "report/document/drawing/type.h"

#include "report/document/drawing/graphics.h"
#include "report/document/text/prose.h"

#include <math.h>
#include <string.h>

/* Fontconfig links its patterns by offsets, which LeakSanitizer takes for leaks. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig";
}
__attribute__((visibility("default"))) const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
#endif

enum { LAYOUT_SIZE = 100 * PANGO_SCALE };

struct Typesetter {
    PangoContext *context;
    PangoLayout *layout;
    PangoFont *main_font;
};

static void set_prose(Typesetter *type, const char *prose) {
    static const char *const openings[] = {
        [STYLE_PLAIN] = "<span>",
        [STYLE_ITALIC] = "<span style='italic'>",
        [STYLE_BOLD] = "<span weight='bold'>",
        [STYLE_CODE] = "<span>",
        [STYLE_SUPERSCRIPT] = "<span size='54000' rise='36000'>",
        [STYLE_NAME] = "<span>",
        [STYLE_REFERENCE] = "<span>",
    };
    Text markup = {0};
    for (Span span = {.rest = prose}; span_next(&span);) {
        text_add(&markup, openings[span.style]);
        xml_add_escaped(&markup, text_string(&span.text));
        text_add(&markup, "</span>");
    }
    graphics->pango_layout_set_markup(type->layout, text_string(&markup), -1);
    text_free(&markup);
}

Typesetter *typesetter_new(const char *families, Error *error) {
    if (!graphics_load(error)) {
        return NULL;
    }
    Typesetter *type = NEW(Typesetter);
    type->context =
        graphics->pango_font_map_create_context(graphics->pango_cairo_font_map_get_default());
    graphics->pango_context_set_language(type->context, graphics->pango_language_from_string("en"));
    graphics->pango_context_set_round_glyph_positions(type->context, FALSE);

    cairo_font_options_t *options = graphics->cairo_font_options_create();
    graphics->cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    graphics->cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    graphics->pango_cairo_context_set_font_options(type->context, options);
    graphics->cairo_font_options_destroy(options);

    PangoFontDescription *font = graphics->pango_font_description_new();
    graphics->pango_font_description_set_family(font, families);
    graphics->pango_font_description_set_absolute_size(font, LAYOUT_SIZE);
    graphics->pango_context_set_font_description(type->context, font);
    graphics->pango_font_description_free(font);

    type->layout = graphics->pango_layout_new(type->context);
    graphics->pango_layout_set_auto_dir(type->layout, FALSE);
    set_prose(type, "x");
    const GSList *runs = graphics->pango_layout_get_line_readonly(type->layout, 0)->runs;
    PangoFont *main_font = runs ? ((PangoGlyphItem *)runs->data)->item->analysis.font : NULL;
    type->main_font = main_font ? graphics->g_object_ref(main_font) : NULL;
    return type;
}

void typesetter_free(Typesetter *type) {
    if (type) {
        if (type->main_font) {
            graphics->g_object_unref(type->main_font);
        }
        graphics->g_object_unref(type->layout);
        graphics->g_object_unref(type->context);
        free(type);
    }
}

double type_width(Typesetter *type, const char *prose, double size) {
    int width = 0;
    set_prose(type, prose);
    graphics->pango_layout_get_size(type->layout, &width, NULL);
    return width * size / LAYOUT_SIZE;
}

/* Returns the prose that covers bytes `from` to `to` of its plain text. */
static const char *slice(Arena *arena, const char *prose, size_t from, size_t to,
                         const char *ending) {
    Text out = {0};
    size_t start = 0;
    for (Span span = {.rest = prose}; span_next(&span); start += span.text.length) {
        size_t first = from > start ? from : start;
        size_t last = to < start + span.text.length ? to : start + span.text.length;
        if (first < last) {
            prose_add_mark(&out, span.style);
            text_add_bytes(&out, span.text.bytes + (first - start), last - first);
        }
    }
    prose_add_mark(&out, STYLE_PLAIN);
    text_add(&out, ending);
    return arena_take_text(arena, &out);
}

Lines type_wrap(Typesetter *type, Arena *arena, const char *prose, double size, double width,
                size_t most) {
    if (!prose || !*prose) {
        return (Lines){0};
    }
    set_prose(type, prose);
    graphics->pango_layout_set_wrap(type->layout, PANGO_WRAP_WORD_CHAR);
    graphics->pango_layout_set_width(type->layout,
                                     (int)ceil(fmax(width, size) / size * LAYOUT_SIZE));
    if ((size_t)graphics->pango_layout_get_line_count(type->layout) > most) {
        /* Leave room for the ellipsis. */
        graphics->pango_layout_set_width(
            type->layout, graphics->pango_layout_get_width(type->layout) - LAYOUT_SIZE);
    }
    size_t needed = (size_t)graphics->pango_layout_get_line_count(type->layout);
    Lines lines = {.count = needed < most ? needed : most};
    lines.items = ARENA_ARRAY(arena, const char *, lines.count);
    const char *plain = graphics->pango_layout_get_text(type->layout);
    for (size_t i = 0; i < lines.count; i++) {
        const PangoLayoutLine *line =
            graphics->pango_layout_get_line_readonly(type->layout, (int)i);
        size_t from = (size_t)line->start_index;
        size_t to = from + (size_t)line->length;
        while (to > from && plain[to - 1] == ' ') {
            to--;
        }
        lines.items[i] = slice(arena, prose, from, to, i + 1 == most && needed > most ? "…" : "");
    }
    graphics->pango_layout_set_width(type->layout, -1);
    for (size_t i = 0; i < lines.count; i++) {
        lines.width = fmax(lines.width, type_width(type, lines.items[i], size));
    }
    lines.height = lines.count * size * LINE_HEIGHT;
    return lines;
}

static bool has_all_glyphs(const PangoGlyphString *glyphs) {
    for (int i = 0; i < glyphs->num_glyphs; i++) {
        if (glyphs->glyphs[i].glyph & PANGO_GLYPH_UNKNOWN_FLAG) {
            return false;
        }
    }
    return true;
}

void type_paint(Typesetter *type, cairo_t *cairo, const char *prose, double size, bool embed) {
    set_prose(type, prose);
    graphics->cairo_save(cairo);
    double scale = size * PANGO_SCALE / LAYOUT_SIZE;
    graphics->cairo_scale(cairo, scale, scale);
    PangoLayoutIter *iterator = graphics->pango_layout_get_iter(type->layout);
    int baseline = graphics->pango_layout_iter_get_baseline(iterator);
    do {
        PangoLayoutRun *run = graphics->pango_layout_iter_get_run_readonly(iterator);
        if (!run || !run->item->analysis.font) {
            continue;
        }
        PangoFont *font = run->item->analysis.font;
        PangoRectangle extent;
        graphics->pango_layout_iter_get_run_extents(iterator, NULL, &extent);
        graphics->cairo_move_to(
            cairo, graphics->pango_units_to_double(extent.x),
            graphics->pango_units_to_double(graphics->pango_layout_iter_get_run_baseline(iterator) -
                                            baseline));
        if (embed && font == type->main_font && has_all_glyphs(run->glyphs)) {
            graphics->pango_cairo_show_glyph_string(cairo, font, run->glyphs);
            graphics->cairo_new_path(cairo);
        } else {
            graphics->pango_cairo_glyph_string_path(cairo, font, run->glyphs);
            graphics->cairo_fill(cairo);
        }
    } while (graphics->pango_layout_iter_next_run(iterator));
    graphics->pango_layout_iter_free(iterator);
    graphics->cairo_restore(cairo);
}
