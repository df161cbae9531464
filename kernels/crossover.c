/* The reference's reductions work in blocks until little is left, and hand that to routines that are ours. This tells
 * them how much ours can take. make/lapack.mk sends their queries here. */
#include <math.h>
#include <strings.h>

#include "runtime/scratch.h"

enum { ASKS_FOR_BLOCK = 1, ASKS_FOR_CROSSOVER = 3, ASKS_FOR_LEAST_MULTISHIFT = 12 };
constexpr int REFERENCE_LEAST_MULTISHIFT = 75;
constexpr int LARGEST_PLAIN_SCHUR = 600; /* beyond it, early deflation saves more sweeps than it costs */
constexpr int LEAST_CROSSOVER = 32;

typedef int query(const int *, const char *, const char *, const int *, const int *, const int *, const int *, size_t,
                  size_t);
query __real_ilaenv_, __wrap_ilaenv_; // NOLINT(bugprone-reserved-identifier)

// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __wrap_ilaenv_(const int *asks, const char *name, const char *options, const int *n1, const int *n2, const int *n3,
                   const int *n4, size_t name_length, size_t options_length) {
    const int answer = __real_ilaenv_(asks, name, options, n1, n2, n3, n4, name_length, options_length);
    if (*asks == ASKS_FOR_LEAST_MULTISHIFT && answer == REFERENCE_LEAST_MULTISHIFT && name_length >= 6 &&
        (strncasecmp(name + 1, "hseqr", 5) == 0 || strncasecmp(name + 1, "laqr", 4) == 0))
        return LARGEST_PLAIN_SCHUR;
    /* Half of an indefinite panel's work is a vector at a time, in proportion to its width. */
    if (*asks == ASKS_FOR_BLOCK && answer == 64 && name_length == 6 && strncasecmp(name + 3, "trf", 3) == 0) return 32;
    if (*asks != ASKS_FOR_CROSSOVER || answer < LEAST_CROSSOVER || name_length < 6) return answer;
    const int letter = *name | 0x20, size = letter == 's' ? 4 : letter == 'z' ? 16 : 8, padding = 2 * CACHE_LINE / size;
    const double room = 0.9 * RESERVE_BYTES / size;
    double excess = padding; /* of rows over columns */
    if (strncasecmp(name + 1, "gehrd", 5) == 0) return (int)fmax(LEAST_CROSSOVER, room / (*n3 + padding) - (*n1 - *n3));
    if (strncasecmp(name + 1, "gebrd", 5) == 0) excess += fabs((double)*n1 - *n2);
    else if (strncasecmp(name + 3, "trd", 3) != 0) return answer;
    return (int)fmax(LEAST_CROSSOVER, (sqrt(excess * excess + 4 * room) - excess) / 2);
}
