#include "engine/agent/memories.h"

#include "engine/activation/activation.h"
#include "engine/agent/internal.h"
#include "engine/reward/reward.h"
#include "engine/semantic/semantic.h"

#include <inttypes.h>
#include <math.h>

static Kernel *with_semantic_memory(Agent *agent) {
    mechanism_state(&agent->kernel, MECHANISM_SEMANTIC_MEMORY);
    return &agent->kernel;
}

static ObjectId find_object(const Agent *agent, uint32_t number) {
    const SemanticMemory *semantic = semantic_of(&agent->kernel);
    return semantic ? knowledge_find(semantic->knowledge, number) : 0;
}

static uint32_t number_of(const Agent *agent, ObjectId object) {
    return object_at(semantic_of(&agent->kernel)->knowledge, object)->number;
}

uint32_t agent_add_object(Agent *agent, uint32_t number) {
    return number_of(agent, semantic_object(with_semantic_memory(agent), number));
}

bool agent_has_object(const Agent *agent, uint32_t number) {
    return find_object(agent, number) != 0;
}

static Symbol symbol_for(Agent *agent, Value value) {
    return value.kind == VALUE_VARIABLE ? NO_SYMBOL
           : value.kind == VALUE_IDENTIFIER
               ? OBJECT_VALUE(find_object(agent, (uint32_t)value.integer))
               : symbols_intern(&agent->kernel.memory.symbols, value);
}

static Feature feature_for(Agent *agent, FactPattern pattern) {
    Symbol attribute = symbol_for(agent, pattern.attribute);
    return (Feature){attribute, symbol_for(agent, pattern.value)};
}

void agent_add_fact(Agent *agent, uint32_t number, FactPattern fact) {
    semantic_add_fact(&agent->kernel, find_object(agent, number), feature_for(agent, fact));
}

uint32_t agent_remove_facts(Agent *agent, uint32_t number, FactPattern pattern) {
    return semantic_remove_facts(&agent->kernel, find_object(agent, number),
                                 feature_for(agent, pattern));
}

void agent_clear_objects(Agent *agent) {
    semantic_clear(with_semantic_memory(agent));
}

uint32_t agent_linked_object(const Agent *agent, Symbol symbol) {
    return memory_ltm(&agent->kernel.memory, symbol);
}

/* Breadth first; the map's value is the distance plus 1. */
static void gather_objects(const Knowledge *knowledge, ObjectId root, uint32_t depth,
                           IndexMap *reached) {
    index_map_set(reached, root, 1);
    for (size_t i = 0; i < reached->keys.count; i++) {
        uint32_t distance = index_map_get(reached, reached->keys.items[i]);
        FOR_EACH_FACT (fact, knowledge, reached->keys.items[i]) {
            Symbol value = fact->feature.value;
            if (distance < depth && symbol_is_identifier(value) &&
                !index_map_get(reached, identifier_index(value))) {
                index_map_set(reached, identifier_index(value), distance + 1);
            }
        }
    }
}

IndexList agent_objects(const Agent *agent, uint32_t root, uint32_t depth) {
    const SemanticMemory *semantic = semantic_of(&agent->kernel);
    IndexList numbers = {0};
    IndexMap reached = {0};
    if (find_object(agent, root)) {
        gather_objects(semantic->knowledge, find_object(agent, root), depth, &reached);
    }
    for (ObjectId object = 1; semantic && object < semantic->usage.count; object++) {
        if (!root || index_map_get(&reached, object)) {
            ARRAY_PUSH(numbers, number_of(agent, object));
        }
    }
    index_map_free(&reached);
    index_list_sort(&numbers);
    return numbers;
}

IndexList agent_query(Agent *agent, const FactPattern *patterns, size_t count) {
    Kernel *kernel = with_semantic_memory(agent);
    Cue cue = {0};
    for (size_t i = 0; i < count; i++) {
        Feature feature = feature_for(agent, patterns[i]);
        ARRAY_PUSH(cue.wanted, feature);
    }
    ContenderList all = {0};
    query_best(kernel, &cue, NULL, &all);
    IndexList numbers = {0};
    for (size_t i = 0; i < all.count; i++) {
        ARRAY_PUSH(numbers, all.items[i].number);
    }
    ARRAY_FREE(all);
    cue_free(&cue);
    return numbers;
}

void agent_write_object(const Agent *agent, uint32_t number, Text *out) {
    semantic_write_object(&agent->kernel, find_object(agent, number), out);
}

double agent_object_activation(const Agent *agent, uint32_t number) {
    const Kernel *kernel = &agent->kernel;
    ObjectId object = find_object(agent, number);
    return usage_is_always_fresh(&kernel->settings.semantic)
               ? usage_activation_now(kernel, object)
               : semantic_of(kernel)->usage.items[object].activation;
}

void agent_write_accesses(const Agent *agent, uint32_t number, Text *out) {
    const SemanticMemory *semantic = semantic_of(&agent->kernel);
    const Accesses *accesses =
        &semantic->accesses.items[semantic->usage.items[find_object(agent, number)].accesses];
    bool in_seconds = agent->kernel.settings.semantic.mode == ACTIVATION_ACT_R;
    text_addf(out, "Accessed %u time%s", accesses->count, plural_ending(accesses->count));
    for (uint32_t i = 0; i < accesses->kept; i++) {
        text_addf(out, "%s%.10g", i ? ", " : ", lately at ", accesses->times[i]);
    }
    text_addf(out,
              in_seconds ? ". The clock is at %.10g s.\n" : ". The last access of all was %.10g.\n",
              in_seconds ? semantic->seconds : (double)semantic->accesses_made);
}

const char *agent_retrieval_explanation(const Agent *agent) {
    const SemanticMemory *semantic = semantic_of(&agent->kernel);
    return semantic ? text_string(&semantic->explanation) : "";
}

static const References *counted_references(const Kernel *kernel, WmeId wme) {
    const References *references = kernel->settings.activation.on && activations_of(kernel)
                                       ? activation_references(kernel, wme)
                                       : NULL;
    return references && references->kept ? references : NULL;
}

double agent_wme_activation(const Agent *agent, WmeId wme) {
    const Kernel *kernel = &agent->kernel;
    const References *references = counted_references(kernel, wme);
    return references
               ? log(activation_strength(kernel, references, activations_of(kernel)->decision))
               : NAN;
}

void agent_write_references(const Agent *agent, WmeId wme, Text *out) {
    const Kernel *kernel = &agent->kernel;
    const References *references = counted_references(kernel, wme);
    if (!references) {
        text_add(out, "It has no references: only o-supported elements do, from the end of the "
                      "decision that made them.\n");
        return;
    }
    text_addf(out, "%" PRIu64 " references since decision %" PRIu64 "; lately:\n",
              references->total, references->first_decision);
    for (uint32_t i = 0; i < references->kept; i++) {
        uint32_t at = (references->latest + DECISIONS_KEPT - i) % DECISIONS_KEPT;
        text_addf(out, "  %.0f in decision %" PRIu64 "\n", references->entries[at].references,
                  references->entries[at].decision);
    }
    if (kernel->settings.activation.forgetting) {
        text_addf(
            out, "Without more, it falls under the threshold in decision %" PRIu64 ".\n",
            activation_predict_loss(kernel, references, activations_of(kernel)->decision - 1));
    }
}

MemoryStatistics agent_memory_statistics(const Agent *agent) {
    const SemanticMemory *semantic = semantic_of(&agent->kernel);
    const RewardLearner *learner =
        agent->kernel.mechanisms.states[MECHANISM_REINFORCEMENT_LEARNING];
    const Activations *activations = activations_of(&agent->kernel);
    MemoryStatistics statistics = {.forgotten = activations ? activations->forgotten : 0};
    if (semantic) {
        statistics.objects = semantic->knowledge->objects.use.live;
        statistics.facts = semantic->knowledge->facts.use.live;
        statistics.queries = semantic->queries;
        statistics.retrieves = semantic->retrieves;
        statistics.stores = semantic->stores;
    }
    if (learner) {
        statistics.last_error = learner->last_error;
        statistics.last_reward = learner->last_reward;
        statistics.total_reward = learner->total_reward;
    }
    return statistics;
}
