/* The tables of a mixed model. */
#include "report/curves/wording.h"

#include "report/document/text/prose.h"

static void add_estimate(Table *table, Quantity quantity) {
    bool bounded = quantity.defined && quantity.ci95.defined;
    table_estimate(table, quantity.defined ? quantity.value : NAN,
                   bounded ? quantity.ci95.low : NAN, bounded ? quantity.ci95.high : NAN);
}

static void add_columns(Table *table, const Column *columns) {
    table_add_column(table, (Column){"form", "Form", .runs = true});
    for (; columns->key; columns++) {
        table_add_column(table, *columns);
    }
}

static void fill_centres(Table *table, const Hierarchy *hierarchy, const char *by) {
    add_columns(table, (const Column[]){{"group", .heading = *by ? by : NULL},
                                        {"subjects", .heading = "Subjects"},
                                        {"a", ITALIC("a"), NUMBER_SIGNIFICANT, .digits = 4},
                                        {"b", ITALIC("b"), NUMBER_SIGNIFICANT, .digits = 4},
                                        {"c", ITALIC("c"), NUMBER_SIGNIFICANT, .digits = 3},
                                        {0}});
    for (const MixedFit *fit = hierarchy->fits; fit < hierarchy->fits + SIMPLE_FORM_COUNT; fit++) {
        for (size_t c = 0; !fit->why && c < hierarchy->condition_count; c++) {
            table_text(table, "%s", FORM_WORDS[fit->form].label);
            table_text(table, PRI_NAME, hierarchy->conditions[c]->key.group);
            table_number(table, (double)hierarchy->conditions[c]->subject_count);
            for (size_t p = 0; p <= CURVE_C; p++) {
                add_estimate(table, fit->centres[c].parameters[p].estimate);
            }
        }
    }
}

static void fill_spread(Table *table, const Hierarchy *hierarchy, const char *by) {
    (void)by;
    add_columns(table, (const Column[]){
                           {"sd_start", "SD of start", NUMBER_SIGNIFICANT, .digits = 3},
                           {"sd_rate", "SD of rate", NUMBER_SIGNIFICANT, .digits = 3},
                           {"sd_asymptote", "SD of asymptote", NUMBER_SIGNIFICANT, .digits = 3},
                           {"residual_sd", "Residual SD", NUMBER_SIGNIFICANT, .digits = 3},
                           {"log_likelihood", "Log likelihood", NUMBER_PLAIN, .digits = 2},
                           {"aicc", "AICc", NUMBER_PLAIN, .digits = 2},
                           {0}});
    for (const MixedFit *fit = hierarchy->fits; fit < hierarchy->fits + SIMPLE_FORM_COUNT; fit++) {
        if (!fit->why) {
            table_text(table, "%s", FORM_WORDS[fit->form].label);
            for (size_t trait = 0; trait < TRAIT_COUNT; trait++) {
                table_number(table, fit->sd[trait]);
            }
            table_number(table, fit->residual_sd);
            table_number(table, fit->log_likelihood);
            table_number(table, fit->aicc);
        }
    }
}

bool effect_is_ratio(const Hierarchy *hierarchy, const MixedEffect *effect) {
    return effect->trait == TRAIT_RATE || hierarchy->conditions[0]->key.noise != NOISE_NORMAL;
}

Quantity effect_size(const Hierarchy *hierarchy, const MixedEffect *effect) {
    Quantity size = effect->difference;
    if (size.defined && effect_is_ratio(hierarchy, effect)) {
        size = quantity_of(exp(size.value));
        size.ci95 = effect->difference.ci95.defined ? interval_of(exp(effect->difference.ci95.low),
                                                                  exp(effect->difference.ci95.high))
                                                    : effect->difference.ci95;
    }
    return size;
}

static void fill_effects(Table *table, const Hierarchy *hierarchy, const char *by) {
    (void)by;
    add_columns(table, (const Column[]){{"parameter", "Effect on", .runs = true},
                                        {"comparison", .heading = "Comparison"},
                                        {"estimate", "Estimate", NUMBER_SIGNIFICANT, .digits = 3},
                                        {"t", ITALIC_T, NUMBER_PLAIN, .digits = 2},
                                        {"df", .heading = ITALIC("df")},
                                        {"adjusted_p", ITALIC_P, .style = NUMBER_P},
                                        {0}});
    bool binomial = hierarchy->conditions[0]->key.noise == NOISE_BINOMIAL;
    for (const MixedFit *fit = hierarchy->fits; fit < hierarchy->fits + SIMPLE_FORM_COUNT; fit++) {
        for (size_t i = 0; i < fit->effect_count; i++) {
            const MixedEffect *effect = &fit->effects[i];
            table_text(table, "%s", FORM_WORDS[fit->form].label);
            table_text(table, "%s%s", TRAIT_NAMES[effect->trait],
                       binomial && effect->trait != TRAIT_RATE ? " (odds)" : "");
            table_text(table, PRI_NAME " %s " PRI_NAME,
                       hierarchy->conditions[effect->condition]->key.group,
                       effect_is_ratio(hierarchy, effect) ? "over" : "less",
                       hierarchy->conditions[effect->reference]->key.group);
            add_estimate(table, effect_size(hierarchy, effect));
            table_number(table, effect->t);
            table_number(table, fit->df);
            table_number(table, effect->adjusted_p.defined ? effect->adjusted_p.value : NAN);
        }
    }
}

const HierarchyTable HIERARCHY_TABLES[HIERARCHY_TABLE_COUNT] = {
    {"population-curves", "The population’s learning curves",
     "The curve of the median subject, with 95% intervals.", fill_centres, false},
    {"population-spread", "Differences between subjects",
     "The rate’s SD is that of its logarithm. The others are in the values’ own unit, of "
     "logarithms or of log odds, as the noise is normal, log-normal or binomial.",
     fill_spread, false},
    {"condition-effects", "Effects of condition on the learning curves",
     "Ratios and differences with 95% intervals. Each " ITALIC_P
     " is adjusted by Holm’s method over the comparisons of its parameter.",
     fill_effects, true},
};
