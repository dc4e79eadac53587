#include "analysis/fit/study.h"

#include "analysis/fit/describe.h"
#include "analysis/fit/moves_csv.h"
#include "analysis/fit/staging.h"
#include "analysis/fit/store.h"
#include "analysis/replay/jobs.h"
#include "analysis/replay/replay.h"
#include "base/string_map.h"
#include "protocols/store/sql.h"
#include "protocols/words.h"

/* Jobs are numbered by entrant, and within that by subject. */
typedef struct {
    Store *store;
    const StudyRequest *request;
    Scoreboard *board;
    MovesCsv *moves; /* null unless asked for */
    Tally tally;     /* of the entrant now being collected */
    uint64_t moves_done, moves_in_all;
} Fitting;

typedef struct {
    Protocol protocol;
    SubjectFit result;
} SubjectJob;

static bool load_protocol(void *context, size_t index, void *memory, Error *error) {
    Fitting *fitting = context;
    SubjectJob *job = memory;
    const SubjectList *subjects = fitting->request->subjects;
    const SubjectSummary *subject = &subjects->items[index % subjects->count];
    job->result.data_sha256 = subject->sha256.hex;
    const ModelScore *model = &fitting->board->models[index / subjects->count];
    return store_load_subject(fitting->store, subject->name, &job->protocol, error) &&
           (!model->resumed ||
            fit_load_subject(fitting->store, &model->fit, subject->name, &job->result, error));
}

static bool replay_subject(const void *context, size_t index, void *memory, Error *error) {
    const StudyRequest *request = ((const Fitting *)context)->request;
    SubjectJob *job = memory;
    if (job->result.replay) {
        return true;
    }
    const Entrant *entrant = &request->lineup->entrants.items[index / request->subjects->count];
    ReplayOptions options = {.seed = request->seed,
                             .explain = !request->leave_store_alone,
                             .free_run = !request->leave_store_alone};
    Replay *replay = replay_protocol(&entrant->predictor, &job->protocol, &options, error);
    job->result.replay = replay;
    if (!replay || !request->estimator) {
        return replay != NULL;
    }
    Estimate *estimate = ARENA_NEW(&replay->arena, Estimate);
    job->result.estimate = estimate;
    return request->estimator(&entrant->predictor, &job->protocol, request->seed, &replay->arena,
                              estimate, error);
}

static bool store_subject(const Fitting *fitting, size_t position, const SubjectFit *result,
                          Error *error) {
    const StudyRequest *request = fitting->request;
    ModelScore *model = &fitting->board->models[position];
    const Model *rules = request->lineup->entrants.items[position].predictor.model;
    if (request->leave_store_alone || model->resumed) {
        return true;
    }
    return staging_add(fitting->store, result, &model->subjects[model->subject_count - 1], error) &&
           (model->subject_count < request->subjects->count ||
            staging_publish(fitting->store, model, rules ? model_info(rules) : NULL,
                            request->keep_other_subjects, error));
}

static bool keep_result(void *context, size_t index, void *memory, Error *error) {
    Fitting *fitting = context;
    const StudyRequest *request = fitting->request;
    const SubjectJob *job = memory;
    const SubjectFit *result = &job->result;
    size_t position = index / request->subjects->count;
    ModelScore *model = &fitting->board->models[position];
    SubjectScore *scores = &model->subjects[model->subject_count++];

    *scores = subject_score(result, &model->fit.arena);
    tally_add_replay(&fitting->tally, result->replay);
    if (model->subject_count == request->subjects->count) {
        model->score = tally_finish(&fitting->tally);
    }
    if (fitting->moves) {
        moves_csv_add(fitting->moves, model->fit.name, result->replay, &job->protocol);
    }
    fitting->moves_done += scores->score.counts.moves;
    return store_subject(fitting, position, result, error) &&
           (progress_report(request->progress, fitting->moves_done, fitting->moves_in_all) ||
            error_set(error, ERROR_INTERRUPTED, "interrupted"));
}

static void release_job(void *memory) {
    SubjectJob *job = memory;
    protocol_free(&job->protocol);
    replay_free(job->result.replay);
}

static Scoreboard blank_board(const StudyRequest *request) {
    size_t count = request->lineup->entrants.count;
    Scoreboard board = {NEW_ARRAY(ModelScore, count), count};
    for (size_t i = 0; i < count; i++) {
        ModelScore *model = &board.models[i];
        fit_describe(&model->fit, &request->lineup->entrants.items[i], request->seed);
        fit_describe_data(&model->fit, request->subjects);
        model->fit.estimated = request->estimator != NULL;
        model->subjects = ARENA_ARRAY(&model->fit.arena, SubjectScore, request->subjects->count);
    }
    return board;
}

static bool begin_storing(Store *store, const StudyRequest *request, Scoreboard *board,
                          Error *error) {
    bool begun = staging_begin(store, error);
    for (size_t i = 0; begun && i < board->count; i++) {
        begun = staging_can_resume(store, &board->models[i].fit, request->subjects,
                                   request->keep_other_subjects, &board->models[i].resumed, error);
    }
    return begun;
}

static bool finish_storing(Store *store, const Scoreboard *board, Error *error) {
    bool finished = store_begin(store, error);
    for (size_t i = 0; finished && i < board->count; i++) {
        finished = staging_finish(store, &board->models[i].fit, error);
    }
    return store_end(store, finished, error);
}

bool study_fit(Store *store, const StudyRequest *request, Scoreboard *board, Error *error) {
    *board = blank_board(request);
    Fitting fitting = {.store = store, .request = request, .board = board};
    for (size_t i = 0; i < request->subjects->count; i++) {
        fitting.moves_in_all += request->subjects->items[i].move_count * board->count;
    }
    Jobs jobs = {.count = board->count * request->subjects->count,
                 .threads = request->threads,
                 .job_bytes = sizeof(SubjectJob),
                 .context = &fitting,
                 .prepare = load_protocol,
                 .work = replay_subject,
                 .collect = keep_result,
                 .release = release_job};
    if (request->moves && !(fitting.moves = moves_csv_new(error))) {
        return false;
    }
    bool fitted = (request->leave_store_alone || begin_storing(store, request, board, error)) &&
                  jobs_run(&jobs, error) &&
                  (request->leave_store_alone || finish_storing(store, board, error)) &&
                  (!fitting.moves || moves_csv_write(fitting.moves, request->moves, error));
    moves_csv_free(fitting.moves);
    tally_finish(&fitting.tally);
    return fitted;
}

static bool require_subject(Store *store, const char *name, Error *error) {
    SubjectList one = {0};
    bool found = store_list_subjects(store, name, &one, error);
    subject_list_free(&one);
    return found;
}

bool study_choose_subjects(Store *store, const char *const *names, size_t name_count,
                           SubjectList *subjects, Error *error) {
    StringMap wanted = {0};
    bool chosen = store_list_subjects(store, NULL, subjects, error);
    for (size_t i = 0; chosen && i < name_count; i++) {
        chosen = require_subject(store, names[i], error);
        string_map_put(&wanted, names[i], i);
    }
    size_t kept = 0;
    for (size_t i = 0; i < subjects->count; i++) {
        if (name_count == 0 || string_map_get(&wanted, subjects->items[i].name, NULL)) {
            subjects->items[kept++] = subjects->items[i];
        }
    }
    subjects->count = kept;
    string_map_free(&wanted);
    return chosen &&
           (kept > 0 || error_at(error, ERROR_INPUT, store_path(store), 0, 0,
                                 "there are no protocols here; 'subtower import' adds them"));
}

static bool keep_players_of(const char *spec, const char *subject, Lineup *lineup, Text *dropped,
                            Error *error) {
    Task *task = task_open(spec, error);
    bool kept = task && lineup_keep_players(lineup, task, dropped, error);
    task_close(task);
    return kept || (error && error_set(error, ERROR_INPUT, "subject %s cannot be fitted: %s",
                                       words_excerpt(subject).text, error->message));
}

bool study_keep_players(Store *store, const SubjectList *subjects, Lineup *lineup, Text *dropped,
                        Error *error) {
    StringMap chosen = {0}, seen_tasks = {0};
    for (size_t i = 0; i < subjects->count; i++) {
        string_map_put(&chosen, subjects->items[i].name, i);
    }
    Query pairs = sql_query(store,
                            "SELECT DISTINCT name, task FROM trial"
                            " JOIN subject ON subject.id = subject_id ORDER BY 1, 2",
                            SQL_NO_ARGS);
    bool kept = true;
    while (kept && query_next(&pairs)) {
        const char *subject = query_text(&pairs, 0), *spec = query_text(&pairs, 1);
        if (string_map_get(&chosen, subject, NULL) && !string_map_get(&seen_tasks, spec, NULL)) {
            string_map_put(&seen_tasks, spec, 0);
            kept = keep_players_of(spec, subject, lineup, dropped, error);
        }
    }
    string_map_free(&chosen);
    string_map_free(&seen_tasks);
    return query_finish(&pairs, kept ? error : NULL) && kept && lineup_learn(lineup, store, error);
}
