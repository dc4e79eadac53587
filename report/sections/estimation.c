/* What `subtower estimate` has stored: the models' own parameters, and how well they predict people
 * who had no part in them. The main text has every score, and the newest estimate if it is short.
 */
#include "base/json_file.h"
#include "report/estimates/wording.h"
#include "report/sections/sections.h"

#include <string.h>

enum { MOST_ROWS_IN_MAIN_TEXT = 10 };

/* A model can have several estimates, so they are numbered. */
static const char *say_estimate(const Report *report, const cJSON *estimate, int number) {
    const char *name = member_text(estimate, "name");
    for (size_t i = 0; i < report->fits.count; i++) {
        if (strcmp(report->fits.items[i].label, name) == 0) {
            name = report->fits.items[i].display_name;
            break;
        }
    }
    return cJSON_GetArraySize(report->estimates) > 1
               ? arena_format(report->arena, "%s (estimate %d)", name, number)
               : name;
}

static void tabulate_scores(const Report *report) {
    cJSON *named = cJSON_Duplicate(report->estimates, true);
    int number = 1;
    for (cJSON *estimate = named->child; estimate; estimate = estimate->next) {
        cJSON_ReplaceItemInObject(estimate, "name",
                                  cJSON_CreateString(say_estimate(report, estimate, number++)));
    }
    Caption caption = {"estimated-scores",
                       "How well each model fitted the subjects once its parameters were estimated",
                       "Bits allow no errors but the model’s own. Held-out subjects, and those of "
                       "a test store, had no part in the values that predict them. Likelihoods "
                       "compare only between estimates from the same data."};
    document_take_table(report->document, caption, estimates_score_table(named), true);
    cJSON_Delete(named);
}

static void add_table(const Report *report, const char *name, const char *title, Table *table,
                      bool printed) {
    if (table_row_count(table)) {
        document_take_table(report->document, (Caption){name, title, NULL}, table, printed);
    } else {
        table_free(table);
    }
}

static void write_estimate(const Report *report, cJSON *estimate, int number) {
    Arena *arena = report->arena;
    const char *who = say_estimate(report, estimate, number);
    const char *name = arena_format(arena, "estimate-%d", number);
    Text text = {0};
    estimate_add_summary(estimate, &text);
    if (cJSON_GetArraySize(json_file_member(estimate, "parameters"))) {
        text_addf(&text, " (" SEE("%s") ")", name);
    }
    text_add(&text, ".");
    estimate_add_warnings(estimate);
    const cJSON *warning = NULL;
    cJSON_ArrayForEach(warning, json_file_member(estimate, "warnings")) {
        text_addf(&text, " %s", warning->valuestring);
    }
    document_paragraph(report->document, "The parameters of " PRI_NAME " were estimated from %s",
                       who, text_string(&text));
    text_free(&text);
    add_table(report, name, arena_format(arena, "Parameters of " PRI_NAME, who),
              estimate_parameter_table(estimate), true);
    add_table(report, arena_format(arena, "%s-differences", name),
              arena_format(arena, "Differences between groups in the parameters of " PRI_NAME, who),
              estimate_difference_table(estimate), true);
    add_table(report, arena_format(arena, "%s-subjects", name),
              arena_format(arena, "Each subject’s parameters of " PRI_NAME, who),
              estimate_subject_table(estimate), false);
}

void write_estimation(const Report *report) {
    Document *document = report->document;
    bool simulated = false;
    for (const cJSON *estimate = report->estimates->child; estimate; estimate = estimate->next) {
        simulated = simulated || cJSON_IsTrue(json_file_member(estimate, "simulated"));
    }
    if (!report->estimates->child) {
        return;
    }
    document_set_stamp(document, simulated ? SIMULATED_STAMP : NULL);
    document_heading(document, report->measures && report->measures->cohort_count == 1 ? 2 : 1,
                     "Estimated parameters");
    document_paragraph(document,
                       "%s scores the models with parameters estimated by maximum likelihood.%s",
                       SEE("estimated-scores"),
                       report->measures ? " The other sections are about the models as they were "
                                          "fitted, without these estimates."
                                        : "");
    tabulate_scores(report);
    int number = 1;
    for (cJSON *estimate = report->estimates->child; estimate;
         estimate = estimate->next, number++) {
        int rows = cJSON_GetArraySize(json_file_member(estimate, "parameters")) +
                   cJSON_GetArraySize(json_file_member(estimate, "differences"));
        bool secondary = report->measures && (number > 1 || rows > MOST_ROWS_IN_MAIN_TEXT);
        if (secondary) {
            document_begin_supplement(document);
        }
        write_estimate(report, estimate, number);
        if (secondary) {
            document_end_supplement(document);
        }
    }
    cJSON_AddItemReferenceToObject(document_results(document), "estimates", report->estimates);
}
