/* Fast, stable hashes for tables and seeds. They are not cryptographic. */
#ifndef SUBTOWER_BASE_HASH_H
#define SUBTOWER_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* The SplitMix64 finaliser (Steele, Lea & Flood, 2014). */
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31);
}

#define HASH_START UINT64_C(0xCBF29CE484222325)

/* FNV-1a, for bytes that come in pieces. */
static inline uint64_t hash_add(uint64_t hash, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    }
    return hash;
}

/* The same, finished with hash_mix. */
static inline uint64_t hash_bytes(const void *bytes, size_t length) {
    return hash_mix(hash_add(HASH_START, bytes, length));
}

#endif
