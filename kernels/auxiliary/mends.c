#include "mends.h"

#include <math.h>

#include "reference.h"

#if PARTS == 1
index_t stebz(char order, selection wanted, int n, real tolerance, const real *d, const real *e, int *found,
              int *blocks, real *values, int *block_of, int *ends, real *work, int *integer_work) {
    const int first = (int)wanted.first, last = (int)wanted.last;
    int info = 0;
    for (const char *range = "IA"; *range; range++) {
        reference_stebz(range, &order, &n, &wanted.low, &wanted.high, &first, &last, &tolerance, d, e, found, blocks,
                        values, block_of, ends, work, integer_work, &info, 1, 1);
        if (*found == last - first + 1 || info < 0) return info;
    }
    int *numbers = integer_work, kept = 0;
    for (int i = 0; i < *found; i++) {
        numbers[i] = 1;
        for (int j = 0; j < *found; j++) numbers[i] += values[j] < values[i] || (values[j] == values[i] && j < i);
    }
    for (int i = 0; i < *found && kept <= last - first; i++)
        if (numbers[i] >= first && numbers[i] <= last) values[kept] = values[i], block_of[kept++] = block_of[i];
    *found = kept;
    return info;
}
#endif

index_t skip_balancing(view a, integers first, integers last, real *scales) {
    if (isfinite(largest_part(a, WHOLE))) return DECLINED;
    put_integer(first, 0, 1), put_integer(last, 0, a.rows);
    for (index_t i = 0; i < a.rows; i++) scales[i] = 1;
    return 0;
}

index_t skip_iteration(view h, index_t last, scalar *values, scalar *more_values) {
    const view below = {h.at + 1, 1, h.rows - 1, 1, h.across + 1, false};
    if (isfinite(largest_part(h, UPPER)) && isfinite(largest_part(below, WHOLE))) return DECLINED;
    for (index_t i = 0; i < h.rows; i++) values[i] = more_values[i] = NAN;
    return last;
}
