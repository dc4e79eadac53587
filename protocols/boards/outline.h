/* Cuts a board's text into words, without knowing yet what they mean. All of these have three
 * piles: [[1,2],[3],[]]  (('red','green'),('blue',),())  {"A":[1,2],"B":[3],"C":[]}  12|3|  1 2/3/
 * and these have none: 1,2,0,3,0,0  [0,0,2]  AAC */
#ifndef SUBTOWER_PROTOCOLS_BOARDS_OUTLINE_H
#define SUBTOWER_PROTOCOLS_BOARDS_OUTLINE_H

#include <stdbool.h>

enum { MOST_BOARD_WORDS = 256, BOARD_WORD_BYTES = 28 };

typedef struct {
    char text[BOARD_WORD_BYTES];
    int pile;
} BoardWord;

typedef struct {
    BoardWord words[MOST_BOARD_WORDS];
    int count;
    int piles;      /* 0 if it is one flat list */
    bool is_nested; /* its piles are in brackets */
    bool is_spaced; /* some pile, or the flat list, has several words */
} Outline;

/* If `compact`, each character is a word. Fails if there is too much, or nothing. */
bool outline_read(const char *text, bool compact, Outline *outline);

/* Whether a word, other than 0, marks an empty slot or a disk in the hand. */
bool board_word_is_blank(const char *word);

#endif
