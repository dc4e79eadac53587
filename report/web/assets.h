/* The scripts, styles and markup of the pages, which are compiled into the program. Each is asked
 * for by its path under report/. */
#ifndef SUBTOWER_REPORT_WEB_ASSETS_H
#define SUBTOWER_REPORT_WEB_ASSETS_H

#include "base/text.h"

const char *web_asset(const char *path);

/* Adds a module and all that it imports as one plain script, which leaves no name behind.
 * `prelude` is code that comes first in its scope, and may be null. */
void web_add_script(Text *out, const char *path, const char *prelude);

#endif
