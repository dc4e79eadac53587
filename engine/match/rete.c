#include "engine/match/rete.h"

#include "engine/match/join.h"

void rete_restart(Rete *rete) {
    rete->queues.count = rete->lost.count = 0;
    rete->anywhere[false] = rete->anywhere[true] = 0;
    rete->clock = rete->overflow_node = rete->first_fresh = 0;
    POOL_EMPTY(rete->tokens);
    uint32_t root = POOL_TAKE(rete->tokens);
    *token_at(rete, root) = (Token){0};
    for (uint32_t node = branch_at(rete, ROOT_BRANCH)->first_successor; node;
         node = node_at(rete, node)->next) {
        join_activate(rete, node, ROOT_TOKEN, 0);
    }
    join_finish(rete);
}

void rete_init(Rete *rete, Memory *memory) {
    *rete = (Rete){.memory = memory, .most_tokens = UINT32_MAX};
    POOL_EMPTY(rete->nodes);
    POOL_EMPTY(rete->branches);
    POOL_EMPTY(rete->tests);
    buckets_clear(&rete->branch_buckets, 0);
    uint32_t root = POOL_TAKE(rete->branches);
    *branch_at(rete, root) = (Branch){0};
    rete_restart(rete);
}

void rete_unshare(Rete *rete, Memory *memory) {
    rete->memory = memory;
    POOL_UNSHARE(rete->nodes);
    POOL_UNSHARE(rete->branches);
    POOL_UNSHARE(rete->tests);
    buckets_unshare(&rete->branch_buckets);
    POOL_UNSHARE(rete->tokens);
    ARRAY_UNSHARE(rete->queues);
    ARRAY_UNSHARE(rete->lost);
    rete->unblocked = rete->found = rete->frontier = (IndexList){0};
    rete->paths = (IndexMap){0};
}

void rete_free(Rete *rete) {
    POOL_FREE(rete->nodes);
    POOL_FREE(rete->branches);
    POOL_FREE(rete->tests);
    buckets_free(&rete->branch_buckets);
    POOL_FREE(rete->tokens);
    ARRAY_FREE(rete->queues);
    ARRAY_FREE(rete->lost);
    ARRAY_FREE(rete->unblocked);
    ARRAY_FREE(rete->found);
    ARRAY_FREE(rete->frontier);
    index_map_free(&rete->paths);
}

size_t rete_bytes(const Rete *rete) {
    return POOL_BYTES(rete->nodes) + POOL_BYTES(rete->branches) + POOL_BYTES(rete->tests) +
           POOL_BYTES(rete->tokens);
}
