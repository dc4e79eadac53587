/* Every file is first written to a staging directory inside the target, where a full disk or a
 * kill harms nothing. Only renames remain after that; each is journalled, and undone in reverse
 * if a later one fails. Signals wait until the renames are over. */
#include "report/document/folder.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/string_map.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST_HEADER "# Files written by Subtower, which its next export may replace. Format 1.\n"
#define SAFE_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789-"

enum { HASH_DIGITS = 16, LONGEST_NAME = 48, LARGEST_FILE_BYTES = 1 << 30 };

void folder_add(Folder *folder, Text *contents, const char *path_format, ...) {
    Text path = {0};
    va_list arguments;
    va_start(arguments, path_format);
    text_vaddf(&path, path_format, arguments);
    va_end(arguments);
    ARRAY_PUSH(folder->files, (FolderFile){text_release(&path), .contents = *contents});
    *contents = (Text){0};
}

void folder_add_writer(Folder *folder, FileWriter *write, const void *context, const char *path) {
    ARRAY_PUSH(folder->files,
               (FolderFile){string_format("%s", path), .write = write, .context = context});
}

void folder_free(Folder *folder) {
    for (size_t i = 0; i < folder->files.count; i++) {
        free(folder->files.items[i].path);
        text_free(&folder->files.items[i].contents);
    }
    ARRAY_FREE(folder->files);
}

const char *safe_file_name(Arena *arena, const char *text) {
    char name[LONGEST_NAME + 1];
    size_t length = 0;
    for (const char *at = text; *at && length < LONGEST_NAME; at++) {
        char letter = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
        if (letter != '-' && strchr(SAFE_CHARACTERS, letter)) {
            name[length++] = letter;
        } else if (length > 0 && name[length - 1] != '-') {
            name[length++] = '-';
        }
    }
    length -= length > 0 && name[length - 1] == '-';
    name[length] = '\0';
    if (length > 0 && strcmp(name, text) == 0) {
        return arena_string(arena, name);
    }
    return arena_format(arena, "%s-%08" PRIx32, length ? name : "x",
                        (uint32_t)hash_bytes(text, strlen(text)));
}

/* A rename, or with no `from` a directory that was made. */
typedef struct {
    const char *from, *to;
} JournalEntry;

typedef struct {
    Arena arena;
    const char *directory, *staging, *list;
    StringMap listed; /* the lines of the previous list */
    ARRAY(const char *) listed_paths;
    const char **lines; /* of the new list */
    ARRAY(JournalEntry) journal;
    Text notices;
    Error *error;
} Export;

static const char *in_directory(Export *export, const char *path) {
    return arena_format(&export->arena, "%s/%s", export->directory, path);
}

/* The list's line for the file that is now at `full`, or "" if that is no readable file. */
static const char *list_line(Export *export, const char *path, const char *full) {
    struct stat status;
    FILE *file = lstat(full, &status) == 0 && S_ISREG(status.st_mode) ? fopen(full, "rb") : NULL;
    if (!file) {
        return "";
    }
    char piece[1 << 14];
    uint64_t hash = HASH_START;
    while (!feof(file) && !ferror(file)) {
        hash = hash_add(hash, piece, fread(piece, 1, sizeof piece, file));
    }
    bool failed = ferror(file);
    fclose(file);
    return failed ? "" : arena_format(&export->arena, "%016" PRIx64 " %s", hash_mix(hash), path);
}

static bool refuse(Export *export, const char *path, const char *action) {
    return error_at(export->error, ERROR_SYSTEM, path, 0, 0, "cannot %s: %s", action,
                    strerror(errno));
}

static bool make_directory(Export *export, const char *path) {
    struct stat status;
    if (stat(path, &status) == 0) {
        return S_ISDIR(status.st_mode) ||
               error_at(export->error, ERROR_INPUT, path, 0, 0,
                        "a directory is needed here, but this is a file");
    }
    if (mkdir(path, 0777) != 0) {
        return refuse(export, path, "create the directory");
    }
    ARRAY_PUSH(export->journal, (JournalEntry){.to = path});
    return true;
}

static bool make_parents(Export *export, const char *path) {
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        if (!make_directory(export, arena_substring(&export->arena, path, slash - path))) {
            return false;
        }
    }
    return true;
}

static bool move(Export *export, const char *from, const char *to, const char *named) {
    if (rename(from, to) != 0) {
        return refuse(export, named, "replace the file");
    }
    ARRAY_PUSH(export->journal, (JournalEntry){from, to});
    return true;
}

static bool discard(Export *export, const char *path) {
    const char *bin =
        arena_format(&export->arena, "%s/old-%zu", export->staging, export->journal.count);
    return move(export, path, bin, path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_staging(const Export *export) {
    nftw(export->staging, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void read_list(Export *export) {
    Text list = {0};
    struct stat status;
    const char *path = in_directory(export, export->list);
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !file_read(path, LARGEST_FILE_BYTES, &list, NULL)) {
        text_free(&list);
        return;
    }
    char *rest = arena_string(&export->arena, text_string(&list));
    for (char *line; (line = strtok_r(rest, "\n", &rest));) {
        if (strspn(line, "0123456789abcdef") == HASH_DIGITS && line[HASH_DIGITS] == ' ' &&
            !strstr(line, "..")) {
            string_map_put(&export->listed, line, 0);
            ARRAY_PUSH(export->listed_paths, line + HASH_DIGITS + 1);
        }
    }
    text_free(&list);
}

/* Whether nothing is lost if the file goes: the last export wrote it, or its successor, whose line
 * is given, is the same. */
static bool is_expendable(Export *export, const char *path, const char *successor) {
    const char *line = list_line(export, path, in_directory(export, path));
    return *line && (string_map_get(&export->listed, line, NULL) || strcmp(line, successor) == 0);
}

static bool keep_under_another_name(Export *export, const char *path) {
    struct stat status;
    const char *kept;
    int number = 1;
    do {
        kept = arena_format(&export->arena, "%s.~%d~", path, number++);
    } while (lstat(kept, &status) == 0);
    text_addf(&export->notices, "%s was not as Subtower left it, and is kept as %s\n", path, kept);
    return move(export, path, kept, path);
}

static const char *staged_path(Export *export, size_t index) {
    return arena_format(&export->arena, "%s/new-%zu", export->staging, index);
}

static bool install(Export *export, size_t index, const char *path, bool expendable) {
    const char *full = in_directory(export, path);
    struct stat status;
    if (!make_parents(export, full)) {
        return false;
    }
    if (lstat(full, &status) == 0) {
        if (S_ISDIR(status.st_mode)) {
            return error_at(export->error, ERROR_INPUT, full, 0, 0,
                            "a file belongs here, but this is a directory");
        }
        if (!(expendable ? discard(export, full) : keep_under_another_name(export, full))) {
            return false;
        }
    }
    return move(export, staged_path(export, index), full, full);
}

static bool stage_file(Export *export, size_t index, const FolderFile *file) {
    OutputFile output = {0};
    bool opened = output_file_open(&output, staged_path(export, index), export->error);
    if (opened && file->write) {
        file->write(file->context, output.stream);
    } else if (opened) {
        fwrite(text_string(&file->contents), 1, file->contents.length, output.stream);
    }
    return output_file_close(&output, opened, export->error) ||
           (export->error && error_at(export->error, ERROR_SYSTEM, in_directory(export, file->path),
                                      0, 0, "%s", export->error->message));
}

/* The new list is staged after the files. */
static bool stage(Export *export, const Folder *folder) {
    remove_staging(export);
    if (mkdir(export->staging, 0700) != 0) {
        return refuse(export, export->directory, "write in the directory");
    }
    FolderFile list = {.path = arena_string(&export->arena, export->list)};
    text_add(&list.contents, LIST_HEADER);
    export->lines = ARENA_ARRAY(&export->arena, const char *, folder->files.count);
    bool ok = true;
    for (size_t i = 0; ok && i < folder->files.count; i++) {
        ok = stage_file(export, i, &folder->files.items[i]);
        export->lines[i] = list_line(export, folder->files.items[i].path, staged_path(export, i));
        text_addf(&list.contents, "%s\n", export->lines[i]);
    }
    ok = ok && stage_file(export, folder->files.count, &list);
    text_free(&list.contents);
    return ok;
}

static bool swap_in(Export *export, const Folder *folder) {
    for (size_t i = 0; i < export->listed_paths.count; i++) {
        const char *path = export->listed_paths.items[i];
        if (is_expendable(export, path, "") && !discard(export, in_directory(export, path))) {
            return false;
        }
    }
    for (size_t i = 0; i < folder->files.count; i++) {
        const FolderFile *file = &folder->files.items[i];
        if (!install(export, i, file->path, is_expendable(export, file->path, export->lines[i]))) {
            return false;
        }
    }
    return install(export, folder->files.count, export->list, true);
}

/* Undoes the journal's steps down to `keep` of them. */
static void undo(Export *export, size_t keep) {
    while (export->journal.count > keep) {
        JournalEntry step = ARRAY_POP(export->journal);
        if (step.from) {
            rename(step.to, step.from);
        } else {
            rmdir(step.to);
        }
    }
}

static bool commit(Export *export, const Folder *folder) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    size_t steps_before = export->journal.count;
    read_list(export);
    bool ok = stage(export, folder) && swap_in(export, folder);
    if (!ok) {
        undo(export, steps_before);
    }
    remove_staging(export);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return ok;
}

bool folder_write(const Folder *folder, const char *directory, const char *kind, Text *notices,
                  Error *error) {
    if (!*directory || strcmp(directory, "-") == 0) {
        return error_set(error, ERROR_USAGE, "the output is a directory of files: give its name");
    }
    Export export = {.directory = directory, .error = error};
    export.staging = in_directory(&export, ".subtower-staging");
    export.list = arena_format(&export.arena, ".subtower-%s", kind);
    bool ok = make_parents(&export, export.staging);
    if (ok) {
        /* Two exports to one place take turns, where the file system has locks. */
        int lock = open(directory, O_RDONLY);
        flock(lock, LOCK_EX);
        ok = commit(&export, folder);
        close(lock);
    }
    if (!ok) {
        undo(&export, 0);
    } else if (notices) {
        text_add(notices, text_string(&export.notices));
    }
    text_free(&export.notices);
    ARRAY_FREE(export.journal);
    ARRAY_FREE(export.listed_paths);
    string_map_free(&export.listed);
    arena_free(&export.arena);
    return ok;
}
