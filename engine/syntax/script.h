/* Splits a Soar command file into commands, and commands into words.
 *
 * A line break or a semicolon ends a command, and # begins a comment. A word is bare, "quoted"
 * (with backslash escapes) or {braced} (taken as it stands, over any number of lines). */
#ifndef SUBTOWER_SYNTAX_SCRIPT_H
#define SUBTOWER_SYNTAX_SCRIPT_H

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "engine/syntax/cursor.h"

typedef struct {
    const char *text; /* terminated; only a braced word can hold a zero byte as well */
    size_t length;
    int line, column; /* of the text's first character */
    bool enclosed;    /* in braces or quotes, and therefore never an option */
} Word;

typedef ARRAY(Word) WordList;

typedef struct {
    const char *file;
    Cursor cursor;
} Script;

typedef enum {
    SCRIPT_COMMAND,
    SCRIPT_END,
    SCRIPT_ERROR,      /* reading can go on with the next command */
    SCRIPT_UNFINISHED, /* an error that more text could cure: the end came inside a word */
} ScriptStatus;

/* The file name and the text must outlive the script. */
Script script_open(const char *file, const char *text, size_t length);

/* Replaces `words` with those of the next command. Their text lives in the arena. */
ScriptStatus script_next(Script *script, Arena *arena, WordList *words, Error *error);

/* After a rule that lacked its opening brace, skips the lines that look like the rest of it,
 * so that one mistake gives one message. */
void script_skip_rule_remains(Script *script);

#endif
