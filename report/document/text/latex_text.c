#include "report/document/text/latex_text.h"

#include "report/document/text/prose.h"

#include <ctype.h>
#include <string.h>

enum { LONG_WORD = 24, BREAK_EVERY = 16, LONGEST_LETTERING = 20 };

static const struct {
    int32_t character;
    const char *latex;
} spellings[] = {
    {'\\', "\\textbackslash{}"},
    {'{', "\\{"},
    {'}', "\\}"},
    {'$', "\\$"},
    {'&', "\\&"},
    {'#', "\\#"},
    {'%', "\\%"},
    {'_', "\\_"},
    {'^', "\\textasciicircum{}"},
    {'~', "\\textasciitilde{}"},
    {'<', "\\textless{}"},
    {'>', "\\textgreater{}"},
    {'|', "\\textbar{}"},
    {'`', "\\textasciigrave{}"},
    {'\'', "\\textquotesingle{}"},
    {0x00A0, "~"},
    {0x00B1, "\\ensuremath{\\pm}"},
    {0x00B2, "\\textsuperscript{2}"},
    {0x00B7, "\\ensuremath{\\cdot}"},
    {0x00D7, "\\ensuremath{\\times}"},
    {0x0394, "\\ensuremath{\\Delta}"},
    {0x03BA, "\\ensuremath{\\kappa}"},
    {0x03C1, "\\ensuremath{\\rho}"},
    {0x03C7, "\\ensuremath{\\chi}"},
    {0x2013, "\\textendash{}"},
    {0x2014, "\\textemdash{}"},
    {0x2018, "{`}"},
    {0x2019, "{'}"},
    {0x201C, "{``}"},
    {0x201D, "{''}"},
    {0x2026, "\\ldots{}"},
    {0x2192, "\\ensuremath{\\rightarrow}"},
    {0x2212, "\\ensuremath{-}"},
    {0x2264, "\\ensuremath{\\leq}"},
    {0x2265, "\\ensuremath{\\geq}"},
};

static const char *spelling_of(int32_t character) {
    if (character < 128 && isalnum(character)) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (spellings[i].character == character) {
            return spellings[i].latex;
        }
    }
    return NULL;
}

/* Whether LaTeX can set the character in both of its usual font encodings, OT1 and T1. */
static bool is_native(int32_t character) {
    static const char accented[] = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ"
                                   "ĂăĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž";
    bool found = character < 127 || spelling_of(character);
    for (const char *at = accented; *at && !found; at = utf8_next(at)) {
        found = utf8_decode(at) == character;
    }
    return found;
}

static const char *word_end(const char *word) {
    return word + strcspn(word, " ");
}

static bool is_native_word(const char *word) {
    for (const char *at = word; *at && *at != ' '; at = utf8_next(at)) {
        if (!is_native(utf8_decode(at))) {
            return false;
        }
    }
    return true;
}

static void add_character(Text *out, const char *at, bool is_foreign) {
    int32_t character = utf8_decode(at);
    const char *spelling = is_foreign && character > 127 ? NULL : spelling_of(character);
    if (spelling) {
        text_add(out, spelling);
        return;
    }
    /* After \\ or \item these would start an option. */
    bool ends_line = out->length == 0 || strchr("\n{", out->bytes[out->length - 1]);
    text_add(out, ends_line && (*at == '[' || *at == '*') ? "{}" : "");
    text_add_bytes(out, at, (size_t)(utf8_next(at) - at));
    text_add(out, (*at == '-' || *at == ',') && at[1] == *at ? "{}" : "");
}

static void add_native_word(Text *out, const char *word, const char *end) {
    bool is_long = end - word > LONG_WORD;
    int since_break = 0;
    for (const char *at = word; at < end; at = utf8_next(at)) {
        bool after_separator = at > word && strchr("/_-", at[-1]) && *at != at[-1];
        if (is_long && (since_break++ == BREAK_EVERY || after_separator)) {
            text_add(out, "\\allowbreak{}");
            since_break = 1;
        }
        if (*at == '\'' && at > word && isalpha((unsigned char)at[-1])) {
            text_add_char(out, *at);
        } else {
            add_character(out, at, false);
        }
    }
}

static void add_lettering(Text *out, Lettering *lettering, const char *from, const char *to) {
    const char *words = arena_substring(&lettering->arena, from, (size_t)(to - from));
    size_t page = lettering->pages.count + 1;
    if (!string_map_get(&lettering->page_of, words, &page)) {
        string_map_put(&lettering->page_of, words, page);
        ARRAY_PUSH(lettering->pages, words);
    }
    text_addf(out, "\\lettering{%zu}{", page);
    for (const char *at = words; *at; at = utf8_next(at)) {
        if (is_native(utf8_decode(at))) {
            add_character(out, at, false);
        } else {
            text_addf(out, "[U+%04X]", (unsigned)utf8_decode(at));
        }
    }
    text_add(out, "}{");
    for (const char *at = words; *at; at = utf8_next(at)) {
        add_character(out, at, true);
    }
    text_add(out, "}");
}

/* Neighbouring foreign words share a page, so that right-to-left ones keep their order, but a
 * page stays short enough for lines to break around it. */
static const char *lettering_end(const char *word) {
    const char *limit = word;
    for (int i = 0; i < LONGEST_LETTERING && *limit; i++) {
        limit = utf8_next(limit);
    }
    const char *end = word_end(word);
    while (*end && !is_native_word(end + 1) && word_end(end + 1) <= limit) {
        end = word_end(end + 1);
    }
    return end < limit ? end : limit;
}

void latex_add_text(Text *out, Lettering *lettering, const char *text) {
    while (*text) {
        const char *end = text + 1;
        if (*text == ' ') {
            text_add_char(out, ' ');
        } else if (is_native_word(text)) {
            end = word_end(text);
            add_native_word(out, text, end);
        } else {
            end = lettering_end(text);
            add_lettering(out, lettering, text, end);
            text_add(out, *end && *end != ' ' ? "\\allowbreak{}" : "");
        }
        text = end;
    }
}

void lettering_free(Lettering *lettering) {
    arena_free(&lettering->arena);
    string_map_free(&lettering->page_of);
    ARRAY_FREE(lettering->pages);
}
