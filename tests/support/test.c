#include "tests/support/test.h"

#include "base/arena.h"
#include "base/array.h"
#include "base/file.h"

#include <CUnit/Basic.h>
#include <ftw.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *suite, *name;
    CU_TestFunc function;
} Registered;

static ARRAY(Registered) registered;
static Arena strings;
static const char *scratch;

void test_register(const char *file, const char *name, CU_TestFunc function) {
    const char *stem = strrchr(file, '/') + strlen("/test_");
    ARRAY_PUSH(registered,
               (Registered){arena_substring(&strings, stem, strcspn(stem, ".")), name, function});
}

static void record(bool holds, const char *message, const char *file, int line) {
    CU_assertImplementation(holds, (unsigned)line, message, file, "", CU_FALSE);
}

void test_assert_int(long long actual, long long expected, const char *file, int line) {
    bool holds = actual == expected;
    record(holds, holds ? "" : arena_format(&strings, "got %lld, expected %lld", actual, expected),
           file, line);
}

void test_assert_near(double actual, double expected, double tolerance, const char *file,
                      int line) {
    bool holds = fabs(actual - expected) <= tolerance;
    record(holds,
           holds ? "" : arena_format(&strings, "got %.17g, expected %.17g", actual, expected), file,
           line);
}

void test_assert_text(const char *actual, const char *expected, bool whole, const char *file,
                      int line) {
    bool holds =
        actual && (whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL);
    record(holds,
           holds
               ? ""
               : arena_format(&strings, "got \"%.4000s\", expected %s\"%.4000s\"",
                              actual ? actual : "(null)", whole ? "" : "it to contain ", expected),
           file, line);
}

void test_abort(const char *condition, const char *file, int line) {
    CU_assertImplementation(CU_FALSE, (unsigned)line, condition, file, "", CU_TRUE);
    abort();
}

void test_write_file(const char *path, const char *contents) {
    REQUIRE(file_write(path, contents, strlen(contents), NULL));
}

const char *test_read_file(const char *path) {
    Text text = {0};
    Error error;
    if (!file_read(path, SIZE_MAX, &text, &error)) {
        test_abort(error.message, __FILE__, __LINE__);
    }
    const char *contents = arena_substring(&strings, text.bytes, text.length);
    text_free(&text);
    return contents;
}

Outcome test_shell(const char *format, ...) {
    const char *out = arena_format(&strings, "%s/out", scratch);
    const char *err = arena_format(&strings, "%s/err", scratch);
    Text line = {0};
    text_addf(&line, "exec >'%s' 2>'%s' </dev/null; PATH='%s':\"$PATH\"; ", out, err, BUILD_ROOT);
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&line, format, arguments);
    va_end(arguments);
    int status = system(text_string(&line));
    text_free(&line);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     test_read_file(out), test_read_file(err)};
}

static void enter_new_folder(void) {
    char *folder = arena_format(&strings, "%s/test-XXXXXX", scratch);
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        perror(folder);
        exit(EXIT_FAILURE);
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void add_wanted_tests(int argc, char **argv) {
    for (size_t i = 0; i < registered.count; i++) {
        const Registered *test = &registered.items[i];
        if ((argc > 1 && strcmp(argv[1], test->suite) != 0) ||
            (argc > 2 && strcmp(argv[2], test->name) != 0)) {
            continue;
        }
        CU_pSuite suite = CU_get_suite(test->suite);
        if (!suite) {
            suite = CU_add_suite_with_setup_and_teardown(test->suite, NULL, NULL, enter_new_folder,
                                                         NULL);
        }
        CU_add_test(suite, test->name, test->function);
    }
}

int main(int argc, char **argv) {
    const char *temporary = getenv("TMPDIR");
    scratch = mkdtemp(arena_format(&strings, "%s/subtower-XXXXXX", temporary ? temporary : "/tmp"));
    if (!scratch || CU_initialize_registry() != CUE_SUCCESS) {
        perror("cannot set up the tests");
        return EXIT_FAILURE;
    }
    add_wanted_tests(argc, argv);
    CU_basic_set_mode(CU_BRM_NORMAL);
    CU_basic_run_tests();
    bool passed = CU_get_number_of_tests_run() > 0 && CU_get_number_of_failures() == 0;
    CU_cleanup_registry();
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
