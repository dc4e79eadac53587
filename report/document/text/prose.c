#include "report/document/text/prose.h"

#include "protocols/words.h"

#include <string.h>
#include <utf8proc.h>

enum { FIRST_MARK = 0xF5, REPLACEMENT_CHARACTER = 0xFFFD };

static bool is_mark(char byte) {
    unsigned char value = (unsigned char)byte;
    return value >= FIRST_MARK && value <= FIRST_MARK + STYLE_REFERENCE;
}

int32_t utf8_decode(const char *at) {
    int32_t character = 0;
    return utf8proc_iterate((const uint8_t *)at, (long)strnlen(at, 4), &character) < 0 ? -1
                                                                                       : character;
}

const char *utf8_next(const char *at) {
    do {
        at++;
    } while ((*at & 0xC0) == 0x80);
    return at;
}

static bool is_line_break_or_tab(int32_t character) {
    return (character >= '\t' && character <= '\r') || character == 0x2028 || character == 0x2029;
}

/* Controls, the marks that would reverse the text after a name, and what XML forbids. */
static bool is_unprintable(int32_t character) {
    return character < 0 || utf8proc_category(character) == UTF8PROC_CATEGORY_CC ||
           (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069) || (character & 0xFFFE) == 0xFFFE;
}

static const char *add_character(Text *out, const char *at) {
    int32_t character = utf8_decode(at);
    int32_t shown = is_line_break_or_tab(character) ? ' '
                    : is_unprintable(character)     ? REPLACEMENT_CHARACTER
                                                    : character;
    uint8_t bytes[4];
    text_add_bytes(out, (const char *)bytes, (size_t)utf8proc_encode_char(shown, bytes));
    return character < 0 ? at + 1 : at + utf8proc_encode_char(character, bytes);
}

bool span_next(Span *span) {
    while (span->rest && is_mark(*span->rest)) {
        span->style = (Style)((unsigned char)*span->rest++ - FIRST_MARK);
    }
    if (!span->rest || !*span->rest) {
        text_free(&span->text);
        return false;
    }
    text_truncate(&span->text, 0);
    while (*span->rest && !is_mark(*span->rest)) {
        span->rest = add_character(&span->text, span->rest);
    }
    return true;
}

void prose_add_mark(Text *prose, Style style) {
    text_add_char(prose, (char)(FIRST_MARK + style));
}

void prose_add_plain(Text *out, const char *prose) {
    for (Span span = {.rest = prose}; span_next(&span);) {
        text_add(out, span.style == STYLE_SUPERSCRIPT ? "^" : "");
        text_add(out, text_string(&span.text));
    }
}

size_t prose_width(const char *prose) {
    Text plain = {0};
    prose_add_plain(&plain, prose);
    size_t width = words_width(text_string(&plain));
    text_free(&plain);
    return width;
}

void prose_add_separator(Text *out, size_t index, size_t count) {
    if (index > 0) {
        text_add(out, index + 1 < count ? ", " : count == 2 ? " and " : ", and ");
    }
}

void xml_add_escaped(Text *out, const char *text) {
    for (; *text; text++) {
        switch (*text) {
        case '&':
            text_add(out, "&amp;");
            break;
        case '<':
            text_add(out, "&lt;");
            break;
        case '>':
            text_add(out, "&gt;");
            break;
        case '"':
            text_add(out, "&quot;");
            break;
        default:
            text_add_char(out, *text);
        }
    }
}
