#include "analysis/fit/describe.h"

#include "analysis/fit/shell_word.h"

#include <inttypes.h>

/* Lists every parameter, and adds those that are not at their defaults to the two texts. */
static void describe_parameters(Fit *fit, const Predictor *predictor, Text *changes,
                                Text *options) {
    const ParameterList *parameters = predictor_parameters(predictor);
    fit->parameter_count = (size_t)parameters->count;
    fit->parameters = ARENA_ARRAY(&fit->arena, FitParameter, fit->parameter_count);
    for (int i = 0; i < parameters->count; i++) {
        const Parameter *parameter = &parameters->items[i];
        Text value = {0};
        parameter_print_value(parameter, predictor->settings.values[i], &value);
        FitParameter *used = &fit->parameters[i];
        used->name = arena_string(&fit->arena, parameter->name);
        used->value = arena_take_text(&fit->arena, &value);
        if (predictor->settings.values[i] != parameter->initial) {
            const char *assignment = arena_format(&fit->arena, "%s=%s", used->name, used->value);
            text_addf(changes, "%s%s", changes->length ? ", " : "", assignment);
            shell_add_option(options, "--set", assignment);
        }
    }
}

void fit_describe(Fit *fit, const Entrant *entrant, uint64_t seed) {
    const Predictor *predictor = &entrant->predictor;
    const ModelInfo *info = predictor->model ? model_info(predictor->model) : NULL;
    Arena *arena = &fit->arena;
    fit->name = arena_string(arena, entrant->name);
    fit->description = arena_string(arena, info ? info->title : predictor->baseline->description);
    fit->citation = arena_string(arena, info ? info->citation : "");
    fit->baseline = !info;
    fit->cross_validated = predictor_learns(predictor);
    fit->seed = seed;
    fit->cycle_limit = info ? info->cycle_cap : 0;
    fit->cycles_1989 = predictor->cycles == CYCLES_1989;
    fit->version = SUBTOWER_VERSION;

    Text hash = {0}, changes = {0}, options = {0};
    predictor_print_rules_hash(predictor, &hash);
    fit->rules_sha256 = arena_take_text(arena, &hash);
    shell_add_option(&options, "--model", entrant->reference);
    describe_parameters(fit, predictor, &changes, &options);
    if (fit->cycles_1989) {
        text_addf(&changes, "%s1989 cycles", changes.length ? ", " : "");
        text_add(&options, " --cycles 1989");
    }
    text_addf(&options, " --seed %" PRIu64, seed);
    fit->options = arena_take_text(arena, &options);
    fit->label =
        changes.length ? arena_format(arena, "%s (%s)", fit->name, changes.bytes) : fit->name;
    text_free(&changes);
}

void fit_describe_data(Fit *fit, const SubjectList *subjects) {
    for (size_t i = 0; i < subjects->count; i++) {
        fit->simulated = fit->simulated || subjects->items[i].simulated;
    }
    Sha256 hash = subject_list_sha256(subjects);
    fit->data_sha256 = arena_string(&fit->arena, hash.hex);
}
