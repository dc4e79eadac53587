#include "engine/commands/request.h"

#include "base/suggest.h"
#include "engine/agent/productions.h"
#include "engine/commands/session.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

PRINTF_LIKE(4, 0)
static void describe_at(const Request *request, const Word *word, Error *error, const char *format,
                        va_list arguments) {
    char message[sizeof error->message + 1];
    vsnprintf(message, sizeof message, format, arguments);
    word = word ? word : request->name;
    error_at(error, ERROR_INPUT, request->file, word->line, word->column, "%s", message);
}

bool request_fail(const Request *request, const Word *word, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe_at(request, word, request->error, format, arguments);
    va_end(arguments);
    return false;
}

void request_warn(const Request *request, const Word *word, const char *format, ...) {
    Error warning;
    va_list arguments;
    va_start(arguments, format);
    describe_at(request, word, &warning, format, arguments);
    va_end(arguments);
    report(request->interpreter, SEVERITY_WARNING, &warning);
}

bool request_fail_unknown(const Request *request, const Word *word, const char *kind,
                          const char *suggestion) {
    if (suggestion) {
        return request_fail(request, word, "there is no %s %.80s; did you mean %s?", kind,
                            word->text, suggestion);
    }
    return request_fail(request, word, "there is no %s %.80s", kind, word->text);
}

bool switch_spec_next(const char **rest, SwitchSpec *spec) {
    if (!*rest || !**rest) {
        return false;
    }
    const char *name = *rest + 2;
    int length = (int)strcspn(name, "=? ");
    *spec = (SwitchSpec){.letter = **rest, .value_mark = name[length] == ' ' ? 0 : name[length]};
    snprintf(spec->name, sizeof spec->name, "%.*s", length, name);
    *rest = name + length + strspn(name + length, "=? ");
    return true;
}

static bool find_letter(const Request *request, char letter, SwitchSpec *spec) {
    for (const char *rest = request->verb->switches; switch_spec_next(&rest, spec);) {
        if (spec->letter == letter) {
            return true;
        }
    }
    return false;
}

/* A whole name wins; otherwise the name may be cut short if that leaves one meaning. */
static bool find_long_name(const Request *request, const char *name, bool whole,
                           SwitchSpec *found) {
    size_t meanings = 0;
    SwitchSpec spec;
    for (const char *rest = request->verb->switches; switch_spec_next(&rest, &spec);) {
        if (strcmp(spec.name, name) == 0) {
            *found = spec;
            return true;
        }
        if (!whole && starts_with(spec.name, name) && (!meanings || spec.letter != found->letter)) {
            *found = spec;
            meanings++;
        }
    }
    return meanings == 1;
}

static bool fail_switch(const Request *request, const Word *word) {
    Suggestion suggestion = {.typed = word->text};
    Text all = {0};
    SwitchSpec spec;
    for (const char *rest = request->verb->switches; switch_spec_next(&rest, &spec);) {
        suggestion_offer(&suggestion, arena_format(request->arena, "--%s", spec.name));
        text_addf(&all, " --%s", spec.name);
    }
    if (suggestion.best) {
        request_fail_unknown(request, word, "option", suggestion.best);
    } else {
        request_fail(request, word, "%s has no option %.80s; it takes%s", request->verb->name,
                     word->text, text_string(&all));
    }
    text_free(&all);
    return false;
}

typedef struct {
    const Word *at, *end;
} WordCursor;

static bool add_switch(Request *request, const SwitchSpec *spec, const Word *word,
                       WordCursor *rest) {
    const Word *next = rest->at < rest->end ? rest->at : NULL;
    if (spec->value_mark == '=' && !next) {
        return request_fail(request, word, "--%s needs a value", spec->name);
    }
    bool removes = next && (!strcmp(next->text, "0") || !strcmp(next->text, "remove"));
    bool takes = spec->value_mark == '=' || (spec->value_mark == '?' && removes);
    ARRAY_PUSH(request->switches, (Switch){spec->letter, takes ? rest->at++ : NULL});
    return true;
}

static bool parse_switches(Request *request, const Word *word, WordCursor *rest) {
    bool is_long = word->text[1] == '-';
    SwitchSpec spec = {0};
    if (find_long_name(request, word->text + 1 + is_long, !is_long, &spec)) {
        return add_switch(request, &spec, word, rest);
    }
    for (const char *letter = word->text + 1; *letter; letter++) {
        if (!find_letter(request, *letter, &spec)) {
            return fail_switch(request, word);
        }
        if (!add_switch(request, &spec, word, rest)) {
            return false;
        }
    }
    return true;
}

static bool is_switch(const Request *request, const Word *word) {
    if (!request->verb->switches || word->enclosed || word->text[0] != '-') {
        return false;
    }
    SwitchSpec spec;
    int second = (unsigned char)word->text[1];
    return isalpha(second) || second == '-' || find_letter(request, (char)second, &spec);
}

bool request_parse(Request *request, const Word *words, size_t count) {
    const Verb *verb = request->verb;
    for (WordCursor rest = {words, words + count}; rest.at < rest.end;) {
        const Word *word = rest.at++;
        if (!is_switch(request, word)) {
            ARRAY_PUSH(request->operands, *word);
        } else if (!parse_switches(request, word, &rest)) {
            return false;
        }
    }
    const Word *extra = request_operand(request, (size_t)verb->most);
    if (extra || request->operands.count < (size_t)verb->fewest) {
        return request_fail(request, extra, "too %s words; write %s%s%s", extra ? "many" : "few",
                            verb->name, verb->usage[0] ? " " : "", verb->usage);
    }
    return true;
}

const Switch *request_switch(const Request *request, char letter) {
    for (size_t i = request->switches.count; i > 0; i--) {
        if (request->switches.items[i - 1].letter == letter) {
            return &request->switches.items[i - 1];
        }
    }
    return NULL;
}

const Word *request_operand(const Request *request, size_t index) {
    return index < request->operands.count ? &request->operands.items[index] : NULL;
}

const char *request_joined(const Request *request, size_t first) {
    Text joined = {0};
    for (size_t i = first; i < request->operands.count; i++) {
        text_addf(&joined, "%s%s", i > first ? " " : "", request->operands.items[i].text);
    }
    return arena_take_text(request->arena, &joined);
}

bool word_is_integer(const Word *word) {
    const char *digits = word->text + (word->text[0] == '-');
    return digits[0] && !digits[strspn(digits, "0123456789")];
}

bool request_integer(const Request *request, const Word *word, int64_t least, int64_t most,
                     int64_t *integer) {
    errno = 0;
    long long read = strtoll(word->text, NULL, 10);
    if (word_is_integer(word) && errno == 0 && read >= least && read <= most) {
        *integer = read;
        return true;
    }
    if (word_is_integer(word) && read > least) {
        return request_fail(request, word, "%s takes no number above %" PRId64, request->verb->name,
                            most);
    }
    return request_fail(request, word, "%s needs a whole number, %" PRId64 " or more, not %.80s",
                        request->verb->name, least, word->text);
}

bool request_real(const Request *request, const Word *word, double least, double most,
                  double *real) {
    char *end = NULL;
    double read = strtod(word->text, &end);
    if (end == word->text || *end || !isfinite(read) || read < least || read > most) {
        return request_fail(request, word, "%s needs a number from %g to %g, not %.80s",
                            request->verb->name, least, most, word->text);
    }
    *real = read;
    return true;
}

bool request_flag(const Request *request, const Word *word, bool *flag) {
    static const char *const spellings[][2] = {
        {"off", "on"}, {"disable", "enable"}, {"d", "e"}, {"no", "yes"}, {"false", "true"}};
    const char *text = word->text + strspn(word->text, "-");
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (!strcmp(text, spellings[i][0]) || !strcmp(text, spellings[i][1])) {
            *flag = !strcmp(text, spellings[i][1]);
            return true;
        }
    }
    return request_fail(request, word, "%s is either on or off, not %.80s", request->verb->name,
                        word->text);
}

bool request_choice(const Request *request, const Word *word, const char *const *choices,
                    size_t *index) {
    const char *text = word->text + strspn(word->text, "-");
    size_t meanings = 0;
    for (size_t i = 0; choices[i]; i++) {
        if (starts_with(choices[i], text)) {
            *index = i;
            meanings++;
        }
    }
    if (meanings == 1) {
        return true;
    }
    Text all = {0};
    for (size_t i = 0; choices[i]; i++) {
        text_addf(&all, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    }
    request_fail(request, word, "%s takes %s, not %.80s", request->verb->name, text_string(&all),
                 word->text);
    text_free(&all);
    return false;
}

bool request_rule(const Request *request, const Word *word, RuleId *rule) {
    const Agent *agent = request->agent;
    Value value = {0};
    *rule = agent_find_rule(agent, word->text);
    if (!*rule && read_value(word->text, request->arena, &value) && value.kind == VALUE_STRING) {
        *rule = agent_find_rule(agent, value.string);
    }
    if (*rule) {
        return true;
    }
    Suggestion suggestion = {.typed = word->text};
    for (RuleId other = agent_next_rule(agent, 0); other; other = agent_next_rule(agent, other)) {
        suggestion_offer(&suggestion, agent_rule(agent, other).name);
    }
    return request_fail_unknown(request, word, "rule", suggestion.best);
}
