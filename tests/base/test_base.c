#include "base/file.h"
#include "base/random.h"
#include "base/string_map.h"
#include "base/suggest.h"
#include "tests/support/test.h"

#include <stdio.h>

TEST(the_generator_gives_the_published_splitmix64_sequence) {
    Random random = {1234567};
    CU_ASSERT(random_next(&random) == 6457827717110365317U);
    CU_ASSERT(random_next(&random) == 3203168211198807973U);
}

TEST(a_map_keeps_its_entries_as_it_grows) {
    StringMap map = {0};
    char key[32];
    for (size_t i = 0; i < 1000; i++) {
        snprintf(key, sizeof key, "key %zu", i);
        string_map_put(&map, key, i);
    }
    size_t value = 0;
    CU_ASSERT(string_map_get(&map, "key 7", &value));
    ASSERT_INT(value, 7);
    CU_ASSERT_FALSE(string_map_get(&map, "key 1000", NULL));
    string_map_free(&map);
}

TEST(doubles_are_written_in_the_shortest_exact_form) {
    Text text = {0};
    text_add_double(&text, 0.1);
    text_add_char(&text, ' ');
    text_add_double(&text, 0.1 + 0.2);
    ASSERT_STRING(text_string(&text), "0.1 0.30000000000000004");
    text_free(&text);
}

TEST(only_close_names_are_suggested) {
    Suggestion close = {.typed = "wirte"};
    Suggestion far = {.typed = "banana"};
    suggestion_offer(&close, "wait");
    suggestion_offer(&close, "write");
    suggestion_offer(&far, "write");
    ASSERT_STRING(close.best, "write");
    CU_ASSERT_PTR_NULL(far.best);
}

TEST(a_file_past_the_limit_is_refused) {
    test_write_file("long.txt", "12345");
    Text text = {0};
    Error error;
    CU_ASSERT_FALSE(file_read("long.txt", 4, &text, &error));
    ASSERT_STRING(error.message, "long.txt is larger than the limit of 4 bytes");
    text_free(&text);
}

TEST(a_file_is_the_same_by_any_path_but_a_copy_is_not) {
    test_write_file("one", "text");
    test_write_file("copy", "text");
    CU_ASSERT(file_is_same("one", "./one"));
    CU_ASSERT_FALSE(file_is_same("one", "copy"));
    CU_ASSERT_FALSE(file_is_same("absent", "absent"));
}
