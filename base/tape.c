#include "base/tape.h"

#include "base/hash.h"

void tape_free(Tape *tape) {
    ARRAY_FREE(tape->entries);
    buckets_free(&tape->buckets);
}

static uint32_t *bucket_of(const Tape *tape, const TapeEntry *entry) {
    return buckets_head(&tape->buckets,
                        hash_mix(hash_words(entry->left, entry->right, entry->operation)));
}

static void chain(Tape *tape, uint32_t index) {
    uint32_t *head = bucket_of(tape, &tape->entries.items[index]);
    tape->entries.items[index].next_in_bucket = *head;
    *head = index;
}

static void make_room(Tape *tape) {
    if (tape->entries.count == 0) {
        ARRAY_PUSH(tape->entries, (TapeEntry){0});
    }
    uint32_t count = (uint32_t)tape->entries.count;
    if (buckets_crowded(&tape->buckets, count)) {
        buckets_clear(&tape->buckets, 2 * count);
        for (uint32_t i = 1; i < count; i++) {
            chain(tape, i);
        }
    }
}

static uint32_t intern(Tape *tape, TapeEntry wanted) {
    make_room(tape);
    for (uint32_t at = *bucket_of(tape, &wanted); at; at = tape->entries.items[at].next_in_bucket) {
        const TapeEntry *entry = &tape->entries.items[at];
        if (entry->operation == wanted.operation && entry->left == wanted.left &&
            entry->right == wanted.right) {
            return at;
        }
    }
    uint32_t index = (uint32_t)tape->entries.count;
    ARRAY_PUSH(tape->entries, wanted);
    chain(tape, index);
    return index;
}

/* A constant is known by its bits, which stand in the place of operands. */
static uint32_t entry_of(Tape *tape, Taped number) {
    uint64_t bits = 0;
    memcpy(&bits, &number.value, sizeof bits);
    return number.origin ? number.origin
                         : intern(tape, (TapeEntry){TAPE_CONSTANT, (uint32_t)(bits >> 32),
                                                    (uint32_t)bits, .value = number.value});
}

Taped tape_input(Tape *tape, uint32_t number, double value) {
    return (Taped){value, intern(tape, (TapeEntry){TAPE_INPUT, number, .value = value})};
}

static bool is_constant(Taped number, double value) {
    return !number.origin && number.value == value;
}

/* Sums and products are put in one order, and lose operands that change nothing, so that numbers
 * which are equal whatever the inputs mostly share an origin too. */
Taped tape_record(Tape *tape, TapeOperation operation, Taped left, Taped right) {
    bool commutes = operation == TAPE_ADD || operation == TAPE_MULTIPLY;
    if (commutes && left.origin < right.origin) {
        return tape_record(tape, operation, right, left);
    }
    bool adds = operation == TAPE_ADD || operation == TAPE_SUBTRACT;
    bool scales = operation == TAPE_MULTIPLY || operation == TAPE_DIVIDE;
    if ((adds && is_constant(right, 0)) || (scales && is_constant(right, 1))) {
        return left;
    }
    if ((operation == TAPE_MULTIPLY && is_constant(right, 0)) ||
        (operation == TAPE_DIVIDE && is_constant(left, 0) && right.value != 0)) {
        return UNTAPED(0);
    }
    TapeEntry entry = {operation, .value = tape_calculate(operation, left.value, right.value)};
    entry.left = entry_of(tape, left);
    entry.right = operation >= TAPE_ABS ? entry.left : entry_of(tape, right);
    return (Taped){entry.value, intern(tape, entry)};
}
