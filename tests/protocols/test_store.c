/* The store keeps what it is given, changes only when told to, and says when fits are stale. */
#include "protocols/store/schema.h"
#include "protocols/store/sql.h"
#include "tests/protocols/importing.h"

#include <math.h>
#include <unistd.h>

#define OTHER HEADER "\nq,1,1,A,C,1,A,C,900\nq,2,1,A,C,1,A,B,800\n"

static void import_file_with(const char *contents, const char *flags) {
    test_write_file("in.csv", contents);
    Outcome outcome = test_shell("subtower import in.csv --db s.db %s", flags);
    ASSERT_INT(outcome.status, 0);
}

static void run_sql(const char *sql) {
    Error error = {0};
    Store *store = store_open("s.db", STORE_WRITE, &error);
    CU_ASSERT_TRUE(store && sql_script(store, sql, &error));
    ASSERT_STRING(error.message, "");
    store_close(store);
}

/* The first column of every row, with spaces between. It lasts until the next call. */
static const char *select_text(const char *sql) {
    static Text rows;
    text_truncate(&rows, 0);
    Store *store = store_open("s.db", STORE_READ, NULL);
    REQUIRE(store);
    Query query = sql_query(store, sql, SQL_NO_ARGS);
    while (query_next(&query)) {
        text_addf(&rows, "%s%s", rows.length ? " " : "", query_text(&query, 0));
    }
    CU_ASSERT_TRUE(query_finish(&query, NULL));
    store_close(store);
    return text_string(&rows);
}

TEST(asides_change_nothing_and_their_time_goes_to_the_next_move) {
    import_file_with(test_read_file(SAMPLES "tidy.csv"), "");
    Store *store = store_open("s.db", STORE_READ, NULL);
    Protocol protocol;
    REQUIRE(store && store_load_subject(store, "007", &protocol, NULL));
    const Trial *trial = &protocol.trials.items[0];
    REQUIRE(trial->moves.count == 3 && trial->asides.count == 3);
    CU_ASSERT_TRUE(protocol.simulated && trial_is_solved(trial));
    ASSERT_INT(trial->asides.items[0].kind, STEP_ILLEGAL);
    ASSERT_INT(trial->asides.items[1].kind, STEP_PUT_BACK);
    ASSERT_INT(trial->moves.items[1].number, 4);
    ASSERT_NEAR(trial->moves.items[1].time_ms, 830.5 + 400 + 1200, 0);
    CU_ASSERT_TRUE(isnan(trial->moves.items[2].time_ms));
    Text words = {0};
    trial_utterance(trial, 1, &words);
    trial_utterance(trial, 3, &words);
    ASSERT_STRING(words.bytes, "nothat was easy");
    text_free(&words);
    protocol_free(&protocol);
    store_close(store);
}

TEST(a_data_set_records_where_it_came_from) {
    import_file_with(CLEAN, "--name pilot --source 'room 4' --citation 'Made up' --simulated");
    ASSERT_STRING(
        select_text(
            "SELECT name || '/' || source || '/' || citation || '/' || simulated FROM datasets"),
        "pilot/room 4/Made up/1");
    ASSERT_STRING(select_text("SELECT sha256 FROM datasets"),
                  sha256_of(CLEAN, sizeof CLEAN - 1).hex);
    ASSERT_CONTAINS(test_shell("subtower export --db s.db").out,
                    "time_ms,simulated\n007,1,1,AA,CC,1,A,B,5210,true\n");
    test_write_file("real.csv", HEADER "\n007,2,1,A,C,1,A,C,900\n");
    ASSERT_CONTAINS(test_shell("subtower import real.csv --db s.db").err,
                    "both real and simulated");
}

TEST(the_moves_view_has_a_column_for_each_further_one_whatever_its_name) {
    import_file_with(HEADER ",\"a\"\"'); DROP TABLE step; --\"\np,1,1,AA,CC,1,A,B,5,=x\n", "");
    ASSERT_STRING(
        select_text("SELECT board || \"from\" || \"a\"\"'); DROP TABLE step; --\" FROM moves"),
        "AAA=x");
    ASSERT_CONTAINS(test_shell("subtower export --db s.db").err, "--spreadsheet");
    ASSERT_CONTAINS(test_shell("subtower export --db s.db --spreadsheet").out, ",'=x\n");
}

TEST(importing_the_same_data_again_changes_no_byte) {
    import_file_with(CLEAN, "");
    test_write_file(
        "again.csv",
        "participant;trial;from;to;time_s\n007;1;1;2;5,21\n007;1;1;3;0,83\n007;1;2;3;1,2\n");
    Outcome again = test_shell("cp s.db before && subtower import in.csv again.csv --disks 2 --db "
                               "s.db --replace && cmp s.db before");
    ASSERT_INT(again.status, 0);
    ASSERT_CONTAINS(again.out, "Added 0 trials; 1 was already stored");
}

TEST(different_data_is_refused_unless_it_replaces_and_then_fits_are_stale) {
    import_file_with(CLEAN, "");
    import_file_with(OTHER, "");
    ASSERT_INT(test_shell("subtower fit --db s.db --model random").status, 0);
    test_write_file("new.csv", HEADER "\nq,1,1,A,C,1,A,C,901\nr,1,1,A,C,1,A,C,900\n");
    Outcome refused = test_shell("subtower import new.csv --db s.db");
    ASSERT_INT(refused.status, 1);
    ASSERT_CONTAINS(refused.err, "new.csv:2: trial 1 of subject 'q' is already stored");
    ASSERT_STRING(select_text("SELECT subject FROM subjects"), "007 q");
    ASSERT_CONTAINS(test_shell("subtower import new.csv --db s.db --replace").out,
                    "fits of 1 subject are stale");
    ASSERT_STRING(select_text("SELECT subject FROM subject_fits WHERE stale"), "q");
    ASSERT_STRING(select_text("SELECT time_ms FROM moves WHERE subject = 'q'"), "901.0 800.0");
    ASSERT_CONTAINS(test_shell("subtower import in.csv new.csv --db s.db --replace").err,
                    "is also at in.csv:2");
}

TEST(a_removed_subject_leaves_no_trace) {
    import_file_with(CLEAN, "--name first");
    import_file_with(
        HEADER ",utterance\nwithdrawn,1,1,A,C,1,A,C,900,secret\nwithdrawn,2,1,A,C,1,A,C,800,\n",
        "");
    ASSERT_INT(test_shell("subtower fit --db s.db --model random").status, 0);
    ASSERT_CONTAINS(test_shell("subtower remove --db s.db --dataset first --dry-run").out,
                    "would remove 1 trial");
    ASSERT_CONTAINS(test_shell("subtower remove --db s.db --subject withdrawn --trial 2").out,
                    "stale");
    ASSERT_CONTAINS(test_shell("subtower remove --db s.db --subject withdrawm").err,
                    "did you mean 'withdrawn'?");
    ASSERT_INT(test_shell("subtower remove --db s.db").status, 2);
    ASSERT_INT(test_shell("subtower remove --db s.db --subject withdrawn").status, 0);
    ASSERT_STRING(test_shell("subtower export --db s.db").out, CLEAN);
    ASSERT_INT(test_shell("grep -c -e secret -e withdrawn s.db").status, 1);
}

TEST(list_and_show_present_the_data) {
    import_file_with(test_read_file(SAMPLES "tidy.csv"), "");
    ASSERT_CONTAINS(test_shell("subtower list --db s.db").out,
                    "007           2       1      4  aloud,silent  SIMULATED\n");
    ASSERT_CONTAINS(test_shell("subtower list --db s.db --subject 007 --json").out,
                    "\"illegal_attempts\":\t1");
    const char *shown = test_shell("subtower show --db s.db --subject 007 --trial 1").out;
    ASSERT_CONTAINS(shown, "007 (SIMULATED), trial 1: classic, condition aloud, solved in 3 moves");
    ASSERT_CONTAINS(shown, "2AB  illegal attempt: disk 2 may not go on disk 1");
    ASSERT_CONTAINS(shown, "\"voil\u00E0\\ndone\"\n    5  1BC  CC\n");
    ASSERT_INT(test_shell("subtower show --db s.db --subject 007 --trial 3").status, 1);
}

TEST(check_finds_changes_made_with_another_program) {
    import_file_with(CLEAN, "");
    import_file_with(OTHER, "");
    ASSERT_CONTAINS(test_shell("subtower check --db s.db").out,
                    "ok: 2 subjects, 3 trials and 5 moves");
    run_sql("UPDATE step SET to_place = 'B' WHERE position = 2; UPDATE step SET row_ms = 1 WHERE "
            "row_ms = 900;"
            "PRAGMA foreign_keys = OFF; DELETE FROM trial WHERE number = 2");
    Outcome checked = test_shell("subtower check --db s.db");
    ASSERT_INT(checked.status, 1);
    ASSERT_CONTAINS(checked.out, "rows of step belong to a missing trial");
    ASSERT_CONTAINS(checked.out,
                    "trial 1 of subject '007' is damaged: disk 2 may not go on disk 1");
    ASSERT_CONTAINS(checked.out, "trial 1 of subject 'q' has changed");
    ASSERT_CONTAINS(checked.out, "subject 'q' has lost or gained trials");
}

TEST(only_a_sound_import_makes_a_database) {
    test_write_file("good.csv", CLEAN);
    test_write_file("bad.csv", HEADER "\np,1,1,AA,CC,2,A,C,\n");
    const char *commands[] = {"export",
                              "list",
                              "check",
                              "show --subject p",
                              "remove --subject p",
                              "import good.csv bad.csv"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        ASSERT_INT(test_shell("subtower %s --db s.db", commands[i]).status, 1);
    }
    Outcome dry = test_shell("subtower import good.csv --db s.db --dry-run");
    ASSERT_CONTAINS(dry.out, "time: column 'time_ms'");
    ASSERT_CONTAINS(dry.out, "would add 1 trial");
    ASSERT_INT(access("s.db", F_OK), -1);
}

TEST(a_newer_or_foreign_file_is_refused_untouched) {
    import_file_with(CLEAN, "");
    run_sql("PRAGMA user_version = 99");
    test_shell("cp s.db newer; cp in.csv text; rm s.db");
    import_file_with(CLEAN, "");
    run_sql("PRAGMA application_id = 7; PRAGMA journal_mode = WAL");
    const char *files[][2] = {
        {"newer", "from a newer Subtower"}, {"text", "not a Subtower"}, {"s.db", "not a Subtower"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Outcome refused =
            test_shell("cp %s before; subtower import in.csv --db %s", files[i][0], files[i][0]);
        ASSERT_INT(refused.status, 1);
        ASSERT_CONTAINS(refused.err, files[i][1]);
        ASSERT_INT(test_shell("cmp before %s && ! ls %s-*", files[i][0], files[i][0]).status, 0);
    }
}

/* Opens s.db as would a later program that has this one further migration. */
static Store *open_with_migration(const char *first, const char *second) {
    Migration migrations[16];
    int version = CURRENT_SCHEMA.version;
    REQUIRE(version < (int)COUNT_OF(migrations));
    for (int i = 0; i < version; i++) {
        migrations[i] = CURRENT_SCHEMA.migrations[i];
    }
    migrations[version] = (Migration){{first, second}};
    return store_open_with_schema("s.db", STORE_READ, &(Schema){migrations, version + 1}, NULL);
}

TEST(a_migration_is_applied_once_and_wholly_or_not_at_all) {
    const char *add_column = "ALTER TABLE subject ADD COLUMN age INTEGER";
    import_file_with(CLEAN, "");
    test_shell("cp s.db before");
    CU_ASSERT_PTR_NULL(open_with_migration(add_column, "UPDATE missing SET x = 1"));
    ASSERT_INT(test_shell("cmp s.db before").status, 0);
    for (int opening = 0; opening < 2; opening++) {
        Store *store = open_with_migration(add_column, "UPDATE subject SET age = 30");
        int64_t sum = 0;
        REQUIRE(store &&
                sql_get_int(store, "SELECT age + (SELECT count(*) FROM moves) FROM subject",
                            SQL_NO_ARGS, &sum, NULL));
        ASSERT_INT(sum, 33);
        store_close(store);
    }
    ASSERT_CONTAINS(test_shell("subtower list --db s.db").err, "newer Subtower");
}

TEST(an_older_store_that_cannot_be_written_is_read_and_left_as_it_was) {
    store_close(store_open_with_schema("s.db", STORE_CREATE,
                                       &(Schema){CURRENT_SCHEMA.migrations, 1}, NULL));
    test_shell("chmod a-w s.db; chmod a+rx . ..; cp s.db before");
    enum { NOBODY = 65534 };
    uid_t user = geteuid();
    REQUIRE(user != 0 || seteuid(NOBODY) == 0); /* root may write anything */
    Store *store = store_open("s.db", STORE_READ, NULL);
    REQUIRE(seteuid(user) == 0 && store);
    CU_ASSERT(sql_run(store, "SELECT pace FROM predictions", SQL_NO_ARGS, NULL));
    store_close(store);
    ASSERT_INT(test_shell("cmp s.db before").status, 0);
}
