#include "signatures.h"

#include <string.h>

static extent plain(int rows, int columns) { return (extent){rows, columns, false, false}; }
static extent invertible(int rows, int columns) { return (extent){rows, columns, true, false}; }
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
    if (is(shape, "syr2k") || is(shape, "her2k"))
        return (signature){
            "ffnkxAByC", 2 * (n + 1.0) * n * k, {operated(flags[1], n, k), operated(flags[1], n, k), plain(n, n)}};
    if (is(shape, "symm") || is(shape, "hemm"))
        return (signature){"ffmnxAByC", 2.0 * m * n * order, {plain(order, order), plain(m, n), plain(m, n)}};
    if (is(shape, "potrf")) return (signature){"fnCi", 1.0 * n * n * n / 3, {none, none, invertible(n, n)}};
    if (is(shape, "getrf")) {
        const double least = m < n ? m : n;
        return (signature){"mnCpi", (m + n - least * 4 / 3) * least * least, {none, none, {m, n, true, true}}};
    }
    if (is(shape, "gemv")) {
        const bool turned = flags[0] != 'N';
        return (signature){"fmnxAbyc", 2.0 * m * n, {plain(m, n), plain(turned ? m : n, 1), plain(turned ? n : m, 1)}};
    }
    if (is(shape, "ger")) return (signature){"mnxabC", 2.0 * m * n, {plain(m, 1), plain(n, 1), plain(m, n)}};
    if (is(shape, "symv") || is(shape, "hemv"))
        return (signature){"fnxAbyc", 2.0 * n * n, {plain(n, n), plain(n, 1), plain(n, 1)}};
    if (is(shape, "trsv") || is(shape, "trmv"))
        return (signature){"fffnAc", 1.0 * n * n, {invertible(n, n), none, plain(n, 1)}};
    if (is(shape, "kmeans")) return (signature){"mnkAC", 2.0 * 11 * m * n * k, {plain(m, n), none, plain(m, k)}};
    if (is(shape, "axpy")) return (signature){"nxac", 2.0 * n, {plain(n, 1), none, plain(n, 1)}};
    if (is(shape, "trsm") || is(shape, "trmm"))
        return (signature){"ffffmnxAC", 1.0 * m * n * order, {invertible(order, order), none, plain(m, n)}};
    return (signature){0};
}
