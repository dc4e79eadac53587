/* Finds the name that a misspelt one was probably meant to be. */
#ifndef SUBTOWER_BASE_SUGGEST_H
#define SUBTOWER_BASE_SUGGEST_H

#include <stddef.h>

/* Start with {.typed = word}, offer every valid name, then read `best`. */
typedef struct {
    const char *typed;
    const char *best; /* null if nothing offered was close */
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);

/* The place of a word in a list that ends with null; -1 if it is empty or not there. */
int name_index(const char *word, const char *const *names);

#endif
