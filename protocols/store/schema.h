/* The store's tables, as a list of migrations. A database at version N has had the first N.
 * A released migration never changes: a change to any table is a new one at the end. */
#ifndef SUBTOWER_PROTOCOLS_STORE_SCHEMA_H
#define SUBTOWER_PROTOCOLS_STORE_SCHEMA_H

#include "protocols/store/store.h"

enum { MIGRATION_MAX_SCRIPTS = 4 };

typedef struct {
    const char *scripts[MIGRATION_MAX_SCRIPTS]; /* run in order; unused ones are null */
} Migration;

typedef struct {
    const Migration *migrations;
    int version; /* their number */
} Schema;

extern const Schema CURRENT_SCHEMA;

/* The tables of fits and sweeps in version 1. They include `fit_subject(subject, sha256)`, a row
 * for each subject of each fit; a fit is stale when that hash is no longer the one in `subject`. */
extern const char RESULT_TABLES_1[];
extern const char RESULT_CHANGES_2[], RESULT_VIEWS_2[];

/* As store_open, for a program whose newest schema is the one given. */
Store *store_open_with_schema(const char *path, StoreMode mode, const Schema *schema, Error *error);

#endif
