/* Called from multiply.R through .C, which passes every argument by address. */
#include <cblas.h>

void multiply(const int *m, const int *n, const int *k, const double *a, const double *b, double *c) {
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, *m, *n, *k, 1, a, *m, b, *k, 0, c, *m);
}
