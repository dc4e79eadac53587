/* What a design means for a trial, and for a participant who has not come yet. */
#include "protocols/design/design.h"

#include "protocols/design/order.h"
#include "protocols/words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Products such as 1.1 * 10 come out a hair above the whole number that they stand for. */
static const double HAIR = 1e-9;

static const char *find_field(const Trial *trial, const char *column) {
    const char *value = trial_field(trial, column);
    Key key = words_key(column);
    StepWalk walk = {.trial = trial};
    for (const Step *step = NULL; !value && *key.text && (step = step_walk_next(&walk));) {
        for (size_t i = 0; !value && i < step->field_count; i++) {
            bool same = strcmp(words_key(step->fields[i].name).text, key.text) == 0;
            value = same ? step->fields[i].value : NULL;
        }
    }
    return value;
}

bool trial_add_value(const Trial *trial, const char *subject, const char *column, Text *out) {
    const char *value = find_field(trial, column);
    if (value || words_include("subject", column)) {
        text_add(out, value ? value : subject);
    } else if (words_include("trial", column)) {
        text_addf(out, "%d", trial->number);
    } else if (words_include("size", column)) {
        text_addf(out, "%d", trial->start.object_count);
    } else if (words_include("start goal", column)) {
        task_print_state(trial->task, words_include("start", column) ? &trial->start : &trial->goal,
                         out);
    } else if (words_include("task", column)) {
        text_add(out, task_info(trial->task)->name);
    } else {
        return false;
    }
    return true;
}

static bool lists(const Criterion *criterion, const char *value) {
    for (size_t i = 0; i < criterion->value_count; i++) {
        if (strcmp(criterion->values[i], value) == 0) {
            return true;
        }
    }
    return false;
}

bool where_holds(Where where, const char *subject, const Trial *trial) {
    Text value = {0};
    bool all = true;
    for (size_t i = 0; all && i < where.count; i++) {
        text_truncate(&value, 0);
        all = trial_add_value(trial, subject, where.criteria[i].column, &value) &&
              lists(&where.criteria[i], text_string(&value));
    }
    text_free(&value);
    return all;
}

static TermRule rule_for(const StudyDesign *design, Term term, const char *subject,
                         const Trial *trial) {
    for (size_t i = 0; i < design->rules.count; i++) {
        const TermRule *rule = &design->rules.items[i];
        if (rule->term == term && where_holds(rule->where, subject, trial)) {
            return *rule;
        }
    }
    return (TermRule){.term = term};
}

bool study_design_apply(const StudyDesign *design, const char *subject, Trial *trial,
                        Error *error) {
    TermRule limit = rule_for(design, TERM_MOVE_LIMIT, subject, trial);
    double optimum = limit.times_optimum > 0
                         ? (double)task_distance(trial->task, &trial->start, &trial->goal)
                         : 0;
    if (optimum < 0) {
        return error_at(error, ERROR_INPUT, design->path, limit.line, 0,
                        "the optimum of trial %d of subject '%s' cannot be found; give its limit "
                        "in \"moves\"",
                        trial->number, words_excerpt(subject).text);
    }
    trial->move_limit =
        (size_t)fmin(INT32_MAX, limit.amount + ceil(limit.times_optimum * optimum - HAIR));
    trial->time_limit_ms = rule_for(design, TERM_TIME_LIMIT, subject, trial).amount;
    trial->progress_feedback = rule_for(design, TERM_FEEDBACK, subject, trial).amount > 0;
    return true;
}

/* ---- Laying out ---- */

static bool has_column(const DesignProblem *problem, const char *column) {
    for (size_t i = 0; i < problem->column_count; i++) {
        if (strcmp(words_key(problem->columns[i].name).text, words_key(column).text) == 0) {
            return true;
        }
    }
    return false;
}

bool study_design_fixes(const StudyDesign *design, const char *column) {
    for (size_t i = 0; i < design->problems.count; i++) {
        if (has_column(&design->problems.items[i], column)) {
            return true;
        }
    }
    return words_include("trial size task start goal", column) ||
           (design->conditions.count && words_include(FIELD_CONDITION, column)) ||
           (design->practice.count && words_include("phase", column));
}

static size_t condition_count(const StudyDesign *design) {
    return design->conditions.count ? design->conditions.count : 1;
}

static const char *condition_of(const StudyDesign *design, size_t participant) {
    size_t count = design->conditions.count;
    return count ? design->conditions.items[participant % count] : "";
}

static ProblemChoice choose_problems(const DesignProblems *all, const char *condition) {
    ProblemChoice chosen = {0};
    for (size_t i = 0; i < all->count; i++) {
        const DesignProblem *problem = &all->items[i];
        if (problem->where.count == 0 || lists(problem->where.criteria, condition)) {
            ARRAY_PUSH(chosen, problem);
        }
    }
    return chosen;
}

static bool add_trial(const StudyDesign *design, const DesignProblem *problem, int number,
                      const char *condition, Protocol *protocol, Error *error) {
    Trial *trial =
        protocol_add_trial(protocol, number, problem->task, &problem->start, &problem->goal);
    Step remark = {.kind = STEP_REMARK, .row_ms = NAN};
    step_add_field(protocol, &remark, FIELD_CONDITION, condition);
    for (size_t i = 0; i < problem->column_count; i++) {
        step_add_field(protocol, &remark, problem->columns[i].name, problem->columns[i].value);
    }
    if (number == PRACTICE_TRIAL && !has_column(problem, "phase")) {
        step_add_field(protocol, &remark, "phase", "practice");
    }
    return trial_add_step(trial, &remark, error) &&
           study_design_apply(design, protocol->subject, trial, error);
}

bool study_design_lay_out(const StudyDesign *design, size_t participant, uint64_t seed,
                          Protocol *protocol, Error *error) {
    const char *condition = condition_of(design, participant);
    ProblemChoice problems = choose_problems(&design->problems, condition);
    char identity[32];
    snprintf(identity, sizeof identity, "order %zu", participant);
    order_problems(design, participant / condition_count(design),
                   random_from_seed(random_derive_seed(seed, identity)), &problems);
    bool done = problems.count > 0 ||
                error_at(error, ERROR_INPUT, design->path, 0, 0, "it lists no \"problems\"%s%s",
                         *condition ? " for the condition " : "", words_excerpt(condition).text);
    for (size_t i = 0; done && i < problems.count; i++) {
        done = add_trial(design, problems.items[i], (int)protocol->trials.count + 1, condition,
                         protocol, error);
    }
    ARRAY_FREE(problems);
    return done;
}

bool study_design_lay_out_practice(const StudyDesign *design, size_t participant,
                                   Protocol *protocol, Error *error) {
    const char *condition = condition_of(design, participant);
    ProblemChoice problems = choose_problems(&design->practice, condition);
    bool done = true;
    for (size_t i = 0; done && i < problems.count; i++) {
        done = add_trial(design, problems.items[i], PRACTICE_TRIAL, condition, protocol, error);
    }
    ARRAY_FREE(problems);
    return done;
}

size_t study_design_round(const StudyDesign *design) {
    size_t turns = 1;
    for (size_t i = 0; i < condition_count(design); i++) {
        ProblemChoice problems = choose_problems(&design->problems, condition_of(design, i));
        turns = order_round(design, &problems, turns);
        ARRAY_FREE(problems);
    }
    return turns * condition_count(design);
}

/* ---- A limit that nobody declared ---- */

/* A trial of m moves needs a multiple above (m - 1) / optimum. If the limit ended it, the multiple
 * is also at most m / optimum. */
void limit_signs_add(LimitSigns *signs, size_t moves, int64_t optimum, bool solved) {
    if (optimum <= 0) {
        return;
    }
    double reached = (double)moves / (double)optimum;
    signs->above = fmax(signs->above, ((double)moves - 1) / (double)optimum);
    if (!solved) {
        signs->at_most = signs->unsolved++ ? fmin(signs->at_most, reached) : reached;
    }
}

/* Of the multiples that fit, an experimenter most likely chose the roundest. */
double limit_signs_multiple(const LimitSigns *signs) {
    enum { FEWEST_UNSOLVED = 3 };
    static const double STEPS_PER_UNIT[] = {1, 2, 4, 10, 20, 100};
    for (size_t i = 0; signs->unsolved >= FEWEST_UNSOLVED && i < COUNT_OF(STEPS_PER_UNIT); i++) {
        double multiple = floor(signs->at_most * STEPS_PER_UNIT[i] + HAIR) / STEPS_PER_UNIT[i];
        if (multiple >= 1 && multiple > signs->above + HAIR) {
            return multiple;
        }
    }
    return 0;
}
