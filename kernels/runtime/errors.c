/* The error handlers, and the reference library's other helpers. */
#include "errors.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cblas.h"

/* Part of the reference library's interface. While RowMajorStrg is set, Netlib's handlers swap some positions. */
REPLACEABLE int RowMajorStrg, CBLAS_CallFromC;

constexpr int LONGEST_NAME = 32;

REPLACEABLE void xerbla_(const char *routine, const int *position, size_t routine_length) {
    /* C callers leave the length out, so it only ever shortens the name. */
    int length = 0;
    while ((size_t)length < routine_length && length < LONGEST_NAME && routine[length] > ' ') length++;
    fprintf(stderr, "attune: argument %d of %.*s has an illegal value\n", *position, length, routine);
}

REPLACEABLE void xerbla_64_(const char *routine, const int64_t *position, size_t routine_length) {
    xerbla_(routine, &(int){(int)*position}, routine_length);
}

REPLACEABLE void xerbla_array_(const char *routine, const int *length, const int *position) {
    char name[LONGEST_NAME + 1];
    snprintf(name, sizeof name, "%-*.*s", LONGEST_NAME, (int)max(0, *length), routine);
    xerbla_(name, position, LONGEST_NAME);
}

REPLACEABLE void xerbla_array_64_(const char *routine, const int64_t *length, const int64_t *position) {
    xerbla_array_(routine, &(int){(int)min(*length, LONGEST_NAME)}, &(int){(int)*position});
}

REPLACEABLE void cblas_xerbla(int position, const char *routine, const char *format, ...) {
    fprintf(stderr, "attune: argument %d of %s has an illegal value\n", position, routine);
    va_list details;
    va_start(details, format);
    vfprintf(stderr, format, details);
    va_end(details);
}

REPLACEABLE void cblas_xerbla_64(int64_t position, const char *routine, const char *format, ...) {
    char details[256];
    va_list values;
    va_start(values, format);
    vsnprintf(details, sizeof details, format, values);
    va_end(values);
    cblas_xerbla((int)position, routine, "%s", details);
}

static char capital(char c) { return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c); }

REPLACEABLE int lsame_(const char *a, const char *b) { return capital(*a) == capital(*b); }
REPLACEABLE int64_t lsame_64_(const char *a, const char *b) { return capital(*a) == capital(*b); }

void attune_refuse_fortran(const char *routine, int position) { xerbla_(routine, &position, strlen(routine)); }
void attune_refuse_fortran_64(const char *routine, int position) {
    xerbla_64_(routine, &(int64_t){position}, strlen(routine));
}

void attune_refuse_cblas(const char *routine, int position) {
    RowMajorStrg = 0; /* the position is already the caller's own */
    cblas_xerbla(position, routine, "");
}

void attune_refuse_cblas_64(const char *routine, int position) {
    RowMajorStrg = 0;
    cblas_xerbla_64(position, routine, "");
}
