/* Whether people say what the models think: think-aloud codes against the signs that the user has
 * paired them with. */
#include "analysis/aloud/codes.h"
#include "report/sections/sections.h"

#include <strings.h>

static double value_or_nan(Quantity quantity) {
    return quantity.defined ? quantity.value : NAN;
}

static const char *say_signs(const Chapter *chapter, const CodeRequest *request, const char *code) {
    Text signs = {0};
    for (size_t i = 0; i < request->sign_count; i++) {
        if (strcasecmp(request->signs[i].code, code) == 0) {
            text_addf(&signs, "%s%s", signs.length ? " or " : "", request->signs[i].text);
        }
    }
    return arena_take_text(chapter->arena, &signs);
}

static void narrate_code(const Chapter *chapter, const CodeAgreement *code, Text *out) {
    static const char *const VERDICTS[] = {
        "less often than", "not reliably more or less often than", "more often than"};
    const Agreement *agreement = &code->agreement;
    if (!agreement->kappa.defined) {
        text_addf(out, " " PRI_NAME " cannot be tested, since %s.", code->code,
                  agreement->first == 0    ? "no segment before a move has that code"
                  : agreement->second == 0 ? "the model never showed its sign"
                                           : "the code or its sign never varies within a subject");
        return;
    }
    text_addf(out, " " PRI_NAME " and its sign agreed on %s of them, %s chance (%s), κ = %s, %s.",
              code->code, say_percent(chapter, agreement->observed),
              say_verdict(VERDICTS, code->p_holm, agreement->kappa.value),
              say_percent(chapter, agreement->chance),
              apa_number(chapter->arena, agreement->kappa.value, NUMBER_BOUNDED, 2),
              apa_p(chapter->arena, code->p_holm.value));
}

static void narrate(const Chapter *chapter, const CodeAgreements *first) {
    enum { MOST_NARRATED = 4 };
    Text text = {0};
    text_addf(&text,
              "Coded speech came before %s of %s, and was compared with what %s did while choosing "
              "each (%s).",
              apa_count(chapter->arena, first->codes.items[0].agreement.count, "move"),
              apa_count(chapter->arena, first->subject_count, "subject"), say_model(chapter, 0),
              see(chapter, "think-aloud"));
    for (size_t c = 0; first->codes.count <= MOST_NARRATED && c < first->codes.count; c++) {
        narrate_code(chapter, &first->codes.items[c], &text);
    }
    document_paragraph(chapter->document, "%s", text.bytes);
    text_free(&text);
}

static Table *open_table(const Chapter *chapter) {
    static const Column COLUMNS[] = {
        {.key = "model", .heading = "Model", .runs = true},
        {.key = "code", .heading = "Code"},
        {.key = "sign", .heading = "Sign"},
        {.key = "moves"},
        {"coded", "Code", .group = "Moves with"},
        {"signed", "Sign", .group = "Moves with"},
        {"both", "Both", .group = "Moves with"},
        {"agreement", "Found", NUMBER_PERCENT, 1, .group = "Agreement (%)"},
        {"chance", "Chance", NUMBER_PERCENT, 1, .group = "Agreement (%)"},
        {"kappa", "κ", NUMBER_BOUNDED, .digits = 2},
        {.key = "p"},
        {"p_holm", ITALIC_P, .style = NUMBER_P},
        {0},
    };
    Caption caption = {named(chapter, "think-aloud"),
                       "Agreement of think-aloud codes with the models",
                       "Every move with speech before it counts. Chance is worked out within each "
                       "subject, and apart for "
                       "trials’ first moves. Each " ITALIC_P
                       " is two-sided, from turning each subject’s codes against their moves, "
                       "and is adjusted for the model’s other codes by Holm’s method."};
    return document_table(chapter->document, caption, COLUMNS);
}

static void add_rows(const Chapter *chapter, Table *table, const Fit *fit,
                     const CodeRequest *request, const CodeAgreements *result) {
    for (const CodeAgreement *code = result->codes.items;
         code < result->codes.items + result->codes.count; code++) {
        const Agreement *agreement = &code->agreement;
        put_model(table, fit);
        table_text(table, PRI_NAME, code->code);
        table_text(table, PRI_CODE, say_signs(chapter, request, code->code));
        const double numbers[] = {
            (double)agreement->count,          (double)agreement->first,
            (double)agreement->second,         (double)agreement->both,
            value_or_nan(agreement->observed), value_or_nan(agreement->chance),
            value_or_nan(agreement->kappa),    value_or_nan(agreement->p),
            value_or_nan(code->p_holm)};
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            table_number(table, numbers[i]);
        }
    }
}

/* A slip in a code or a sign would otherwise be found only by reading the table. */
static void add_notices(const CodeAgreements *result, const Fit *fit, Text *notices) {
    for (const CodeAgreement *code = result->codes.items;
         code < result->codes.items + result->codes.count; code++) {
        if (code->agreement.first == 0) {
            text_addf(notices, "No segment before a move has the code '%s'.\n", code->code);
        } else if (code->agreement.second == 0) {
            text_addf(notices,
                      "%s never shows the sign of '%s'; 'subtower run --explain' lists a model's "
                      "goals.\n",
                      fit->label, code->code);
        }
    }
}

bool write_think_aloud(const Chapter *chapter, Text *notices, Error *error) {
    const Report *report = chapter->report;
    size_t count = report->request->code_count;
    Sign *signs = ARENA_ARRAY(chapter->arena, Sign, count);
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = sign_parse(report->request->codes[i], &signs[i], chapter->arena, error);
    }
    CodeRequest request = {signs, count, chapter->all->task, chapter->all->simulated, report->seed};
    Table *table = NULL;
    for (size_t m = 0; done && count > 0 && m < chapter->rule_models && (m == 0 || table); m++) {
        const Fit *fit = chapter->all->models[m].fit;
        CodeAgreements result;
        done = codes_compare(report->store, fit, &request, &result, error);
        if (done && m == 0 && result.subject_count > 0) {
            document_heading(chapter->document, 2, "Thinking aloud");
            narrate(chapter, &result);
            add_notices(&result, fit, notices);
            table = open_table(chapter);
        }
        if (done && table) {
            add_rows(chapter, table, fit, &request, &result);
        }
        ARRAY_FREE(result.codes);
    }
    if (done && count > 0 && !table) {
        text_addf(
            notices,
            "--code was not used for the %s: no rule model is fitted to moves with coded speech.\n",
            chapter->all->title);
    }
    return done;
}
