/* The functions of cairo and Pango, loaded when the first figure is drawn. Linking these libraries
 * would cost every other command 5 MB of memory and most of its start-up time. */
#ifndef SUBTOWER_DOCUMENT_GRAPHICS_H
#define SUBTOWER_DOCUMENT_GRAPHICS_H

#include "base/error.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <pango/pangocairo.h>

#undef g_object_ref

#define GRAPHICS_FUNCTIONS(X)                                                                      \
    X(cairo_arc)                                                                                   \
    X(cairo_close_path)                                                                            \
    X(cairo_create)                                                                                \
    X(cairo_destroy)                                                                               \
    X(cairo_fill)                                                                                  \
    X(cairo_font_options_create)                                                                   \
    X(cairo_font_options_destroy)                                                                  \
    X(cairo_font_options_set_hint_metrics)                                                         \
    X(cairo_font_options_set_hint_style)                                                           \
    X(cairo_get_target)                                                                            \
    X(cairo_image_surface_create)                                                                  \
    X(cairo_line_to)                                                                               \
    X(cairo_move_to)                                                                               \
    X(cairo_new_path)                                                                              \
    X(cairo_new_sub_path)                                                                          \
    X(cairo_pdf_surface_create_for_stream)                                                         \
    X(cairo_pdf_surface_restrict_to_version)                                                       \
    X(cairo_pdf_surface_set_metadata)                                                              \
    X(cairo_pdf_surface_set_size)                                                                  \
    X(cairo_rectangle)                                                                             \
    X(cairo_restore)                                                                               \
    X(cairo_rotate)                                                                                \
    X(cairo_save)                                                                                  \
    X(cairo_scale)                                                                                 \
    X(cairo_set_dash)                                                                              \
    X(cairo_set_line_join)                                                                         \
    X(cairo_set_line_width)                                                                        \
    X(cairo_set_source_rgba)                                                                       \
    X(cairo_show_page)                                                                             \
    X(cairo_status)                                                                                \
    X(cairo_status_to_string)                                                                      \
    X(cairo_stroke)                                                                                \
    X(cairo_surface_destroy)                                                                       \
    X(cairo_surface_finish)                                                                        \
    X(cairo_surface_status)                                                                        \
    X(cairo_surface_write_to_png_stream)                                                           \
    X(cairo_svg_surface_create_for_stream)                                                         \
    X(cairo_translate)                                                                             \
    X(g_object_ref)                                                                                \
    X(g_object_unref)                                                                              \
    X(pango_cairo_context_set_font_options)                                                        \
    X(pango_cairo_font_map_get_default)                                                            \
    X(pango_cairo_glyph_string_path)                                                               \
    X(pango_cairo_show_glyph_string)                                                               \
    X(pango_context_set_font_description)                                                          \
    X(pango_context_set_language)                                                                  \
    X(pango_context_set_round_glyph_positions)                                                     \
    X(pango_font_description_free)                                                                 \
    X(pango_font_description_new)                                                                  \
    X(pango_font_description_set_absolute_size)                                                    \
    X(pango_font_description_set_family)                                                           \
    X(pango_font_map_create_context)                                                               \
    X(pango_language_from_string)                                                                  \
    X(pango_layout_get_iter)                                                                       \
    X(pango_layout_get_line_count)                                                                 \
    X(pango_layout_get_line_readonly)                                                              \
    X(pango_layout_get_size)                                                                       \
    X(pango_layout_get_text)                                                                       \
    X(pango_layout_get_width)                                                                      \
    X(pango_layout_iter_free)                                                                      \
    X(pango_layout_iter_get_baseline)                                                              \
    X(pango_layout_iter_get_run_baseline)                                                          \
    X(pango_layout_iter_get_run_extents)                                                           \
    X(pango_layout_iter_get_run_readonly)                                                          \
    X(pango_layout_iter_next_run)                                                                  \
    X(pango_layout_new)                                                                            \
    X(pango_layout_set_auto_dir)                                                                   \
    X(pango_layout_set_markup)                                                                     \
    X(pango_layout_set_width)                                                                      \
    X(pango_layout_set_wrap)                                                                       \
    X(pango_units_to_double)

typedef struct {
#define DECLARE(name) __typeof__(name) *name;
    GRAPHICS_FUNCTIONS(DECLARE)
#undef DECLARE
} Graphics;

/* Filled once and for all by the first graphics_load that succeeds. */
extern const Graphics *const graphics;

/* May be called from any thread, and any number of times. */
bool graphics_load(Error *error);

#endif
