#include "cli/command.h"

#include "base/suggest.h"
#include "engine/syntax/excerpt.h"
#include "report/document/table.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <popt.h>
#include <stdio.h>
#include <string.h>

/* A message may quote the user's text, whose control characters must not reach a terminal. */
static void print_message(const char *text) {
    Text printable = {0};
    excerpt_add_printable(&printable, text, strlen(text));
    fputs(text_string(&printable), streams.messages);
    text_free(&printable);
}

int command_fail(const Error *error) {
    Text text = {0};
    error_describe(error, &text);
    fflush(streams.results);
    text_add_char(&text, '\n');
    fputs(error->file[0] ? "" : "subtower: ", streams.messages);
    print_message(text_string(&text));
    text_free(&text);
    return error->kind == ERROR_USAGE ? STATUS_USAGE : STATUS_FAILED;
}

int call_misused(const Call *call, const char *format, ...) {
    const char *name = call->command->name;
    va_list arguments;
    va_start(arguments, format);
    Text complaint = {0};
    text_vaddf(&complaint, format, arguments);
    va_end(arguments);
    fprintf(streams.messages, "subtower %s: ", name);
    print_message(text_string(&complaint));
    text_free(&complaint);
    fprintf(streams.messages, "\nUsage: subtower %s %s\nSee 'subtower %s --help'.\n", name,
            call->command->usage, name);
    return STATUS_USAGE;
}

static void print_indented(const char *lines) {
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        fprintf(streams.results, "  %.*s\n", length, lines);
        lines += length + (lines[length] == '\n');
    }
}

char *option_form(const Option *option) {
    return option->placeholder ? string_format("--%s %s", option->name, option->placeholder)
                               : string_format("--%s", option->name);
}

static void print_help(const Command *command, const Option *options) {
    fprintf(streams.results, "Usage: subtower %s %s\n\n%s.\n", command->name, command->usage,
            command->summary);
    if (command->details) {
        fprintf(streams.results, "\n%s\n", command->details);
    }
    fprintf(streams.results, "\nOptions:\n");
    Table *table = table_new_glossary(23);
    for (const Option *option = options; option->name; option++) {
        char *form = option_form(option);
        table_define(table, form, option->help);
        free(form);
    }
    table_define(table, "--help", "show this text");
    table_write_indented(table, 2, streams.results);
    table_free(table);
    fprintf(streams.results, "\nExample:\n");
    print_indented(command->example);
}

static bool read_whole_number(const char *text, uint64_t largest, uint64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && !*end && errno == 0 && *value <= largest;
}

/* Returns what the value should have been, or null once it is stored. */
static const char *store_value(const Option *option, const char *text) {
    uint64_t whole = 0;
    char *end = NULL;
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)option->value = true;
        return NULL;
    case OPTION_STRING:
        *(const char **)option->value = text;
        return *text ? NULL : "a value";
    case OPTION_LIST:
        ARRAY_PUSH(*(OptionList *)option->value, text);
        return NULL;
    case OPTION_COUNT:
        if (!read_whole_number(text, INT_MAX, &whole)) {
            return "a whole number from 0 to 2147483647";
        }
        *(int *)option->value = (int)whole;
        return NULL;
    case OPTION_SEED:
        return read_whole_number(text, UINT64_MAX, option->value) ? NULL : "a whole number";
    case OPTION_NUMBER:
        *(double *)option->value = strtod(text, &end);
        return end != text && !*end && isfinite(*(double *)option->value) ? NULL : "a number";
    }
    return NULL;
}

/* The option that the name misspells or else shortens; null if there is none. */
static const char *nearest_option(const Option *options, const char *name) {
    Suggestion suggestion = {.typed = name};
    const char *shortened = NULL;
    suggestion_offer(&suggestion, "help");
    suggestion_offer(&suggestion, "version");
    for (const Option *option = options; option->name; option++) {
        suggestion_offer(&suggestion, option->name);
        if (!shortened && *name && strncmp(option->name, name, strlen(name)) == 0) {
            shortened = option->name;
        }
    }
    return suggestion.best ? suggestion.best : shortened;
}

static int reject_option(const Call *call, const Option *options, const char *typed, int code) {
    if (code != POPT_ERROR_BADOPT) {
        return call_misused(call, "%s: %s", typed, poptStrerror(code));
    }
    const char *start = typed + strspn(typed, "-");
    char *name = alloc_substring(start, strcspn(start, "="));
    const char *meant = nearest_option(options, name);
    free(name);
    return meant ? call_misused(call, "no option %s; did you mean --%s?", typed, meant)
                 : call_misused(call, "no option %s", typed);
}

/* Options are numbered from 1 in the popt table; after the last come --help and --version. */
static struct poptOption *make_popt_table(const Option *options, size_t count) {
    struct poptOption *table = NEW_ARRAY(struct poptOption, count + 3);
    for (size_t i = 0; i < count; i++) {
        table[i].longName = options[i].name;
        table[i].argInfo = options[i].kind == OPTION_FLAG ? POPT_ARG_NONE : POPT_ARG_STRING;
        table[i].val = (int)i + 1;
    }
    table[count] = (struct poptOption){.longName = "help", .shortName = 'h', .val = (int)count + 1};
    table[count + 1] = (struct poptOption){.longName = "version", .val = (int)count + 2};
    return table;
}

static bool read_options(Call *call, poptContext context, const Option *options, size_t count,
                         bool *given) {
    int code = 0;
    while ((code = poptGetNextOpt(context)) > 0) {
        if ((size_t)code == count + 1) {
            print_help(call->command, options);
            return false;
        }
        if ((size_t)code == count + 2) {
            fprintf(streams.results, "%s\n", VERSION_LINE);
            return false;
        }
        const Option *option = &options[code - 1];
        char *text = poptGetOptArg(context);
        ARRAY_PUSH(call->owned, text);
        if (given[code - 1] && option->kind != OPTION_LIST && option->kind != OPTION_FLAG) {
            call->status = call_misused(call, "--%s is given twice", option->name);
            return false;
        }
        given[code - 1] = true;
        const char *wanted = store_value(option, text ? text : "");
        if (wanted) {
            call->status =
                call_misused(call, "--%s needs %s, not '%s'", option->name, wanted, text);
            return false;
        }
    }
    if (code < -1) {
        call->status = reject_option(call, options, poptBadOption(context, 0), code);
    }
    return code == -1;
}

static int check_complete(const Call *call, const Option *options, const bool *given, int fewest,
                          int most) {
    for (size_t i = 0; options[i].name; i++) {
        if (options[i].required && !given[i]) {
            return call_misused(call, "--%s is required", options[i].name);
        }
    }
    if ((int)call->operands.count < fewest) {
        return call_misused(call, "an argument is missing");
    }
    if (most != ANY_NUMBER && (int)call->operands.count > most) {
        return call_misused(call, "unexpected argument '%s'", call->operands.items[most]);
    }
    return STATUS_OK;
}

bool call_parse(Call *call, const Option *options, int fewest, int most) {
    if (call->describe) {
        call->describe(call->command, options);
        return false;
    }
    size_t count = 0;
    while (options[count].name) {
        count++;
    }
    struct poptOption *table = make_popt_table(options, count);
    bool *given = NEW_ARRAY(bool, count);
    poptContext context = poptGetContext(NULL, call->argc, call->argv, table, POPT_CONTEXT_NO_EXEC);
    bool parsed = read_options(call, context, options, count, given);
    for (const char *operand = NULL; parsed && (operand = poptGetArg(context));) {
        ARRAY_PUSH(call->owned, alloc_string(operand));
        ARRAY_PUSH(call->operands, ARRAY_LAST(call->owned));
    }
    for (size_t i = 0; i < count; i++) {
        if (given[i] && options[i].kind == OPTION_LIST) {
            ARRAY_PUSH(call->owned, (void *)((OptionList *)options[i].value)->items);
        }
    }
    if (parsed) {
        call->status = check_complete(call, options, given, fewest, most);
    }
    poptFreeContext(context);
    free(given);
    free(table);
    return parsed && call->status == STATUS_OK;
}

int command_run(const Command *command, int argc, const char **argv) {
    Call call = {.command = command, .argc = argc, .argv = argv};
    int status = command->run(&call);
    for (size_t i = 0; i < call.owned.count; i++) {
        free(call.owned.items[i]);
    }
    ARRAY_FREE(call.owned);
    ARRAY_FREE(call.operands);
    return status;
}

void command_describe(const Command *command, CommandDescriber *describe) {
    command->run(&(Call){.command = command, .describe = describe});
}
