/* Reads a JSON file that a person wrote, and names the line of whatever is wrong in it.
 *
 * Only the first mistake is reported, and reading may go on after it: a getter that fails, or is
 * given a null item, returns its fallback. The caller checks `failed` at the end. */
#ifndef SUBTOWER_BASE_JSON_FILE_H
#define SUBTOWER_BASE_JSON_FILE_H

#include "base/error.h"

#include <cJSON.h>

typedef struct {
    const char *path, *text; /* borrowed; the text ends in a zero byte */
    size_t length;
    Error *error;
    cJSON *root;
    bool failed;
} JsonFile;

/* Fills in `root`, which the caller deletes. */
bool json_file_parse(JsonFile *file);

int json_file_line(const JsonFile *file, const cJSON *item);

/* Reports a mistake at the item, and returns false. */
bool json_file_fail(JsonFile *file, const cJSON *item, const char *format, ...) PRINTF_LIKE(3, 4);

static inline const cJSON *json_file_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* Reports the member as missing, if it is. */
const cJSON *json_file_required(JsonFile *file, const cJSON *object, const char *key);

/* Whether the item is an object with no key twice, and none but `keys`, unless that is null.
 * Lists of words end with null. */
bool json_file_object(JsonFile *file, const cJSON *item, const char *const *keys);

/* Returns the first element of a list. */
const cJSON *json_file_elements(JsonFile *file, const cJSON *item);

const char *json_file_string(JsonFile *file, const cJSON *item, const char *fallback);
bool json_file_boolean(JsonFile *file, const cJSON *item, bool fallback);
double json_file_number(JsonFile *file, const cJSON *item, double fallback);
int json_file_integer(JsonFile *file, const cJSON *item, int least, int most, int fallback);

/* Returns the index of the item's string among the words. */
int json_file_word(JsonFile *file, const cJSON *item, const char *const *words, int fallback);

#endif
