/* All that the experiment says to a participant. A design may replace any of it. */
#ifndef SUBTOWER_REPORT_EXPERIMENT_WORDS_H
#define SUBTOWER_REPORT_EXPERIMENT_WORDS_H

#include "protocols/design/design.h"

/* The key must be one of the words. */
const char *experiment_word(const Briefing *briefing, const char *key);

/* Adds them all as a JSON object. Fails if the design replaces a word that there is not. */
bool experiment_add_words(const StudyDesign *design, Text *out, Error *error);

/* Adds instructions for a design that gives none. */
void experiment_instruct(const Task *task, Text *out);

#endif
