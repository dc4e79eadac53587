/* The scores of a fit as tables for a terminal. */
#ifndef SUBTOWER_TERMINAL_SCOREBOARD_H
#define SUBTOWER_TERMINAL_SCOREBOARD_H

#include "analysis/fit/scoreboard.h"

typedef enum {
    DETAIL_AUTOMATIC, /* as much as fits on a page */
    DETAIL_STUDY,
    DETAIL_SUBJECT,
    DETAIL_TRIAL,
} ScoreDetail;

void scoreboard_write_text(const Scoreboard *board, ScoreDetail detail, FILE *out);

#endif
