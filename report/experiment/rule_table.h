/* A puzzle's rules as a table: for each state that its problems can reach, what every attempt at a
 * move leads to, or why it is refused. The page looks moves up in it, so the rules are written
 * once, in tasks/. */
#ifndef SUBTOWER_REPORT_EXPERIMENT_RULE_TABLE_H
#define SUBTOWER_REPORT_EXPERIMENT_RULE_TABLE_H

#include "report/web/pack.h"

/* Ten disks on three pegs make 59,049 states. An entry is a state and a pair of places. */
enum { RULE_TABLE_MAX_STATES = 70000, RULE_TABLE_MAX_ENTRIES = 2000000 };

/* Start it with its task alone. */
typedef struct {
    const Task *task;
    ARRAY(State) states;
    StringMap index_of; /* by notation */
} RuleTable;

/* Adds all that can be reached from `start`, and gives that state's index. */
bool rule_table_reach(RuleTable *table, const State *start, size_t *index, Error *error);

/* Adds a JSON array with a GraphState (plan.js) for each state. */
void rule_table_write(RuleTable *table, Pack *pack, Text *out);
void rule_table_free(RuleTable *table);

#endif
