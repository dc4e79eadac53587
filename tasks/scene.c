/* The sceneries that come with the program. Each lays out its stage and then dresses its pieces. */
#include "tasks/scene.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { PLAIN_FILL = 0xdfe5ea, BALL_COLOURS = 12, WIDEST_GLYPH_ARM = 12 };

/* Room above the stage for arrows, and below it for the places' names. */
enum { HEADROOM = 56, ARROW_Y = 50, FOOTROOM = 26 };

/* Each looks like its name. The first three, which balls get in turn, also differ in lightness;
 * and since every piece bears a label, nothing depends on telling colours apart. */
static const struct {
    const char *name;
    uint32_t fill;
} COLOURS[] = {
    {"red", 0xd62222},    {"green", 0x5fcf65},  {"blue", 0x1746c9},    {"yellow", 0xffe01f},
    {"purple", 0x8e3bb5}, {"orange", 0xff9a1f}, {"black", 0x262626},   {"white", 0xffffff},
    {"brown", 0x8a5426},  {"pink", 0xffb0cb},   {"cyan", 0x4fe0ec},    {"grey", 0xa0a0a0},
    {"gray", 0xa0a0a0},   {"violet", 0xb98aee}, {"magenta", 0xe630c8}, {"gold", 0xe6b800},
    {"teal", 0x00807f},   {"navy", 0x101f66},   {"lime", 0xa6ee2e},    {"silver", 0xc8c8c8},
};

/* A colour that has a name, but not one of these, is not passed off as another. */
static uint32_t fill_named(const char *colour, uint32_t unnamed) {
    if (!colour) {
        return unnamed;
    }
    for (size_t i = 0; i < COUNT_OF(COLOURS); i++) {
        if (strcasecmp(colour, COLOURS[i].name) == 0) {
            return COLOURS[i].fill;
        }
    }
    bool is_hex = colour[0] == '#' && strlen(colour) == 7 &&
                  strspn(colour + 1, "0123456789abcdefABCDEF") == 6;
    return is_hex ? (uint32_t)strtoul(colour + 1, NULL, 16) : PLAIN_FILL;
}

/* WCAG's relative luminance, with a plain gamma. At the threshold both inks contrast equally. */
uint32_t scene_ink(const ScenePiece *piece) {
    static const double WEIGHTS[] = {0.0722, 0.7152, 0.2126};
    double luminance = 0;
    for (int channel = 0; channel < 3; channel++) {
        luminance += WEIGHTS[channel] * pow((piece->fill >> 8 * channel & 0xff) / 255.0, 2.2);
    }
    return luminance > 0.18 ? 0x000000 : 0xffffff;
}

static void add_mark(Scene *scene, SceneMarkKind kind, ScenePoint from, ScenePoint to) {
    scene->marks[scene->mark_count++] = (SceneMark){kind, from, to, ""};
}

static void add_label(Scene *scene, ScenePoint centre, const char *text) {
    scene->marks[scene->mark_count++] = (SceneMark){MARK_LABEL, centre, centre, text};
}

static ScenePiece plain_piece(const ViewObject *object, double width, double height,
                              double radius) {
    ScenePiece piece = {.fill = fill_named(object->colour, PLAIN_FILL),
                        .width = width,
                        .height = height,
                        .radius = radius};
    snprintf(piece.label, sizeof piece.label, "%s", object->name);
    snprintf(piece.glyph, sizeof piece.glyph, "%s", object->name);
    return piece;
}

/* ---- Pegs ---- */

static void set_pegs(const TaskInfo *info, double spacing, double step, Scene *scene) {
    int tallest = 1;
    for (int i = 0; i < scene->place_count; i++) {
        int levels = info->places[i].capacity ? info->places[i].capacity : scene->piece_count;
        scene->places[i].levels = levels;
        tallest = levels > tallest ? levels : tallest;
    }
    const double tip = 6, foot = 0.46 * spacing;
    double ground = HEADROOM + tip + tallest * step;
    for (int i = 0; i < scene->place_count; i++) {
        ScenePlace *peg = &scene->places[i];
        double x = (i + 0.5) * spacing;
        peg->seat = (ScenePoint){x, ground - step / 2};
        peg->anchor = (ScenePoint){x, ARROW_Y};
        peg->reach[0] = (ScenePoint){i * spacing, 0};
        peg->reach[1] = (ScenePoint){(i + 1) * spacing, ground + FOOTROOM};
        add_mark(scene, MARK_BAR, (ScenePoint){x - foot, ground + 2},
                 (ScenePoint){x + foot, ground + 2});
        add_mark(scene, MARK_BAR, (ScenePoint){x, ground},
                 (ScenePoint){x, ground - peg->levels * step - tip});
        add_label(scene, (ScenePoint){x, ground + 16}, info->places[i].name);
    }
    scene->width = scene->place_count * spacing;
    scene->height = ground + FOOTROOM;
}

static void describe_disks(const TaskInfo *info, const View *view, Scene *scene) {
    static const char ARM[WIDEST_GLYPH_ARM + 1] = "============";
    const double thickness = 17, narrowest = 30, widest = 114;
    set_pegs(info, 130, thickness, scene);
    double largest = 2;
    for (int i = 0; i < view->object_count; i++) {
        largest = fmax(largest, (double)view->objects[i].size);
    }
    for (int i = 0; i < view->object_count; i++) {
        const ViewObject *disk = &view->objects[i];
        double share = fmax(0, (double)disk->size - 1) / (largest - 1);
        int arm = (int)fmax(0, fmin((double)disk->size, WIDEST_GLYPH_ARM));
        ScenePiece *piece = &scene->pieces[i];
        *piece =
            plain_piece(disk, narrowest + share * (widest - narrowest), thickness, thickness / 2);
        snprintf(piece->glyph, sizeof piece->glyph, "%.*s%s%.*s", arm, ARM, disk->name, arm, ARM);
    }
}

static void describe_balls(const TaskInfo *info, const View *view, Scene *scene) {
    const double diameter = 30;
    set_pegs(info, 80, diameter, scene);
    for (size_t i = 0; i < (size_t)view->object_count; i++) {
        const ViewObject *ball = &view->objects[i];
        ScenePiece *piece = &scene->pieces[i];
        *piece = plain_piece(ball, diameter, diameter, diameter / 2);
        piece->fill = fill_named(ball->colour, i < BALL_COLOURS ? COLOURS[i].fill : PLAIN_FILL);
        snprintf(piece->glyph, sizeof piece->glyph, "(%s)", ball->name);
    }
}

/* ---- Cells ---- */

enum { CELL_HEIGHT = 56, CELL_BORDER = 2, CELL_PADDING = 5 };

static void set_cells(const TaskInfo *info, const View *view, double width, double top,
                      Scene *scene) {
    for (int i = 0; i < scene->place_count; i++) {
        ScenePoint corner = {CELL_BORDER + info->places[i].column * width,
                             top + info->places[i].row * CELL_HEIGHT};
        ScenePoint far = {corner.x + width, corner.y + CELL_HEIGHT};
        ScenePoint centre = {(corner.x + far.x) / 2, (corner.y + far.y) / 2};
        scene->places[i] = (ScenePlace){centre, centre, {corner, far}, 1};
        add_mark(scene, MARK_CELL, corner, far);
        scene->width = fmax(scene->width, far.x + CELL_BORDER);
        scene->height = fmax(scene->height, far.y + CELL_BORDER);
    }
    for (int i = 0; i < view->object_count; i++) {
        scene->pieces[i] = plain_piece(&view->objects[i], width - 2 * CELL_PADDING,
                                       CELL_HEIGHT - 2 * CELL_PADDING, CELL_PADDING);
    }
}

static void describe_tiles(const TaskInfo *info, const View *view, Scene *scene) {
    set_cells(info, view, CELL_HEIGHT, CELL_BORDER, scene);
    scene->is_grid = true;
}

static void describe_piles(const TaskInfo *info, const View *view, Scene *scene) {
    set_cells(info, view, 110, HEADROOM, scene);
    for (int i = 0; i < scene->place_count; i++) {
        ScenePlace *square = &scene->places[i];
        square->anchor.y = ARROW_Y;
        add_label(scene, (ScenePoint){square->seat.x, scene->height + 10}, info->places[i].name);
    }
    scene->height += 22;
    scene->caption = "any pile empty";
    for (int i = 0; i < view->object_count; i++) {
        ScenePiece *pile = &scene->pieces[i];
        snprintf(pile->label, sizeof pile->label, "%" PRId64, view->objects[i].size);
        snprintf(pile->glyph, sizeof pile->glyph, "[%" PRId64 "]", view->objects[i].size);
    }
}

const Scenery DISKS_ON_PEGS = {"disks", describe_disks};
const Scenery BALLS_ON_PEGS = {"balls", describe_balls};
const Scenery TILES_IN_GRID = {"tiles", describe_tiles};
const Scenery PILES_ON_SQUARES = {"piles", describe_piles};

/* ---- Any scene ---- */

/* Where a goal leaves the order in a place open, the larger objects are shown below. */
static int level_of(const View *view, int index) {
    const ViewObject *object = &view->objects[index];
    if (object->height != ANY_HEIGHT) {
        return object->height;
    }
    int level = 0;
    for (int i = 0; i < view->object_count; i++) {
        const ViewObject *other = &view->objects[i];
        level += other->place == object->place &&
                 (other->size > object->size || (other->size == object->size && i < index));
    }
    return level;
}

void task_scene(const Task *task, const State *state, Scene *scene) {
    const TaskInfo *info = task_info(task);
    View view;
    task_view(task, state, &view);
    *scene = (Scene){.place_count = view.place_count, .piece_count = view.object_count};
    info->scenery->describe(info, &view, scene);
    for (int i = 0; i < view.object_count; i++) {
        scene->pieces[i].place = view.objects[i].place;
        scene->pieces[i].level = level_of(&view, i);
    }
}

void scene_paint(Scene *scene, const char *colours) {
    for (const char *pair = colours; pair && *pair; pair += strspn(pair, " ")) {
        char label[SCENE_TEXT_BYTES] = "", colour[SCENE_TEXT_BYTES] = "";
        bool is_pair = sscanf(pair, "%47[^= ]=%47[^ ]", label, colour) == 2;
        for (int i = 0; is_pair && i < scene->piece_count; i++) {
            if (strcmp(scene->pieces[i].label, label) == 0) {
                scene->pieces[i].fill = fill_named(colour, PLAIN_FILL);
            }
        }
        pair += strcspn(pair, " ");
    }
}

ScenePoint scene_centre(const Scene *scene, const ScenePiece *piece) {
    ScenePoint seat = scene->places[piece->place].seat;
    return (ScenePoint){seat.x, seat.y - piece->level * piece->height};
}
