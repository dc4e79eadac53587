/* Reads commands from files, the prompt and (cmd ...) actions, and reports what goes wrong. */
#include "engine/commands/session.h"
#include "engine/syntax/excerpt.h"

enum { MOST_REPORTS_OF_ONE_PLACE = 3 };

/* Everything typed is kept as one file of this name, so that later messages can quote it. */
static const char typed_file[] = "<typed>";

static Text *text_of_file(Interpreter *interpreter, const char *path) {
    size_t index = interpreter->file_texts.count;
    if (!string_map_get(&interpreter->file_indices, path, &index)) {
        string_map_put(&interpreter->file_indices, path, index);
        ARRAY_PUSH(interpreter->file_texts, (Text){0});
    }
    return &interpreter->file_texts.items[index];
}

void interpreter_remember_file(Interpreter *interpreter, const char *path, const char *text,
                               size_t length) {
    Text *kept = text_of_file(interpreter, path);
    text_truncate(kept, 0);
    text_add_bytes(kept, text, length);
}

void report(Interpreter *interpreter, Severity severity, const Error *error) {
    interpreter->error_count += severity == SEVERITY_ERROR;
    if (!interpreter->host.report ||
        (severity == SEVERITY_WARNING && (!interpreter->settings.warnings ||
                                          interpreter->warning_count++ >= MAX_REPORTED_ERRORS))) {
        return;
    }
    if (interpreter->typed) {
        finish_line(interpreter);
    }
    Text excerpt = {0};
    size_t index = 0;
    if (string_map_get(&interpreter->file_indices, error->file, &index)) {
        const Text *source = &interpreter->file_texts.items[index];
        excerpt_add(&excerpt, text_string(source), source->length, error->line, error->column);
    }
    interpreter->host.report(interpreter->host.context, severity, error, text_string(&excerpt));
    text_free(&excerpt);
}

static void note(Interpreter *interpreter, const char *message) {
    Error error;
    error_set(&error, ERROR_NONE, "%s", message);
    report(interpreter, SEVERITY_NOTE, &error);
}

/* Returns how often this run has already reported the place. */
static size_t count_report(Interpreter *interpreter, const Error *error) {
    char *place = string_format("%s:%d:%d:%.20s", error->file, error->line, error->column,
                                error->line > 0 ? "" : error->message);
    size_t count = 0;
    string_map_get(&interpreter->reports_at, place, &count);
    string_map_put(&interpreter->reports_at, place, count + 1);
    free(place);
    return count;
}

void report_failed_run(Interpreter *interpreter, const Error *error) {
    if (error->kind == ERROR_LIMIT || interpreter->error_count == 0 ||
        count_report(interpreter, error) == 0) {
        report(interpreter, SEVERITY_ERROR, error);
    }
}

/* A rule that fails in every cycle must not bury the trace. */
static void report_from_run(Interpreter *interpreter, Severity severity, const Error *error) {
    size_t count = count_report(interpreter, error);
    if (count < MOST_REPORTS_OF_ONE_PLACE) {
        report(interpreter, severity, error);
    } else if (severity == SEVERITY_ERROR) {
        interpreter->error_count++;
    }
    if (count == MOST_REPORTS_OF_ONE_PLACE &&
        (severity == SEVERITY_ERROR || interpreter->settings.warnings)) {
        note(interpreter, "this happens again; this run will not mention it any more");
    }
}

static void notify(void *context, const Event *event) {
    Interpreter *interpreter = context;
    if (event->kind == EVENT_WARNING || event->kind == EVENT_ERROR) {
        Severity severity = event->kind == EVENT_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING;
        (interpreter->running ? report_from_run : report)(interpreter, severity, event->error);
        return;
    }
    if (event->kind == EVENT_PHASE && event->phase == PHASE_OUTPUT) {
        reduce_exploration(interpreter);
    }
    if (event->kind == EVENT_OPERATOR_SELECTED || event->kind == EVENT_IMPASSE) {
        settle_selection(interpreter, event);
    }
    if (event->kind == EVENT_JUSTIFICATION && event->text &&
        interpreter->settings.interrupt_on_warning &&
        agent_settings(interpreter->agent)->learning != LEARN_NEVER) {
        say(interpreter, "No chunk was learned: %s", event->text);
        agent_request_stop(interpreter->agent);
    }
    trace_event(interpreter, event);
}

static bool run_action_command(void *context, const char *line, Text *out, Error *error) {
    Interpreter *interpreter = context;
    Script script = script_open(NULL, line, strlen(line));
    Arena arena = {0};
    WordList words = {0};
    Text *outer_capture = interpreter->capture;
    interpreter->capture = out;
    ScriptStatus status = script_next(&script, &arena, &words, error);
    while (status == SCRIPT_COMMAND) {
        bool done = dispatch(interpreter, NULL, words.items, words.count, &arena, error);
        status = done ? script_next(&script, &arena, &words, error) : SCRIPT_ERROR;
    }
    interpreter->capture = outer_capture;
    ARRAY_FREE(words);
    arena_free(&arena);
    return status == SCRIPT_END;
}

static void attach(Interpreter *interpreter, Agent *agent) {
    interpreter->agent = agent;
    trace_subscribe(interpreter);
    agent_add_listener(agent, &interpreter->listener);
    if (interpreter->host.interrupt) {
        agent_watch_interrupt(agent, interpreter->host.interrupt);
    }
}

Interpreter *interpreter_new(Agent *agent, const Host *host) {
    Interpreter *interpreter = NEW(Interpreter);
    interpreter->host = *host;
    interpreter->folder = "";
    interpreter->listener =
        (Listener){.context = interpreter, .notify = notify, .command = run_action_command};
    interpreter->settings = (SessionSettings){
        .timers = true,
        .output_enabled = true,
        .agent_writes = true,
        .warnings = true,
        .print_depth = 1,
        .max_gp = 20000,
        .max_nil_output_cycles = 15,
        .epsilon_reduction.factor = 1,
        .temperature_reduction.factor = 1,
    };
    trace_start(&interpreter->trace);
    attach(interpreter, agent);
    return interpreter;
}

void interpreter_set_agent(Interpreter *interpreter, Agent *agent) {
    agent_remove_listener(interpreter->agent, &interpreter->listener);
    attach(interpreter, agent);
}

void interpreter_free(Interpreter *interpreter) {
    if (!interpreter) {
        return;
    }
    output_close_log(interpreter, NULL);
    agent_remove_listener(interpreter->agent, &interpreter->listener);
    for (size_t i = 0; i < interpreter->file_texts.count; i++) {
        text_free(&interpreter->file_texts.items[i]);
    }
    ARRAY_FREE(interpreter->file_texts);
    ARRAY_FREE(interpreter->folder_stack);
    ARRAY_FREE(interpreter->open_files);
    ARRAY_FREE(interpreter->aliases);
    ARRAY_FREE(interpreter->declarations);
    ARRAY_FREE(interpreter->trace.filters);
    string_map_free(&interpreter->trace.watched_rules);
    string_map_free(&interpreter->file_indices);
    string_map_free(&interpreter->reports_at);
    string_map_free(&interpreter->declaration_indices);
    string_map_free(&interpreter->object_names);
    vocabulary_free(&interpreter->vocabulary);
    arena_free(&interpreter->arena);
    free(interpreter);
}

static bool must_stop_reading(const Interpreter *interpreter) {
    return interpreter->finished || interrupted(interpreter) ||
           interpreter->mistake_count >= MAX_REPORTED_ERRORS;
}

static void report_mistake(Interpreter *interpreter, const Error *error) {
    report(interpreter, SEVERITY_ERROR, error);
    if (++interpreter->mistake_count == MAX_REPORTED_ERRORS) {
        note(interpreter, "the limit on errors is reached; the rest is not read");
    }
}

static void run_script(Interpreter *interpreter, Script *script) {
    Arena arena = {0};
    WordList words = {0};
    while (!must_stop_reading(interpreter)) {
        Error error;
        ScriptStatus status = script_next(script, &arena, &words, &error);
        if (status == SCRIPT_END) {
            break;
        }
        if (status != SCRIPT_COMMAND ||
            !dispatch(interpreter, script->file, words.items, words.count, &arena, &error)) {
            if (words.count > 0) {
                error_locate(&error, script->file, words.items[0].line, words.items[0].column);
            }
            report_mistake(interpreter, &error);
            script_skip_rule_remains(script);
        }
        arena_reset(&arena);
    }
    ARRAY_FREE(words);
    arena_free(&arena);
}

static bool check_nesting(const Interpreter *interpreter, const char *path, Error *error) {
    size_t count = interpreter->open_files.count;
    for (size_t first = 0; first < count; first++) {
        if (strcmp(interpreter->open_files.items[first], path) == 0) {
            Text cycle = {0};
            for (size_t i = first; i < count; i++) {
                text_addf(&cycle, "%s -> ", interpreter->open_files.items[i]);
            }
            error_set(error, ERROR_INPUT, "a file sources itself: %s%s", cycle.bytes, path);
            text_free(&cycle);
            return false;
        }
    }
    return count < MAX_SOURCE_DEPTH ||
           error_set(error, ERROR_LIMIT, "files source one another deeper than the limit of %d",
                     MAX_SOURCE_DEPTH);
}

/* Returns a copy in which lines that ended with a lone carriage return end as usual, or null if
 * there is nothing to change. */
static char *with_line_feeds(const char *text, size_t length) {
    char *copy = NULL;
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\r' && (i + 1 == length || (text[i + 1] != '\n'))) {
            copy = copy ? copy : alloc_substring(text, length);
            copy[i] = '\n';
        }
    }
    return copy;
}

bool source_text(Interpreter *interpreter, const char *path, const char *text, size_t length,
                 Error *error) {
    if (!check_nesting(interpreter, path, error)) {
        return false;
    }
    if (length >= 2 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2))) {
        return error_at(error, ERROR_INPUT, path, 1, 0, "the file is in UTF-16; save it as UTF-8");
    }
    char *mended = with_line_feeds(text, length);
    text = mended ? mended : text;
    path = arena_string(&interpreter->arena, path);
    interpreter_remember_file(interpreter, path, text, length);
    const char *outer_folder = interpreter->folder;
    interpreter->folder = folder_of(path, &interpreter->arena);
    ARRAY_PUSH(interpreter->open_files, path);
    Script script = script_open(path, text, length);
    run_script(interpreter, &script);
    interpreter->open_files.count--;
    interpreter->folder = outer_folder;
    free(mended);
    return true;
}

static void begin_input(Interpreter *interpreter, bool typed) {
    interpreter->typed = typed;
    interpreter->error_count = interpreter->mistake_count = interpreter->warning_count = 0;
    interpreter->skipped_run = false;
}

static bool end_input(Interpreter *interpreter, bool read, const Error *error) {
    if (!read) {
        report_mistake(interpreter, error);
    }
    finish_line(interpreter);
    if (interpreter->skipped_run) {
        note(interpreter, interpreter->mistake_count == 1 ? "not run, because of the error above"
                                                          : "not run, because of the errors above");
    } else if (!interpreter->typed && interpreter->mistake_count == 0) {
        review_vocabulary(interpreter);
    }
    if (interpreter->warning_count > MAX_REPORTED_ERRORS) {
        note(interpreter, "there were more warnings than are shown");
    }
    if (interpreter->log && fflush(interpreter->log) != 0) {
        Error failure;
        output_close_log(interpreter, &failure);
        report(interpreter, SEVERITY_ERROR, &failure);
    }
    return interpreter->error_count == 0;
}

bool interpreter_run_file(Interpreter *interpreter, const char *path) {
    Error error;
    begin_input(interpreter, false);
    return end_input(interpreter, source_file(interpreter, path, &error), &error);
}

bool interpreter_run_text(Interpreter *interpreter, const char *path, const char *text,
                          size_t length) {
    Error error;
    begin_input(interpreter, false);
    return end_input(interpreter, source_text(interpreter, path, text, length, &error), &error);
}

bool interpreter_run_typed(Interpreter *interpreter, const char *text) {
    Script script = script_open(typed_file, text, strlen(text));
    script.cursor.line += interpreter->lines_typed;
    Text *kept = text_of_file(interpreter, typed_file);
    size_t start = kept->length;
    text_add(kept, text);
    text_add(kept, kept->length > start && kept->bytes[kept->length - 1] == '\n' ? "" : "\n");
    for (size_t i = start; i < kept->length; i++) {
        interpreter->lines_typed += kept->bytes[i] == '\n';
    }
    if (interpreter->log) {
        fprintf(interpreter->log, "> %s", kept->bytes + start);
    }
    begin_input(interpreter, true);
    run_script(interpreter, &script);
    return end_input(interpreter, true, NULL);
}

bool interpreter_wants_more(const char *text) {
    Script script = script_open(NULL, text, strlen(text));
    Arena arena = {0};
    WordList words = {0};
    ScriptStatus status = SCRIPT_COMMAND;
    while (status == SCRIPT_COMMAND || status == SCRIPT_ERROR) {
        status = script_next(&script, &arena, &words, NULL);
    }
    ARRAY_FREE(words);
    arena_free(&arena);
    return status == SCRIPT_UNFINISHED;
}

bool interpreter_finished(const Interpreter *interpreter) {
    return interpreter->finished;
}
