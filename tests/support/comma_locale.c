#include "tests/support/comma_locale.h"

#include "base/text.h"
#include "tests/support/test.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

void comma_locale_make(void) {
    Text charmap = {0};
    text_add(&charmap, "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n");
    for (int code = 0; code <= SCHAR_MAX; code++) {
        text_addf(&charmap, "<U%04X> /x%02x\n", code, code);
    }
    text_add(&charmap, "END CHARMAP\n");
    test_write_file("comma.map", text_string(&charmap));
    text_free(&charmap);
    test_write_file("comma.txt", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\n"
                                 "grouping 3;3\nEND LC_NUMERIC\n");

    /* It warns of the categories left out, and exits with 1 for that. */
    REQUIRE(test_shell("localedef -c -f ./comma.map -i ./comma.txt ./" COMMA_LOCALE).status <= 1);
    char folder[PATH_MAX];
    REQUIRE(getcwd(folder, sizeof folder));
    setenv("LOCPATH", folder, 1);
}
