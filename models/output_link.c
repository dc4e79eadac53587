#include "models/output_link.h"

#include "engine/agent/io.h"
#include "engine/agent/productions.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

static bool symbol_is(const Agent *agent, Symbol symbol, const char *string) {
    Value value = agent_value(agent, symbol);
    return value.kind == VALUE_STRING && strcmp(value.string, string) == 0;
}

Symbol output_link_new_command(const Agent *agent) {
    Symbol link = agent_output_link(agent);
    WmeInfo oldest = {.timetag = UINT64_MAX};
    for (WmeId wme = agent_next_wme(agent, link, 0); wme; wme = agent_next_wme(agent, link, wme)) {
        WmeInfo info = agent_wme(agent, wme);
        if (info.timetag < oldest.timetag && symbol_is(agent, info.attribute, "move") &&
            !agent_lookup(agent, info.value, "status")) {
            oldest = info;
        }
    }
    return oldest.value;
}

/* NAN unless the symbol is a number of 0 or more. */
static Taped amount_of(const Agent *agent, Symbol symbol) {
    Taped number = agent_number(agent, symbol);
    return isfinite(number.value) && number.value >= 0 ? number : UNTAPED(NAN);
}

/* Blames the rule that made the element, if one did. */
static bool malformed(const Agent *agent, RuleId rule, const char *complaint, Error *error) {
    if (!rule) {
        return error_set(error, ERROR_INPUT, "a ^move command %s", complaint);
    }
    RuleInfo info = agent_rule(agent, rule);
    return error_at(error, ERROR_INPUT, info.file ? info.file : "", info.line, 0,
                    "the ^move command of rule %s %s", info.name, complaint);
}

static bool read_option(const InputLink *link, const Agent *agent, WmeInfo option,
                        MoveCommand *command, MoveDistribution *options, Error *error) {
    Move move = {0};
    Naming naming = input_link_named_move(link, agent, option.value, &move);
    Taped weight = amount_of(agent, agent_lookup(agent, option.value, "weight"));
    if (naming == NAMES_NO_MOVE || isnan(weight.value)) {
        return malformed(agent, option.rule,
                         "has an ^option without a move, or without a ^weight of 0 or more", error);
    }
    command->legal = command->legal && naming == NAMES_LEGAL_MOVE;
    move_distribution_add(options, agent_tape(agent), &move, weight);
    return true;
}

static bool read_element(const InputLink *link, const Agent *agent, WmeInfo element,
                         MoveCommand *command, MoveDistribution *options, Error *error) {
    if (symbol_is(agent, element.attribute, "option")) {
        return read_option(link, agent, element, command, options, error);
    }
    if (symbol_is(agent, element.attribute, "cost-ms")) {
        command->cost_ms =
            tape_add(agent_tape(agent), command->cost_ms, amount_of(agent, element.value));
    } else if (symbol_is(agent, element.attribute, "pace")) {
        command->pace =
            tape_multiply(agent_tape(agent), command->pace, amount_of(agent, element.value));
    }
    return isfinite(command->cost_ms.value + command->pace.value) ||
           malformed(agent, element.rule, "needs a number of 0 or more for ^cost-ms and ^pace",
                     error);
}

bool output_link_read_command(const InputLink *link, const Agent *agent, Symbol id,
                              MoveCommand *command, MoveDistribution *options, Error *error) {
    *command = (MoveCommand){.legal = true, .pace = UNTAPED(1)};
    RuleId author = 0;
    WmeId wme = symbol_is_identifier(id) ? agent_next_wme(agent, id, 0) : 0;
    for (; wme; wme = agent_next_wme(agent, id, wme)) {
        WmeInfo element = agent_wme(agent, wme);
        author = element.rule;
        if (!read_element(link, agent, element, command, options, error)) {
            return false;
        }
    }
    if (options->count > 0) {
        return move_distribution_normalise(options, agent_tape(agent)) ||
               malformed(agent, author, "has no ^option with a ^weight above 0", error);
    }
    Naming naming = input_link_named_move(link, agent, id, &command->move);
    command->legal = naming == NAMES_LEGAL_MOVE;
    return naming != NAMES_NO_MOVE ||
           malformed(agent, author, "names no move: it needs ^object and ^to, or ^legal", error);
}

/* cJSON would round a number. */
static cJSON *json_of(Value value) {
    if (value.kind == VALUE_STRING) {
        return cJSON_CreateString(value.string);
    }
    double number = value.kind == VALUE_FLOAT ? value.real : NAN;
    number = value.kind == VALUE_INTEGER ? (double)value.integer : number;
    Text digits = {0};
    text_add_double(&digits, number);
    cJSON *json = isfinite(number) ? cJSON_CreateRaw(digits.bytes) : NULL;
    text_free(&digits);
    return json;
}

static bool read_named_values(const Agent *agent, WmeInfo emit, cJSON *values, Error *error) {
    if (!symbol_is_identifier(emit.value)) {
        return malformed(agent, emit.rule, "needs a name for its ^emit, as in ^emit.load 3", error);
    }
    for (WmeId wme = agent_next_wme(agent, emit.value, 0); wme;
         wme = agent_next_wme(agent, emit.value, wme)) {
        WmeInfo element = agent_wme(agent, wme);
        Value name = agent_value(agent, element.attribute);
        bool is_new =
            name.kind == VALUE_STRING && !cJSON_GetObjectItemCaseSensitive(values, name.string);
        cJSON *value = is_new ? json_of(agent_value(agent, element.value)) : NULL;
        if (!value) {
            return malformed(agent, element.rule,
                             "must ^emit one finite number or one string under each name", error);
        }
        cJSON_AddItemToObject(values, name.string, value);
    }
    return true;
}

bool output_link_read_emitted(const Agent *agent, Symbol command, Text *json, Error *error) {
    cJSON *values = NULL;
    bool read = true;
    for (WmeId wme = agent_next_wme(agent, command, 0); read && wme;
         wme = agent_next_wme(agent, command, wme)) {
        WmeInfo element = agent_wme(agent, wme);
        if (symbol_is(agent, element.attribute, "emit")) {
            values = values ? values : cJSON_CreateObject();
            read = read_named_values(agent, element, values, error);
        }
    }
    if (read && values) {
        char *printed = cJSON_PrintUnformatted(values);
        text_add(json, printed);
        cJSON_free(printed);
    }
    cJSON_Delete(values);
    return read;
}

void output_link_answer(Agent *agent, Symbol command, const char *status) {
    agent_add_input(agent, command, agent_string(agent, "status"), agent_string(agent, status));
    agent_commit_input(agent);
}

bool output_link_gives_up(const Agent *agent) {
    Symbol value = agent_lookup(agent, agent_output_link(agent), "give-up");
    return value && symbol_is(agent, value, "true");
}
