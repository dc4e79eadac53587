#include "analysis/aloud/codes.h"

#include "analysis/fit/store.h"
#include "analysis/stats/distribution.h"
#include "base/random.h"

#include <string.h>
#include <strings.h>

enum { STRATA_PER_SUBJECT = 2 };

/* The codes of all that was said before one move. */
typedef struct {
    bool has_speech;
    Text codes;
} Heard;

typedef struct {
    const CodeRequest *request;
    const CodeAgreements *result;
    FlagSeries *strata; /* by code, then subject, then whether the move is a trial's first */
    size_t strata_per_code;
} Tally;

static bool lists_code(const char *codes, const char *code) {
    size_t length = strlen(code);
    for (const char *at = codes; *(at += strspn(at, ";,| ")); at += strcspn(at, ";,|")) {
        if (strncasecmp(at, code, length) == 0 &&
            strchr(";,|", at[length + strspn(at + length, " ")])) {
            return true;
        }
    }
    return false;
}

static bool is_coded(const Protocol *protocol) {
    for (size_t t = 0; t < protocol->trials.count; t++) {
        if (trial_field(&protocol->trials.items[t], FIELD_CODE)) {
            return true;
        }
    }
    return false;
}

static void tally_move(Tally *tally, size_t stratum, const Heard *heard, MoveRow row) {
    const CodeRequest *request = tally->request;
    for (size_t c = 0; c < tally->result->codes.count; c++) {
        const char *code = tally->result->codes.items[c].code;
        FlagPair pair = {lists_code(text_string(&heard->codes), code), false};
        for (const Sign *sign = request->signs; sign < request->signs + request->sign_count;
             sign++) {
            pair.second |= strcasecmp(sign->code, code) == 0 && sign_is_shown(sign, row);
        }
        ARRAY_PUSH(tally->strata[c * tally->strata_per_code + stratum], pair);
    }
}

/* Returns whether any move had speech. */
static bool tally_trial(Tally *tally, size_t subject, const Trial *trial, const Replay *replay,
                        const ReplayTrial *replayed) {
    StepWalk walk = {.trial = trial};
    Heard heard = {0};
    bool counted = false;
    for (const Step *step = NULL; (step = step_walk_next(&walk));) {
        const char *codes = step_field(step, FIELD_CODE);
        heard.has_speech |= codes || step_field(step, FIELD_UTTERANCE);
        text_addf(&heard.codes, "%s;", codes ? codes : "");
        size_t index = step->moves_before;
        if (step->kind == STEP_MOVE && heard.has_speech && index < replayed->move_count) {
            tally_move(tally, STRATA_PER_SUBJECT * subject + (index == 0), &heard,
                       (MoveRow){replay, replayed, &replayed->moves[index]});
            counted = true;
        }
        if (step->kind == STEP_MOVE) {
            heard.has_speech = false;
            text_truncate(&heard.codes, 0);
        }
    }
    text_free(&heard.codes);
    return counted;
}

static bool tally_subject(Tally *tally, Store *store, const Fit *fit, size_t subject,
                          size_t *subject_count, Error *error) {
    const char *name = fit->subjects[subject].replay->subject;
    Protocol protocol;
    if (!store_load_subject(store, name, &protocol, error)) {
        return false;
    }
    SubjectFit whole = {0};
    bool loaded = !is_coded(&protocol) || fit_load_subject(store, fit, name, &whole, error);
    bool counted = false;
    for (size_t t = 0; loaded && whole.replay && t < whole.replay->trial_count; t++) {
        const ReplayTrial *replayed = &whole.replay->trials[t];
        const Trial *trial = protocol_find_trial(&protocol, replayed->number);
        counted |= trial && strcmp(replayed->task, tally->request->task) == 0 &&
                   tally_trial(tally, subject, trial, whole.replay, replayed);
    }
    *subject_count += counted;
    replay_free(whole.replay);
    protocol_free(&protocol);
    return loaded;
}

static void list_codes(const CodeRequest *request, CodeAgreements *result) {
    for (size_t s = 0; s < request->sign_count; s++) {
        bool is_new = true;
        for (size_t c = 0; c < result->codes.count; c++) {
            is_new &= strcasecmp(result->codes.items[c].code, request->signs[s].code) != 0;
        }
        if (is_new) {
            ARRAY_PUSH(result->codes, (CodeAgreement){.code = request->signs[s].code});
        }
    }
}

static void test_codes(const Tally *tally, CodeAgreements *result) {
    Quantity *p = NEW_ARRAY(Quantity, result->codes.count);
    for (size_t c = 0; c < result->codes.count; c++) {
        CodeAgreement *code = &result->codes.items[c];
        code->agreement =
            agreement_of(tally->strata + c * tally->strata_per_code, tally->strata_per_code,
                         random_derive_seed(tally->request->seed, code->code));
        p[c] = code->agreement.p;
    }
    holm_adjust(p, result->codes.count);
    for (size_t c = 0; c < result->codes.count; c++) {
        result->codes.items[c].p_holm = p[c];
    }
    free(p);
}

bool codes_compare(Store *store, const Fit *fit, const CodeRequest *request, CodeAgreements *result,
                   Error *error) {
    *result = (CodeAgreements){0};
    list_codes(request, result);
    Tally tally = {request, result, .strata_per_code = STRATA_PER_SUBJECT * fit->subject_count};
    size_t strata_count = result->codes.count * tally.strata_per_code;
    tally.strata = NEW_ARRAY(FlagSeries, strata_count + 1);
    bool done = true;
    for (size_t s = 0; done && s < fit->subject_count; s++) {
        /* The speech of a stale subject may be about other moves than those replayed. */
        done = fit->subjects[s].stale || fit->subjects[s].replay->simulated != request->simulated ||
               tally_subject(&tally, store, fit, s, &result->subject_count, error);
    }
    if (done) {
        test_codes(&tally, result);
    }
    for (size_t i = 0; i < strata_count; i++) {
        ARRAY_FREE(tally.strata[i]);
    }
    free(tally.strata);
    return done;
}
