#include "protocols/reading/findings.h"

#include "base/string_map.h"
#include "protocols/words.h"

#include <string.h>

static const char *printable_copy(Arena *arena, const char *text) {
    Text safe = {0};
    words_add_printable(&safe, text);
    return arena_take_text(arena, &safe);
}

Finding *findings_vadd(Findings *findings, bool is_problem, const char *file, int line,
                       const char *format, va_list arguments) {
    const Finding *last = findings->list.count ? &ARRAY_LAST(findings->list) : NULL;
    bool same_file = last && strcmp(last->file, file) == 0;
    findings->problem_count += is_problem;
    findings->problems_in_file = (same_file ? findings->problems_in_file : 0) + is_problem;
    if (is_problem && findings->problems_in_file > MOST_PROBLEMS_LISTED) {
        findings->unlisted_count++;
        return NULL;
    }
    Text message = {0};
    text_vaddf(&message, format, arguments);
    Finding finding = {
        .is_problem = is_problem,
        .file = same_file ? last->file : arena_string(&findings->arena, file),
        .line = line,
        .message = printable_copy(&findings->arena, text_string(&message)),
        .file_rank = same_file ? last->file_rank : findings->list.count,
        .rank = findings->list.count,
    };
    text_free(&message);
    ARRAY_PUSH(findings->list, finding);
    return &ARRAY_LAST(findings->list);
}

Finding *findings_add(Findings *findings, bool is_problem, const char *file, int line,
                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = findings_vadd(findings, is_problem, file, line, format, arguments);
    va_end(arguments);
    return finding;
}

static int compare_findings(const void *left, const void *right) {
    const Finding *first = left;
    const Finding *second = right;
    if (first->file_rank != second->file_rank) {
        return first->file_rank < second->file_rank ? -1 : 1;
    }
    if (first->line != second->line) {
        return first->line < second->line ? -1 : 1;
    }
    return first->rank < second->rank ? -1 : 1;
}

/* Counts each note's repetitions, since a folder of one tool's logs gives the same for each.
 * Every file that was passed over is named. */
static void count_notes(const Findings *findings, StringMap *counts) {
    for (size_t i = 0; i < findings->list.count; i++) {
        const Finding *finding = &findings->list.items[i];
        size_t count = 0;
        if (!finding->is_problem &&
            strncmp(finding->message, PASSED_OVER, strlen(PASSED_OVER)) != 0) {
            count = string_map_get(counts, finding->message, &count) ? count : 0;
            string_map_put(counts, finding->message, count + 1);
        }
    }
}

static void add_finding(const Finding *finding, size_t count, Text *out) {
    words_add_printable(out, finding->file);
    if (finding->line > 0) {
        text_addf(out, ":%d", finding->line);
    }
    if (count > 1) {
        text_addf(out, " and %zu more", count - 1);
    }
    text_addf(out, ": %s%s\n", finding->is_problem ? "" : "note: ", finding->message);
    words_add_indented(out, finding->picture ? finding->picture : "", 4);
}

void findings_flush(Findings *findings, Text *out) {
    if (findings->list.count > 1) {
        qsort(findings->list.items, findings->list.count, sizeof(Finding), compare_findings);
    }
    StringMap counts = {0};
    count_notes(findings, &counts);
    for (size_t i = 0; i < findings->list.count; i++) {
        const Finding *finding = &findings->list.items[i];
        size_t count = 1;
        if (!finding->is_problem && string_map_get(&counts, finding->message, &count)) {
            string_map_put(&counts, finding->message, 0);
        }
        if (count > 0) {
            add_finding(finding, count, out);
        }
    }
    string_map_free(&counts);
    if (findings->unlisted_count > 0) {
        text_addf(out, "... and %zu more\n", findings->unlisted_count);
    }
    findings->list.count = findings->unlisted_count = 0;
}

bool findings_check(const Findings *findings, Error *error) {
    for (size_t i = 0; i < findings->list.count; i++) {
        const Finding *finding = &findings->list.items[i];
        if (finding->is_problem) {
            return error_at(error, ERROR_INPUT, finding->file, finding->line, 0, "%s",
                            finding->message);
        }
    }
    return findings->problem_count == 0 || error_set(error, ERROR_INPUT, "a file has problems");
}

void findings_free(Findings *findings) {
    ARRAY_FREE(findings->list);
    arena_free(&findings->arena);
}
