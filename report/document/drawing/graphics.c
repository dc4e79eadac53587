#include "report/document/drawing/graphics.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>
#include <string.h>

#ifdef __APPLE__
#define LIBRARY "libpangocairo-1.0.0.dylib"
#else
#define LIBRARY "libpangocairo-1.0.so.0"
#endif

static Graphics table;
static Error failure;
const Graphics *const graphics = &table;

/* The one library brings in the others, and their symbols with them. */
static void load(void) {
    static const struct {
        const char *name;
        size_t offset;
    } members[] = {
#define LOCATE(name) {#name, offsetof(Graphics, name)},
        GRAPHICS_FUNCTIONS(LOCATE)
#undef LOCATE
    };
    void *library = dlopen(LIBRARY, RTLD_LAZY);
    library = library ? library : dlopen(PANGO_DIRECTORY "/" LIBRARY, RTLD_LAZY);
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        void *function = library ? dlsym(library, members[i].name) : NULL;
        if (!function) {
            error_set(&failure, ERROR_SYSTEM,
                      "figures need Pango 1.50 or later (apt-get install libpangocairo-1.0-0): %s",
                      dlerror());
            return;
        }
        memcpy((char *)&table + members[i].offset, &function, sizeof function);
    }
}

bool graphics_load(Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return failure.kind == ERROR_NONE || error_set(error, failure.kind, "%s", failure.message);
}
