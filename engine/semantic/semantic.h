/* Semantic memory: long-term objects that rules store and ask for through each state's ^smem link.
 *
 *   knowledge.c   the objects and their index
 *   usage.c       when each was used, and so its activation
 *   spreading.c   the activation that objects in working memory lend to those they point at
 *   query.c       the most active object that fits a cue
 *   link.c        reading a state's command, and putting the answer into working memory
 *
 * An object never enters working memory. Each retrieval makes new identifiers, which carry the
 * numbers of the objects that they copy. */
#ifndef SUBTOWER_SEMANTIC_SEMANTIC_H
#define SUBTOWER_SEMANTIC_SEMANTIC_H

#include "base/heap.h"
#include "engine/decide/kernel.h"
#include "engine/semantic/knowledge.h"

enum { ACCESSES_KEPT = 10 };

typedef struct {
    uint32_t count, kept;               /* all its accesses; those whose times are kept */
    bool prohibited;                    /* since the last */
    double first, times[ACCESSES_KEPT]; /* the latest first */
} Accesses;

typedef struct {
    double activation; /* as last worked out; -INFINITY if it never was */
    uint32_t accesses; /* 0, an empty record, until it has any */
} Usage;

/* A limit that a math-query puts on one of an attribute's values. */
typedef struct {
    Symbol attribute, number;
    TestKind relation;
} Bound;

typedef struct {
    ARRAY(Feature) wanted, unwanted;
    ARRAY(Bound) bounds;
    IndexList prohibited;
    Symbol extreme; /* the attribute whose greatest or least value is asked for, if any */
    bool least;
} Cue;

/* An object that fits a cue, with the parts of its activation. */
typedef struct {
    ObjectId object;
    uint32_t number, stamp;
    double base, spread, noise;
    double extreme; /* its value of the cue's `extreme`, negated if the least is wanted */
} Contender;

typedef ARRAY(Contender) ContenderList;

static inline double contender_activation(Contender contender) {
    return contender.base + contender.spread + contender.noise;
}

/* What a state's command looked like when it was last answered. */
typedef struct {
    uint64_t newest_timetag;
    uint32_t count;
} Sighting;

typedef struct {
    uint64_t state_number; /* the rest is void if that state has gone */
    Sighting stores, others;
} LinkMemory;

/* A path along which activation has spread. */
typedef struct {
    ObjectId object;
    uint32_t from, depth; /* `from` is the path that it extends */
    double amount;
} Path;

/* Empty between commands, and kept only for its memory. */
typedef struct {
    Cue cue;
    IndexList read;  /* the command's elements, on which the answer depends */
    IndexMap copies; /* between objects and identifiers, in one retrieval or store */
    Heap frontier;
    ARRAY(Path) paths;
    IndexList children, queue;
    IndexMap sources;
    IndexMap
        receivers; /* for each object that spread has reached, its place in `received`, from 1 */
    ARRAY(double) received;
} SemanticWork;

typedef struct {
    Knowledge *knowledge;
    ARRAY(Usage) usage; /* by object */
    ARRAY(Accesses) accesses;
    Heap ranking;     /* all objects by activation; empty until a query is wide enough to need it */
    IndexList recent; /* a ring of the objects accessed, by time, for the incremental policy */
    uint64_t accesses_made;
    double seconds; /* the clock of ACT-R's activation */

    RuleId rule;         /* to which answers are credited */
    IndexList instances; /* the identifiers that are linked to objects, and some that have gone */
    ARRAY(LinkMemory) links; /* by level */
    uint64_t queries, retrieves, stores;
    Text explanation; /* of the last query, under explain_retrievals */
    SemanticWork work;
} SemanticMemory;

extern const Mechanism SEMANTIC_MEMORY;

/* Null if nothing has used it yet. */
static inline SemanticMemory *semantic_of(const Kernel *kernel) {
    return kernel->mechanisms.states[MECHANISM_SEMANTIC_MEMORY];
}

/* ---- semantic.c ---- */

/* Finds or makes the object with a number; 0 makes one with a new number. */
ObjectId semantic_object(Kernel *kernel, uint32_t number);
void semantic_add_fact(Kernel *kernel, ObjectId object, Feature feature);
uint32_t semantic_remove_facts(Kernel *kernel, ObjectId object, Feature pattern);

/* Forgets all objects, and unlinks every identifier. */
void semantic_clear(Kernel *kernel);

/* The object that a symbol is linked to, or 0. */
ObjectId semantic_linked_object(const Kernel *kernel, Symbol symbol);
void semantic_link(Kernel *kernel, Symbol id, ObjectId object);

/* These add " ^attribute value" and "(@12 ^attribute value ...)", as `smem --add` reads them. */
void semantic_write_feature(const Kernel *kernel, Feature feature, Text *out);
void semantic_write_object(const Kernel *kernel, ObjectId object, Text *out);

/* ---- usage.c ---- */

/* For a retrieval, and for storing where that counts as one. */
void usage_access(Kernel *kernel, ObjectId object);

/* As in Soar, under base-level activation a ^prohibit takes the object's last access back. */
void usage_prohibit(Kernel *kernel, ObjectId object);

/* Works the object's activation out again, without an access. */
void usage_refresh(Kernel *kernel, ObjectId object);

/* Whether a query goes by the activations as they would be now, rather than as last worked out. */
bool usage_is_always_fresh(const SemanticSettings *settings);
double usage_activation_now(const Kernel *kernel, ObjectId object);

/* Soar's base level for an object that has never been accessed. */
double usage_unused_base_level(const Kernel *kernel);
void usage_rank(SemanticMemory *semantic, ObjectId object);

/* ---- spreading.c ---- */

/* Fills work.receivers and work.received with the activation that each object now gains. */
void spread_activation(Kernel *kernel);

/* ---- query.c ---- */

void cue_clear(Cue *cue);
void cue_free(Cue *cue);

/* The best of those that fit, or one with no object. If `all` is not null, it gets every one that
 * fits, best first. Noise is drawn from `random`, or left out if that is null. Nothing is accessed.
 */
Contender query_best(Kernel *kernel, const Cue *cue, Random *random, ContenderList *all);

/* Says what was asked, and which of the ranked contenders won and by what. */
void query_explain(const Kernel *kernel, const Cue *cue, const ContenderList *all, Text *out);

/* ---- link.c ---- */

/* Answer each state whose command has changed: `store` after every wave, all else at output. */
void link_answer_stores(Kernel *kernel, uint32_t unused);
void link_answer_at_output(Kernel *kernel, uint32_t unused);

#endif
