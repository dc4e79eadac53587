/* Everything printed passes through emit; `echo` and the `output` command. */
#include "base/file.h"
#include "engine/commands/session.h"

#include <errno.h>
#include <string.h>

void emit(Interpreter *interpreter, const char *text, size_t length) {
    if (length == 0) {
        return;
    }
    if (interpreter->capture) {
        text_add_bytes(interpreter->capture, text, length);
        return;
    }
    if (interpreter->log) {
        fwrite(text, 1, length, interpreter->log);
    }
    if (interpreter->host.print) {
        interpreter->host.print(interpreter->host.context, text, length);
    }
    interpreter->mid_line = text[length - 1] != '\n';
    interpreter->after_trace_line = false;
}

void finish_line(Interpreter *interpreter) {
    if (interpreter->mid_line && !interpreter->capture) {
        emit(interpreter, "\n", 1);
    }
}

void say_text(Interpreter *interpreter, Text *text) {
    if (text->length > 0) {
        finish_line(interpreter);
        text_add(text, text->bytes[text->length - 1] == '\n' ? "" : "\n");
        emit(interpreter, text->bytes, text->length);
    }
    text_free(text);
}

void say(Interpreter *interpreter, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vaddf(&text, format, arguments);
    va_end(arguments);
    say_text(interpreter, &text);
}

void confirm(Interpreter *interpreter, const char *format, ...) {
    if (interpreter->typed && interpreter->nesting == 1) {
        Text text = {0};
        va_list arguments;
        va_start(arguments, format);
        text_vaddf(&text, format, arguments);
        va_end(arguments);
        say_text(interpreter, &text);
    }
}

static bool run_echo(Request *request) {
    const Word *first = request_operand(request, 0);
    bool unended = first && (!strcmp(first->text, "-n") || !strcmp(first->text, "--nonewline") ||
                             !strcmp(first->text, "--no-newline"));
    const char *text = request_joined(request, unended);
    emit(request->interpreter, text, strlen(text));
    emit(request->interpreter, "\n", !unended);
    return true;
}

static bool run_output(Request *request) {
    const char *log = request->interpreter->log_path;
    show_settings(request, "output");
    show_value(request, "log", "%s", log ? log : "closed");
    return true;
}

static bool set_agent_logs(Request *request) {
    bool *silent = request->interpreter->settings.silent_channels;
    int64_t channel = 0;
    if (!request_integer(request, &request->operands.items[0], 0, LOG_CHANNELS - 1, &channel)) {
        return false;
    }
    bool on = !silent[channel];
    const Word *word = request_operand(request, 1);
    if (word && !request_flag(request, word, &on)) {
        return false;
    }
    silent[channel] = !on;
    (word ? confirm : say)(request->interpreter, "Channel %d is %s", (int)channel,
                           on ? "on" : "off");
    return true;
}

bool output_close_log(Interpreter *interpreter, Error *error) {
    bool closed =
        !interpreter->log || stream_finish(interpreter->log, interpreter->log_path, error);
    if (interpreter->log) {
        fclose(interpreter->log);
    }
    interpreter->log = NULL;
    interpreter->log_path = NULL;
    return closed;
}

/* A log alone is written in place, so that it can be followed as it grows and outlives a kill. */
static bool open_log(const Request *request, const Word *path, bool appends) {
    Interpreter *interpreter = request->interpreter;
    if (interpreter->log) {
        return request_fail(request, NULL, "the log %s is still open", interpreter->log_path);
    }
    finish_line(interpreter);
    const char *resolved = request_output_path(request, path, !appends);
    interpreter->log = resolved ? fopen(resolved, appends ? "a" : "w") : NULL;
    if (resolved && !interpreter->log) {
        request_fail(request, path, "cannot write %s: %s", resolved, strerror(errno));
    }
    interpreter->log_path = interpreter->log ? arena_string(&interpreter->arena, path->text) : NULL;
    return interpreter->log;
}

static bool run_log(Request *request) {
    Interpreter *interpreter = request->interpreter;
    if (request_switch(request, 'c') || request_switch(request, 'a')) {
        if (!interpreter->log) {
            return request_fail(request, NULL, "no log is open");
        }
        if (request_switch(request, 'a')) {
            fprintf(interpreter->log, "%s\n", request_joined(request, 0));
        }
        return !request_switch(request, 'c') || output_close_log(interpreter, request->error);
    }
    if (request->operands.count > 1) {
        return request_fail(request, &request->operands.items[1], "name one file");
    }
    if (request->operands.count == 1) {
        return open_log(request, &request->operands.items[0], request_switch(request, 'A'));
    }
    say(interpreter, "The log is %s", interpreter->log ? interpreter->log_path : "closed");
    return true;
}

static bool run_command_to_file(Request *request) {
    Interpreter *interpreter = request->interpreter;
    const Word *words = request->operands.items;
    size_t appends = !strcmp(words[0].text, "-a") || !strcmp(words[0].text, "--append");
    if (request->operands.count < appends + 2) {
        return request_fail(request, NULL, "name a file and then a command");
    }
    if (!open_log(request, &words[appends], appends)) {
        return false;
    }
    bool done = dispatch(interpreter, request->file, words + appends + 1,
                         request->operands.count - appends - 1, request->arena, request->error);
    return output_close_log(interpreter, done ? request->error : NULL) && done;
}

const Verb output_verbs[] = {
    {.name = "echo", run_echo, EFFECT_SHOWS, 0, MANY, "[-n] [WORD]...", "Print the words"},
    {.name = "output",
     run_output,
     EFFECT_SHOWS,
     0,
     0,
     "",
     "Silence kinds of output, or copy it to a file"},
    SESSION_SETTING("output enabled", flag, output_enabled, "[on|off]",
                    "Print the trace and what rules write"),
    SESSION_SETTING("output agent-writes", flag, agent_writes, "[on|off]",
                    "Print what rules write"),
    SESSION_SETTING("output warnings", flag, warnings, "[on|off]", "Print warnings"),
    SESSION_SETTING("output print-depth", count, print_depth, "[N]", "The usual depth of `print`"),
    {.name = "output agent-logs",
     set_agent_logs,
     EFFECT_DEFINES,
     1,
     2,
     "CHANNEL [on|off]",
     "Print one channel of the log function"},
    {.name = "output log",
     run_log,
     EFFECT_ACTS,
     0,
     MANY,
     "[FILE | TEXT]",
     "Copy all output to a file",
     "A:append c:close c:off c:disable a:add q:query"},
    {.name = "output command-to-file",
     run_command_to_file,
     EFFECT_ACTS,
     2,
     MANY,
     "[-a] FILE COMMAND...",
     "Copy one command's output to a file"},
    UNUSED_SETTING("output console"),
    UNUSED_SETTING("output callbacks"),
    UNUSED_SETTING("output echo-commands"),
    UNUSED_SETTING("output verbose"),
    {0},
};
