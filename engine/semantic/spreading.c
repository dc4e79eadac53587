/* Spreading activation. The sources are the objects that have an instance with elements in working
 * memory. From each, activation runs along stored links, strongest path first: a link passes on
 * the continue-probability, divided by its object's number of links.
 *
 * The scaling is Soar 9.6.3's, found by measuring it. Each source gives out the same total however
 * far it reaches, and an object gains the logarithm of what it received over the baseline. */
#include "engine/semantic/semantic.h"

#include <math.h>

/* Leaves in work.children the number of each object that this one links to, once for each link. */
static void list_children(SemanticMemory *semantic, ObjectId object) {
    const Knowledge *knowledge = semantic->knowledge;
    IndexList *children = &semantic->work.children;
    children->count = 0;
    FOR_EACH_FACT (fact, knowledge, object) {
        if (symbol_is_identifier(fact->feature.value)) {
            ARRAY_PUSH(*children,
                       object_at(knowledge, identifier_index(fact->feature.value))->number);
        }
    }
    index_list_sort(children);
}

/* A path may not take a link twice, nor turn straight back to its source. */
static bool would_loop(const Path *paths, uint32_t path, ObjectId child) {
    if (paths[path].depth == 1 && child == paths[0].object) {
        return true;
    }
    for (uint32_t at = path; at; at = paths[at].from) {
        if (paths[at].object == child && paths[paths[at].from].object == paths[path].object) {
            return true;
        }
    }
    return false;
}

static void extend(SemanticMemory *semantic, const SemanticSettings *settings, uint32_t index) {
    SemanticWork *work = &semantic->work;
    Path path = work->paths.items[index];
    list_children(semantic, path.object);
    const IndexList *children = &work->children;
    for (size_t i = 0, links; i < children->count && work->paths.count <= settings->spreading_limit;
         i += links) {
        for (links = 1;
             i + links < children->count && children->items[i + links] == children->items[i];) {
            links++;
        }
        ObjectId child = knowledge_find(semantic->knowledge, children->items[i]);
        double amount =
            path.amount * settings->continuation * (double)links / (double)children->count;
        if (amount < settings->baseline ||
            (settings->avoid_loops && would_loop(work->paths.items, index, child))) {
            continue;
        }
        uint32_t longer = (uint32_t)work->paths.count;
        ARRAY_PUSH(work->paths, (Path){child, index, path.depth + 1, amount});
        if (path.depth + 1 < settings->spreading_depth) {
            heap_push(&work->frontier, (Ranked){amount, ~longer, longer});
        }
    }
}

static void receive(SemanticWork *work, ObjectId object, double amount) {
    if (!index_map_get(&work->receivers, object)) {
        ARRAY_PUSH(work->received, 0);
        index_map_set(&work->receivers, object, (uint32_t)work->received.count);
    }
    work->received.items[index_map_get(&work->receivers, object) - 1] += amount;
}

/* Shares out a total of 1. */
static void spread_from(SemanticMemory *semantic, const SemanticSettings *settings,
                        ObjectId source) {
    SemanticWork *work = &semantic->work;
    work->paths.count = 0;
    heap_clear(&work->frontier);
    ARRAY_PUSH(work->paths, (Path){.object = source, .amount = 1});
    extend(semantic, settings, 0);
    while (work->frontier.entries.count && work->paths.count <= settings->spreading_limit) {
        extend(semantic, settings, heap_pop(&work->frontier).item);
    }
    double total = 0;
    for (size_t i = 1; i < work->paths.count; i++) {
        total += work->paths.items[i].amount;
    }
    for (size_t i = 1; i < work->paths.count; i++) {
        receive(work, work->paths.items[i].object, work->paths.items[i].amount / total);
    }
}

/* Also drops the instances that have left working memory. */
static void find_sources(Kernel *kernel) {
    SemanticMemory *semantic = semantic_of(kernel);
    SEMANTIC_MEMORY.mark(kernel);
    index_map_clear(&semantic->work.sources);
    for (size_t i = 0; i < semantic->instances.count; i++) {
        Symbol id = semantic->instances.items[i];
        if (memory_next_wme(&kernel->memory, id, 0, WME_PRESENT)) {
            index_map_set(&semantic->work.sources, semantic_linked_object(kernel, id), true);
        }
    }
}

/* The logarithm of what one source gives out, in units of the baseline. */
static double log_scale(const Kernel *kernel) {
    const SemanticSettings *settings = &kernel->settings.semantic;
    if (settings->mode == ACTIVATION_ACT_R) {
        return settings->association;
    }
    return usage_unused_base_level(kernel) + log(settings->continuation / settings->baseline) +
           settings->spreading_depth * log1p(settings->continuation);
}

void spread_activation(Kernel *kernel) {
    SemanticMemory *semantic = semantic_of(kernel);
    const SemanticSettings *settings = &kernel->settings.semantic;
    SemanticWork *work = &semantic->work;
    index_map_clear(&work->receivers);
    work->received.count = 0;
    if (!settings->spreading || settings->mode < ACTIVATION_BASE_LEVEL) {
        return;
    }
    find_sources(kernel);
    for (size_t i = 0; i < work->sources.keys.count; i++) {
        spread_from(semantic, settings, work->sources.keys.items[i]);
    }
    double scale = log_scale(kernel);
    for (size_t i = 0; i < work->received.count; i++) {
        work->received.items[i] = fmax(scale + log(work->received.items[i]), 0);
    }
}
