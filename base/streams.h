/* Where this thread's results and messages go: for the program its standard output and error, and
 * for the library into memory. Both are null until a door sets them. */
#ifndef SUBTOWER_BASE_STREAMS_H
#define SUBTOWER_BASE_STREAMS_H

#include <stdio.h>

typedef struct {
    FILE *results, *messages;
} Streams;

extern _Thread_local Streams streams;

#endif
