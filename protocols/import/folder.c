/* Finds the files of an import. A folder is read in the order of its names' bytes, so that the
 * result does not depend on the file system. */
#include "base/file.h"
#include "protocols/import/session.h"
#include "protocols/limits.h"
#include "protocols/words.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void add_file(Import *import, const char *path, bool found_in_folder) {
    Text bytes = {0};
    Error error;
    if (file_read(path, LIMIT_FILE_BYTES, &bytes, &error)) {
        import_read(import, path, text_string(&bytes), bytes.length, found_in_folder);
    } else {
        findings_add(&import->findings, true, path, 0, "%s", error.message);
    }
    text_free(&bytes);
}

/* Hidden files, the locks that office programs leave, and the litter of Mac archives. */
static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.' && strncmp(entry->d_name, "~$", 2) != 0 &&
           strcmp(entry->d_name, "__MACOSX") != 0;
}

static int compare_entries(const struct dirent **first, const struct dirent **second) {
    return strcmp((*first)->d_name, (*second)->d_name);
}

/* Spreadsheets that cannot be read are tried all the same, since they may well hold moves. */
static bool may_hold_data(const char *name) {
    const char *dot = strrchr(name, '.');
    return !dot ||
           words_include("csv tsv tab txt dat log json jsonl ndjson xlsx xlsm xls ods vtt srt",
                         dot + 1);
}

static void add_folder(Import *import, const char *path, int depth, StringMap *visited);

static void add_entry(Import *import, const char *folder, const char *name, int depth,
                      StringMap *visited) {
    char *path =
        string_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        add_folder(import, path, depth + 1, visited);
    } else if (may_hold_data(name) && (!exists || S_ISREG(status.st_mode))) {
        add_file(import, path, true);
    } else {
        findings_add(&import->findings, false, path, 0,
                     PASSED_OVER "not the name of a data file; name it to have it read");
    }
    free(path);
}

/* Links may lead to a folder twice, or round in a circle. */
static bool visit_once(const char *path, StringMap *visited) {
    struct stat status = {0};
    stat(path, &status);
    char identity[48];
    snprintf(identity, sizeof identity, "%jx:%jx", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino);
    bool is_new = !string_map_get(visited, identity, NULL);
    string_map_put(visited, identity, 0);
    return is_new;
}

static void add_folder(Import *import, const char *path, int depth, StringMap *visited) {
    if (depth > LIMIT_FOLDER_DEPTH) {
        findings_add(&import->findings, true, path, 0,
                     "folders are nested deeper than the limit of %d", LIMIT_FOLDER_DEPTH);
        return;
    }
    struct dirent **entries = NULL;
    int count =
        visit_once(path, visited) ? scandir(path, &entries, is_visible, compare_entries) : 0;
    if (count < 0) {
        findings_add(&import->findings, true, path, 0, "cannot list: %s", strerror(errno));
    }
    for (int i = 0; i < count; i++) {
        add_entry(import, path, entries[i]->d_name, depth, visited);
        free(entries[i]);
    }
    free(entries);
}

void import_add_path(Import *import, const char *path) {
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        add_file(import, path, false);
        return;
    }
    size_t earlier = import->files.count + import->findings.problem_count;
    StringMap visited = {0};
    import->folder_length = strlen(path);
    add_folder(import, path, 0, &visited);
    import->folder_length = 0;
    string_map_free(&visited);
    if (import->files.count + import->findings.problem_count == earlier) {
        findings_add(&import->findings, true, path, 0, "no file in this folder holds moves");
    }
}
