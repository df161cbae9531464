/* attune scan: the prefix products of a stack of square matrices. */
#include <stdlib.h>

#include "clock.h"
#include "commands.h"
#include "fail.h"
#include "npy.h"
#include "world.h"

static double *as_doubles(const npy_array *stack, int64_t first, int64_t end) {
    const int64_t count = stack->shape[0], n = stack->shape[1];
    double *copy = zeroed((end - first) * n * n, sizeof *copy), *to = copy;
    for (int64_t m = first; m < end; m++)
        for (int64_t i = 0; i < n; i++)
            for (int64_t j = 0; j < n; j++)
                *to++ = npy_value(stack, stack->fortran_order ? m + count * (i + n * j) : (m * n + i) * n + j);
    return copy;
}

int scan_command(int argc, char **argv) {
    if (argc != 3) fail("usage: attune scan MATRICES.npy PRODUCTS.npy");
    if (own_rank() == 0) check_output(argv[2], (const char *[]){argv[1]}, 1);
    const npy_array stack = parse_npy(open_input(argv[1]));
    if (stack.axes != 3 || stack.shape[1] != stack.shape[2] || stack.shape[0] > INT32_MAX || stack.shape[1] > 16000)
        fail("%s must have the shape (count, n, n), with n up to 16000", argv[1]);
    const int64_t count = stack.shape[0], first = count * own_rank() / rank_count(),
                  end = count * (own_rank() + 1) / rank_count();
    const int order = (int)stack.shape[1];
    const attune_type type = is_plain(&stack) && stack.item_bytes == 4 ? ATTUNE_FLOAT : ATTUNE_DOUBLE;
    const size_t bytes = (size_t)order * order * (type == ATTUNE_FLOAT ? sizeof(float) : sizeof(double));
    double *copy = is_plain(&stack) ? nullptr : as_doubles(&stack, first, end);
    char *products = zeroed(count, bytes);
    agree_to_go_on();

    const double start = now();
    attune_prefix_products(type, end - first, order, copy ? (const char *)copy : stack.data + first * bytes,
                           products + first * bytes);
    join_prefix_products(type, order, count, first, end, products);
    const double seconds = now() - start;
    if (own_rank() == 0) {
        output_file out = begin_output(argv[2]);
        write_npy(out.stream, type == ATTUNE_FLOAT ? "f4" : "f8", 3, stack.shape, products);
        finish_output(&out);
        fprintf(stderr, "%lld prefix products of order %d in %.3g s\n", (long long)count, order, seconds);
    }
    free(copy), free(products);
    return 0;
}
