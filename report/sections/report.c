/* Loads the fits, has the statistics computed, and puts the sections in order. */
#include "report/sections/report.h"

#include "analysis/fit/store.h"
#include "base/random.h"
#include "protocols/json_text.h"
#include "protocols/store/sql.h"
#include "report/sections/learning_section.h"
#include "report/sections/sections.h"
#include "report/sections/sweep_section.h"
#include "report/viewer/viewer.h"
#include "tasks/own/recording.h"

#include <string.h>

static bool is_chosen(const Report *report, const Fit *fit) {
    for (size_t i = 0; i < report->fits.count; i++) {
        if (report->fits.items[i].label == fit->label) {
            return true;
        }
    }
    return false;
}

/* A label names one fit. A model's name that is no label names every fit of that model. */
static bool choose_named(Report *report, const char *name, Error *error) {
    const Fits *stored = &report->stored;
    bool is_label = false, found = false;
    for (size_t i = 0; i < stored->count; i++) {
        is_label = is_label || strcmp(stored->items[i].label, name) == 0;
    }
    Text labels = {0};
    for (const Fit *fit = stored->items; fit && fit < stored->items + stored->count; fit++) {
        bool matches = strcmp(is_label ? fit->label : fit->name, name) == 0;
        if (matches && !fit->baseline && !is_chosen(report, fit)) {
            report->fits.items[report->fits.count++] = *fit;
        }
        found = found || matches;
        text_addf(&labels, "%s'%s'", labels.length ? ", " : "", fit->label);
    }
    if (!found) {
        error_at(error, ERROR_USAGE, store_path(report->store), 0, 0,
                 "it holds no fit of '%s'; it has %s", name,
                 labels.length ? text_string(&labels) : "none");
    }
    text_free(&labels);
    return found;
}

/* Baselines are always reported, after the rule models. Unless the user chose an order, the best
 * of each kind come first. */
static bool choose_fits(Report *report, Error *error) {
    const ReportRequest *request = report->request;
    report->fits.items = NEW_ARRAY(Fit, report->stored.count);
    for (size_t i = 0; i < request->model_count; i++) {
        if (!choose_named(report, request->models[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; i < report->stored.count; i++) {
        if (request->model_count == 0 || report->stored.items[i].baseline) {
            report->fits.items[report->fits.count++] = report->stored.items[i];
        }
    }
    size_t rule_models = 0;
    while (rule_models < report->fits.count && !report->fits.items[rule_models].baseline) {
        rule_models++;
    }
    fits_rank(report->fits.items, request->model_count ? 0 : rule_models);
    fits_rank(report->fits.items + rule_models, report->fits.count - rule_models);
    return true;
}

/* A label may itself hold "=", so each is tried against the start of LABEL=TEXT. */
static bool name_fits(Report *report, Error *error) {
    for (size_t i = 0; i < report->request->name_count; i++) {
        const char *naming = report->request->names[i];
        bool found = false;
        for (Fit *fit = report->fits.items; fit < report->fits.items + report->fits.count; fit++) {
            size_t length = strlen(fit->label);
            if (strncmp(naming, fit->label, length) == 0 && naming[length] == '=' &&
                naming[length + 1]) {
                fit->display_name = naming + length + 1;
                found = true;
            }
        }
        if (!found) {
            return error_set(error, ERROR_USAGE,
                             "--name '%s': write it as M=TEXT, where M is a model in the report",
                             naming);
        }
    }
    return true;
}

static bool check_fits(const Report *report, Error *error) {
    const ReportRequest *request = report->request;
    bool has_example = !request->example;
    for (const Fit *fit = report->fits.items; fit < report->fits.items + report->fits.count;
         fit++) {
        if (fit->stale && !request->allow_stale) {
            return error_at(error, ERROR_INPUT, store_path(report->store), 0, 0,
                            "protocols have changed since '%s' was fitted; fit it again, or pass "
                            "--allow-stale to report the old results:\n  %s",
                            fit->label, fit->command);
        }
    }
    for (size_t i = 0;
         !has_example && report->fits.count && i < report->fits.items[0].subject_count; i++) {
        has_example =
            strcmp(report->fits.items[0].subjects[i].replay->subject, request->example) == 0;
    }
    return has_example ||
           error_set(error, ERROR_USAGE, "--example: no subject '%s' is in the first fit",
                     request->example);
}

static bool load_estimates(Report *report, Text *notices, Error *error) {
    size_t stale = 0;
    report->estimates = estimates_load_current(report->store, &stale, error);
    if (stale) {
        text_addf(notices, "Left out, because protocols have changed since: %zu estimate%s.\n",
                  stale, plural_ending(stale));
    }
    return report->estimates != NULL;
}

static bool load(Report *report, Error *error) {
    const ReportRequest *request = report->request;
    report->store =
        store_open(request->database ? request->database : request->sweep, STORE_READ, error);
    return report->store && fits_load_lean(report->store, &report->stored, error) &&
           store_list_datasets(report->store, &report->datasets, error) &&
           sql_get_int(report->store, "SELECT count(*) FROM subject", SQL_NO_ARGS,
                       &report->stored_subjects, error) &&
           fits_read_manifests(report->store, &report->stored, error) &&
           choose_fits(report, error) && name_fits(report, error) && check_fits(report, error);
}

/* Gives back the memory of what the last step read; see fits_load_lean. */
static void rest(const Report *report) {
    for (size_t i = 0; i < report->stored.count; i++) {
        arena_rest(&report->stored.items[i].arena);
    }
    if (report->measures) {
        arena_rest(&report->measures->arena);
    }
    if (report->arena) {
        arena_rest(report->arena);
    }
}

static bool compute(Report *report, Error *error) {
    const ReportRequest *request = report->request;
    MeasureOptions options = {
        {report->seed, request->resamples ? *request->resamples : BOOTSTRAP_RESAMPLES},
        request->exclusions,
        request->exclusion_count};
    report->measures = measures_compute(&report->fits, &options, error);
    if (!report->measures ||
        !measures_split(report->measures, report->store, &request->split, error)) {
        return false;
    }
    rest(report);
    LearningOptions learning = {.curve.bootstrap = {report->seed, request->resamples
                                                                      ? *request->resamples
                                                                      : CURVE_RESAMPLES},
                                .curve.held_out = true,
                                .threads = request->jobs,
                                .progress = request->progress};
    report->learning = learning_from_fits(&report->fits, report->measures->exclusions,
                                          report->measures->exclusion_count, &learning, error);
    rest(report);
    return report->learning != NULL;
}

const char *stamp_for(bool simulated, bool stale) {
    return stale       ? (simulated ? SIMULATED_STAMP "; out of date" : "Out of date")
           : simulated ? SIMULATED_STAMP
                       : NULL;
}

static void add_credit(Text *credit, const char *source) {
    size_t length = strlen(source);
    text_addf(credit, "%s%s%s", credit->length ? " " : "Data: ", source,
              length && source[length - 1] == '.' ? "" : ".");
}

/* Credits the user's words, or else the citations of the files that the cohort came from. */
static bool find_credit(const Report *report, Chapter *chapter, Error *error) {
    Text credit = {0};
    Query query =
        sql_query(report->store,
                  "SELECT DISTINCT citation FROM dataset WHERE citation != '' AND id IN"
                  " (SELECT dataset_id FROM trial JOIN subject ON subject.id = subject_id"
                  " WHERE task = ? AND subject.simulated = ?) ORDER BY citation",
                  SQL_ARGS(sql_text(chapter->all->task), sql_int(chapter->all->simulated)));
    if (report->request->credit) {
        add_credit(&credit, report->request->credit);
    }
    while (!report->request->credit && query_next(&query)) {
        add_credit(&credit, query_text(&query, 0));
    }
    chapter->credit = arena_string(report->arena, credit.bytes);
    text_free(&credit);
    return query_finish(&query, error);
}

static bool run_checks(const Report *report, Chapter *chapter, Error *error) {
    const ReportRequest *request = report->request;
    CheckOptions options = {request->replications,
                            request->whose,
                            chapter->terms.move_limited ? 0 : chapter->terms.apparent_limit,
                            report->seed,
                            request->jobs,
                            request->progress};
    return cohort_check(report->store, chapter->all, &options, &chapter->checks, error);
}

static bool open_chapter(const Report *report, size_t index, Chapter *chapter, Error *error) {
    const Measures *measures = report->measures;
    const Cohort *all = &measures->cohorts[index];
    const Cohort *after = measures->after_exclusion ? &measures->after_exclusion[index] : all;
    *chapter = (Chapter){
        report,      report->document, report->arena, all, after->excluded_count ? after : all,
        .suffix = ""};
    chapter->task = task_open(all->task, error);
    if (!chapter->task) {
        return false;
    }
    chapter->info = task_info(chapter->task);
    if (measures->cohort_count > 1) {
        const char *task = *all->task == '{' || strchr(all->task, ':')
                               ? recording_abridge(report->arena, all->task)
                               : chapter->info->name;
        chapter->suffix = SAY(chapter, "-%s%s", safe_file_name(report->arena, task),
                              all->simulated ? "-simulated" : "");
    }
    bool stale = false;
    for (size_t i = 0; i < all->model_count; i++) {
        chapter->rule_models += !all->models[i].fit->baseline;
        stale = stale || all->models[i].fit->stale;
    }
    chapter->stamp = stamp_for(all->simulated, stale);
    chapter->example = choose_example(chapter);
    return find_credit(report, chapter, error) &&
           cohort_read_terms(report->store, all, &chapter->terms, error) &&
           run_checks(report, chapter, error);
}

static void warn_in_both_parts(const Report *report, const char *warning) {
    document_warning(report->document, "%s", warning);
    document_begin_supplement(report->document);
    document_warning(report->document, "%s", warning);
    document_end_supplement(report->document);
}

/* Says it both at the top of the report and on the terminal. */
static void warn(const Report *report, Text *notices, const char *warning) {
    warn_in_both_parts(report, warning);
    prose_add_plain(notices, warning);
    text_add_char(notices, '\n');
}

static void write_warnings(const Report *report, Text *notices) {
    size_t simulated = 0, most_subjects = 0;
    for (size_t i = 0; i < report->measures->cohort_count; i++) {
        simulated += report->measures->cohorts[i].simulated;
    }
    if (simulated > 0) {
        warn_in_both_parts(
            report,
            arena_format(report->arena,
                         BOLD(SIMULATED_STAMP ".") " %s protocols in this report were made by a "
                                                   "program. They say nothing about people.",
                         simulated == report->measures->cohort_count ? "All the" : "Some of the"));
    }
    for (const Fit *fit = report->fits.items; fit < report->fits.items + report->fits.count;
         fit++) {
        most_subjects = fit->subject_count > most_subjects ? fit->subject_count : most_subjects;
        if (fit->stale) {
            warn(report, notices,
                 arena_format(
                     report->arena,
                     BOLD("Out of date.") " Protocols have changed since " PRI_NAME
                                          " was fitted; its results are for the earlier data.",
                     fit->label));
        }
    }
    if (most_subjects < (size_t)report->stored_subjects) {
        warn(report, notices,
             arena_format(report->arena,
                          "%s The database holds %s, but no fit covers more than %zu.",
                          BOLD("Not all subjects."),
                          apa_count(report->arena, (size_t)report->stored_subjects, "subject"),
                          most_subjects));
    }
    for (size_t i = 0; i < report->datasets.count && !report->request->credit; i++) {
        const Dataset *dataset = &report->datasets.items[i];
        if (!dataset->simulated && !*dataset->citation) {
            text_add(notices, "Some data have no citation. If they are not your own, credit them "
                              "with --credit.\n");
            break;
        }
    }
    if (!report->fits.items[report->fits.count - 1].baseline) {
        text_add(notices,
                 "No baseline is fitted, so the models are compared only with chance; add "
                 "them with: subtower fit --model no-repeat,optimal,look-up,first-move --db DB\n");
    }
}

static void warn_of_limit(const Chapter *chapter, Text *notices) {
    if (chapter->terms.apparent_limit > 0) {
        warn(chapter->report, notices,
             SAY(chapter,
                 "%s All %s on the " PRI_NAME
                 " end at %g times the optimum, rounded up, but no design declares such a limit. "
                 "Free runs that go on past it solve more problems than the subjects were allowed "
                 "to. Declare it with " PRI_CODE ", and fit again.",
                 BOLD("Undeclared move limit."),
                 apa_count(chapter->arena, chapter->terms.stopped, "unsolved trial"),
                 chapter->all->title, chapter->terms.apparent_limit, "subtower import --design"));
    }
}

static void write_learning(const Chapter *chapter) {
    const Learning *learning = chapter->report->learning;
    document_heading(chapter->document, 2, "Learning");
    if (chapter->all->by_trial_count < 2) {
        document_paragraph(chapter->document, "A single trial gives no learning curve.");
        return;
    }
    if (chapter->report->measures->cohort_count == 1) {
        write_curve_cautions(chapter->document, learning, true);
    }
    report_add_curves(chapter->document, learning, chapter->all->task, chapter->all->simulated,
                      chapter->suffix, &chapter->report->fits);
}

static void write_cohort_cautions(const Chapter *chapter) {
    Sentences cautions = cohort_cautions(chapter->all, chapter->arena);
    Sentences after = cohort_cautions(chapter->after, chapter->arena);
    for (size_t i = 0, before = cautions.count; i < after.count; i++) {
        bool is_new = true;
        for (size_t j = 0; j < before; j++) {
            is_new = is_new && strcmp(after.items[i], cautions.items[j]) != 0;
        }
        if (is_new) {
            ARRAY_PUSH(cautions, SAY(chapter, "After exclusion: %s", after.items[i]));
        }
    }
    write_cautions(chapter->document, cautions.items, cautions.count);
    ARRAY_FREE(cautions);
    ARRAY_FREE(after);
}

static void write_chapter(const Chapter *chapter) {
    Document *document = chapter->document;
    const Report *report = chapter->report;
    document_set_stamp(document, chapter->stamp);
    document_set_credit(document, chapter->credit);
    if (report->measures->cohort_count > 1) {
        document_heading(document, 1, "Results: " PRI_NAME "%s", chapter->all->title,
                         chapter->all->simulated ? " (simulated)" : "");
    } else {
        document_heading(document, 1, "Results");
    }
    write_cohort_cautions(chapter);
    write_performance(chapter);
    write_splits(chapter);
    write_moves(chapter);
    write_times(chapter);
    write_checks(chapter);
    write_learning(chapter);
    document_begin_supplement(document);
    draw_problems(chapter);
    write_conditions(chapter);
    write_example(chapter);
    write_subjects(chapter);
    write_estimates(chapter);
    document_end_supplement(document);
}

static bool write_fits(Report *report, Text *notices, Error *error) {
    size_t count = report->measures->cohort_count;
    Chapter *chapters = NEW_ARRAY(Chapter, count);
    bool ok = true, simulated = false, stale = false;
    for (size_t i = 0; ok && i < count; i++) {
        ok = open_chapter(report, i, &chapters[i], error);
        rest(report);
    }
    for (size_t i = 0; i < report->fits.count; i++) {
        simulated = simulated || report->fits.items[i].simulated;
        stale = stale || report->fits.items[i].stale;
    }
    if (ok) {
        write_warnings(report, notices);
        for (size_t i = 0; i < count; i++) {
            warn_of_limit(&chapters[i], notices);
            write_summary(&chapters[i]);
        }
        document_set_stamp(report->document, stamp_for(simulated, stale));
        write_method(report, chapters);
        for (size_t i = 0; ok && i < count; i++) {
            write_chapter(&chapters[i]);
            ok = write_think_aloud(&chapters[i], notices, error);
        }
    }
    for (size_t i = 0; i < count; i++) {
        task_close(chapters[i].task);
        cohort_checks_free(&chapters[i].checks);
    }
    free(chapters);
    return ok;
}

static bool write_sweep(const Report *report, Error *error) {
    const ReportRequest *request = report->request;
    Store *own =
        request->database && request->sweep ? store_open(request->sweep, STORE_READ, error) : NULL;
    Store *store = request->database && request->sweep ? own : report->store;
    bool found = false;
    if (report->measures) {
        document_begin_supplement(report->document);
    }
    bool ok =
        store && report_add_sweep(report->document, store, report->store, request, &found, error);
    if (report->measures) {
        document_end_supplement(report->document);
    }
    if (ok && !found && request->sweep) {
        ok = error_at(error, ERROR_INPUT, request->sweep, 0, 0,
                      "it holds no sweep; make one with 'subtower sweep'");
    } else if (ok && !found && report->fits.count == 0 && !report->estimates->child) {
        ok = error_at(
            error, ERROR_INPUT, request->database, 0, 0,
            "it holds no fit to report; make one with 'subtower fit --db DB --model ruiz-newell'");
    }
    store_close(own);
    return ok;
}

static const char *default_title(const Report *report, Arena *arena) {
    const Measures *measures = report->measures;
    if (!measures) {
        return report->estimates->child ? "Estimated parameters" : "Parameter sweep";
    }
    for (size_t i = 1; i < measures->cohort_count; i++) {
        if (strcmp(measures->cohorts[i].task, measures->cohorts[0].task) != 0) {
            return "Model fits to problem-solving protocols";
        }
    }
    return arena_format(arena, "Model fits to %s protocols",
                        measures->cohort_count ? measures->cohorts[0].title : "empty");
}

/* As text they take a tenth of the memory, and what they took is then free for the tables. */
static void add_curves_to_results(const Report *report) {
    cJSON *curves = learning_json(report->learning);
    Text text = {0};
    json_print_compact(curves, &text);
    cJSON_Delete(curves);
    cJSON_AddRawToObject(document_results(report->document), "learning", text_string(&text));
    text_free(&text);
}

static bool compose(Report *report, Text *notices, Error *error) {
    Arena scratch = {0};
    report->document =
        document_new("report", report->request->title ? report->request->title
                                                      : default_title(report, &scratch));
    report->arena = document_arena(report->document);
    arena_free(&scratch);
    if (report->measures) {
        add_curves_to_results(report);
    }
    if (report->measures && !write_fits(report, notices, error)) {
        return false;
    }
    write_estimation(report);
    rest(report);
    if ((report->measures &&
         !viewer_write(report->document, report->store, &report->fits, report->measures, error)) ||
        !write_sweep(report, error)) {
        return false;
    }
    rest(report);
    document_begin_supplement(report->document);
    write_provenance(report);
    document_end_supplement(report->document);
    write_references(report);
    if (report->measures) {
        results_add_measures(report->document, report->measures);
    }
    return true;
}

bool report_export(const ReportRequest *request, Text *notices, Error *error) {
    Report report = {request, .seed = request->seed ? *request->seed : DEFAULT_SEED};
    bool ok = load(&report, error) && load_estimates(&report, notices, error) &&
              (report.fits.count == 0 || compute(&report, error)) &&
              compose(&report, notices, error) &&
              document_export(report.document, request->directory, notices, error);
    document_free(report.document);
    cJSON_Delete(report.estimates);
    learning_free(report.learning);
    measures_free(report.measures);
    free(report.fits.items);
    fits_free(&report.stored);
    dataset_list_free(&report.datasets);
    store_close(report.store);
    return ok;
}
