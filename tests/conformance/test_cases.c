/* Every case must give the decisions and the @@ lines that Soar 9.6.3 gave. */
#include "engine/commands/interpreter.h"
#include "tests/support/test.h"

#include <glob.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

typedef ARRAY(const char *) Lines;

static void collect(void *context, const char *text, size_t length) {
    text_add_bytes(context, text, length);
}

static void flush_written(Lines *written, Text *out) {
    if (written->count > 0) {
        qsort((void *)written->items, written->count, sizeof *written->items, string_compare);
    }
    for (size_t i = 0; i < written->count; i++) {
        text_addf(out, "%s\n", written->items[i]);
    }
    written->count = 0;
}

static int length_of(regmatch_t part) {
    return (int)(part.rm_eo - part.rm_so);
}

static void normalise(char *output, Text *out) {
    enum { NUMBER = 1, INDENT, KIND, BRACKETS, NAME, PARTS };
    regex_t decision;
    regmatch_t parts[PARTS];
    REQUIRE(regcomp(&decision, "^ *([0-9]+): ( +)(O|==>S): [^ ]+( \\(([^)]*)\\))?", REG_EXTENDED) ==
            0);
    Lines written = {0};
    for (char *line = strtok(output, "\n"); line; line = strtok(NULL, "\n")) {
        if (strncmp(line, "@@", 2) == 0) {
            for (size_t end = strlen(line); line[end - 1] == ' '; end--) {
                line[end - 1] = '\0';
            }
            ARRAY_PUSH(written, line);
        } else if (regexec(&decision, line, PARTS, parts, 0) == 0) {
            flush_written(&written, out);
            text_addf(out, "%.*s depth=%d %s", length_of(parts[NUMBER]), line + parts[NUMBER].rm_so,
                      length_of(parts[INDENT]) / 3,
                      length_of(parts[KIND]) == 1 ? "select" : "impasse");
            if (length_of(parts[NAME]) > 0) {
                text_addf(out, " %.*s", length_of(parts[NAME]), line + parts[NAME].rm_so);
            }
            text_add_char(out, '\n');
        }
    }
    flush_written(&written, out);
    ARRAY_FREE(written);
    regfree(&decision);
}

static void check_case(const char *path) {
    Text output = {0};
    Text actual = {0};
    text_add(&output, "");
    Agent *agent = agent_new();
    Interpreter *interpreter =
        interpreter_new(agent, &(Host){.context = &output, .print = collect});
    interpreter_run_file(interpreter, path);
    normalise(output.bytes, &actual);

    char *recorded = string_format("%.*s.expected", (int)(strlen(path) - strlen(".soar")), path);
    const char *expected = test_read_file(recorded);
    if (strcmp(text_string(&actual), expected) != 0) {
        fprintf(stderr, "\n%s differs\n", path);
    }
    ASSERT_STRING(text_string(&actual), expected);
    free(recorded);
    interpreter_free(interpreter);
    agent_free(agent);
    text_free(&output);
    text_free(&actual);
}

static void check_cases(const char *pattern, size_t at_least) {
    glob_t cases;
    REQUIRE(glob(pattern, 0, NULL, &cases) == 0);
    CU_ASSERT(cases.gl_pathc >= at_least);
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        check_case(cases.gl_pathv[i]);
    }
    globfree(&cases);
}

TEST(every_case_behaves_as_in_soar) {
    check_cases(SOURCE_ROOT "/tests/conformance/cases/*.soar", 130);
}

TEST(the_documented_differences_stay_as_documented) {
    check_cases(SOURCE_ROOT "/tests/conformance/differences/*.soar", 8);
}
