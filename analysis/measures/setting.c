#include "analysis/measures/setting.h"

#include "protocols/design/design.h"

bool fits_read_manifests(Store *store, Fits *fits, Error *error) {
    (void)store, (void)error;
    for (Fit *fit = fits->items; fit < fits->items + fits->count; fit++) {
        fit->display_name = fit->label;
        fit->judged_by = "";
    }
    return true;
}

static void add_terms(const SubjectMeasures *subject, const Protocol *protocol, StudyTerms *terms,
                      LimitSigns *signs) {
    for (size_t t = 0; t < subject->trial_count; t++) {
        const ReplayTrial *replayed = subject->trials[t].trial;
        const Trial *trial = protocol_find_trial(protocol, replayed->number);
        if (trial) {
            terms->move_limited += trial->move_limit > 0;
            terms->time_limited += trial->time_limit_ms > 0;
            terms->with_feedback += trial->progress_feedback;
        }
        if (!trial || !trial->move_limit) {
            limit_signs_add(signs, replayed->move_count, replayed->optimal_moves, replayed->solved);
        }
    }
}

bool cohort_read_terms(Store *store, const Cohort *cohort, StudyTerms *terms, Error *error) {
    *terms = (StudyTerms){0};
    LimitSigns signs = {0};
    bool designed = false, read = store_has_designs(store, &designed, error);
    for (size_t s = 0; read && s < cohort->roster_count; s++) {
        const SubjectFit *fit = cohort->roster[s]->fit;
        Protocol protocol = {0};
        read = !designed || fit->stale ||
               store_load_subject(store, fit->replay->subject, &protocol, error);
        add_terms(cohort->roster[s], &protocol, terms, &signs);
        protocol_free(&protocol);
    }
    terms->apparent_limit = limit_signs_multiple(&signs);
    terms->stopped = signs.unsolved;
    return read;
}
