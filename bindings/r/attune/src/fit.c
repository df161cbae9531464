#include <R_ext/Rdynload.h>
#include <Rinternals.h>
#include <attune.h>

/* An interrupt leaves by longjmp, and the library then frees what it holds. */
static void allow_interrupt(int restart, int iteration) { (void)restart, (void)iteration, R_CheckUserInterrupt(); }

/* `points` and `start` are transposed, since Attune reads rows. */
static SEXP fit_kmeans(SEXP points, SEXP k, SEXP start, SEXP max_iter, SEXP restarts, SEXP tol, SEXP seed) {
    const attune_points table = {REAL(points), ATTUNE_DOUBLE, Rf_ncols(points), Rf_nrows(points)};
    attune_kmeans_options options = attune_kmeans_defaults(Rf_asInteger(k));
    options.max_iter = Rf_asInteger(max_iter), options.restarts = Rf_asInteger(restarts);
    options.tol = Rf_asReal(tol), options.seed = Rf_asInteger(seed);
    options.init = Rf_isNull(start) ? NULL : REAL(start), options.progress = allow_interrupt;

    SEXP fit =
        PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"centers", "labels", "inertia", "iterations", "converged", ""}));
    double *centers = REAL(SET_VECTOR_ELT(fit, 0, Rf_allocVector(REALSXP, options.k * table.columns)));
    int *labels = INTEGER(SET_VECTOR_ELT(fit, 1, Rf_allocVector(INTSXP, table.rows)));
    attune_kmeans_result result;
    if (attune_kmeans(&table, &options, centers, labels, &result) != ATTUNE_OK) Rf_error("%s", result.message);
    SET_VECTOR_ELT(fit, 2, Rf_ScalarReal(result.inertia));
    SET_VECTOR_ELT(fit, 3, Rf_ScalarInteger(result.iterations));
    SET_VECTOR_ELT(fit, 4, Rf_ScalarLogical(result.converged));
    UNPROTECT(1);
    return fit;
}

static SEXP nearest_centers(SEXP points, SEXP centers) {
    const attune_points table = {REAL(points), ATTUNE_DOUBLE, Rf_ncols(points), Rf_nrows(points)};
    SEXP labels = PROTECT(Rf_allocVector(INTSXP, table.rows));
    attune_kmeans_result result;
    if (attune_kmeans_predict(&table, Rf_ncols(centers), REAL(centers), INTEGER(labels), &result) != ATTUNE_OK)
        Rf_error("%s", result.message);
    UNPROTECT(1);
    return labels;
}

void R_init_attune(DllInfo *library) {
    static const R_CallMethodDef calls[] = {{"fit_kmeans", (DL_FUNC)(void (*)(void))fit_kmeans, 7},
                                            {"nearest_centers", (DL_FUNC)(void (*)(void))nearest_centers, 2},
                                            {NULL, NULL, 0}};
    R_registerRoutines(library, NULL, calls, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
