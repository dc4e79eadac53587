/* The replay viewer of report.html. */
#ifndef SUBTOWER_REPORT_VIEWER_VIEWER_H
#define SUBTOWER_REPORT_VIEWER_VIEWER_H

#include "analysis/measures/measures.h"
#include "report/document/document.h"

/* Adds the viewer to the document, with every move of the fits. It marks the moves that the
 * measures' exclusions catch. */
bool viewer_write(Document *document, const Fits *fits, const Measures *measures, Error *error);

#endif
