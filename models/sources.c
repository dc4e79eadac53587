#include "models/sources.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/suggest.h"

#include <sys/stat.h>

enum { MAX_SOURCE_BYTES = 64 << 20 };

extern const EmbeddedFile bundled_model_files[];

ModelNames model_bundled_names(void) {
    ModelNames names = {0};
    for (const EmbeddedFile *file = bundled_model_files; file->path; file++) {
        const char *dot = strrchr(file->path, '.');
        if (!strchr(file->path, '/') && dot && strcmp(dot, ".json") == 0) {
            ARRAY_PUSH(names, alloc_substring(file->path, (size_t)(dot - file->path)));
        }
    }
    if (names.count > 1) {
        qsort(names.items, names.count, sizeof *names.items, string_compare);
    }
    return names;
}

void model_names_free(ModelNames *names) {
    for (size_t i = 0; i < names->count; i++) {
        free(names->items[i]);
    }
    ARRAY_FREE(*names);
}

bool model_is_bundled(const char *name) {
    char *path = string_format("%s.json", name);
    bool found = !strchr(name, '/') && embedded_find(bundled_model_files, path);
    free(path);
    return found;
}

char *model_name_for_folder(const char *directory, const char *original) {
    size_t end = strlen(directory);
    while (end > 0 && directory[end - 1] == '/') {
        end--;
    }
    size_t start = end;
    while (start > 0 && directory[start - 1] != '/') {
        start--;
    }
    char *name = alloc_substring(directory + start, end - start);
    if (!model_name_is_valid(name) || model_is_bundled(name)) {
        free(name);
        name = string_format("my-%.61s", original);
    }
    return name;
}

bool source_of_bundled_model(Arena *arena, const char *name, SourcePath *path, Error *error) {
    *path = (SourcePath){arena_format(arena, "%s.json", name), true};
    if (model_is_bundled(name)) {
        return true;
    }
    ModelNames names = model_bundled_names();
    Suggestion suggestion = {.typed = name};
    Text message = {0};
    for (size_t i = 0; i < names.count; i++) {
        suggestion_offer(&suggestion, names.items[i]);
    }
    text_addf(&message, "there is no model '%.200s'", name);
    if (suggestion.best) {
        text_addf(&message, " (did you mean %s?)", suggestion.best);
    }
    for (size_t i = 0; i < names.count; i++) {
        text_addf(&message, "%s%s", i ? ", " : ". The bundled models are ", names.items[i]);
    }
    error_set(error, ERROR_USAGE, "%s", text_string(&message));
    text_free(&message);
    model_names_free(&names);
    return false;
}

bool source_of_model(Arena *arena, const char *reference, SourcePath *path, Error *error) {
    if (source_of_bundled_model(arena, reference, path, error)) {
        return true;
    }
    struct stat status;
    bool exists = stat(reference, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        const char *slash = reference[strlen(reference) - 1] == '/' ? "" : "/";
        *path = (SourcePath){arena_format(arena, "%s%s" FOLDER_MANIFEST, reference, slash), false};
        return true;
    }
    const char *extension = strrchr(reference, '.');
    if (extension && strcmp(extension, ".soar") == 0) {
        return error_set(error, ERROR_USAGE,
                         "%s is a rule file; a model needs a manifest, a JSON file such as "
                         "{\"manifest\": 1, \"name\": \"mine\", \"rules\": [\"mine.soar\"]}",
                         reference);
    }
    *path = (SourcePath){arena_string(arena, reference), false};
    return exists || strpbrk(reference, "/.");
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

SourcePath source_beside(Arena *arena, SourcePath from, const char *relative) {
    int kept = relative[0] == '/' ? 0 : (int)folder_length(from.path);
    return (SourcePath){arena_format(arena, "%.*s%s", kept, from.path, relative), from.bundled};
}

static const char *name_of(const Sources *sources, SourcePath path) {
    size_t folder = folder_length(sources->root.path);
    bool inside = !path.bundled && strncmp(path.path, sources->root.path, folder) == 0;
    return arena_string(sources->arena, path.path + (inside ? folder : 0));
}

bool sources_read(Sources *sources, SourcePath path, ModelSource *source, Error *error) {
    *source = (ModelSource){.name = name_of(sources, path)};
    if (sources->kept) {
        if (sources->read.count == sources->kept_count) {
            return error_set(error, ERROR_INPUT, "%s is not among the model's stored files",
                             path.path);
        }
        const ModelSource *kept = &sources->kept[sources->read.count];
        source->text = arena_substring(sources->arena, kept->text, kept->length);
        source->length = kept->length;
    } else if (path.bundled) {
        const EmbeddedFile *file = embedded_find(bundled_model_files, path.path);
        if (!file) {
            return error_set(error, ERROR_INPUT, "there is no bundled file %s", path.path);
        }
        source->text = file->bytes;
        source->length = file->length;
    } else {
        Text text = {0};
        bool ok = file_read_text(path.path, MAX_SOURCE_BYTES, &text, error);
        source->text = arena_copy(sources->arena, text_string(&text), text.length + 1);
        source->length = text.length;
        text_free(&text);
        if (!ok) {
            return false;
        }
    }
    ARRAY_PUSH(sources->read, *source);
    return true;
}

/* Adds the parts of a relative path, each with a slash before it. Returns how many ".." found no
 * part to take back. */
static int add_resolved(Text *path, const char *name) {
    int escapes = 0;
    for (size_t length = 0; *name; name += length + (name[length] == '/')) {
        length = strcspn(name, "/");
        if (length == 2 && strncmp(name, "..", 2) == 0) {
            escapes += path->length == 0;
            text_truncate(path, path->length ? folder_length(path->bytes) - 1 : 0);
        } else if (length > 1 || (length == 1 && *name != '.')) {
            text_addf(path, "/%.*s", (int)length, name);
        }
    }
    return escapes;
}

static const char *place_source(const char *name, int depth, Arena *arena) {
    Text path = {0};
    for (int i = 0; i < (*name == '/' ? 1 : depth); i++) {
        text_add(&path, *name == '/' ? "/absolute" : "/model");
    }
    add_resolved(&path, name);
    text_add(&path, path.length ? "" : "/unnamed");
    return arena_take_text(arena, &path) + 1;
}

const char **model_source_paths(const ModelSource *sources, size_t count, Arena *arena) {
    int depth = 0;
    for (size_t i = 0; i < count; i++) {
        Text path = {0};
        int escapes = add_resolved(&path, sources[i].name);
        depth = escapes > depth ? escapes : depth;
        text_free(&path);
    }
    const char **paths = ARENA_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        paths[i] = place_source(sources[i].name, depth, arena);
        for (size_t k = 0; paths[i] && k < i; k++) {
            if (paths[k] && strcmp(paths[k], paths[i]) == 0) {
                bool same = strcmp(sources[k].text, sources[i].text) == 0;
                paths[i] = same ? NULL : arena_format(arena, "%s.%zu", paths[i], i);
            }
        }
    }
    return paths;
}
