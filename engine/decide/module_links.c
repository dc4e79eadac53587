/* Every state has ^reward-link, ^epmem and ^smem: seven objects and eight elements, which are half
 * of what an impasse costs. Most agents never look at them. So until a rule, a mechanism or a user
 * could, a substate's are only promised. They take up their identifiers' numbers, their timetags
 * and their place in the counts, and if they are ever made, they get just those. */
#include "engine/decide/firing.h"
#include "engine/decide/goal_stack.h"

static const struct {
    char letter;
    int objects;
} MADE[MODULE_LINK_LETTERS] = {{'R', 3}, {'E', 1}, {'C', 2}, {'L', 1}};

/* Nothing stands behind ^epmem, but rules with variable attributes see it in Soar. */
static void make(Kernel *kernel, uint32_t level) {
    Goal *goal = goal_at(kernel, level);
    goal->reward_link = architecture_add_object(kernel, goal->state, SYMBOL_REWARD_LINK, 'R');
    Symbol episodic = architecture_add_object(kernel, goal->state, SYMBOL_EPMEM, 'E');
    architecture_add_object(kernel, episodic, SYMBOL_COMMAND, 'C');
    architecture_add_object(kernel, episodic, SYMBOL_RESULT, 'R');
    architecture_add(kernel, episodic, SYMBOL_PRESENT_ID, SMALL_INTEGER_SYMBOL(1));
    Symbol semantic = architecture_add_object(kernel, goal->state, SYMBOL_SMEM, 'L');
    goal->smem_command = architecture_add_object(kernel, semantic, SYMBOL_COMMAND, 'C');
    goal->smem_result = architecture_add_object(kernel, semantic, SYMBOL_RESULT, 'R');
}

void module_links_add(Kernel *kernel, uint32_t level) {
    if (kernel->shows_module_links || level == TOP_LEVEL) {
        make(kernel, level);
        return;
    }
    Goal *goal = goal_at(kernel, level);
    for (size_t i = 0; i < COUNT_OF(MADE); i++) {
        uint64_t *last = &kernel->memory.last_number[MADE[i].letter - 'A'];
        goal->numbers_before_links[i] = *last;
        *last += MADE[i].objects;
    }
    identifier_at(&kernel->memory, goal->state)->has_promised_links = true;
    kernel->counters.wmes_added += MODULE_LINK_ELEMENTS;
}

void module_links_remove(Kernel *kernel, uint32_t level) {
    if (identifier_at(&kernel->memory, goal_at(kernel, level)->state)->has_promised_links) {
        kernel->counters.wmes_removed += MODULE_LINK_ELEMENTS;
    }
}

/* The counters are wound back to where they stood, and then forward again. */
static void keep_promise(Kernel *kernel, uint32_t level) {
    Memory *memory = &kernel->memory;
    const Goal *goal = goal_at(kernel, level);
    uint64_t last_timetag = memory->last_timetag;
    uint64_t last_number[LETTERS];
    memcpy(last_number, memory->last_number, sizeof last_number);
    for (size_t i = 0; i < COUNT_OF(MADE); i++) {
        memory->last_number[MADE[i].letter - 'A'] = goal->numbers_before_links[i];
    }
    Symbol superstate = goal_at(kernel, level - 1)->state;
    memory->last_timetag =
        wme_at(memory, memory_find_wme(memory, goal->state, SYMBOL_SUPERSTATE, superstate))
            ->timetag;
    kernel->counters.wmes_added -= MODULE_LINK_ELEMENTS;
    identifier_at(memory, goal->state)->has_promised_links = false;
    make(kernel, level);
    kernel_commit(kernel);
    memory->last_timetag = last_timetag;
    memcpy(memory->last_number, last_number, sizeof last_number);
}

void module_links_show(Kernel *kernel) {
    if (kernel->shows_module_links) {
        return;
    }
    kernel->shows_module_links = true;
    if (bottom_level(kernel) > TOP_LEVEL) {
        kernel_commit(kernel);
    }
    for (uint32_t level = TOP_LEVEL + 1; level <= bottom_level(kernel); level++) {
        keep_promise(kernel, level);
    }
}

bool rule_may_see_module_links(const Rule *rule) {
    for (uint32_t i = 0; i < rule->condition_count; i++) {
        Term attribute = rule->conditions[i].terms[FIELD_ATTRIBUTE];
        if (symbol_is_variable(attribute) || attribute == SYMBOL_REWARD_LINK ||
            attribute == SYMBOL_EPMEM || attribute == SYMBOL_SMEM ||
            rule->heading.has_unlinked_condition) {
            return true;
        }
    }
    for (uint32_t i = 0; i < rule->call_count; i++) {
        if (function_reads_objects(rule->calls[i].function)) {
            return true;
        }
    }
    return false;
}
