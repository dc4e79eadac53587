/* Imports any bytes in the format that FUZZ_FORMAT names. Whatever is accepted must survive being
 * written as tidy CSV and read again.
 *
 * Mutation cannot keep a zip archive's checksums, so for "sheet" the bytes are the XML of a
 * workbook's parts, separated by zero bytes, and are packed here. */
#include "protocols/import/import.h"
#include "protocols/tidy_writer.h"
#include "tests/protocols/workbooks.h"

#include <stdio.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Returns whether the bytes were accepted, and then adds their protocols as tidy CSV. */
static bool convert(const ImportOptions *options, const char *bytes, size_t length, Text *tidy) {
    Import *import = import_new(options, NULL);
    import_add_bytes(import, "input", bytes, length);
    ImportOutcome outcome;
    bool accepted = import_preview(import, NULL, &outcome, NULL) && import_file_count(import) == 1;
    if (accepted) {
        const ImportedFile *file = import_file(import, 0);
        TidyWriter writer = {.with_log = true};
        CsvWriter csv = {.out = tidy};
        for (size_t i = 0; i < file->columns.count; i++) {
            tidy_writer_declare(&writer, file->columns.items[i]);
        }
        for (size_t i = 0; i < file->protocols.count; i++) {
            tidy_writer_survey(&writer, &file->protocols.items[i]);
        }
        for (size_t i = 0; i < file->protocols.count; i++) {
            tidy_writer_add(&writer, &file->protocols.items[i], &csv);
        }
        tidy_writer_free(&writer);
    } else {
        findings_flush(import_findings(import), tidy);
    }
    import_free(import);
    return accepted;
}

static void pack_parts(const char *bytes, size_t size, Text *archive) {
    char *sheet = alloc_substring(bytes, size);
    const char *strings = strlen(sheet) < size ? sheet + strlen(sheet) + 1 : sheet + size;
    const char *styles =
        strings + strlen(strings) < sheet + size ? strings + strlen(strings) + 1 : "";
    workbook_pack(&(WorkbookParts){{sheet}, strings, styles}, archive);
    free(sheet);
}

/* Text that looks like rows of the table is refused on purpose; see docs/importing.md. */
static const char KNOWN_REFUSAL[] = "is closed only in a later row";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *format = getenv("FUZZ_FORMAT");
    Text input = {0};
    bool is_sheet = format && strcmp(format, "sheet") == 0;
    if (is_sheet) {
        pack_parts((const char *)data, size, &input);
    } else {
        text_add_bytes(&input, (const char *)data, size);
    }
    ImportOptions options = {.format =
                                 is_sheet || !format || strcmp(format, "any") == 0 ? NULL : format,
                             .disks = size % 2 ? 3 : 0,
                             .illegal = size % 3 ? NULL : "attempt"};
    Text first = {0};
    Text second = {0};
    if (convert(&options, text_string(&input), input.length, &first) && first.length > 0 &&
        (!convert(&(ImportOptions){0}, first.bytes, first.length, &second) ||
         strcmp(first.bytes, second.bytes) != 0) &&
        !strstr(text_string(&second), KNOWN_REFUSAL)) {
        fprintf(stderr, "This export:\n%s\nwas read back as:\n%s\n", first.bytes,
                text_string(&second));
        abort();
    }
    text_free(&input);
    text_free(&first);
    text_free(&second);
    return 0;
}
