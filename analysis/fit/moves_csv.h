/* The output of `fit --moves`: a row for each model and observed move. After the fixed columns
 * comes one for each further column of the protocols, and for each value that rules emit. Those are
 * known only when every replay is in, so rows wait in a temporary file. */
#ifndef SUBTOWER_ANALYSIS_MOVES_CSV_H
#define SUBTOWER_ANALYSIS_MOVES_CSV_H

#include "analysis/replay/record.h"
#include "protocols/protocol.h"

#include <stdio.h>

typedef struct MovesCsv MovesCsv;

MovesCsv *moves_csv_new(Error *error);
void moves_csv_add(MovesCsv *csv, const char *model, const Replay *replay,
                   const Protocol *protocol);

/* Writes the header and all the rows. The caller checks `out` on closing it. */
bool moves_csv_write(MovesCsv *csv, FILE *out, Error *error);
void moves_csv_free(MovesCsv *csv);

#endif
