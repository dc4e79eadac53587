#include "protocols/reading/roles.h"

#include "protocols/protocol.h"
#include "protocols/reading/times.h"
#include "protocols/tidy_columns.h"
#include "protocols/words.h"

#include <string.h>

/* Synonyms are keys (words.h), and may be followed by "id", "number" or the like where the role
 * is `numbered`. A doubtful one counts only if no column has a better name. */
static const struct {
    const char *name, *synonyms, *doubtful;
    bool numbered;
} ROLES[ROLE_COUNT] = {
    [ROLE_SUBJECT] = {"subject", "subject subj sub participant person pp ppt ppn vp proband",
                      "id pid sid worker user player prolificpid code name run", true},
    [ROLE_FROM] = {"from",
                   "frompeg pegfrom sourcepeg originpeg fromrod frompole fromtower movefrom von",
                   "source src origin startpeg", false},
    [ROLE_TO] = {"to", "topeg pegto destinationpeg destpeg torod topole totower moveto nach",
                 "destination dest dst target targetpeg endpeg", false},
    [ROLE_TRIAL] = {"trial", "trial", "problem puzzle item round game", true},
    [ROLE_MOVE] = {"move", "move step", "turn", true},
    [ROLE_START] = {"start",
                    "startstate initialstate startposition startconfig startconfiguration "
                    "startboard initialboard initialposition",
                    "initial init", false},
    [ROLE_GOAL] = {"goal",
                   "goalstate targetstate goalposition goalconfig goalconfiguration goalboard "
                   "targetboard targetposition",
                   "target end endstate", false},
    [ROLE_DISK] = {"disk", "disk disc ball ring tile diskmoved discmoved moveddisk moveddisc",
                   "disksize discsize piece object", true},
    [ROLE_TIME] = {"time_ms", "", "", false},
    [ROLE_ACTION] = {"action", "", "", false},
    [ROLE_DISKS] = {"disks", "discs ndisks ndiscs numdisks numdiscs numberofdisks numberofdiscs",
                    "", false},
    [ROLE_CONDITION] = {FIELD_CONDITION, "", "", false},
    [ROLE_UTTERANCE] = {FIELD_UTTERANCE, "", "", false},
    [ROLE_TASK] = {FIELD_TASK, "", "", false},
    [ROLE_TASK_SPEC] = {FIELD_TASK_SPEC, "", "", false},
    [ROLE_SIMULATED] = {FIELD_SIMULATED, "", "", false},
    [ROLE_ILLEGAL] = {FIELD_ILLEGAL, "", "", false},
    [ROLE_CODE] = {FIELD_CODE, "", "", false},
    [ROLE_EVENT] = {"event", "", "", false},
    [ROLE_PRACTICE] = {"practice", "", "", false},
    [ROLE_BOARD] = {"board",
                    "state boardstate currentstate currentposition currentboard current "
                    "stateafter boardafter newstate nextstate tostate configuration gamestate",
                    "position positions config pegs towers piles stacks rods after", false},
    [ROLE_PEG] = {"peg", "", "", false},
    [ROLE_END] = {"end", "", "", false},
};

const char *role_name(Role role) {
    return ROLES[role].name;
}

const char *role_label(Role role) {
    return role == ROLE_TIME ? "time" : ROLES[role].name;
}

bool role_from_name(const char *name, Role *role) {
    for (Role each = 0; each < ROLE_COUNT; each++) {
        if (words_include(role_label(each), name)) {
            *role = each;
            return true;
        }
    }
    return false;
}

void role_add_names(Text *out) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        text_addf(out, "%s%s", role ? ", " : "",
                  role == ROLE_TIME ? "time, time_ms, time_s" : ROLES[role].name);
    }
}

static bool is_listed(const char *list, Key key, bool numbered) {
    size_t length = strlen(key.text);
    bool listed = length > 0 && words_include(list, key.text);
    for (size_t stem = 1; numbered && !listed && stem < length; stem++) {
        if (words_include("id no nr num number n # index idx code name count counter",
                          key.text + stem)) {
            Key shortened = key;
            shortened.text[stem] = '\0';
            listed = words_include(list, shortened.text);
        }
    }
    return listed;
}

bool role_name_is_listed(const char *list, const char *name) {
    return is_listed(list, words_key(name), true);
}

typedef enum { FITS_NOT, FITS_DOUBTFULLY, FITS_WELL, FITS_BY_KEY, FITS_EXACTLY } NameFit;

static NameFit fit_of(Role role, const char *name) {
    if (field_is_from_log(name)) {
        return FITS_NOT;
    }
    Key key = words_key(name);
    if (strcmp(key.text, words_key(ROLES[role].name).text) == 0) {
        return strcmp(name, ROLES[role].name) == 0 ? FITS_EXACTLY : FITS_BY_KEY;
    }
    TimeName time;
    if (role == ROLE_TIME && time_name_parse(name, &time)) {
        return time.timing == TIMING_INTERVAL && strncmp(key.text, "timer", 5) != 0
                   ? FITS_WELL
                   : FITS_DOUBTFULLY;
    }
    if (is_listed(ROLES[role].synonyms, key, ROLES[role].numbered)) {
        return FITS_WELL;
    }
    return is_listed(ROLES[role].doubtful, key, ROLES[role].numbered) ? FITS_DOUBTFULLY : FITS_NOT;
}

static bool hold_the_same(const DataTable *table, int first, int second) {
    for (size_t r = 0; r < table->rows.count; r++) {
        if (strcmp(table->rows.items[r].cells[first], table->rows.items[r].cells[second]) != 0) {
            return false;
        }
    }
    return true;
}

Claim role_find(Role role, const DataTable *table, const bool *taken) {
    Claim claim = {NO_COLUMN, NO_COLUMN, false};
    NameFit best = FITS_NOT;
    for (int i = 0; i < (int)table->column_count; i++) {
        NameFit fit = taken && taken[i] ? FITS_NOT : fit_of(role, table->names[i]);
        if (fit > best) {
            best = fit;
            claim = (Claim){i, NO_COLUMN, fit == FITS_DOUBTFULLY};
        } else if (fit == best && fit != FITS_NOT && !hold_the_same(table, claim.column, i)) {
            claim.rival = i;
        }
    }
    return claim;
}

void name_list_add_words(NameList *names, Arena *arena, const char *words) {
    char *rest = NULL;
    for (char *word = strtok_r(arena_string(arena, words), " ", &rest); word;
         word = strtok_r(NULL, " ", &rest)) {
        ARRAY_PUSH(*names, word);
    }
}

void role_add_expected(NameList *names, Arena *arena) {
    for (Role role = 0; role <= ROLE_ACTION; role++) {
        ARRAY_PUSH(*names, ROLES[role].name);
        name_list_add_words(names, arena, ROLES[role].synonyms);
    }
    name_list_add_words(names, arena,
                        "time rt time_s subjectid "
                        "participantid id problem board state onset utterance");
}
