/* JSON values as text. */
#ifndef SUBTOWER_PROTOCOLS_JSON_TEXT_H
#define SUBTOWER_PROTOCOLS_JSON_TEXT_H

#include "base/text.h"

#include <cJSON.h>
#include <stdio.h>

/* Adds the value on one line, without spaces. */
void json_print_compact(const cJSON *value, Text *out);

/* Writes the value indented, and a line end. The caller checks the stream on closing it. */
void json_write(const cJSON *value, FILE *out);

#endif
