/* The user's terminal: colour, a progress bar, and signals. */
#ifndef SUBTOWER_CLI_TERMINAL_H
#define SUBTOWER_CLI_TERMINAL_H

#include "base/file.h"
#include "base/progress.h"

#include <stdatomic.h>
#include <stdio.h>

/* True on a terminal, unless NO_COLOR is set. */
bool terminal_has_colour(FILE *stream);

/* From now on Ctrl-C and SIGTERM set the returned flag, and a second one while it is still set
 * ends the program. A ProgressBar asks its job to stop when the flag is set. */
atomic_bool *terminal_catch_interrupts(void);

/* A bar with the time left, drawn on standard error if that is a terminal; else a line a minute. */
typedef struct {
    Progress progress; /* pass this to the job */
    const char *label;
    double started_s, drawn_s;
    bool enabled, logged;
    int shown_width; /* 0 while nothing is drawn */
} ProgressBar;

void progress_bar_start(ProgressBar *bar, const char *label);
void progress_bar_finish(ProgressBar *bar);

/* From now on a closed pipe ends the program quietly, whatever its parent had arranged, and a write
 * past a size limit or to a closed stream fails like any other. */
void output_prepare(void);

#endif
