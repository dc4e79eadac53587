/* The part of a report that shows a sweep: the range of each model's predictions,
 * what each parameter does, and a heat map of fit over two of them. */
#ifndef SUBTOWER_REPORT_SWEEP_SECTION_H
#define SUBTOWER_REPORT_SWEEP_SECTION_H

#include "protocols/store/store.h"
#include "report/document/document.h"
#include "report/sections/report.h"

/* Adds the section, under a heading of level 1, if the store holds a sweep; `found` says whether
 * it does. It sets the document's stamp and credit for itself. `credit` may be null for that of
 * the sweep's data. */
bool report_add_sweep(Document *document, Store *results, Store *study,
                      const ReportRequest *request, bool *found, Error *error);

#endif
