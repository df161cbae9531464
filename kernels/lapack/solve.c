/* Solves with finished factors. */
#include "lapack.h"
#include "level2/level2.h"

void solve_left(triangle t, view b) {
    if (b.columns != 1) return apply_left(SOLVE, t, b, 1);
    const bool by_rows = t.elements.down != 1, upper = (t.stored == UPPER) != by_rows;
    const index_t n = b.rows;
    const banded stored = {t.elements.at, n, n, by_rows ? t.elements.down : t.elements.across, 0, upper ? 0 : n,
                           upper ? n : 0};
    trsv(&(operand){stored, by_rows, t.elements.conjugated}, t.unit_diagonal, &(strided){b.at, n, 1});
}

void solve_cholesky(view a, part stored, view b) {
    const view l = stored == LOWER ? a : adjoint(a);
    solve_left((triangle){l, LOWER, false}, b);
    solve_left((triangle){adjoint(l), UPPER, false}, b);
}

/* Transposed, the factors change places and the swaps come last. */
void solve_lu(view operated, bool by_rows, integers pivots, view b) {
    if (!by_rows) swap_rows(&b, pivots, (span){0, b.rows}, 1);
    solve_left((triangle){operated, LOWER, !by_rows}, b);
    solve_left((triangle){operated, UPPER, by_rows}, b);
    if (by_rows) swap_rows(&b, pivots, (span){0, b.rows}, -1);
}
