#include "report/document/folder.h"
#include "tests/support/test.h"

/* Exports two files with the given contents into out/. */
static bool export_two(const char *second_path, const char *contents, Text *notices, Error *error) {
    Folder folder = {0};
    const char *paths[] = {"report.tex", second_path};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Text text = {0};
        text_add(&text, contents);
        folder_add(&folder, &text, "%s", paths[i]);
    }
    bool ok = folder_write(&folder, "out", "report", notices, error);
    folder_free(&folder);
    return ok;
}

static const char *snapshot(void) {
    return test_shell("find out | sort; find out -type f | sort | xargs cat").out;
}

TEST(a_second_export_removes_what_only_the_first_had_and_nothing_else) {
    REQUIRE(export_two("tables/old.csv", "first", NULL, NULL));
    test_write_file("out/tables/mine.csv", "mine");
    REQUIRE(export_two("tables/new.csv", "second", NULL, NULL));
    ASSERT_STRING(test_shell("cd out && LC_ALL=C ls -A . tables | xargs").out,
                  ".: .subtower-report report.tex tables tables: mine.csv new.csv\n");
    ASSERT_STRING(test_read_file("out/report.tex"), "second");
}

TEST(a_file_that_the_user_edited_is_kept) {
    REQUIRE(export_two("tables/old.csv", "first", NULL, NULL));
    test_write_file("out/report.tex", "my edits");
    test_write_file("out/tables/old.csv", "more edits");
    Text notices = {0};
    REQUIRE(export_two("tables/new.csv", "second", &notices, NULL));
    ASSERT_STRING(test_read_file("out/report.tex.~1~"), "my edits");
    ASSERT_STRING(test_read_file("out/tables/old.csv"), "more edits");
    ASSERT_CONTAINS(text_string(&notices), "kept as out/report.tex.~1~");
    text_free(&notices);
}

TEST(a_link_is_never_written_through) {
    test_write_file("thesis.tex", "thesis");
    test_shell("mkdir out && ln -s ../thesis.tex out/report.tex");
    REQUIRE(export_two("a.csv", "new", NULL, NULL));
    ASSERT_STRING(test_read_file("thesis.tex"), "thesis");
}

TEST(a_failure_halfway_leaves_the_previous_export) {
    REQUIRE(export_two("tables/old.csv", "first", NULL, NULL));
    test_shell("mkdir out/blocked");
    const char *before = snapshot();
    Error error;
    CU_ASSERT_FALSE(export_two("blocked", "second", NULL, &error));
    ASSERT_STRING(error.file, "out/blocked");
    ASSERT_STRING(snapshot(), before);
}

TEST(a_failed_first_export_leaves_no_directory) {
    CU_ASSERT_FALSE(export_two("report.tex/under-a-file", "first", NULL, NULL));
    ASSERT_STRING(test_shell("ls -A").out, "");
}

TEST(file_names_are_plain_and_stay_distinct) {
    Arena arena = {0};
    ASSERT_STRING(safe_file_name(&arena, "times-by-move"), "times-by-move");
    const char *names[] = {"../../x", "X", "x", "山田", "佐藤", "", "-rf", "a b", "a/b"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *safe = safe_file_name(&arena, names[i]);
        ASSERT_INT(strspn(safe, "abcdefghijklmnopqrstuvwxyz0123456789-"), strlen(safe));
        CU_ASSERT(safe[0] != '\0' && safe[0] != '-');
        for (size_t j = 0; j < i; j++) {
            CU_ASSERT_STRING_NOT_EQUAL(safe, safe_file_name(&arena, names[j]));
        }
    }
    arena_free(&arena);
}
