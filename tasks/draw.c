/* Draws a scene in plain text: the pieces' glyphs in columns of equal width. */
#include "tasks/scene.h"

#include <string.h>

static void repeat(Text *out, char character, int count) {
    for (int i = 0; i < count; i++) {
        text_add_char(out, character);
    }
}

static void add_centred(Text *out, const char *label, int width) {
    int spare = width - (int)strlen(label);
    repeat(out, ' ', spare / 2);
    text_add(out, label);
    repeat(out, ' ', spare - spare / 2);
}

static void end_line(Text *out) {
    size_t length = out->length;
    while (length > 0 && out->bytes[length - 1] == ' ') {
        length--;
    }
    text_truncate(out, length);
    text_add_char(out, '\n');
}

/* The width of a column: odd, so that a peg stands in its middle. */
static int column_width(const Scene *scene) {
    size_t widest = 1;
    for (int i = 0; i < scene->piece_count; i++) {
        size_t length = strlen(scene->pieces[i].glyph);
        widest = length > widest ? length : widest;
    }
    for (int i = 0; i < scene->mark_count; i++) {
        size_t length = strlen(scene->marks[i].text);
        widest = length > widest ? length : widest;
    }
    return (int)(widest + 2) | 1;
}

static const char *glyph_at(const Scene *scene, int place, int level, const char *vacant) {
    for (int i = 0; i < scene->piece_count; i++) {
        if (scene->pieces[i].place == place && scene->pieces[i].level == level) {
            return scene->pieces[i].glyph;
        }
    }
    return vacant;
}

static void draw_stacks(const TaskInfo *info, const Scene *scene, Text *out) {
    int width = column_width(scene);
    int tallest = 0;
    for (int place = 0; place < scene->place_count; place++) {
        int levels = scene->places[place].levels;
        tallest = levels > tallest ? levels : tallest;
    }
    for (int level = tallest - 1; level >= 0; level--) {
        for (int place = 0; place < scene->place_count; place++) {
            const char *vacant = level < scene->places[place].levels ? "|" : "";
            add_centred(out, glyph_at(scene, place, level, vacant), width);
        }
        end_line(out);
    }
    repeat(out, '-', width * scene->place_count);
    end_line(out);
    for (int place = 0; place < scene->place_count; place++) {
        add_centred(out, info->places[place].name, width);
    }
    end_line(out);
}

/* The places of a grid are listed row by row. */
static void draw_grid(const TaskInfo *info, const Scene *scene, Text *out) {
    int width = column_width(scene);
    repeat(out, ' ', 2);
    for (int place = 0; place < info->place_count && info->places[place].row == 0; place++) {
        add_centred(out, (char[]){(char)('a' + place), '\0'}, width);
    }
    for (int place = 0; place < info->place_count; place++) {
        if (info->places[place].column == 0) {
            end_line(out);
            text_addf(out, "%d:", info->places[place].row + 1);
        }
        add_centred(out, glyph_at(scene, place, 0, "."), width);
    }
    end_line(out);
}

void task_draw(const Task *task, const State *state, Text *out) {
    if (state->partial) {
        task_print_state(task, state, out);
        end_line(out);
        return;
    }
    Scene scene;
    task_scene(task, state, &scene);
    (scene.is_grid ? draw_grid : draw_stacks)(task_info(task), &scene, out);
}
