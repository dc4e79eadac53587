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
NEVER_INLINE static void report_removal(Rete *rete, uint32_t index, Removal why) {
    const Token *token = token_at(rete, index);
    NodeKind kind = node_at(rete, token->node)->kind;
    if (kind == NODE_RULE && token->instantiation) {
        ARRAY_PUSH(rete->lost, (LostMatch){token->instantiation,
                                           why == BLOCKED ? rete_signature(rete, index) : 0});
    } else if (kind == NODE_PARTNER && --token_at(rete, token->owner)->blockers == 0) {
        ARRAY_PUSH(rete->unblocked, token->owner);
    }
}

ALWAYS_INLINE void unlink_token(Rete *rete, Token *tokens, Wme *wmes, Token *token, Removal why) {
    uint32_t previous = token->previous_waiter;
    uint32_t next = token->next_waiter;
    if (previous & LIST_NAME_BIT) {
        *list_head(rete, previous) = next;
        tokens[next].previous_waiter = previous;
    } else if (previous) {
        tokens[previous].next_waiter = next;
        tokens[next].previous_waiter = previous;
    } else {
        report_removal(rete, (uint32_t)(token - tokens), why);
    }
    previous = token->previous_of_wme;
    next = token->next_of_wme;
    *(previous ? &tokens[previous].next_of_wme : &wmes[token->wme].first_token) = next;
    tokens[next].previous_of_wme = previous;
    token->node = 0;
}

/* Children go before their parents, without recursion: a justification can be very long. The
 * records are given back to the pool all at once. */
void token_remove(Rete *rete, uint32_t top_token, Removal why) {
    Token *tokens = rete->tokens.items;
    Wme *wmes = rete->memory->wmes.items;
    Token *token = token_at(rete, top_token);
    *(token->previous_sibling ? &tokens[token->previous_sibling].next_sibling
                              : &tokens[token->parent].first_child) = token->next_sibling;
    tokens[token->next_sibling].previous_sibling = token->previous_sibling;
    uint32_t first_free = rete->tokens.use.first_free;
    for (uint32_t at = top_token;;) {
        while (token->first_child) {
            at = token->first_child;
            token = token_at(rete, at);
        }
        do {
            uint32_t parent = token->parent;
            unlink_token(rete, tokens, wmes, token, why);
            token->parent = first_free;
            first_free = at;
            rete->tokens.use.live--;
            if (at == top_token) {
                rete->tokens.use.first_free = first_free;
                return;
            }
            uint32_t sibling = token->next_sibling;
            at = sibling ? sibling : parent;
            token = &tokens[at];
            if (sibling) {
                break;
            }
        } while (true);
    }
}
