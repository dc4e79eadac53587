/* An output file appears whole or not at all, wherever its path leads. */
#include "tests/support/test.h"

#include <stddef.h>

#define EXPORT "subtower export --db s.db --out "
#define FIRST_LINE "subject,trial,move"

static void make_store(void) {
    ASSERT_INT(test_shell("head -400 '" SOURCE_ROOT "/data/simulated-participants.csv' | "
                          "subtower import - --db s.db")
                   .status,
               0);
}

TEST(a_write_that_fails_leaves_the_old_file_and_no_other) {
    static const char *const COMMANDS[] = {
        EXPORT "out/old",
        EXPORT "out/old --json",
        "subtower fit --db s.db --model optimal --moves out/old",
        "subtower simulate genop --subjects 20 --out out/old",
        "subtower run goal-recursion --disks 7 --moves out/old",
        "subtower exec long.soar --command 'save agent out/old'",
    };
    make_store();
    test_shell("mkdir out; for i in $(seq 200); do "
               "echo \"sp {rule*$i (state <s> ^a $i) --> (<s> ^b $i)}\"; done > long.soar");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        test_write_file("out/old", "precious");
        ASSERT_INT(test_shell("ulimit -f 2; %s", COMMANDS[i]).status, 1);
        ASSERT_STRING(test_shell("ls -A out; cat out/old").out, "old\nprecious");
        ASSERT_STRING(test_shell("rm out/old; (ulimit -f 2; %s) >&2; ls -A out", COMMANDS[i]).out,
                      "");
        ASSERT_INT(test_shell("%s && test $(wc -c < out/old) -gt 2048", COMMANDS[i]).status, 0);
    }
}

TEST(links_are_followed_and_permissions_kept) {
    make_store();
    test_shell("mkdir d; echo old > d/real; chmod 640 d/real; ln -s real d/link; ln -s d/link link;"
               "ln -s new d/dangling;" EXPORT "link; umask 022;" EXPORT "d/dangling");
    ASSERT_STRING(test_shell("ls -l d/dangling d/link d/new d/real link | cut -c1-10").out,
                  "lrwxrwxrwx\nlrwxrwxrwx\n-rw-r--r--\n-rw-r-----\nlrwxrwxrwx\n");
    ASSERT_CONTAINS(test_read_file("d/real"), FIRST_LINE);
    ASSERT_CONTAINS(test_read_file("d/new"), FIRST_LINE);
}

TEST(pipes_devices_and_descriptors_are_written_to) {
    make_store();
    ASSERT_CONTAINS(test_shell("mkfifo p; cat p & " EXPORT "p; wait; test -p p").out, FIRST_LINE);
    test_shell("echo kept > log;" EXPORT "/dev/stdout >> log");
    ASSERT_CONTAINS(test_read_file("log"), "kept\n" FIRST_LINE);
    test_shell("echo kept > log;" EXPORT "/dev/fd/3 3>> log");
    ASSERT_CONTAINS(test_read_file("log"), "kept\n" FIRST_LINE);
    ASSERT_CONTAINS(test_shell(EXPORT "/dev/full").err, "No space left");
}

/* Root may write anywhere, unless it gives up that right. */
static Outcome as_plain_user(const char *command) {
    return test_shell("$([ $(id -u) != 0 ] || echo setpriv --bounding-set=-dac_override) %s",
                      command);
}

TEST(what_is_read_only_is_named_as_the_cause) {
    make_store();
    test_shell("mkdir d; echo old > d/open; echo old > shut; chmod a-w d shut;" EXPORT "e.csv");
    ASSERT_CONTAINS(as_plain_user("subtower import e.csv --db d/new.db").err, "d/ is read-only");
    ASSERT_CONTAINS(as_plain_user(EXPORT "d/new").err, "the folder d/ is read-only");
    ASSERT_CONTAINS(as_plain_user(EXPORT "none/new").err, "the folder none/ does not exist");
    ASSERT_CONTAINS(as_plain_user(EXPORT "shut").err, "Permission denied");
    ASSERT_STRING(test_read_file("shut"), "old\n");
    ASSERT_INT(as_plain_user(EXPORT "d/open && cmp d/open e.csv").status, 0);
    test_shell("chmod u+w d");
}
