/* Sourcing and saving files. The current folder is the interpreter's own, never the process's. */
#include "base/file.h"
#include "engine/commands/session.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

const char *folder_of(const char *path, Arena *arena) {
    const char *slash = strrchr(path, '/');
    return arena_substring(arena, path, slash ? (size_t)(slash - path) + (slash == path) : 0);
}

/* Drops the last step for a "..", unless it is a link on disk, whose parent lies elsewhere. */
static bool step_back(const Interpreter *interpreter, Text *path) {
    const char *slash = strrchr(text_string(path), '/');
    const char *last = slash ? slash + 1 : text_string(path);
    struct stat status;
    if (!*last || !strcmp(last, "..") ||
        (!interpreter->host.reader && lstat(path->bytes, &status) == 0 &&
         S_ISLNK(status.st_mode))) {
        return false;
    }
    text_truncate(path, slash ? (size_t)(slash - path->bytes) + (slash == path->bytes) : 0);
    return true;
}

const char *resolve_path(const Interpreter *interpreter, const char *path, Arena *arena) {
    Text joined = {0};
    const char *steps = path[0] == '/' || !interpreter->folder[0]
                            ? path
                            : arena_format(arena, "%s/%s", interpreter->folder, path);
    text_add(&joined, steps[0] == '/' ? "/" : "");
    for (; *(steps += strspn(steps, "/")); steps += strcspn(steps, "/")) {
        size_t length = strcspn(steps, "/");
        bool dots = length <= 2 && strspn(steps, ".") == length;
        if (!dots || (length == 2 && !step_back(interpreter, &joined))) {
            text_add(&joined, joined.length && joined.bytes[joined.length - 1] != '/' ? "/" : "");
            text_add_bytes(&joined, steps, length);
        }
    }
    const char *resolved = arena_string(arena, strcmp(joined.bytes, "-") ? joined.bytes : "./-");
    text_free(&joined);
    return resolved;
}

bool source_file(Interpreter *interpreter, const char *path, Error *error) {
    const SourceReader *reader = interpreter->host.reader;
    Text text = {0};
    bool read = reader ? reader->read(reader->context, path, &text, error)
                       : file_read_text(path, MAX_SOURCE_BYTES, &text, error);
    bool done = read && source_text(interpreter, strcmp(path, "-") ? path : "<stdin>",
                                    text_string(&text), text.length, error);
    text_free(&text);
    return done;
}

static bool run_source(Request *request) {
    Interpreter *interpreter = request->interpreter;
    const Word *word = &request->operands.items[0];
    size_t added = interpreter->rules_added;
    size_t excised = interpreter->rules_excised;
    if (!source_file(interpreter, resolve_path(interpreter, word->text, request->arena),
                     request->error)) {
        return error_locate(request->error, request->file, word->line, word->column);
    }
    added = interpreter->rules_added - added;
    excised = interpreter->rules_excised - excised;
    if (!request_switch(request, 'd')) {
        confirm(interpreter, "Total: %zu production%s sourced.%s", added, plural_ending(added),
                excised ? arena_format(request->arena, " %zu replaced.", excised) : "");
    }
    return true;
}

static const char *on_disk(const char *folder) {
    return folder[0] ? folder : ".";
}

static bool run_cd(Request *request) {
    Interpreter *interpreter = request->interpreter;
    const Word *word = request_operand(request, 0);
    const char *folder = word ? resolve_path(interpreter, word->text, &interpreter->arena) : "";
    struct stat status;
    if (word && !interpreter->host.reader &&
        (stat(on_disk(folder), &status) != 0 || !S_ISDIR(status.st_mode))) {
        return request_fail(request, word, "there is no folder %s", folder);
    }
    interpreter->folder = folder;
    return true;
}

static bool run_pushd(Request *request) {
    ARRAY_PUSH(request->interpreter->folder_stack, request->interpreter->folder);
    return run_cd(request);
}

static bool run_popd(Request *request) {
    Interpreter *interpreter = request->interpreter;
    if (interpreter->folder_stack.count == 0) {
        return request_fail(request, NULL, "there is no pushd for this popd");
    }
    interpreter->folder = ARRAY_POP(interpreter->folder_stack);
    return true;
}

static void say_folder(Interpreter *interpreter, const char *folder) {
    char *absolute = realpath(on_disk(folder), NULL);
    say(interpreter, "%s", absolute ? absolute : on_disk(folder));
    free(absolute);
}

static bool run_pwd(Request *request) {
    say_folder(request->interpreter, request->interpreter->folder);
    return true;
}

static bool run_dirs(Request *request) {
    run_pwd(request);
    for (size_t i = request->interpreter->folder_stack.count; i > 0; i--) {
        say_folder(request->interpreter, request->interpreter->folder_stack.items[i - 1]);
    }
    return true;
}

static bool run_ls(Request *request) {
    struct dirent **entries = NULL;
    const char *folder = on_disk(request->interpreter->folder);
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) {
        return request_fail(request, NULL, "cannot list %s: %s", folder, strerror(errno));
    }
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.') {
            say(request->interpreter, "%s", entries[i]->d_name);
        }
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}

static bool same_file(const char *path, const char *other) {
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Whether writing the file would destroy rules that a person wrote. */
static bool holds_written_rules(const Interpreter *interpreter, const char *path) {
    const Agent *agent = interpreter->agent;
    const char *checked = "";
    for (RuleId rule = 0; (rule = agent_next_rule(agent, rule));) {
        RuleInfo info = agent_rule(agent, rule);
        if (info.kind != RULE_CHUNK && info.file && strcmp(info.file, checked) != 0) {
            checked = info.file;
            if (same_file(path, checked)) {
                return true;
            }
        }
    }
    return false;
}

const char *request_output_path(const Request *request, const Word *word, bool replaces) {
    const Interpreter *interpreter = request->interpreter;
    const char *path = resolve_path(interpreter, word->text, request->arena);
    if (interpreter->host.writes_no_files) {
        request_fail(request, word, "no file may be written here");
        return NULL;
    }
    if (replaces && strcmp(request->verb->name, "save agent") != 0 &&
        holds_written_rules(interpreter, path)) {
        request_fail(request, word, "%s holds the agent's own rules; choose another name", path);
        return NULL;
    }
    return path;
}

bool save_text(const Request *request, Text *text) {
    const Word *word = &request->operands.items[0];
    const char *path = request_output_path(request, word, true);
    Error error;
    bool saved = path && (file_write(path, text_string(text), text->length, &error) ||
                          request_fail(request, word, "%s", error.message));
    text_free(text);
    return saved;
}

/* Writes the text, which it frees, and then the rules. */
static bool save_rules(const Request *request, Text *text, unsigned kinds) {
    const Word *word = &request->operands.items[0];
    RuleList rules = rules_of_kinds(request->agent, kinds);
    for (size_t i = 0; i < rules.count; i++) {
        text_add(text, text->length ? "\n" : "");
        add_rule_text(text, request->agent, rules.items[i], LAYOUT_GROUPED);
    }
    bool saved = save_text(request, text);
    if (saved) {
        confirm(request->interpreter, "%zu rule%s saved to %s.", rules.count,
                plural_ending(rules.count), word->text);
    }
    ARRAY_FREE(rules);
    return saved;
}

static bool run_save_chunks(Request *request) {
    Text text = {0};
    return save_rules(request, &text, KIND_BIT(RULE_CHUNK));
}

static bool run_save_agent(Request *request) {
    Text text = {0};
    text_addf(&text, "chunk %s\n", learning_mode_name(agent_settings(request->agent)->learning));
    write_settings(request, &text);
    write_decide_settings(request, &text);
    write_module_settings(request, &text);
    write_stored_objects(request->agent, 0, &text);
    write_declarations(request->interpreter, "", &text);
    return save_rules(request, &text, ALL_KINDS & ~KIND_BIT(RULE_JUSTIFICATION));
}

const Verb file_verbs[] = {
    {.name = "load",
     show_group_help,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "Read a file of commands; also `source FILE`"},
    {.name = "load file",
     run_source,
     EFFECT_DEFINES,
     1,
     1,
     "FILE",
     "Carry out the commands in a file",
     "a:all d:disable v:verbose"},
    {.name = "save",
     show_group_help,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "Write the chunks or all rules to a file"},
    {.name = "save chunks",
     run_save_chunks,
     EFFECT_ACTS,
     1,
     1,
     "FILE",
     "Write the chunks as a rule file"},
    {.name = "save agent",
     run_save_agent,
     EFFECT_ACTS,
     1,
     1,
     "FILE",
     "Write the settings and all rules as a rule file"},
    {.name = "cd",
     run_cd,
     EFFECT_DEFINES,
     0,
     1,
     "[FOLDER]",
     "Change the folder in which files are named"},
    {.name = "pushd",
     run_pushd,
     EFFECT_DEFINES,
     1,
     1,
     "FOLDER",
     "Change folder, remembering this one"},
    {.name = "popd",
     run_popd,
     EFFECT_DEFINES,
     0,
     0,
     "",
     "Return to the folder before the last pushd"},
    {.name = "pwd", run_pwd, EFFECT_SHOWS, 0, 0, "", "Show the current folder"},
    {.name = "dirs", run_dirs, EFFECT_SHOWS, 0, 0, "", "Show the remembered folders"},
    {.name = "ls", run_ls, EFFECT_SHOWS, 0, 0, "", "List the current folder"},
    {0},
};
