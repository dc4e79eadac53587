/* Checks by simulation: what the models do by themselves, beside what the subjects did. */
#include "report/sections/sections.h"

#include <string.h>

typedef struct {
    const char *key, *heading, *noun;
    const char *too_little, *too_much; /* of the model */
    NumberStyle style;
    int digits;
} MeasureWords;

static const MeasureWords MEASURES[CHECK_COUNT] = {
    {"solved", "Solved (%)", "problems solved", "solved too few problems",
     "solved too many problems", NUMBER_PERCENT, 0},
    {"optimal", "Solved optimally (%)", "optimal solutions", "found too few optimal solutions",
     "found too many optimal solutions", NUMBER_PERCENT, 0},
    {"excess", "Excess moves", "excess moves", "wasted too few moves", "wasted too many moves",
     NUMBER_PLAIN, 1},
    {"time_s", "Time a move (s)", "times", "moved too fast", "moved too slowly", NUMBER_PLAIN, 2},
};

static const char *const SLICINGS[SLICE_COUNT] = {"all", "trial", "condition", "problem"};

/* Times are compared as mean logarithms, and shown as geometric means. */
static double shown(CheckMeasure measure, double value) {
    return measure == CHECK_LOG_TIME ? exp(value) / 1000 : value;
}

static Interval shown_band(CheckMeasure measure, Interval band) {
    return (Interval){band.defined, .low = band.defined ? shown(measure, band.low) : NAN,
                      .high = band.defined ? shown(measure, band.high) : NAN};
}

static const Check *overall(const Checks *checks, CheckMeasure measure) {
    static const Check NONE = {.observed = NAN, .model = NAN};
    return checks->slices[SLICE_ALL].count ? &checks->slices[SLICE_ALL].items->checks[measure]
                                           : &NONE;
}

/* ---- Sentences ---- */

static const char *say_value(const Chapter *chapter, CheckMeasure measure, double value) {
    const MeasureWords *words = &MEASURES[measure];
    return SAY(chapter, "%s%s",
               apa_number(chapter->arena, shown(measure, value), words->style, words->digits),
               words->style == NUMBER_PERCENT ? "%"
               : measure == CHECK_LOG_TIME    ? " s"
                                              : "");
}

static const char *say_p(const Chapter *chapter, Quantity p) {
    return apa_p(chapter->arena, p.value);
}

static const char *say_contrast(const Chapter *chapter, CheckMeasure measure, const Check *check) {
    return SAY(chapter, "%s against the subjects’ %s%s%s",
               say_value(chapter, measure, check->model),
               say_value(chapter, measure, check->observed), check->p.defined ? ", " : "",
               check->p.defined ? say_p(chapter, check->p) : "");
}

static const char *say_fault(CheckMeasure measure, const Check *check) {
    return check->model < check->observed ? MEASURES[measure].too_little
                                          : MEASURES[measure].too_much;
}

typedef struct {
    const char *items[CHECK_COUNT];
    size_t count;
} Phrases;

static const char *join(const Chapter *chapter, const char *const *items, size_t count) {
    Text text = {0};
    for (size_t i = 0; i < count; i++) {
        text_addf(&text, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " and ", items[i]);
    }
    return arena_take_text(chapter->arena, &text);
}

static bool is_outside(const Check *check) {
    const double rounding = 1e-9;
    return check->band.defined && (check->observed < check->band.low - rounding ||
                                   check->observed > check->band.high + rounding);
}

static const char *say_total(const Chapter *chapter, const Check *check, double mean) {
    return check->trials ? say_count(chapter, round(mean * (double)check->trials))
                         : "an unknown number";
}

static const char *say_totals(const Chapter *chapter, const Checks *checks) {
    const Check *solved = overall(checks, CHECK_SOLVED), *optimal = overall(checks, CHECK_OPTIMAL);
    return SAY(chapter, "solved %s of %s%s, and %s optimally, to the subjects’ %s and %s",
               say_total(chapter, solved, solved->model),
               apa_count(chapter->arena, solved->trials, "problem"),
               checks->runs > 1 ? " on average" : "", say_total(chapter, optimal, optimal->model),
               say_total(chapter, solved, solved->observed),
               say_total(chapter, optimal, optimal->observed));
}

static void narrate_overall(const Chapter *chapter, const Checks *checks, Text *out) {
    enum { RELIABLE, OUTSIDE, INSIDE };
    Phrases lists[INSIDE + 1] = {0};
    for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
        const Check *check = overall(checks, measure);
        int kind = is_reliable(check->p) ? RELIABLE : is_outside(check) ? OUTSIDE : INSIDE;
        if (check->trials > 0) {
            lists[kind].items[lists[kind].count++] =
                SAY(chapter, "%s (%s)",
                    kind == INSIDE ? MEASURES[measure].noun : say_fault(measure, check),
                    say_contrast(chapter, measure, check));
        }
    }
    const Check *solved = overall(checks, CHECK_SOLVED);
    const char *openings[] = {
        "Overall it fails, in that it",
        solved->p.defined
            ? "By its band, though not reliably once differences among subjects are allowed for, it"
            : "There are too few subjects for a test, but by its band it",
        solved->p.defined      ? "It did not differ reliably in"
        : solved->band.defined ? "The subjects lie within its band for"
                               : "There is neither a band nor a test for"};
    text_addf(out, " It %s.", say_totals(chapter, checks));
    for (int kind = RELIABLE; kind <= INSIDE; kind++) {
        if (lists[kind].count) {
            text_addf(out, " %s %s.", openings[kind],
                      join(chapter, lists[kind].items, lists[kind].count));
        }
    }
}

/* The worst is the reliable one with the least p. A slicing without any is added to `spared`. */
static void narrate_slicing(const Chapter *chapter, const Checks *checks, Slicing slicing,
                            Phrases *spared, Text *out) {
    const Slice *worst = NULL;
    CheckMeasure worst_measure = 0;
    size_t tested = 0, failed = 0;
    for (size_t i = 0; checks->slices[slicing].count > 1 && i < checks->slices[slicing].count;
         i++) {
        const Slice *slice = &checks->slices[slicing].items[i];
        bool any_tested = false, any_failed = false;
        for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
            Quantity p = slice->checks[measure].p;
            any_tested |= p.defined;
            any_failed |= is_reliable(p);
            if (is_reliable(p) && (!worst || p.value < worst->checks[worst_measure].p.value)) {
                worst = slice;
                worst_measure = measure;
            }
        }
        tested += any_tested;
        failed += any_failed;
    }
    if (tested < 2) {
        return;
    }
    const char *all = apa_count(chapter->arena, tested, SLICINGS[slicing]);
    if (worst) {
        const Check *check = &worst->checks[worst_measure];
        text_addf(out, " It fails in %zu of %s, most clearly in %s " PRI_NAME ", where it %s (%s).",
                  failed, all, SLICINGS[slicing], worst->name, say_fault(worst_measure, check),
                  say_contrast(chapter, worst_measure, check));
    } else {
        spared->items[spared->count++] = all;
    }
}

static void narrate_slices(const Chapter *chapter, const Checks *checks, Text *out) {
    enum { FEWEST_PROBLEMS = 6 };
    Phrases spared = {0};
    for (Slicing slicing = SLICE_TRIAL; slicing < SLICE_COUNT; slicing++) {
        narrate_slicing(chapter, checks, slicing, &spared, out);
    }
    if (spared.count) {
        text_addf(
            out,
            " Taken one by one, and so with less power, none of the %s showed a reliable failure.",
            join(chapter, spared.items, spared.count));
    }
    Correlation pattern = checks->over_problems[CHECK_EXCESS];
    if (pattern.defined && pattern.n >= FEWEST_PROBLEMS) {
        text_addf(out,
                  " Over problems, with their length held constant, its excess moves correlated "
                  "with the subjects’ at %s (%s).",
                  say_correlation(chapter, pattern), see(chapter, "checks-by-problem"));
    }
}

/* Speaks of the measure with the least p. */
static void narrate_conditions(const Chapter *chapter, const Checks *checks, Text *out) {
    const Quantity *p = checks->condition_p;
    CheckMeasure clearest = CHECK_SOLVED;
    for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
        if (p[measure].defined && (!p[clearest].defined || p[measure].value < p[clearest].value)) {
            clearest = measure;
        }
    }
    const Slice *low = NULL, *high = NULL;
    for (size_t i = 0; p[clearest].defined && i < checks->slices[SLICE_CONDITION].count; i++) {
        const Slice *slice = &checks->slices[SLICE_CONDITION].items[i];
        double observed = slice->checks[clearest].observed;
        low = !isnan(observed) && (!low || observed < low->checks[clearest].observed) ? slice : low;
        high = !isnan(observed) && (!high || observed >= high->checks[clearest].observed) ? slice
                                                                                          : high;
    }
    if (low && high) {
        const Check *from = &low->checks[clearest], *to = &high->checks[clearest];
        text_addf(out,
                  " From " PRI_NAME " to " PRI_NAME
                  ", the subjects’ %s went from %s to %s, and its own from %s to %s: %s (%s; %s).",
                  low->name, high->name, MEASURES[clearest].noun,
                  say_value(chapter, clearest, from->observed),
                  say_value(chapter, clearest, to->observed),
                  say_value(chapter, clearest, from->model),
                  say_value(chapter, clearest, to->model),
                  is_reliable(p[clearest]) ? "it fails to give the effect of condition"
                                           : "a gap that is not reliable",
                  say_p(chapter, p[clearest]), see(chapter, "checks-by-condition"));
    }
}

static const char *say_sd(const Chapter *chapter, CheckMeasure measure, double sd) {
    return apa_number(chapter->arena, sd, MEASURES[measure].style,
                      measure <= CHECK_OPTIMAL ? 0 : 2);
}

static void narrate_spread(const Chapter *chapter, const Checks *checks, Text *out) {
    static const char *const UNITS[CHECK_COUNT] = {" points", " points", "", " in logarithms"};
    Phrases lists[2] = {0};
    for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
        const Check *check = &checks->spread[measure];
        Phrases *list = &lists[check->model > check->observed];
        if (is_reliable(check->p)) {
            list->items[list->count++] = SAY(
                chapter, "%s (" ITALIC("SD") " %s against %s%s, %s)", MEASURES[measure].noun,
                say_sd(chapter, measure, check->observed), say_sd(chapter, measure, check->model),
                UNITS[measure], say_p(chapter, check->p));
        }
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (lists[i].count) {
            text_addf(out, " The subjects differed among themselves %s than its runs did in %s.",
                      i ? "less" : "more", join(chapter, lists[i].items, lists[i].count));
        }
    }
    if (lists[0].count + lists[1].count == 0 && checks->spread[CHECK_SOLVED].p.defined) {
        text_add(out, " Its spread over subjects did not differ reliably from theirs.");
    }
}

static void narrate_method(const Chapter *chapter, Text *out) {
    static const char *const WHOSE[] = {"the group’s estimated values",
                                        "each subject’s own estimated values",
                                        "values drawn from the estimated population"};
    const CohortChecks *checks = &chapter->checks;
    const WhoseValues *whose = chapter->report->request->whose;
    size_t runs = checks->models->runs;
    text_addf(out, "The %s played each subject’s problems by itself, %s%s%s,",
              say_model(chapter, 0), runs == 1 ? "once" : SAY(chapter, "%zu times", runs),
              whose ? " with " : "", whose ? WHOSE[*whose] : "");
    if (chapter->terms.move_limited == 0 && chapter->terms.apparent_limit > 0) {
        text_addf(out,
                  " and was stopped at %g times the optimum, as the subjects appear to have been.",
                  chapter->terms.apparent_limit);
    } else {
        text_add(out, chapter->terms.move_limited > 0
                          ? " under the study’s design."
                          : " with up to three times the optimum, since no limit is stored.");
    }
    if (checks->why_not_simulated) {
        text_addf(out, " It could not be run again to give bands: " PRI_NAME ".",
                  checks->why_not_simulated);
    }
    text_add(out, CHAPTER_HAS_EXCLUSIONS(chapter) ? " Exclusions do not apply here." : "");
}

static const char *say_free_runs(const Chapter *chapter, const Checks *checks) {
    const Check *solved = overall(checks, CHECK_SOLVED), *optimal = overall(checks, CHECK_OPTIMAL);
    Phrases faults = {0};
    for (CheckMeasure measure = 0; measure <= CHECK_OPTIMAL; measure++) {
        const Check *check = overall(checks, measure);
        faults.items[measure] = !is_reliable(check->p)           ? ""
                                : check->model > check->observed ? " (too many)"
                                                                 : " (too few)";
    }
    return SAY(chapter, "solved %s of %s%s, and %s optimally%s",
               say_total(chapter, solved, solved->model), say_count(chapter, solved->trials),
               faults.items[CHECK_SOLVED], say_total(chapter, optimal, optimal->model),
               faults.items[CHECK_OPTIMAL]);
}

/* Models of which the same is to be said share a clause. */
static void narrate_others(const Chapter *chapter) {
    size_t count = chapter->checks.model_count;
    const char **said = ARENA_ARRAY(chapter->arena, const char *, count),
               **names = ARENA_ARRAY(chapter->arena, const char *, count);
    for (size_t i = 1; i < count; i++) {
        said[i] = say_free_runs(chapter, &chapter->checks.models[i]);
    }
    Text clauses = {0};
    for (size_t i = 1; i < count; i++) {
        const char *clause = said[i];
        size_t alike = 0;
        for (size_t k = i; clause && k < count; k++) {
            if (said[k] && strcmp(said[k], clause) == 0) {
                names[alike++] = say_name(chapter, k);
                said[k] = NULL;
            }
        }
        if (alike) {
            text_addf(&clauses, "%s%s %s", clauses.length ? "; " : "", join(chapter, names, alike),
                      clause);
        }
    }
    const Performance *people = &chapter->all->performance;
    if (clauses.length) {
        document_paragraph(
            chapter->document,
            "The subjects solved %s, and %s optimally. In one run each, %s. %s %s.",
            say_count(chapter, people->solved), say_count(chapter, people->optimal), clauses.bytes,
            strstr(clauses.bytes, " (too ") ? "Parentheses mark reliable failures; see" : "See",
            see(chapter, "checks"));
    }
    text_free(&clauses);
}

void summarise_checks(const Chapter *chapter, Text *out) {
    const Checks *checks = chapter->checks.models;
    if (chapter->checks.model_count == 0 || overall(checks, CHECK_SOLVED)->trials == 0) {
        return;
    }
    Phrases faults = {0};
    for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
        const Check *check = overall(checks, measure);
        if (is_reliable(check->p)) {
            faults.items[faults.count++] =
                SAY(chapter, "%s (%s)", say_fault(measure, check), say_p(chapter, check->p));
        }
    }
    text_addf(out, " Left to itself, the %s %s%s%s.", say_model(chapter, 0),
              say_totals(chapter, checks), faults.count ? "; it " : "",
              join(chapter, faults.items, faults.count));
}

/* ---- Figures ---- */

typedef struct {
    double *place, *observed, *model, *low, *high;
    const char **names;
    size_t count;
} Plotted;

static Plotted plotted(const Chapter *chapter, Slicing slicing, CheckMeasure measure,
                       size_t fewest_people) {
    const Checks *checks = chapter->checks.models;
    size_t room = checks->slices[slicing].count;
    double *block = ARENA_ARRAY(chapter->arena, double, 5 * room);
    Plotted points = {block,
                      block + room,
                      block + 2 * room,
                      block + 3 * room,
                      block + 4 * room,
                      ARENA_ARRAY(chapter->arena, const char *, room),
                      0};
    for (size_t s = 0; s < room; s++) {
        const Slice *slice = &checks->slices[slicing].items[s];
        const Check *check = &slice->checks[measure];
        size_t i = points.count;
        points.place[i] = slicing == SLICE_TRIAL ? strtod(slice->name, NULL) : (double)i;
        points.names[i] = SAY(chapter, PRI_NAME, slice->name);
        points.observed[i] = shown(measure, check->observed);
        points.model[i] = shown(measure, check->model);
        points.low[i] = shown_band(measure, check->band).low;
        points.high[i] = shown_band(measure, check->band).high;
        points.count += check->people >= fewest_people;
    }
    return points;
}

static Axis axis_of(CheckMeasure measure, const char *label) {
    bool is_share = MEASURES[measure].style == NUMBER_PERCENT;
    return (Axis){label, MEASURES[measure].style, .from_zero = true, .to = is_share};
}

static Series model_series(const Chapter *chapter, SeriesKind kind, const Plotted *points) {
    return (Series){kind,
                    say_name(chapter, 0),
                    FIRST_MODEL_LOOK,
                    .count = points->count,
                    .x = points->place,
                    .y = points->model,
                    .low = points->low,
                    .high = points->high};
}

static Figure *add_figure(const Chapter *chapter, const char *name, const char *title,
                          const char *note, int columns) {
    return document_figure(chapter->document, (Caption){named(chapter, name), title, note},
                           FIGURE_TWO_COLUMNS_MM, columns);
}

static const char *say_band(const Chapter *chapter, const char *mark) {
    return chapter->checks.models->runs < 2
               ? "Times are geometric means."
               : SAY(chapter,
                     "The model’s %s where 95%% of studies of this size would fall if it were "
                     "true. Times are geometric means.",
                     mark);
}

static void draw_by_trial(const Chapter *chapter) {
    Figure *figure =
        add_figure(chapter, "checks-by-trial", "The subjects beside the model’s own runs, by trial",
                   say_band(chapter, "band is"), 2);
    for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
        Plotted points = plotted(chapter, SLICE_TRIAL, measure, 1);
        if (points.count) {
            Panel *panel = figure_add_panel(figure, NULL, (Axis){"Trial", .whole = true},
                                            axis_of(measure, MEASURES[measure].heading));
            panel_set_aspect(panel, 0.45);
            panel_add(panel, model_series(chapter, points.count > 1 ? SERIES_LINE : SERIES_POINTS,
                                          &points));
            panel_add(panel, (Series){SERIES_POINTS, "Subjects", .count = points.count,
                                      .x = points.place, .y = points.observed});
        }
    }
}

static void draw_by_condition(const Chapter *chapter) {
    Figure *figure = add_figure(chapter, "checks-by-condition",
                                "The subjects beside the model’s own runs, by condition",
                                say_band(chapter, "whiskers are"), 2);
    for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
        Plotted points = plotted(chapter, SLICE_CONDITION, measure, 1);
        if (points.count) {
            Panel *panel = figure_add_panel(
                figure, NULL, axis_of(measure, MEASURES[measure].heading),
                (Axis){.categories = points.names, .category_count = points.count});
            Series model = model_series(chapter, SERIES_POINTS, &points);
            model.x = points.model;
            model.y = points.place;
            model.open = true;
            panel_add(panel, model);
            panel_add(panel, (Series){SERIES_POINTS, "Subjects", .count = points.count,
                                      .x = points.observed, .y = points.place});
        }
    }
}

static void draw_by_problem(const Chapter *chapter) {
    Figure *figure = add_figure(
        chapter, "checks-by-problem",
        SAY(chapter, "The subjects against the runs of %s, by problem", say_name(chapter, 0)),
        "Each point is a problem that at least three subjects met. On the line the two agree.", 2);
    for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
        Plotted points = plotted(chapter, SLICE_PROBLEM, measure, FEWEST_CHECKED_PEOPLE);
        double ends[] = {0, 0};
        for (size_t i = 0; i < points.count; i++) {
            ends[1] = fmax(ends[1], fmax(points.model[i], points.observed[i]));
        }
        if (points.count) {
            Panel *panel =
                figure_add_panel(figure, MEASURES[measure].heading, axis_of(measure, "Model"),
                                 axis_of(measure, "Subjects"));
            panel_add(panel,
                      (Series){SERIES_LINE, .look = LOOK_GREY, .count = 2, .x = ends, .y = ends});
            panel_add(panel, (Series){SERIES_POINTS, .open = true, .count = points.count,
                                      .x = points.model, .y = points.observed});
        }
    }
}

/* ---- Tables ---- */

static const Column CHECK_COLUMNS[] = {
    {.key = "model", .heading = "Model", .runs = true},
    {.key = "by"},
    {.key = "level"},
    {.key = "measure", .heading = "Measure"},
    {.key = "subjects"},
    {.key = "runs", .heading = "Runs"},
    {.key = "observed", .heading = "Subjects"},
    {.key = "simulated", .heading = "Model [95% band]"},
    {.key = "p_holm", .heading = ITALIC("p"), .style = NUMBER_P},
    {0},
};

static void add_check(const Chapter *chapter, Table *table, size_t model, const char *by,
                      const char *level, CheckMeasure measure, const Check *check) {
    const MeasureWords *words = &MEASURES[measure];
    bool is_spread = strcmp(by, "spread") == 0;
    CheckMeasure unit = is_spread ? CHECK_EXCESS : measure;
    if (isnan(check->observed)) {
        return;
    }
    put_model(table, chapter->all->models[model].fit);
    table_text(table, "%s", by);
    table_text(table, "%s", level);
    table_text(table, "%s", is_spread && measure == CHECK_LOG_TIME ? "log_time" : words->key);
    table_show_as(table, !is_spread ? words->heading
                                    : SAY(chapter, ITALIC("SD") " over subjects: %s",
                                          measure == CHECK_LOG_TIME ? "Log time" : words->heading));
    table_number(table, (double)check->people);
    table_number(table, (double)chapter->checks.models[model].runs);
    table_number(table, shown(unit, check->observed));
    table_restyle(table, words->style, words->style == NUMBER_PERCENT ? 1 : 2);
    table_estimate(table, shown(unit, check->model), shown_band(unit, check->band).low,
                   shown_band(unit, check->band).high);
    table_restyle(table, words->style, words->style == NUMBER_PERCENT ? 1 : 2);
    table_number(table, value_of(check->p));
}

static void add_slicing(const Chapter *chapter, Table *table, size_t model, Slicing slicing) {
    const Checks *checks = &chapter->checks.models[model];
    for (size_t i = 0; i < checks->slices[slicing].count; i++) {
        const Slice *slice = &checks->slices[slicing].items[i];
        for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
            add_check(chapter, table, model, SLICINGS[slicing], slice->name, measure,
                      &slice->checks[measure]);
        }
    }
}

static void tabulate(const Chapter *chapter) {
    Table *table = document_table(
        chapter->document,
        (Caption){
            named(chapter, "checks"), "The subjects beside each rule model’s own runs",
            "Runs are for each subject. A test has the subject as its unit, and is adjusted by "
            "Holm’s method over the "
            "four measures. A model with one run has no band, and its times are not checked."},
        CHECK_COLUMNS);
    Table *slices = document_data_table(chapter->document,
                                        (Caption){named(chapter, "checks-in-detail"),
                                                  "The same by trial, condition and problem", NULL},
                                        CHECK_COLUMNS);
    for (size_t model = 0; model < chapter->checks.model_count; model++) {
        for (Slicing slicing = 0; slicing < SLICE_COUNT; slicing++) {
            add_slicing(chapter, slicing == SLICE_ALL ? table : slices, model, slicing);
        }
        for (CheckMeasure measure = 0; measure < CHECK_COUNT; measure++) {
            add_check(chapter, table, model, "spread", "", measure,
                      &chapter->checks.models[model].spread[measure]);
        }
    }
}

void write_checks(const Chapter *chapter) {
    const Checks *first = chapter->checks.models;
    if (chapter->checks.model_count == 0 || first->slices[SLICE_ALL].count == 0) {
        return;
    }
    document_heading(chapter->document, 2, "Checks by simulation");
    Text text = {0};
    narrate_method(chapter, &text);
    narrate_overall(chapter, first, &text);
    document_paragraph(chapter->document, "%s See %s.", text.bytes,
                       see(chapter, "checks-by-trial"));
    text_truncate(&text, 0);
    narrate_conditions(chapter, first, &text);
    narrate_slices(chapter, first, &text);
    narrate_spread(chapter, first, &text);
    if (text.length) {
        document_paragraph(chapter->document, "%s", text.bytes + 1);
    }
    text_free(&text);
    narrate_others(chapter);
    draw_by_trial(chapter);

    document_begin_supplement(chapter->document);
    tabulate(chapter);
    if (first->slices[SLICE_CONDITION].count > 1) {
        draw_by_condition(chapter);
    }
    if (first->over_problems[CHECK_SOLVED].n > 1) {
        draw_by_problem(chapter);
    }
    document_end_supplement(chapter->document);
}
