/* Colour and progress, seen through a pseudo-terminal on standard error. */
#include "base/text.h"
#include "cli/terminal.h"
#include "tests/support/test.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A bare chroot has none. CTest then shows this suite as skipped. */
static bool has_terminals(void) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0) {
        puts("This system has no pseudo-terminals.");
    }
    return terminal >= 0 && close(terminal) == 0;
}

static int terminal_open(void) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    return terminal;
}

/* Reads until `awaited` or the end, and returns what was shown, which the caller frees. */
static char *terminal_read(int terminal, const char *awaited) {
    Text shown = {0};
    char block[256];
    ssize_t length = 0;
    text_add(&shown, "");
    while (!strstr(text_string(&shown), awaited) &&
           (length = read(terminal, block, sizeof block)) > 0) {
        text_add_bytes(&shown, block, (size_t)length);
    }
    return text_release(&shown);
}

static bool is_coloured(const char *environment) {
    int terminal = terminal_open();
    test_shell("env -u NO_COLOR %s subtower exec bad.soar 2>%s", environment, ptsname(terminal));
    char *shown = terminal_read(terminal, "\n");
    close(terminal);
    ASSERT_CONTAINS(shown, "bad.soar:");
    bool coloured = strchr(shown, '\033') != NULL;
    free(shown);
    return coloured;
}

TEST(colour_needs_a_terminal_and_no_objection) {
    if (!has_terminals()) {
        return;
    }
    test_write_file("bad.soar", "sp {\n");
    CU_ASSERT(is_coloured("TERM=xterm"));
    CU_ASSERT(is_coloured("TERM=xterm NO_COLOR="));
    CU_ASSERT_FALSE(is_coloured("TERM=xterm NO_COLOR=1"));
    CU_ASSERT_FALSE(is_coloured("TERM=dumb"));
    CU_ASSERT_PTR_NULL(strchr(test_shell("TERM=xterm subtower exec bad.soar").err, '\033'));
}

/* A bar shows only after a moment, so two long jobs run until the later one's has appeared. */
TEST(a_bar_shows_only_on_a_terminal_and_has_no_escape_codes) {
    if (!has_terminals()) {
        return;
    }
    const char *job = "subtower simulate ruiz-newell --subjects 10000 --disks 5 >/dev/null";
    int terminal = terminal_open();
    Outcome started = test_shell("%s 2>log & first=$!; sleep 0.3; exec 2>%s; %s & printf '%%s %%s' "
                                 "$first $!",
                                 job, ptsname(terminal), job);
    char *shown = terminal_read(terminal, "/10000");
    test_shell("kill -KILL %s", started.out);
    close(terminal);
    ASSERT_CONTAINS(shown, "/10000");
    CU_ASSERT_PTR_NULL(strchr(shown, '\033'));
    ASSERT_STRING(test_read_file("log"), "");
    free(shown);
}

static void report_after(ProgressBar *bar, double seconds, uint64_t done) {
    bar->drawn_s -= seconds;
    bar->progress.report(bar->progress.context, done, 9);
}

TEST(a_log_gets_a_line_after_half_a_minute_and_then_one_a_minute) {
    int saved = dup(STDERR_FILENO), log = open("progress", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    REQUIRE(saved >= 0 && log >= 0 && dup2(log, STDERR_FILENO) >= 0);
    ProgressBar bar;
    progress_bar_start(&bar, "Fitting");
    report_after(&bar, 20, 1);
    report_after(&bar, 10, 2);
    report_after(&bar, 50, 3);
    report_after(&bar, 10, 4);
    progress_bar_finish(&bar);
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(log);
    ASSERT_STRING(test_read_file("progress"), "Fitting: 2 of 9\nFitting: 4 of 9\n");
}
