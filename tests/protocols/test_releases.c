/* What earlier releases stored still opens, and opening it disturbs no one. */
#include "protocols/store/store.h"
#include "tests/support/test.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#define RELEASES SOURCE_ROOT "/tests/protocols/releases/"

static sqlite3 *restore_format_1(void) {
    sqlite3 *connection = NULL;
    REQUIRE(sqlite3_open("s.db", &connection) == SQLITE_OK);
    ASSERT_INT(sqlite3_exec(connection, test_read_file(RELEASES "store-1.sql"), NULL, NULL, NULL),
               SQLITE_OK);
    return connection;
}

TEST(a_store_of_format_1_opens_whole) {
    sqlite3_close(restore_format_1());
    const char *expected = test_read_file(RELEASES "store-1.csv");
    ASSERT_STRING(test_shell("subtower export --db s.db --full").out, expected);
    ASSERT_INT(test_shell("subtower check --db s.db").status, 0);
    ASSERT_INT(
        test_shell("subtower report --db s.db --out r && grep -q optimal r/report.md").status, 0);
    ASSERT_INT(test_shell("subtower fit --db s.db --model random").status, 0);
    ASSERT_STRING(test_shell("subtower export --db s.db --full").out, expected);
}

/* A child is asked, since a process cannot see its own locks. */
static bool is_locked_for_others(void) {
    pid_t child = fork();
    if (child == 0) {
        struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
        _exit(fcntl(open("s.db", O_RDWR), F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WEXITSTATUS(status) == 1;
}

TEST(opening_a_store_keeps_the_locks_of_the_host_program) {
    sqlite3 *host = restore_format_1();
    store_close(store_open("s.db", STORE_WRITE, NULL));
    CU_ASSERT_FALSE(is_locked_for_others());
    ASSERT_INT(sqlite3_exec(host, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    Store *store = store_open("s.db", STORE_READ, NULL);
    CU_ASSERT_PTR_NOT_NULL(store);
    store_close(store);
    CU_ASSERT_TRUE(is_locked_for_others());
    sqlite3_close(host);
}
