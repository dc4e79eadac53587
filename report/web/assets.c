/* The scripts are written as modules, so that ESLint and tsc can follow them. But a browser will
 * not import from a file on disk, so they are joined here. That asks three things of a module:
 * each import is on one line, it renames nothing, and its top-level names are its alone. */
#include "report/web/assets.h"

#include "base/alloc.h"
#include "base/embedded.h"
#include "base/string_map.h"

extern const EmbeddedFile web_assets[];

const char *web_asset(const char *path) {
    return embedded_find(web_assets, path)->bytes;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* An import ends in "./name.js" or "../folder/name.js". */
static char *imported_path(const char *importer, const char *line) {
    const char *written = strchr(line, '"') + 1;
    bool leaves_folder = starts_with(written, "../");
    const char *rest = strchr(written, '/') + 1;
    int folder_length = leaves_folder ? 0 : (int)(strrchr(importer, '/') + 1 - importer);
    return string_format("%.*s%.*s", folder_length, importer, (int)strcspn(rest, "\""), rest);
}

static void add_module(Text *out, const char *path, StringMap *added) {
    if (string_map_get(added, path, NULL)) {
        return;
    }
    string_map_put(added, path, 0);
    for (const char *line = web_asset(path); *line;) {
        const char *end = line + strcspn(line, "\n");
        end += *end != '\0';
        if (starts_with(line, "import ")) {
            char *imported = imported_path(path, line);
            add_module(out, imported, added);
            free(imported);
        } else {
            line += starts_with(line, "export ") ? strlen("export ") : 0;
            text_add_bytes(out, line, (size_t)(end - line));
        }
        line = end;
    }
}

void web_add_script(Text *out, const char *path, const char *prelude) {
    StringMap added = {0};
    text_addf(out, "(() => {\n\"use strict\";\n%s", prelude ? prelude : "");
    add_module(out, path, &added);
    text_add(out, "})();\n");
    string_map_free(&added);
}
