/* Working memory: identifiers, slots and elements.
 *
 * Slots and elements are interned. Naming (id ^attribute value) makes its record, whether or not
 * the element is in working memory, and the record stays until a sweep finds it unused. So a
 * partial match can wait on an element that does not exist yet, and a history can name one that
 * has gone, with no counting of references.
 *
 * Changes are buffered. Whoever changes an element's support touches it, and memory_settle then
 * works out which elements are present and which objects are still linked to a state. */
#ifndef SUBTOWER_MEMORY_MEMORY_H
#define SUBTOWER_MEMORY_MEMORY_H

#include "base/text.h"
#include "engine/rules/symbol_table.h"

/* Lists of the matcher's tokens, by whether their condition is negated. */
typedef uint32_t Waiters[2];

typedef struct {
    uint32_t first_slot;
    uint32_t level;      /* the depth of the highest state that reaches it; see reachability.h */
    uint32_t anchor;     /* the element through which it is reached; 0 if it is cut off */
    uint32_t first_link; /* of the elements whose value it is */
    Waiters waiters;     /* for an element with any attribute */
    uint32_t ltm; /* the number of the object in semantic memory that it is linked to, or 0 */
    char letter;  /* 0 in a free record */
    bool is_state;
    bool has_promised_links; /* MODULE_LINK_ELEMENTS timetags are kept free after its ^superstate */
    bool detached;           /* only while links are being repaired */
    bool marked;             /* only during a sweep */
    uint64_t number;
} Identifier;

/* The key of a slot is its attribute, or SYMBOL_PROPOSED for a state's operator preferences. */
typedef struct {
    uint32_t next_in_bucket;
    Symbol id, key; /* the key is NO_SYMBOL in a free record */
    uint32_t next_of_identifier;
    uint32_t first[2]; /* of its present and its hidden elements */
    uint32_t width;    /* the number present */
    Waiters waiters;
    bool marked; /* only during a sweep */
} Slot;

typedef enum {
    WME_PRESENT,
    WME_HIDDEN, /* it has preferences, and so links its value, but they do not put it in memory */
    WME_ABSENT,
} Presence;

/* Who keeps an element present without a preference. */
typedef enum { HELD_BY_NOBODY, HELD_BY_INPUT, HELD_BY_ARCHITECTURE } Holder;

/* Each state S also has the element (NO_SYMBOL ^SYMBOL_IS_STATE S), which only the matcher sees. */
typedef struct {
    uint32_t next_in_bucket;
    Symbol fields[FIELD_COUNT];
    Symbol key;                        /* NO_SYMBOL in a free record */
    uint32_t slot;                     /* 0 until it is first needed */
    uint32_t next, previous;           /* in the slot */
    uint32_t next_link, previous_link; /* among the elements with this identifier as their value;
                                          see also memory_first_with_constant */
    uint32_t first_support;            /* acceptable and require preferences */
    uint32_t first_other;              /* all other preferences */
    uint32_t first_token;              /* of the partial matches that end in it */
    Waiters waiters;
    uint32_t state_level; /* the depth of its id, if that is a state; else 0 */
    Symbol dependant;     /* the highest state whose dependency set it is in */
    uint8_t presence, holder;
    bool touched;
    bool arriving; /* listed for the matcher, during a commit */
    uint64_t timetag;
    bool renewed;    /* released and held again, so that it must be matched afresh */
    bool matchable;  /* the matcher has been told of it */
    bool persistent; /* it has o-support from the top state */
    bool marked;     /* only during a sweep */
} Wme;

enum { LETTERS = 'Z' - 'A' + 1, MODULE_LINK_ELEMENTS = 8 };

typedef struct {
    SymbolTable symbols;
    Tape *tape; /* null unless arithmetic is being recorded; clones share it */
    POOL(Identifier) identifiers;
    POOL(Slot) slots;
    POOL(Wme) wmes;
    Buckets slot_buckets, wme_buckets;
    Buckets constant_buckets; /* no heads until they are needed */
    uint64_t last_number[LETTERS], last_timetag;
    IndexList touched;
    IndexList changed;                   /* filled by memory_settle, emptied by its caller */
    IndexList cut_off;                   /* identifiers; likewise */
    IndexList unlinked, suspects, stack; /* working space */
} Memory;

void memory_init(Memory *memory);
void memory_unshare(Memory *memory);
void memory_free(Memory *memory);

/* Forgets all identifiers and elements, but not the constants. */
void memory_clear(Memory *memory);
size_t memory_bytes(const Memory *memory);

static inline Identifier *identifier_at(const Memory *memory, Symbol id) {
    assert(symbol_is_identifier(id));
    return POOL_AT(memory->identifiers, identifier_index(id));
}

static inline Slot *slot_at(const Memory *memory, uint32_t slot) {
    return POOL_AT(memory->slots, slot);
}

static inline Wme *wme_at(const Memory *memory, uint32_t wme) {
    return POOL_AT(memory->wmes, wme);
}

static inline bool memory_is_state(const Memory *memory, Symbol symbol) {
    return symbol_is_identifier(symbol) && identifier_at(memory, symbol)->is_state;
}

/* Takes any symbol. */
static inline uint32_t memory_ltm(const Memory *memory, Symbol symbol) {
    return symbol_is_identifier(symbol) ? identifier_at(memory, symbol)->ltm : 0;
}

static inline bool memory_is_number(const Memory *memory, Symbol symbol) {
    return symbols_is_number(&memory->symbols, symbol);
}

/* Of a number that goes where the tape cannot follow. */
static inline double memory_real(const Memory *memory, Symbol number) {
    return tape_pin(memory->tape, symbols_number(&memory->symbols, number));
}

/* `level` stands until the object is first linked. */
Symbol memory_new_identifier(Memory *memory, char letter, uint32_t level);

/* `head` is that of the chain in which the record was not found. */
uint32_t memory_new_slot(Memory *memory, uint32_t *head, Symbol id, Symbol key);
uint32_t memory_new_wme(Memory *memory, uint32_t *head, Symbol id, Symbol key, Symbol value);

static inline uint32_t *slot_bucket(const Memory *memory, Symbol id, Symbol key) {
    return buckets_head(&memory->slot_buckets, hash_words(id, key, 0));
}

static inline uint32_t *wme_bucket(const Memory *memory, Symbol id, Symbol key, Symbol value) {
    return buckets_head(&memory->wme_buckets, hash_words(id, key, value));
}

/* Returns 0 if there is no record. */
static inline uint32_t memory_find_slot(const Memory *memory, Symbol id, Symbol key) {
    uint32_t slot = *slot_bucket(memory, id, key);
    while (slot && (slot_at(memory, slot)->id != id || slot_at(memory, slot)->key != key)) {
        slot = slot_at(memory, slot)->next_in_bucket;
    }
    return slot;
}

static inline uint32_t memory_find_wme(const Memory *memory, Symbol id, Symbol key, Symbol value) {
    uint32_t index = *wme_bucket(memory, id, key, value);
    while (index) {
        const Wme *wme = wme_at(memory, index);
        if (wme->fields[FIELD_VALUE] == value && wme->fields[FIELD_ID] == id && wme->key == key) {
            break;
        }
        index = wme->next_in_bucket;
    }
    return index;
}

/* These make the record if there is none. */
ALWAYS_INLINE uint32_t memory_slot(Memory *memory, Symbol id, Symbol key) {
    uint32_t slot = memory_find_slot(memory, id, key);
    return slot ? slot : memory_new_slot(memory, slot_bucket(memory, id, key), id, key);
}

ALWAYS_INLINE uint32_t memory_wme(Memory *memory, Symbol id, Symbol key, Symbol value) {
    uint32_t wme = memory_find_wme(memory, id, key, value);
    return wme ? wme : memory_new_wme(memory, wme_bucket(memory, id, key, value), id, key, value);
}

/* The first of a chain, through `next_link`, that holds every record with this key and constant,
 * among others. The index is made at the first call, and kept up until the next sweep. */
uint32_t memory_first_with_constant(Memory *memory, Symbol key, Symbol constant);

/* The newest element present in a slot, or 0; the others follow through `next`. */
static inline uint32_t memory_first_in_slot(const Memory *memory, Symbol id, Symbol key) {
    return slot_at(memory, memory_find_slot(memory, id, key))->first[WME_PRESENT];
}

/* Goes through an object's elements that are present or, with WME_HIDDEN, present or hidden.
 * Start with 0; 0 ends. */
static inline uint32_t memory_next_wme(const Memory *memory, Symbol id, uint32_t previous,
                                       Presence up_to) {
    uint32_t slot = identifier_at(memory, id)->first_slot;
    if (previous) {
        const Wme *wme = wme_at(memory, previous);
        const Slot *own = slot_at(memory, wme->slot);
        if (wme->next) {
            return wme->next;
        }
        if (wme->presence < up_to && own->first[WME_HIDDEN]) {
            return own->first[WME_HIDDEN];
        }
        slot = own->next_of_identifier;
    }
    for (; slot; slot = slot_at(memory, slot)->next_of_identifier) {
        const uint32_t *first = slot_at(memory, slot)->first;
        if (first[WME_PRESENT] || first[up_to]) {
            return first[WME_PRESENT] ? first[WME_PRESENT] : first[up_to];
        }
    }
    return 0;
}

#define FOR_EACH_WME(wme, memory, id, up_to)                                                       \
    for (uint32_t wme = memory_next_wme(memory, id, 0, up_to); wme;                                \
         wme = memory_next_wme(memory, id, wme, up_to))

static inline void memory_touch(Memory *memory, uint32_t wme) {
    assert(wme_at(memory, wme)->key);
    if (!wme_at(memory, wme)->touched) {
        wme_at(memory, wme)->touched = true;
        ARRAY_PUSH(memory->touched, wme);
    }
}

/* Keeps an element present without a preference, and returns it. */
uint32_t memory_hold(Memory *memory, Symbol id, Symbol key, Symbol value, Holder holder);
void memory_release(Memory *memory, uint32_t wme);

/* Brings the touched elements' presence and all levels up to date.
 *
 * Appends to `changed` the elements that came, went or were renewed, and every touched operator
 * preference. Appends to `cut_off` the objects that no state reaches any more; the caller takes
 * away their elements' support and settles again. */
void memory_settle(Memory *memory);

/* A string in the result is borrowed until a constant is next interned. */
Value memory_value(const Memory *memory, Symbol symbol);

/* Adds a symbol as (write) shows it. */
void memory_write_symbol(const Memory *memory, Symbol symbol, Text *out);

/* Adds "(S1 ^attribute value)". */
void memory_write_wme(const Memory *memory, uint32_t wme, Text *out);

/* Negative, zero or positive. Like Soar, it finds unlike types "less" whichever comes first. */
int memory_compare(const Memory *memory, Symbol a, Symbol b);

/* Rebuild the hash chains from the records in use. */
void memory_rehash_slots(Memory *memory);
void memory_rehash_wmes(Memory *memory);

#endif
