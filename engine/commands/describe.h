/* Adds the parts of an agent to a text, as Soar shows them. */
#ifndef SUBTOWER_COMMANDS_DESCRIBE_H
#define SUBTOWER_COMMANDS_DESCRIBE_H

#include "engine/agent/inspect.h"

typedef enum { DETAIL_NONE, DETAIL_TIMETAGS, DETAIL_WMES } WmeDetail;

void add_symbol(Text *out, const Agent *agent, Symbol symbol);

/* Such as "O1 (move-disk)". */
void add_operator(Text *out, const Agent *agent, Symbol id);

/* What tells one operator from another of its name, such as " ^disk D1 (3) ^to P2 (B)". */
void add_operator_arguments(Text *out, const Agent *agent, Symbol id);

/* Such as "S1 ^name toh". */
void add_triple(Text *out, const Agent *agent, Symbol id, Symbol attribute, Symbol value);

/* A state or an operator, indented as in the trace. */
void add_decision(Text *out, const Agent *agent, uint32_t depth, Symbol symbol, Impasse impasse,
                  bool is_state);

/* Such as "(12: S1 ^name toh)". */
void add_wme(Text *out, const Agent *agent, WmeId wme);
void add_wmes(Text *out, const Agent *agent, const WmeId *wmes, size_t count, WmeDetail detail);

/* Such as "O1 (move-disk) > O2 (move-disk)  :I". */
void add_preference(Text *out, const Agent *agent, const PreferenceInfo *preference);

bool is_operator_attribute(const Agent *agent, Symbol attribute);

#endif
