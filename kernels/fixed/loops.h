/* Loops for sizes that the compiler knows. A stand-alone kernel carries a copy, so this is C and C++ alike, and needs
 * only `real`, VECTOR_BYTES and SUMS, the registers that may hold sums. A matrix is its address and two strides. */
#define FIXED __attribute__((always_inline)) static inline
#define EACH(i, end) _Pragma("GCC unroll 32") for (int i = 0; i < (end); i++)
#define MATRIX(x) const real *x, long x##_down, long x##_across

/* C = alpha A B + beta C in some rows and columns. The last vector ends with the rows, and may overlap the one before.
 * `side` is 0 for all of C, 1 for its lower triangle and -1 for its upper. */
#define DEFINE_TILE(lanes)                                                                                             \
    FIXED void tile_##lanes(int top, int rows, int left, int columns, int k, real alpha, MATRIX(a), MATRIX(b),         \
                            real beta, real *c, long c_across, int side) {                                             \
        typedef real piece __attribute__((vector_size(lanes * sizeof(real)), aligned(sizeof(real)), may_alias));       \
        const int count = (rows + lanes - 1) / lanes;                                                                  \
        piece sums[4][16] = {}, x[4] = {}, zero = {};                                                                  \
        int at[4] = {};                                                                                                \
        EACH(v, count) at[v] = top + (v + 1 < count ? v * lanes : rows - lanes);                                       \
        _Pragma("GCC unroll 6") for (int p = 0; p < k; p++) {                                                          \
            EACH(v, count) {                                                                                           \
                x[v] = zero;                                                                                           \
                if (__builtin_constant_p(a_down) && a_down == 1) x[v] = *(const piece *)(a + at[v] + p * a_across);    \
                else EACH(i, lanes) x[v][i] = a[(at[v] + i) * a_down + p * a_across];                                  \
            }                                                                                                          \
            EACH(j, columns) EACH(v, count) sums[v][j] += x[v] * b[p * b_down + (left + j) * b_across];                \
        }                                                                                                              \
        EACH(j, columns) {                                                                                             \
            real *to = c + (left + j) * c_across;                                                                      \
            EACH(v, count) x[v] = alpha * sums[v][j];                                                                  \
            if (side) {                                                                                                \
                EACH(i, rows)                                                                                          \
                if (side * (top + i - left - j) >= 0)                                                                  \
                    to[top + i] = x[i / lanes][top + i - at[i / lanes]] + (beta == 0 ? 0 : beta * to[top + i]);        \
                continue;                                                                                              \
            }                                                                                                          \
            if (beta != 0) {                                                                                           \
                EACH(v, count) x[v] += beta * *(piece *)(to + at[v]);                                                  \
            }                                                                                                          \
            EACH(v, count) * (piece *)(to + at[v]) = x[v];                                                             \
        }                                                                                                              \
    }

DEFINE_TILE(1)
DEFINE_TILE(2)
DEFINE_TILE(4)
DEFINE_TILE(8)
DEFINE_TILE(16)

FIXED void fixed_product(int m, int n, int k, real alpha, MATRIX(a), MATRIX(b), real beta, real *c, long c_across,
                         int side) {
    const int most = VECTOR_BYTES / sizeof(real), lanes = m >= most ? most : m >= 8 ? 8 : m >= 4 ? 4 : m >= 2 ? 2 : 1;
    const int vectors = (m + lanes - 1) / lanes, strips = (vectors + 2) / 3, height = (vectors + strips - 1) / strips;
    const int widest = SUMS / height < 16 ? SUMS / height : 16, panels = (n + widest - 1) / widest;
    EACH(strip, strips) EACH(panel, panels) {
        const int top = strip * vectors / strips * lanes,
                  bottom = strip + 1 < strips ? (strip + 1) * vectors / strips * lanes : m;
        const int left = panel * n / panels, columns = (panel + 1) * n / panels - left;
#define TILE(width)                                                                                                    \
    if (lanes == width)                                                                                                \
    tile_##width(top, bottom - top, left, columns, k, alpha, a, a_down, a_across, b, b_down, b_across, beta, c,        \
                 c_across, side)
        TILE(1);
        TILE(2);
        TILE(4);
        TILE(8);
        TILE(16);
    }
}

/* B = alpha T^-1 B, where T is n by n and lower triangular, and its diagonal has these reciprocals. */
FIXED void fixed_solve(int n, int columns, real alpha, MATRIX(t), const real *reciprocals, real *b, long b_down,
                       long b_across) {
    for (int j = 0; j < columns; j++) {
        real x[32] = {};
        EACH(i, n) x[i] = alpha * b[i * b_down + j * b_across];
        EACH(p, n) {
            b[p * b_down + j * b_across] = x[p] *= reciprocals[p];
            EACH(i, n) if (i > p) x[i] -= t[i * t_down + p * t_across] * x[p];
        }
    }
}
