/* SYR2K and HER2K: C = alpha A B* + alpha* B A* + beta C. The second term is the reflection of the first. */
#include "mirror.h"
#include "multiply.h"
#include "scale.h"
#include "symmetric.h"

/* A small square wastes fewer lanes than two triangles, and packs one operand where they pack two. */
OUT_OF_LINE static void through_square(const product *p, bool hermitian) {
    const index_t n = p->c.rows, leading = padded(n);
    SURE_SCRATCH(room, leading * n * (index_t)sizeof(scalar));
    multiply((product){p->a, p->b, column_major(room.at, n, n, leading), p->alpha, 0, WHOLE, 0});
    add_with_reflection(&p->c, p->stored, hermitian, p->beta, room.at, leading);
}

/* With a short k, passing over C is the cost, so it is done once, as [A B] [B A]*. */
OUT_OF_LINE static void side_by_side(product p, index_t bytes) {
    const index_t n = p.c.rows, k = p.a.columns;
    SURE_SCRATCH(room, bytes);
    const view x = column_major(room.at, n, 3 * k, padded(n));
    copy_to_padded(p.a, x.at, x.across), copy_to_padded(transposed(p.b), element(x, 0, k), x.across);
    copy_in(columns_from(x, 0, k), element(x, 0, 2 * k), x.across);
    view left = columns_from(x, 0, 2 * k), right = transposed(columns_from(x, k, 2 * k));
    left.conjugated = p.a.conjugated, right.conjugated = p.b.conjugated;
    multiply((product){left, right, p.c, p.alpha, p.beta, p.stored, 0});
}

void multiply_both_ways(const product *p, bool hermitian) {
    const index_t n = p->c.rows, k = p->a.columns;
    const scalar second_alpha = conjugate_if(hermitian, p->alpha);
    if (p->alpha == 0 || n == 0 || k == 0) return scale_part(p->c, p->stored, p->beta);
    const unsigned layout = (p->a.down != 1 ? IS_A_BY_ROWS : 0) | (second_alpha == p->alpha ? 0 : IS_IRREGULAR);
    const method way = plan_for(OP_RANK_TWO, layout, n, k, 1).way;
    if (way == THROUGH_SQUARE) return through_square(p, hermitian);
    if (way == SIDE_BY_SIDE) return side_by_side(*p, side_by_side_bytes(n, k));
    multiply(*p);
    multiply(
        (product){reflection_of(p->b, hermitian), reflection_of(p->a, hermitian), p->c, second_alpha, 1, p->stored, 0});
}
