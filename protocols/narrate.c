#include "protocols/narrate.h"

#include "protocols/task_cache.h"
#include "protocols/words.h"

#include <math.h>

enum { BOARD_INDENT = 7 };

static void add_board(const Task *task, const State *state, Text *out) {
    Text picture = {0};
    task_draw(task, state, &picture);
    words_add_indented(out, text_string(&picture), BOARD_INDENT);
    text_add_char(out, '\n');
    text_free(&picture);
}

static void add_position(const char *label, const Task *task, const State *state, Text *out) {
    text_addf(out, "%5s  ", label);
    task_print_state(task, state, out);
    text_add_char(out, '\n');
    add_board(task, state, out);
}

static void add_heading(const Protocol *protocol, const Trial *trial, Text *out) {
    const char *condition = trial_field(trial, FIELD_CONDITION);
    words_add_printable(out, protocol->subject);
    text_addf(out, "%s, trial %d: ", protocol->simulated ? " (SIMULATED)" : "", trial->number);
    words_add_printable(out, task_label(trial->task));
    text_add(out, condition ? ", condition " : "");
    words_add_printable(out, condition ? condition : "");
    const char *balls = trial_field(trial, FIELD_BALL_NAMES);
    text_add(out, balls ? ", balls " : "");
    words_add_printable(out, balls ? balls : "");
    text_addf(out, ", %s %zu move%s\n\n", trial_is_solved(trial) ? "solved in" : "unsolved after",
              trial->moves.count, plural_ending(trial->moves.count));
}

static bool is_segment(const Step *step) {
    return step_field(step, FIELD_UTTERANCE) ||
           (step->kind == STEP_REMARK && step_field(step, FIELD_CODE));
}

static void add_segment(const Step *step, Text *out) {
    const char *words = step_field(step, FIELD_UTTERANCE);
    const char *codes = step_field(step, FIELD_CODE);
    const char *said = step_field(step, FIELD_SAID_AT);
    text_addf(out, "%*s", BOARD_INDENT, "");
    if (said) {
        text_addf(out, "at %.1f s  ", strtod(said, NULL) / 1000);
    }
    text_add_char(out, '"');
    words_add_printable(out, words ? words : "");
    text_add(out, codes ? "\"  [" : "\"");
    words_add_printable(out, codes ? codes : "");
    text_add(out, codes ? "]\n" : "\n");
}

/* Moves the board on, if the step is a move. */
static void add_action(const Trial *trial, const Step *step, State *board, Text *out) {
    if (step->number) {
        text_addf(out, "%5d  ", step->number);
    } else {
        text_addf(out, "%*s", BOARD_INDENT, "");
    }
    if (step->move.part_count) {
        task_print_move(trial->task, &step->move, out);
        const char *ball = step_field(step, FIELD_BALL_NAMES) ? step_field(step, FIELD_BALL) : NULL;
        text_add(out, ball ? " (" : "");
        words_add_printable(out, ball ? ball : "");
        text_add(out, ball ? ")  " : "  ");
    }
    Error rule;
    if (step->kind == STEP_PUT_BACK || step->kind == STEP_REMARK) {
        const char *event = step_field(step, FIELD_LOG_EVENT);
        words_add_printable(out, event                       ? event
                                 : step->kind == STEP_REMARK ? "no move"
                                                             : "put-back");
    } else if (task_apply(trial->task, board, &step->move, &rule)) {
        task_print_state(trial->task, board, out);
    } else {
        text_addf(out, "illegal attempt: %s", rule.message);
    }
    if (!isnan(step->row_ms)) {
        text_addf(out, "  %.3f s", step->row_ms / 1000);
    }
    text_add_char(out, '\n');
}

void trial_narrate(const Protocol *protocol, const Trial *trial, bool draw_steps, Text *out) {
    add_heading(protocol, trial, out);
    add_position("goal", trial->task, &trial->goal, out);
    add_position("start", trial->task, &trial->start, out);
    State board = trial->start;
    StepWalk walk = {.trial = trial};
    for (const Step *step = NULL; (step = step_walk_next(&walk));) {
        if (is_segment(step)) {
            add_segment(step, out);
        }
        if (step->kind != STEP_REMARK || !is_segment(step)) {
            add_action(trial, step, &board, out);
        }
        if (draw_steps && step->kind == STEP_MOVE) {
            add_board(trial->task, &board, out);
        }
    }
}
