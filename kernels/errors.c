#include "errors.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cblas.h"

/* Part of the reference library's interface. While RowMajorStrg is set, Netlib's handlers swap some positions. */
EXPORTED int RowMajorStrg, CBLAS_CallFromC;

/* Weak, so that a program's own handler wins in a static link too. */
#define REPLACEABLE EXPORTED __attribute__((weak))

REPLACEABLE void xerbla_(const char *routine, const int *position, size_t routine_length) {
    /* C callers leave the length out, so it only ever shortens the name. */
    int length = 0;
    while ((size_t)length < routine_length && length < 32 && routine[length] > ' ') length++;
    fprintf(stderr, "attune: argument %d of %.*s has an illegal value\n", *position, length, routine);
}

REPLACEABLE void cblas_xerbla(int position, const char *routine, const char *format, ...) {
    fprintf(stderr, "attune: argument %d of %s has an illegal value\n", position, routine);
    va_list details;
    va_start(details, format);
    vfprintf(stderr, format, details);
    va_end(details);
}

void attune_refuse_fortran(const char *routine, int position) { xerbla_(routine, &position, strlen(routine)); }

void attune_refuse_cblas(const char *routine, int position) {
    RowMajorStrg = 0; /* the position is already the caller's own */
    cblas_xerbla(position, routine, "");
}
