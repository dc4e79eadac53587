/* Packs the replays for the viewer in report.html; viewer/viewer.js describes the layout.
 *
 * Each subject's data is a script element of its own, parsed only when that subject is chosen, so
 * the page opens as quickly with 400 subjects as with 4. What many moves have in common, such as a
 * board or a goal stack, is stored once in a pool and referred to by number. */
#include "base/embedded.h"
#include "base/string_map.h"
#include "report/sections/sections.h"
#include "tasks/scene.h"

#include <string.h>

extern const EmbeddedFile viewer_assets[];

/* A JSON array without repeats. */
typedef struct {
    Text json;
    StringMap index_of;
} Pool;

typedef struct {
    const Report *report;
    Pool shared;
    StringMap task_index;
    ARRAY(Task *) tasks;
    Error *error;
} Packer;

/* Takes the JSON value and leaves it empty. */
static size_t pool_add(Pool *pool, Text *value) {
    size_t index = pool->index_of.count;
    if (!string_map_get(&pool->index_of, text_string(value), &index)) {
        string_map_put(&pool->index_of, text_string(value), index);
        text_addf(&pool->json, "%s%s", index ? "," : "", text_string(value));
    }
    text_free(value);
    return index;
}

static void pool_free(Pool *pool) {
    text_free(&pool->json);
    string_map_free(&pool->index_of);
}

/* A JSON string with no "<", which could end the script element. */
static void add_string(Text *out, const char *string) {
    Text plain = {0};
    prose_add_plain(&plain, string);
    text_add_char(out, '"');
    for (const char *at = text_string(&plain); *at; at++) {
        if (strchr("\"\\<", *at)) {
            text_addf(out, "\\u%04x", (unsigned)*at);
        } else {
            text_add_char(out, *at);
        }
    }
    text_add_char(out, '"');
    text_free(&plain);
}

static void add_number(Text *out, double value) {
    if (isfinite(value)) {
        text_addf(out, ",%.10g", value);
    } else {
        text_add(out, ",null");
    }
}

static size_t pack_lines(Packer *packer, const char *lines) {
    Text list = {0};
    text_add(&list, "[");
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        char *line = alloc_substring(lines, length);
        Text value = {0};
        add_string(&value, line);
        text_addf(&list, "%s%zu", list.length > 1 ? "," : "", pool_add(&packer->shared, &value));
        free(line);
        lines += length + (lines[length] != '\0');
    }
    text_add(&list, "]");
    return pool_add(&packer->shared, &list);
}

static const Task *open_task(Packer *packer, const char *spec) {
    size_t index = packer->tasks.count;
    if (!string_map_get(&packer->task_index, spec, &index)) {
        string_map_put(&packer->task_index, spec, index);
        ARRAY_PUSH(packer->tasks, task_open(spec, packer->error));
    }
    return packer->tasks.items[index];
}

static void add_stage(const Scene *scene, Text *out) {
    static const char *const kinds[] = {
        [MARK_BAR] = "bar", [MARK_CELL] = "cell", [MARK_LABEL] = "label"};
    text_addf(out, "\"width\":%g,\"height\":%g,\"grid\":%s,\"caption\":", scene->width,
              scene->height, scene->is_grid ? "true" : "false");
    add_string(out, scene->caption);
    text_add(out, ",\"marks\":[");
    for (const SceneMark *mark = scene->marks; mark < scene->marks + scene->mark_count; mark++) {
        text_addf(out, "%s[\"%s\",%g,%g,%g,%g,", mark > scene->marks ? "," : "", kinds[mark->kind],
                  mark->from.x, mark->from.y, mark->to.x, mark->to.y);
        add_string(out, mark->text);
        text_add(out, "]");
    }
    text_add(out, "],\"places\":[");
    for (int i = 0; i < scene->place_count; i++) {
        const ScenePlace *place = &scene->places[i];
        text_addf(out, "%s{\"seat\":[%g,%g],\"anchor\":[%g,%g]}", i ? "," : "", place->seat.x,
                  place->seat.y, place->anchor.x, place->anchor.y);
    }
    text_add(out, "]");
}

/* All of a scene but where its pieces stand. */
static size_t pack_set(Packer *packer, const Scene *scene) {
    Text value = {0};
    text_add(&value, "{");
    add_stage(scene, &value);
    text_add(&value, ",\"pieces\":[");
    for (int i = 0; i < scene->piece_count; i++) {
        const ScenePiece *piece = &scene->pieces[i];
        text_addf(&value,
                  "%s{\"fill\":\"#%06x\",\"width\":%g,\"height\":%g,\"radius\":%g,\"label\":",
                  i ? "," : "", piece->fill, piece->width, piece->height, piece->radius);
        add_string(&value, piece->label);
        text_add(&value, "}");
    }
    text_add(&value, "]}");
    return pool_add(&packer->shared, &value);
}

/* `start` is given for a goal, which may be partial. */
static size_t pack_board(Packer *packer, const Task *task, const char *notation,
                         const char *start) {
    State state, first;
    Scene scene = {0};
    if (start ? task_parse_state(task, start, &first, NULL) &&
                    task_parse_goal(task, notation, &first, &state, NULL)
              : task_parse_state(task, notation, &state, NULL)) {
        task_scene(task, &state, &scene);
    }
    Text value = {0};
    text_add(&value, "[");
    add_string(&value, notation);
    text_addf(&value, ",%zu", pack_set(packer, &scene));
    for (int i = 0; i < scene.piece_count; i++) {
        text_addf(&value, ",[%d,%d]", scene.pieces[i].place, scene.pieces[i].level);
    }
    text_add(&value, "]");
    return pool_add(&packer->shared, &value);
}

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

static size_t pack_move(Packer *packer, const Task *task, const char *before,
                        const char *notation) {
    State state;
    Move move;
    if (!*notation || !task_parse_state(task, before, &state, NULL) ||
        !task_parse_move(task, &state, notation, &move, NULL)) {
        move.part_count = 0;
    }
    Text words = {0}, value = {0};
    describe_move(task, &move, &words);
    text_add(&value, "[");
    add_string(&value, words.length ? words.bytes : *notation ? notation : "no move");
    text_free(&words);
    for (const MovePart *part = move.parts; part < move.parts + move.part_count; part++) {
        text_addf(&value, ",[%d,%d,%d]", part->object, part->from, part->to);
    }
    text_add(&value, "]");
    return pool_add(&packer->shared, &value);
}

static void add_trial(Packer *packer, const Task *task, const ReplayTrial *trial, Text *out) {
    text_addf(out, "{\"number\":%d,\"solved\":%d,\"optimum\":%lld,\"condition\":", trial->number,
              trial->solved, (long long)trial->optimal_moves);
    add_string(out, trial->condition);
    text_addf(out, ",\"goal\":%zu", pack_board(packer, task, trial->goal, trial->start));
    text_addf(out, ",\"end\":%zu,\"moves\":[", pack_board(packer, task, trial->final_state, NULL));
    for (const ReplayMove *move = trial->moves; move < trial->moves + trial->move_count; move++) {
        text_addf(out, "%s[%d,%zu", move > trial->moves ? "," : "", move->number,
                  pack_board(packer, task, move->state, NULL));
        text_addf(out, ",%zu", pack_move(packer, task, move->state, move->observed));
        add_number(out, move->time_ms);
        if (*move->utterance) {
            text_add(out, ",");
            add_string(out, move->utterance);
        }
        text_add(out, "]");
    }
    text_add(out, "]}");
}

static void add_predictions(Packer *packer, const Task *task, const ReplayTrial *trial, Text *out) {
    for (const ReplayMove *move = trial->moves; move < trial->moves + trial->move_count; move++) {
        text_addf(out, ",[%zu,%d", pack_move(packer, task, move->state, move->predicted),
                  move->special ? 2 : move->matched);
        add_number(out, move->cycles);
        add_number(out, round(move->predicted_ms));
        text_addf(out, ",%zu", pack_lines(packer, move->goal_stack));
        if (*move->new_chunks) {
            text_addf(out, ",%zu", pack_lines(packer, move->new_chunks));
        }
        text_add(out, "]");
    }
}

static bool add_replay(Packer *packer, const Replay *replay, Pool *trials, Text *out) {
    for (const ReplayTrial *trial = replay->trials; trial < replay->trials + replay->trial_count;
         trial++) {
        const Task *task = open_task(packer, trial->task);
        if (!task) {
            return false;
        }
        Text value = {0};
        add_trial(packer, task, trial, &value);
        text_addf(out, "%s[%zu", trial > replay->trials ? "," : "", pool_add(trials, &value));
        add_predictions(packer, task, trial, out);
        text_add(out, "]");
    }
    return true;
}

/* Baselines have no deliberation to show, so they appear only if there is nothing else. */
static size_t shown_fits(const Fits *fits) {
    size_t count = 0;
    while (count < fits->count && !fits->items[count].baseline) {
        count++;
    }
    return count ? count : fits->count;
}

/* The subject's name that comes first among those at `next`, which holds a place in each fit. */
static const Replay *earliest(const Fits *fits, const size_t *next) {
    const Replay *first = NULL;
    for (size_t i = 0; i < shown_fits(fits); i++) {
        const Replay *replay =
            next[i] < fits->items[i].subject_count ? fits->items[i].subjects[next[i]].replay : NULL;
        first = replay && (!first || strcmp(replay->subject, first->subject) < 0) ? replay : first;
    }
    return first;
}

static bool add_subject(Packer *packer, const char *name, size_t *next, Text *out) {
    const Fits *fits = &packer->report->fits;
    Pool trials = {0};
    bool ok = true;
    const char *separator = "";
    text_add(out, "<script type=\"application/json\" class=\"replay-subject\">{\"fits\":[");
    for (size_t i = 0; ok && i < shown_fits(fits); i++) {
        const Fit *fit = &fits->items[i];
        if (next[i] < fit->subject_count &&
            strcmp(fit->subjects[next[i]].replay->subject, name) == 0) {
            text_addf(out, "%s{\"model\":%zu,\"trials\":[", separator, i);
            ok = add_replay(packer, fit->subjects[next[i]++].replay, &trials, out);
            text_add(out, "]}");
            separator = ",";
        }
    }
    text_addf(out, "],\"trials\":[%s]}</script>\n", text_string(&trials.json));
    pool_free(&trials);
    return ok;
}

static bool add_data(Packer *packer, Text *out) {
    const Fits *fits = &packer->report->fits;
    size_t *next = NEW_ARRAY(size_t, fits->count);
    Text subjects = {0};
    bool ok = true;
    for (const Replay *replay; ok && (replay = earliest(fits, next));) {
        text_add(&subjects, subjects.length ? ",[" : "[");
        add_string(&subjects, replay->subject);
        text_addf(&subjects, ",%d]", replay->simulated);
        ok = add_subject(packer, replay->subject, next, out);
    }
    text_add(out, "<script type=\"application/json\" id=\"replay-index\">{\"models\":[");
    for (size_t i = 0; i < shown_fits(fits); i++) {
        text_add(out, i ? "," : "");
        add_string(out, fits->items[i].label);
    }
    text_addf(out, "],\"subjects\":[%s],\"pool\":[%s]}</script>\n", text_string(&subjects),
              text_string(&packer->shared.json));
    text_free(&subjects);
    free(next);
    return ok;
}

bool write_viewer(const Report *report, Error *error) {
    Packer packer = {report, .error = error};
    Text html = {0};
    text_addf(&html, "<style>\n%s</style>\n%s", embedded_find(viewer_assets, "viewer.css")->bytes,
              embedded_find(viewer_assets, "viewer.html")->bytes);
    bool ok = add_data(&packer, &html);
    text_addf(&html, "<script>\n%s%s</script>\n", embedded_find(viewer_assets, "board.js")->bytes,
              embedded_find(viewer_assets, "viewer.js")->bytes);
    document_interactive(report->document, "Replay", text_string(&html));
    text_free(&html);
    for (size_t i = 0; i < packer.tasks.count; i++) {
        task_close(packer.tasks.items[i]);
    }
    ARRAY_FREE(packer.tasks);
    string_map_free(&packer.task_index);
    pool_free(&packer.shared);
    return ok;
}
