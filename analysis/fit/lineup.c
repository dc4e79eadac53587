#include "analysis/fit/lineup.h"

#include "base/suggest.h"

#include <string.h>
#include <unistd.h>

static Entrant *find_reference(const Lineup *lineup, const char *reference) {
    for (size_t i = 0; i < lineup->entrants.count; i++) {
        if (strcmp(lineup->entrants.items[i].reference, reference) == 0) {
            return &lineup->entrants.items[i];
        }
    }
    return NULL;
}

static bool is_built_in(const char *name) {
    bool found = baseline_find(name) != NULL;
    ModelNames bundled = model_bundled_names();
    for (size_t i = 0; i < bundled.count; i++) {
        found = found || strcmp(bundled.items[i], name) == 0;
    }
    model_names_free(&bundled);
    return found;
}

/* An edited copy of a model often keeps its name, and must not pass for the original. */
static bool name_is_taken(const Lineup *lineup, const char *name) {
    for (size_t i = 0; i < lineup->entrants.count; i++) {
        if (strcmp(lineup->entrants.items[i].name, name) == 0) {
            return true;
        }
    }
    return is_built_in(name);
}

/* A word that names no file is passed on as it is, to be refused with a list of the models. */
static const char *locate(Lineup *lineup, const char *reference) {
    if (!lineup->folder || reference[0] == '/' || is_built_in(reference)) {
        return reference;
    }
    const char *path = arena_format(&lineup->arena, "%s/%s", lineup->folder, reference);
    return strpbrk(reference, "/.") || access(path, F_OK) == 0 ? path : reference;
}

static bool add_entrant(Lineup *lineup, const char *reference, bool optional, Error *error) {
    Entrant *present = find_reference(lineup, reference);
    if (present) {
        present->optional = present->optional && optional;
        return true;
    }
    Entrant entrant = {.reference = arena_string(&lineup->arena, reference), .optional = optional};
    if (!predictor_open(&entrant.predictor, locate(lineup, reference), error)) {
        return false;
    }
    if (optional && entrant.predictor.model && model_info(entrant.predictor.model)->individual) {
        predictor_close(&entrant.predictor);
        return true;
    }
    const char *name = predictor_name(&entrant.predictor);
    entrant.name = name_is_taken(lineup, name) ? entrant.reference : name;
    ARRAY_PUSH(lineup->entrants, entrant);
    return true;
}

static bool add_all(Lineup *lineup, Error *error) {
    ModelNames bundled = model_bundled_names();
    bool added = true;
    for (size_t i = 0; added && i < bundled.count; i++) {
        added = add_entrant(lineup, bundled.items[i], true, error);
    }
    model_names_free(&bundled);
    for (const Baseline *baseline = BASELINES; added && baseline->name; baseline++) {
        added = add_entrant(lineup, baseline->name, true, error);
    }
    return added;
}

bool lineup_add(Lineup *lineup, const char *reference, Error *error) {
    return strcmp(reference, "all") == 0 ? add_all(lineup, error)
                                         : add_entrant(lineup, reference, false, error);
}

bool lineup_add_list(Lineup *lineup, const char *references, Error *error) {
    for (const char *rest = references;; rest++) {
        rest += strspn(rest, " ");
        size_t length = strcspn(rest, ",");
        if (length == 0) {
            return error_set(error, ERROR_USAGE, "a model's name is missing in '%s'", references);
        }
        if (!lineup_add(lineup, arena_substring(&lineup->arena, rest, length), error)) {
            return false;
        }
        rest += length;
        if (!*rest) {
            return true;
        }
    }
}

bool lineup_keep_players(Lineup *lineup, const Task *task, Text *dropped, Error *error) {
    for (size_t i = 0; i < lineup->entrants.count; i++) {
        const Entrant *entrant = &lineup->entrants.items[i];
        if (!entrant->optional && !predictor_plays(&entrant->predictor, task, error)) {
            return false;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < lineup->entrants.count; i++) {
        Entrant *entrant = &lineup->entrants.items[i];
        if (predictor_plays(&entrant->predictor, task, NULL)) {
            lineup->entrants.items[kept++] = *entrant;
            continue;
        }
        if (dropped) {
            text_addf(dropped, "%s%s", dropped->length ? ", " : "", entrant->name);
        }
        predictor_close(&entrant->predictor);
    }
    lineup->entrants.count = kept;
    return true;
}

static void list_parameters(const Entrant *entrant, Suggestion *suggestion, Text *out) {
    const ParameterList *parameters = predictor_parameters(&entrant->predictor);
    text_addf(out, "\n%s has %s", entrant->name, parameters->count ? "these:" : "none.");
    for (int i = 0; i < parameters->count; i++) {
        suggestion_offer(suggestion, parameters->items[i].name);
        text_addf(out, "\n  %s: ", parameters->items[i].name);
        parameter_print_range(&parameters->items[i], out);
    }
}

bool lineup_require_parameter(const Lineup *lineup, const char *name, Error *error) {
    for (size_t i = 0; i < lineup->entrants.count; i++) {
        const Predictor *predictor = &lineup->entrants.items[i].predictor;
        if (parameter_find(predictor_parameters(predictor), name) != NO_PARAMETER) {
            return true;
        }
    }
    Suggestion suggestion = {.typed = name};
    Text valid = {0};
    for (size_t i = 0; i < lineup->entrants.count; i++) {
        list_parameters(&lineup->entrants.items[i], &suggestion, &valid);
    }
    if (suggestion.best) {
        error_set(error, ERROR_USAGE, "no parameter named '%s'; did you mean '%s'?%s", name,
                  suggestion.best, text_string(&valid));
    } else {
        error_set(error, ERROR_USAGE, "no parameter named '%s'%s", name, text_string(&valid));
    }
    text_free(&valid);
    return false;
}

bool lineup_assign(Lineup *lineup, const char *assignment, Error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals) {
        return error_set(error, ERROR_USAGE, "a setting is NAME=VALUE, not '%s'", assignment);
    }
    const char *name = arena_substring(&lineup->arena, assignment, (size_t)(equals - assignment));
    bool assigned = lineup_require_parameter(lineup, name, error);
    for (size_t i = 0; assigned && i < lineup->entrants.count; i++) {
        Predictor *predictor = &lineup->entrants.items[i].predictor;
        const ParameterList *parameters = predictor_parameters(predictor);
        assigned = parameter_find(parameters, name) == NO_PARAMETER ||
                   parameters_set_text(&predictor->settings, parameters, name, equals + 1, error);
    }
    return assigned;
}

bool lineup_learn(Lineup *lineup, Store *store, Error *error) {
    bool learned = true;
    for (size_t i = 0; learned && i < lineup->entrants.count; i++) {
        learned = predictor_learn(&lineup->entrants.items[i].predictor, store, error);
    }
    return learned;
}

void lineup_count_cycles(Lineup *lineup, CycleCount cycles) {
    for (size_t i = 0; i < lineup->entrants.count; i++) {
        Predictor *predictor = &lineup->entrants.items[i].predictor;
        predictor->cycles = predictor->model ? cycles : CYCLES_SOAR9;
    }
}

void lineup_free(Lineup *lineup) {
    for (size_t i = 0; i < lineup->entrants.count; i++) {
        predictor_close(&lineup->entrants.items[i].predictor);
    }
    ARRAY_FREE(lineup->entrants);
    arena_free(&lineup->arena);
}
