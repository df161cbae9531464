#include "crossover.h"

#include <math.h>
#include <strings.h>

#include "runtime/scratch.h"

enum { ASKS_FOR_CROSSOVER = 3, ASKS_FOR_LEAST_MULTISHIFT = 12 };
constexpr int LEAST_CROSSOVER = 32;
constexpr int REFERENCE_LEAST_MULTISHIFT = 75;
constexpr int LARGEST_PLAIN_SCHUR = 600; /* beyond it, early deflation saves more sweeps than it costs */

static bool names(const char *name, const char *stem) { return strncasecmp(name + 1, stem, 5) == 0; }

/* Smaller answers than the reference's come from a program's own ilaenv, and stand. */
EXPORTED index_t attune_adjusted_answer(index_t asks, const char *name, size_t name_length, index_t n1, index_t n2,
                                        index_t n3, index_t answer) {
    if (name_length < 6) return answer;
    if (asks == ASKS_FOR_LEAST_MULTISHIFT && answer == REFERENCE_LEAST_MULTISHIFT)
        return names(name, "hseqr") || strncasecmp(name + 1, "laqr", 4) == 0 ? LARGEST_PLAIN_SCHUR : answer;
    if (asks != ASKS_FOR_CROSSOVER || answer < LEAST_CROSSOVER) return answer;
    const int letter = *name | 0x20, size = letter == 's' ? 4 : letter == 'z' ? 16 : 8, padding = 2 * CACHE_LINE / size;
    const index_t room = RESERVE_BYTES / size * 9 / 10;
    if (names(name, "gehrd")) return max(LEAST_CROSSOVER, room / (max(0, n3) + padding) - (n1 - n3));
    if (!names(name, "gebrd") && !names(name, "sytrd") && !names(name, "hetrd")) return answer;
    const double excess =
        (double)(padding + (names(name, "gebrd") ? magnitude(n1 - n2) : 0)); /* of rows over columns */
    return max(LEAST_CROSSOVER, (index_t)(sqrt(excess * excess + 4 * (double)room) - excess) / 2);
}

/* make/lapack.mk sends the reference's queries here. */
// NOLINTBEGIN(bugprone-reserved-identifier)
typedef int query(const int *, const char *, const char *, const int *, const int *, const int *, const int *, size_t,
                  size_t);
query __real_ilaenv_, __wrap_ilaenv_;

int __wrap_ilaenv_(const int *asks, const char *name, const char *options, const int *n1, const int *n2, const int *n3,
                   const int *n4, size_t name_length, size_t options_length) {
    const int answer = __real_ilaenv_(asks, name, options, n1, n2, n3, n4, name_length, options_length);
    return (int)attune_adjusted_answer(*asks, name, name_length, *n1, *n2, *n3, answer);
}
// NOLINTEND(bugprone-reserved-identifier)
