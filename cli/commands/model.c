#include "models/model.h"
#include "analysis/estimate/training.h"
#include "analysis/fit/shell_word.h"
#include "analysis/fit/store.h"
#include "base/suggest.h"
#include "cli/command.h"
#include "protocols/words.h"
#include "report/document/folder.h"
#include "report/document/table.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>

static bool list_models(Error *error) {
    ModelNames names = model_bundled_names();
    Table *table = table_new_glossary(15);
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        Model *model = model_open(names.items[i], error);
        ok = model;
        if (ok) {
            table_define(table, names.items[i], model_info(model)->title);
        }
        model_close(model);
    }
    table_write_plain(table, stdout);
    table_free(table);
    model_names_free(&names);
    return ok;
}

static void add_paragraph(Text *out, const char *text) {
    if (*text) {
        words_add_printable(out, text);
        text_add(out, "\n\n");
    }
}

static void add_parameter(Text *out, const Parameter *parameter) {
    text_addf(out, "  %s = ", parameter->name);
    parameter_print_value(parameter, parameter->initial, out);
    text_add(out, " (");
    parameter_print_range(parameter, out);
    text_add(out, *parameter->description ? ")\n      " : ")");
    words_add_printable(out, parameter->description);
    text_add_char(out, '\n');
}

static void show_model(const ModelInfo *info) {
    Text out = {0};
    text_addf(&out, "%s: ", info->name);
    add_paragraph(&out, info->title);
    add_paragraph(&out, info->description);
    add_paragraph(&out, info->citation);
    text_add(&out, info->parameters.count ? "Parameters:\n" : "It has no parameters.\n");
    for (int i = 0; i < info->parameters.count; i++) {
        add_parameter(&out, &info->parameters.items[i]);
    }
    text_addf(&out, "\nA move may take %d cycles at most.\n\nFiles:", info->cycle_cap);
    for (int i = 0; i < info->source_count; i++) {
        text_add(&out, "\n  ");
        words_add_printable(&out, info->sources[i].name);
    }
    puts(text_string(&out));
    fputs(info->warnings, stderr);
    text_free(&out);
}

static bool has_files(const char *directory) {
    DIR *folder = opendir(directory);
    int entries = 0;
    while (folder && readdir(folder)) {
        entries++;
    }
    if (folder) {
        closedir(folder);
    }
    return entries > 2;
}

static void add_renamed_manifest(const ModelInfo *info, const char *name, Text *out) {
    const char *text = info->sources[0].text;
    char *quoted = string_format("\"%s\"", info->name);
    const char *place = strstr(text, quoted);
    text_addf(out, "%.*s\"%s\"", (int)(place - text), text, name);
    const char *rest = place + strlen(quoted);
    const char *calibration = strstr(rest, CITATION_OF_CALIBRATION);
    if (calibration) {
        text_add_bytes(out, rest, (size_t)(calibration - rest));
        rest = strchr(calibration, '"');
    }
    text_add(out, rest);
    free(quoted);
}

static void tell_of_copy(const ModelInfo *info, const char *name, const char *directory) {
    Text word = {0};
    shell_add_word(&word, directory);
    fprintf(stderr, "Copied %s as the model %s. Edit its files, then try:\n  subtower run %s%s\n",
            info->name, name, model_is_bundled(directory) ? "./" : "", word.bytes);
    text_free(&word);
}

static bool require_empty(const char *directory, Error *error) {
    return !has_files(directory) ||
           error_set(error, ERROR_INPUT, "%s already holds files; name a new or empty folder",
                     directory);
}

static bool copy_fitted(const char *database, const char *label, const char *directory,
                        Error *error) {
    Store *store = require_empty(directory, error) ? store_open(database, STORE_READ, error) : NULL;
    Arena arena = {0};
    size_t count = 0;
    const ModelSource *files = store ? fit_load_files(store, label, &arena, &count, error) : NULL;
    bool copied =
        files &&
        (count > 0 || error_at(error, ERROR_INPUT, database, 0, 0,
                               "no rules are stored for a fit '%s'; 'subtower list' shows the fits",
                               words_excerpt(label).text));
    const char **paths = copied ? model_source_paths(files, count, &arena) : NULL;
    Folder folder = {0};
    for (size_t i = 0; copied && i < count; i++) {
        Text contents = {0};
        if (paths[i]) {
            text_add_bytes(&contents, files[i].text, files[i].length);
            folder_add(&folder, &contents, "%s", paths[i]);
        }
    }
    copied = copied && folder_write(&folder, directory, "model", NULL, error);
    if (copied) {
        fprintf(stderr, "Copied the files as they were fitted. The manifest is %s/%s\n", directory,
                paths[0]);
    }
    folder_free(&folder);
    arena_free(&arena);
    store_close(store);
    return copied;
}

static bool copy_model(const ModelInfo *info, const char *directory, Error *error) {
    if (!require_empty(directory, error)) {
        return false;
    }
    char *name = model_name_for_folder(directory, info->name);
    Folder folder = {0};
    Text contents = {0};
    add_renamed_manifest(info, name, &contents);
    folder_add(&folder, &contents, FOLDER_MANIFEST);
    for (int i = 1; i < info->source_count; i++) {
        text_add_bytes(&contents, info->sources[i].text, info->sources[i].length);
        folder_add(&folder, &contents, "%s", info->sources[i].name);
    }
    bool copied = folder_write(&folder, directory, "model", NULL, error);
    if (copied) {
        tell_of_copy(info, name, directory);
    }
    folder_free(&folder);
    free(name);
    return copied;
}

static bool show_or_copy(const char *reference, const char *directory, Error *error) {
    Model *model = model_open(reference, error);
    bool ok = model;
    if (ok && !directory) {
        show_model(model_info(model));
    } else if (ok && !model_is_bundled(reference)) {
        ok = error_set(error, ERROR_USAGE, "%s is no bundled model; copy its folder as any other",
                       reference);
    } else if (ok) {
        ok = copy_model(model_info(model), directory, error);
    }
    model_close(model);
    return ok;
}

static int reject_action(const Call *call, const char *typed) {
    Suggestion suggestion = {.typed = typed};
    suggestion_offer(&suggestion, "list");
    suggestion_offer(&suggestion, "show");
    suggestion_offer(&suggestion, "copy");
    return suggestion.best && strcmp(suggestion.best, typed) != 0
               ? call_misused(call, "no action '%s'; did you mean '%s'?", typed, suggestion.best)
               : call_misused(call, "say list, show MODEL or copy MODEL FOLDER");
}

static int run(Call *call) {
    const char *database = NULL;
    const Option table[] = {
        {"db", OPTION_STRING, &database, "DB", "copy the files of a fit, given by its label",
         false},
        {0},
    };
    if (!call_parse(call, table, 0, 3)) {
        return call->status;
    }
    const char **words = call->operands.items;
    size_t count = call->operands.count;
    Error error;
    bool done = false;
    if (database) {
        if (count != 3 || strcmp(words[0], "copy") != 0) {
            return call_misused(call, "--db goes with copy LABEL FOLDER");
        }
        done = copy_fitted(database, words[1], words[2], &error);
    } else if (count == 0 || (count == 1 && strcmp(words[0], "list") == 0)) {
        done = list_models(&error);
    } else if (count == 2 && strcmp(words[0], "show") == 0) {
        done = show_or_copy(words[1], NULL, &error);
    } else if (count == 3 && strcmp(words[0], "copy") == 0) {
        done = show_or_copy(words[1], words[2], &error);
    } else {
        return reject_action(call, words[0]);
    }
    return done ? STATUS_OK : command_fail(&error);
}

const Command model_command = {
    .name = "model",
    .group = GROUP_MODELS,
    .summary = "List the models, show one's parameters, or copy one for editing",
    .usage = "list | show MODEL | copy MODEL FOLDER [--db DB]",
    .details =
        "A copy is an ordinary manifest, " FOLDER_MANIFEST ", with its rule files. Give its\n"
        "folder wherever a model is asked for. 'show' also checks a model of your own.",
    .example = "subtower model show ruiz-newell\n"
               "subtower model copy ruiz-newell mine",
    .run = run,
};
