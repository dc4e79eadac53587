/* What only all the files of an import can show: one study's pegs, one person's several sessions,
 * two names for one person, and a flag that no trial had use for. */
#include "protocols/boards/piles.h"
#include "protocols/import/paths.h"
#include "protocols/import/session.h"
#include "protocols/store/sql.h"
#include "protocols/words.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

/* ---- Pegs ---- */

static void restate(const Task *from, const Task *to, State *state) {
    Text text = {0};
    task_print_state(from, state, &text);
    task_parse_state(to, text_string(&text), state, NULL);
    text_free(&text);
}

/* The task has room for every board of the file, so its moves stay legal. */
static void give_task(ImportedFile *file, const Task *task) {
    for (size_t p = 0; p < file->protocols.count; p++) {
        Protocol *protocol = &file->protocols.items[p];
        for (Trial *trial = protocol->trials.items;
             trial < protocol->trials.items + protocol->trials.count; trial++) {
            restate(trial->task, task, &trial->start);
            restate(trial->task, task, &trial->goal);
            restate(trial->task, task, &trial->end);
            trial->task = task;
        }
    }
}

/* Someone who stopped early has shown less of the pegs than the others, but had the same. */
static void settle_pegs(Import *import) {
    ImportSettings *settings = &import->settings;
    PegEvidence studies[MOST_PILES + 1] = {0};
    for (size_t f = 0; f < import->files.count; f++) {
        const PegEvidence *pegs = &import->files.items[f].pegs;
        peg_evidence_merge(&studies[pegs->peg_count], pegs);
    }
    for (size_t f = 0; f < import->files.count; f++) {
        ImportedFile *file = &import->files.items[f];
        const char *spec = file->pegs.peg_count
                               ? peg_evidence_task(&studies[file->pegs.peg_count], &settings->arena)
                               : NULL;
        const Task *task = spec ? task_cache_open(&settings->tasks, spec, NULL) : NULL;
        if (task) {
            give_task(file, task);
            findings_add(&import->findings, false, file->path, 0,
                         "the log does not say how many balls each peg holds; %s fits the boards "
                         "of all the files. If "
                         "that is wrong, give --task london:capacities=A-B-C",
                         spec);
        }
    }
}

static bool note_other_pegs(Import *import, Store *store, Error *error) {
    const ImportedFile *file = import->files.items;
    while (
        file < import->files.items + import->files.count &&
        !(file->pegs.peg_count && file->protocols.count && file->protocols.items[0].trials.count)) {
        file++;
    }
    if (!store || file == import->files.items + import->files.count) {
        return true;
    }
    const char *spec = task_info(file->protocols.items[0].trials.items[0].task)->spec;
    Query query =
        sql_query(store, "SELECT task FROM trial WHERE task LIKE 'london%' AND task != ? LIMIT 1",
                  SQL_ARGS(sql_text(spec)));
    if (query_next(&query)) {
        findings_add(&import->findings, false, store_path(store), 0,
                     "stored trials have the task %s, and these were taken for %s; if they are one "
                     "study, import all its files together with --replace, or give --task",
                     query_text(&query, 0), spec);
    }
    return query_finish(&query, error);
}

/* ---- Sessions ---- */

typedef struct {
    const ImportedFile *file;
    Protocol *protocol;
    double rank;
} Sitting;

static int compare_sittings(const void *left, const void *right) {
    const Sitting *first = left;
    const Sitting *second = right;
    int order = strcmp(first->protocol->subject, second->protocol->subject);
    order = order ? order : (first->rank > second->rank) - (first->rank < second->rank);
    return order ? order : (first->file > second->file) - (first->file < second->file);
}

/* A file that is only a copy of the one before it is no new session. */
static void number_on(Import *import, const Sitting *before, const Sitting *sitting) {
    Protocol *protocol = sitting->protocol;
    int64_t shift =
        (int64_t)ARRAY_LAST(before->protocol->trials).number + 1 - protocol->trials.items[0].number;
    if (before->rank == 0 || before->rank == sitting->rank || shift <= 0 ||
        shift + ARRAY_LAST(protocol->trials).number > INT_MAX ||
        strcmp(before->file->sha256.hex, sitting->file->sha256.hex) == 0) {
        return;
    }
    for (size_t t = 0; t < protocol->trials.count; t++) {
        protocol->trials.items[t].number += (int)shift;
    }
    findings_add(&import->findings, false, sitting->file->path, 0,
                 "by its path this is a later session or run, so its trials were numbered on from "
                 "the one before");
}

/* Two people's files may have one name, and two names may be one person's sessions. */
static void check_namesakes(Import *import, const Sitting *before, const Sitting *sitting) {
    const ImportedFile *file = sitting->file;
    if (file->subject_of_path && before->file->subject_of_path &&
        !import->settings.options.subject_from &&
        strstr(strrchr(file->path, '/') ? strrchr(file->path, '/') : file->path,
               file->subject_of_path) &&
        path_folders_differ(before->file->path, file->path, &import->settings.arena)) {
        findings_add(
            &import->findings, true, file->path, 0,
            "%s has the same name, and neither names its subject; if each folder is a person, "
            "give --subject-from folder, and if both are '%s', --subject-from file",
            before->file->path, words_excerpt(file->subject_of_path).text);
    }
}

static void settle_sessions(Import *import) {
    ARRAY(Sitting) sittings = {0};
    for (size_t f = 0; f < import->files.count; f++) {
        const ImportedFile *file = &import->files.items[f];
        for (size_t p = 0; p < file->protocols.count; p++) {
            if (file->protocols.items[p].trials.count > 0) {
                ARRAY_PUSH(sittings, (Sitting){file, &file->protocols.items[p],
                                               path_session_rank(file->path)});
            }
        }
    }
    if (sittings.count > 1) {
        qsort(sittings.items, sittings.count, sizeof(Sitting), compare_sittings);
    }
    for (const Sitting *sitting = sittings.items;
         sitting && ++sitting < sittings.items + sittings.count;) {
        if (strcmp(sitting[-1].protocol->subject, sitting->protocol->subject) == 0) {
            check_namesakes(import, sitting - 1, sitting);
            number_on(import, sitting - 1, sitting);
        }
    }
    ARRAY_FREE(sittings);
}

/* ---- Names ---- */

/* What is left of a name after a spreadsheet or a hasty typist: "P-007" and "p7" give "p7", and
 * "1.0" gives "1". */
static Key likeness_of(const char *name) {
    size_t length = strlen(name);
    Key key = words_key(name);
    size_t end = strlen(key.text) - (length > 2 && strcmp(name + length - 2, ".0") == 0);
    size_t kept = 0;
    for (size_t i = 0; i < end; i++) {
        bool leads = key.text[i] == '0' && i + 1 < end && isdigit((unsigned char)key.text[i + 1]) &&
                     (kept == 0 || !isdigit((unsigned char)key.text[kept - 1]));
        key.text[kept] = key.text[i];
        kept += !leads;
    }
    key.text[kept] = '\0';
    return key;
}

typedef struct {
    StringMap by_likeness;
    ARRAY(const char *) names;
} Register;

/* Returns an earlier name that is like this one but not the same, or null. */
static const char *enrol(Register *known, const char *name) {
    Key key = likeness_of(name);
    size_t index = 0;
    if (*key.text && string_map_get(&known->by_likeness, key.text, &index) &&
        index < known->names.count) {
        return strcmp(known->names.items[index], name) != 0 ? known->names.items[index] : NULL;
    }
    string_map_put(&known->by_likeness, key.text, known->names.count);
    ARRAY_PUSH(known->names, name);
    return NULL;
}

static bool note_twins(Import *import, Store *store, Error *error) {
    SubjectList stored = {0};
    Register known = {0};
    bool listed = !store || store_list_subjects(store, NULL, &stored, error);
    for (size_t i = 0; listed && i < stored.count; i++) {
        enrol(&known, stored.items[i].name);
    }
    for (size_t f = 0; f < import->files.count; f++) {
        const ImportedFile *file = &import->files.items[f];
        for (size_t p = 0; p < file->protocols.count; p++) {
            const char *name = file->protocols.items[p].subject;
            const char *twin = enrol(&known, name);
            if (twin) {
                findings_add(&import->findings, false, file->path, 0,
                             "'%s' and '%s' were kept as two subjects", words_excerpt(twin).text,
                             words_excerpt(name).text);
            }
        }
    }
    string_map_free(&known.by_likeness);
    ARRAY_FREE(known.names);
    subject_list_free(&stored);
    return listed;
}

/* ---- All of it ---- */

static void check_flag(Import *import, const FlagUse *use, const char *name) {
    if (use->overruled_in && !use->is_used) {
        findings_add(
            &import->findings, true, use->overruled_in, use->line,
            "every trial has a %s of its own, and this one's is not that of --%s; leave the "
            "flag out, or set the file's column aside with --map %s=",
            name, name, name);
    }
}

void import_settle(Import *import) {
    if (import->is_settled || import->findings.problem_count > 0) {
        return;
    }
    import->is_settled = true;
    settle_pegs(import);
    settle_sessions(import);
    speech_place_in_files(import);
    check_flag(import, &import->settings.start_use, "start");
    check_flag(import, &import->settings.goal_use, "goal");
}

bool import_note_mismatches(Import *import, Store *store, Error *error) {
    return note_twins(import, store, error) && note_other_pegs(import, store, error);
}
