/* Expected forms follow the Publication Manual of the APA, 7th edition, sections 6.36 to 6.43. */
#include "report/document/text/apa.h"
#include "report/document/text/prose.h"
#include "tests/support/test.h"

#include <math.h>

static void assert_reads(const char *prose, const char *expected) {
    Text plain = {0};
    prose_add_plain(&plain, prose);
    ASSERT_STRING(text_string(&plain), expected);
    text_free(&plain);
}

TEST(numbers_are_rounded_grouped_and_signed) {
    static const struct {
        double value;
        NumberStyle style;
        int digits;
        const char *expected;
    } cases[] = {
        {13336, NUMBER_PLAIN, 0, "13,336"},
        {-1234567.891, NUMBER_PLAIN, 1, "−1,234,567.9"},
        {999.96, NUMBER_PLAIN, 1, "1,000.0"},
        {0.5, NUMBER_PLAIN, 2, "0.50"},
        {0.614, NUMBER_BOUNDED, 2, ".61"},
        {-0.35, NUMBER_BOUNDED, 2, "−.35"},
        {-0.001, NUMBER_BOUNDED, 2, ".00"},
        {1, NUMBER_BOUNDED, 2, "1.00"},
        {30.0 / 31, NUMBER_PERCENT, 1, "96.8"},
        {1, NUMBER_PERCENT, 1, "100.0"},
        {13335.0 / 13336, NUMBER_PERCENT, 1, "> 99.9"},
        {1.0 / 13336, NUMBER_PERCENT, 1, "< 0.1"},
        {0, NUMBER_PERCENT, 1, "0.0"},
        {0.0321, NUMBER_P, 0, ".032"},
        {0.00099, NUMBER_P, 0, "< .001"},
        {1, NUMBER_P, 0, "> .999"},
        {0.76886, NUMBER_SIGNIFICANT, 3, "0.769"},
        {9.996, NUMBER_SIGNIFICANT, 3, "10.0"},
        {4321.5, NUMBER_SIGNIFICANT, 3, "4,322"},
        {2.5e-9, NUMBER_SIGNIFICANT, 2, "2.5 × 10^−9"},
        {1e300, NUMBER_PLAIN, 2, "1.00 × 10^300"},
        {NAN, NUMBER_BOUNDED, 2, "—"},
        {INFINITY, NUMBER_PLAIN, 0, "—"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_reads(apa_number(&arena, cases[i].value, cases[i].style, cases[i].digits),
                     cases[i].expected);
    }
    arena_free(&arena);
}

TEST(a_correlation_reads_as_in_a_journal) {
    Arena arena = {0};
    assert_reads(apa_correlation(&arena, 0.61, 29, 0.326, 0.793, 0.0003),
                 "r(29) = .61, 95% CI [.33, .79], p < .001");
    assert_reads(apa_correlation(&arena, 0.5, 1, NAN, NAN, 2.0 / 3), "r(1) = .50, p = .667");
    assert_reads(apa_count(&arena, 1, "move"), "1 move");
    assert_reads(apa_count(&arena, 2000, "move"), "2,000 moves");
    arena_free(&arena);
}

TEST(prose_is_always_one_line_of_valid_text) {
    /* Around the ! is a right-to-left override. */
    assert_reads("a\tb\nc\x1B[2J \xC3( \xE2\x80\xAE!\xE2\x80\xAC",
                 "a b c\uFFFD[2J \uFFFD( \uFFFD!\uFFFD");
    assert_reads("cut \xE4\xB8", "cut \uFFFD\uFFFD");
    ASSERT_INT(prose_width(ITALIC("r") "山田"), 5);
}
