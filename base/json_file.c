/* cJSON keeps no positions. But it keeps the order of the text, so an item's place is found by
 * counting the items before it, in the tree and then in the text. */
#include "base/json_file.h"

#include "base/suggest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int line_at(const JsonFile *file, const char *place) {
    int line = 1;
    for (const char *at = file->text; at < place; at++) {
        line += *at == '\n';
    }
    return line;
}

bool json_file_parse(JsonFile *file) {
    const char *end = file->text;
    if (strlen(file->text) != file->length) {
        return error_at(file->error, ERROR_INPUT, file->path, 1, 0,
                        "this is not UTF-8 text; save the file as UTF-8");
    }
    file->root = cJSON_ParseWithLengthOpts(file->text, file->length + 1, &end, true);
    if (file->root) {
        return true;
    }
    int shown = (int)strcspn(end, "\r\n");
    return error_at(
        file->error, ERROR_INPUT, file->path, line_at(file, end), 0,
        "this is not valid JSON at %s%.*s%s; look for a missing or extra comma, quote or "
        "bracket, a comment, or a word without quotes",
        shown ? "'" : "the end of the line", shown < 30 ? shown : 30, end, shown ? "'" : "");
}

/* Counts the items that start before `wanted`. cJSON limits the depth. */
static bool count_before(const cJSON *item, const cJSON *wanted, size_t *count) {
    if (item == wanted) {
        return true;
    }
    ++*count;
    for (const cJSON *child = item->child; child; child = child->next) {
        if (count_before(child, wanted, count)) {
            return true;
        }
    }
    return false;
}

static const char *skip_string(const char *quote) {
    const char *at = quote + 1;
    while (*at && *at != '"') {
        at += *at == '\\' && at[1] ? 2 : 1;
    }
    return *at ? at + 1 : at;
}

int json_file_line(const JsonFile *file, const cJSON *item) {
    size_t before = 0;
    count_before(file->root, item, &before);
    /* Every item but the root follows a comma, or the opening of a container that is not empty. */
    const char *at = file->text + strspn(file->text, " \t\r\n");
    while (*at && before > 0) {
        bool opens = strchr("{[,", *at);
        at = *at == '"' ? skip_string(at) : at + 1;
        at += strspn(at, " \t\r\n");
        before -= opens && *at != '}' && *at != ']';
    }
    return line_at(file, at);
}

bool json_file_fail(JsonFile *file, const cJSON *item, const char *format, ...) {
    if (!file->failed) {
        Text message = {0};
        va_list arguments;
        va_start(arguments, format);
        text_vaddf(&message, format, arguments);
        va_end(arguments);
        error_at(file->error, ERROR_INPUT, file->path, json_file_line(file, item), 0, "%s",
                 text_string(&message));
        text_free(&message);
    }
    file->failed = true;
    return false;
}

static bool expect(JsonFile *file, const cJSON *item, bool holds, const char *expected) {
    if (!item || holds) {
        return item;
    }
    if (item->string) {
        return json_file_fail(file, item, "\"%.60s\" must be %s", item->string, expected);
    }
    return json_file_fail(file, item, "%s is expected here", expected);
}

const cJSON *json_file_required(JsonFile *file, const cJSON *object, const char *key) {
    const cJSON *item = json_file_member(object, key);
    if (!item) {
        json_file_fail(file, object, "\"%s\" is missing", key);
    }
    return item;
}

static int find_word(JsonFile *file, const cJSON *item, const char *word, const char *noun,
                     const char *const *words) {
    Suggestion suggestion = {.typed = word};
    for (int i = 0; words[i]; i++) {
        if (strcmp(word, words[i]) == 0) {
            return i;
        }
        suggestion_offer(&suggestion, words[i]);
    }
    Text advice = {0};
    if (suggestion.best) {
        text_addf(&advice, " (did you mean %s?)", suggestion.best);
    }
    text_addf(&advice, ". The %ss here are ", noun);
    for (int i = 0; words[i]; i++) {
        text_addf(&advice, "%s%s", i ? ", " : "", words[i]);
    }
    json_file_fail(file, item, "unknown %s \"%.60s\"%s", noun, word, text_string(&advice));
    text_free(&advice);
    return -1;
}

bool json_file_object(JsonFile *file, const cJSON *item, const char *const *keys) {
    enum { MOST_MEMBERS = 1000 };
    if (!expect(file, item, cJSON_IsObject(item), "an object, {...}")) {
        return false;
    }
    if (cJSON_GetArraySize(item) > MOST_MEMBERS) {
        return json_file_fail(file, item, "an object may have at most %d keys", MOST_MEMBERS);
    }
    for (const cJSON *child = item->child; child; child = child->next) {
        if (keys && find_word(file, child, child->string, "key", keys) < 0) {
            return false;
        }
        if (json_file_member(item, child->string) != child) {
            return json_file_fail(file, child, "\"%.60s\" is given twice", child->string);
        }
    }
    return true;
}

const cJSON *json_file_elements(JsonFile *file, const cJSON *item) {
    return expect(file, item, cJSON_IsArray(item), "a list, [...]") ? item->child : NULL;
}

const char *json_file_string(JsonFile *file, const cJSON *item, const char *fallback) {
    return expect(file, item, cJSON_IsString(item), "text in quotes") ? item->valuestring
                                                                      : fallback;
}

bool json_file_boolean(JsonFile *file, const cJSON *item, bool fallback) {
    return expect(file, item, cJSON_IsBool(item), "true or false") ? cJSON_IsTrue(item) : fallback;
}

double json_file_number(JsonFile *file, const cJSON *item, double fallback) {
    double value = cJSON_GetNumberValue(item);
    return expect(file, item, isfinite(value), "a number") ? value : fallback;
}

int json_file_integer(JsonFile *file, const cJSON *item, int least, int most, int fallback) {
    double value = cJSON_GetNumberValue(item);
    char *expected = string_format("a whole number from %d to %d", least, most);
    bool ok =
        expect(file, item, value >= least && value <= most && value == floor(value), expected);
    free(expected);
    return ok ? (int)value : fallback;
}

int json_file_word(JsonFile *file, const cJSON *item, const char *const *words, int fallback) {
    const char *word = json_file_string(file, item, NULL);
    int index = word ? find_word(file, item, word, "value", words) : -1;
    return index < 0 ? fallback : index;
}
