#include "engine/learn/confidence.h"

static void rehash(ConfidenceTable *table) {
    buckets_clear(&table->buckets, (uint32_t)table->entries.count);
    for (uint32_t i = 0; i < table->entries.count; i++) {
        uint32_t *head = buckets_head(&table->buckets, table->entries.items[i].fingerprint);
        table->entries.items[i].next_in_bucket = *head;
        *head = i + 1;
    }
}

uint32_t *confidence_in(ConfidenceTable *table, uint64_t fingerprint) {
    if (!table->buckets.heads || buckets_crowded(&table->buckets, (uint32_t)table->entries.count)) {
        rehash(table);
    }
    uint32_t *head = buckets_head(&table->buckets, fingerprint);
    for (uint32_t at = *head; at; at = table->entries.items[at - 1].next_in_bucket) {
        if (table->entries.items[at - 1].fingerprint == fingerprint) {
            return &table->entries.items[at - 1].count;
        }
    }
    ARRAY_PUSH(table->entries, (Confidence){fingerprint, 0, *head});
    *head = (uint32_t)table->entries.count;
    return &ARRAY_LAST(table->entries).count;
}

void confidence_unshare(ConfidenceTable *table) {
    ARRAY_UNSHARE(table->entries);
    if (table->buckets.heads) {
        buckets_unshare(&table->buckets);
    }
}

void confidence_free(ConfidenceTable *table) {
    ARRAY_FREE(table->entries);
    buckets_free(&table->buckets);
}
