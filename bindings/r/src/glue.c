/* Passes values between R and libsubtower. Each handle is an external pointer with a finalizer,
 * since an error or an interrupt in R leaves a function without returning through it. */
#include <R.h>
#include <R_ext/Rdynload.h>
#include <Rinternals.h>
#include <subtower/subtower.h>

static SEXP handle_of(void *object, R_CFinalizer_t finalizer, const SubtowerError *error) {
    if (!object) {
        Rf_errorcall(R_NilValue, "%s", error->message);
    }
    SEXP handle = PROTECT(R_MakeExternalPtr(object, R_NilValue, R_NilValue));
    R_RegisterCFinalizerEx(handle, finalizer, TRUE);
    UNPROTECT(1);
    return handle;
}

/* A handle that was saved and loaded again, or sent to another process, holds null. */
static void *object_of(SEXP handle) {
    void *object = R_ExternalPtrAddr(handle);
    if (!object) {
        Rf_errorcall(R_NilValue, "this was made in another R session; make it again");
    }
    return object;
}

/* A list that ends with null, and lasts until the call returns. NULL gives null. */
static const char *const *strings_of(SEXP vector) {
    if (Rf_isNull(vector)) {
        return NULL;
    }
    R_xlen_t count = XLENGTH(vector);
    const char **strings = (const char **)R_alloc((size_t)count + 1, sizeof *strings);
    for (R_xlen_t i = 0; i <= count; i++) {
        strings[i] = i < count ? Rf_translateCharUTF8(STRING_ELT(vector, i)) : NULL;
    }
    return strings;
}

static SEXP text_of(const char *text) {
    return Rf_ScalarString(Rf_mkCharCE(text ? text : "", CE_UTF8));
}

/* ---- Jobs ---- */

static void finalize_job(SEXP handle) {
    subtower_job_free(R_ExternalPtrAddr(handle));
    R_ClearExternalPtr(handle);
}

static SEXP job_new(SEXP arguments) {
    SubtowerError error;
    return handle_of(subtower_job_new(strings_of(arguments), &error), finalize_job, &error);
}

static SEXP job_free(SEXP handle) {
    finalize_job(handle);
    return R_NilValue;
}

static SEXP job_wait(SEXP handle) {
    enum { POLL_MS = 50 };
    const SubtowerJobResult *result = NULL;
    while (!(result = subtower_job_wait(object_of(handle), POLL_MS))) {
        R_CheckUserInterrupt();
    }
    const char *members[] = {"status", "output", "messages", "names", "tables", ""};
    SEXP list = PROTECT(Rf_mkNamed(VECSXP, members));
    SET_VECTOR_ELT(list, 0, Rf_ScalarInteger(result->status));
    SET_VECTOR_ELT(list, 1, text_of(result->output));
    SET_VECTOR_ELT(list, 2, text_of(result->messages));
    SEXP names = SET_VECTOR_ELT(list, 3, Rf_allocVector(STRSXP, (R_xlen_t)result->table_count));
    SEXP tables = SET_VECTOR_ELT(list, 4, Rf_allocVector(STRSXP, (R_xlen_t)result->table_count));
    for (R_xlen_t i = 0; i < XLENGTH(names); i++) {
        SET_STRING_ELT(names, i, Rf_mkCharCE(result->tables[i].name, CE_UTF8));
        SET_STRING_ELT(tables, i, Rf_mkCharCE(result->tables[i].csv, CE_UTF8));
    }
    UNPROTECT(1);
    return list;
}

/* ---- Parameters ---- */

static SEXP row_of(const SubtowerParameter *parameter) {
    if (!parameter) {
        return R_NilValue;
    }
    const char *members[] = {"name", "type",    "value",       "minimum", "maximum",
                             "free", "choices", "description", ""};
    SEXP row = PROTECT(Rf_mkNamed(VECSXP, members));
    SET_VECTOR_ELT(row, 0, text_of(parameter->name));
    SET_VECTOR_ELT(row, 1, text_of(parameter->type));
    SET_VECTOR_ELT(row, 2, Rf_ScalarReal(parameter->value));
    SET_VECTOR_ELT(row, 3, Rf_ScalarReal(parameter->minimum));
    SET_VECTOR_ELT(row, 4, Rf_ScalarReal(parameter->maximum));
    SET_VECTOR_ELT(row, 5, Rf_ScalarLogical(parameter->free));
    SEXP choices = SET_VECTOR_ELT(row, 6, Rf_allocVector(STRSXP, parameter->choice_count));
    for (int i = 0; i < parameter->choice_count; i++) {
        SET_STRING_ELT(choices, i, Rf_mkCharCE(parameter->choices[i], CE_UTF8));
    }
    SET_VECTOR_ELT(row, 7, text_of(parameter->description));
    UNPROTECT(1);
    return row;
}

static void finalize_model(SEXP handle) {
    subtower_model_free(R_ExternalPtrAddr(handle));
}

static SEXP model_open(SEXP reference) {
    SubtowerError error;
    return handle_of(subtower_model_open(strings_of(reference)[0], NULL, 0, &error), finalize_model,
                     &error);
}

static SEXP model_parameter(SEXP handle, SEXP index) {
    return row_of(subtower_model_parameter(object_of(handle), (size_t)Rf_asInteger(index)));
}

/* ---- Likelihoods ---- */

static void finalize_likelihood(SEXP handle) {
    subtower_likelihood_free(R_ExternalPtrAddr(handle));
}

static SEXP likelihood_new(SEXP database, SEXP model, SEXP free_names, SEXP settings, SEXP subjects,
                           SEXP of, SEXP seed, SEXP threads) {
    SubtowerLikelihoodOptions options = {strings_of(database)[0],   strings_of(model)[0],
                                         strings_of(free_names),    strings_of(settings),
                                         strings_of(subjects),      strings_of(of)[0],
                                         (uint64_t)Rf_asReal(seed), Rf_asInteger(threads)};
    SubtowerError error;
    return handle_of(subtower_likelihood_new(&options, &error), finalize_likelihood, &error);
}

static SEXP likelihood_parameter(SEXP handle, SEXP index) {
    return row_of(subtower_likelihood_parameter(object_of(handle), (size_t)Rf_asInteger(index)));
}

/* Returns the log likelihood, and after it the gradient if that is wanted. */
static SEXP likelihood_evaluate(SEXP handle, SEXP values, SEXP replay, SEXP with_gradient) {
    bool has_slopes = Rf_asLogical(with_gradient) == TRUE;
    SEXP result = PROTECT(Rf_allocVector(REALSXP, 1 + (has_slopes ? XLENGTH(values) : 0)));
    SubtowerError error;
    if (!subtower_likelihood_evaluate(object_of(handle), REAL(values), (size_t)XLENGTH(values),
                                      Rf_asLogical(replay) == TRUE, REAL(result),
                                      has_slopes ? REAL(result) + 1 : NULL, &error)) {
        Rf_errorcall(R_NilValue, "%s", error.message);
    }
    UNPROTECT(1);
    return result;
}

#define ROUTINE(name, arguments)                                                                   \
    { #name, (DL_FUNC)(void (*)(void))(name), arguments }

void R_init_subtower(DllInfo *library);

void R_init_subtower(DllInfo *library) {
    static const R_CallMethodDef ROUTINES[] = {ROUTINE(job_new, 1),
                                               ROUTINE(job_wait, 1),
                                               ROUTINE(job_free, 1),
                                               ROUTINE(model_open, 1),
                                               ROUTINE(model_parameter, 2),
                                               ROUTINE(likelihood_new, 8),
                                               ROUTINE(likelihood_parameter, 2),
                                               ROUTINE(likelihood_evaluate, 4),
                                               {NULL, NULL, 0}};
    R_registerRoutines(library, NULL, ROUTINES, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
