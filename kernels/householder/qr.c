#include "qr.h"

#include "auxiliary/auxiliary.h"
#include "working_copy.h"

OUT_OF_LINE static void factor_in_copy(view a, scalar *tau) {
    SURE_SCRATCH(room, working_bytes(a.rows, a.columns));
    const view copy = working_copy(&a, room.at);
    scalar *v = spare_vector(copy, 0);
    for (index_t j = 0; j < min(a.rows, a.columns); j++) {
        const span rows = {j, a.rows};
        tau[j] = take_reflector(element(copy, 0, j), rows, v);
        reflect_left(&copy, rows, (span){j + 1, a.columns}, v, conjugate_if(true, tau[j]));
    }
    copy_out(copy.at, copy.across, a);
}

void factor_qr(view a, scalar *tau) {
    for (index_t steps, width; (steps = min(a.rows, a.columns)) > 0; tau += width) {
        const plan how = plan_for(OP_QR, a.down != 1 ? IS_A_BY_ROWS : 0, a.rows, a.columns, 1);
        if (how.way == SWEEP) return factor_in_copy(a, tau);
        width = qr_panel_width(steps, how);
        const view panel = columns_from(a, 0, width), rest = columns_from(a, width, a.columns);
        if (width == 1) *tau = make_reflector(a.at, (strided){a.at + a.down, a.rows - 1, a.down});
        else factor_qr(panel, tau);
        apply_reflectors((reflectors){.v = panel, .tau = tau}, true, rest);
        a = rows_from(rest, width, a.rows);
    }
}

/* Reflecting a column passes through a few times its norm, so columns near overflow are scaled down first. */
void geqrf(orthogonal_form form, view stored, scalar *tau) {
    constexpr real SHRUNK = 0x1p-28F;
    const view a = form == LQ ? transposed(stored) : stored;
    const bool huge = __builtin_isgreater(largest_part(stored, WHOLE), SHRUNK / REAL_MIN);
    if (huge) scale_part(a, WHOLE, SHRUNK);
    factor_qr(a, tau);
    if (huge) scale_part(a, UPPER, 1 / SHRUNK);
    for (index_t j = 0; PARTS == 2 && form == LQ && j < min(a.rows, a.columns); j++)
        tau[j] = conjugate_if(true, tau[j]);
}

index_t gels(view a, view b, scalar *tau) {
    if (!needs_no_scaling(largest_part(a, WHOLE)) || !needs_no_scaling(largest_part(b, WHOLE))) return DECLINED;
    factor_qr(a, tau);
    apply_reflectors((reflectors){.v = a, .tau = tau}, true, b);
    for (index_t j = 0; j < a.columns; j++)
        if (*element(a, j, j) == 0) return j + 1;
    solve_left((triangle){rows_from(a, 0, a.columns), UPPER, false}, rows_from(b, 0, a.columns));
    return 0;
}
