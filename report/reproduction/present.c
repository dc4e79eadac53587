#include "report/reproduction/present.h"

#include "analysis/stats/json.h"
#include "protocols/json_text.h"
#include "report/document/document.h"
#include "report/document/table.h"
#include "report/reproduction/claims.h"

#include <string.h>

enum { LINE_WIDTH = 96, INDENT = 11, FORMAT_VERSION = 1 };

#define TITLE "Ruiz & Newell (1989), claim by claim"

static const Column TRIAL_COLUMNS[] = {
    {.key = "model", .heading = "Model", .runs = true},
    {.key = "trial", .heading = "Trial"},
    {.key = "disks", .heading = "Disks"},
    {.key = "outcome", .heading = "Outcome"},
    {.key = "moves", .heading = "Moves"},
    {.key = "cycles", .heading = "Cycles"},
    {.key = "cycle_sd", .heading = "SD per move", .digits = 2},
    {.key = "impasses", .heading = "Impasses"},
    {.key = "chunks", .heading = "Chunks"},
    {0},
};

static const Column ALTERNATIVE_COLUMNS[] = {
    {.key = "model", .heading = "Model"},
    {.key = "setting", .heading = "Setting"},
    {.key = "moves", .heading = "Moves by trial"},
    {.key = "first_recursion", .heading = "First recursion"},
    {.key = "cycles"},
    {0},
};

static const Column CLAIM_COLUMNS[] = {
    {.key = "id"},      {.key = "section"}, {.key = "claim"},
    {.key = "finding"}, {.key = "verdict"}, {0},
};

static const Column MOVE_COLUMNS[] = {
    {.key = "model"},  {.key = "trial"},     {.key = "move"},         {.key = "made"},
    {.key = "cycles"}, {.key = "bw_levels"}, {.key = "special_case"}, {0},
};

static const char *cycle_note(const Reproduction *reproduction) {
    return reproduction->cycles == CYCLES_1989
               ? "Cycles are counted as in 1989, by an approximation: decisions + 2 x impasses + 1."
               : "Cycles are Soar 9 decisions.";
}

static const char *source(const Reproduction *reproduction) {
    return cJSON_GetStringValue(
        cJSON_GetObjectItemCaseSensitive(reproduction->published, "source"));
}

static void add_tally(const Reproduction *reproduction, Text *out) {
    int counts[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < reproduction->judgements.count; i++) {
        counts[reproduction->judgements.items[i].verdict]++;
    }
    text_addf(out,
              "Of %zu claims, %d are reproduced, %d hold by construction, %d are not reproduced, "
              "and %d cannot be checked.",
              reproduction->judgements.count, counts[REPRODUCED], counts[BY_CONSTRUCTION],
              counts[NOT_REPRODUCED], counts[NOT_CHECKABLE]);
}

static bool opens_section(const Reproduction *reproduction, size_t index) {
    const Judgement *judgements = reproduction->judgements.items;
    return index == 0 || strcmp(judgements[index].section, judgements[index - 1].section) != 0;
}

/* ---- Tables ---- */

static void take_text(Table *table, Text *text) {
    table_text(table, "%s", text_string(text));
    text_free(text);
}

static void fill_trials(const Reproduction *reproduction, Table *table) {
    for (PaperRun run = RUN_RN; run <= RUN_PD; run++) {
        const Observation *observed = &reproduction->runs[run];
        for (int number = 1; number <= (int)observed->trials.count; number++) {
            const FreeTrial *trial = &observed->trials.items[number - 1];
            TrialTotals totals = free_trial_totals(trial);
            table_text(table, "%s", observed->model);
            table_number(table, number);
            table_number(table, trial->start.object_count);
            table_text(table, "%s", trial_outcome_name(trial->outcome));
            table_number(table, (double)trial->moves.count);
            table_number(table, totals.cycles);
            table_number(table, observation_cycle_sd(observed, number));
            table_number(table, totals.impasses);
            table_number(table, totals.chunks);
        }
    }
}

static void fill_alternatives(const Reproduction *reproduction, Table *table) {
    Text text = {0};
    for (size_t i = 0; i < reproduction->alternatives.count; i++) {
        const Observation *observed = &reproduction->alternatives.items[i].observation;
        table_text(table, "%s", observed->model);
        table_text(table, "%s", reproduction->alternatives.items[i].assignment);
        observation_add_moves(observed, &text);
        take_text(table, &text);
        observation_add_place(observed, observation_first_recursion(observed), &text);
        take_text(table, &text);
        observation_add_cycles(observed, &text);
        take_text(table, &text);
    }
}

static void fill_claims(const Reproduction *reproduction, Table *table) {
    for (size_t i = 0; i < reproduction->judgements.count; i++) {
        const Judgement *judgement = &reproduction->judgements.items[i];
        table_text(table, "%s", judgement->id);
        table_text(table, "%s", judgement->section);
        table_text(table, "%s", judgement->claim);
        table_text(table, "%s", judgement->finding);
        table_text(table, "%s", verdict_name(judgement->verdict));
    }
}

static void fill_moves(const Reproduction *reproduction, Table *table) {
    Text text = {0};
    for (PaperRun run = RUN_RN; run <= RUN_PD; run++) {
        const Observation *observed = &reproduction->runs[run];
        for (size_t i = 0; i < observed->moves.count; i++) {
            const ObservedMove *move = &observed->moves.items[i];
            table_text(table, "%s", observed->model);
            table_number(table, move->trial);
            table_number(table, move->number);
            task_print_move(observed->task, &move->played->deliberation.move, &text);
            take_text(table, &text);
            table_number(table, move->played->deliberation.cycles);
            table_number(table, move->bw_levels);
            table_number(table, move->played->deliberation.special_case);
        }
    }
}

/* ---- A terminal ---- */

static void write_wrapped(const char *label, const char *text, FILE *out) {
    size_t room = LINE_WIDTH - INDENT;
    while (*text) {
        size_t length = strlen(text);
        if (length > room) {
            length = room;
            while (length > 1 && text[length] != ' ') {
                length--;
            }
        }
        fprintf(out, "%*s %.*s\n", INDENT - 1, label, (int)length, text);
        label = "";
        text += length + strspn(text + length, " ");
    }
}

static void write_table(const Reproduction *reproduction, const char *heading,
                        const Column *columns, void (*fill)(const Reproduction *, Table *),
                        FILE *out) {
    Table *table = table_new(columns);
    fill(reproduction, table);
    fprintf(out, "\n%s\n\n", heading);
    table_write_plain(table, out);
    table_free(table);
}

void reproduction_write_text(const Reproduction *reproduction, FILE *out) {
    fputs(TITLE "\n", out);
    for (size_t i = 0; i < reproduction->judgements.count; i++) {
        const Judgement *judgement = &reproduction->judgements.items[i];
        if (opens_section(reproduction, i)) {
            fprintf(out, "\n%s\n", judgement->section);
        }
        fprintf(out, "\n  [%s] %s\n", verdict_name(judgement->verdict), judgement->id);
        write_wrapped("Paper:", judgement->claim, out);
        write_wrapped("Here:", judgement->finding, out);
    }
    write_table(reproduction, "The models' trials", TRIAL_COLUMNS, fill_trials, out);
    write_table(reproduction, "Other answers to what the paper leaves open", ALTERNATIVE_COLUMNS,
                fill_alternatives, out);
    Text tally = {0};
    add_tally(reproduction, &tally);
    fprintf(out, "\n%s\n%s\n", cycle_note(reproduction), tally.bytes);
    text_free(&tally);
}

/* ---- JSON ---- */

static void fill_results(const Reproduction *reproduction, cJSON *results) {
    cJSON_AddNumberToObject(results, "reproduce", FORMAT_VERSION);
    cJSON_AddStringToObject(results, "version", SUBTOWER_VERSION);
    cJSON_AddStringToObject(results, "cycles",
                            reproduction->cycles == CYCLES_1989 ? "1989" : "soar9");
    cJSON *claims = cJSON_AddArrayToObject(results, "claims");
    for (size_t i = 0; i < reproduction->judgements.count; i++) {
        const Judgement *judgement = &reproduction->judgements.items[i];
        cJSON *claim = json_append_object(claims);
        cJSON_AddStringToObject(claim, "id", judgement->id);
        cJSON_AddStringToObject(claim, "claim", judgement->claim);
        cJSON_AddStringToObject(claim, "finding", judgement->finding);
        cJSON_AddStringToObject(claim, "verdict", verdict_name(judgement->verdict));
    }
    cJSON_AddItemToObject(results, "published", cJSON_Duplicate(reproduction->published, true));
}

void reproduction_write_json(const Reproduction *reproduction, FILE *out) {
    cJSON *results = cJSON_CreateObject();
    fill_results(reproduction, results);
    json_write(results, out);
    cJSON_Delete(results);
}

/* ---- The document ---- */

static void add_learning_curve(Panel *panel, Arena *arena, const Observation *run,
                               const char *label, int look) {
    double *x = ARENA_ARRAY(arena, double, run->trials.count);
    double *y = ARENA_ARRAY(arena, double, run->trials.count);
    for (size_t i = 0; i < run->trials.count; i++) {
        const FreeTrial *trial = &run->trials.items[i];
        x[i] = (double)i + 1;
        y[i] = free_trial_totals(trial).cycles / (double)trial->moves.count;
    }
    panel_add(panel, (Series){SERIES_MARKED_LINE, label, look, .count = run->trials.count, .x = x,
                              .y = y});
}

static void add_learning_figure(const Reproduction *reproduction, Document *document) {
    Caption caption = {"learning", "Cycles per move over five trials", cycle_note(reproduction)};
    Figure *figure = document_figure(document, caption, FIGURE_ONE_COLUMN_MM, 1);
    Panel *panel = figure_add_panel(figure, NULL, (Axis){.label = "Trial", .whole = true},
                                    (Axis){.label = "Mean cycles per move", .from_zero = true});
    Arena *arena = document_arena(document);
    add_learning_curve(panel, arena, &reproduction->runs[RUN_RN], "RN", 0);
    add_learning_curve(panel, arena, &reproduction->runs[RUN_PD], "PD", 1);
    add_learning_curve(panel, arena, &reproduction->runs[RUN_NO_CHUNKING], "RN without chunking",
                       2);
}

static void add_move_figure(const Reproduction *reproduction, Document *document) {
    Caption caption = {"rn-cycles", "The cycles of RN's model, move by move",
                       cycle_note(reproduction)};
    Figure *figure = document_figure(document, caption, FIGURE_TWO_COLUMNS_MM, 3);
    Arena *arena = document_arena(document);
    const FreeTrials *trials = &reproduction->runs[RUN_RN].trials;
    for (size_t t = 0; t < trials->count; t++) {
        size_t count = trials->items[t].moves.count;
        double *x = ARENA_ARRAY(arena, double, count);
        double *y = ARENA_ARRAY(arena, double, count);
        for (size_t m = 0; m < count; m++) {
            x[m] = (double)m + 1;
            y[m] = trials->items[t].moves.items[m].deliberation.cycles;
        }
        Panel *panel = figure_add_panel(figure, arena_format(arena, "Trial %zu", t + 1),
                                        (Axis){.label = "Move", .whole = true},
                                        (Axis){.label = "Cycles", .from_zero = true});
        panel_share_y(panel);
        panel_add(panel, (Series){SERIES_BARS, .count = count, .x = x, .y = y});
    }
}

static void add_claims(const Reproduction *reproduction, Document *document) {
    Text tally = {0};
    add_tally(reproduction, &tally);
    document_paragraph(
        document,
        "%s The models are reconstructed from the paper's text, which prints no "
        "rules. Every finding comes from a run made for this document. RN, AS and PD "
        "stand for the models of those subjects; a board lists each peg's disks from "
        "the top down.",
        tally.bytes);
    text_free(&tally);
    for (size_t i = 0; i < reproduction->judgements.count; i++) {
        const Judgement *judgement = &reproduction->judgements.items[i];
        if (opens_section(reproduction, i)) {
            document_heading(document, 1, "%s", judgement->section);
        }
        document_bullet(document, ITALIC("%s") " " BOLD("[%s]") " %s", judgement->claim,
                        verdict_name(judgement->verdict), judgement->finding);
    }
    fill_claims(reproduction, document_data_table(document, (Caption){"claims", "The claims", NULL},
                                                  CLAIM_COLUMNS));
}

static void add_runs(const Reproduction *reproduction, Document *document) {
    Caption trials = {"trials", "The models' trials", cycle_note(reproduction)};
    Caption moves = {"moves", "The models' moves", cycle_note(reproduction)};
    Caption alternatives = {
        "open-choices", "Other answers to what the paper leaves open",
        "Each row changes one parameter. An unsolved trial shows how it ended."};
    document_heading(document, 1, "The runs");
    document_paragraph(
        document,
        SEE("trials") " gives each model's trials, " SEE(
            "learning") " their learning, "
                        "and " SEE("rn-cycles") " where RN's model spends its cycles. " SEE(
                            "open-choices") " shows how much rests on our reading of the paper.");
    fill_trials(reproduction, document_table(document, trials, TRIAL_COLUMNS));
    fill_moves(reproduction, document_data_table(document, moves, MOVE_COLUMNS));
    add_learning_figure(reproduction, document);
    add_move_figure(reproduction, document);
    fill_alternatives(reproduction, document_table(document, alternatives, ALTERNATIVE_COLUMNS));
}

bool reproduction_export(const Reproduction *reproduction, const char *directory, Text *notices,
                         Error *error) {
    Document *document = document_new("reproduce", TITLE);
    document_set_stamp(document, "Simulated: model runs");
    add_claims(reproduction, document);
    add_runs(reproduction, document);
    document_heading(document, 1, "Source");
    document_citation(document, "%s", source(reproduction));
    document_paragraph(document, "Made by Subtower " SUBTOWER_VERSION " with:");
    document_command(document, reproduction->cycles == CYCLES_1989
                                   ? "subtower reproduce --cycles 1989 --out DIR"
                                   : "subtower reproduce --out DIR");
    fill_results(reproduction, document_results(document));
    bool exported = document_export(document, directory, notices, error);
    document_free(document);
    return exported;
}
