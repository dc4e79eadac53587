/* The experiment's own question: do results differ by condition, or by any other column? */
#include "analysis/measures/splits.h"
#include "report/sections/sections.h"

#include <string.h>

/* A printed table has a column for each level up to the first number, and rows up to the second. */
enum { MOST_LEVEL_COLUMNS = 4, MOST_PRINTED_ROWS = 120, MOST_DRAWN_LEVELS = 12, MOST_NARRATED = 4 };

typedef struct {
    const char *label, *phrase, *unit; /* the last follows a mean in a sentence */
    NumberStyle style;
    int digits;
} ResultName;

static const ResultName RESULT_NAMES[SPLIT_RESULT_COUNT] = {
    [RESULT_SOLVED] = {"Solved (%)", "the share of problems solved", "%", NUMBER_PERCENT, 1},
    [RESULT_OPTIMAL] = {"Solved optimally (%)", "the share solved optimally", "%", NUMBER_PERCENT,
                        1},
    [RESULT_EXCESS] = {"Moves over the optimum", "moves over the optimum", "", NUMBER_PLAIN, 2},
    [RESULT_FIRST_TIME] = {"First move (s)", "the time of first moves", " s", NUMBER_PLAIN, 2},
    [RESULT_LATER_TIME] = {"Later moves (s)", "the time of later moves", " s", NUMBER_PLAIN, 2},
    [RESULT_TRACED] = {"Moves predicted (%)", "the share of moves predicted", "%", NUMBER_PERCENT,
                       1},
    [RESULT_BITS] = {"Bits a move", "bits a move", "", NUMBER_PLAIN, 3},
    [RESULT_TIME_R] = {"Partial " ITALIC_R " of times", "the partial correlation of times", "",
                       NUMBER_BOUNDED, 2},
};

/* One split, before and after exclusions. */
typedef struct {
    const Chapter *chapter;
    const Split *all, *after;
    size_t index;
} Section;

static const char *section_name(const Section *section, const char *ending) {
    const Chapter *chapter = section->chapter;
    return SAY(chapter, "by-%s%s", safe_file_name(chapter->arena, section->all->by.name), ending);
}

static const char *say_level(const Chapter *chapter, const SplitColumn *column, size_t index) {
    const FactorLevel *level = &column->levels[index];
    const char *range = level->up_to ? SAY(chapter, "%s–%s", level->value, level->up_to)
                                     : say_condition(level->value);
    return column->is_size ? SAY(chapter, "%s %s%s", range, chapter->info->object_noun,
                                 strcmp(range, "1") ? "s" : "")
                           : range;
}

static const char *say_stratum(const Chapter *chapter, const Split *split, const SplitTest *test) {
    return test->is_interaction ? "Interaction"
           : split->within.name ? say_level(chapter, &split->within, test->stratum)
                                : "";
}

static const char *say_mean(const Chapter *chapter, SplitResult result, Quantity mean) {
    const ResultName *name = &RESULT_NAMES[result];
    return SAY(chapter, "%s%s",
               apa_number(chapter->arena, value_of(mean), name->style, name->digits), name->unit);
}

static const char *say_df(const Chapter *chapter, double df) {
    return apa_number(chapter->arena, df, NUMBER_PLAIN, fabs(df - round(df)) < 1e-9 ? 0 : 1);
}

static const LevelContrast *only_contrast(const SplitTest *test) {
    return test->contrast_count == 1 && test->contrasts->contrast.d.defined ? test->contrasts
                                                                            : NULL;
}

/* "F(2, 22.4) = 9.10", or what stands for it. */
static const char *say_statistic(const Chapter *chapter, const SplitTest *test) {
    const Anova *anova = &test->anova;
    if (anova->df1 > 0) {
        return SAY(chapter, ITALIC("F") "(%s, %s) = %s", say_df(chapter, anova->df1),
                   say_df(chapter, anova->df2),
                   apa_number(chapter->arena, anova->f, NUMBER_PLAIN, 2));
    }
    if (test->p.defined && only_contrast(test)) {
        const MeanTest *difference = &test->contrasts->contrast.difference;
        return SAY(chapter, ITALIC_T "(%s) = %s", say_df(chapter, difference->df),
                   apa_number(chapter->arena, difference->t, NUMBER_PLAIN, 2));
    }
    return test->p.defined ? "by permutation" : "not testable";
}

static bool is_shown(const Chapter *chapter, const SplitTest *test) {
    return !test->model || test->model->fit == chapter->all->models[0].fit;
}

/* ---- Sentences ---- */

/* A bare number needs its column's name. */
static const char *say_named_level(const Chapter *chapter, const SplitColumn *column,
                                   size_t index) {
    const char *level = say_level(chapter, column, index);
    bool is_number = !level[strspn(level, "0123456789.-–")];
    return is_number ? SAY(chapter, PRI_NAME " " PRI_NAME, column->name, level)
                     : SAY(chapter, PRI_NAME, level);
}

static void add_means(const Chapter *chapter, const Split *split, const SplitTest *test,
                      bool named_levels, Text *out) {
    size_t count = 0, said = 0;
    for (size_t l = 0; l < split->by.level_count; l++) {
        count += test->means[l].subjects > 0;
    }
    for (size_t l = 0; l < split->by.level_count; l++) {
        if (test->means[l].subjects) {
            prose_add_separator(out, said++, count);
            text_add(out, say_mean(chapter, test->result, test->means[l].mean));
            text_add(out, named_levels || count < split->by.level_count
                              ? SAY(chapter, " for %s", say_named_level(chapter, &split->by, l))
                              : "");
        }
    }
}

static const char *say_where(const Chapter *chapter, const Split *split, const SplitTest *test) {
    return !split->within.name || test->is_interaction ? ""
           : split->within.is_size ? SAY(chapter, " with %s", say_stratum(chapter, split, test))
                                   : SAY(chapter, " where " PRI_NAME " was " PRI_NAME,
                                         split->within.name, say_stratum(chapter, split, test));
}

static const char *say_effect(const Chapter *chapter, const Contrast *contrast) {
    return SAY(chapter, "%s" ITALIC("d") " = %s%s", contrast->paired ? "paired " : "",
               apa_number(chapter->arena, contrast->d.value, NUMBER_PLAIN, 2),
               say_interval(chapter, contrast->d, NUMBER_PLAIN, 2));
}

/* The contrasts that are reliable, if they are few enough for a sentence. */
static void narrate_contrasts(const Chapter *chapter, const Split *split, const SplitTest *test,
                              Text *out) {
    size_t reliable = 0, said = 0;
    for (size_t i = 0; i < test->contrast_count; i++) {
        reliable += is_reliable(test->contrasts[i].p_holm);
    }
    if (reliable == 0 || reliable > 3) {
        text_addf(out, " Of its %zu contrasts, %s reliable.", test->contrast_count,
                  reliable ? SAY(chapter, "%zu were", reliable) : "none was");
        return;
    }
    for (const LevelContrast *pair = test->contrasts; pair < test->contrasts + test->contrast_count;
         pair++) {
        if (is_reliable(pair->p_holm)) {
            text_addf(out, "%s %s for %s than for %s (%s, %s)", said++ ? ", and" : " It was",
                      pair->contrast.d.value > 0 ? "higher" : "lower",
                      say_named_level(chapter, &split->by, pair->first),
                      say_named_level(chapter, &split->by, pair->second),
                      say_effect(chapter, &pair->contrast),
                      apa_p(chapter->arena, pair->p_holm.value));
        }
    }
    text_add(out, ".");
}

static void narrate_test(const Chapter *chapter, const Split *split, const SplitTest *test,
                         bool leads, Text *out) {
    const char *phrase = RESULT_NAMES[test->result].phrase;
    if (test->is_interaction) {
        text_addf(out, " For %s, the effect of " PRI_NAME " depended on " PRI_NAME, phrase,
                  split->by.name, split->within.name);
    } else {
        text_addf(out, " %s differed in %s%s",
                  !leads               ? "They also"
                  : test->anova.within ? "Within subjects, the levels"
                                       : "Between subjects, the levels",
                  phrase, say_where(chapter, split, test));
    }
    if (!test->is_interaction && split->by.level_count <= MOST_PAIRED_LEVELS) {
        text_add(out, ": ");
        add_means(chapter, split, test, leads, out);
    }
    text_addf(out, ", %s, %s", say_statistic(chapter, test),
              apa_p(chapter->arena, test->p_holm.value));
    text_addf(out, "%s%s.", only_contrast(test) ? ", " : "",
              only_contrast(test) ? say_effect(chapter, &test->contrasts->contrast) : "");
    if (leads && !test->model && test->contrast_count > 1) {
        narrate_contrasts(chapter, split, test, out);
    }
}

/* The tests of the subjects, or of the first model. */
static void narrate_family(const Chapter *chapter, const Split *split, bool of_model, Text *out) {
    size_t tests = 0, reliable = 0;
    Text findings = {0};
    for (const SplitTest *test = split->tests; test < split->tests + split->test_count; test++) {
        if (is_shown(chapter, test) && (test->model != NULL) == of_model) {
            tests += test->p.defined;
            if (is_reliable(test->p_holm) && reliable++ < (of_model ? 1 : MOST_NARRATED)) {
                narrate_test(chapter, split, test, reliable == 1, &findings);
            }
        }
    }
    if (tests) {
        text_addf(out, "%sOf %s of %s by " PRI_NAME ", %s reliable after Holm’s adjustment.%s",
                  out->length ? " " : "", apa_count(chapter->arena, tests, "test"),
                  of_model ? SAY(chapter, "the %s’s fit", say_model(chapter, 0))
                           : "the subjects’ performance",
                  split->by.name,
                  reliable ? SAY(chapter, "%zu %s", reliable, reliable == 1 ? "was" : "were")
                           : "none was",
                  text_string(&findings));
    } else if (!of_model) {
        text_addf(out,
                  "Differences by " PRI_NAME
                  " could not be tested: too few subjects, or too little variation among them.",
                  split->by.name);
    }
    text_free(&findings);
}

static void narrate(const Section *section) {
    const Chapter *chapter = section->chapter;
    Text texts[2] = {0};
    for (int after = 0; after <= 1; after++) {
        narrate_family(chapter, after ? section->after : section->all, false, &texts[after]);
        narrate_family(chapter, after ? section->after : section->all, true, &texts[after]);
    }
    if (section->all->confound) {
        document_paragraph(chapter->document,
                           ITALIC("Caution.") " Each level of " PRI_NAME
                                              " occurs with only one value of " PRI_NAME
                                              ", so a difference may be due to either.",
                           section->all->by.name, section->all->confound);
    }
    write_both_ways(chapter, &texts[0], &texts[1]);
}

void summarise_split(const Chapter *chapter, Text *out) {
    const Split *split = chapter->all->splits;
    bool tested = false;
    for (size_t i = 0; split && i < split->test_count && !split->tests[i].model; i++) {
        const SplitTest *test = &split->tests[i];
        tested = tested || test->p.defined;
        if (is_reliable(test->p_holm) && !test->is_interaction) {
            text_addf(out, " Among the subjects, %s%s differed by " PRI_NAME,
                      RESULT_NAMES[test->result].phrase, say_where(chapter, split, test),
                      split->by.name);
            if (split->by.level_count <= MOST_LEVEL_COLUMNS) {
                text_add(out, ": ");
                add_means(chapter, split, test, true, out);
            }
            text_addf(out, " (%s)%s.", apa_p(chapter->arena, test->p_holm.value),
                      split->confound ? SAY(chapter, ", though it is confounded with " PRI_NAME,
                                            split->confound)
                                      : "");
            return;
        }
    }
    if (tested) {
        text_addf(out, " No result of the subjects differed reliably by " PRI_NAME ".",
                  split->by.name);
    }
}

/* ---- Tables ---- */

static Table *start_table(const Section *section, bool printed, Caption caption,
                          const Column *more) {
    const Chapter *chapter = section->chapter;
    const char *within = section->all->within.name;
    const Column columns[] = {
        {"whose", "Whose", .runs = true},
        {"result", "Result", .runs = true},
        {"within",
         within ? SAY(chapter, PRI_NAME, section->all->within.is_size ? "Size" : within) : NULL,
         .runs = true},
        {0},
    };
    Table *table = (printed ? document_table : document_data_table)(
        chapter->document,
        two_way_caption(chapter, section_name(section, caption.name), caption.title, caption.note),
        columns);
    for (; more && more->key; more++) {
        table_add_column(table, *more);
    }
    return table;
}

static void start_row(const Section *section, Table *table, const SplitTest *test) {
    if (test->model) {
        put_model(table, test->model->fit);
    } else {
        table_text(table, "Subjects");
    }
    table_text(table, "%s", RESULT_KEYS[test->result]);
    table_show_as(table, RESULT_NAMES[test->result].label);
    table_text(table, PRI_NAME, say_stratum(section->chapter, section->all, test));
}

static void put_mean(const Section *section, Table *table, size_t test, size_t level) {
    const SplitTest *all = &section->all->tests[test], *after = &section->after->tests[test];
    if (all->is_interaction) {
        table_text(table, "%s", "");
        return;
    }
    put_estimate(section->chapter, table, all->means[level].mean, after->means[level].mean);
    table_restyle(table, RESULT_NAMES[all->result].style, RESULT_NAMES[all->result].digits);
}

static const char *say_sizes(const Section *section) {
    const Split *split = section->all;
    size_t least = SIZE_MAX, most = 0;
    for (const SplitTest *test = split->tests; test < split->tests + split->test_count; test++) {
        for (size_t l = 0; !test->model && test->means && l < split->by.level_count; l++) {
            size_t subjects = test->means[l].subjects;
            least = subjects && subjects < least ? subjects : least;
            most = subjects > most ? subjects : most;
        }
    }
    return least < most ? SAY(section->chapter, "%zu to %zu subjects", least, most)
                        : apa_count(section->chapter->arena, most, "subject");
}

static const char *tests_note(const Section *section) {
    const Chapter *chapter = section->chapter;
    size_t levels = section->all->by.level_count;
    return SAY(
        chapter,
        "Each level has %s, each with one score. Means have 95%% intervals; those of times are "
        "geometric, without a session’s first move. A test within subjects leaves out those who "
        "lack a level. %sHolm’s " ITALIC_P " is adjusted over the tests of the subjects, and over "
        "those of a model%s. See also %s%s and %s.",
        say_sizes(section),
        levels == 2 ? ITALIC("d") " is for the second level minus the first. " : "",
        section->all->within.name ? ", with the interactions, which are printed only if reliable"
                                  : "",
        levels <= MOST_PAIRED_LEVELS
            ? SAY(chapter, "%s, ", see(chapter, section_name(section, "-contrasts")))
            : "",
        see(chapter, section_name(section, "-means")),
        see(chapter, section_name(section, "-scores")));
}

static void put_statistic(const Chapter *chapter, Table *table, const SplitTest *test) {
    const Anova *anova = &test->anova;
    const MeanTest *t =
        test->p.defined && only_contrast(test) ? &test->contrasts->contrast.difference : NULL;
    table_text(table, "%s", say_statistic(chapter, test));
    table_number(table, anova->df1 > 0 ? anova->f : t ? t->t : NAN);
    table_number(table, anova->df1 > 0 ? anova->df1 : NAN);
    table_number(table, anova->df1 > 0 ? anova->df2 : t ? t->df : NAN);
}

/* The printed table has the first model, and the file has all. */
static void tabulate_tests(const Section *section, bool printed) {
    const Chapter *chapter = section->chapter;
    const Split *split = section->all;
    size_t levels =
        printed && split->by.level_count <= MOST_LEVEL_COLUMNS ? split->by.level_count : 0;
    bool paired = levels == 2;
    Caption caption = {printed ? "" : "-tests",
                       SAY(chapter, "The subjects’ performance%s by " PRI_NAME,
                           chapter->rule_models == 0 ? ""
                           : printed ? SAY(chapter, " and the %s’s fit", say_model(chapter, 0))
                                     : " and the models’ fit",
                           split->by.name),
                       tests_note(section)};
    Table *table = start_table(section, printed, caption, NULL);
    for (size_t l = 0; l < levels; l++) {
        table_add_column(
            table, (Column){.key = SAY(chapter, "mean_%zu", l + 1),
                            .heading = SAY(chapter, PRI_NAME, say_level(chapter, &split->by, l))});
    }
    const Column columns[] = {{"d", paired ? ITALIC("d") : NULL, .digits = 2},
                              {"test", "Test", .numeric = true},
                              {.key = "statistic"},
                              {.key = "df1"},
                              {.key = "df2"},
                              {"p", ITALIC_P, .style = NUMBER_P},
                              {"p_holm", "Holm’s " ITALIC_P, .style = NUMBER_P}};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        table_add_column(table, columns[i]);
    }
    for (size_t i = 0; i < split->test_count; i++) {
        const SplitTest *test = &split->tests[i], *after = &section->after->tests[i];
        if (printed &&
            (!is_shown(chapter, test) || (test->is_interaction && !is_reliable(test->p_holm)))) {
            continue;
        }
        start_row(section, table, test);
        for (size_t l = 0; l < levels; l++) {
            put_mean(section, table, i, l);
        }
        table_quantity(table, only_contrast(test) ? test->contrasts->contrast.d : (Quantity){0});
        put_statistic(chapter, table, test);
        put_value(chapter, table, test->p, after->p);
        put_value(chapter, table, test->p_holm, after->p_holm);
    }
}

static const LevelContrast *same_contrast(const SplitTest *test, const LevelContrast *like) {
    static const LevelContrast NONE = {0};
    for (const LevelContrast *pair = test->contrasts; pair < test->contrasts + test->contrast_count;
         pair++) {
        if (pair->first == like->first && pair->second == like->second) {
            return pair;
        }
    }
    return &NONE;
}

static void put_contrast(const Section *section, Table *table, size_t test,
                         const LevelContrast *pair) {
    const Chapter *chapter = section->chapter;
    const SplitTest *own = &section->all->tests[test];
    const LevelContrast *after = same_contrast(&section->after->tests[test], pair);
    start_row(section, table, own);
    table_text(table, PRI_NAME, say_level(chapter, &section->all->by, pair->first));
    table_text(table, PRI_NAME, say_level(chapter, &section->all->by, pair->second));
    table_text(table, pair->contrast.paired ? "paired" : "Welch");
    table_number(table, (double)pair->contrast.first_count);
    table_number(table, (double)pair->contrast.second_count);
    put_estimate(chapter, table, pair->contrast.difference.mean, after->contrast.difference.mean);
    table_restyle(table, RESULT_NAMES[own->result].style, RESULT_NAMES[own->result].digits);
    put_estimate(chapter, table, pair->contrast.d, after->contrast.d);
    put_value(chapter, table, pair->contrast.difference.p, after->contrast.difference.p);
    put_value(chapter, table, pair->p_holm, after->p_holm);
}

static void tabulate_contrasts(const Section *section) {
    static const Column columns[] = {
        {.key = "first", .heading = "A"},
        {.key = "second", .heading = "B"},
        {.key = "test"},
        {.key = "first_subjects"},
        {.key = "second_subjects"},
        {.key = "difference", .heading = "A − B [95% CI]"},
        {"d", ITALIC("d") " [95% CI]", .digits = 2},
        {"p", ITALIC_P, .style = NUMBER_P},
        {"p_holm", "Holm’s " ITALIC_P, .style = NUMBER_P},
        {0},
    };
    const Split *split = section->all;
    size_t rows = 0;
    for (size_t i = 0; i < split->test_count; i++) {
        rows += is_shown(section->chapter, &split->tests[i]) ? split->tests[i].contrast_count : 0;
    }
    Caption caption = {
        "-contrasts",
        SAY(section->chapter, "Contrasts between the levels of " PRI_NAME, split->by.name),
        "For times the difference is the ratio A / B. Subjects who had both levels are compared "
        "with themselves, and " ITALIC(
            "d") " is then over the SD of their differences. Intervals are not adjusted. "
                 "Holm’s " ITALIC_P " is, over a result’s contrasts or, with two levels, over all "
                 "the results."};
    Table *table = start_table(section, rows <= MOST_PRINTED_ROWS, caption, columns);
    for (size_t i = 0; i < split->test_count; i++) {
        for (size_t c = 0;
             is_shown(section->chapter, &split->tests[i]) && c < split->tests[i].contrast_count;
             c++) {
            put_contrast(section, table, i, &split->tests[i].contrasts[c]);
        }
    }
}

static void tabulate_means(const Section *section) {
    static const Column columns[] = {{.key = "level", .heading = "Level"},
                                     {.key = "subjects", .heading = "Subjects"},
                                     {.key = "mean", .heading = "Mean [95% CI]"},
                                     {0}};
    const Split *split = section->all;
    Caption caption = {"-means", SAY(section->chapter, "Every mean by " PRI_NAME, split->by.name),
                       tests_note(section)};
    Table *table = start_table(section, false, caption, columns);
    for (size_t i = 0; i < split->test_count; i++) {
        for (size_t l = 0; split->tests[i].means && l < split->by.level_count; l++) {
            start_row(section, table, &split->tests[i]);
            table_text(table, PRI_NAME, say_level(section->chapter, &split->by, l));
            table_number(table, (double)split->tests[i].means[l].subjects);
            put_mean(section, table, i, l);
        }
    }
}

/* A row for each subject in each cell, from which the tests can be made again elsewhere. */
static void tabulate_scores(const Section *section) {
    const Chapter *chapter = section->chapter;
    const Split *split = section->all;
    size_t subjects = chapter->all->roster_count;
    Caption caption = {named(chapter, section_name(section, "-scores")),
                       SAY(chapter, "Each subject’s scores by " PRI_NAME, split->by.name),
                       SAY(chapter,
                           "Scores of fit are those of the %s. Times are mean natural logarithms "
                           "of seconds. Nothing is excluded.",
                           say_model(chapter, 0))};
    Table *table = document_data_table(chapter->document, caption,
                                       (Column[]){{"subject", .heading = "Subject"},
                                                  {"within", .heading = "Within"},
                                                  {"level", .heading = "Level"},
                                                  {0}});
    const SplitTest *results[SPLIT_RESULT_COUNT];
    size_t count = 0;
    for (const SplitTest *test = split->tests; test < split->tests + split->test_count; test++) {
        if (is_shown(chapter, test) && test->stratum == 0 && !test->is_interaction) {
            results[count++] = test;
            const char *key = SAY(chapter, "%s%s", result_is_time(test->result) ? "log_" : "",
                                  RESULT_KEYS[test->result]);
            table_add_column(table, (Column){key, key, .digits = 3});
        }
    }
    size_t levels = split->by.level_count, cells = split->within.level_count * levels;
    for (size_t i = 0; i < subjects * cells; i++) {
        size_t stratum = i % cells / levels, at = i % levels * subjects + i / cells;
        bool any = false;
        for (size_t r = 0; r < count; r++) {
            any = any || !isnan(results[r][stratum].scores[at]);
        }
        if (any) {
            table_text(table, PRI_NAME, chapter->all->roster[i / cells]->fit->replay->subject);
            table_text(table, PRI_NAME, say_stratum(chapter, split, &results[0][stratum]));
            table_text(table, PRI_NAME, say_level(chapter, &split->by, i % levels));
        }
        for (size_t r = 0; any && r < count; r++) {
            table_number(table, results[r][stratum].scores[at]);
        }
    }
}

/* ---- The figure ---- */

static void plot_test(const Section *section, Panel *panel, const SplitTest *test) {
    const Chapter *chapter = section->chapter;
    const Split *split = section->all;
    size_t subjects = chapter->all->roster_count, levels = split->by.level_count;
    double strata = (double)split->within.level_count,
           offset = 0.8 * (((double)test->stratum + 0.5) / strata - 0.5);
    double *x = NEW_ARRAY(double, 2 * levels * subjects), *y = x + levels * subjects;
    for (size_t l = 0; l < levels; l++) {
        for (size_t s = 0, i = l * subjects; s < subjects; s++, i++) {
            x[i] = result_is_time(test->result) ? exp(test->scores[i]) : test->scores[i];
            y[i] = (double)l + offset + spread(s) / strata;
        }
    }
    panel_add(panel, (Series){SERIES_CLOUD, "One subject", LOOK_FAINT, .count = levels * subjects,
                              .x = x, .y = y});
    free(x);
    for (size_t l = 0; l < levels; l++) {
        Series style = {.label = split->within.name ? say_stratum(chapter, split, test) : "Mean",
                        .open = test->stratum % 2,
                        .look = (int)test->stratum / 2};
        plot_estimate(panel, style, (double)l + offset, test->means[l].mean);
    }
}

static bool is_drawn(const SplitTest *test) {
    return !test->is_interaction &&
           (test->result == RESULT_SOLVED || test->result == RESULT_EXCESS ||
            test->result == RESULT_LATER_TIME);
}

static void draw(const Section *section) {
    const Chapter *chapter = section->chapter;
    const Split *split = section->all;
    const char **names = ARENA_ARRAY(chapter->arena, const char *, split->by.level_count);
    for (size_t l = 0; l < split->by.level_count; l++) {
        names[l] = say_level(chapter, &split->by, l);
    }
    int panels = 0;
    for (size_t i = 0; i < split->test_count; i++) {
        panels += is_drawn(&split->tests[i]) && split->tests[i].stratum == 0;
    }
    if (panels == 0) {
        return;
    }
    Caption caption = {named(chapter, section_name(section, "-subjects")),
                       SAY(chapter, "The subjects’ performance by " PRI_NAME, split->by.name),
                       "Markers are means over subjects, with 95% intervals."};
    Figure *figure =
        document_figure(chapter->document, caption,
                        panels > 1 ? FIGURE_TWO_COLUMNS_MM : FIGURE_ONE_COLUMN_MM, panels);
    Panel *panel = NULL;
    for (const SplitTest *test = split->tests; test < split->tests + split->test_count; test++) {
        if (is_drawn(test) && test->stratum == 0) {
            const ResultName *name = &RESULT_NAMES[test->result];
            bool is_time = result_is_time(test->result);
            panel = figure_add_panel(
                figure, NULL,
                (Axis){name->label, name->style, .log = is_time, .from_zero = !is_time},
                (Axis){.categories = names, .category_count = split->by.level_count});
        }
        if (is_drawn(test)) {
            plot_test(section, panel, test);
        }
    }
}

/* ---- The whole ---- */

static void write_split(const Section *section) {
    const Chapter *chapter = section->chapter;
    document_heading(chapter->document, 2, "By " PRI_NAME, section->all->by.name);
    narrate(section);
    tabulate_tests(section, true);
    bool to_supplement = section->index > 0;
    if (to_supplement) {
        document_begin_supplement(chapter->document);
    }
    if (section->all->by.level_count <= MOST_DRAWN_LEVELS) {
        draw(section);
    }
    if (!to_supplement) {
        document_begin_supplement(chapter->document);
    }
    if (section->all->by.level_count <= MOST_PAIRED_LEVELS) {
        tabulate_contrasts(section);
    }
    tabulate_tests(section, false);
    tabulate_means(section);
    tabulate_scores(section);
    document_end_supplement(chapter->document);
}

void write_splits(const Chapter *chapter) {
    for (size_t i = 0; i < chapter->all->split_count; i++) {
        Section section = {chapter, &chapter->all->splits[i], &chapter->after->splits[i], i};
        bool secondary = i > 0 && chapter->report->request->split.by_count == 0;
        if (secondary) {
            document_begin_supplement(chapter->document);
        }
        write_split(&section);
        if (secondary) {
            document_end_supplement(chapter->document);
        }
    }
}
