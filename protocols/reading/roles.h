/* What a column of a table can be for, and the names that laboratories give to each. */
#ifndef SUBTOWER_PROTOCOLS_READING_ROLES_H
#define SUBTOWER_PROTOCOLS_READING_ROLES_H

#include "protocols/table/table.h"

/* In the order in which they claim columns: "target" is the `to` peg if nothing else is. */
typedef enum {
    ROLE_SUBJECT,
    ROLE_FROM,
    ROLE_TO,
    ROLE_TRIAL,
    ROLE_MOVE,
    ROLE_START,
    ROLE_GOAL,
    ROLE_DISK,
    ROLE_TIME,
    ROLE_ACTION, /* a whole move in one cell, such as 1AC */
    ROLE_DISKS,  /* this role and those after it are also kept as further columns */
    ROLE_CONDITION,
    ROLE_UTTERANCE,
    ROLE_TASK,
    ROLE_TASK_SPEC,
    ROLE_SIMULATED,
    ROLE_ILLEGAL,
    ROLE_CODE,     /* of an utterance */
    ROLE_EVENT,    /* undo, restart, time-out; this role and those after it keep their names */
    ROLE_PRACTICE, /* says which rows are practice */
    ROLE_BOARD,    /* after the row's click or move */
    ROLE_PEG,      /* that was clicked */
    ROLE_END,      /* of an utterance */
    ROLE_COUNT
} Role;

typedef uint32_t RoleSet;
#define ROLE_BIT(role) (1U << (role))

/* As in the tidy format. */
const char *role_name(Role role);

/* As for --map: the same, but without a unit. */
const char *role_label(Role role);
bool role_from_name(const char *name, Role *role);
void role_add_names(Text *out);

typedef struct {
    int column;       /* or NO_COLUMN */
    int rival;        /* another column with as good a claim, or NO_COLUMN */
    bool is_doubtful; /* the name, such as "id", could well mean something else */
} Claim;

/* The column whose name best suits the role, among those not `taken`, which may be null. */
Claim role_find(Role role, const DataTable *table, const bool *taken);

/* Whether a column's name is one of a list of keys, perhaps followed by "id", "no" or the like. */
bool role_name_is_listed(const char *list, const char *name);

/* Every role's names, for finding a header, added to a list. */
typedef ARRAY(const char *) NameList;
void role_add_expected(NameList *names, Arena *arena);

/* Adds each word of a list such as "sub trial size". */
void name_list_add_words(NameList *names, Arena *arena, const char *words);

#endif
