/* The summary and the methods paragraphs. Every number in them comes from the fits. */
#include "report/sections/learning_section.h"
#include "report/sections/sections.h"

#include <inttypes.h>
#include <string.h>

static const char *say_subjects(const Chapter *chapter) {
    return apa_count(chapter->arena, chapter->all->subject_count,
                     chapter->all->simulated ? "simulated subject" : "subject");
}

static void summarise_times(const Chapter *chapter, Text *out) {
    const GroupTimes *times = chapter->all->models[0].study.times;
    const TimeCorrelation shown[] = {TIME_PEARSON_LOG, TIME_FIRST_MOVE_LOG, TIME_PARTIAL_LOG};
    const char *r[COUNT_OF(shown)];
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        if (!times || !times->subjects[shown[i]].r.defined) {
            return;
        }
        r[i] = say_r(chapter, times->subjects[shown[i]].r);
    }
    text_addf(out,
              " Its decision cycles correlated with log move time at " ITALIC_R
              " = %s, and a flag on each trial’s first move at %s; with that flag and the trial "
              "number held constant, the cycles’ correlation was %s%s.",
              r[0], r[1], r[2],
              say_interval(chapter, times->subjects[TIME_PARTIAL_LOG].r, NUMBER_BOUNDED, 2));
}

void write_summary(const Chapter *chapter) {
    const Cohort *cohort = chapter->all;
    const GroupMeasures *study = &cohort->models[0].study;
    if (!study->moves.traced.defined) {
        return;
    }
    Text text = {0};
    text_addf(&text,
              "On the " PRI_NAME ", the %s predicted %s of the %s of %s, against %s by chance",
              cohort->title, say_model(chapter, 0), say_percent(chapter, study->moves.traced),
              apa_count(chapter->arena, study->moves.counts.moves, "move"),
              apa_count(chapter->arena, study->subject_count,
                        cohort->simulated ? "simulated subject" : "subject"),
              say_percent(chapter, study->moves.chance));
    if (chapter->rule_models > 0 && chapter->rule_models < cohort->model_count) {
        const ModelMeasures *best =
            &cohort->models[best_model(cohort, chapter->rule_models, cohort->model_count)];
        text_addf(&text, " and %s for the best baseline, " PRI_NAME,
                  say_percent(chapter, best->study.moves.traced), best->fit->label);
    }
    text_add(&text, ".");
    summarise_times(chapter, &text);
    if (chapter->rule_models > 1) {
        const ModelMeasures *best = &cohort->models[best_model(cohort, 0, chapter->rule_models)];
        size_t timer = best_timer(chapter, 0);
        text_addf(&text, " Of the %zu rule models, " PRI_NAME " scored highest on moves (%s)",
                  chapter->rule_models, best->fit->label,
                  say_percent(chapter, best->study.moves.traced));
        if (timer != NO_MODEL) {
            text_addf(&text,
                      " and %son predicted times (partial " ITALIC_R " = %s over all timed moves)",
                      &cohort->models[timer] == best
                          ? ""
                          : SAY(chapter, PRI_NAME " ", cohort->models[timer].fit->label),
                      say_r(chapter,
                            cohort->models[timer].study.times->subjects[TIME_PREDICTED_PARTIAL].r));
        }
        const Comparison *pair = timer != NO_MODEL ? find_comparison(cohort, 0, timer) : NULL;
        if (pair && direction(pair->time_difference.r) == 0) {
            text_addf(&text, ", though on times not reliably above " PRI_NAME,
                      cohort->models[0].fit->label);
        }
        text_add(&text, ".");
    }
    document_paragraph(chapter->document, "%s%s", text_string(&text),
                       CHAPTER_HAS_EXCLUSIONS(chapter) ? " These figures exclude nothing." : "");
    text_free(&text);
}

static void describe_data(const Chapter *chapter) {
    const Cohort *cohort = chapter->all;
    const char *timed = cohort->timed_count == 0 ? "none"
                        : cohort->timed_count == cohort->move_count
                            ? "all"
                            : say_count(chapter, cohort->timed_count);
    document_paragraph(
        chapter->document,
        "The " PRI_NAME " protocols are those of %s%s: %s and %s, %s of them timed.%s%s",
        cohort->title, say_subjects(chapter),
        cohort->condition_count ? SAY(chapter, " in %zu conditions", cohort->condition_count) : "",
        apa_count(chapter->arena, cohort->trial_count, "trial"),
        apa_count(chapter->arena, cohort->move_count, "move"), timed, chapter->credit ? " " : "",
        chapter->credit ? chapter->credit : "");
}

static void describe_exclusions(const Report *report) {
    const Measures *measures = report->measures;
    if (measures->exclusion_count == 0) {
        document_paragraph(report->document, "No subject, trial or move was excluded.");
        return;
    }
    Text list = {0};
    size_t excluded = 0, moves = 0;
    for (size_t i = 0; i < measures->exclusion_count; i++) {
        prose_add_separator(&list, i, measures->exclusion_count);
        text_addf(&list, "%s (%s)", say_exclusion(&measures->exclusions[i], report->arena),
                  apa_count(report->arena, measures->exclusions[i].moves, "move"));
    }
    for (size_t i = 0; i < measures->cohort_count; i++) {
        excluded += measures->after_exclusion[i].excluded_count;
        moves += measures->cohorts[i].move_count;
    }
    document_paragraph(
        report->document,
        "Results on moves and times are given both for all moves and after excluding %s: together, "
        "%s of %s. Tables give the second result in parentheses. The models still traced the "
        "excluded moves; only their scoring changed. Learning curves use all moves.",
        text_string(&list), apa_number(report->arena, excluded, NUMBER_PLAIN, 0),
        apa_count(report->arena, moves, "move"));
    text_free(&list);
}

static void tabulate_models(const Report *report) {
    static const Column columns[] = {
        {"kind", "Kind", .runs = true},
        {.key = "model", .heading = "Model"},
        {.key = "description", .heading = "Description"},

        {.key = "cycle_limit", .heading = "Cycle limit"},
        {.key = "subjects", .heading = "Subjects"},
        {0},
    };
    Table *table = document_table(
        report->document,
        (Caption){
            "models", "Models and baselines",
            "Baselines are fixed procedures that use no rules. A baseline that ties between moves "
            "is credited with its expected score. Parameters are listed under Provenance."},
        columns);
    for (const Fit *fit = report->fits.items; fit < report->fits.items + report->fits.count;
         fit++) {
        size_t length = strlen(fit->description);
        const char *stop = length == 0 || fit->description[length - 1] == '.' ? "" : ".";
        const char *source = strstr(fit->citation, PAPER_TITLE) ? "" : fit->citation;
        table_text(table, fit->baseline ? "Baseline" : "Rules");
        table_text(table, PRI_NAME, fit->label);
        table_text(table, "%s%s%s%s", fit->description, stop, *source ? " " : "", source);
        table_number(table, fit->baseline ? NAN : fit->cycle_limit);
        table_number(table, fit->subject_count);
    }
}

static void describe_procedure(const Report *report) {
    bool any_1989 = false;
    for (size_t i = 0; i < report->fits.count; i++) {
        any_1989 = any_1989 || report->fits.items[i].cycles_1989;
    }
    document_paragraph(
        report->document,
        "The models in %s were run in Subtower %s, whose production system follows Soar (Laird, "
        "2012). Each protocol was "
        "replayed by model tracing: the model deliberated until it issued a move, "
        "that move and its decision cycles were recorded, and the subject’s move was "
        "then carried out. A prediction thus depends only on the model and on the "
        "subject’s earlier moves and their times. This analysis fitted no parameter to make it; if "
        "a "
        "model was calibrated on these same data, its scores are in-sample. Learned "
        "rules carried over from trial to trial, but not between subjects. A move "
        "counted as a miss if the model gave none within its cycle limit, or if a "
        "special-case rule made it. In a separate free run each model solved the "
        "subject’s problems by itself, and its moves were aligned with the subject’s "
        "by their longest common subsequence. A run was cut off at three times the optimal number "
        "of moves (sooner where the subject gave up a long problem early), but never before the "
        "subject’s own number.%s",
        SEE("models"), SUBTOWER_VERSION,
        any_1989 ? " Cycles marked “1989” approximate the accounting of Soar in that year." : "");
}

static void describe_times(bool group, Text *out) {
    text_add(out, "Following Ruiz and Newell (1989), decision cycles were correlated with move "
                  "times over the matched moves. Because a trial’s first move includes the time "
                  "taken to inspect the problem, and times change with practice, partial "
                  "correlations hold a first-move flag and the trial number constant. ");
    text_add(out, "Correlations within trials were pooled through Fisher’s " ITALIC_Z
                  ", each weighted by the inverse of its variance. ");
    if (group) {
        text_add(out,
                 "Correlations were computed for each subject, and their " ITALIC_Z
                 " values were averaged with equal weights and tested by Student’s " ITALIC_T ". ");
    }
}

static void describe_statistics(const Report *report, const Chapter *chapters) {
    bool timed = false, group = false, single = false, compared = false;
    for (size_t i = 0; i < report->measures->cohort_count; i++) {
        const Cohort *cohort = chapters[i].all;
        timed = timed || (chapters[i].rule_models > 0 && cohort->timed_count > 0);
        group = group || cohort->subject_count > 1;
        single = single || cohort->subject_count == 1;
        compared = compared || (cohort->subject_count > 1 && cohort->comparison_count > 0);
    }
    Text text = {0};
    text_add(&text, "Correspondence is the share of the subjects’ moves that a model predicted. κ "
                    "corrects it for chance, which is one over the number of legal moves rather "
                    "than Cohen’s marginal estimate. ");
    if (compared) {
        text_add(
            &text,
            "Models were compared by exact sign tests over subjects, adjusted by Holm’s method. ");
    }
    if (timed) {
        describe_times(group, &text);
    }
    if (group) {
        text_addf(&text,
                  "Intervals for groups are 95%% percentile intervals from %s of subjects (Efron & "
                  "Tibshirani, 1993; seed %" PRIu64 "). ",
                  apa_count(report->arena, (size_t)report->measures->bootstrap.resamples,
                            "bootstrap resample"),
                  report->seed);
    }
    if (single) {
        text_add(&text, "For a single subject, intervals are Wilson’s for proportions and Fisher’s "
                        "for correlations. ");
    }
    document_paragraph(report->document, "%sTests are two-sided.", text_string(&text));
    document_paragraph(report->document, "%s",
                       describe_curve_method(report->arena, report->learning));
    if (report->measures->cohort_count > 1) {
        write_curve_cautions(report->document, report->learning);
    }
    text_free(&text);
}

void write_method(const Report *report, const Chapter *chapters) {
    document_heading(report->document, 1, "Method");
    document_heading(report->document, 2, "Data");
    for (size_t i = 0; i < report->measures->cohort_count; i++) {
        describe_data(&chapters[i]);
    }
    describe_exclusions(report);
    document_heading(report->document, 2, "Models and procedure");
    describe_procedure(report);
    tabulate_models(report);
    document_heading(report->document, 2, "Statistics");
    describe_statistics(report, chapters);
}
