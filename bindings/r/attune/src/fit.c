#include <Rinternals.h>
#include <attune.h>

/* `points` and `start` are transposed, since Attune reads rows. */
SEXP fit_kmeans(SEXP points, SEXP k, SEXP start, SEXP max_iter, SEXP restarts, SEXP tol, SEXP seed) {
    const attune_points table = {REAL(points), ATTUNE_DOUBLE, Rf_ncols(points), Rf_nrows(points)};
    attune_kmeans_options options = attune_kmeans_defaults(Rf_asInteger(k));
    options.max_iter = Rf_asInteger(max_iter), options.restarts = Rf_asInteger(restarts);
    options.tol = Rf_asReal(tol), options.seed = Rf_asInteger(seed);
    options.init = Rf_isNull(start) ? NULL : REAL(start);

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
