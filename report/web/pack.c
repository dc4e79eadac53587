#include "report/web/pack.h"

#include "tasks/scene.h"

#include <math.h>
#include <string.h>

void web_add_string(Text *out, const char *string) {
    text_add_char(out, '"');
    for (const char *at = string; at && *at; at++) {
        if ((unsigned char)*at < ' ' || strchr("\"\\<", *at)) {
            text_addf(out, "\\u%04x", (unsigned)*at);
        } else {
            text_add_char(out, *at);
        }
    }
    text_add_char(out, '"');
}

void web_add_number(Text *out, double value) {
    if (isfinite(value)) {
        text_addf(out, "%.10g", value);
    } else {
        text_add(out, "null");
    }
}

/* In JSON, "<" can only be inside a string. */
void web_add_json(Text *out, const char *json) {
    for (; *json; json++) {
        if (*json == '<') {
            text_add(out, "\\u003c");
        } else {
            text_add_char(out, *json);
        }
    }
}

void web_separate(Text *out) {
    if (out->length > 0 && !strchr("[{", out->bytes[out->length - 1])) {
        text_add_char(out, ',');
    }
}

void web_add_member(Text *out, const char *key, const char *string) {
    web_separate(out);
    web_add_string(out, key);
    text_add_char(out, ':');
    web_add_string(out, string);
}

/* ---- The pack ---- */

size_t pack_add(Pack *pack, Text *value) {
    size_t index = pack->index_of.count;
    if (!string_map_get(&pack->index_of, text_string(value), &index)) {
        string_map_put(&pack->index_of, text_string(value), index);
        web_separate(&pack->json);
        text_add(&pack->json, text_string(value));
    }
    text_free(value);
    return index;
}

size_t pack_string(Pack *pack, const char *string) {
    Text value = {0};
    web_add_string(&value, string);
    return pack_add(pack, &value);
}

void pack_free(Pack *pack) {
    text_free(&pack->json);
    string_map_free(&pack->index_of);
}

/* ---- Scenes ---- */

static void add_marks(const Scene *scene, Text *out) {
    static const char *const KINDS[] = {
        [MARK_BAR] = "bar", [MARK_CELL] = "cell", [MARK_LABEL] = "label"};
    for (const SceneMark *mark = scene->marks; mark < scene->marks + scene->mark_count; mark++) {
        web_separate(out);
        text_addf(out, "[\"%s\",%g,%g,%g,%g,", KINDS[mark->kind], mark->from.x, mark->from.y,
                  mark->to.x, mark->to.y);
        web_add_string(out, mark->text);
        text_add(out, "]");
    }
}

static void add_name(Text *out, const char *noun, const char *name) {
    char *phrase = string_format("%s %s", noun, name);
    web_add_member(out, "name", phrase);
    free(phrase);
}

static void add_places(const TaskInfo *info, const Scene *scene, Text *out) {
    for (int i = 0; i < scene->place_count; i++) {
        const ScenePlace *place = &scene->places[i];
        web_separate(out);
        text_addf(out, "{\"seat\":[%g,%g],\"anchor\":[%g,%g],\"reach\":[%g,%g,%g,%g]",
                  place->seat.x, place->seat.y, place->anchor.x, place->anchor.y, place->reach[0].x,
                  place->reach[0].y, place->reach[1].x, place->reach[1].y);
        add_name(out, info->place_noun, info->places[i].name);
        text_add(out, "}");
    }
}

static void add_pieces(const TaskInfo *info, const Scene *scene, Text *out) {
    for (int i = 0; i < scene->piece_count; i++) {
        const ScenePiece *piece = &scene->pieces[i];
        web_separate(out);
        text_addf(out,
                  "{\"fill\":\"#%06x\",\"ink\":\"#%06x\",\"width\":%g,\"height\":%g,\"radius\":%g",
                  piece->fill, scene_ink(piece), piece->width, piece->height, piece->radius);
        web_add_member(out, "label", piece->label);
        add_name(out, info->object_noun, piece->label);
        text_add(out, "}");
    }
}

static size_t pack_set(Pack *pack, const TaskInfo *info, const Scene *scene) {
    Text value = {0};
    text_addf(&value, "{\"width\":%g,\"height\":%g,\"grid\":%s", scene->width, scene->height,
              scene->is_grid ? "true" : "false");
    web_add_member(&value, "caption", scene->caption);
    text_add(&value, ",\"marks\":[");
    add_marks(scene, &value);
    text_add(&value, "],\"places\":[");
    add_places(info, scene, &value);
    text_add(&value, "],\"pieces\":[");
    add_pieces(info, scene, &value);
    text_add(&value, "]}");
    return pack_add(pack, &value);
}

size_t pack_board(Pack *pack, const Task *task, const State *state, const char *colours) {
    Scene scene;
    task_scene(task, state, &scene);
    scene_paint(&scene, colours);
    Text notation = {0}, value = {0};
    task_print_state(task, state, &notation);
    text_add(&value, "[");
    web_add_string(&value, text_string(&notation));
    text_free(&notation);
    text_addf(&value, ",%zu", pack_set(pack, task_info(task), &scene));
    for (int i = 0; i < scene.piece_count; i++) {
        text_addf(&value, ",[%d,%d]", scene.pieces[i].place, scene.pieces[i].level);
    }
    text_add(&value, "]");
    return pack_add(pack, &value);
}

/* ---- Moves ---- */

static void describe_move(const Task *task, const Move *move, Text *out) {
    const TaskInfo *info = task_info(task);
    for (const MovePart *part = move->parts; part < move->parts + move->part_count; part++) {
        MoveColumns names = task_move_columns(task, &(Move){1, {*part}});
        text_add(out, part > move->parts ? "; " : "");
        if (*names.disk && !info->amounts) {
            text_addf(out, "%s %s: ", info->object_noun, names.disk);
        }
        text_addf(out, "%s → %s", names.from, names.to);
    }
}

size_t pack_move(Pack *pack, const Task *task, const Move *move) {
    Text words = {0}, value = {0};
    describe_move(task, move, &words);
    text_add(&value, "[");
    web_add_string(&value, words.length ? words.bytes : "no move");
    text_free(&words);
    for (const MovePart *part = move->parts; part < move->parts + move->part_count; part++) {
        text_addf(&value, ",[%d,%d,%d]", part->object, part->from, part->to);
    }
    text_add(&value, "]");
    return pack_add(pack, &value);
}
