/* Learning curves as tables for a terminal. */
#ifndef SUBTOWER_TERMINAL_CURVES_H
#define SUBTOWER_TERMINAL_CURVES_H

#include "analysis/curves/learning.h"

#include <stdio.h>

/* With `each_subject`, every subject's own fits are listed too. */
void learning_print(const Learning *learning, bool each_subject, FILE *out);

#endif
