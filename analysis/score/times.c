#include "analysis/score/times.h"

#include "base/alloc.h"
#include "base/attributes.h"

const TimeCorrelationInfo TIME_CORRELATIONS[TIME_CORRELATION_COUNT] = {
    [TIME_PEARSON] = {"pearson", CUE_CYCLES, .per_trial = true},
    [TIME_PEARSON_LOG] = {"pearson_log", CUE_CYCLES, .log_time = true, .per_trial = true},
    [TIME_SPEARMAN] = {"spearman", CUE_CYCLES, .ranks = true, .per_trial = true},
    [TIME_PARTIAL] = {"partial", CUE_CYCLES, .partial = true, .per_trial = true},
    [TIME_PARTIAL_LOG] = {"partial_log", CUE_CYCLES, .log_time = true, .partial = true,
                          .per_trial = true},
    [TIME_FIRST_MOVE] = {"first_move", CUE_FIRST_MOVE, .per_trial = true},
    [TIME_FIRST_MOVE_LOG] = {"first_move_log", CUE_FIRST_MOVE, .log_time = true, .per_trial = true},
    [TIME_TRIAL_LOG] = {"trial_log", CUE_TRIAL, .log_time = true},
    [TIME_PREDICTED] = {"predicted", CUE_LOG_PREDICTED, .log_time = true, .unmatched_too = true},
    [TIME_PREDICTED_LATER] = {"predicted_later", CUE_LOG_PREDICTED, .log_time = true,
                              .unmatched_too = true, .without_first = true},
    [TIME_PREDICTED_PARTIAL] = {"predicted_partial", CUE_LOG_PREDICTED, .log_time = true,
                                .partial = true, .unmatched_too = true},
    [TIME_PREDICTED_FIRST_MOVE] = {"predicted_first_move", CUE_FIRST_MOVE, .log_time = true,
                                   .unmatched_too = true},
};

static const char *const CUE_IS_CONSTANT[] = {
    [CUE_CYCLES] = "the cycles do not vary",
    [CUE_FIRST_MOVE] = "the moves include no first move, or no other",
    [CUE_TRIAL] = "the moves are all from one trial",
    [CUE_LOG_PREDICTED] = "the predicted times do not vary",
};

static const char TIME_IS_CONSTANT[] = "the times do not vary";
const char TOO_FEW_MATCHED[] = "fewer than 3 matched moves have a time";
static const char TOO_FEW_TIMED[] = "fewer than 3 moves have a time";

/* The moves that one correlation uses, a variable to an array. */
typedef struct {
    double *cue, *time, *first, *trial, *opening;
    size_t count;
} Sample;

TimedMove timed_move(const ReplayTrial *trial, size_t index, bool opens_session) {
    const ReplayMove *move = &trial->moves[index];
    return (TimedMove){move->time_ms, move->cycles,  move->predicted_ms,         trial->number,
                       index == 0,    move->matched, opens_session && index == 0};
}

void times_gather(TimedMoves *moves, const ReplayTrial *trial, const bool *excluded) {
    for (size_t i = 0; i < trial->move_count; i++) {
        if (!(excluded && excluded[i]) && !isnan(trial->moves[i].time_ms)) {
            ARRAY_PUSH(*moves, timed_move(trial, i, false));
        }
    }
}

/* The caller frees `cue`, which starts the one block. */
static Sample sample_with_room(size_t count) {
    double *block = NEW_ARRAY(double, 5 * count);
    return (Sample){block, block + count, block + 2 * count, block + 3 * count, block + 4 * count,
                    0};
}

static double cue_value(const TimedMove *move, TimeCue cue) {
    switch (cue) {
    case CUE_CYCLES:
        return move->cycles;
    case CUE_FIRST_MOVE:
        return move->first;
    case CUE_TRIAL:
        return move->trial;
    case CUE_LOG_PREDICTED:
        return log(move->predicted_ms);
    }
    return NAN;
}

static void select_moves(const TimedMove *moves, size_t count, const TimeCorrelationInfo *info,
                         Sample *sample) {
    sample->count = 0;
    for (size_t m = 0; m < count; m++) {
        const TimedMove *move = &moves[m];
        if ((!move->matched && !info->unmatched_too) || (move->first && info->without_first)) {
            continue;
        }
        size_t i = sample->count;
        sample->cue[i] = cue_value(move, info->cue);
        sample->time[i] = info->log_time ? log(move->time_ms) : move->time_ms;
        sample->first[i] = move->first;
        sample->trial[i] = move->trial;
        sample->opening[i] = move->opening;
        sample->count += isfinite(sample->cue[i]) && isfinite(sample->time[i]);
    }
}

static Correlation correlate(const Sample *sample, const TimeCorrelationInfo *info) {
    const double *trivial[] = {sample->first, sample->trial, sample->opening};
    Correlation correlation =
        info->ranks ? correlation_spearman(sample->cue, sample->time, sample->count)
                    : correlation_partial(sample->cue, sample->time, sample->count, trivial,
                                          info->partial ? COUNT_OF(trivial) : 0);
    return correlation_reworded(correlation, info->unmatched_too ? TOO_FEW_TIMED : TOO_FEW_MATCHED,
                                CUE_IS_CONSTANT[info->cue], TIME_IS_CONSTANT);
}

Correlation times_correlate(const TimedMove *moves, size_t count, TimeCorrelation kind) {
    Sample sample = sample_with_room(count);
    select_moves(moves, count, &TIME_CORRELATIONS[kind], &sample);
    Correlation correlation = correlate(&sample, &TIME_CORRELATIONS[kind]);
    free(sample.cue);
    return correlation;
}

/* Where there is no line or no r squared, the correlation of the same moves has the reason. */
static Regression regress(const Sample *sample, const Correlation *pearson) {
    Regression line = regression_fit(sample->cue, sample->time, sample->count);
    Quantity *parts[] = {&line.slope, &line.intercept, &line.r_squared, &line.rmsd};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i]->defined && pearson->why) {
            parts[i]->why = pearson->why;
        }
    }
    return line;
}

static Quantity predicted_rmsd(const TimedMove *moves, size_t count, Sample *sample) {
    size_t n = 0;
    for (size_t i = 0; i < count; i++) {
        sample->cue[n] = moves[i].predicted_ms;
        sample->time[n] = moves[i].time_ms;
        n += isfinite(moves[i].predicted_ms) != 0;
    }
    return n ? regression_rmsd(sample->cue, sample->time, n)
             : quantity_undefined("no move has a time");
}

TimeMeasures times_measure(const TimedMove *moves, size_t count, bool one_trial) {
    TimeMeasures measures = {.timed = count};
    for (size_t i = 0; i < count; i++) {
        measures.zero_times += moves[i].time_ms <= 0;
    }
    Sample sample = sample_with_room(count);
    for (size_t kind = 0; kind < TIME_CORRELATION_COUNT; kind++) {
        const TimeCorrelationInfo *info = &TIME_CORRELATIONS[kind];
        if (one_trial && !info->per_trial) {
            measures.correlations[kind].why = "it is not computed for a single trial";
            continue;
        }
        select_moves(moves, count, info, &sample);
        measures.correlations[kind] = correlate(&sample, info);
        if (kind == TIME_PEARSON) {
            measures.regression = regress(&sample, &measures.correlations[kind]);
        }
    }
    measures.predicted_rmsd = predicted_rmsd(moves, count, &sample);
    free(sample.cue);
    return measures;
}
