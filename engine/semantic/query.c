/* Finds the most active object that fits a cue; of equals, the one stored last or, as in Soar, the
 * lowest number if activation has spread to them.
 *
 * There are two ways in. A rare feature leaves few objects, and they are all looked at. If every
 * feature is common, then a fitting object is likely to be near the top of the ranking of all
 * objects, so that is tried first, for about as long as the look at all would take. */
#include "engine/semantic/semantic.h"

#include <math.h>

enum { FEW_CANDIDATES = 64, RANKED_STEPS_PER_CANDIDATE = 4, CONTENDERS_EXPLAINED = 5 };

typedef struct {
    Kernel *kernel;
    SemanticMemory *semantic;
    const Knowledge *knowledge;
    const Cue *cue;
    uint64_t signature; /* of all that is wanted */
    Random *random;     /* null without noise */
    ContenderList *all;
    Contender best;
} Search;

void cue_clear(Cue *cue) {
    cue->wanted.count = cue->unwanted.count = cue->bounds.count = cue->prohibited.count = 0;
    cue->extreme = NO_SYMBOL;
}

void cue_free(Cue *cue) {
    ARRAY_FREE(cue->wanted);
    ARRAY_FREE(cue->unwanted);
    ARRAY_FREE(cue->bounds);
    ARRAY_FREE(cue->prohibited);
}

static bool is_number_of(const Search *search, const Fact *fact, Symbol attribute) {
    return fact->feature.attribute == attribute &&
           memory_is_number(&search->kernel->memory, fact->feature.value);
}

/* Each bound may be met by a different one of the attribute's values. */
static bool is_within(const Search *search, ObjectId object, Bound bound) {
    FOR_EACH_FACT (fact, search->knowledge, object) {
        if (!is_number_of(search, fact, bound.attribute)) {
            continue;
        }
        int order = memory_compare(&search->kernel->memory, fact->feature.value, bound.number);
        bool below = bound.relation == TEST_LESS || bound.relation == TEST_LESS_OR_EQUAL;
        if (order ? (order < 0) == below : bound.relation >= TEST_LESS_OR_EQUAL) {
            return true;
        }
    }
    return false;
}

static bool fits_cue(const Search *search, ObjectId object) {
    const Cue *cue = search->cue;
    bool fits = true;
    for (size_t i = 0; fits && i < cue->wanted.count; i++) {
        fits = knowledge_has(search->knowledge, object, cue->wanted.items[i]);
    }
    for (size_t i = 0; fits && i < cue->unwanted.count; i++) {
        fits = !knowledge_has(search->knowledge, object, cue->unwanted.items[i]);
    }
    for (size_t i = 0; fits && i < cue->bounds.count; i++) {
        fits = is_within(search, object, cue->bounds.items[i]);
    }
    for (size_t i = 0; fits && i < cue->prohibited.count; i++) {
        fits = object != cue->prohibited.items[i];
    }
    return fits;
}

/* -INFINITY if the object has no such number. */
static double extreme_of(const Search *search, ObjectId object) {
    double extreme = -INFINITY;
    FOR_EACH_FACT (fact, search->knowledge, object) {
        if (is_number_of(search, fact, search->cue->extreme)) {
            double value = memory_real(&search->kernel->memory, fact->feature.value);
            extreme = fmax(extreme, search->cue->least ? -value : value);
        }
    }
    return extreme;
}

static Ranked rank_of(Contender contender) {
    return (Ranked){contender_activation(contender),
                    contender.spread ? ~contender.number : contender.stamp, 0};
}

static bool beats(Contender a, Contender b) {
    return a.extreme != b.extreme ? a.extreme > b.extreme : ranks_above(rank_of(a), rank_of(b));
}

static int best_first(const void *first, const void *second) {
    const Contender *a = first;
    const Contender *b = second;
    return beats(*b, *a) - beats(*a, *b);
}

/* Spread is added to a base level, so an object that has none yet is given one. */
static Contender weigh(const Search *search, ObjectId object) {
    const SemanticWork *work = &search->semantic->work;
    uint32_t place = index_map_get(&work->receivers, object);
    Contender contender = {.object = object,
                           .number = object_at(search->knowledge, object)->number,
                           .stamp = object_at(search->knowledge, object)->stamp,
                           .base = search->semantic->usage.items[object].activation,
                           .spread = place ? work->received.items[place - 1] : 0};
    if (usage_is_always_fresh(&search->kernel->settings.semantic) ||
        (place && contender.base == -INFINITY)) {
        contender.base = usage_activation_now(search->kernel, object);
    }
    return contender;
}

static inline bool may_fit(const Search *search, ObjectId object) {
    return (object_at(search->knowledge, object)->signature & search->signature) ==
           search->signature;
}

static void consider(Search *search, ObjectId object) {
    if (!may_fit(search, object) || !fits_cue(search, object)) {
        return;
    }
    Contender contender = weigh(search, object);
    if (search->cue->extreme && (contender.extreme = extreme_of(search, object)) == -INFINITY) {
        return;
    }
    if (search->random) {
        contender.noise = search->kernel->settings.semantic.noise * random_logistic(search->random);
    }
    if (search->all) {
        ARRAY_PUSH(*search->all, contender);
    }
    if (!search->best.object || beats(contender, search->best)) {
        search->best = contender;
    }
}

/* An object with several values of an attribute is several times on that attribute's list. */
static void consider_all(Search *search, const Posting *posting) {
    IndexMap *seen = &search->semantic->work.copies;
    bool any_value = posting->feature.value == ANY_VALUE;
    for (uint32_t at = posting->first_fact; at;) {
        const Fact *fact = fact_at(search->knowledge, at);
        at = fact->next[any_value];
        if (!any_value) {
            consider(search, fact->object);
        } else if (!index_map_get(seen, fact->object)) {
            index_map_set(seen, fact->object, true);
            consider(search, fact->object);
        }
    }
    index_map_clear(seen);
}

static void rank_all_objects(SemanticMemory *semantic) {
    heap_set(&semantic->ranking, (Ranked){.item = 1});
    for (ObjectId object = 1; object < semantic->usage.count; object++) {
        usage_rank(semantic, object);
    }
}

/* Goes down the heap level by level, but not below an object that fits or that is less active than
 * one that does. Returns the best, or 0 if there is none or the steps ran out. */
static ObjectId most_active_that_fits(const Search *search, size_t steps) {
    const Heap *ranking = &search->semantic->ranking;
    IndexList *queue = &search->semantic->work.queue;
    Ranked best = {-INFINITY, 0, 0};
    queue->count = 0;
    ARRAY_PUSH(*queue, 0);
    for (size_t i = 0; i < queue->count; i++) {
        uint32_t position = queue->items[i];
        if (position >= ranking->entries.count ||
            !ranks_above(ranking->entries.items[position], best)) {
            continue;
        }
        if (steps-- == 0) {
            return 0;
        }
        Ranked entry = ranking->entries.items[position];
        if (may_fit(search, entry.item) && fits_cue(search, entry.item)) {
            best = entry;
        } else {
            ARRAY_PUSH(*queue, 2 * position + 1);
            ARRAY_PUSH(*queue, 2 * position + 2);
        }
    }
    return best.item;
}

/* The ranking leaves spread out, so those that receive any are considered too. */
static bool consider_most_active(Search *search, size_t steps) {
    if (search->semantic->ranking.entries.count == 0) {
        rank_all_objects(search->semantic);
    }
    ObjectId object = most_active_that_fits(search, steps);
    if (!object) {
        return false;
    }
    consider(search, object);
    const IndexList *receivers = &search->semantic->work.receivers.keys;
    for (size_t i = 0; i < receivers->count; i++) {
        consider(search, receivers->items[i]);
    }
    return true;
}

static const Posting *rarest_feature(const Knowledge *knowledge, const Cue *cue) {
    const Posting *rarest = knowledge_posting(knowledge, cue->wanted.items[0]);
    for (size_t i = 1; i < cue->wanted.count; i++) {
        const Posting *posting = knowledge_posting(knowledge, cue->wanted.items[i]);
        rarest = posting->count < rarest->count ? posting : rarest;
    }
    return rarest;
}

Contender query_best(Kernel *kernel, const Cue *cue, Random *random, ContenderList *all) {
    SemanticMemory *semantic = semantic_of(kernel);
    const SemanticSettings *settings = &kernel->settings.semantic;
    Search search = {kernel, semantic, semantic->knowledge, cue, .all = all};
    if (cue->wanted.count == 0) {
        return search.best;
    }
    search.random = settings->noise > 0 ? random : NULL;
    for (size_t i = 0; i < cue->wanted.count; i++) {
        search.signature |= feature_signature(cue->wanted.items[i]);
    }
    spread_activation(kernel);
    const Posting *rarest = rarest_feature(search.knowledge, cue);
    bool needs_all = rarest->count <= FEW_CANDIDATES || all || search.random || cue->extreme ||
                     usage_is_always_fresh(settings);
    if (needs_all ||
        !consider_most_active(&search, (size_t)rarest->count * RANKED_STEPS_PER_CANDIDATE)) {
        consider_all(&search, rarest);
    }
    if (all && all->count > 1) {
        qsort(all->items, all->count, sizeof *all->items, best_first);
    }
    return search.best;
}

static void explain_cue(const Kernel *kernel, const Cue *cue, Text *out) {
    static const char *const relations[] = {[TEST_LESS] = "<",
                                            [TEST_GREATER] = ">",
                                            [TEST_LESS_OR_EQUAL] = "<=",
                                            [TEST_GREATER_OR_EQUAL] = ">="};
    text_add(out, "Cue:");
    for (size_t i = 0; i < cue->wanted.count; i++) {
        semantic_write_feature(kernel, cue->wanted.items[i], out);
    }
    for (size_t i = 0; i < cue->unwanted.count; i++) {
        text_add(out, ", not");
        semantic_write_feature(kernel, cue->unwanted.items[i], out);
    }
    for (size_t i = 0; i < cue->bounds.count; i++) {
        text_add(out, ", ");
        memory_write_symbol(&kernel->memory, cue->bounds.items[i].attribute, out);
        text_addf(out, " %s ", relations[cue->bounds.items[i].relation]);
        memory_write_symbol(&kernel->memory, cue->bounds.items[i].number, out);
    }
    for (size_t i = 0; i < cue->prohibited.count; i++) {
        text_addf(out, ", not @%u",
                  object_at(semantic_of(kernel)->knowledge, cue->prohibited.items[i])->number);
    }
    if (cue->extreme) {
        text_add(out, cue->least ? ", with the least " : ", with the greatest ");
        memory_write_symbol(&kernel->memory, cue->extreme, out);
    }
}

/* Names the part of the activation in which the winner's lead is greatest. */
static const char *why_it_won(const SemanticSettings *settings, const ContenderList *all) {
    static const char *const bases[] = {[ACTIVATION_RECENCY] = "it was used last",
                                        [ACTIVATION_FREQUENCY] = "it was used most often",
                                        [ACTIVATION_BASE_LEVEL] = "its base level is higher",
                                        [ACTIVATION_ACT_R] = "its base level is higher"};
    if (all->count == 1) {
        return "nothing else fits";
    }
    Contender first = all->items[0];
    Contender second = all->items[1];
    if (first.extreme != second.extreme) {
        return "its value is the most extreme";
    }
    if (contender_activation(first) == contender_activation(second)) {
        return first.spread ? "of equally active objects, it has the lowest number"
                            : "of equally active objects, it was stored last";
    }
    double base = first.base - second.base;
    double spread = first.spread - second.spread;
    if (base + spread <= 0) {
        return "the noise favoured it";
    }
    return spread > base ? "more activation spread to it" : bases[settings->mode];
}

void query_explain(const Kernel *kernel, const Cue *cue, const ContenderList *all, Text *out) {
    const SemanticSettings *settings = &kernel->settings.semantic;
    explain_cue(kernel, cue, out);
    text_addf(out, "\n%zu object%s fit%s.\n", all->count, plural_ending(all->count),
              all->count == 1 ? "s" : "");
    for (size_t i = 0; i < all->count && i < CONTENDERS_EXPLAINED; i++) {
        Contender contender = all->items[i];
        text_add(out, "  ");
        semantic_write_object(kernel, contender.object, out);
        if (contender.base == -INFINITY) {
            text_add(out, "\n      never used\n");
        } else {
            text_addf(out, "\n      activation %.3f = base %.3f + spread %.3f + noise %.3f\n",
                      contender_activation(contender), contender.base, contender.spread,
                      contender.noise);
        }
    }
    if (all->count && contender_activation(all->items[0]) < settings->threshold) {
        text_addf(out, "It failed: @%u is under the threshold of %g.\n", all->items[0].number,
                  settings->threshold);
    } else if (all->count) {
        text_addf(out, "@%u won: %s.\n", all->items[0].number, why_it_won(settings, all));
    }
}
