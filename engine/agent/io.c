#include "engine/agent/io.h"

#include "engine/agent/internal.h"
#include "engine/decide/goal_stack.h"

#include <ctype.h>

Symbol agent_string(Agent *agent, const char *string) {
    /* It may be one that agent_value lent, which interning could move. */
    Symbol known = agent_find_symbol(agent, (Value){VALUE_STRING, .string = string});
    return known ? known : symbols_string(&agent->kernel.memory.symbols, string);
}

Symbol agent_integer(Agent *agent, int64_t integer) {
    return symbols_integer(&agent->kernel.memory.symbols, integer);
}

Symbol agent_float(Agent *agent, double real) {
    return symbols_intern(&agent->kernel.memory.symbols, (Value){VALUE_FLOAT, .real = real});
}

void agent_record_arithmetic(Agent *agent, Tape *tape) {
    agent->kernel.memory.tape = tape;
}

Tape *agent_tape(const Agent *agent) {
    return agent->kernel.memory.tape;
}

Symbol agent_taped_float(Agent *agent, Taped number) {
    return symbols_float(&agent->kernel.memory.symbols, number);
}

Taped agent_number(const Agent *agent, Symbol symbol) {
    return symbols_number(&agent->kernel.memory.symbols, symbol);
}

Symbol agent_constant(Agent *agent, const char *string) {
    return symbols_pin(&agent->kernel.memory.symbols, agent_string(agent, string));
}

Symbol agent_new_identifier(Agent *agent, char letter) {
    bool usable = isascii(letter) && isalpha((unsigned char)letter);
    return memory_new_identifier(&agent->kernel.memory, usable ? (char)toupper(letter) : 'I',
                                 TOP_LEVEL);
}

Symbol agent_find_symbol(const Agent *agent, Value value) {
    const Memory *memory = &agent->kernel.memory;
    if (value.kind != VALUE_IDENTIFIER) {
        return value.kind == VALUE_VARIABLE ? NO_SYMBOL : symbols_find(&memory->symbols, value);
    }
    for (uint32_t i = 1; value.letter && i < memory->identifiers.use.end; i++) {
        const Identifier *identifier = &memory->identifiers.items[i];
        if (identifier->letter == value.letter && identifier->number == (uint64_t)value.integer &&
            identifier->anchor) {
            return IDENTIFIER_SYMBOL(i);
        }
    }
    return NO_SYMBOL;
}

Value agent_value(const Agent *agent, Symbol symbol) {
    return memory_value(&agent->kernel.memory, symbol);
}

void agent_write_symbol(const Agent *agent, Symbol symbol, Text *out) {
    memory_write_symbol(&agent->kernel.memory, symbol, out);
}

Symbol agent_input_link(const Agent *agent) {
    return agent->kernel.input_link;
}

Symbol agent_output_link(const Agent *agent) {
    return agent->kernel.output_link;
}

WmeId agent_add_input(Agent *agent, Symbol id, Symbol attribute, Symbol value) {
    Memory *memory = &agent->kernel.memory;
    if (!id || !symbol_is_identifier(id) || !attribute || !value ||
        (attribute == SYMBOL_OPERATOR && memory_is_state(memory, id))) {
        return 0;
    }
    WmeId known = memory_find_wme(memory, id, attribute, value);
    return wme_at(memory, known)->holder ? known
                                         : memory_hold(memory, id, attribute, value, HELD_BY_INPUT);
}

bool agent_remove_wme(Agent *agent, WmeId wme) {
    const Wme *record = wme_at(&agent->kernel.memory, wme);
    if (!record->key || record->holder == HELD_BY_ARCHITECTURE) {
        return false;
    }
    wme_remove(&agent->kernel, wme);
    return true;
}

void agent_commit_input(Agent *agent) {
    if (!agent->running) {
        kernel_commit(&agent->kernel);
    }
}

WmeInfo agent_wme(const Agent *agent, WmeId wme_id) {
    const Kernel *kernel = &agent->kernel;
    const Wme *wme = wme_at(&kernel->memory, wme_id);
    uint32_t maker = wme->holder ? 0 : preference_at(kernel, wme->first_support)->instantiation;
    return (WmeInfo){wme->fields[FIELD_ID],
                     wme->fields[FIELD_ATTRIBUTE],
                     wme->fields[FIELD_VALUE],
                     wme->key == SYMBOL_PROPOSED,
                     wme->timetag,
                     instantiation_at(kernel, maker)->rule,
                     maker};
}

WmeId agent_next_wme(const Agent *agent, Symbol id, WmeId previous) {
    return id && symbol_is_identifier(id)
               ? memory_next_wme(&agent->kernel.memory, id, previous, WME_PRESENT)
               : 0;
}

Symbol agent_lookup(const Agent *agent, Symbol id, const char *attribute) {
    const Memory *memory = &agent->kernel.memory;
    Symbol key = symbols_find(&memory->symbols, (Value){VALUE_STRING, .string = attribute});
    return wme_at(memory, memory_first_in_slot(memory, id, key))->fields[FIELD_VALUE];
}
