/* Reads what a design tells its participants. Only the browser task uses it. */
#include "protocols/design/reader.h"

#include <string.h>

/* A text, or a list of its paragraphs. */
static const char *read_text(DesignReader *reader, const cJSON *item) {
    Text text = {0};
    size_t count = 0;
    const cJSON *paragraph = design_one_or_many(reader, item, &count);
    for (size_t i = 0; i < count; i++, paragraph = paragraph->next) {
        text_addf(&text, "%s%s", i ? "\n\n" : "", json_file_string(&reader->json, paragraph, ""));
    }
    return arena_take_text(reader->arena, &text);
}

static void read_pages(DesignReader *reader, Briefing *briefing) {
    static const char *const KEYS[] = {"text", "where", NULL};
    JsonFile *json = &reader->json;
    size_t count = 0;
    const cJSON *item =
        design_one_or_many(reader, json_file_member(json->root, "instructions"), &count);
    for (size_t i = 0; i < count; i++, item = item->next) {
        InstructionPage page = {0};
        if (cJSON_IsObject(item) && json_file_object(json, item, KEYS)) {
            page.text = read_text(reader, json_file_required(json, item, "text"));
            page.where = design_read_where(reader, item);
        } else {
            page.text = read_text(reader, item);
        }
        ARRAY_PUSH(briefing->pages, page);
    }
}

static void read_words(DesignReader *reader, Briefing *briefing) {
    const cJSON *object = json_file_member(reader->json.root, "words");
    if (!json_file_object(&reader->json, object, NULL)) {
        return;
    }
    briefing->words_line = json_file_line(&reader->json, object);
    for (const cJSON *member = object->child; member; member = member->next) {
        const char *value = json_file_string(&reader->json, member, "");
        ARRAY_PUSH(briefing->words, (Field){arena_string(reader->arena, member->string),
                                            arena_string(reader->arena, value)});
    }
}

static const char *read_address(DesignReader *reader, const cJSON *item) {
    const char *address = json_file_string(&reader->json, item, "");
    if (item && strncmp(address, "https://", strlen("https://")) != 0 &&
        strncmp(address, "http://", strlen("http://")) != 0) {
        json_file_fail(&reader->json, item, "\"%s\" must start with https:// or http://",
                       item->string);
    }
    return arena_string(reader->arena, address);
}

void design_read_briefing(DesignReader *reader) {
    JsonFile *json = &reader->json;
    Briefing *briefing = &reader->design->briefing;
    briefing->language = arena_string(
        reader->arena, json_file_string(json, json_file_member(json->root, "language"), "en"));
    briefing->consent = read_text(reader, json_file_member(json->root, "consent"));
    briefing->closing = read_text(reader, json_file_member(json->root, "closing"));
    briefing->completion_url = read_address(reader, json_file_member(json->root, "completion_url"));
    briefing->may_give_up = json_file_boolean(json, json_file_member(json->root, "give_up"), true);
    read_pages(reader, briefing);
    read_words(reader, briefing);
}
