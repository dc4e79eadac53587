#include "report/document/document.h"
#include "tests/support/test.h"

#include <math.h>

static void export_example(const char *name) {
    static const Column columns[] = {
        {.key = "subject", .heading = "Subject"},
        {"n", NULL, .digits = 0},
        {"r", ITALIC("r"), NUMBER_BOUNDED, 2, .group = "Times"},
        {0},
    };
    Document *document = document_new("paper", "Title");
    document_paragraph(document, "%s is in " SEE("fit") ", " ITALIC("p") " < .001 [.33, .79].",
                       name);
    document_set_stamp(document, "Simulated data");
    document_set_credit(document, "Data: nobody.");
    Table *table = document_table(document, (Caption){"fit", "Fit", "A note."}, columns);
    table_text(table, "%s", name);
    table_number(table, 31);
    table_estimate(table, 0.4512, -0.125, 0.75);
    table_aside(table, 0.75);
    table_text(table, "other");
    table_number(table, 2);
    table_number(table, NAN);
    REQUIRE(document_export(document, "out", NULL, NULL));
    document_free(document);
}

TEST(tables_are_rounded_in_print_and_whole_as_data) {
    export_example("p01");
    ASSERT_STRING(test_read_file("out/tables/fit.csv"),
                  "subject,n,r,r_low,r_high,r_after_exclusion,stamp\n"
                  "p01,31,0.4512,-0.125,0.75,0.75,Simulated data\n"
                  "other,2,,,,,Simulated data\n");
    const char *markdown = test_read_file("out/paper.md");
    ASSERT_CONTAINS(markdown, "p01 is in Table 1, *p* < .001 [.33, .79].");
    ASSERT_CONTAINS(markdown, "| p01 | .45 (.75) [−.12, .75] |\n| other | — |");
    ASSERT_CONTAINS(test_read_file("out/results.json"), "0.4512");
}

TEST(the_stamp_and_credit_reach_every_format) {
    export_example("p01");
    const char *files[] = {"out/paper.html", "out/paper.tex", "out/paper.md", "out/results.json",
                           "out/tables/fit.tex"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        ASSERT_CONTAINS(test_read_file(files[i]), "Simulated data");
        ASSERT_CONTAINS(test_read_file(files[i]), "A note. Data: nobody.");
    }
}

TEST(names_stay_text) {
    export_example("=<i>\\input{x}|*a*_%");
    ASSERT_CONTAINS(test_read_file("out/paper.html"), "<p>=&lt;i&gt;\\input{x}|*a*_% is in");
    ASSERT_CONTAINS(
        test_read_file("out/paper.tex"),
        "=\\textless{}i\\textgreater{}\\textbackslash{}input\\{x\\}\\textbar{}*a*\\_\\%");
    ASSERT_CONTAINS(test_read_file("out/paper.md"), "\\=\\<i>\\\\input\\{x\\}\\|\\*a\\*\\_% is in");
    ASSERT_CONTAINS(test_read_file("out/tables/fit.csv"), "\n'=<i>");
}

TEST(latex_keeps_words_that_pdflatex_cannot_set) {
    export_example("Zoë 山田");
    ASSERT_CONTAINS(test_read_file("out/paper.tex"), "Zoë \\lettering{1}{[U+5C71][U+7530]}{山田}");
    ASSERT_CONTAINS(test_read_file("out/lettering.pdf"), "%PDF");
}
