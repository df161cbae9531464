/* Follows a stand-alone kernel, and checks it on small whole numbers, where every result is exact. */
#ifndef M
enum { M = 37, N = 37, K = 37 };
#endif
enum { LD = 40 };

#ifdef FIXED_SHAPE
#define SIZES(...)
#else
#define SIZES(...) __VA_ARGS__,
#endif
#ifdef TRANSPOSED_A
#define A(i, j) a[i][j]
#else
#define A(i, j) a[j][i]
#endif
#ifdef TRANSPOSED_B
#define B(i, j) b[i][j]
#else
#define B(i, j) b[j][i]
#endif

int main(void) {
    static scalar a[LD][LD], b [[maybe_unused]][LD][LD], c[LD][LD], wanted[LD][LD];
    for (int j = 0; j < LD; j++)
        for (int i = 0; i < LD; i++) a[j][i] = i == j ? 2 : (i * 7 + j * 2) % 3 - 1, b[j][i] = (i + j * 5) % 7 - 3;
    for (int j = 0; j < N; j++)
        for (int i = 0; i < M; i++)
            for (int k = 0; k < K; k++) {
#if defined IS_gemm
                wanted[j][i] += 2 * A(i, k) * B(k, j);
#elif defined IS_syrk
                wanted[j][i] += i >= j ? 2 * A(i, k) * A(j, k) : 0;
#else
                wanted[j][i] = B(i, j), c[j][i] += k <= j ? B(i, k) * A(k, j) : 0;
#endif
            }
#if defined IS_gemm
    KERNEL(SIZES(M, N, K) 2, *a, LD, *b, LD, *c, LD);
#elif defined IS_syrk
    KERNEL(SIZES(N, K) 2, *a, LD, *c, LD);
#else
    KERNEL(SIZES(M, N) * a, LD, *c, LD);
#endif
    for (int j = 0; j < LD; j++)
        for (int i = 0; i < LD; i++)
            if (c[j][i] != wanted[j][i]) return 1;
    return 0;
}
