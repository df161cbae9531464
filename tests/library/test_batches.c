#include <string.h>

#include "calling.h"

constexpr int COUNT = 37;
constexpr int SIZE = 40 * 40;
static scalar a[COUNT * SIZE], b[COUNT * SIZE], batched[COUNT * SIZE], one_by_one[COUNT * SIZE];

static void fill(void) {
    for (int i = 0; i < COUNT * SIZE; i++)
        a[i] = random_scalar(), b[i] = random_scalar(), batched[i] = one_by_one[i] = random_scalar();
}

TEST(a_strided_batch_gives_the_bits_of_single_calls) {
    for (int turn = 0; turn < repeats(20); turn++) {
        const interface way = between(COLUMN_MAJOR_INTERFACE, ROW_MAJOR_INTERFACE);
        const int m = between(0, 40), n = between(1, 40), k = between(0, 40), stride_b = between(0, 1) * SIZE;
        const char ta = one_of("NTC"), tb = one_of("NTC");
        fill(), force_random_settings();
        call_dgemm_batch_strided(way, ta, tb, m, n, k, 2, a, 40, SIZE, b, 40, stride_b, 3, batched, 40, SIZE, COUNT);
        for (int i = 0; i < COUNT; i++)
            call_dgemm(way, ta, tb, m, n, k, 2, a + i * SIZE, 40, b + i * stride_b, 40, 3, one_by_one + i * SIZE, 40);
        CHECK(memcmp((void *)batched, (void *)one_by_one, sizeof batched) == 0);
    }
}

#if PARTS == 2
typedef void element;
#else
typedef real element;
#endif

TEST(groups_are_all_checked_and_then_all_run) {
    const element *list_a[COUNT], *list_b[COUNT];
    element *list_c[COUNT];
    for (int i = 0; i < COUNT; i++)
        list_a[i] = a + i * SIZE, list_b[i] = b + (COUNT - 1 - i) * SIZE, list_c[i] = batched + i * SIZE;
    const CBLAS_TRANSPOSE trans[] = {CblasNoTrans, CblasTrans, CblasConjTrans};
    const int m[] = {3, 9, 40}, n[] = {17, 1, 33}, sizes[] = {7, 0, 30}, leading[] = {40, 40, 40};
    const scalar alpha[] = {1, 2, 3}, beta[] = {0, 1, -1};
    fill(), force_random_settings();
    CBLAS(gemm_batch)
    (CblasRowMajor, trans, trans, m, n, m, alpha, list_a, leading, list_b, leading, beta, list_c, (int[]){40, 40, 32},
     3, sizes);
    CHECK(memcmp((void *)batched, (void *)one_by_one, sizeof batched) == 0);
    CBLAS(gemm_batch)
    (CblasRowMajor, trans, trans, m, n, m, alpha, list_a, leading, list_b, leading, beta, list_c, leading, 3, sizes);
    for (int i = 0; i < COUNT; i++) {
        const int g = i < sizes[0] ? 0 : 2;
        call_dgemm(ROW_MAJOR_INTERFACE, "NTC"[g], "NTC"[g], m[g], n[g], m[g], alpha[g], list_a[i], 40, list_b[i], 40,
                   beta[g], one_by_one + i * SIZE, 40);
    }
    CHECK(memcmp((void *)batched, (void *)one_by_one, sizeof batched) == 0);
}
