/* A table as aligned lines for a terminal. */
#ifndef SUBTOWER_DOCUMENT_PLAIN_TABLE_H
#define SUBTOWER_DOCUMENT_PLAIN_TABLE_H

#include "report/document/table.h"

#include <stdio.h>

/* Text is set left and numbers right. No control character in a cell reaches the stream. */
void table_write_plain(const Table *table, FILE *out);

#endif
