/* The paragraph that opens a report. It is about the first model, leads with the measure by which
 * that model asks to be judged, and sets each figure beside the best that needs no model. */
#include "report/sections/sections.h"

#include <string.h>

static bool has_baselines(const Chapter *chapter) {
    return chapter->rule_models > 0 && chapter->rule_models < chapter->all->model_count;
}

static void summarise_moves(const Chapter *chapter, Text *out) {
    const Cohort *cohort = chapter->all;
    const MoveMeasures *moves = &cohort->models[0].study.moves;
    text_addf(out, " It predicted %s of the moves%s, against %s by chance",
              say_percent(chapter, moves->traced),
              say_interval(chapter, moves->traced, NUMBER_PERCENT, 1),
              say_percent(chapter, moves->chance));
    if (has_baselines(chapter)) {
        size_t best = best_model(cohort, merit_of_moves, chapter->rule_models, cohort->model_count);
        text_addf(out, " and %s for the best baseline, %s",
                  say_percent(chapter, cohort->models[best].study.moves.traced),
                  say_name(chapter, best));
    }
    text_add(out, ".");
}

static void summarise_bits(const Chapter *chapter, Text *out) {
    const Cohort *cohort = chapter->all;
    Quantity bits = cohort->models[0].study.moves.bits_with_errors;
    text_addf(out, " Allowing for errors, its predictions cost %s bits a move%s",
              say_bits(chapter, bits), say_interval(chapter, bits, NUMBER_PLAIN, 3));
    if (has_baselines(chapter)) {
        size_t best = best_model(cohort, merit_of_bits, chapter->rule_models, cohort->model_count);
        text_addf(out, ", against %s for the best baseline, %s",
                  say_bits(chapter, cohort->models[best].study.moves.bits_with_errors),
                  say_name(chapter, best));
    }
    text_add(out, " (fewer is better).");
}

static void summarise_correlation(const Chapter *chapter, const char *what,
                                  const TimeCorrelation shown[3], Text *out) {
    const GroupTimes *times = chapter->all->models[0].study.times;
    if (!times || !times->subjects[shown[0]].r.defined) {
        return;
    }
    text_addf(out, " Its %s correlated with log move time at " ITALIC_R " = %s", what,
              say_r(chapter, times->subjects[shown[0]].r));
    if (times->subjects[shown[1]].r.defined) {
        text_addf(out, ", against %s for a flag on each trial’s first move",
                  say_r(chapter, times->subjects[shown[1]].r));
    }
    size_t best =
        best_model(chapter->all, merit_of_times, chapter->rule_models, chapter->all->model_count);
    if (shown[0] == TIME_PREDICTED && has_baselines(chapter) &&
        !isnan(merit_of_times(&chapter->all->models[best]))) {
        text_addf(out, " and %s for the %s",
                  say_r(chapter, quantity_of(merit_of_times(&chapter->all->models[best]))),
                  say_model(chapter, best));
    }
    Quantity partial = times->subjects[shown[2]].r;
    if (partial.defined) {
        text_addf(out, "; with first moves and the trial number held constant, " ITALIC_R " = %s%s",
                  say_r(chapter, partial), say_interval(chapter, partial, NUMBER_BOUNDED, 2));
    }
    text_add(out, ".");
}

static void summarise_times(const Chapter *chapter, Text *out) {
    summarise_correlation(
        chapter, "predicted times",
        (TimeCorrelation[]){TIME_PREDICTED, TIME_PREDICTED_FIRST_MOVE, TIME_PREDICTED_PARTIAL},
        out);
}

static void summarise_cycles(const Chapter *chapter, Text *out) {
    summarise_correlation(
        chapter, "decision cycles on the matched moves",
        (TimeCorrelation[]){TIME_PEARSON_LOG, TIME_FIRST_MOVE_LOG, TIME_PARTIAL_LOG}, out);
}

/* Those that the model names come first, in its order. Unless it names them, cycles are left out,
 * since rules may give times of their own, and so are the bits of a model without probabilities. */
static void summarise_scores(const Chapter *chapter, Text *out) {
    static const struct {
        const char *name;
        void (*summarise)(const Chapter *chapter, Text *out);
    } MEASURES[] = {{"bits", summarise_bits},
                    {"moves", summarise_moves},
                    {"times", summarise_times},
                    {"cycles", summarise_cycles}};
    const ModelMeasures *model = &chapter->all->models[0];
    const char *order = SAY(chapter, "%s %s moves %s", model->fit->judged_by,
                            model->study.moves.bits.defined ? "bits" : "",
                            strstr(model->fit->judged_by, "cycles") ? "" : "times");
    for (const char *at = order; *at; at++) {
        for (size_t i = 0; i < COUNT_OF(MEASURES); i++) {
            if (strstr(order, MEASURES[i].name) == at) {
                MEASURES[i].summarise(chapter, out);
            }
        }
    }
}

static void summarise_training(const Chapter *chapter, Text *out) {
    const ModelMeasures *model = &chapter->all->models[0];
    const GroupMeasures *unseen = &model->unseen;
    if (model->in_sample == 0) {
        return;
    }
    if (unseen->subject_count == 0) {
        text_add(out, " " BOLD("These scores are in-sample:") " its parameters were estimated on "
                                                              "these same protocols.");
        return;
    }
    text_addf(
        out,
        " " BOLD("These scores are partly in-sample:") " its parameters were estimated on %zu of "
                                                       "these subjects. On the other %zu it cost "
                                                       "%s bits and predicted %s of the moves",
        model->in_sample, unseen->subject_count, say_bits(chapter, unseen->moves.bits_with_errors),
        say_percent(chapter, unseen->moves.traced));
    if (unseen->times && unseen->times->subjects[TIME_PREDICTED].r.defined) {
        text_addf(out, ", with " ITALIC_R " = %s for times",
                  say_r(chapter, unseen->times->subjects[TIME_PREDICTED].r));
    }
    text_add(out, ".");
}

static void introduce(const Chapter *chapter, Text *out) {
    const Cohort *cohort = chapter->all;
    const GroupMeasures *study = &cohort->models[0].study;
    text_addf(out, "The %s was traced through the %s of %s on the " PRI_NAME ".",
              say_model(chapter, 0), apa_count(chapter->arena, study->moves.counts.moves, "move"),
              apa_count(chapter->arena, study->subject_count,
                        cohort->simulated ? "simulated subject" : "subject"),
              cohort->title);
}

/* Against the best baseline and the best other rule model, on the measure that ranks them. */
static void summarise_rivals(const Chapter *chapter, Text *out) {
    static const char *const WORDS[] = {
        "reliably worse than", "neither reliably better nor worse than", "reliably better than"};
    const Cohort *cohort = chapter->all;
    const size_t bounds[] = {1, chapter->rule_models, cohort->model_count};
    size_t said = 0;
    for (int kind = 1; kind >= 0 && chapter->rule_models > 0; kind--) {
        size_t rival = best_model(cohort, merit_of_bits, bounds[kind], bounds[kind + 1]);
        const Comparison *pair =
            bounds[kind] < bounds[kind + 1] ? find_comparison(cohort, 0, rival) : NULL;
        if (pair && pair->bits_p_holm.defined) {
            text_addf(out, "%s %s the %s, %s (%s against %s, %s)",
                      said++ ? ", and" : " In bits a move it did",
                      say_verdict(WORDS, pair->bits_p_holm, -pair->bits.mean.value),
                      kind ? "best baseline" : "best other rule model", say_name(chapter, rival),
                      say_bits(chapter, cohort->models[0].study.moves.bits_with_errors),
                      say_bits(chapter, cohort->models[rival].study.moves.bits_with_errors),
                      apa_p(chapter->arena, pair->bits_p_holm.value));
        }
    }
    text_add(out, said ? "." : "");
}

void write_summary(const Chapter *chapter) {
    if (!chapter->all->models[0].study.moves.traced.defined) {
        return;
    }
    Text text = {0};
    introduce(chapter, &text);
    summarise_scores(chapter, &text);
    summarise_rivals(chapter, &text);
    summarise_training(chapter, &text);
    summarise_checks(chapter, &text);
    summarise_split(chapter, &text);
    document_paragraph(chapter->document, "%s%s", text_string(&text),
                       CHAPTER_HAS_EXCLUSIONS(chapter) ? " These figures exclude nothing." : "");
    text_free(&text);
}
