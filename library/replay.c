/* A replay's predictions and score are worked out once, so that reading them changes nothing. */
#include "analysis/replay/replay.h"

#include "analysis/replay/columns.h"
#include "library/handles.h"

#include <cJSON.h>

struct SubtowerReplay {
    Replay *record; /* holds the predictions' strings */
    ARRAY(SubtowerPrediction) predictions;
    ARRAY(MoveRow) rows; /* one for each prediction */
    SubtowerScore score;
};

SubtowerScore score_publish(Score score) {
    const Correlation *time = &score.time;
    bool bounded = time->defined && time->ci95.defined;
    const char *why = time->defined ? time->ci95.why : time->why;
    return (SubtowerScore){
        .moves = score.counts.moves,
        .matched = score.counts.matched,
        .n = time->n,
        .r = time->defined ? time->r : NAN,
        .p = time->defined ? time->p : NAN,
        .ci95_low = bounded ? time->ci95.low : NAN,
        .ci95_high = bounded ? time->ci95.high : NAN,
        .why = bounded ? NULL : why,
    };
}

static SubtowerPrediction prediction_of(const ReplayTrial *trial, const ReplayMove *move) {
    return (SubtowerPrediction){
        .trial = trial->number,
        .move = move->number,
        .state = move->state,
        .observed = move->observed,
        .predicted = move->predicted,
        .matched = move->matched,
        .cycles = move->cycles,
        .predicted_ms = move->predicted_ms,
        .time_ms = move->time_ms,
    };
}

SubtowerReplay *replay_publish(Replay *replay) {
    SubtowerReplay *published = NEW(SubtowerReplay);
    published->record = replay;
    published->score = score_publish(score_replay(replay));
    for (size_t t = 0; t < replay->trial_count; t++) {
        const ReplayTrial *trial = &replay->trials[t];
        for (size_t m = 0; m < trial->move_count; m++) {
            ARRAY_PUSH(published->predictions, prediction_of(trial, &trial->moves[m]));
            ARRAY_PUSH(published->rows, (MoveRow){replay, trial, &trial->moves[m]});
        }
    }
    return published;
}

SubtowerReplay *subtower_replay_new(const SubtowerModel *model, const SubtowerProtocol *protocol,
                                    uint64_t seed, SubtowerError *error) {
    Visit visit;
    visit_begin(&visit);
    Replay *replay = NULL;
    if (visit_require(&visit, model, "the model") &&
        visit_require(&visit, protocol, "the protocol")) {
        replay = replay_protocol(&model->predictor, &protocol->protocol,
                                 &(ReplayOptions){.seed = seed, .explain = true}, &visit.error);
    }
    return visit_end(&visit, replay != NULL, error) ? replay_publish(replay) : NULL;
}

void subtower_replay_free(SubtowerReplay *replay) {
    if (replay) {
        replay_free(replay->record);
        ARRAY_FREE(replay->predictions);
        ARRAY_FREE(replay->rows);
        free(replay);
    }
}

const char *subtower_replay_subject(const SubtowerReplay *replay) {
    return replay->record->subject;
}

const SubtowerScore *subtower_replay_score(const SubtowerReplay *replay) {
    return &replay->score;
}

const SubtowerPrediction *subtower_replay_prediction(const SubtowerReplay *replay, size_t index) {
    return index < replay->predictions.count ? &replay->predictions.items[index] : NULL;
}

const char *subtower_column_name(size_t index) {
    const MoveColumn *column = MOVE_COLUMNS;
    for (; column->name && index > 0; index--) {
        column++;
    }
    return column->name;
}

static double emitted_number(const ReplayMove *move, const char *name) {
    Visit visit; /* for its locale */
    visit_begin(&visit);
    cJSON *values = cJSON_Parse(move->emitted);
    double number = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(values, name));
    cJSON_Delete(values);
    visit_end(&visit, true, NULL);
    return number;
}

double subtower_replay_number(const SubtowerReplay *replay, size_t index, const char *column) {
    if (index >= replay->rows.count || !column) {
        return NAN;
    }
    const MoveColumn *found = move_column_find(column);
    MoveRow row = replay->rows.items[index];
    return found ? move_column_cell(found, row).number : emitted_number(row.move, column);
}

const char *subtower_replay_text(const SubtowerReplay *replay, size_t index, const char *column) {
    const MoveColumn *found = column ? move_column_find(column) : NULL;
    return found && index < replay->rows.count
               ? move_column_cell(found, replay->rows.items[index]).text
               : NULL;
}
