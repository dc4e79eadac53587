/* Semantic memory as a mechanism, and the changes that both rules and commands make to it. */
#include "engine/semantic/semantic.h"

#include "engine/decide/production_memory.h"
#include "engine/syntax/printer.h"

#include <math.h>

static void start_empty(SemanticMemory *semantic) {
    semantic->knowledge = knowledge_new();
    semantic->usage.count = semantic->accesses.count = semantic->recent.count = 0;
    ARRAY_PUSH(semantic->usage, (Usage){0});
    ARRAY_PUSH(semantic->accesses, (Accesses){0});
    heap_clear(&semantic->ranking);
    semantic->accesses_made = 0;
    semantic->seconds = 0;
}

static void semantic_init(Kernel *kernel) {
    start_empty(semantic_of(kernel));
    semantic_of(kernel)->rule = productions_add_architectural(kernel, "(semantic memory)");
}

void semantic_clear(Kernel *kernel) {
    SemanticMemory *semantic = semantic_of(kernel);
    knowledge_release(semantic->knowledge);
    start_empty(semantic);
    while (semantic->instances.count) {
        identifier_at(&kernel->memory, ARRAY_POP(semantic->instances))->ltm = 0;
    }
}

/* The objects, and their activations, outlast the run. */
static void semantic_reset(Kernel *kernel) {
    SemanticMemory *semantic = semantic_of(kernel);
    semantic->instances.count = semantic->links.count = 0;
    semantic->queries = semantic->retrieves = semantic->stores = 0;
    text_truncate(&semantic->explanation, 0);
}

static void semantic_unshare(Kernel *kernel) {
    SemanticMemory *semantic = semantic_of(kernel);
    knowledge_share(semantic->knowledge);
    ARRAY_UNSHARE(semantic->usage);
    ARRAY_UNSHARE(semantic->accesses);
    heap_unshare(&semantic->ranking);
    ARRAY_UNSHARE(semantic->recent);
    ARRAY_UNSHARE(semantic->instances);
    ARRAY_UNSHARE(semantic->links);
    Text original = semantic->explanation;
    semantic->explanation = (Text){0};
    if (original.length) {
        text_add(&semantic->explanation, original.bytes);
    }
    semantic->work = (SemanticWork){0};
}

static void semantic_free(Kernel *kernel) {
    SemanticMemory *semantic = semantic_of(kernel);
    SemanticWork *work = &semantic->work;
    knowledge_release(semantic->knowledge);
    ARRAY_FREE(semantic->usage);
    ARRAY_FREE(semantic->accesses);
    heap_free(&semantic->ranking);
    ARRAY_FREE(semantic->recent);
    ARRAY_FREE(semantic->instances);
    ARRAY_FREE(semantic->links);
    text_free(&semantic->explanation);
    cue_free(&work->cue);
    ARRAY_FREE(work->read);
    index_map_free(&work->copies);
    heap_free(&work->frontier);
    ARRAY_FREE(work->paths);
    ARRAY_FREE(work->children);
    ARRAY_FREE(work->queue);
    index_map_free(&work->sources);
    index_map_free(&work->receivers);
    ARRAY_FREE(work->received);
}

static size_t semantic_bytes(const Kernel *kernel) {
    const SemanticMemory *semantic = semantic_of(kernel);
    return knowledge_bytes(semantic->knowledge) + semantic->usage.count * sizeof(Usage) +
           semantic->accesses.count * sizeof(Accesses) + heap_bytes(&semantic->ranking);
}

/* Keeps the instances that are in working memory. Those that are not can never return. */
static void semantic_mark(Kernel *kernel) {
    IndexList *instances = &semantic_of(kernel)->instances;
    size_t kept = 0;
    for (size_t i = 0; i < instances->count; i++) {
        if (identifier_at(&kernel->memory, instances->items[i])->anchor) {
            instances->items[kept++] = instances->items[i];
        }
    }
    instances->count = kept;
}

/* (link-stm-to-ltm) holds only if there is such an object. */
static void check_link(Kernel *kernel, uint32_t id) {
    ObjectId object = semantic_linked_object(kernel, id);
    identifier_at(&kernel->memory, id)->ltm = 0;
    if (object) {
        semantic_link(kernel, id, object);
    }
}

static bool semantic_is_on(const Kernel *kernel) {
    return kernel->settings.semantic.on;
}

const Mechanism SEMANTIC_MEMORY = {
    .state_bytes = sizeof(SemanticMemory),
    .init = semantic_init,
    .reset = semantic_reset,
    .unshare = semantic_unshare,
    .free = semantic_free,
    .bytes = semantic_bytes,
    .mark = semantic_mark,
    .is_on = semantic_is_on,
    .hooks = {[HOOK_LINK] = check_link,
              [HOOK_WAVE_ENDS] = link_answer_stores,
              [HOOK_OUTPUT] = link_answer_at_output},
};

static Knowledge *own_knowledge(const Kernel *kernel) {
    SemanticMemory *semantic = semantic_of(kernel);
    return semantic->knowledge = knowledge_own(semantic->knowledge);
}

ObjectId semantic_object(Kernel *kernel, uint32_t number) {
    SemanticMemory *semantic = semantic_of(kernel);
    ObjectId object = number ? knowledge_find(semantic->knowledge, number) : 0;
    if (!object) {
        Knowledge *knowledge = own_knowledge(kernel);
        if (knowledge->numbers_used < kernel->settings.semantic.first_number) {
            knowledge->numbers_used = kernel->settings.semantic.first_number - 1;
        }
        object = knowledge_add_object(knowledge, number);
        ARRAY_PUSH(semantic->usage, (Usage){-INFINITY, 0});
        usage_rank(semantic, object);
    }
    return object;
}

void semantic_add_fact(Kernel *kernel, ObjectId object, Feature feature) {
    symbols_pin(&kernel->memory.symbols, feature.attribute);
    symbols_pin(&kernel->memory.symbols, feature.value);
    knowledge_add_fact(own_knowledge(kernel), object, feature);
    usage_rank(semantic_of(kernel), object);
}

uint32_t semantic_remove_facts(Kernel *kernel, ObjectId object, Feature pattern) {
    return knowledge_remove(own_knowledge(kernel), object, pattern);
}

ObjectId semantic_linked_object(const Kernel *kernel, Symbol symbol) {
    uint32_t number = memory_ltm(&kernel->memory, symbol);
    return number ? knowledge_find(semantic_of(kernel)->knowledge, number) : 0;
}

void semantic_link(Kernel *kernel, Symbol id, ObjectId object) {
    SemanticMemory *semantic = semantic_of(kernel);
    Identifier *identifier = identifier_at(&kernel->memory, id);
    if (!identifier->ltm) {
        ARRAY_PUSH(semantic->instances, id);
    }
    identifier->ltm = object_at(semantic->knowledge, object)->number;
}

void semantic_write_feature(const Kernel *kernel, Feature feature, Text *out) {
    text_add(out, " ^");
    print_value(out, memory_value(&kernel->memory, feature.attribute));
    text_add_char(out, ' ');
    if (feature.value == ANY_VALUE) {
        text_add(out, "<any>");
    } else if (symbol_is_identifier(feature.value)) {
        const Knowledge *knowledge = semantic_of(kernel)->knowledge;
        text_addf(out, "@%u", object_at(knowledge, identifier_index(feature.value))->number);
    } else {
        print_value(out, memory_value(&kernel->memory, feature.value));
    }
}

void semantic_write_object(const Kernel *kernel, ObjectId object, Text *out) {
    const Knowledge *knowledge = semantic_of(kernel)->knowledge;
    ARRAY(Feature) newest_first = {0};
    FOR_EACH_FACT (fact, knowledge, object) {
        ARRAY_PUSH(newest_first, fact->feature);
    }
    text_addf(out, "(@%u", object_at(knowledge, object)->number);
    while (newest_first.count) {
        semantic_write_feature(kernel, ARRAY_POP(newest_first), out);
    }
    text_add_char(out, ')');
    ARRAY_FREE(newest_first);
}
