#include "analysis/estimate/sample.h"

#include "analysis/replay/jobs.h"

#include <string.h>

enum { MOST_KEPT_BYTES = 256 << 20, EVALUATIONS_BETWEEN_REPORTS = 256 };

/* ---- The archive ---- */

void archive_init(Archive *archive, const Plan *plan) {
    *archive = (Archive){.plan = plan};
    pthread_mutex_init(&archive->lock, NULL);
}

void archive_free(Archive *archive) {
    for (size_t i = 0; i < archive->kept.count; i++) {
        recording_free(archive->kept.items[i]);
    }
    ARRAY_FREE(archive->kept);
    string_map_free(&archive->index);
    pthread_mutex_destroy(&archive->lock);
}

bool archive_goes_on(Archive *archive, uint64_t finished) {
    pthread_mutex_lock(&archive->lock);
    archive->parts_done += finished;
    archive->interrupted |=
        !progress_report(archive->plan->request.progress, archive->parts_done, archive->part_count);
    bool goes_on = !archive->interrupted;
    pthread_mutex_unlock(&archive->lock);
    return goes_on;
}

static Recording *find_kept(Archive *archive, const char *key) {
    size_t place = 0;
    pthread_mutex_lock(&archive->lock);
    Recording *found =
        string_map_get(&archive->index, key, &place) ? archive->kept.items[place] : NULL;
    pthread_mutex_unlock(&archive->lock);
    return found;
}

static bool keep(Archive *archive, const char *key, Recording *recording) {
    pthread_mutex_lock(&archive->lock);
    bool kept =
        archive->kept_bytes < MOST_KEPT_BYTES && !string_map_get(&archive->index, key, NULL);
    if (kept) {
        string_map_put(&archive->index, key, archive->kept.count);
        ARRAY_PUSH(archive->kept, recording);
        archive->kept_bytes += sizeof *recording + strlen(key) +
                               formulas_bytes(&recording->likelihood) +
                               formulas_bytes(&recording->guards);
    }
    pthread_mutex_unlock(&archive->lock);
    return kept;
}

/* ---- Loading ---- */

static bool is_taped(const Sample *sample, size_t unknown) {
    return sample->method->approaches[unknown] == APPROACH_TAPED;
}

static void dismiss(Sitter *sitter) {
    if (!sitter->is_kept) {
        recording_free(sitter->recording);
    }
    sitter->recording = NULL;
}

static bool record_sitter(const void *context, size_t index, void *job, Error *error) {
    const Sample *sample = context;
    const Plan *plan = sample->archive->plan;
    Sitter *sitter = &sample->sitters[index];
    (void)job;
    if (sitter->recording) {
        return true;
    }
    RecordingOptions options = {.sampled = sample->method->sampled, .seed = plan->request.seed};
    Point point = plan->recorded_at;
    Text key = {0};
    text_addf(&key, "%zu %d", sitter->person, options.sampled);
    for (size_t i = 0; i < plan->count; i++) {
        options.taped[i] = is_taped(sample, i);
        if (!options.taped[i] && unknown_bears_on(plan, i, sitter->person)) {
            point.at[i] = sample->loaded_at.at[i];
            text_addf(&key, " %zu=%a", i, point.at[i]);
        }
    }
    sitter->recording = find_kept(sample->archive, key.bytes);
    sitter->is_kept = sitter->recording;
    if (!sitter->recording && (archive_goes_on(sample->archive, 0) ||
                               error_set(error, ERROR_INTERRUPTED, "interrupted"))) {
        sitter->recording = recording_make(plan, sitter->person, &point, &options, error);
        sitter->is_kept = sitter->recording && !sample->keeps_nothing &&
                          keep(sample->archive, key.bytes, sitter->recording);
    }
    text_free(&key);
    return sitter->recording;
}

/* Returns how many lack a recording. */
static size_t dismiss_outdated(Sample *sample, const Point *point) {
    const Plan *plan = sample->archive->plan;
    for (size_t i = 0; i < plan->count; i++) {
        bool moved = !is_taped(sample, i) && point->at[i] != sample->loaded_at.at[i];
        for (size_t s = 0; moved && s < sample->count; s++) {
            if (unknown_bears_on(plan, i, sample->people[s])) {
                dismiss(&sample->sitters[s]);
            }
        }
        sample->loaded_at.at[i] = point->at[i];
    }
    size_t lacking = 0;
    for (size_t s = 0; s < sample->count; s++) {
        lacking += !sample->sitters[s].recording;
    }
    return lacking;
}

static bool fail(Sample *sample, const Error *error) {
    if (!sample->failed || error->kind == ERROR_INTERRUPTED) {
        sample->failure = *error;
    }
    sample->failed = true;
    return false;
}

bool sample_load(Sample *sample, const Point *point) {
    if (!sample->sitters) {
        sample->sitters = NEW_ARRAY(Sitter, sample->count + 1);
        for (size_t s = 0; s < sample->count; s++) {
            sample->sitters[s].person = sample->people[s];
        }
    }
    size_t lacking = dismiss_outdated(sample, point);
    if (lacking == 0) {
        return true;
    }
    Jobs jobs = {.count = sample->count,
                 .threads = lacking > 1 ? sample->threads : 1,
                 .context = sample,
                 .work = record_sitter};
    Error error;
    return jobs_run(&jobs, &error) || fail(sample, &error);
}

void sample_unload(Sample *sample) {
    for (size_t s = 0; sample->sitters && s < sample->count; s++) {
        dismiss(&sample->sitters[s]);
    }
    free(sample->sitters);
    sample->sitters = NULL;
    ARRAY_FREE(sample->values);
}

/* ---- The surface ---- */

static bool is_stopped(Sample *sample) {
    if (++sample->evaluations % EVALUATIONS_BETWEEN_REPORTS == 0 &&
        !archive_goes_on(sample->archive, 0)) {
        fail(sample, &(Error){.kind = ERROR_INTERRUPTED, .message = "interrupted"});
    }
    return sample->failed && sample->failure.kind == ERROR_INTERRUPTED;
}

static double evaluate(void *context, const Point *point, Wanted wanted) {
    Sample *sample = context;
    size_t count = sample->archive->plan->count;
    if (is_stopped(sample) || !sample_load(sample, point)) {
        return -INFINITY;
    }
    double sum = 0;
    for (size_t s = 0; s < sample->count; s++) {
        const Formulas *formulas = &sample->sitters[s].recording->likelihood;
        double gradient[MOST_UNKNOWNS];
        formulas_evaluate(formulas, point->at, &sample->values);
        double term = formulas_result(formulas, &sample->values, RESULT_SOUGHT);
        if (wanted.gradient || wanted.term_gradients) {
            memset(gradient, 0, count * sizeof *gradient);
            formulas_add_gradient(formulas, &sample->values, RESULT_SOUGHT, gradient);
        }
        wanted_add_term(wanted, s, term, gradient, count);
        sum += term;
    }
    return sum;
}

static UnknownKind kind_of(const Sample *sample, size_t unknown) {
    const Plan *plan = sample->archive->plan;
    bool bears = false;
    for (size_t s = 0; !bears && s < sample->count; s++) {
        bears = unknown_bears_on(plan, unknown, sample->people[s]);
    }
    ParameterType type = plan->unknowns[unknown].parameter->type;
    if (!bears) {
        return UNKNOWN_HELD;
    }
    if (type == PARAMETER_NUMBER) {
        return is_taped(sample, unknown) ? UNKNOWN_SMOOTH : UNKNOWN_ROUGH;
    }
    return type == PARAMETER_INTEGER ? UNKNOWN_WHOLE : UNKNOWN_NAMED;
}

Surface sample_surface(Sample *sample) {
    const Plan *plan = sample->archive->plan;
    Surface surface = {
        .count = plan->count, .people = sample->count, .evaluate = evaluate, .context = sample};
    for (size_t i = 0; i < plan->count; i++) {
        surface.ranges[i] = range_of_parameter(plan->unknowns[i].parameter);
        surface.kinds[i] = kind_of(sample, i);
    }
    return surface;
}
