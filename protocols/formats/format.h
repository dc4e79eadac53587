/* A format is a way to recognise a file and turn it into records. To add one, define a Format in
 * a file of its own and list it in import/import.c. Whether a table came as CSV, as a workbook or
 * as JSON is no concern of its format. */
#ifndef SUBTOWER_PROTOCOLS_FORMATS_FORMAT_H
#define SUBTOWER_PROTOCOLS_FORMATS_FORMAT_H

#include "protocols/reading/reading.h"

typedef struct {
    const DataTable *table; /* null if the file cannot be read as one */
    const char *text;       /* null for a workbook or JSON */
} Content;

typedef struct {
    const char *name;    /* for --format, and stored with each data set */
    const char *aliases; /* other names for --format, separated by spaces */
    const char *title;
    const char *columns; /* that help to find the header, separated by spaces */
    bool reads_tables;   /* or else text */
    bool (*recognises)(const Content *content, const ImportSettings *settings);

    /* Adds records and findings. Faulty rows have been reported already. */
    void (*read)(Reading *reading, const Content *content);
} Format;

extern const Format EXPERIMENT_FORMAT, TIDY_FORMAT, PEBL_FORMAT, EXPFACTORY_FORMAT, JSPSYCH_FORMAT,
    TRANSCRIPT_FORMAT, BOARDS_FORMAT, SPEECH_FORMAT, SUBTITLES_FORMAT;

/* Whether a table has columns that name each move, as a tidy one does. */
bool format_finds_moves(const DataTable *table, const ImportSettings *settings);

/* Says why a table that no format recognises gives no protocol. */
void format_explain_unreplayable(const DataTable *table, Text *out);

#endif
