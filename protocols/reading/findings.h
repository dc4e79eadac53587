/* What an import has to tell its user: problems, which refuse it, and notes, which say what was
 * assumed or left out. Messages are safe to print on a terminal. A zeroed list is empty. */
#ifndef SUBTOWER_PROTOCOLS_READING_FINDINGS_H
#define SUBTOWER_PROTOCOLS_READING_FINDINGS_H

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"

/* A file's further problems are only counted. */
enum { MOST_PROBLEMS_LISTED = 200 };

/* How the note on a file that gave nothing begins. */
#define PASSED_OVER "passed over: "

typedef struct {
    bool is_problem;
    const char *file;
    int line; /* 0 if it concerns the whole file */
    const char *message;
    const char *picture; /* lines to show under the message, or null */
    size_t file_rank, rank;
} Finding;

typedef struct {
    ARRAY(Finding) list;
    size_t problem_count, unlisted_count;
    size_t problems_in_file;
    Arena arena;
} Findings;

/* Returns null if the problem is only counted. The pointer lasts until the next is added. */
Finding *findings_add(Findings *findings, bool is_problem, const char *file, int line,
                      const char *format, ...) PRINTF_LIKE(5, 6);
Finding *findings_vadd(Findings *findings, bool is_problem, const char *file, int line,
                       const char *format, va_list arguments) PRINTF_LIKE(5, 0);

/* Adds them all as "file:line: message", each file's in order of line, and empties the list. */
void findings_flush(Findings *findings, Text *out);

/* Succeeds if there is no problem, and otherwise fails with the first that is listed. */
bool findings_check(const Findings *findings, Error *error);
void findings_free(Findings *findings);

#endif
