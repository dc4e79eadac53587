#include "report/reproduction/reproduce.h"

#include "base/embedded.h"
#include "report/reproduction/claims.h"

extern const EmbeddedFile bundled_data[];

typedef struct {
    const char *model, *assignment;
} Variant;

static const Variant RUNS[PAPER_RUN_COUNT] = {
    [RUN_RN] = {"rn", NULL},
    [RUN_AS] = {"as", NULL},
    [RUN_PD] = {"pd", NULL},
    [RUN_NO_CHUNKING] = {"rn", "chunking=off"},
    [RUN_NO_NOTICING] = {"rn", "noticing=false"},
    [RUN_NO_NESTING] = {"rn", "nesting=false"},
};

static const Variant ALTERNATIVES[] = {
    {"rn", "candidates=top-disks"},   {"pd", "repeat-if-forced=false"},
    {"rn", "destination-wins=never"}, {"rn", "destination-wins=always"},
    {"rn", "tower-history=none"},     {"rn", "first-move-spares-largest=false"},
    {"rn", "next-operator=false"},    {"ruiz-newell", "abandon-goals=false"},
    {"rn", "chunking=all-goals"},     {"rn", "habits-hide-towers=true"},
    {"rn", "noticing-onset=8"},       {"rn", "noticing-onset=16"},
    {"rn", "noticing-onset=31"},      {"as", "towers-from-trial=5"},
};

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {[REPRODUCED] = "reproduced",
                                        [NOT_REPRODUCED] = "not reproduced",
                                        [NOT_CHECKABLE] = "not checkable",
                                        [BY_CONSTRUCTION] = "by construction"};
    return names[verdict];
}

static bool run_variant(const Reproduction *reproduction, Variant variant, Observation *observation,
                        Error *error) {
    return observe(variant.model, variant.assignment, reproduction->task, reproduction->cycles,
                   observation, error);
}

bool reproduce(CycleCount cycles, Reproduction *reproduction, Error *error) {
    *reproduction = (Reproduction){.cycles = cycles, .task = task_open("classic", error)};
    bool ok = reproduction->task;
    for (int i = 0; ok && i < PAPER_RUN_COUNT; i++) {
        ok = run_variant(reproduction, RUNS[i], &reproduction->runs[i], error);
    }
    for (size_t i = 0; ok && i < COUNT_OF(ALTERNATIVES); i++) {
        Alternative alternative = {.assignment = ALTERNATIVES[i].assignment};
        ok = run_variant(reproduction, ALTERNATIVES[i], &alternative.observation, error);
        ARRAY_PUSH(reproduction->alternatives, alternative);
    }
    if (ok) {
        reproduction->published =
            cJSON_Parse(embedded_find(bundled_data, "ruiz-newell-1989.json")->bytes);
        claims_judge(reproduction);
    }
    return ok;
}

void reproduction_free(Reproduction *reproduction) {
    for (int i = 0; i < PAPER_RUN_COUNT; i++) {
        observation_free(&reproduction->runs[i]);
    }
    for (size_t i = 0; i < reproduction->alternatives.count; i++) {
        observation_free(&reproduction->alternatives.items[i].observation);
    }
    ARRAY_FREE(reproduction->alternatives);
    ARRAY_FREE(reproduction->judgements);
    cJSON_Delete(reproduction->published);
    task_close(reproduction->task);
    arena_free(&reproduction->arena);
}
