/* Quoting for the command lines that Subtower writes out for people and schedulers to run. */
#ifndef SUBTOWER_ANALYSIS_SHELL_WORD_H
#define SUBTOWER_ANALYSIS_SHELL_WORD_H

#include "base/text.h"

/* Adds `word` so that a POSIX shell reads it as one word, unchanged. */
void shell_add_word(Text *line, const char *word);

/* Adds " OPTION VALUE", with the value quoted. */
void shell_add_option(Text *line, const char *option, const char *value);

#endif
