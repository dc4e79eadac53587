/* Reading goes on after a mistake, with fallbacks; only the first is reported (json_file.h). */
#include "analysis/sweep/spec.h"

#include "analysis/sweep/factors.h"
#include "base/file.h"

#include <libgen.h>
#include <limits.h>
#include <string.h>

enum { SPEC_FORMAT = 1, SPEC_MOST_BYTES = 4 << 20 };
enum { USUAL_FEWEST_SEEDS = 5, USUAL_MOST_SEEDS = 200 };

const char *const DESIGN_NAMES[] = {"grid", "random", "sobol", NULL};

static const cJSON *top(const JsonFile *file, const char *key) {
    return json_file_member(file->root, key);
}

/* A string stands for a list of one. */
static const char **read_names(JsonFile *file, const cJSON *member, size_t *count, Arena *arena) {
    const cJSON *item = cJSON_IsString(member) ? member : json_file_elements(file, member);
    *count = !item ? 0 : item == member ? 1 : (size_t)cJSON_GetArraySize(member);
    if (member && !item) {
        json_file_fail(file, member, "the list of \"%s\" is empty", member->string);
    }
    const char **names = ARENA_ARRAY(arena, const char *, *count);
    for (size_t i = 0; item && i < *count; i++, item = item->next) {
        names[i] = arena_string(arena, json_file_string(file, item, ""));
    }
    return names;
}

static void read_cycles(JsonFile *file, SweepSpec *spec) {
    const cJSON *cycles = top(file, "cycles");
    const char *name =
        cJSON_GetNumberValue(cycles) == 1989 ? "1989" : json_file_string(file, cycles, "soar9");
    Error refusal;
    if (!cycle_count_parse(name, &spec->cycles, &refusal)) {
        json_file_fail(file, cycles, "%s", refusal.message);
    }
}

static void read_models(JsonFile *file, SweepSpec *spec) {
    const cJSON *models = json_file_required(file, file->root, "models");
    size_t count = 0;
    const char **references = read_names(file, models, &count, &spec->arena);
    spec->lineup.folder =
        arena_string(&spec->arena, dirname(arena_string(&spec->arena, spec->path)));
    for (size_t i = 0; i < count && !file->failed; i++) {
        Error refusal;
        if (!lineup_add(&spec->lineup, references[i], &refusal)) {
            Text cause = {0};
            error_describe(&refusal, &cause);
            json_file_fail(file, models, "%s", text_string(&cause));
            text_free(&cause);
        }
    }
    lineup_count_cycles(&spec->lineup, spec->cycles);
}

static void read_design(JsonFile *file, SweepSpec *spec) {
    const cJSON *design = top(file, "design"), *samples = top(file, "samples");
    spec->design = (DesignKind)json_file_word(file, design, DESIGN_NAMES, DESIGN_GRID);
    spec->samples = (size_t)json_file_integer(file, samples, 1, SWEEP_MOST_POINTS, 0);
    if (spec->design == DESIGN_GRID && samples) {
        json_file_fail(file, samples, "\"samples\" needs a \"design\" of \"random\" or \"sobol\"");
    } else if (spec->design != DESIGN_GRID && !samples) {
        json_file_fail(file, design, "this design needs \"samples\", the number of points");
    }
}

static size_t read_seed_count(JsonFile *file, const cJSON *item, int least, int usual) {
    return (size_t)json_file_integer(file, item, least, SWEEP_MOST_SEEDS, usual);
}

static void read_target(JsonFile *file, const cJSON *seeds, Replication *replication) {
    static const char *const KEYS[] = {"standard_error", "of", "min", "max", NULL};
    const char *measures[OUTCOME_COUNT + 1] = {0};
    for (size_t i = 0; i < OUTCOME_COUNT; i++) {
        measures[i] = OUTCOME_KEYS[i];
    }
    json_file_object(file, seeds, KEYS);
    replication->target = (OutcomeKind)json_file_word(file, json_file_member(seeds, "of"), measures,
                                                      OUTCOME_CORRESPONDENCE);
    replication->target_error =
        json_file_number(file, json_file_member(seeds, "standard_error"), 0);
    replication->fewest =
        read_seed_count(file, json_file_member(seeds, "min"), 2, USUAL_FEWEST_SEEDS);
    replication->most = read_seed_count(file, json_file_member(seeds, "max"), 2, USUAL_MOST_SEEDS);
    if (replication->target_error <= 0) {
        json_file_fail(file, seeds, "\"seeds\" needs a \"standard_error\" above 0");
    } else if (replication->fewest > replication->most) {
        json_file_fail(file, seeds, "\"min\" (%zu) may not be above \"max\" (%zu)",
                       replication->fewest, replication->most);
    }
}

static int compare_seeds(const void *first, const void *second) {
    uint64_t one = *(const uint64_t *)first, other = *(const uint64_t *)second;
    return (one > other) - (one < other);
}

static void read_seed_list(JsonFile *file, const cJSON *seeds, Replication *replication) {
    size_t count = 0;
    for (const cJSON *item = seeds->child; item; item = item->next) {
        replication->numbers[count++] = (uint64_t)json_file_integer(file, item, 0, INT_MAX, 0);
    }
    if (count == 0 || count > SWEEP_MOST_SEEDS) {
        json_file_fail(file, seeds, "\"seeds\" must list from 1 to %d numbers", SWEEP_MOST_SEEDS);
    }
    qsort(replication->numbers, count, sizeof(uint64_t), compare_seeds);
    for (size_t i = 1; i < count; i++) {
        if (replication->numbers[i] == replication->numbers[i - 1]) {
            json_file_fail(file, seeds, "the seed %d is listed twice",
                           (int)replication->numbers[i]);
        }
    }
}

static void read_seeds(JsonFile *file, SweepSpec *spec) {
    Replication *replication = &spec->replication;
    const cJSON *seeds = top(file, "seeds");
    if (cJSON_IsObject(seeds)) {
        read_target(file, seeds, replication);
    } else {
        replication->fewest = replication->most = cJSON_IsArray(seeds)
                                                      ? (size_t)cJSON_GetArraySize(seeds)
                                                      : read_seed_count(file, seeds, 1, 1);
    }
    replication->numbers = ARENA_ARRAY(&spec->arena, uint64_t, replication->most);
    for (size_t i = 0; i < replication->most; i++) {
        replication->numbers[i] = i + 1;
    }
    if (cJSON_IsArray(seeds)) {
        read_seed_list(file, seeds, replication);
    }
}

static void read_heat_map(JsonFile *file, SweepSpec *spec) {
    const cJSON *heat_map = top(file, "heat_map"), *parameters = top(file, "parameters");
    size_t count = 0;
    const char **names = read_names(file, heat_map, &count, &spec->arena);
    if (count == 2 && strcmp(names[0], names[1]) != 0 && json_file_member(parameters, names[0]) &&
        json_file_member(parameters, names[1])) {
        memcpy(spec->heat_map, names, sizeof spec->heat_map);
    } else if (heat_map) {
        json_file_fail(file, heat_map, "\"heat_map\" must list two of the \"parameters\"");
    }
}

static bool read_spec(JsonFile *file, SweepSpec *spec) {
    static const char *const KEYS[] = {"sweep",    "title",   "description", "models",
                                       "design",   "samples", "parameters",  "seeds",
                                       "subjects", "cycles",  "heat_map",    NULL};
    if (json_file_number(file, top(file, "sweep"), SPEC_FORMAT) != SPEC_FORMAT) {
        json_file_fail(file, top(file, "sweep"),
                       "\"sweep\" is the format's version, which must be %d", SPEC_FORMAT);
    }
    if (!json_file_object(file, file->root, KEYS)) {
        return false;
    }
    spec->title = arena_string(&spec->arena, json_file_string(file, top(file, "title"), ""));
    read_cycles(file, spec);
    read_models(file, spec);
    read_design(file, spec);
    factors_read(file, top(file, "parameters"), spec);
    read_seeds(file, spec);
    read_heat_map(file, spec);
    spec->subjects = read_names(file, top(file, "subjects"), &spec->subject_count, &spec->arena);
    return !file->failed;
}

bool sweep_spec_read(const char *path, SweepSpec *spec, Error *error) {
    *spec = (SweepSpec){0};
    spec->path = arena_string(&spec->arena, path);
    Text text = {0};
    bool valid = file_read_text(path, SPEC_MOST_BYTES, &text, error);
    spec->text = arena_substring(&spec->arena, text_string(&text), text.length);
    JsonFile file = {.path = path, .text = spec->text, .length = text.length, .error = error};
    valid = valid && json_file_parse(&file) && read_spec(&file, spec);
    cJSON_Delete(file.root);
    text_free(&text);
    return valid;
}

void sweep_spec_free(SweepSpec *spec) {
    lineup_free(&spec->lineup);
    ARRAY_FREE(spec->factors);
    arena_free(&spec->arena);
}
