/* A reproduction for readers: on a terminal, as JSON, and as an exported document. */
#ifndef SUBTOWER_REPRODUCE_PRESENT_H
#define SUBTOWER_REPRODUCE_PRESENT_H

#include "report/reproduction/reproduce.h"

#include <stdio.h>

void reproduction_write_text(const Reproduction *reproduction, FILE *out);
void reproduction_write_json(const Reproduction *reproduction, FILE *out);

/* Writes reproduce.html, .tex and .md, results.json, tables/ and figures/, all or nothing. */
bool reproduction_export(const Reproduction *reproduction, const char *directory, Text *notices,
                         Error *error);

#endif
