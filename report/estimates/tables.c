#include "report/estimates/wording.h"

#include "base/json_file.h"
#include "report/document/text/prose.h"

#include <math.h>
#include <string.h>

enum { DIGITS = 3 };

const char *member_text(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(json_file_member(object, key));
    return text ? text : "";
}

double member_number(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(json_file_member(object, key));
}

const char *unknown_label(Arena *arena, const cJSON *unknown) {
    const char *group = member_text(unknown, "group");
    return *group ? arena_format(arena, "%s (%s)", member_text(unknown, "name"), group)
                  : member_text(unknown, "name");
}

static bool has_level(const cJSON *estimate, const char *level) {
    return strcmp(member_text(estimate, "level"), level) == 0;
}

void estimate_add_summary(const cJSON *estimate, Text *out) {
    Arena arena = {0};
    const char *of = member_text(estimate, "of");
    double people = member_number(estimate, "people");
    text_addf(out, "the %s of %s %s%s (%s), %s", strcmp(of, "both") == 0 ? "moves and times" : of,
              apa_number(&arena, people, NUMBER_PLAIN, 0),
              cJSON_IsTrue(json_file_member(estimate, "simulated")) ? "simulated " : "",
              people == 1 ? "person" : "people",
              apa_count(&arena, (size_t)member_number(estimate, "moves"), "move"),
              has_level(estimate, "group")     ? "one set of values"
              : has_level(estimate, "subject") ? "each person alone"
                                               : "people drawn from a population");
    if (*member_text(estimate, "by")) {
        text_addf(out, " for each " PRI_NAME, member_text(estimate, "by"));
    }
    arena_free(&arena);
}

static double bound_of(const cJSON *item, int side) {
    return cJSON_GetNumberValue(cJSON_GetArrayItem(json_file_member(item, "ci95"), side));
}

static void put_value(Table *table, const cJSON *item) {
    const cJSON *value = json_file_member(item, "value");
    if (cJSON_IsString(value) || cJSON_IsBool(value)) {
        table_text(table, "%s",
                   cJSON_IsString(value) ? value->valuestring
                   : cJSON_IsTrue(value) ? "true"
                                         : "false");
        return;
    }
    table_estimate(table, cJSON_GetNumberValue(value), bound_of(item, 0), bound_of(item, 1));
    if (strcmp(member_text(item, "found_by"), "discrete") == 0) {
        table_restyle(table, NUMBER_PLAIN, 0);
    }
}

static void put_parameter(Table *table, const cJSON *item) {
    table_text(table, "%s", member_text(item, "name"));
    table_text(table, PRI_NAME, member_text(item, "group"));
    put_value(table, item);
    put_value(table, json_file_member(item, "spread"));
    table_text(table, "%s", json_file_member(item, "spread") ? member_text(item, "scale") : "");
}

Table *estimate_parameter_table(const cJSON *estimate) {
    bool population = has_level(estimate, "hierarchical");
    const char *heading = has_level(estimate, "group") ? "Estimate [95% CI]"
                          : population                 ? "Median person [95% CI]"
                                                       : "Median [95% CI]";
    Table *table = table_new((const Column[]){
        {.key = "parameter", .heading = "Parameter", .runs = true},
        {.key = "group", .heading = *member_text(estimate, "by") ? "Group" : NULL},
        {"value", heading, NUMBER_SIGNIFICANT, DIGITS, .numeric = true},
        {"spread", population ? "SD over people [95% CI]" : NULL, NUMBER_SIGNIFICANT, .digits = 2},
        {.key = "scale", .heading = population ? "On the scale" : NULL},
        {0}});
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_file_member(estimate, "parameters")) {
        put_parameter(table, item);
    }
    if (json_file_member(estimate, "log_time_sd")) {
        put_parameter(table, json_file_member(estimate, "log_time_sd"));
    }
    return table;
}

/* A difference of logarithms is told as a ratio, and one of logits as an odds ratio. */
Table *estimate_difference_table(const cJSON *estimate) {
    Table *table = table_new(
        (const Column[]){{.key = "parameter", .heading = "Parameter", .runs = true},
                         {.key = "group", .heading = "Group"},
                         {.key = "against", .heading = "Against"},
                         {.key = "measure", .heading = "As a"},
                         {"effect", "Effect [95% CI]", NUMBER_SIGNIFICANT, .digits = DIGITS},
                         {"t", ITALIC_T, .digits = 2},
                         {"df", ITALIC("df"), .digits = 1},
                         {"p_holm", "Holm’s " ITALIC_P, .style = NUMBER_P},
                         {0}});
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_file_member(estimate, "differences")) {
        const char *scale = member_text(item, "scale");
        bool linear = strcmp(scale, "linear") == 0;
        double effects[] = {member_number(item, "difference"), bound_of(item, 0),
                            bound_of(item, 1)};
        for (size_t i = 0; !linear && i < COUNT_OF(effects); i++) {
            effects[i] = exp(effects[i]);
        }
        table_text(table, "%s", member_text(item, "name"));
        table_text(table, PRI_NAME, member_text(item, "group"));
        table_text(table, PRI_NAME, member_text(item, "against"));
        table_text(table, "%s",
                   isnan(effects[0])           ? "untestable"
                   : linear                    ? "difference"
                   : strcmp(scale, "log") == 0 ? "ratio"
                                               : "odds ratio");
        table_estimate(table, effects[0], effects[1], effects[2]);
        table_number(table, member_number(item, "t"));
        table_number(table, member_number(item, "df"));
        table_number(table, member_number(item, "p_holm"));
    }
    return table;
}

Table *estimate_subject_table(const cJSON *estimate) {
    Table *table = table_new((const Column[]){
        {.key = "subject", .heading = "Subject", .runs = true},
        {.key = "parameter", .heading = "Parameter"},
        {"value", "Estimate [95% CI]", NUMBER_SIGNIFICANT, DIGITS, .numeric = true},
        {0}});
    const cJSON *subject = NULL;
    cJSON_ArrayForEach(subject, json_file_member(estimate, "subjects")) {
        const cJSON *item = NULL;
        cJSON_ArrayForEach(item, json_file_member(subject, "parameters")) {
            table_text(table, PRI_NAME, member_text(subject, "subject"));
            table_text(table, "%s", unknown_label(&table->arena, item));
            put_value(table, item);
        }
    }
    return table;
}

static void put_scores(Table *table, const cJSON *estimate, const cJSON *scores, const char *whom) {
    static const char *const KEYS[] = {
        "bits_per_move",  "correspondence", "log_r", "log_r_later_moves",
        "log_likelihood", "free_values",    "aic",   "bic"};
    if (scores) {
        table_text(table, PRI_NAME, member_text(estimate, "name"));
        table_text(table, "%s", whom);
        for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
            table_number(table, member_number(scores, KEYS[i]));
        }
    }
}

Table *estimates_score_table(const cJSON *estimates) {
    bool timed = strcmp(member_text(estimates->child, "of"), "moves") != 0;
    Table *table = table_new((const Column[]){
        {.key = "model", .heading = "Model", .runs = true},
        {.key = "scored_on", .heading = "Scored on"},
        {"bits_per_move", "Bits a move", .digits = 3},
        {"correspondence", "Moves %", NUMBER_PERCENT, .digits = 1},
        {"log_r", timed ? "Log time " ITALIC_R : NULL, NUMBER_BOUNDED, .digits = 2},
        {"log_r_later_moves", timed ? "Later moves" : NULL, NUMBER_BOUNDED, .digits = 2},
        {"log_likelihood", "Log " ITALIC("L"), .digits = 1},
        {"free_values", ITALIC("k"), .digits = 0},
        {"aic", "AIC", .digits = 1},
        {"bic", "BIC", .digits = 1},
        {0}});
    const cJSON *estimate = NULL;
    cJSON_ArrayForEach(estimate, estimates) {
        put_scores(table, estimate, estimate, "in-sample");
        put_scores(table, estimate, json_file_member(estimate, "held_out"), "held-out");
        put_scores(table, estimate, json_file_member(estimate, "test"), "test store");
    }
    return table;
}

Table *comparison_selection_table(const cJSON *comparison) {
    Table *table = table_new((const Column[]){
        {.key = "model", .heading = "Model"},
        {"frequency", "Share of people %", NUMBER_PERCENT, .digits = 0},
        {"protected_exceedance", "Protected exceedance", NUMBER_BOUNDED, .digits = 3},
        {0}});
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_file_member(comparison, "models")) {
        table_text(table, PRI_NAME, member_text(item, "name"));
        table_number(table, member_number(item, "frequency"));
        table_number(table, member_number(item, "protected_exceedance"));
    }
    return table;
}

Table *comparison_pair_table(const cJSON *comparison) {
    Table *table = table_new(
        (const Column[]){{.key = "better", .heading = "Model", .runs = true},
                         {.key = "worse", .heading = "Over"},
                         {"bits_per_move", "Gain, bits a move [95% CI]", .digits = 3},
                         {.key = "people", .heading = "People better:worse", .numeric = true},
                         {"t", ITALIC_T, .digits = 2},
                         {"df", ITALIC("df"), .digits = 0},
                         {"p_holm", "Holm’s " ITALIC_P, .style = NUMBER_P},
                         {0}});
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_file_member(comparison, "pairs")) {
        table_text(table, PRI_NAME, member_text(item, "better"));
        table_text(table, PRI_NAME, member_text(item, "worse"));
        table_estimate(table, member_number(item, "bits_per_move"), bound_of(item, 0),
                       bound_of(item, 1));
        table_text(table, "%.0f:%.0f", member_number(item, "people_better"),
                   member_number(item, "people_worse"));
        table_number(table, member_number(item, "t"));
        table_number(table, member_number(item, "df"));
        table_number(table, member_number(item, "p_holm"));
    }
    return table;
}

/* ---- On a terminal ---- */

static void write_line(const char *prose, FILE *out) {
    Text plain = {0};
    prose_add_plain(&plain, prose);
    fprintf(out, "%s\n", text_string(&plain));
    text_free(&plain);
}

static void write_table(const char *title, Table *table, FILE *out) {
    if (table_row_count(table) > 0) {
        if (title) {
            write_line(title, out);
        }
        table_write_plain(table, out);
        fputc('\n', out);
    }
    table_free(table);
}

static void write_estimate(const cJSON *estimate, FILE *out) {
    Text title = {0};
    text_addf(&title, PRI_NAME ": ", member_text(estimate, "name"));
    estimate_add_summary(estimate, &title);
    text_add(&title, cJSON_GetArraySize(json_file_member(estimate, "parameters"))
                         ? ""
                         : "; nothing is free");
    write_line(title.bytes, out);
    text_free(&title);
    fputc('\n', out);
    write_table(NULL, estimate_subject_table(estimate), out);
    write_table(NULL, estimate_parameter_table(estimate), out);
    write_table(NULL, estimate_difference_table(estimate), out);
    const cJSON *warning = NULL;
    cJSON_ArrayForEach(warning, json_file_member(estimate, "warnings")) {
        fputs("Note: ", out);
        write_line(warning->valuestring, out);
        fputs(warning->next ? "" : "\n", out);
    }
}

void estimates_write_text(const cJSON *results, FILE *out) {
    const cJSON *comparison = json_file_member(results, "comparison");
    const cJSON *estimate = NULL;
    cJSON_ArrayForEach(estimate, json_file_member(results, "models")) {
        write_estimate(estimate, out);
    }
    write_table(NULL, estimates_score_table(json_file_member(results, "models")), out);
    write_table("Likelihood on unseen people, paired:", comparison_pair_table(comparison), out);
    bool in_sample = strcmp(member_text(comparison, "basis"), "bic") == 0;
    write_table(in_sample ? "Random-effects selection, by each person's BIC (--folds would test on "
                            "unseen people):"
                          : "Random-effects selection, by each unseen person's likelihood:",
                comparison_selection_table(comparison), out);
}
