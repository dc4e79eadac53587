/* Writes the JSON that pages read. Nothing in it contains "<", which could end a script element.
 * board.js has the types of what is packed here. */
#ifndef SUBTOWER_REPORT_WEB_PACK_H
#define SUBTOWER_REPORT_WEB_PACK_H

#include "base/string_map.h"
#include "tasks/task.h"

/* The items of a JSON array without repeats: what many records have in common is stored once and
 * referred to by its index. A zeroed Pack is empty. */
typedef struct {
    Text json;
    StringMap index_of;
} Pack;

/* Each returns an index. pack_add takes a JSON value and leaves the text empty. */
size_t pack_add(Pack *pack, Text *value);
size_t pack_string(Pack *pack, const char *string);
size_t pack_move(Pack *pack, const Task *task, const Move *move);

/* `colours` are as for scene_paint. */
size_t pack_board(Pack *pack, const Task *task, const State *state, const char *colours);
void pack_free(Pack *pack);

/* A null string is written as an empty one, and a number that is not finite as null. */
void web_add_string(Text *out, const char *string);
void web_add_number(Text *out, double value);

/* Adds text that is JSON already. */
void web_add_json(Text *out, const char *json);

/* Adds a comma, unless the text is empty or ends where an array or an object opens. */
void web_separate(Text *out);

/* Separates, and adds "key": and the string. */
void web_add_member(Text *out, const char *key, const char *string);

#endif
