/* A part as text: its lists, byte by byte, with a letter for each half of a byte. */
#include "analysis/estimate/part.h"

#include <string.h>

#define FOR_EACH_LIST(X)                                                                           \
    X(values) X(spreads) X(own) X(fitted) X(held_out) X(differences) X(trade_offs)

void part_free(Part *part) {
#define FREE_LIST(name) ARRAY_FREE(part->name);
    FOR_EACH_LIST(FREE_LIST)
    *part = (Part){0};
}

static void write_bytes(const void *bytes, size_t length, Text *out) {
    for (size_t i = 0; i < length; i++) {
        text_add_char(out, (char)('a' + (((const unsigned char *)bytes)[i] >> 4)));
        text_add_char(out, (char)('a' + (((const unsigned char *)bytes)[i] & 15)));
    }
    text_add_char(out, ' ');
}

/* Reads one run of bytes, which the caller frees, and counts the items of `size` in it. */
static void *read_bytes(const char **text, size_t size, size_t *count) {
    size_t letters = strcspn(*text, " ");
    unsigned char *bytes = NEW_ARRAY(unsigned char, letters / 2 + size);
    for (size_t i = 0; i < letters / 2; i++) {
        bytes[i] = (unsigned char)(((*text)[2 * i] - 'a') * 16 + ((*text)[2 * i + 1] - 'a'));
    }
    *text += letters + ((*text)[letters] == ' ');
    *count = letters / 2 / size;
    return bytes;
}

void part_write(const Part *part, Text *out) {
    write_bytes(&part->course, sizeof part->course, out);
#define WRITE_LIST(name)                                                                           \
    write_bytes(part->name.items, part->name.count * sizeof *part->name.items, out);
    FOR_EACH_LIST(WRITE_LIST)
}

bool part_read(const char *text, Part *part) {
    size_t courses = 0;
    PartCourse *course = read_bytes(&text, sizeof *course, &courses);
    part->course = *course;
    free(course);
#define READ_LIST(name)                                                                            \
    part->name.items = read_bytes(&text, sizeof *part->name.items, &part->name.count);
    FOR_EACH_LIST(READ_LIST)
    return courses == 1;
}
