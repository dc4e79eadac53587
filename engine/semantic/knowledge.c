#include "engine/semantic/knowledge.h"

Knowledge *knowledge_new(void) {
    Knowledge *knowledge = NEW(Knowledge);
    atomic_init(&knowledge->owners, 1);
    POOL_EMPTY(knowledge->objects);
    POOL_EMPTY(knowledge->facts);
    POOL_EMPTY(knowledge->postings);
    buckets_clear(&knowledge->by_number, 0);
    buckets_clear(&knowledge->by_feature, 0);
    return knowledge;
}

void knowledge_share(Knowledge *knowledge) {
    atomic_fetch_add_explicit(&knowledge->owners, 1, memory_order_relaxed);
}

void knowledge_release(Knowledge *knowledge) {
    if (atomic_fetch_sub_explicit(&knowledge->owners, 1, memory_order_acq_rel) == 1) {
        POOL_FREE(knowledge->objects);
        POOL_FREE(knowledge->facts);
        POOL_FREE(knowledge->postings);
        buckets_free(&knowledge->by_number);
        buckets_free(&knowledge->by_feature);
        free(knowledge);
    }
}

size_t knowledge_bytes(const Knowledge *knowledge) {
    return POOL_BYTES(knowledge->objects) + POOL_BYTES(knowledge->facts) +
           POOL_BYTES(knowledge->postings) +
           sizeof(uint32_t) * ((size_t)knowledge->by_number.count + knowledge->by_feature.count);
}

Knowledge *knowledge_own(Knowledge *knowledge) {
    if (atomic_load_explicit(&knowledge->owners, memory_order_acquire) == 1) {
        return knowledge;
    }
    Knowledge *copy = NEW(Knowledge);
    atomic_init(&copy->owners, 1);
    copy->objects = knowledge->objects;
    copy->facts = knowledge->facts;
    copy->postings = knowledge->postings;
    copy->by_number = knowledge->by_number;
    copy->by_feature = knowledge->by_feature;
    copy->last_stamp = knowledge->last_stamp;
    copy->numbers_used = knowledge->numbers_used;
    POOL_UNSHARE(copy->objects);
    POOL_UNSHARE(copy->facts);
    POOL_UNSHARE(copy->postings);
    buckets_unshare(&copy->by_number);
    buckets_unshare(&copy->by_feature);
    knowledge_release(knowledge);
    return copy;
}

static uint32_t *number_bucket(const Knowledge *knowledge, uint32_t number) {
    return buckets_head(&knowledge->by_number, hash_words(0, number, 0));
}

ObjectId knowledge_find(const Knowledge *knowledge, uint32_t number) {
    ObjectId object = *number_bucket(knowledge, number);
    while (object && object_at(knowledge, object)->number != number) {
        object = object_at(knowledge, object)->next_in_bucket;
    }
    return object;
}

static void chain_object(Knowledge *knowledge, ObjectId object) {
    uint32_t *head = number_bucket(knowledge, object_at(knowledge, object)->number);
    knowledge->objects.items[object].next_in_bucket = *head;
    *head = object;
}

ObjectId knowledge_add_object(Knowledge *knowledge, uint32_t number) {
    while (!number || knowledge_find(knowledge, number)) {
        number = ++knowledge->numbers_used;
    }
    ObjectId object = POOL_TAKE(knowledge->objects);
    knowledge->objects.items[object] = (StoredObject){.number = number};
    chain_object(knowledge, object);
    if (buckets_crowded(&knowledge->by_number, object)) {
        buckets_clear(&knowledge->by_number, object);
        for (ObjectId each = 1; each <= object; each++) {
            chain_object(knowledge, each);
        }
    }
    return object;
}

static bool same_feature(Feature a, Feature b) {
    return a.attribute == b.attribute && a.value == b.value;
}

/* The link that leads to the feature's posting, or else the one that ends its chain. */
static uint32_t *posting_link(const Knowledge *knowledge, Feature feature) {
    uint32_t *link =
        buckets_head(&knowledge->by_feature, hash_words(feature.attribute, feature.value, 0));
    while (*link && !same_feature(knowledge->postings.items[*link].feature, feature)) {
        link = &knowledge->postings.items[*link].next_in_bucket;
    }
    return link;
}

const Posting *knowledge_posting(const Knowledge *knowledge, Feature feature) {
    return &knowledge->postings.items[*posting_link(knowledge, feature)];
}

static bool fits(Feature feature, Feature pattern) {
    return (!pattern.attribute || feature.attribute == pattern.attribute) &&
           (!pattern.value || feature.value == pattern.value);
}

bool knowledge_has(const Knowledge *knowledge, ObjectId object, Feature feature) {
    enum { FEW_FACTS = 16 };
    uint32_t own_count = object_at(knowledge, object)->fact_count;
    const Posting *posting = own_count > FEW_FACTS ? knowledge_posting(knowledge, feature) : NULL;
    if (posting && posting->count < own_count) {
        uint32_t at = posting->first_fact;
        while (at && fact_at(knowledge, at)->object != object) {
            at = fact_at(knowledge, at)->next[feature.value == ANY_VALUE];
        }
        return at != 0;
    }
    FOR_EACH_FACT (fact, knowledge, object) {
        if (fits(fact->feature, feature)) {
            return true;
        }
    }
    return false;
}

static void rehash_postings(Knowledge *knowledge) {
    buckets_clear(&knowledge->by_feature, knowledge->postings.use.live);
    for (uint32_t i = 1; i < knowledge->postings.use.end; i++) {
        Posting *posting = &knowledge->postings.items[i];
        if (posting->count) {
            posting->next_in_bucket = 0;
            *posting_link(knowledge, posting->feature) = i;
        }
    }
}

static void post(Knowledge *knowledge, uint32_t fact, Feature feature) {
    uint32_t index = *posting_link(knowledge, feature);
    if (!index) {
        index = POOL_TAKE(knowledge->postings);
        knowledge->postings.items[index] = (Posting){.feature = feature};
        *posting_link(knowledge, feature) = index;
    }
    Posting *posting = &knowledge->postings.items[index];
    bool list = feature.value == ANY_VALUE;
    knowledge->facts.items[fact].next[list] = posting->first_fact;
    knowledge->facts.items[posting->first_fact].previous[list] = fact;
    posting->first_fact = fact;
    posting->count++;
    if (buckets_crowded(&knowledge->by_feature, knowledge->postings.use.live)) {
        rehash_postings(knowledge);
    }
}

static void unpost(Knowledge *knowledge, const Fact *fact, Feature feature) {
    uint32_t *link = posting_link(knowledge, feature);
    uint32_t index = *link;
    assert(index);
    Posting *posting = &knowledge->postings.items[index];
    Fact *facts = knowledge->facts.items;
    bool list = feature.value == ANY_VALUE;
    *(fact->previous[list] ? &facts[fact->previous[list]].next[list] : &posting->first_fact) =
        fact->next[list];
    facts[fact->next[list]].previous[list] = fact->previous[list];
    if (--posting->count == 0) {
        *link = posting->next_in_bucket;
        POOL_GIVE(knowledge->postings, index);
    }
}

void knowledge_add_fact(Knowledge *knowledge, ObjectId object, Feature feature) {
    assert(feature.value && !symbol_is_identifier(feature.attribute));
    if (knowledge_has(knowledge, object, feature)) {
        return;
    }
    uint32_t fact = POOL_TAKE(knowledge->facts);
    StoredObject *owner = POOL_AT(knowledge->objects, object);
    knowledge->facts.items[fact] =
        (Fact){.next_of_object = owner->first_fact, .object = object, .feature = feature};
    owner->first_fact = fact;
    owner->fact_count++;
    owner->signature |= feature_signature(feature);
    owner->stamp = ++knowledge->last_stamp;
    post(knowledge, fact, feature);
    post(knowledge, fact, (Feature){feature.attribute, ANY_VALUE});
}

uint32_t knowledge_remove(Knowledge *knowledge, ObjectId object, Feature pattern) {
    StoredObject *owner = POOL_AT(knowledge->objects, object);
    uint32_t before = owner->fact_count;
    owner->signature = 0;
    for (uint32_t *link = &owner->first_fact; *link;) {
        uint32_t index = *link;
        Fact *fact = &knowledge->facts.items[index];
        if (!fits(fact->feature, pattern)) {
            owner->signature |= feature_signature(fact->feature);
            link = &fact->next_of_object;
            continue;
        }
        unpost(knowledge, fact, fact->feature);
        unpost(knowledge, fact, (Feature){fact->feature.attribute, ANY_VALUE});
        *link = fact->next_of_object;
        owner->fact_count--;
        POOL_GIVE(knowledge->facts, index);
    }
    return before - owner->fact_count;
}
