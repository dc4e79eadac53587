#include "tests/protocols/importing.h"

#include "protocols/tidy_writer.h"

#include <math.h>
#include <string.h>

static void spell(const Protocol *protocol, Text *out) {
    for (size_t t = 0; t < protocol->trials.count; t++) {
        const Trial *trial = &protocol->trials.items[t];
        text_add(out, t ? " / " : out->length ? " // " : "");
        task_print_state(trial->task, &trial->start, out);
        text_add(out, ">");
        task_print_state(trial->task, &trial->goal, out);
        for (size_t m = 0; m < trial->moves.count; m++) {
            const Step *move = &trial->moves.items[m];
            text_add(out, " ");
            task_print_move(trial->task, &move->move, out);
            if (!isnan(move->time_ms)) {
                text_addf(out, ":%g", move->time_ms);
            }
        }
    }
}

Imported import_bytes(const char *bytes, size_t length, ImportOptions options) {
    static Text tidy;
    static Text findings;
    static Text moves;
    text_truncate(&moves, 0);
    text_truncate(&tidy, 0);
    text_truncate(&findings, 0);
    Import *import = import_new(&options, NULL);
    REQUIRE(import);
    import_add_bytes(import, "in.csv", bytes, length);
    ImportOutcome outcome;
    bool accepted = import_preview(import, NULL, &outcome, NULL);
    for (size_t i = 0; accepted && i < import_file_count(import); i++) {
        const ImportedFile *file = import_file(import, i);
        tidy_write(file->protocols.items, file->protocols.count, &tidy);
        for (size_t p = 0; p < file->protocols.count; p++) {
            spell(&file->protocols.items[p], &moves);
        }
    }
    findings_flush(import_findings(import), &findings);
    import_free(import);
    return (Imported){text_string(&tidy), text_string(&findings),
                      text_string(accepted ? &moves : &findings)};
}

Imported import_text(const char *text, ImportOptions options) {
    return import_bytes(text, strlen(text), options);
}

void assert_findings(Imported imported, bool accepted, const char *part, const char *file,
                     int line) {
    test_assert_int(*imported.tidy != '\0', accepted, file, line);
    test_assert_text(imported.findings, part, false, file, line);
}

char *many_subjects(const char *prefix, int count) {
    Text text = {0};
    text_add(&text, HEADER "\n");
    for (int row = 0; row < 100 * count; row++) {
        text_addf(&text, "%s%03d,%d,%d,AA,CC,1,%s,%d\n", prefix, row / 100, row / 10 % 10 + 1,
                  row % 10 + 1, row % 2 ? "B,A" : "A,B", 500 + row * 37 % 1000);
    }
    return text_release(&text);
}
