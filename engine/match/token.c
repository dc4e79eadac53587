#include "engine/match/token.h"

#include "base/hash.h"

uint64_t rete_signature(const Rete *rete, uint32_t token) {
    uint64_t signature = node_at(rete, token_at(rete, token)->node)->rule;
    for (; token; token = token_at(rete, token)->parent) {
        signature = hash_mix(signature) + wme_at(rete->memory, token_at(rete, token)->wme)->timetag;
    }
    return hash_mix(signature) | 1;
}

/* Only a token that waits on no list can be at a partner or be a fired match. */
static void report_removal(Rete *rete, uint32_t index, Removal why) {
    const Token *token = token_at(rete, index);
    NodeKind kind = node_at(rete, token->node)->kind;
    if (kind == NODE_RULE && token->instantiation) {
        ARRAY_PUSH(rete->lost, (LostMatch){token->instantiation,
                                           why == BLOCKED ? rete_signature(rete, index) : 0});
    } else if (kind == NODE_PARTNER && --token_at(rete, token->owner)->blockers == 0) {
        ARRAY_PUSH(rete->unblocked, token->owner);
    }
}

static inline void discard(Rete *rete, uint32_t index, Removal why) {
    Token *tokens = rete->tokens.items;
    Token *token = &tokens[index];
    if (token->previous_waiter) {
        token_stop_waiting(rete, token);
    } else {
        report_removal(rete, index, why);
    }
    *(token->previous_of_wme ? &tokens[token->previous_of_wme].next_of_wme
                             : &wme_at(rete->memory, token->wme)->first_token) = token->next_of_wme;
    tokens[token->next_of_wme].previous_of_wme = token->previous_of_wme;
    token->node = 0;
    POOL_GIVE(rete->tokens, index);
}

void token_remove(Rete *rete, uint32_t top_token, Removal why) {
    Token *tokens = rete->tokens.items;
    const Token *token = &tokens[top_token];
    *(token->previous_sibling ? &tokens[token->previous_sibling].next_sibling
                              : &tokens[token->parent].first_child) = token->next_sibling;
    tokens[token->next_sibling].previous_sibling = token->previous_sibling;

    /* Children go before their parents, without recursion: a justification can be very long. */
    for (uint32_t at = top_token;;) {
        while (tokens[at].first_child) {
            at = tokens[at].first_child;
        }
        uint32_t parent = tokens[at].parent;
        uint32_t sibling = tokens[at].next_sibling;
        discard(rete, at, why);
        if (at == top_token) {
            return;
        }
        tokens[parent].first_child = sibling;
        at = sibling ? sibling : parent;
    }
}
