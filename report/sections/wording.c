#include "report/sections/sections.h"

#include <string.h>

const char *named(const Chapter *chapter, const char *name) {
    return SAY(chapter, "%s%s", name, chapter->suffix);
}

const char *see(const Chapter *chapter, const char *name) {
    return SAY(chapter, SEE("%s"), named(chapter, name));
}

static const char *say_excluded(const Chapter *chapter) {
    size_t count = chapter->after->excluded_count;
    return count == 1 ? "excluded move" : apa_count(chapter->arena, count, "excluded move");
}

Caption two_way_caption(const Chapter *chapter, const char *name, const char *title,
                        const char *note) {
    if (CHAPTER_HAS_EXCLUSIONS(chapter)) {
        note = SAY(chapter,
                   "%s Where the %s make%s a difference, the value without is in parentheses; "
                   "intervals are for all moves.",
                   note, say_excluded(chapter), chapter->after->excluded_count == 1 ? "s" : "");
    }
    return (Caption){named(chapter, name), title, note};
}

static void put_aside(const Chapter *chapter, Table *table, double after) {
    if (CHAPTER_HAS_EXCLUSIONS(chapter)) {
        table_aside(table, after);
    }
}

void put_number(const Chapter *chapter, Table *table, double all, double after) {
    table_number(table, all);
    put_aside(chapter, table, after);
}

void put_value(const Chapter *chapter, Table *table, Quantity all, Quantity after) {
    put_number(chapter, table, value_of(all), value_of(after));
}

void put_estimate(const Chapter *chapter, Table *table, Quantity all, Quantity after) {
    table_quantity(table, all);
    put_aside(chapter, table, value_of(after));
}

void put_correlation(const Chapter *chapter, Table *table, Correlation all, Correlation after) {
    put_estimate(chapter, table, r_of(all), r_of(after));
}

void put_model(Table *table, const Fit *fit) {
    table_text(table, PRI_NAME, fit->label);
    table_show_as(table, arena_format(&table->arena, PRI_NAME, fit->display_name));
}

void put_marked_model(const Chapter *chapter, Table *table, size_t index) {
    const ModelMeasures *model = &chapter->all->models[index];
    put_model(table, model->fit);
    if (model->in_sample || model->fit->cross_validated) {
        table_show_as(table, SAY(chapter, "%s" SUPERSCRIPT("%s"), say_name(chapter, index),
                                 model->in_sample ? "a" : "b"));
    }
}

const char *say_marks(const Chapter *chapter) {
    bool in_sample = false, cross_validated = false;
    for (size_t i = 0; i < chapter->all->model_count; i++) {
        in_sample = in_sample || chapter->all->models[i].in_sample;
        cross_validated = cross_validated || chapter->all->models[i].fit->cross_validated;
    }
    return SAY(
        chapter, "%s%s",
        in_sample ? " " SUPERSCRIPT("a") "In-sample: estimated on some or all of these subjects."
                  : "",
        cross_validated
            ? " " SUPERSCRIPT("b") "Cross-validated: each subject is predicted from the others."
            : "");
}

void write_both_ways(const Chapter *chapter, Text *all, Text *after) {
    if (all->length) {
        document_paragraph(chapter->document, "%s", text_string(all));
    }
    if (after->length && strcmp(text_string(all), text_string(after)) != 0) {
        document_paragraph(chapter->document, ITALIC("Without the %s.") " %s",
                           say_excluded(chapter), text_string(after));
    }
    text_free(all);
    text_free(after);
}

void narrate_both_ways(const Chapter *chapter, Narrator narrate) {
    Text all = {0}, after = {0};
    narrate(chapter, chapter->all, &all);
    narrate(chapter, chapter->after, &after);
    write_both_ways(chapter, &all, &after);
}

void write_cautions(Document *document, const char *const *cautions, size_t count) {
    Text text = {0};
    for (size_t i = 0; i < count; i++) {
        text_addf(&text, " %s", cautions[i]);
    }
    if (count > 0) {
        document_paragraph(document, ITALIC("Caution.") "%s", text_string(&text));
    }
    text_free(&text);
}

const char *say_count(const Chapter *chapter, double count) {
    return apa_number(chapter->arena, count, NUMBER_PLAIN, 0);
}

const char *say_percent(const Chapter *chapter, Quantity proportion) {
    return SAY(chapter, "%s%%",
               apa_number(chapter->arena, value_of(proportion), NUMBER_PERCENT, 1));
}

const char *say_r(const Chapter *chapter, Quantity r) {
    return apa_number(chapter->arena, value_of(r), NUMBER_BOUNDED, 2);
}

const char *say_bits(const Chapter *chapter, Quantity bits) {
    return apa_number(chapter->arena, value_of(bits), NUMBER_PLAIN, 3);
}

const char *say_name(const Chapter *chapter, size_t index) {
    return SAY(chapter, PRI_NAME, chapter->all->models[index].fit->display_name);
}

const char *say_model(const Chapter *chapter, size_t index) {
    return SAY(chapter, "%s %s", say_name(chapter, index),
               chapter->all->models[index].fit->baseline ? "baseline" : "model");
}

const char *say_condition(const char *condition) {
    return *condition ? condition : "(none)";
}

const char *say_interval(const Chapter *chapter, Quantity quantity, NumberStyle style, int digits) {
    return isnan(low_of(quantity)) ? ""
                                   : SAY(chapter, ", 95%% CI %s",
                                         apa_interval(chapter->arena, low_of(quantity),
                                                      high_of(quantity), style, digits));
}

const char *say_correlation(const Chapter *chapter, Correlation correlation) {
    if (!correlation.defined) {
        return SAY(chapter, "undefined (%s)", correlation.why);
    }
    Quantity r = r_of(correlation);
    return apa_correlation(chapter->arena, r.value, (double)correlation.df, low_of(r), high_of(r),
                           correlation.p);
}

const char *say_pooled(const Chapter *chapter, const GroupMeasures *group, TimeCorrelation which) {
    const Pooled *pooled = &group->times->subjects[which];
    if (group->subject_count == 1) {
        return say_correlation(chapter, group->times->together.correlations[which]);
    }
    if (!pooled->r.defined) {
        return SAY(chapter, "undefined (%s)", pooled->r.why);
    }
    return apa_correlation(chapter->arena, pooled->r.value, NAN, low_of(pooled->r),
                           high_of(pooled->r), value_of(pooled->p));
}

const char *say_interval_method(const Chapter *chapter) {
    return chapter->all->subject_count == 1 ? "Intervals are 95% and take moves as independent."
           : chapter->report->measures->bootstrap.resamples
               ? "Intervals are 95% and take the subject as the unit."
               : "Intervals are 95%; those that need resampling were not made.";
}

bool is_reliable(Quantity p) {
    return p.defined && p.value < 2 * TAIL_95;
}

const char *say_verdict(const char *const words[3], Quantity p, double effect) {
    return words[!is_reliable(p) ? 1 : effect < 0 ? 0 : 2];
}

double merit_of_bits(const ModelMeasures *model) {
    return -value_of(model->study.moves.bits_with_errors);
}

double merit_of_moves(const ModelMeasures *model) {
    return value_of(model->study.moves.traced);
}

double merit_of_times(const ModelMeasures *model) {
    return model->study.times ? value_of(model->study.times->subjects[TIME_PREDICTED].r) : NAN;
}

size_t best_model(const Cohort *cohort, Merit merit, size_t first, size_t end) {
    size_t best = first;
    double highest = -INFINITY;
    for (size_t i = first; i < end; i++) {
        if (merit(&cohort->models[i]) > highest) {
            highest = merit(&cohort->models[i]);
            best = i;
        }
    }
    return best;
}

int model_look(const Fits *fits, const char *label) {
    for (size_t i = 0; i < fits->count; i++) {
        if (strcmp(fits->items[i].label, label) == 0) {
            return FIRST_MODEL_LOOK + (int)(i % (LOOK_COUNT - 1));
        }
    }
    return 0;
}

void plot_estimate(Panel *panel, Series style, double row, Quantity estimate) {
    double value = value_of(estimate), low = low_of(estimate), high = high_of(estimate);
    if (estimate.defined) {
        panel_add(panel, (Series){SERIES_POINTS, style.label, style.look, style.open, 1, &value,
                                  &row, &low, &high, NULL});
    }
}

double spread(size_t index) {
    const double golden_ratio = 1.6180339887;
    return 0.5 * (fmod((double)index * golden_ratio, 1) - 0.5);
}

const Comparison *find_comparison(const Cohort *cohort, size_t first, size_t second) {
    for (size_t i = 0; i < cohort->comparison_count; i++) {
        const Comparison *pair = &cohort->comparisons[i];
        if (pair->first == first && pair->second == second && pair->difference.defined) {
            return pair;
        }
    }
    return NULL;
}

const char *say_exclusion(const Exclusion *exclusion, Arena *arena) {
    switch (exclusion->kind) {
    case EXCLUDE_FIRST_MOVE:
        return "the first move of each trial";
    case EXCLUDE_UNSOLVED:
        return "unsolved trials";
    case EXCLUDE_SLOWER:
        return arena_format(arena, "moves slower than %.10g ms", exclusion->limit);
    case EXCLUDE_FASTER:
        return arena_format(arena, "moves faster than %.10g ms", exclusion->limit);
    case EXCLUDE_OUTLYING:
        return arena_format(arena,
                            "moves whose log time is more than %g SD from the subject's mean",
                            exclusion->limit);
    default:
        return exclusion->named;
    }
}
