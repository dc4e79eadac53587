/* What the report's sections share. They compute no statistic: they choose, word and draw what
 * analysis/measures and analysis/curves have computed. */
#ifndef SUBTOWER_REPORT_SECTIONS_H
#define SUBTOWER_REPORT_SECTIONS_H

#include "analysis/checks/checks.h"
#include "analysis/curves/learning.h"
#include "analysis/measures/setting.h"
#include "protocols/store/store.h"
#include "report/document/document.h"
#include "report/document/folder.h"
#include "report/sections/numbers.h"
#include "report/sections/report.h"

#define PAPER_TITLE "Tower-noticing triggers strategy-change in the Tower of Hanoi: A Soar model"
#define SIMULATED_STAMP "Simulated data"

/* For tables and figures; null if neither holds. */
const char *stamp_for(bool simulated, bool stale);
#define CURVES_CITATION                                                                            \
    "Heathcote, A., Brown, S., & Mewhort, D. J. K. (2000). The power law repealed: The case for "  \
    "an exponential law of practice. " ITALIC("Psychonomic Bulletin & Review") ", " ITALIC(        \
        "7") "(2), 185–207."

typedef struct {
    const ReportRequest *request;
    Document *document;
    Arena *arena; /* the document's */
    Store *store;
    DatasetList datasets;
    int64_t stored_subjects;
    uint64_t seed;
    Fits stored;
    Fits fits; /* those reported: shallow copies, in the order asked for */
    Measures *measures;
    Learning *learning;
    cJSON *estimates; /* those stored that are not stale, the newest first */
} Report;

/* The results for one cohort. `after` is without the excluded moves; if there are none it is
 * `all`, so that code can always read both. */
typedef struct {
    const Report *report;
    Document *document;
    Arena *arena;
    const Cohort *all, *after;
    const char *suffix; /* keeps the names of tables apart if there are several cohorts */
    size_t rule_models; /* they come first among the cohort's models; baselines follow */
    size_t example;     /* an index into the first model's subjects */
    Task *task;
    const TaskInfo *info;
    const char *stamp, *credit;
    StudyTerms terms;
    CohortChecks checks;
} Chapter;

void write_summary(const Chapter *chapter);
void write_method(const Report *report, const Chapter *chapters);
void write_performance(const Chapter *chapter);
void write_splits(const Chapter *chapter);
void write_moves(const Chapter *chapter);
void write_times(const Chapter *chapter);
void write_cycles(const Chapter *chapter);
void write_checks(const Chapter *chapter);
void write_conditions(const Chapter *chapter);
void write_example(const Chapter *chapter);
void write_subjects(const Chapter *chapter);
void write_estimates(const Chapter *chapter);
bool write_think_aloud(const Chapter *chapter, Text *notices, Error *error);
void write_estimation(const Report *report);
void write_provenance(const Report *report);
void write_references(const Report *report);

/* Sentences for the summary, each after a space. */
void summarise_checks(const Chapter *chapter, Text *out);
void summarise_split(const Chapter *chapter, Text *out);

/* The measures must last until the document is exported. */
void results_add_measures(Document *document, const Measures *measures);

/* The subject asked for or, failing that, the one whom the first model fits at the median. */
size_t choose_example(const Chapter *chapter);

/* Tabulates the first model's fit to each trial of the example subject. */
void tabulate_example(const Chapter *chapter, const char *title);

/* Draws the commonest starts and goals. */
void draw_problems(const Chapter *chapter);

/* Plots time against cycles for each rule model. */
void draw_scatter(const Chapter *chapter);

/* Whether the task is three-peg Hanoi with few enough disks to draw all its states. */
bool has_state_graph(const Chapter *chapter);
void draw_state_graphs(const Chapter *chapter, const char *subject);

/* Stores up to `most` of the example subject's trials that have moves, evenly spaced from the
 * first to the last, and returns how many. */
size_t choose_trials(const Chapter *chapter, size_t most, const TrialMeasures **chosen);

/* ---- wording.c ---- */

#define CHAPTER_HAS_EXCLUSIONS(chapter) ((chapter)->after != (chapter)->all)

/* The same member of both versions of the cohort, as two arguments. */
#define BOTH(chapter, member) (chapter)->all->member, (chapter)->after->member

/* Formats into the chapter's arena. */
#define SAY(chapter, ...) arena_format((chapter)->arena, __VA_ARGS__)

/* The table's or figure's name within the chapter, and a reference to it. */
const char *named(const Chapter *chapter, const char *name);
const char *see(const Chapter *chapter, const char *name);

/* A caption whose note also explains the values in parentheses, if there are any. */
Caption two_way_caption(const Chapter *chapter, const char *name, const char *title,
                        const char *note);

/* Each adds a cell, with the second value in parentheses if the chapter has exclusions. */
void put_number(const Chapter *chapter, Table *table, double all, double after);
void put_value(const Chapter *chapter, Table *table, Quantity all, Quantity after);
void put_estimate(const Chapter *chapter, Table *table, Quantity all, Quantity after);
void put_correlation(const Chapter *chapter, Table *table, Correlation all, Correlation after);

/* Adds a cell that prints the model's display name, and keeps its label as data. */
void put_model(Table *table, const Fit *fit);

/* The same, marked if its scores are in-sample or cross-validated; and the note on those marks. */
void put_marked_model(const Chapter *chapter, Table *table, size_t index);
const char *say_marks(const Chapter *chapter);

/* Writes a paragraph from the whole cohort, and again after exclusions that change it. */
typedef void (*Narrator)(const Chapter *chapter, const Cohort *cohort, Text *out);
void narrate_both_ways(const Chapter *chapter, Narrator narrate);

/* The same from the two texts, which it frees. */
void write_both_ways(const Chapter *chapter, Text *all, Text *after);

/* What a reader must be told before trusting a cohort's figures. The caller frees the array. */
typedef ARRAY(const char *) Sentences;
Sentences cohort_cautions(const Cohort *cohort, Arena *arena);

/* A noun phrase: "moves slower than 60000 ms". */
const char *say_exclusion(const Exclusion *exclusion, Arena *arena);

/* Adds the sentences as one paragraph, if there are any. */
void write_cautions(Document *document, const char *const *cautions, size_t count);

const char *say_count(const Chapter *chapter, double count);
const char *say_percent(const Chapter *chapter, Quantity proportion);
const char *say_r(const Chapter *chapter, Quantity r);
const char *say_bits(const Chapter *chapter, Quantity bits);
const char *say_name(const Chapter *chapter, size_t index);
const char *say_model(const Chapter *chapter, size_t index);
const char *say_condition(const char *condition);

/* ", 95% CI [.33, .79]", or nothing if there is no interval. */
const char *say_interval(const Chapter *chapter, Quantity quantity, NumberStyle style, int digits);

/* "r(29) = .61, 95% CI [.33, .79], p < .001", or why there is none. */
const char *say_correlation(const Chapter *chapter, Correlation correlation);

/* The same for a group's pooled correlation, or with one subject for that subject's. */
const char *say_pooled(const Chapter *chapter, const GroupMeasures *group, TimeCorrelation which);

/* How the cohort's intervals were made, as a sentence. */
const char *say_interval_method(const Chapter *chapter);

/* Every verdict comes from here, and so from the p that is printed beside it. `words` are for a
 * reliable effect below zero, for none, and for one above. */
bool is_reliable(Quantity p);
const char *say_verdict(const char *const words[3], Quantity p, double effect);

/* Higher is better; NAN if the model has no such score. */
typedef double (*Merit)(const ModelMeasures *model);
double merit_of_bits(const ModelMeasures *model);
double merit_of_moves(const ModelMeasures *model);
double merit_of_times(const ModelMeasures *model);

/* The index of the best model from `first` up to `end`; `first` if none has the merit. */
size_t best_model(const Cohort *cohort, Merit merit, size_t first, size_t end);

/* Null if the two models have no move in common. */
const Comparison *find_comparison(const Cohort *cohort, size_t first, size_t second);

/* A model keeps its look in every figure; look 0 is the subjects'. */
enum { FIRST_MODEL_LOOK = 1 };
int model_look(const Fits *fits, const char *label);

/* Marks estimates with their intervals along a row of a panel whose y axis has categories. */
void plot_estimate(Panel *panel, Series style, double row, Quantity estimate);

/* An offset within a quarter of a row, which keeps the dots of consecutive subjects apart. */
double spread(size_t index);

#endif
