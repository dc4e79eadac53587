/* Every mistaken or extreme file must get the outcome that bad-input/expected.tsv gives it. */
#include "base/alloc.h"
#include "base/text.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <string.h>

#define FOLDER SOURCE_ROOT "/tests/conformance/bad-input"
#define OPENING "sp {large (state <s> ^superstate nil)\n"
#define FINISH "(write |FINISHED| (crlf)) (halt)}\nrun 5\n"

/* Each file is `before`, `opening` many times, `middle`, `closing` as often, and `after`. */
static const struct {
    const char *name;
    int times;
    const char *before, *opening, *middle, *closing, *after;
} large_files[] = {
    {"deep-rhs-nesting.soar", 10000, OPENING "--> (write ", "(+ 1 ", "0", ")", " (crlf))" FINISH},
    {"very-deep-nesting.soar", 200000, OPENING "--> (write ", "(+ 1 ", "0", ")", " (crlf))" FINISH},
    {"deep-negation-nesting.soar", 10000, OPENING, "-{ (<s> ^a 1) ", "", "}", "\n-->" FINISH},
    {"deep-dot-path.soar", 10000, "sp {large (state <s> ^", "next.", "next end)", "", "-->" FINISH},
    {"megabyte-symbol.soar", 1 << 20, OPENING "--> (<s> ^text ", "x", ")}\n", "",
     "sp {check (state <s> ^text <t>) --> (write (strlen <t>) (crlf))" FINISH},
};

static void generate_large_files(void) {
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(large_files); i++) {
        text_add(&text, large_files[i].before);
        for (int time = 0; time < large_files[i].times; time++) {
            text_add(&text, large_files[i].opening);
        }
        text_add(&text, large_files[i].middle);
        for (int time = 0; time < large_files[i].times; time++) {
            text_add(&text, large_files[i].closing);
        }
        text_add(&text, large_files[i].after);
        test_write_file(large_files[i].name, text.bytes);
        text_truncate(&text, 0);
    }
    for (int i = 0; i < 5000; i++) {
        text_addf(&text, "sp {fact*%d (state <s> ^superstate nil) --> (<s> ^fact%d %d)}\n", i, i,
                  i);
    }
    text_add(&text, "sp {check (state <s> ^fact4999 4999) -->" FINISH);
    test_write_file("many-rules.soar", text.bytes);
    text_free(&text);
}

static bool names_a_line(const char *said, const char *file, const char *lines) {
    bool named = false;
    while (*lines && !named) {
        size_t length = strcspn(lines, ",");
        char *place = string_format("%s:%.*s:", file, (int)length, lines);
        named = strstr(said, place);
        free(place);
        lines += length + (lines[length] == ',');
    }
    return named;
}

static bool has_outcome(const char *file, const char *wanted, const char *lines, const char *why) {
    Outcome outcome = test_shell("subtower exec %s", file);
    const char *finished = strstr(outcome.out, "FINISHED");
    bool ran = outcome.status == 0 && !strstr(outcome.out, "WRONG") &&
               (!strstr(why, "FINISHED") || (finished && !strstr(finished + 1, "FINISHED")));
    bool limited =
        outcome.status <= 1 && (strstr(outcome.err, "limit") || strstr(outcome.err, "max-"));
    if (strcmp(wanted, "warning") == 0 || strcmp(wanted, "error") == 0) {
        return outcome.status == (wanted[0] == 'e') && names_a_line(outcome.err, file, lines);
    }
    return (strstr(wanted, "ok") && ran) || (strstr(wanted, "limit") && limited);
}

static char *next_field(char **rest) {
    char *field = *rest;
    size_t length = strcspn(field, "\t\n");
    *rest = field + length + (field[length] != '\0');
    field[length] = '\0';
    return field;
}

TEST(every_bad_input_gets_its_outcome) {
    REQUIRE(test_shell("cp '%s'/*.soar .", FOLDER).status == 0);
    generate_large_files();
    char *table = alloc_string(test_read_file(FOLDER "/expected.tsv"));
    int count = 0;
    for (char *rest = table + strcspn(table, "\n") + 1; *rest; count++) {
        const char *file = next_field(&rest);
        const char *wanted = next_field(&rest);
        const char *lines = next_field(&rest);
        const char *why = next_field(&rest);
        ASSERT_STRING(has_outcome(file, wanted, lines, why) ? wanted : file, wanted);
    }
    ASSERT_INT(count, 46);
    free(table);
}
