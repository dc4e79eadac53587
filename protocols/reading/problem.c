/* Finds what a trial's problem was. The file's own word comes first, then the user's. */
#include "protocols/reading/draft.h"
#include "protocols/words.h"

const char *draft_task_advice(const Draft *draft) {
    bool is_london = strcmp(task_info(draft->task)->name, "london") == 0;
    if (!draft->task_is_assumed || !is_london) {
        return "";
    }
    return " (for other pegs give --task london:capacities=3-3-3 or the like, and for the Tower of "
           "Hanoi --task classic)";
}

/* With a number of disks, a single peg stands for a tower on it. */
static bool parse_position(const Draft *draft, const char *text, int disks, const State *start,
                           State *state, Error *error) {
    char tower[TASK_MAX_OBJECTS + 1] = {0};
    if (disks > 1 && disks <= TASK_MAX_OBJECTS && strlen(text) == 1) {
        text = memset(tower, *text, (size_t)disks);
    }
    return start ? task_parse_goal(draft->task, text, start, state, error)
                 : task_parse_state(draft->task, text, state, error);
}

typedef enum { POSITION_ABSENT, POSITION_FOUND, POSITION_WRONG } PositionSearch;

/* Finds the goal if `start` is given, and else the start. Every row that has one must agree. */
static PositionSearch find_own_position(Reading *reading, const Draft *draft, int disks,
                                        const State *start, State *state) {
    const char *first_text = NULL;
    int first_line = 0;
    Error error;
    for (size_t i = 0; i < draft->count; i++) {
        const Record *record = draft->records[i];
        const char *text = start ? record->goal : record->start;
        State other;
        if (!is_given(text) || (first_text && strcmp(text, first_text) == 0)) {
            continue;
        }
        if (!parse_position(draft, text, disks, start, first_text ? &other : state, &error)) {
            reading_problem(reading, record->line, "%s%s", error.message, draft_task_advice(draft));
            return POSITION_WRONG;
        }
        if (first_text && !state_equal(&other, state)) {
            reading_problem(reading, record->line,
                            "the %s is '%s' here but '%s' on line %d, in the same trial",
                            start ? "goal" : "start", words_excerpt(text).text,
                            words_excerpt(first_text).text, first_line);
            return POSITION_WRONG;
        }
        first_line = first_text ? first_line : record->line;
        first_text = first_text ? first_text : text;
    }
    return first_text ? POSITION_FOUND : POSITION_ABSENT;
}

/* The flag is for trials that have no position of their own. Whether it served any is recorded,
 * since one that only ever contradicts the files must be refused. */
static PositionSearch find_position(Reading *reading, const Draft *draft, int disks,
                                    const State *start, State *state) {
    ImportSettings *settings = reading->settings;
    const char *flag = start ? settings->options.goal : settings->options.start;
    FlagUse *use = start ? &settings->goal_use : &settings->start_use;
    PositionSearch search = find_own_position(reading, draft, disks, start, state);
    if (!flag || search == POSITION_WRONG ||
        (search == POSITION_FOUND && reading->has_weighed_flags)) {
        return search;
    }
    State given;
    Error error;
    bool is_valid = parse_position(draft, flag, disks, start, &given, &error);
    if (search == POSITION_FOUND) {
        reading_weigh_flag(reading, use, is_valid && state_equal(&given, state),
                           draft->records[0]->line);
        return search;
    }
    if (!is_valid) {
        reading_problem(reading, 0, "--%s: %s", start ? "goal" : "start", error.message);
        return POSITION_WRONG;
    }
    use->is_used = true;
    *state = given;
    return POSITION_FOUND;
}

static bool report_no_problem(Reading *reading, const Draft *draft, ProblemTally *tally,
                              const char *what) {
    if (!tally->lacks_problem) {
        reading_problem(
            reading, draft->records[0]->line,
            "this trial has no %s; give --disks N for a tower that goes from A to C, or "
            "--start and --goal, or name the column with --map %s=COLUMN",
            what, what);
    }
    tally->lacks_problem = true;
    return false;
}

bool draft_find_problem(Reading *reading, const Draft *draft, ProblemTally *tally, State *start,
                        State *goal, bool *goal_is_assumed) {
    int line = draft->records[0]->line;
    int disks = 0;
    for (size_t i = 0; i < draft->count && disks == 0; i++) {
        disks = draft->records[i]->disks;
    }
    disks = disks ? disks : reading->settings->options.disks;
    State usual_start;
    State usual_goal;
    Error error;
    bool has_usual =
        disks && task_default_problem(draft->task, disks, &usual_start, &usual_goal, &error);

    PositionSearch search = find_position(reading, draft, disks, NULL, start);
    if (search == POSITION_ABSENT && !has_usual) {
        return disks ? reading_fail(reading, line, &error)
                     : report_no_problem(reading, draft, tally, "start");
    }
    *start = search == POSITION_ABSENT ? usual_start : *start;
    search = search == POSITION_WRONG ? search : find_position(reading, draft, disks, start, goal);
    *goal_is_assumed = search == POSITION_ABSENT;
    if (*goal_is_assumed && !(has_usual && usual_goal.object_count == start->object_count)) {
        return report_no_problem(reading, draft, tally, "goal");
    }
    *goal = *goal_is_assumed ? usual_goal : *goal;
    return search != POSITION_WRONG;
}
