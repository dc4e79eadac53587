/* What a debugger asks of an agent. The caller frees each list with ARRAY_FREE. */
#ifndef SUBTOWER_AGENT_INSPECT_H
#define SUBTOWER_AGENT_INSPECT_H

#include "base/array.h"
#include "engine/agent/agent.h"
#include "engine/syntax/production.h"

typedef ARRAY(WmeId) WmeList;

/* Call it before looking at substates' ^reward-link, ^epmem or ^smem, which until then may not have
 * been made. */
void agent_show_module_links(Agent *agent);

/* All of working memory, oldest first. */
WmeList agent_all_wmes(const Agent *agent);

typedef ARRAY(Symbol) SymbolList;

/* The constants and identifiers that have records; small integers need none. */
SymbolList agent_all_symbols(const Agent *agent);

/* The elements for which the state at `depth` is the highest whose goal dependency set holds them.
 */
WmeList agent_dependency_set(const Agent *agent, uint32_t depth);

typedef struct {
    Symbol id, attribute, value, referent;
    PreferenceKind kind;
    bool o_supported;
    uint32_t depth; /* of the state in which its rule matched */
    RuleId rule;    /* agent_rule answers for it even if it has been excised */
    uint32_t instantiation;
} PreferenceInfo;

typedef ARRAY(PreferenceInfo) PreferenceList;

/* The preferences for (id ^attribute); NO_SYMBOL stands for every attribute. */
PreferenceList agent_preferences(const Agent *agent, Symbol id, Symbol attribute);

typedef ARRAY(Candidate) CandidateList;

/* What the preferences now say in the state at `depth`: the winners with their probabilities,
 * or the items of the impasse, which is stored. */
CandidateList agent_candidates(Agent *agent, uint32_t depth, Impasse *impasse);

typedef ARRAY(uint64_t) CountList;

/* For each top-level condition of agent_rule_production, the number of partial matches that
 * satisfy it and all before it. */
CountList agent_partial_matches(const Agent *agent, RuleId rule);

typedef enum { MATCH_I_PENDING, MATCH_O_PENDING, MATCH_FIRED, MATCH_RETRACTING } MatchStatus;

typedef struct {
    RuleId rule;
    MatchStatus status;
    uint32_t depth;
    size_t first_wme, wme_count; /* in the MatchList's `wmes`; none for a retraction */
} MatchInfo;

typedef struct {
    ARRAY(MatchInfo) matches;
    WmeList wmes;
} MatchList;

/* The complete matches of one rule or, given 0, of all, with the retractions that are waiting. */
MatchList agent_matches(const Agent *agent, RuleId rule);

#endif
