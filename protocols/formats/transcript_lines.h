/* Tells the lines of a typed transcript apart. Speech needs no marks, so a line that is nearly a
 * move or a heading is a problem and not an utterance: a slip must not vanish into the speech. */
#ifndef SUBTOWER_PROTOCOLS_FORMATS_TRANSCRIPT_LINES_H
#define SUBTOWER_PROTOCOLS_FORMATS_TRANSCRIPT_LINES_H

#include "protocols/formats/written_move.h"

typedef enum {
    SET_SUBJECT,
    SET_TRIAL,
    SET_DISKS,
    SET_START,
    SET_GOAL,
    SET_TASK,
    SET_CONDITION,
    SET_TIME_UNIT,
    SET_TIMES,
    SET_SIMULATED,
    SET_COUNT
} Setting;

typedef struct {
    WrittenMove move;
    char time[64];
} MoveLine;

bool line_starts_quotation(const char *text);

/* Cuts "[1:05]", "(1:05)" or "1:05" from the front of the text, and returns the rest. */
const char *line_take_stamp(const char *text, char *stamp, size_t size);

/* After a move may come its time, and then words in quotation marks or a comment. */
bool line_parse_move(const char *line, MoveLine *parsed);

/* "Goal: AACC" is a setting, and "Goal: the big one first" is speech. "Trial 2" needs no colon. */
bool line_parse_setting(const char *line, Setting *setting, const char **value);

/* The line without the marks around a heading such as "## Trial 2" or "--- Trial 2 ---". */
char *line_undecorated(const char *line, Arena *arena);

bool line_is_nearly_a_move(const char *line);
bool line_is_nearly_a_heading(const char *line);

#endif
