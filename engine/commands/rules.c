/* `sp` and `gp`: from text to rules in the agent. */
#include "engine/commands/session.h"
#include "engine/syntax/pattern.h"

void report_warning(void *context, const Error *warning) {
    report(context, SEVERITY_WARNING, warning);
}

/* A duplicate is left out, as in Soar, with a warning. */
static bool add_rule(const Request *request, const Production *production) {
    Interpreter *interpreter = request->interpreter;
    AddOutcome outcome = agent_add_production(request->agent, production, request->error);
    if (outcome == ADDED || outcome == ADDED_REPLACING) {
        interpreter->rules_added++;
        interpreter->rules_excised += outcome == ADDED_REPLACING;
        return true;
    }
    error_locate(request->error, request->file, production->place.line, production->place.column);
    if (outcome != ADD_FAILED) {
        report(interpreter, SEVERITY_WARNING, request->error);
    }
    return outcome != ADD_FAILED;
}

/* Two rules of one name in the files of one load are nearly always a slip. */
static void warn_of_replacement(const Request *request, const Production *production) {
    Interpreter *interpreter = request->interpreter;
    RuleId old = agent_find_rule(request->agent, production->name);
    if (!old || interpreter->open_files.count == 0 || agent_counters(request->agent).decisions) {
        return;
    }
    RuleInfo info = agent_rule(request->agent, old);
    bool same_file = info.file && request->file && strcmp(info.file, request->file) == 0;
    if (same_file && info.line < production->place.line && !interpreter->typed) {
        Word name = {.line = production->place.line, .column = production->place.column};
        request_warn(request, &name, "%.200s replaces the rule of that name on line %d",
                     production->name, info.line);
    }
}

static bool check_braced(const Request *request) {
    const Word *body = request_operand(request, 0);
    if (!body || !body->enclosed) {
        return request_fail(request, body, "%s needs a { on the same line: %s {NAME ... --> ...}%s",
                            request->verb->name, request->verb->name,
                            body && starts_with(body->text, "\xE2\x80")
                                ? "; this is a word processor's typographic quote"
                                : "");
    }
    const Word *extra = request_operand(request, 1);
    return !extra ||
           request_fail(request, extra, "the rule has already ended; it may have a } too many");
}

static bool run_sp(Request *request) {
    if (!check_braced(request)) {
        return false;
    }
    const Word *body = &request->operands.items[0];
    RuleText text = {body->text, body->length, request->file, {body->line, body->column}};
    WarningSink warnings = {report_warning, request->interpreter};
    Production *production = parse_production(&text, request->arena, &warnings, request->error);
    if (!production) {
        return false;
    }
    warn_of_replacement(request, production);
    if (!add_rule(request, production)) {
        return false;
    }
    review_rule(request->interpreter, production);
    return true;
}

static bool generate_rule(const Request *request, const RulePattern *pattern, size_t index,
                          Arena *arena) {
    const Word *body = &request->operands.items[0];
    Text expanded = {0};
    rule_pattern_expand(pattern, index, &expanded);
    RuleText text = {
        text_string(&expanded), expanded.length, request->file, {body->line, body->column}};
    WarningSink warnings = {report_warning, request->interpreter};
    Production *production =
        parse_production(&text, arena, index == 0 ? &warnings : NULL, request->error);
    text_free(&expanded);
    if (!production) {
        return false;
    }
    production->name = arena_format(arena, "%s*%zu", production->name, index + 1);
    vocabulary_add_rule(request->interpreter, production);
    return add_rule(request, production);
}

static bool run_gp(Request *request) {
    RulePattern pattern = {0};
    bool done =
        check_braced(request) &&
        rule_pattern_parse(&pattern, request->file, &request->operands.items[0], request->error);
    uint32_t limit = request->interpreter->settings.max_gp;
    if (done && pattern.rule_count > limit) {
        done = request_fail(request, NULL,
                            "this would make %zu rules, more than the limit of %u (soar max-gp)",
                            pattern.rule_count, limit);
    }
    Arena arena = {0};
    for (size_t i = 0; done && i < pattern.rule_count && !interrupted(request->interpreter); i++) {
        done = generate_rule(request, &pattern, i, &arena);
        arena_reset(&arena);
    }
    arena_free(&arena);
    rule_pattern_free(&pattern);
    return done;
}

const Verb rule_verbs[] = {
    {.name = "sp",
     run_sp,
     EFFECT_DEFINES,
     0,
     MANY,
     "{NAME CONDITIONS --> ACTIONS}",
     "Define a rule"},
    {.name = "gp",
     run_gp,
     EFFECT_DEFINES,
     0,
     MANY,
     "{NAME ... [VALUE...] ...}",
     "Define a rule for each combination of the bracketed values"},
    {0},
};
