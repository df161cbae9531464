#include "plan_text.h"

#include <stdio.h>

const char *const operation_names[] = {OPERATION_NAMES}, *const layout_names[] = {LAYOUT_NAMES};
const char *const method_names[] = {METHOD_NAMES}, *const option_names[] = {OPTION_NAMES},
                  *const cost_names[] = {COST_NAMES};

void print_explanation(const explanation *e) {
    static const char *const methods[] = {METHOD_MEANINGS}, *const options[] = {OPTION_MEANINGS};
    const plan how = e->chosen;
    const index_t *sizes = e->asked.sizes;
    printf("problem: %s, %lld x %lld x %lld", operation_names[e->asked.op], (long long)sizes[0], (long long)sizes[1],
           (long long)sizes[2]);
    for (int bit = 0; bit < LAYOUT_BITS; bit++)
        if (e->asked.layout >> bit & 1) printf(", %s", layout_names[bit]);
    printf("\nplan:    %s (%s)", method_names[how.way], methods[how.way]);
    if (how.height) printf("; tiles %d vector%s high", how.height, how.height == 1 ? "" : "s");
    if (how.block) printf("; panels of %d", how.block * BLOCK_UNIT);
    for (int bit = 0; how.options >> bit; bit++)
        if (how.options >> bit & 1) printf("; %s", options[bit]);
    printf("\nfrom:    %s\n", e->measured ? "a measurement of this class" : "the model");
    printf("time:    %.3g us on one thread, by the model\n", 1e6 * e->seconds);
}
