/* The methods paragraphs. Every number in them comes from the fits. */
#include "report/sections/learning_section.h"
#include "report/sections/sections.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_MODELS_IN_MAIN_TEXT = 10 };

static const char *say_subjects(const Chapter *chapter) {
    return apa_count(chapter->arena, chapter->all->subject_count,
                     chapter->all->simulated ? "simulated subject" : "subject");
}

static const char *say_terms(const Chapter *chapter) {
    const StudyTerms *terms = &chapter->terms;
    const struct {
        size_t trials;
        const char *phrase;
    } held[] = {{terms->move_limited, "a limit on moves"},
                {terms->time_limited, "a limit on time"},
                {terms->with_feedback, "feedback after each move"}};
    size_t count =
               (terms->move_limited > 0) + (terms->time_limited > 0) + (terms->with_feedback > 0),
           said = 0;
    Text text = {0};
    text_add(&text, count ? " The subjects, and so the models, had " : "");
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        if (held[i].trials) {
            prose_add_separator(&text, said++, count);
            text_addf(&text, "%s in %s%s", held[i].phrase,
                      apa_count(chapter->arena, held[i].trials, "trial"), said == count ? "." : "");
        }
    }
    return arena_take_text(chapter->arena, &text);
}

static void describe_data(const Chapter *chapter) {
    const Cohort *cohort = chapter->all;
    const char *timed = cohort->timed_count == 0 ? "none"
                        : cohort->timed_count == cohort->move_count
                            ? "all"
                            : say_count(chapter, cohort->timed_count);
    document_paragraph(
        chapter->document,
        "The " PRI_NAME " protocols are those of %s%s: %s and %s, %s of them timed.%s%s%s",
        cohort->title, say_subjects(chapter),
        cohort->condition_count ? SAY(chapter, " in %zu conditions", cohort->condition_count) : "",
        apa_count(chapter->arena, cohort->trial_count, "trial"),
        apa_count(chapter->arena, cohort->move_count, "move"), timed, say_terms(chapter),
        chapter->credit ? " " : "", chapter->credit ? chapter->credit : "");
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
        "excluded moves; only their scoring changed. Learning curves leave them out.",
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
        put_model(table, fit);
        table_text(table, "%s%s%s%s", fit->description, stop, *source ? " " : "", source);
        table_number(table, fit->baseline ? NAN : fit->cycle_limit);
        table_number(table, fit->subject_count);
    }
}

static void introduce_models(const Report *report, Text *out) {
    size_t rule_models = 0, count = report->fits.count;
    for (size_t i = 0; i < count; i++) {
        rule_models += !report->fits.items[i].baseline;
    }
    text_addf(out, "%s describes the %s and %s%s. ", SEE("models"),
              apa_count(report->arena, rule_models, "rule model"),
              apa_count(report->arena, count - rule_models, "baseline"),
              rule_models < 2 ? ""
              : report->request->model_count
                  ? "; the text is about the one that the analyst named first"
                  : "; the text is about the rule model that cost the fewest bits");
}

static void describe_procedure(const Report *report) {
    bool any_1989 = false;
    for (size_t i = 0; i < report->fits.count; i++) {
        any_1989 = any_1989 || report->fits.items[i].cycles_1989;
    }
    Text opening = {0};
    introduce_models(report, &opening);
    document_paragraph(
        report->document,
        "%sThey ran in Subtower " SUBTOWER_VERSION
        ", whose production system follows Soar (Laird, 2012). Each protocol was "
        "replayed by model tracing: the model deliberated until it issued a move, and the "
        "subject’s move was "
        "then carried out. A prediction thus depends only on the model and on the subject’s "
        "earlier moves and their times. "
        "Scores are marked as in-sample where a model’s record of training names these protocols. "
        "Learned "
        "rules carried over from trial to trial, but not between subjects. A move counted as a "
        "miss if the model gave none within its cycle limit, or if a "
        "special-case rule made it. In a separate free run each model solved the subject’s "
        "problems by itself.%s",
        text_string(&opening),
        any_1989 ? " Cycles marked “1989” approximate the accounting of Soar in that year." : "");
    text_free(&opening);
}

static void describe_times(bool group, Text *out) {
    text_add(out, "Because first moves include inspecting the problem or reading the instructions, "
                  "and times fall with practice, partial correlations hold constant a flag on each "
                  "trial’s first move, one on the session’s, and the trial number. ");
    if (group) {
        text_add(out, "Correlations were computed for each subject, and their Fisher " ITALIC_Z
                      " values were averaged, with Student’s tests and intervals. ");
    }
}

static void describe_statistics(const Report *report, const Chapter *chapters) {
    bool timed = false, group = false, single = false, compared = false, split = false;
    for (size_t i = 0; i < report->measures->cohort_count; i++) {
        const Cohort *cohort = chapters[i].all;
        timed = timed || (chapters[i].rule_models > 0 && cohort->timed_count > 0);
        group = group || cohort->subject_count > 1;
        split = split || cohort->split_count > 0;
        single = single || cohort->subject_count == 1;
        compared = compared || (cohort->subject_count > 1 && cohort->comparison_count > 0);
    }
    Text text = {0};
    text_add(&text, "Correspondence is the share of the subjects’ moves that a model predicted. "
                    "Bits a move are the mean of the negative base-2 logarithm of the probability "
                    "given to the observed "
                    "move. So that models without probabilities compare, each is allowed errors: "
                    "random moves, at a rate learned from the subject’s earlier moves. ");
    if (compared) {
        text_add(&text, "Models were compared over subjects, by paired " ITALIC_T
                        " tests of bits and correlations and by sign tests of correspondence, "
                        "adjusted by Holm’s method for all pairs. ");
    }
    if (split) {
        text_add(&text, "To compare conditions each subject got one score in each: Welch’s tests "
                        "were used between subjects, and paired " ITALIC_T
                        " or Greenhouse–Geisser " ITALIC("F") " tests within them. ");
    }
    if (timed) {
        describe_times(group, &text);
    }
    if (group && report->measures->bootstrap.resamples) {
        text_addf(
            &text,
            "Intervals of totals over moves are percentile intervals from %s of subjects (Efron & "
            "Tibshirani, 1993; seed %" PRIu64 "). ",
            apa_count(report->arena, (size_t)report->measures->bootstrap.resamples,
                      "bootstrap resample"),
            report->seed);
    }
    if (single) {
        text_add(&text, "For a single subject, intervals are Wilson’s for proportions and Fisher’s "
                        "for correlations. ");
    }
    document_paragraph(report->document,
                       "%sTests are two-sided, and “reliable” means " ITALIC_P " < .05.",
                       text_string(&text));
    document_paragraph(report->document, "%s",
                       describe_curve_method(report->arena, report->learning));
    if (report->measures->cohort_count > 1) {
        write_curve_cautions(report->document, report->learning, true);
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
    bool too_many = report->fits.count > MOST_MODELS_IN_MAIN_TEXT;
    if (too_many) {
        document_begin_supplement(report->document);
    }
    tabulate_models(report);
    if (too_many) {
        document_end_supplement(report->document);
    }
    document_heading(report->document, 2, "Statistics");
    describe_statistics(report, chapters);
}
