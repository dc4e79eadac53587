/* Runs the importer on text, for tests. */
#ifndef SUBTOWER_TESTS_PROTOCOLS_IMPORTING_H
#define SUBTOWER_TESTS_PROTOCOLS_IMPORTING_H

#include "protocols/import/import.h"
#include "tests/support/test.h"

#define SAMPLES SOURCE_ROOT "/tests/protocols/samples/"

/* A clean protocol, which the tests vary. */
#define HEADER "subject,trial,move,start,goal,disk,from,to,time_ms"
#define CLEAN                                                                                      \
    HEADER "\n007,1,1,AA,CC,1,A,B,5210\n007,1,2,AA,CC,2,A,C,830\n007,1,3,AA,CC,1,B,C,1200\n"

/* The strings last until the next call. The file is called in.csv. */
typedef struct {
    const char *tidy; /* empty if the file was refused */
    const char *findings;
    const char
        *moves; /* as "AA>CC 1AB:500 2AC / ...", with " // " between subjects; or the findings */
} Imported;

Imported import_bytes(const char *bytes, size_t length, ImportOptions options);
Imported import_text(const char *text, ImportOptions options);

#define IMPORT(text, ...) import_text(text, (ImportOptions){.format = NULL, __VA_ARGS__})

#define MAP(text) .maps = (const char *[]){text}, .map_count = 1

/* Each takes the text, what is expected, and then any options. */
#define ASSERT_READS(text, expected, ...) ASSERT_STRING(IMPORT(text, __VA_ARGS__).tidy, expected)
#define ASSERT_MOVES(text, expected, ...) ASSERT_STRING(IMPORT(text, __VA_ARGS__).moves, expected)
#define ASSERT_NOTES(text, part, ...)                                                              \
    assert_findings(IMPORT(text, __VA_ARGS__), true, part, __FILE__, __LINE__)
#define ASSERT_REFUSES(text, part, ...)                                                            \
    assert_findings(IMPORT(text, __VA_ARGS__), false, part, __FILE__, __LINE__)

void assert_findings(Imported imported, bool accepted, const char *part, const char *file,
                     int line);

/* A tidy file of that many subjects, each with ten trials of ten legal moves. Free it. */
char *many_subjects(const char *prefix, int count);

#endif
