/* Reference LAPACK runs QR and its relatives unblocked up to order 128, because a blocked step costs most BLAS
 * libraries much to start. On this one it pays sooner. make/lapack.mk sends the reference's queries here. */
#include <stddef.h>
#include <strings.h>

constexpr int ASKS_FOR_CROSSOVER = 3;
constexpr int REFERENCE_CROSSOVER = 128;
constexpr int OWN_CROSSOVER = 48;

typedef int query(const int *, const char *, const char *, const int *, const int *, const int *, const int *, size_t,
                  size_t);
query __real_ilaenv_, __wrap_ilaenv_; // NOLINT(bugprone-reserved-identifier)

// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __wrap_ilaenv_(const int *asks, const char *name, const char *options, const int *n1, const int *n2, const int *n3,
                   const int *n4, size_t name_length, size_t options_length) {
    static const char family[][6] = {"geqrf", "gelqf", "geqlf", "gerqf", "orgqr", "orglq",
                                     "orgql", "orgrq", "ungqr", "unglq", "ungql", "ungrq"};
    const int answer = __real_ilaenv_(asks, name, options, n1, n2, n3, n4, name_length, options_length);
    if (*asks != ASKS_FOR_CROSSOVER || answer != REFERENCE_CROSSOVER || name_length < 6) return answer;
    for (size_t i = 0; i < sizeof family / sizeof *family; i++)
        if (strncasecmp(name + 1, family[i], 5) == 0) return OWN_CROSSOVER;
    return answer;
}
