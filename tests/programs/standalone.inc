/* Follows a take-away kernel, and checks it on small whole numbers, where every result is exact. */
constexpr int N = 37;
constexpr int LD = 40;
#ifdef FIXED
#define SIZES(...)
#else
#define SIZES(...) __VA_ARGS__,
#endif

int main(void) {
    static scalar a[N][LD], b [[maybe_unused]][N][LD], c[N][LD], wanted[N][LD];
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) a[j][i] = i == j ? 2 : (i * 7 + j) % 3 - 1, b[j][i] = (i + j * 5) % 7 - 3;
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            for (int k = 0; k < N; k++) {
#if defined IS_gemm
                wanted[j][i] += 2 * a[k][i] * b[j][k];
#elif defined IS_syrk
                wanted[j][i] += i >= j ? 2 * a[k][i] * a[k][j] : 0;
#else
                wanted[j][i] = b[j][i], c[j][i] += k <= j ? b[k][i] * a[j][k] : 0;
#endif
            }
#if defined IS_gemm
    KERNEL(SIZES(N, N, N) 2, *a, LD, *b, LD, *c, LD);
#elif defined IS_syrk
    KERNEL(SIZES(N, N) 2, *a, LD, *c, LD);
#else
    KERNEL(SIZES(N, N) * a, LD, *c, LD);
#endif
    for (int j = 0; j < N; j++)
        for (int i = 0; i < LD; i++)
            if (c[j][i] != wanted[j][i]) return 1;
    return 0;
}
