#include "signatures.h"

#include <string.h>

static extent plain(int rows, int columns) { return (extent){rows, columns, false}; }
static extent invertible(int rows, int columns) { return (extent){rows, columns, true}; }
static extent operated(char trans, int rows, int columns) {
    return trans == 'N' ? plain(rows, columns) : plain(columns, rows);
}

static bool is(const call *shape, const char *stem) { return strcmp(shape->routine + 1, stem) == 0; }

signature describe_call(const call *shape) {
    const int m = shape->m, n = shape->n, k = shape->k, order = shape->flags[0] == 'L' ? m : n;
    const char *flags = shape->flags;
    const extent none = {0};
    if (is(shape, "gemm"))
        return (signature){
            "ffmnkxAByC", 2.0 * m * n * k, {operated(flags[0], m, k), operated(flags[1], k, n), plain(m, n)}};
    if (is(shape, "syrk") || is(shape, "herk"))
        return (signature){"ffnkxAyC", (n + 1.0) * n * k, {operated(flags[1], n, k), none, plain(n, n)}};
    if (is(shape, "trsm"))
        return (signature){"ffffmnxAC", 1.0 * m * n * order, {invertible(order, order), none, plain(m, n)}};
    return (signature){0};
}
