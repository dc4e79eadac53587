/* Every call of script_next moves the cursor on, so reading always ends. */
#include "engine/syntax/script.h"

#include <string.h>

Script script_open(const char *file, const char *text, size_t length) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    Script script = {file, {text, text + length, 1, 1}};
    if (length >= 3 && memcmp(text, byte_order_mark, 3) == 0) {
        script.cursor.at += 3;
    }
    return script;
}

static size_t blanks_ahead(const Cursor *cursor, size_t ahead) {
    while (cursor_peek(cursor, ahead) == ' ' || cursor_peek(cursor, ahead) == '\t') {
        ahead++;
    }
    return ahead;
}

/* Whether the cursor is at the line break before a line that opens a rule. */
static bool rule_opens_next(const Cursor *cursor) {
    if (cursor_peek(cursor, 0) != '\n') {
        return false;
    }
    size_t name = blanks_ahead(cursor, 1);
    int initial = cursor_peek(cursor, name);
    if ((initial != 's' && initial != 'g') || cursor_peek(cursor, name + 1) != 'p') {
        return false;
    }
    size_t brace = blanks_ahead(cursor, name + 2);
    return cursor_peek(cursor, brace) == '{' && cursor_peek(cursor, brace + 1) != '<';
}

/* Moves from just inside an opening brace to its partner, counting every brace as Soar does. */
static bool find_brace_by_count(Cursor *cursor, const char *limit) {
    size_t depth = 1;
    while (cursor->at < limit) {
        char byte = *cursor->at;
        depth += byte == '{';
        if (byte == '}' && --depth == 0) {
            return true;
        }
        cursor_skip(cursor, byte == '\\' ? 2 : 1);
    }
    return false;
}

/* The same, but passing over a rule's strings and comments. Gives up where the next rule opens. */
static bool find_brace_of_rule(Cursor *cursor, bool *in_string) {
    size_t depth = 1;
    char quote = 0;
    while (cursor->at < cursor->end && !rule_opens_next(cursor)) {
        char byte = *cursor->at;
        if (quote) {
            quote = byte == quote ? 0 : quote;
        } else if (byte == '#') {
            cursor_skip_line(cursor);
            continue;
        } else if (byte == '|' || byte == '"') {
            quote = byte;
        } else if (byte == '{') {
            depth++;
        } else if (byte == '}' && --depth == 0) {
            return true;
        }
        cursor_skip(cursor, byte == '\\' ? 2 : 1);
    }
    *in_string = quote != 0;
    return false;
}

/* Counting is the fallback for a rule: it accepts whatever Soar does, and it delimits a rule
 * with an unclosed string, which the rule parser can then describe. */
static bool find_closing_brace(Cursor *cursor, bool is_rule) {
    if (!is_rule) {
        return find_brace_by_count(cursor, cursor->end);
    }
    Cursor counted = *cursor;
    bool in_string = false;
    if (find_brace_of_rule(cursor, &in_string)) {
        return true;
    }
    if (find_brace_by_count(&counted, in_string ? cursor->end : cursor->at)) {
        *cursor = counted;
        return true;
    }
    return false;
}

static ScriptStatus read_braced(Script *script, bool is_rule, Arena *arena, Word *word,
                                Error *error) {
    Cursor *cursor = &script->cursor;
    Cursor brace = *cursor;
    cursor_skip(cursor, 1);
    const char *start = cursor->at;
    if (find_closing_brace(cursor, is_rule)) {
        size_t length = (size_t)(cursor->at - start);
        *word = (Word){arena_substring(arena, start, length), length, brace.line, brace.column + 1,
                       true};
        cursor_skip(cursor, 1);
        return SCRIPT_COMMAND;
    }
    if (cursor->at < cursor->end) {
        error_at(error, ERROR_INPUT, script->file, brace.line, brace.column,
                 "this { is never closed; add a } before the next rule, on line %d",
                 cursor->line + 1);
        return SCRIPT_ERROR;
    }
    error_at(error, ERROR_INPUT, script->file, brace.line, brace.column,
             "this { is never closed; add a }");
    return SCRIPT_UNFINISHED;
}

/* The length of a backslash that joins two lines, or 0. */
static size_t continuation_length(const Cursor *cursor) {
    if (cursor_peek(cursor, 0) != '\\') {
        return 0;
    }
    size_t line_break = cursor_peek(cursor, 1) == '\r' ? 2 : 1;
    return cursor_peek(cursor, line_break) == '\n' ? line_break + 1 : 0;
}

static void take_character(Cursor *cursor, Text *text) {
    int byte = cursor_peek(cursor, 0);
    if (byte == '\\' && cursor_peek(cursor, 1) != END_OF_TEXT) {
        cursor_skip(cursor, 1);
        byte = cursor_peek(cursor, 0);
        byte = byte == 'n' ? '\n' : byte == 't' ? '\t' : byte;
    }
    text_add_char(text, (char)byte);
    cursor_skip(cursor, 1);
}

static bool take_quoted(Cursor *cursor, Text *text) {
    cursor_skip(cursor, 1);
    while (cursor->at < cursor->end && *cursor->at != '"') {
        take_character(cursor, text);
    }
    bool closed = cursor->at < cursor->end;
    cursor_skip(cursor, 1);
    return closed;
}

/* The length of |such a string| that ends on this line, or 0. */
static size_t barred_length(const Cursor *cursor) {
    if (cursor_peek(cursor, 0) != '|') {
        return 0;
    }
    for (size_t ahead = 1;; ahead++) {
        int byte = cursor_peek(cursor, ahead);
        if (byte == '|') {
            return ahead + 1;
        }
        if (byte == '\n' || byte == END_OF_TEXT) {
            return 0;
        }
    }
}

static bool ends_word(const Cursor *cursor) {
    int byte = cursor_peek(cursor, 0);
    return byte == END_OF_TEXT || is_blank(byte) || byte == ';' || byte == '#' ||
           continuation_length(cursor) > 0;
}

static void take_bare(Cursor *cursor, Text *text, bool is_first) {
    while (!ends_word(cursor)) {
        bool is_rule =
            is_first && (!strcmp(text_string(text), "sp") || !strcmp(text_string(text), "gp"));
        if (is_rule && *cursor->at == '{') {
            return;
        }
        size_t barred = barred_length(cursor);
        if (barred > 0) {
            text_add_bytes(text, cursor->at, barred);
            cursor_skip(cursor, barred);
        } else {
            take_character(cursor, text);
        }
    }
}

static ScriptStatus read_unbraced(Script *script, bool is_first, Arena *arena, Word *word,
                                  Error *error) {
    Cursor start = script->cursor;
    Text text = {0};
    bool quoted = *start.at == '"';
    ScriptStatus status = SCRIPT_COMMAND;
    if (!quoted) {
        take_bare(&script->cursor, &text, is_first);
    } else if (!take_quoted(&script->cursor, &text)) {
        error_at(error, ERROR_INPUT, script->file, start.line, start.column,
                 "this \" is never closed");
        status = SCRIPT_UNFINISHED;
    }
    if (status == SCRIPT_COMMAND && strlen(text_string(&text)) < text.length) {
        error_at(error, ERROR_INPUT, script->file, start.line, start.column,
                 "a zero byte; the file is damaged, or is not UTF-8 text");
        cursor_skip_line(&script->cursor);
        status = SCRIPT_ERROR;
    }
    *word = (Word){arena_substring(arena, text_string(&text), text.length), text.length, start.line,
                   start.column + quoted, quoted};
    text_free(&text);
    return status;
}

/* The objects of `smem --add` have strings and comments as a rule has. */
static bool expects_rule(const WordList *words) {
    const char *command = words->count ? words->items[0].text : "";
    return words->count == 1 ? !strcmp(command, "sp") || !strcmp(command, "gp")
                             : !strcmp(command, "smem");
}

ScriptStatus script_next(Script *script, Arena *arena, WordList *words, Error *error) {
    Cursor *cursor = &script->cursor;
    words->count = 0;
    while (cursor->at < cursor->end) {
        char byte = *cursor->at;
        if ((byte == '\n' || byte == ';') && words->count > 0) {
            break;
        }
        if (byte == '#') {
            cursor_skip_line(cursor);
        } else if (ends_word(cursor)) {
            cursor_skip(cursor, byte == '\\' ? continuation_length(cursor) : 1);
        } else {
            Word word = {0};
            ScriptStatus status =
                byte == '{' ? read_braced(script, expects_rule(words), arena, &word, error)
                            : read_unbraced(script, words->count == 0, arena, &word, error);
            if (status != SCRIPT_COMMAND) {
                return status;
            }
            ARRAY_PUSH(*words, word);
        }
    }
    return words->count > 0 ? SCRIPT_COMMAND : SCRIPT_END;
}

void script_skip_rule_remains(Script *script) {
    Cursor *cursor = &script->cursor;
    while (cursor_peek(cursor, 0) == '\n') {
        int first = cursor_peek(cursor, blanks_ahead(cursor, 1));
        if (first <= 0 || (first < 0x80 && !strchr("()-^{}:\"|<#\r\n", first))) {
            return;
        }
        cursor_skip(cursor, 1);
        cursor_skip_line(cursor);
    }
}
