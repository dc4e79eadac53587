/* An import's options once they have been checked and parsed. */
#ifndef SUBTOWER_PROTOCOLS_READING_SETTINGS_H
#define SUBTOWER_PROTOCOLS_READING_SETTINGS_H

#include "protocols/reading/options.h"
#include "protocols/reading/roles.h"
#include "protocols/reading/times.h"
#include "protocols/task_cache.h"

/* How a board's text is ordered. */
typedef enum {
    ORDER_UNSAID,
    ORDER_BOTTOM_UP,
    ORDER_TOP_DOWN,
    ORDER_SMALLEST_FIRST,
    ORDER_LARGEST_FIRST
} BoardOrder;

/* As the value of --start: each trial's first row shows the start. */
#define START_IN_FIRST_ROW "first-row"

/* What became of --start or --goal, over all the files. */
typedef struct {
    bool is_used;
    const char *overruled_in; /* the first file with a trial that has another of its own */
    int line;
} FlagUse;

typedef struct {
    ImportOptions options;
    const Task *task; /* null unless the user named one */
    TaskCache tasks;
    double unit_ms; /* 0 unless the user said */
    Timing timing;
    bool keep_illegal;
    const char *mapped[ROLE_COUNT]; /* a column's name; empty for "no column"; null if not said */
    ARRAY(const char *) pegs;
    BoardOrder order;
    double speech_offset_ms;
    FlagUse start_use, goal_use;
    Arena arena;
} ImportSettings;

/* Settings are to be freed even after a failure. */
bool import_settings_parse(const ImportOptions *options, ImportSettings *settings, Error *error);
void import_settings_free(ImportSettings *settings);

#endif
