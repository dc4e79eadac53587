/* The replay viewer of report.html. */
#ifndef SUBTOWER_REPORT_VIEWER_VIEWER_H
#define SUBTOWER_REPORT_VIEWER_VIEWER_H

#include "analysis/measures/measures.h"
#include "protocols/store/store.h"
#include "report/document/document.h"

/* Adds the viewer to the document, with every move of the fits. It marks the moves that the
 * measures' exclusions catch. The fits may be lean: it reads the rest, a subject at a time. */
bool viewer_write(Document *document, Store *store, const Fits *fits, const Measures *measures,
                  Error *error);

#endif
