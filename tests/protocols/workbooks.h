/* Packs the XML of a workbook's parts into the bytes of an .xlsx file. */
#ifndef SUBTOWER_TESTS_PROTOCOLS_WORKBOOKS_H
#define SUBTOWER_TESTS_PROTOCOLS_WORKBOOKS_H

#include "base/text.h"

/* Whole documents. Sheets are named S1, S2 and S3. What is null or empty is left out. */
typedef struct {
    const char *sheets[3];
    const char *strings, *styles;
} WorkbookParts;

void workbook_pack(const WorkbookParts *parts, Text *out);

#endif
