#include "report/terminal/scoreboard.h"

#include "report/document/table.h"
#include "report/document/text/prose.h"

enum { PAGE_ROWS = 60 };

static const Column SCORE_COLUMNS[] = {
    {.key = "matched", .heading = "Matched/moves"},
    {.key = "percent", .heading = "%", .style = NUMBER_PERCENT, .digits = 1},
    {.key = "bits", .heading = "Bits", .digits = 3},
    {.key = "bits_with_errors", .heading = "With errors", .digits = 3},
    {.key = "log_r", .heading = "Log r", .style = NUMBER_BOUNDED, .digits = 2},
    {.key = "n", .heading = "n"},
    {.key = "r", .heading = "r", .style = NUMBER_BOUNDED, .digits = 2},
    {.key = "ci95", .heading = "95% CI"},
    {.key = "p", .heading = "p", .style = NUMBER_P},
    {.key = "why", .heading = ""},
};

/* A table of scores whose rows start with the columns given; `second` may be null. */
static Table *score_table(const char *first, const char *second) {
    Table *table = table_new(NULL);
    table_add_column(table, (Column){.key = first, .heading = first, .runs = true});
    if (second) {
        table_add_column(table, (Column){.key = second, .heading = second});
    }
    for (size_t i = 0; i < COUNT_OF(SCORE_COLUMNS); i++) {
        table_add_column(table, SCORE_COLUMNS[i]);
    }
    return table;
}

static void add_score(Table *table, const Score *score, bool baseline) {
    const Correlation *time = &score->time;
    const MoveCounts *counts = &score->counts;
    double moves = (double)counts->moves;
    bool ties = baseline || counts->expected != (double)counts->matched;
    table_text(table, "%.*f/%zu", ties ? 1 : 0, counts->expected, counts->moves);
    table_number(table, counts->expected / moves);
    table_number(table, counts->no_chance ? NAN : counts->bits / moves);
    table_number(table, counts->bits_with_errors / moves);
    table_number(table, score->log_r);
    table_number(table, baseline ? NAN : (double)time->n);
    table_number(table, time->defined ? time->r : NAN);
    table_text(table, "%s",
               time->ci95.defined
                   ? apa_interval(&table->arena, time->ci95.low, time->ci95.high, NUMBER_BOUNDED, 2)
                   : "");
    table_number(table, time->defined ? time->p : NAN);
    table_text(table, "%s", time->defined || baseline ? "" : time->why);
}

static void write_and_free(Table *table, FILE *out) {
    table_write_plain(table, out);
    table_free(table);
    fputc('\n', out);
}

static const char *kind_of(const Fit *fit) {
    return fit->cross_validated ? " (cross-validated)" : fit->baseline ? " (baseline)" : "";
}

static void write_title(const Fit *fit, const char *rest, FILE *out) {
    Text title = {0};
    prose_add_plain(&title, fit->label);
    fprintf(out, "%s%s%s\n", text_string(&title), kind_of(fit), rest);
    text_free(&title);
}

static void add_subject_name(Table *table, const SubjectScore *subject) {
    table_text(table, "%s%s", subject->subject, subject->simulated ? " (simulated)" : "");
}

static void write_subjects(const ModelScore *model, bool with_trials, FILE *out) {
    Table *table = score_table("Subject", with_trials ? "Trial" : NULL);
    for (size_t s = 0; s < model->subject_count; s++) {
        const SubjectScore *subject = &model->subjects[s];
        for (size_t t = 0; with_trials && t < subject->trial_count; t++) {
            add_subject_name(table, subject);
            table_text(table, "%d", subject->trials[t].number);
            add_score(table, &subject->trials[t].score, model->fit.baseline);
        }
        add_subject_name(table, subject);
        if (with_trials) {
            table_text(table, "all");
        }
        add_score(table, &subject->score, model->fit.baseline);
    }
    write_title(&model->fit, "", out);
    write_and_free(table, out);
}

static void add_estimate(Table *table, const SubjectScore *subject, EstimatedParameter quantity,
                         NumberStyle style, int digits) {
    Arena *arena = &table->arena;
    add_subject_name(table, subject);
    table_text(table, "%s", quantity.name);
    table_text(table, "%s", apa_number(arena, quantity.value, style, digits));
    table_text(table, "%s",
               isfinite(quantity.low) && isfinite(quantity.high)
                   ? apa_interval(arena, quantity.low, quantity.high, style, digits)
                   : "");
}

static void add_criterion(Table *table, const SubjectScore *subject, const char *name,
                          double value) {
    add_estimate(table, subject,
                 (EstimatedParameter){.name = name, .value = value, .low = NAN, .high = NAN},
                 NUMBER_PLAIN, 1);
}

static void add_estimates(Table *table, const SubjectScore *subject) {
    const Estimate *estimate = subject->estimate;
    if (estimate->why) {
        add_criterion(table, subject, estimate->why, NAN);
        return;
    }
    for (size_t i = 0; i < estimate->parameter_count; i++) {
        bool counts_moves = estimate->parameters[i].profile_count > 0;
        add_estimate(table, subject, estimate->parameters[i],
                     counts_moves ? NUMBER_PLAIN : NUMBER_SIGNIFICANT, counts_moves ? 0 : 3);
    }
    if (!isnan(estimate->p_no_change)) {
        EstimatedParameter test = {
            "p, no onset in the session", estimate->p_no_change, NAN, NAN, NULL, 0};
        add_estimate(table, subject, test, NUMBER_P, 3);
    }
    add_criterion(table, subject, "log likelihood", estimate->log_likelihood);
    add_criterion(table, subject, "AIC", estimate->aic);
    add_criterion(table, subject, "BIC", estimate->bic);
}

static void write_estimates(const ModelScore *model, FILE *out) {
    static const Column COLUMNS[] = {
        {.key = "subject", .heading = "Subject", .runs = true},
        {.key = "name", .heading = "Quantity"},
        {.key = "value", .heading = "Estimate"},
        {.key = "ci95", .heading = "95% CI"},
        {0},
    };
    Table *table = table_new(COLUMNS);
    for (size_t i = 0; i < model->subject_count; i++) {
        add_estimates(table, &model->subjects[i]);
    }
    write_title(&model->fit, ": in-sample estimates, from each subject's whole protocol", out);
    write_and_free(table, out);
}

static void write_study(const Scoreboard *board, FILE *out) {
    const ModelScore *first = &board->models[0];
    Table *table = score_table("Model", NULL);
    for (size_t i = 0; i < board->count; i++) {
        const Fit *fit = &board->models[i].fit;
        table_text(table, "%s%s", fit->label, kind_of(fit));
        add_score(table, &board->models[i].score, fit->baseline);
    }
    size_t trial_count = 0;
    for (size_t i = 0; i < first->subject_count; i++) {
        trial_count += first->subjects[i].trial_count;
    }
    fprintf(out, "Study: %s, %s, %s%s\n", apa_count(&table->arena, first->subject_count, "subject"),
            apa_count(&table->arena, trial_count, "trial"),
            apa_count(&table->arena, first->score.counts.moves, "move"),
            first->fit.simulated ? " (SIMULATED DATA)" : "");
    write_and_free(table, out);
}

static void write_misses(const ModelScore *model, FILE *out) {
    const Score *score = &model->score;
    Arena arena = {0};
    if (score->counts.no_move > 0) {
        const char *reason = model->fit.baseline
                                 ? "knowing no way nearer to the goal"
                                 : arena_format(&arena, "within %d cycles", model->fit.cycle_limit);
        write_title(&model->fit,
                    arena_format(&arena, " gave no move %s, %s; each is a miss.",
                                 apa_count(&arena, score->counts.no_move, "time"), reason),
                    out);
    }
    if (score->counts.special > 0) {
        write_title(&model->fit,
                    arena_format(&arena, " made %s by special-case rules; each is a miss.",
                                 apa_count(&arena, score->counts.special, "move")),
                    out);
    }
    arena_free(&arena);
}

static void write_notes(const Scoreboard *board, FILE *out) {
    bool any_learning = false, any_model = false, any_1989 = false;
    for (size_t i = 0; i < board->count; i++) {
        any_learning = any_learning || board->models[i].fit.cross_validated;
        any_model = any_model || !board->models[i].fit.baseline;
        any_1989 = any_1989 || board->models[i].fit.cycles_1989;
        write_misses(&board->models[i], out);
    }
    fputs("Ties count as their expected value. Bits is the mean of -log2 of the observed move's\n"
          "probability: a dash if some move had none. 'With errors' allows for moves made at "
          "random.\n"
          "Log r correlates the logs of predicted and observed times.\n",
          out);
    if (any_learning) {
        fputs("A cross-validated baseline predicts each subject from the store's other subjects.\n",
              out);
    }
    if (any_model) {
        fputs(
            "r is Pearson's, of decision cycles with time over the n matched, timed moves.\n"
            "Above one trial it pools moves, so its interval and p are too optimistic;\n"
            "'subtower report' pools by subject and shows what cycles add to a first-move flag.\n",
            out);
    }
    if (any_1989) {
        fputs("Cycles are an approximation to the accounting of 1989.\n", out);
    }
}

static ScoreDetail detail_for_a_page(const Scoreboard *board) {
    const ModelScore *first = &board->models[0];
    size_t trial_rows = 0;
    for (size_t i = 0; i < first->subject_count; i++) {
        trial_rows += first->subjects[i].trial_count;
    }
    if (board->count * trial_rows <= PAGE_ROWS || board->count * first->subject_count == 1) {
        return DETAIL_TRIAL;
    }
    return board->count * first->subject_count <= PAGE_ROWS ? DETAIL_SUBJECT : DETAIL_STUDY;
}

void scoreboard_write_text(const Scoreboard *board, ScoreDetail detail, FILE *out) {
    ScoreDetail shown = detail == DETAIL_AUTOMATIC ? detail_for_a_page(board) : detail;
    for (size_t i = 0; i < board->count; i++) {
        if (shown != DETAIL_STUDY) {
            write_subjects(&board->models[i], shown == DETAIL_TRIAL, out);
        }
        if (board->models[i].fit.estimated && !board->models[i].fit.baseline) {
            write_estimates(&board->models[i], out);
        }
    }
    write_study(board, out);
    write_notes(board, out);
    if (detail == DETAIL_AUTOMATIC && shown != DETAIL_TRIAL) {
        fprintf(out, "For more, add %s--by trial.\n",
                shown == DETAIL_STUDY ? "--by subject or " : "");
    }
}
