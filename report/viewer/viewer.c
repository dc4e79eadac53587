/* Packs the replays for the viewer; replays.js has the types.
 *
 * Each subject's data is a script element of its own, parsed only when that subject is chosen, so
 * the page opens as quickly with 400 subjects as with 4. The index has only what ranks them. */
#include "report/viewer/viewer.h"

#include "analysis/fit/store.h"
#include "protocols/task_cache.h"
#include "report/viewer/prediction.h"
#include "report/web/assets.h"

#include <math.h>
#include <string.h>

typedef struct {
    Store *store;
    const Fits *fits;
    const Measures *measures;
    Pack shared;
    TaskCache tasks;
    Protocol protocol; /* of the subject at hand; empty if the store no longer has it */
    Text ranking;      /* a Standing for each subject so far */
    Error *error;
} Packer;

/* Names are shown as the rest of the report shows them, so that its links find them. */
static void add_name(Text *out, const char *name) {
    Text plain = {0};
    prose_add_plain(&plain, name);
    web_add_string(out, text_string(&plain));
    text_free(&plain);
}

/* For each move, the first rule that excludes it, or null. The caller frees the array. */
static const char **find_exclusions(const Measures *measures, const Replay *replay) {
    size_t count = 0;
    for (size_t i = 0; i < replay->trial_count; i++) {
        count += replay->trials[i].move_count;
    }
    const char **rules = NEW_ARRAY(const char *, count + 1);
    bool *caught = NEW_ARRAY(bool, count + 1);
    for (size_t e = 0; e < measures->exclusion_count; e++) {
        exclusion_mark(&measures->exclusions[e], replay, caught);
        for (size_t i = 0; i < count; i++) {
            rules[i] = caught[i] && !rules[i] ? measures->exclusions[e].text : rules[i];
        }
    }
    free(caught);
    return rules;
}

/* ---- One trial ---- */

/* One fit's trial, on its way into the page. */
typedef struct {
    const ReplayTrial *trial;
    const Task *task;
    const char *colours;
    const char *const *excluded_by;
    Text observed, predicted;
} PackedTrial;

static bool add_move(Packer *packer, PackedTrial *packed, size_t index) {
    const ReplayMove *move = &packed->trial->moves[index];
    Text *out = &packed->observed;
    State state;
    if (!task_parse_state(packed->task, move->state, &state, packer->error)) {
        return false;
    }
    web_separate(out);
    text_addf(out, "[%d,%zu", move->number,
              pack_board(&packer->shared, packed->task, &state, packed->colours));
    text_addf(out, ",%zu,",
              pack_written_move(&packer->shared, packed->task, &state, move->observed));
    web_add_number(out, move->time_ms);
    if (*move->utterance || packed->excluded_by[index]) {
        text_add(out, ",");
        add_name(out, move->utterance);
        text_add(out, ",");
        add_name(out, packed->excluded_by[index]);
    }
    text_add(out, "]");
    text_add(&packed->predicted, ",");
    prediction_add(&packer->shared, packed->task, &state, move, &packed->predicted);
    return true;
}

static bool pack_trial(Packer *packer, PackedTrial *packed) {
    const ReplayTrial *trial = packed->trial;
    const Task *task = packed->task = task_cache_open(&packer->tasks, trial->task, packer->error);
    State end, goal;
    if (!task || !task_parse_state(task, trial->final_state, &end, packer->error) ||
        !task_parse_goal(task, trial->goal, &end, &goal, packer->error)) {
        return false;
    }
    Text *out = &packed->observed;
    text_addf(out, "{\"number\":%d,\"solved\":%s,\"optimum\":%lld,\"condition\":", trial->number,
              trial->solved ? "true" : "false", (long long)trial->optimal_moves);
    add_name(out, trial->condition);
    text_addf(out, ",\"goal\":%zu", pack_board(&packer->shared, task, &goal, packed->colours));
    text_addf(out, ",\"end\":%zu,\"moves\":[",
              pack_board(&packer->shared, task, &end, packed->colours));
    bool ok = true;
    for (size_t i = 0; ok && i < trial->move_count; i++) {
        ok = add_move(packer, packed, i);
    }
    text_add(out, "]}");
    return ok;
}

/* ---- One subject ---- */

static void add_standing(Packer *packer, size_t model, const Replay *replay) {
    text_addf(&packer->ranking, ",[%zu", model);
    for (const ReplayTrial *trial = replay->trials; trial < replay->trials + replay->trial_count;
         trial++) {
        double credit = 0;
        for (size_t i = 0; i < trial->move_count; i++) {
            credit += trial->moves[i].credit;
        }
        text_addf(&packer->ranking, ",[%d,%zu,%.6g]", trial->number, trial->move_count, credit);
    }
    text_add(&packer->ranking, "]");
}

/* The fits' trials are pooled, and are the same ones unless a fit is stale. */
static bool add_replay(Packer *packer, size_t model, const Replay *replay, Pack *trials,
                       Text *out) {
    const char **excluded_by = find_exclusions(packer->measures, replay);
    bool ok = true;
    web_separate(out);
    text_addf(out, "[%zu", model);
    for (size_t i = 0, first_move = 0; ok && i < replay->trial_count; i++) {
        PackedTrial packed = {&replay->trials[i], .excluded_by = excluded_by + first_move};
        const Trial *stored = protocol_find_trial(&packer->protocol, packed.trial->number);
        packed.colours = stored ? trial_field(stored, FIELD_BALL_NAMES) : NULL;
        ok = pack_trial(packer, &packed);
        text_addf(out, ",[%zu%s]", pack_add(trials, &packed.observed),
                  text_string(&packed.predicted));
        text_free(&packed.predicted);
        first_move += replay->trials[i].move_count;
    }
    text_add(out, "]");
    free(excluded_by);
    add_standing(packer, model, replay);
    return ok;
}

/* `next` holds a place among the subjects of each fit. Null at the fit's end. */
static const Replay *replay_at(const Fits *fits, const size_t *next, size_t model) {
    const Fit *fit = &fits->items[model];
    return next[model] < fit->subject_count ? fit->subjects[next[model]].replay : NULL;
}

static const Replay *earliest(const Fits *fits, const size_t *next) {
    const Replay *first = NULL;
    for (size_t i = 0; i < fits->count; i++) {
        const Replay *replay = replay_at(fits, next, i);
        first = replay && (!first || strcmp(replay->subject, first->subject) < 0) ? replay : first;
    }
    return first;
}

static bool add_subject(Packer *packer, const Replay *first, size_t *next, Text *out) {
    store_load_subject(packer->store, first->subject, &packer->protocol, &(Error){0});
    Pack trials = {0};
    bool ok = true;
    web_separate(&packer->ranking);
    text_add(&packer->ranking, "[");
    add_name(&packer->ranking, first->subject);
    text_add(&packer->ranking, first->simulated ? ",true" : ",false");
    text_add(out, "<script type=\"application/json\" class=\"replay-subject\">{\"fits\":[");
    for (size_t i = 0; ok && i < packer->fits->count; i++) {
        const Replay *replay = replay_at(packer->fits, next, i);
        if (replay && strcmp(replay->subject, first->subject) == 0) {
            SubjectFit whole = {.data_sha256 = ""};
            ok = fit_load_subject(packer->store, &packer->fits->items[i], replay->subject, &whole,
                                  packer->error) &&
                 add_replay(packer, i, whole.replay, &trials, out);
            replay_free(whole.replay);
            next[i]++;
        }
    }
    text_addf(out, "],\"trials\":[%s]}</script>\n", text_string(&trials.json));
    text_add(&packer->ranking, "]");
    pack_free(&trials);
    protocol_free(&packer->protocol);
    return ok;
}

/* ---- The whole ---- */

static void add_index(const Packer *packer, Text *out) {
    text_add(out, "<script type=\"application/json\" id=\"replay-index\">{\"models\":[");
    for (const Fit *fit = packer->fits->items; fit < packer->fits->items + packer->fits->count;
         fit++) {
        web_separate(out);
        text_addf(out, "{\"baseline\":%s,\"label\":", fit->baseline ? "true" : "false");
        add_name(out, fit->label);
        text_add(out, ",\"name\":");
        add_name(out, fit->display_name);
        text_add(out, "}");
    }
    text_addf(out, "],\"subjects\":[%s],\"pool\":[%s]}</script>\n", text_string(&packer->ranking),
              text_string(&packer->shared.json));
}

bool viewer_write(Document *document, Store *store, const Fits *fits, const Measures *measures,
                  Error *error) {
    Packer packer = {store, fits, measures, .error = error};
    Text html = {0};
    text_addf(&html, "<style>\n%s%s</style>\n%s", web_asset("web/board.css"),
              web_asset("viewer/viewer.css"), web_asset("viewer/viewer.html"));
    size_t *next = NEW_ARRAY(size_t, fits->count);
    bool ok = true;
    for (const Replay *first; ok && (first = earliest(fits, next));) {
        ok = add_subject(&packer, first, next, &html);
    }
    add_index(&packer, &html);
    text_add(&html, "<script>\n");
    web_add_script(&html, "viewer/viewer.js", NULL);
    text_add(&html, "</script>\n");
    if (packer.ranking.length) {
        document_interactive(document, "Replay", text_string(&html));
    }
    text_free(&html);
    free(next);
    text_free(&packer.ranking);
    task_cache_free(&packer.tasks);
    pack_free(&packer.shared);
    return ok;
}
