/* Writes a store's protocols out, one subject at a time. Each form imports as the same protocols.
 */
#ifndef SUBTOWER_PROTOCOLS_EXPORT_EXPORT_H
#define SUBTOWER_PROTOCOLS_EXPORT_EXPORT_H

#include "protocols/store/store.h"

#include <stdio.h>

typedef struct {
    const char *subject; /* null for all */
    bool json;           /* the JSON form, which is always full */
    bool full;           /* also the tools' bookkeeping, and each data set's source and citation */
    bool guard_formulas;

    /* For sharing. `edit` may change each subject's name and fields, and may see a subject twice.
     */
    bool hides_files; /* data sets are numbered, and have no source */
    bool (*keeps_column)(void *context, const char *column);
    void (*edit)(void *context, Protocol *protocol);
    void *context;
} ExportOptions;

/* `formulas` counts the cells that a spreadsheet would compute. The caller checks the stream. */
bool export_protocols(Store *store, const ExportOptions *options, FILE *stream, size_t *formulas,
                      Error *error);

/* Writes the design of the trials, or of one subject's, as a file. They must have just one. */
bool export_design(Store *store, const char *subject, const char *path, Error *error);

#endif
