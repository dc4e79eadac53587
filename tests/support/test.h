/* Tests register themselves with CUnit. Each file test_X.c is the suite X:
 *
 *     TEST(an_empty_map_has_no_keys) { CU_ASSERT_FALSE(...); }
 *
 * `test_FOLDER X` runs one suite, and `test_FOLDER X NAME` one test. */
#ifndef SUBTOWER_TESTS_TEST_H
#define SUBTOWER_TESTS_TEST_H

#include "base/attributes.h"

#include <CUnit/CUnit.h>
#include <stdbool.h>

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void) {                               \
        test_register(__FILE__, #name, name);                                                      \
    }                                                                                              \
    static void name(void)

void test_register(const char *file, const char *name, CU_TestFunc function);

/* Assertions that show both sides when they fail. */
#define ASSERT_INT(actual, expected)                                                               \
    test_assert_int((long long)(actual), (long long)(expected), __FILE__, __LINE__)
#define ASSERT_NEAR(actual, expected, tolerance)                                                   \
    test_assert_near(actual, expected, tolerance, __FILE__, __LINE__)
#define ASSERT_STRING(actual, expected) test_assert_text(actual, expected, true, __FILE__, __LINE__)
#define ASSERT_CONTAINS(actual, part) test_assert_text(actual, part, false, __FILE__, __LINE__)

/* Ends the test unless the condition holds, in a way that static analysers can follow. */
#define REQUIRE(condition)                                                                         \
    ((condition)                                                                                   \
         ? (void)CU_assertImplementation(CU_TRUE, __LINE__, #condition, __FILE__, "", CU_FALSE)    \
         : test_abort(#condition, __FILE__, __LINE__))

void test_assert_int(long long actual, long long expected, const char *file, int line);
void test_assert_near(double actual, double expected, double tolerance, const char *file, int line);
void test_assert_text(const char *actual, const char *expected, bool whole, const char *file,
                      int line);
_Noreturn void test_abort(const char *condition, const char *file, int line);

/* Each test starts in an empty folder of its own, so it may use relative paths freely.
 * The strings returned below last until the test program ends. */
void test_write_file(const char *path, const char *contents);
const char *test_read_file(const char *path);

typedef struct {
    int status; /* 128 + the signal's number, if one ended it */
    const char *out, *err;
} Outcome;

/* Runs a shell command line with the built `subtower` first on the PATH. */
Outcome test_shell(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
