/* NumPy's .npy files. */
#pragma once
#include <stdint.h>

#include "files.h"

constexpr int MOST_AXES = 3;

typedef struct {
    const char *data;
    char kind; /* f, i, u or b */
    int item_bytes, axes;
    bool swapped, fortran_order;
    int64_t shape[MOST_AXES];
} npy_array;

bool is_npy(input_file in);
npy_array parse_npy(input_file in);

/* The element at this place in the file, whatever its type. */
double npy_value(const npy_array *array, int64_t place);

/* True if the data can be used where it lies, as rows of float or double. */
bool is_plain(const npy_array *array);

/* `type` is as in f8 or i4. */
void write_npy(FILE *out, const char *type, int axes, const int64_t *shape, const void *data);
