#include "analysis/sweep/plan.h"

#include "analysis/fit/study.h"
#include "base/hash.h"
#include "base/random.h"

#include <inttypes.h>
#include <string.h>

size_t sweep_plan_cell_count(const SweepPlan *plan) {
    return plan->design.points.count * plan->subjects.count;
}

uint64_t sweep_plan_run_seed(const SweepPlan *plan, size_t point, size_t replicate) {
    uint64_t point_seed = random_derive_seed(plan->seed, plan->design.points.items[point].identity);
    return hash_mix(point_seed + plan->spec.replication.numbers[replicate]);
}

static bool gather_credit(SweepPlan *plan, Error *error) {
    DatasetList datasets = {0};
    bool listed = store_list_datasets(plan->study, &datasets, error);
    Text credit = {0};
    for (size_t i = 0; i < datasets.count; i++) {
        const char *citation = datasets.items[i].citation;
        if (!strstr(text_string(&credit), citation)) {
            text_addf(&credit, "%s%s", credit.length ? "; " : "", citation);
        }
    }
    plan->credit = arena_take_text(&plan->spec.arena, &credit);
    dataset_list_free(&datasets);
    return listed;
}

static bool load_study(SweepPlan *plan, Error *error) {
    bool loaded = study_choose_subjects(plan->study, plan->spec.subjects, plan->spec.subject_count,
                                        &plan->subjects, error);
    plan->protocols = NEW_ARRAY(Protocol, plan->subjects.count + 1);
    for (size_t i = 0; loaded && i < plan->subjects.count; i++) {
        loaded = store_load_subject(plan->study, plan->subjects.items[i].name, &plan->protocols[i],
                                    error);
    }
    return loaded && gather_credit(plan, error);
}

static bool plays_every_trial(const SweepPlan *plan, const Predictor *predictor) {
    for (size_t s = 0; s < plan->subjects.count; s++) {
        for (size_t t = 0; t < plan->protocols[s].trials.count; t++) {
            if (!predictor_plays(predictor, plan->protocols[s].trials.items[t].task, NULL)) {
                return false;
            }
        }
    }
    return true;
}

/* "all" means those that play the task. A model asked for by name stays, and its runs fail. */
static void drop_unfit_points(SweepPlan *plan) {
    const Lineup *lineup = &plan->spec.lineup;
    bool *dropped = NEW_ARRAY(bool, lineup->entrants.count);
    for (size_t i = 0; i < lineup->entrants.count; i++) {
        const Entrant *entrant = &lineup->entrants.items[i];
        dropped[i] = entrant->optional && !plays_every_trial(plan, &entrant->predictor);
    }
    DesignPoint *points = plan->design.points.items;
    size_t kept = 0;
    for (size_t i = 0; i < plan->design.points.count; i++) {
        if (!dropped[points[i].entrant]) {
            points[kept++] = points[i];
        }
    }
    plan->design.points.count = kept;
    free(dropped);
}

static Sha256 hash_and_clear(Text *text) {
    Sha256 hash = sha256_of(text_string(text), text->length);
    text_free(text);
    return hash;
}

/* What the spec means is hashed, not its text, so its layout and title may change. */
static void identify(SweepPlan *plan) {
    const Replication *replication = &plan->spec.replication;
    Text text = {0};
    text_addf(&text, "seed %" PRIu64 ", cycles %d, at least %zu, until %s within %.17g\n",
              plan->seed, plan->spec.cycles == CYCLES_1989 ? 1989 : 9, replication->fewest,
              OUTCOME_KEYS[replication->target], replication->target_error);
    for (size_t i = 0; i < replication->most; i++) {
        text_addf(&text, "%" PRIu64 "\n", replication->numbers[i]);
    }
    for (size_t i = 0; i < plan->design.points.count; i++) {
        const DesignPoint *point = &plan->design.points.items[i];
        text_addf(&text, "%s: %s\n", point->identity, point->settings);
    }
    plan->identity.design = hash_and_clear(&text);

    for (size_t i = 0; i < plan->spec.lineup.entrants.count; i++) {
        const Predictor *predictor = &plan->spec.lineup.entrants.items[i].predictor;
        if (predictor->model) {
            predictor_print_rules_hash(predictor, &text);
        }
        text_add_char(&text, '\n');
    }
    plan->identity.rules = hash_and_clear(&text);

    for (size_t i = 0; i < plan->subjects.count; i++) {
        const SubjectSummary *subject = &plan->subjects.items[i];
        text_addf(&text, "%s  %s\n", subject->sha256.hex, subject->name);
    }
    plan->identity.data = hash_and_clear(&text);
    snprintf(plan->identity.version, sizeof plan->identity.version, "%s", SUBTOWER_VERSION);
}

bool sweep_plan_make(const char *spec_path, const char *database, uint64_t seed, SweepPlan *plan,
                     Error *error) {
    *plan = (SweepPlan){.seed = seed};
    if (!sweep_spec_read(spec_path, &plan->spec, error) ||
        !design_make(&plan->spec, seed, &plan->design, error)) {
        return false;
    }
    plan->study = store_open(database, STORE_READ, error);
    if (!plan->study || !load_study(plan, error) ||
        !lineup_learn(&plan->spec.lineup, plan->study, error)) {
        return false;
    }
    for (size_t i = 0; i < plan->design.points.count; i++) {
        DesignPoint *point = &plan->design.points.items[i];
        point->predictor.others = plan->spec.lineup.entrants.items[point->entrant].predictor.others;
    }
    drop_unfit_points(plan);
    double runs = (double)sweep_plan_cell_count(plan) * (double)plan->spec.replication.fewest;
    if (runs > SWEEP_MOST_RUNS) {
        return error_at(error, ERROR_LIMIT, spec_path, 0, 0,
                        "this makes %.0f runs, and the limit is %d", runs, SWEEP_MOST_RUNS);
    }
    identify(plan);
    return true;
}

void sweep_plan_free(SweepPlan *plan) {
    for (size_t i = 0; plan->protocols && i < plan->subjects.count; i++) {
        protocol_free(&plan->protocols[i]);
    }
    free(plan->protocols);
    subject_list_free(&plan->subjects);
    store_close(plan->study);
    design_free(&plan->design);
    sweep_spec_free(&plan->spec);
}
