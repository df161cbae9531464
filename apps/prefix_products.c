/* Each product is the one before times the next matrix. */
#include <string.h>

#include "attune.h"
#include "base.h"
#include "cblas.h"

constexpr int AHEAD = 4096; /* bytes */

EXPORTED attune_status attune_prefix_products(attune_type type, int64_t count, int order, const void *matrices,
                                              void *products) {
    if ((type != ATTUNE_FLOAT && type != ATTUNE_DOUBLE) || count < 0 || order < 1) return ATTUNE_BAD_ARGUMENT;
    if (count == 0) return ATTUNE_OK;
    const size_t bytes = (size_t)order * order * (type == ATTUNE_FLOAT ? sizeof(float) : sizeof(double));
    const uintptr_t from = (uintptr_t)matrices, to = (uintptr_t)products;
    if (!matrices || !products || (from < to + count * bytes && to < from + count * bytes)) return ATTUNE_BAD_ARGUMENT;
    memcpy(products, matrices, bytes);
    for (int64_t i = 1; i < count; i++) {
        const void *before = (const char *)products + (i - 1) * bytes, *next = (const char *)matrices + i * bytes;
        void *product = (char *)products + i * bytes;
        /* The next product cannot start until this one's stores are done, so they must not miss the cache. */
        for (size_t byte = 0; bytes <= AHEAD && byte < bytes; byte += CACHE_LINE)
            fetch(product, AHEAD + byte), fetch(next, AHEAD + byte);
        if (type == ATTUNE_FLOAT)
            cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, order, order, order, 1, before, order, next, order,
                        0, product, order);
        else
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, order, order, order, 1, before, order, next, order,
                        0, product, order);
    }
    return ATTUNE_OK;
}
