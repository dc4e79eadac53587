/* Writes the JSON form: subjects that hold trials that hold moves, with a move on each line. It
 * says all that the store knows of them. formats/json_table.h reads it. */
#ifndef SUBTOWER_PROTOCOLS_EXPORT_JSON_FORM_H
#define SUBTOWER_PROTOCOLS_EXPORT_JSON_FORM_H

#include "protocols/store/store.h"

/* The key that marks the form, and holds its version. */
#define JSON_FORM_KEY "subtower_protocols"
enum { JSON_FORM_VERSION = 1 };

/* `columns` are the further ones, whose order the form keeps. */
void json_form_open(const char *const *columns, size_t column_count, Text *out);
void json_form_add_subject(const Protocol *protocol, const DatasetList *datasets, bool is_first,
                           Text *out);
void json_form_close(Text *out);

/* What either form says of the design of a subject's trial: null if it is that of the one before.
 */
const char *export_design_cell(const Protocol *protocol, size_t trial);

#endif
