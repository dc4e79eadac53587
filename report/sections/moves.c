/* Which moves the models predict: traced and in free runs, against baselines and each other. */
#include "report/sections/sections.h"

#include <string.h>

static const char *const MISMATCH_LABELS[MISMATCH_KIND_COUNT] = {
    [MISMATCH_NO_MOVE] = "No move",      [MISMATCH_SPECIAL] = "Special-case rule",
    [MISMATCH_SLIP] = "Slip and repair", [MISMATCH_REPEATED_DISK] = "Repeated disk",
    [MISMATCH_OTHER_PEG] = "Other peg",  [MISMATCH_OTHER_DISK] = "Other disk",
};

static void narrate_correspondence(const Chapter *chapter, const Cohort *cohort, size_t index,
                                   Text *out) {
    const ModelMeasures *model = &cohort->models[index];
    const MoveMeasures *moves = &model->study.moves;
    text_addf(out, "The %s %s %s of %s, or %s%s.", say_model(chapter, index),
              moves->counts.expected != (double)moves->counts.matched ? "was expected to predict"
                                                                      : "predicted",
              say_count(chapter, moves->counts.expected),
              apa_count(chapter->arena, moves->counts.moves, "move"),
              say_percent(chapter, moves->traced),
              say_interval(chapter, moves->traced, NUMBER_PERCENT, 1));
    if (moves->kappa.defined) {
        text_addf(out,
                  " A random legal move would match %s, so agreement beyond chance was κ = %s%s.",
                  say_percent(chapter, moves->chance),
                  apa_number(chapter->arena, moves->kappa.value, NUMBER_BOUNDED, 2),
                  say_interval(chapter, moves->kappa, NUMBER_BOUNDED, 2));
    }
}

/* By verdict, from the first model's side. */
static const char *const RANKINGS[] = {"reliably worse", "neither reliably better nor worse",
                                       "reliably better"};

static void narrate_against(const Chapter *chapter, const Cohort *cohort, size_t rival,
                            const char *role, Text *out) {
    const MoveMeasures *moves = &cohort->models[rival].study.moves;
    const Comparison *pair = find_comparison(cohort, 0, rival);
    text_addf(out, " The %s, %s, predicted %s at %s bits.", role, say_name(chapter, rival),
              say_percent(chapter, moves->traced), say_bits(chapter, moves->bits_with_errors));
    if (!pair || pair->subject_count < 2) {
        return;
    }
    if (pair->bits_p_holm.defined) {
        text_addf(out, " Against it the model did %s on bits, a mean difference of %s%s, %s.",
                  say_verdict(RANKINGS, pair->bits_p_holm, -pair->bits.mean.value),
                  say_bits(chapter, pair->bits.mean),
                  say_interval(chapter, pair->bits.mean, NUMBER_PLAIN, 3),
                  apa_p(chapter->arena, pair->bits_p_holm.value));
    }
    if (pair->p_holm.defined) {
        text_addf(out,
                  " On correspondence it did %s, being ahead for %s and behind for %s of %s, %s.",
                  say_verdict(RANKINGS, pair->p_holm,
                              (double)pair->first_wins - (double)pair->second_wins),
                  say_count(chapter, pair->first_wins), say_count(chapter, pair->second_wins),
                  apa_count(chapter->arena, pair->subject_count, "subject"),
                  apa_p(chapter->arena, pair->p_holm.value));
    }
}

static void narrate_tracing(const Chapter *chapter, const Cohort *cohort, Text *out) {
    const MoveMeasures *moves = &cohort->models[0].study.moves;
    if (!moves->traced.defined) {
        return;
    }
    narrate_correspondence(chapter, cohort, 0, out);
    text_addf(out, " Allowing for errors, it cost %s bits a move (%s).",
              say_bits(chapter, moves->bits_with_errors), see(chapter, "correspondence"));
    size_t rules = chapter->rule_models;
    if (rules > 0 && rules < cohort->model_count) {
        narrate_against(chapter, cohort,
                        best_model(chapter->all, merit_of_bits, rules, cohort->model_count),
                        "baseline with the fewest bits", out);
    }
    if (rules > 1) {
        narrate_against(chapter, cohort, best_model(chapter->all, merit_of_bits, 1, rules),
                        rules > 2 ? "best other rule model" : "other rule model", out);
    }
    if (cohort->comparison_count) {
        text_addf(out, " %s has the other comparisons.", see(chapter, "comparisons"));
    }
}

static size_t free_run_count(const MoveMeasures *moves) {
    size_t count = 0;
    for (FreeRunEnd end = FREE_RUN_SOLVED; end <= FREE_RUN_CUT_OFF; end++) {
        count += moves->free_run_ends[end];
    }
    return count;
}

static bool is_always_optimal(const ModelMeasures *model) {
    const MoveMeasures *moves = &model->study.moves;
    return value_of(model->study.model_excess) == 0 &&
           moves->free_run_ends[FREE_RUN_SOLVED] == free_run_count(moves);
}

static bool runs_like_first(const Cohort *cohort, size_t index) {
    const ModelMeasures *first = &cohort->models[0], *other = &cohort->models[index];
    return is_always_optimal(first) && is_always_optimal(other) &&
           other->study.moves.aligned == first->study.moves.aligned;
}

static void narrate_optimal_runs(const Cohort *cohort, Text *out) {
    size_t alike = 0, said = 0;
    for (size_t i = 1; i < cohort->model_count; i++) {
        alike += runs_like_first(cohort, i);
    }
    text_add(out,
             alike ? " The model’s runs were all optimal, so they do not separate it from " : "");
    for (size_t i = 1; i < cohort->model_count; i++) {
        if (runs_like_first(cohort, i)) {
            prose_add_separator(out, said++, alike);
            text_addf(out, PRI_NAME "%s", cohort->models[i].fit->display_name,
                      said == alike ? "." : "");
        }
    }
}

static void narrate_free_run(const Chapter *chapter, const Cohort *cohort, Text *out) {
    const MoveMeasures *moves = &cohort->models[0].study.moves;
    if (!moves->free_run.defined) {
        return;
    }
    text_addf(out, "Running freely (%s), the %s solved %s of %s", see(chapter, "free-runs"),
              say_model(chapter, 0), say_count(chapter, moves->free_run_ends[FREE_RUN_SOLVED]),
              apa_count(chapter->arena, free_run_count(moves), "problem"));
    if (moves->free_run_ends[FREE_RUN_LOOPED]) {
        text_addf(out, " and fell into a loop in %s",
                  say_count(chapter, moves->free_run_ends[FREE_RUN_LOOPED]));
    }
    text_addf(out,
              ". Of the %s observed, %s could be aligned with its runs%s, and %s when each run was "
              "cut to the length of the subject’s%s.",
              apa_count(chapter->arena, moves->person_moves, "move"),
              say_percent(chapter, moves->free_run),
              say_interval(chapter, moves->free_run, NUMBER_PERCENT, 1),
              say_percent(chapter, moves->free_run_equal_length),
              say_interval(chapter, moves->free_run_equal_length, NUMBER_PERCENT, 1));
    if (chapter->rule_models > 0 && chapter->rule_models < cohort->model_count) {
        const ModelMeasures *best = &cohort->models[chapter->rule_models];
        for (const ModelMeasures *other = best; other < cohort->models + cohort->model_count;
             other++) {
            if (value_of(other->study.moves.free_run_equal_length) >
                value_of(best->study.moves.free_run_equal_length)) {
                best = other;
            }
        }
        text_addf(out,
                  " A long, wandering run contains almost any sequence, so only the latter measure "
                  "is fair between predictors; on it the best baseline, " PRI_NAME ", reached %s.",
                  best->fit->display_name,
                  say_percent(chapter, best->study.moves.free_run_equal_length));
    }
    narrate_optimal_runs(cohort, out);
}

static void tabulate_correspondence(const Chapter *chapter) {
    bool alike = true;
    for (size_t i = 0; i < chapter->all->model_count; i++) {
        alike =
            alike && chapter->all->models[i].study.moves.counts.moves == chapter->all->move_count;
    }
    const Column columns[] = {
        {"kind", "Kind", .runs = true},
        {.key = "model", .heading = "Model"},
        {.key = "subjects"},
        {.key = "moves", .heading = alike ? NULL : "Moves"},
        {.key = "matched"},
        {"traced", "% [95% CI]", NUMBER_PERCENT, 1, .group = "Moves predicted"},
        {.key = "chance"},
        {"kappa", "κ [95% CI]", NUMBER_BOUNDED, 2, .group = "Moves predicted"},
        {"bits_with_errors", "With errors [95% CI]", .digits = 3, .group = "Bits a move"},
        {"bits_per_move", "Without", .digits = 3, .group = "Bits a move"},
        {.key = "aligned"},
        {.key = "free_run"},
        {"free_run_equal_length", "Aligned, %", NUMBER_PERCENT, 1, .group = "Free run"},
        {.key = "in_sample_subjects"},
        {0},
    };
    const char *note =
        SAY(chapter,
            "Each move is predicted from the subject’s own position; tied predictions earn their "
            "expected value. κ is agreement beyond a random legal move. "
            "Without errors, a predictor that gave some move no chance has no finite bits. "
            "Aligned: the longest common subsequence of the subject’s moves and as many of the "
            "model’s own. %s%s",
            say_interval_method(chapter), say_marks(chapter));
    Table *table =
        document_table(chapter->document,
                       two_way_caption(chapter, "correspondence",
                                       "How well each model predicted the subjects’ moves", note),
                       columns);
    for (size_t i = 0; i < chapter->all->model_count; i++) {
        table_text(table, chapter->all->models[i].fit->baseline ? "Baseline" : "Rules");
        put_marked_model(chapter, table, i);
        put_number(chapter, table, BOTH(chapter, models[i].study.subject_count));
        put_number(chapter, table, BOTH(chapter, models[i].study.moves.counts.moves));
        put_number(chapter, table, BOTH(chapter, models[i].study.moves.counts.expected));
        put_estimate(chapter, table, BOTH(chapter, models[i].study.moves.traced));
        put_value(chapter, table, BOTH(chapter, models[i].study.moves.chance));
        put_estimate(chapter, table, BOTH(chapter, models[i].study.moves.kappa));
        put_estimate(chapter, table, BOTH(chapter, models[i].study.moves.bits_with_errors));
        put_value(chapter, table, BOTH(chapter, models[i].study.moves.bits));
        put_number(chapter, table, BOTH(chapter, models[i].study.moves.aligned));
        put_estimate(chapter, table, BOTH(chapter, models[i].study.moves.free_run));
        put_value(chapter, table, BOTH(chapter, models[i].study.moves.free_run_equal_length));
        table_number(table, (double)chapter->all->models[i].in_sample);
    }
}

static Quantity plotted_share(const MoveMeasures *moves, bool traced) {
    return traced ? moves->traced : moves->free_run_equal_length;
}

static void plot_model(const Chapter *chapter, Panel *panel, size_t index, bool traced) {
    const ModelMeasures *model = &chapter->all->models[index];
    if (model->subject_count > 1) {
        double *x = ARENA_ARRAY(chapter->arena, double, model->subject_count);
        double *y = ARENA_ARRAY(chapter->arena, double, model->subject_count);
        for (size_t i = 0; i < model->subject_count; i++) {
            x[i] = value_of(plotted_share(&model->subjects[i].moves, traced));
            y[i] = (double)index + spread(i);
        }
        panel_add(panel, (Series){SERIES_CLOUD, "One subject", LOOK_FAINT,
                                  .count = model->subject_count, .x = x, .y = y});
    }
    bool baseline = model->fit->baseline;
    plot_estimate(panel,
                  (Series){.label = baseline ? "Baseline" : "Rule model",
                           .look = baseline ? 0 : 1,
                           .open = baseline},
                  (double)index, plotted_share(&model->study.moves, traced));
    if (CHAPTER_HAS_EXCLUSIONS(chapter) && traced) {
        plot_estimate(panel, (Series){.label = "After exclusion", .look = 2}, (double)index + 0.3,
                      chapter->after->models[index].study.moves.traced);
    }
}

static void draw_correspondence(const Chapter *chapter) {
    const Cohort *cohort = chapter->all;
    const char **names = ARENA_ARRAY(chapter->arena, const char *, cohort->model_count);
    for (size_t i = 0; i < cohort->model_count; i++) {
        names[i] = cohort->models[i].fit->display_name;
    }
    bool has_free_run = cohort->models[0].study.moves.free_run.defined;
    Caption caption = {
        named(chapter, "correspondence-by-model"), "Moves predicted by each model and baseline",
        SAY(chapter, "Markers are shares of all moves. %s", say_interval_method(chapter))};
    Figure *figure = document_figure(chapter->document, caption,
                                     has_free_run ? FIGURE_TWO_COLUMNS_MM : FIGURE_ONE_COLUMN_MM,
                                     1 + has_free_run);
    Axis models = {.categories = names, .category_count = cohort->model_count};
    for (int traced = 1; traced >= !has_free_run; traced--) {
        Axis share = {traced ? "Moves predicted (%)" : "Moves aligned (%)", NUMBER_PERCENT,
                      .from_zero = true, .to = 1};
        Panel *panel = figure_add_panel(figure, traced ? "Traced" : "Free run, cut to equal length",
                                        share, models);
        if (traced) {
            double chance = value_of(cohort->models[0].study.moves.chance);
            panel_add(panel, (Series){SERIES_REFERENCE, "Chance", LOOK_GREY, .x = &chance});
        }
        for (size_t i = 0; i < cohort->model_count; i++) {
            plot_model(chapter, panel, i, traced);
        }
    }
}

static void tabulate_free_runs(const Chapter *chapter) {
    static const Column columns[] = {
        {.key = "model", .heading = "Model"},
        {"solved", "Solved", .group = "Runs"},
        {"looped", "Looped", .group = "Runs"},
        {"no_move", "Gave no move", .group = "Runs"},
        {"cut_off", "Cut off", .group = "Runs"},
        {"excess", "Moves over the optimum in solved runs [95% CI]", .digits = 2},
        {0},
    };
    Table *table = document_table(
        chapter->document,
        two_way_caption(chapter, "free-runs", "How each model’s free runs ended",
                        "Each model met each subject’s problems in the subject’s order. A run was "
                        "cut off at the design’s limit or, without one, at three times the "
                        "optimum, but never before the subject’s own number of moves. A looped "
                        "run ended with the same round of boards twice, with no chance choice."),
        columns);
    for (size_t i = 0; i < chapter->all->model_count; i++) {
        put_model(table, chapter->all->models[i].fit);
        for (FreeRunEnd end = FREE_RUN_SOLVED; end <= FREE_RUN_CUT_OFF; end++) {
            put_number(chapter, table, BOTH(chapter, models[i].study.moves.free_run_ends[end]));
        }
        put_estimate(chapter, table, BOTH(chapter, models[i].study.model_excess));
    }
}

static void narrate_disagreements(const Chapter *chapter, const Cohort *cohort, Text *out) {
    size_t rival =
        best_model(chapter->all, merit_of_bits, 1,
                   chapter->rule_models > 1 ? chapter->rule_models : cohort->model_count);
    const Comparison *pair = find_comparison(cohort, 0, rival);
    if (pair && pair->disagreements == 0) {
        text_addf(out, "The %s and the %s made the same prediction for every move.",
                  say_model(chapter, 0), say_model(chapter, rival));
    } else if (pair) {
        text_addf(out,
                  "The %s and the %s disagreed on %s of %s. The subject then made the former’s "
                  "move in %s of cases%s, and the latter’s in %s%s.",
                  say_model(chapter, 0), say_model(chapter, rival),
                  say_count(chapter, pair->disagreements),
                  apa_count(chapter->arena, pair->moves, "move"),
                  say_percent(chapter, pair->first_share),
                  say_interval(chapter, pair->first_share, NUMBER_PERCENT, 1),
                  say_percent(chapter, pair->second_share),
                  say_interval(chapter, pair->second_share, NUMBER_PERCENT, 1));
    }
    if (chapter->rule_models > 2 && cohort->models[0].contested_moves > 0) {
        text_addf(out, "%sOf the %s on which the rule models did not all agree, ",
                  out->length ? " " : "",
                  apa_count(chapter->arena, cohort->models[0].contested_moves, "move"));
        for (size_t i = 0; i < chapter->rule_models; i++) {
            prose_add_separator(out, i, chapter->rule_models);
            text_addf(out, PRI_NAME " %s%s", cohort->models[i].fit->display_name,
                      i ? "" : "predicted ", say_percent(chapter, cohort->models[i].contested));
        }
        text_add(out, ".");
    }
}

/* Prints the comparisons of the first `models` models; the rest follow from the data table. */
static void fill_comparisons(const Chapter *chapter, Table *table, size_t models) {
    for (size_t i = 0; i < chapter->all->comparison_count; i++) {
        const Comparison *pair = &chapter->all->comparisons[i];
        if (pair->first >= models) {
            continue;
        }
        put_model(table, chapter->all->models[pair->first].fit);
        put_model(table, chapter->all->models[pair->second].fit);
        put_number(chapter, table, BOTH(chapter, comparisons[i].moves));
        put_estimate(chapter, table, BOTH(chapter, comparisons[i].difference));
        put_number(chapter, table, BOTH(chapter, comparisons[i].disagreements));
        put_value(chapter, table, BOTH(chapter, comparisons[i].first_share));
        put_value(chapter, table, BOTH(chapter, comparisons[i].second_share));
        put_number(chapter, table, BOTH(chapter, comparisons[i].first_wins));
        put_number(chapter, table, BOTH(chapter, comparisons[i].second_wins));
        put_value(chapter, table, BOTH(chapter, comparisons[i].p_holm));
        put_estimate(chapter, table, BOTH(chapter, comparisons[i].bits.mean));
        put_value(chapter, table, BOTH(chapter, comparisons[i].bits_p_holm));
    }
}

static void write_comparisons(const Chapter *chapter) {
    enum { MOST_PRINTED = 15 };
    static const Column columns[] = {
        {"first", "Model A", .runs = true},
        {.key = "second", .heading = "Model B"},
        {.key = "moves"},
        {"difference", "A − B, points [95% CI]", NUMBER_PERCENT, .digits = 1},
        {"disagreements", "Moves", .group = "Disputed"},
        {"first_share", "A right, %", NUMBER_PERCENT, 1, .group = "Disputed"},
        {"second_share", "B right, %", NUMBER_PERCENT, 1, .group = "Disputed"},
        {"first_wins", "A better", .group = "Subjects"},
        {"second_wins", "B better", .group = "Subjects"},
        {"p_holm", ITALIC_P, NUMBER_P, .group = "Subjects"},
        {"bits", "A − B [95% CI]", .digits = 3, .group = "Bits a move"},
        {"bits_p_holm", ITALIC_P, NUMBER_P, .group = "Bits a move"},
        {0},
    };
    document_paragraph(chapter->document,
                       "Tracing returns every model to the subject’s position, so different "
                       "strategies often predict the same move. %s therefore also scores the moves "
                       "on which two predictors disagree.",
                       see(chapter, "comparisons"));
    narrate_both_ways(chapter, narrate_disagreements);
    bool print_all = chapter->all->comparison_count <= MOST_PRINTED;
    const char *note =
        SAY(chapter,
            "A − B is the difference in traced correspondence on the moves that both replayed. "
            "Disputed moves are those for which A and B predict differently. Where a predictor "
            "ties, one of its moves is drawn by lot. " ITALIC_P
            " is from a sign test over subjects or, for bits with errors, a paired " ITALIC_T
            " test, adjusted by Holm’s method for %s%s. %s",
            apa_count(chapter->arena, chapter->all->comparison_count, "comparison"),
            print_all ? "" : SAY(chapter, ", which are all in %s", see(chapter, "all-comparisons")),
            say_interval_method(chapter));
    const char *title = "Paired comparisons of models";
    fill_comparisons(chapter,
                     document_table(chapter->document,
                                    two_way_caption(chapter, "comparisons", title, note), columns),
                     print_all ? chapter->rule_models : 1);
    if (!print_all) {
        fill_comparisons(
            chapter,
            document_data_table(chapter->document,
                                two_way_caption(chapter, "all-comparisons", title, note), columns),
            chapter->rule_models);
    }
}

static size_t mismatch_count(const MoveMeasures *moves) {
    size_t count = 0;
    for (MismatchKind kind = 0; kind < MISMATCH_KIND_COUNT; kind++) {
        count += moves->mismatches[kind];
    }
    return count;
}

static void narrate_mismatches(const Chapter *chapter, const Cohort *cohort, Text *out) {
    const char *object = chapter->info->object_noun;
    const char *const phrases[MISMATCH_KIND_COUNT] = {
        [MISMATCH_NO_MOVE] = "for which it gave no move",
        [MISMATCH_SPECIAL] = "made by a special-case rule",
        [MISMATCH_SLIP] = "in a slip or its repair",
        [MISMATCH_REPEATED_DISK] = SAY(chapter, "of the %s just moved", object),
        [MISMATCH_OTHER_PEG] =
            SAY(chapter, "of the predicted %s to another %s", object, chapter->info->place_noun),
        [MISMATCH_OTHER_DISK] = SAY(chapter, "of another %s", object),
    };
    const MoveMeasures *moves = &cohort->models[0].study.moves;
    size_t kinds = 0, said = 0;
    for (MismatchKind kind = 0; kind < MISMATCH_KIND_COUNT; kind++) {
        kinds += moves->mismatches[kind] > 0;
    }
    if (kinds == 0) {
        return;
    }
    text_addf(out, "The %s missed %s: ", say_model(chapter, 0),
              apa_count(chapter->arena, mismatch_count(moves), "move"));
    for (MismatchKind kind = 0; kind < MISMATCH_KIND_COUNT; kind++) {
        if (moves->mismatches[kind]) {
            prose_add_separator(out, said++, kinds);
            text_addf(out, "%s %s", say_count(chapter, moves->mismatches[kind]), phrases[kind]);
        }
    }
    text_addf(out, " (%s).", see(chapter, "mismatches"));
}

static void write_mismatches(const Chapter *chapter) {
    narrate_both_ways(chapter, narrate_mismatches);
    const char *note = SAY(
        chapter,
        "A mismatch is counted under the first kind that fits it. A slip is a move that the next "
        "one undoes or corrects. “Disk” and “peg” stand for the %s moved and the %s it goes to.",
        chapter->info->object_noun, chapter->info->place_noun);
    if (strcmp(chapter->info->object_noun, "disk") == 0) {
        note = "A mismatch is counted under the first kind that fits it. A slip is a move that the "
               "next one undoes or corrects.";
    }
    Table *table = document_table(
        chapter->document,
        two_way_caption(chapter, "mismatches", "Each model’s mismatches, by kind", note), NULL);
    table_add_column(table, (Column){.key = "model", .heading = "Model"});
    table_add_column(table, (Column){.key = "mismatches", .heading = "All"});
    for (MismatchKind kind = 0; kind < MISMATCH_KIND_COUNT; kind++) {
        table_add_column(table,
                         (Column){.key = MISMATCH_KEYS[kind], .heading = MISMATCH_LABELS[kind]});
    }
    for (size_t i = 0; i < chapter->rule_models; i++) {
        put_model(table, chapter->all->models[i].fit);
        put_number(chapter, table, mismatch_count(&chapter->all->models[i].study.moves),
                   mismatch_count(&chapter->after->models[i].study.moves));
        for (MismatchKind kind = 0; kind < MISMATCH_KIND_COUNT; kind++) {
            put_number(chapter, table, BOTH(chapter, models[i].study.moves.mismatches[kind]));
        }
    }
}

void write_moves(const Chapter *chapter) {
    document_heading(chapter->document, 2, "Moves");
    narrate_both_ways(chapter, narrate_tracing);
    tabulate_correspondence(chapter);
    document_begin_supplement(chapter->document);
    draw_correspondence(chapter);
    if (free_run_count(&chapter->all->models[0].study.moves) > 0) {
        narrate_both_ways(chapter, narrate_free_run);
        tabulate_free_runs(chapter);
    }
    if (chapter->all->comparison_count > 0) {
        write_comparisons(chapter);
    }
    if (chapter->rule_models > 0) {
        write_mismatches(chapter);
    }
    document_end_supplement(chapter->document);
}
