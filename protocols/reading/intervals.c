/* Makes every time an interval. A column's name is only a claim, so it is held against the
 * values: where they fit another reading as well, the user is told. */
#include "protocols/reading/draft.h"

#include <math.h>

typedef struct {
    size_t timed, tiny, huge;
    size_t rises, falls, ties; /* within trials */
    double log_orderings;      /* of the ways in which the trials' times could have been ordered */
    size_t resets, run_ons;    /* from one trial to the subject's next */
} TimeSurvey;

/* A time of day falls by most of a day at midnight. */
static double time_between(double earlier_ms, double later_ms) {
    static const double DAY_MS = 24 * 60 * 60 * 1000;
    bool wraps = earlier_ms < DAY_MS && later_ms < earlier_ms - DAY_MS / 2;
    return time_rounded(later_ms - earlier_ms + (wraps ? DAY_MS : 0));
}

static TimeSurvey survey_times(const Drafts *drafts) {
    enum { TINY_MS = 30, HUGE_MS = 10 * 60 * 1000 };
    TimeSurvey survey = {0};
    double last_ms = NAN;
    for (size_t d = 0; d < drafts->count; d++) {
        const Draft *draft = &drafts->items[d];
        last_ms = d > 0 && drafts_share_subject(draft, draft - 1) ? last_ms : NAN;
        size_t rises = 0;
        bool is_first = true;
        for (size_t i = 0; i < draft->count; i++) {
            double time_ms = draft->records[i]->time_ms;
            if (isnan(time_ms)) {
                continue;
            }
            survey.timed++;
            survey.tiny += time_ms < TINY_MS;
            survey.huge += time_ms > HUGE_MS;
            double step_ms = time_between(last_ms, time_ms);
            *(is_first ? &survey.resets : &survey.falls) += step_ms < 0;
            survey.run_ons += is_first && step_ms >= 0;
            survey.ties += !is_first && step_ms == 0;
            survey.rises += !is_first && step_ms > 0;
            survey.log_orderings += !is_first && step_ms > 0 ? log((double)++rises + 1) : 0;
            last_ms = time_ms;
            is_first = draft->records[i]->event == ROW_RESTART;
        }
    }
    return survey;
}

/* Intervals rise and fall at random, so n of them are in rising order once in n! times. How small
 * a chance is too small to believe depends on how clearly the column's name says "interval". */
static bool check_intervals(Reading *reading, const TimeSurvey *survey) {
    double odds = 20 * survey->falls <= survey->rises ? exp(survey->log_orderings) : 1;
    double too_long = reading->timing_is_standard  ? INFINITY
                      : !reading->timing_is_vague  ? 1000
                      : reading->times_have_colons ? 1.5
                                                   : 100;
    if (odds > too_long) {
        return reading_problem(
            reading, 0,
            "the times keep rising within a trial, as those of a stopwatch or a clock do; "
            "say which they are with --times cumulative, --times clock or --times interval");
    }
    if (odds > (reading->timing_is_vague && !reading->timing_is_standard ? 5 : 1000)) {
        reading_note(reading, "the times only ever rise within a trial, but were read as times "
                              "since the previous move; if they are running totals, give "
                              "--times cumulative");
    }
    return true;
}

static bool settle_timing(Reading *reading, const TimeSurvey *survey) {
    if (reading->timing == TIMING_INTERVAL) {
        return check_intervals(reading, survey);
    }
    /* A clock that is set anew for each session runs on between most trials, and resets between
     * some. */
    if (survey->resets > survey->run_ons && 2 * survey->huge <= survey->timed) {
        reading->timing = TIMING_CUMULATIVE;
        return true;
    }
    return (reading->timing == TIMING_CUMULATIVE && survey->run_ons <= 3 * survey->resets &&
            2 * survey->huge <= survey->timed) ||
           reading_problem(reading, 0,
                           "the times could count from the start of each trial or be read off a "
                           "running clock; say which with --times cumulative or --times clock");
}

/* A computer's clock is set back now and then. If it happens often, this is no clock. */
static bool may_step_back(const Reading *reading, const TimeSurvey *survey) {
    return 10 * survey->falls <= survey->rises ||
           (survey->falls == 1 && (reading->timing_is_certain || reading->timing == TIMING_CLOCK));
}

/* A move after one whose time is missing has no known interval either. */
static void take_differences(Reading *reading, const Draft *draft, bool tolerant) {
    bool is_clock = reading->timing == TIMING_CLOCK;
    double previous_ms = is_clock ? NAN : 0;
    bool restarted = false;
    for (size_t i = 0; i < draft->count; i++) {
        Record *record = draft->records[i];
        double time_ms = record->time_ms;
        bool acts = record_has_move(record) || row_event_changes_board(record->event);
        if (isnan(time_ms) && !acts) {
            continue;
        }
        if (is_clock && acts) {
            reading_add_time_field(reading, record, FIELD_LOG_CLOCK, time_ms);
        }
        bool begins_anew = restarted && !is_clock && time_ms < previous_ms;
        record->time_ms = begins_anew ? time_ms : time_between(previous_ms, time_ms);
        if (record->time_ms < 0 && !tolerant) {
            reading_problem(
                reading, record->line,
                "the time is earlier than the previous row's, though times were read as "
                "%s; if each is the time since the previous move, give --times interval",
                timing_meaning(reading->timing));
        }
        record->time_ms = record->time_ms < 0 ? NAN : record->time_ms;
        previous_ms = time_ms;
        restarted = record->event == ROW_RESTART;
    }
}

static void make_intervals(Reading *reading, const Drafts *drafts, const TimeSurvey *survey) {
    bool tolerant = may_step_back(reading, survey);
    for (size_t d = 0; d < drafts->count; d++) {
        take_differences(reading, &drafts->items[d], tolerant);
    }
    if (tolerant && survey->falls > 0) {
        reading_note(reading,
                     "the clock steps back %zu time%s; the rows keep their order, and "
                     "the time of such a move is missing",
                     survey->falls, plural_ending(survey->falls));
    }
    if (reading->timing == TIMING_CLOCK && survey->resets > 0) {
        reading_note(reading, "by the clock, some trials began before the one that is numbered "
                              "before them; check that the numbers give the order of the session");
    }
}

void drafts_settle_times(Reading *reading, const Drafts *drafts) {
    TimeSurvey survey = survey_times(drafts);
    if (survey.timed == 0) {
        reading_explain(reading, "times: none");
        return;
    }
    if (!reading->timing_is_certain && !settle_timing(reading, &survey)) {
        return;
    }
    if (reading->timing != TIMING_INTERVAL && survey.ties > 3 && survey.rises == 0) {
        reading_problem(reading, 0,
                        "the time never changes within a trial; name the column of the moves' own "
                        "times with --map time=COLUMN, or do without with --map time=");
    }
    reading_explain(reading, "times: %s", timing_meaning(reading->timing));
    if (reading->timing != TIMING_INTERVAL) {
        make_intervals(reading, drafts, &survey);
        survey = survey_times(drafts);
    }
    if (2 * survey.tiny > survey.timed || 2 * survey.huge > survey.timed) {
        reading_note(reading,
                     "most moves take %s; if the unit is wrong, give --time-unit, or "
                     "--decimal if a mark was misread",
                     survey.tiny > survey.huge ? "under 30 ms" : "over ten minutes");
    }
}
