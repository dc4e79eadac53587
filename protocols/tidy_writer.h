/* Writes protocols as tidy CSV: the nine standard columns, then the further ones.
 *
 * Whatever the standard columns leave unsaid gets a column, so that the file reads back as the
 * same protocols: `task` unless the states imply it, `simulated`, and `illegal` for attempts.
 * The header therefore depends on every protocol. Survey them all, then write them:
 *
 *     TidyWriter writer = {0};
 *     tidy_writer_survey(&writer, &protocol);         for each protocol
 *     tidy_writer_add(&writer, &protocol, &csv);      for each protocol; the first adds the header
 *     tidy_writer_free(&writer);
 */
#ifndef SUBTOWER_PROTOCOLS_TIDY_WRITER_H
#define SUBTOWER_PROTOCOLS_TIDY_WRITER_H

#include "base/string_map.h"
#include "protocols/csv_writer.h"
#include "protocols/protocol.h"
#include "protocols/task_cache.h"

typedef struct {
    bool with_log; /* also write the asides and columns that are a tool's bookkeeping */

    ARRAY(const char *) columns;
    StringMap positions; /* in `columns` */
    Arena names;
    TaskCache tasks;
    const char *task_column;
    bool needs_task, needs_simulated, needs_practice, needs_illegal, started;
} TidyWriter;

/* Optional: fixes a further column's place, even if it has no values, before the survey. */
void tidy_writer_declare(TidyWriter *writer, const char *name);

void tidy_writer_survey(TidyWriter *writer, const Protocol *protocol);

/* Optional: declares the columns that the survey showed a need for, so that others can follow. */
void tidy_writer_end_survey(TidyWriter *writer);

/* Adds the header unless it has been added. */
void tidy_writer_add_header(TidyWriter *writer, CsvWriter *csv);
void tidy_writer_add(TidyWriter *writer, const Protocol *protocol, CsvWriter *csv);
void tidy_writer_free(TidyWriter *writer);

/* A cell that says yes: the one given, which may be null, if it already does. */
const char *tidy_affirmed(const char *cell);

/* All of the above, for protocols that are in memory together. */
void tidy_write(const Protocol *protocols, size_t count, Text *out);

#endif
