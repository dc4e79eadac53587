/* What a design means for a trial, and for a participant who has not come yet. */
#include "protocols/design/design.h"

#include "base/random.h"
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

static bool holds(Where where, const char *subject, const Trial *trial) {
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
        if (rule->term == term && holds(rule->where, subject, trial)) {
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

/* Fisher and Yates's shuffle, within each run of problems of one block. */
static void shuffle_blocks(const DesignProblem **problems, size_t count, Random random) {
    for (size_t i = 1, first = 0; i < count; i++) {
        first = strcmp(problems[i]->block, problems[first]->block) == 0 ? first : i;
        size_t other = first + random_below(&random, i - first + 1);
        const DesignProblem *moved = problems[i];
        problems[i] = problems[other];
        problems[other] = moved;
    }
}

static bool add_trial(const StudyDesign *design, const DesignProblem *problem,
                      const char *condition, Protocol *protocol, Error *error) {
    Trial *trial = protocol_add_trial(protocol, (int)protocol->trials.count + 1, problem->task,
                                      &problem->start, &problem->goal);
    Step remark = {.kind = STEP_REMARK, .row_ms = NAN};
    step_add_field(protocol, &remark, FIELD_CONDITION, condition);
    for (size_t i = 0; i < problem->column_count; i++) {
        step_add_field(protocol, &remark, problem->columns[i].name, problem->columns[i].value);
    }
    return trial_add_step(trial, &remark, error) &&
           study_design_apply(design, protocol->subject, trial, error);
}

bool study_design_lay_out(const StudyDesign *design, size_t participant, uint64_t seed,
                          Protocol *protocol, Error *error) {
    size_t conditions = design->conditions.count, count = 0;
    const char *condition = conditions ? design->conditions.items[participant % conditions] : "";
    const DesignProblem **problems = NEW_ARRAY(const DesignProblem *, design->problems.count);
    for (size_t i = 0; i < design->problems.count; i++) {
        const DesignProblem *problem = &design->problems.items[i];
        if (problem->where.count == 0 || lists(problem->where.criteria, condition)) {
            problems[count++] = problem;
        }
    }
    if (design->order == ORDER_SHUFFLED) {
        char identity[32];
        snprintf(identity, sizeof identity, "order %zu", participant);
        shuffle_blocks(problems, count, random_from_seed(random_derive_seed(seed, identity)));
    }
    bool done = count > 0 ||
                error_at(error, ERROR_INPUT, design->path, 0, 0, "it lists no \"problems\"%s%s",
                         conditions ? " for the condition " : "", words_excerpt(condition).text);
    for (size_t i = 0; done && i < count; i++) {
        done = add_trial(design, problems[i], condition, protocol, error);
    }
    free(problems);
    return done;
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
