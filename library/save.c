/* Writes a host's protocols to a store. Trials of the host's own tasks are stored as trials of
 * those tasks' recordings, which any program can open. */
#include "library/handles.h"
#include "library/own_task.h"
#include "protocols/limits.h"
#include "protocols/store/write.h"
#include "tasks/own/recording.h"

#include <string.h>

typedef struct {
    const Task *own;
    ARRAY(State) ends; /* the starts and goals of its trials */
    Task *recorded;
} Substitute;

typedef struct {
    const SubtowerProtocol *const *protocols;
    size_t count;
    bool simulated;
    ARRAY(Substitute) substitutes;
} Saving;

static Substitute *substitute_for(const Saving *saving, const Task *task) {
    for (size_t i = 0; i < saving->substitutes.count; i++) {
        if (saving->substitutes.items[i].own == task) {
            return &saving->substitutes.items[i];
        }
    }
    return NULL;
}

static void note_problems(Saving *saving, const Protocol *protocol) {
    for (size_t i = 0; i < protocol->trials.count; i++) {
        const Trial *trial = &protocol->trials.items[i];
        if (!task_is_own(trial->task)) {
            continue;
        }
        if (!substitute_for(saving, trial->task)) {
            ARRAY_PUSH(saving->substitutes, (Substitute){.own = trial->task});
        }
        Substitute *substitute = substitute_for(saving, trial->task);
        ARRAY_PUSH(substitute->ends, trial->start);
        ARRAY_PUSH(substitute->ends, trial->goal);
    }
}

static bool record(Substitute *substitute, Error *error) {
    Text spec = {0};
    if (recording_write(substitute->own, substitute->ends.items, substitute->ends.count, &spec,
                        error)) {
        substitute->recorded = task_open(text_string(&spec), error);
    }
    text_free(&spec);
    return substitute->recorded != NULL;
}

static bool prepare(Saving *saving, Visit *visit) {
    for (size_t i = 0; i < saving->count; i++) {
        if (!visit_require(visit, saving->protocols[i], "a protocol")) {
            return false;
        }
        const Protocol *protocol = &saving->protocols[i]->protocol;
        if (!*protocol->subject || strlen(protocol->subject) > LIMIT_NAME_BYTES) {
            return error_set(&visit->error, ERROR_USAGE, "a subject's name has 1 to %d bytes",
                             LIMIT_NAME_BYTES);
        }
        note_problems(saving, protocol);
    }
    for (size_t i = 0; i < saving->substitutes.count; i++) {
        if (!record(&saving->substitutes.items[i], &visit->error)) {
            return false;
        }
    }
    return true;
}

static bool write_trial(const Saving *saving, Store *store, const char *subject, Trial trial,
                        int64_t dataset_id, Error *error) {
    const Substitute *substitute = substitute_for(saving, trial.task);
    trial.task = substitute ? substitute->recorded : trial.task;
    Sha256 digest = trial_sha256(&trial, saving->simulated);
    StoredTrial stored = STORED_NOT;
    if (!store_compare_trial(store, subject, trial.number, &digest, &stored, error)) {
        return false;
    }
    if (stored == STORED_DIFFERENT) {
        return error_at(error, ERROR_INPUT, store_path(store), 0, 0,
                        "trial %d of subject '%s' is already stored, with different data",
                        trial.number, subject);
    }
    return stored == STORED_SAME ||
           store_put_trial(store, subject, &trial, &digest, dataset_id, error);
}

static bool write_all(const Saving *saving, Store *store, Error *error) {
    Dataset dataset = {.name = "library",
                       .source = "subtower_protocols_save",
                       .citation = "",
                       .format = "library",
                       .simulated = saving->simulated};
    bool ok = store_add_dataset(store, &dataset, error);
    for (size_t p = 0; ok && p < saving->count; p++) {
        const Protocol *protocol = &saving->protocols[p]->protocol;
        if (protocol->simulated && !saving->simulated) {
            return error_set(error, ERROR_USAGE, "subject '%s' is simulated, and must be saved so",
                             protocol->subject);
        }
        for (size_t t = 0; ok && t < protocol->trials.count; t++) {
            ok = write_trial(saving, store, protocol->subject, protocol->trials.items[t],
                             dataset.id, error);
        }
    }
    size_t stale_subjects = 0;
    return ok && store_settle(store, &stale_subjects, error);
}

bool subtower_protocols_save(const SubtowerProtocol *const *protocols, size_t count, bool simulated,
                             const char *path, SubtowerError *error) {
    Visit visit;
    visit_begin(&visit);
    Saving saving = {protocols, count, .simulated = simulated};
    bool ready = visit_require(&visit, protocols, "the protocols") &&
                 visit_require(&visit, path, "the path") && prepare(&saving, &visit);
    Store *store = ready ? store_open(path, STORE_CREATE, &visit.error) : NULL;
    bool saved = store && store_begin(store, &visit.error) &&
                 store_end(store, write_all(&saving, store, &visit.error), &visit.error);
    store_close(store);
    for (size_t i = 0; i < saving.substitutes.count; i++) {
        ARRAY_FREE(saving.substitutes.items[i].ends);
        task_close(saving.substitutes.items[i].recorded);
    }
    ARRAY_FREE(saving.substitutes);
    return visit_end(&visit, saved, error);
}
