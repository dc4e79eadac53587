/* What semantic memory holds: numbered objects, each a set of facts (object ^attribute value).
 *
 * Every fact is on three lists: its object's, that of all facts with its attribute and value, and
 * that of all with its attribute. A query walks the shortest list that its cue names.
 *
 * An agent and its clones share one Knowledge until one of them stores something, so cloning does
 * not grow with the facts. Its constants are pinned, and so mean the same in all that share it. */
#ifndef SUBTOWER_SEMANTIC_KNOWLEDGE_H
#define SUBTOWER_SEMANTIC_KNOWLEDGE_H

#include "base/hash.h"
#include "engine/rules/symbol_table.h"

#include <stdatomic.h>

/* The index of an object, from 1. Users and identifiers know it by its number, as in @12. */
typedef uint32_t ObjectId;

/* As a fact's value, an identifier stands for the object with its index. */
#define OBJECT_VALUE(object) IDENTIFIER_SYMBOL(object)
#define ANY_VALUE NO_SYMBOL

typedef struct {
    uint32_t next_in_bucket, number;
    uint32_t first_fact, fact_count; /* newest first */
    uint32_t stamp;     /* the order in which objects last gained a fact; it breaks ties */
    uint64_t signature; /* the union of its facts' */
} StoredObject;

typedef struct {
    Symbol attribute, value;
} Feature;

typedef struct {
    uint32_t next_of_object;
    ObjectId object;
    Feature feature;
    uint32_t next[2], previous[2]; /* by whether the list is that of ANY_VALUE */
} Fact;

/* The facts that have a feature. */
typedef struct {
    uint32_t next_in_bucket;
    Feature feature;
    uint32_t first_fact, count; /* the count is 0 in a free record */
} Posting;

typedef struct {
    atomic_uint owners;
    POOL(StoredObject) objects;
    POOL(Fact) facts;
    POOL(Posting) postings;
    Buckets by_number, by_feature;
    uint32_t last_stamp;
    uint32_t numbers_used; /* no new object gets a number up to this */
} Knowledge;

Knowledge *knowledge_new(void);
void knowledge_share(Knowledge *knowledge);
void knowledge_release(Knowledge *knowledge);
size_t knowledge_bytes(const Knowledge *knowledge);

/* Before any change: exchanges a shared Knowledge for a copy. */
Knowledge *knowledge_own(Knowledge *knowledge);

static inline const StoredObject *object_at(const Knowledge *knowledge, ObjectId object) {
    return POOL_AT(knowledge->objects, object);
}

static inline const Fact *fact_at(const Knowledge *knowledge, uint32_t fact) {
    return POOL_AT(knowledge->facts, fact);
}

#define FOR_EACH_FACT(fact, knowledge, object)                                                     \
    for (const Fact *fact = fact_at(knowledge, object_at(knowledge, object)->first_fact);          \
         fact != (knowledge)->facts.items; fact = fact_at(knowledge, fact->next_of_object))

/* A Bloom filter: an object whose signature lacks any of these bits lacks the feature. */
static inline uint64_t feature_signature(Feature feature) {
    uint64_t hash = hash_mix((uint64_t)feature.attribute << 32 | feature.value);
    return feature.value == ANY_VALUE
               ? 0
               : 1ULL << (hash & 63) | 1ULL << (hash >> 6 & 63) | 1ULL << (hash >> 12 & 63);
}

/* Returns 0 if there is none. */
ObjectId knowledge_find(const Knowledge *knowledge, uint32_t number);

/* One with a count of 0 if no fact has the feature. */
const Posting *knowledge_posting(const Knowledge *knowledge, Feature feature);
bool knowledge_has(const Knowledge *knowledge, ObjectId object, Feature feature);

/* The number must be free; 0 asks for the lowest that is free above numbers_used. */
ObjectId knowledge_add_object(Knowledge *knowledge, uint32_t number);

/* Does nothing if the object has the fact. */
void knowledge_add_fact(Knowledge *knowledge, ObjectId object, Feature feature);

/* Removes the facts that match, where NO_SYMBOL matches any attribute or value. Returns how many.
 */
uint32_t knowledge_remove(Knowledge *knowledge, ObjectId object, Feature pattern);

#endif
