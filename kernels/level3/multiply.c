#include "multiply.h"

#include "blocks.h"
#include "direct.h"
#include "level2/level2.h"
#include "partitioned.h"
#include "runtime/machine.h"
#include "scale.h"

static void multiply_by_vector(const product *given, plan) {
    const product p = given->c.columns == 1 ? *given : transposed_product(*given);
    const bool by_rows = p.a.down != 1;
    const view a = by_rows ? transposed(p.a) : p.a;
    gemv(p.alpha, &(operand){{a.at, a.rows, a.columns, a.across, 0, a.rows, a.columns}, by_rows, a.conjugated},
         &(strided){p.b.at, p.b.rows, p.b.down}, p.beta, &(strided){p.c.at, p.c.rows, p.c.down});
}

static void multiply_rows_apart(const product *p, plan) {
    const index_t odd = p->c.rows % WIDTH;
    multiply(block_of_product(*p, 0, 0, p->c.rows - odd, p->c.columns));
    multiply(block_of_product(*p, p->c.rows - odd, 0, odd, p->c.columns));
}

static void multiply_split(const product *p, plan how) {
    if (p->a.columns <= tuned.chunk_depth) multiply_in_split_tiles(p);
    else multiply_partitioned(p, how);
}

INLINE unsigned layout_of(const product *p) {
    return layout_of_operands(p->a, p->b) | (is_awkward(p->a) ? IS_A_AWKWARD : 0) |
           (is_awkward(p->b) ? IS_B_AWKWARD : 0);
}

static void plan_and_multiply(const product *p, plan) {
    const index_t m = p->c.rows, n = p->c.columns, k = p->a.columns;
    if (m == 0 || n == 0) return;
    if (p->alpha == 0 || k == 0) return scale_part(p->c, p->stored, p->beta);
    const bool whole = p->stored == WHOLE, odd = whole && has_odd_rows(m) && m < 32 * WIDTH && n * k * PARTS >= 512;
    const bool conjugated_vector = (n == 1 && p->b.conjugated) || (m == 1 && p->a.conjugated);
    const unsigned layout =
        layout_of(p) | (whole ? 0 : IS_TRIANGLE) | (odd ? IS_ODD_ROWS : 0) | (conjugated_vector ? IS_IRREGULAR : 0);
    const plan how = plan_for(OP_PRODUCT, layout, whole ? m : 1, n, k);
    product_methods[how.way](p, how);
}

product_method *const product_methods[METHODS] = {
    [NO_METHOD] = plan_and_multiply,
    [DIRECT] = multiply_direct,
    [DIRECT_TRANSPOSED] = multiply_direct_transposed,
    [DIRECT_DOTS] = multiply_direct_dots,
    [BLOCKED] = multiply_partitioned,
    [BLOCKED_TRANSPOSED] = multiply_partitioned,
    [BLOCKED_DOTS] = multiply_partitioned,
    [SPLIT] = multiply_split,
    [BY_VECTOR] = multiply_by_vector,
    [ROWS_APART] = multiply_rows_apart,
};

void subtract_product_of(const view *a, const view *b, const view *c, part stored, index_t diagonal_row) {
    if (c->rows == 0 || c->columns == 0 || a->columns == 0) return;
    const product given = {*a, *b, *c, -1, 1, stored, diagonal_row},
                  p = c->down == 1 ? given : transposed_product(given);
    const plan how = plan_for(OP_PRODUCT, layout_of(&p) | IS_ONE_RUN, p.c.rows, p.c.columns, a->columns);
    if (how.way == DIRECT) multiply_direct(&p, how);
    else multiply_blocks(&p, how, even_piece(a->columns, LARGEST_block_depth, 1), cores_in_a_group());
}
