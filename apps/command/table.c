#include "table.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>

#include "cells.h"
#include "fail.h"

/* A name that is spelt exactly wins over one in another case. */
static int64_t find_name(char **names, int64_t count, const char *name, size_t length) {
    int64_t found = -1;
    for (int64_t c = 0; names && c < count; c++) {
        if (strlen(names[c]) != length || strncasecmp(names[c], name, length) != 0) continue;
        if (strncmp(names[c], name, length) == 0) return c;
        if (found < 0) found = c;
    }
    return found;
}

static void add_column(table *t, int64_t column) {
    if (t->points.columns == MOST_CELLS - 1) fail("--columns names more than %d columns", MOST_CELLS - 1);
    t->source[t->points.columns++] = column;
}

static void choose_listed(table *t, const char *list, int64_t count, char **names) {
    for (const char *item = list, *end; item; item = *end ? end + 1 : nullptr) {
        item += strspn(item, " "), end = item + strcspn(item, ",");
        char *stop = nullptr;
        int64_t first = strtoll(item, &stop, 10),
                last = stop > item && *stop == '-' ? strtoll(stop + 1, &stop, 10) : first;
        const bool numbers = stop == end && first >= 1 && first <= last && last <= count;
        if (!numbers) first = last = find_name(names, count, item, end - item) + 1;
        if (first < 1)
            fail("%s has no column '%.*s'; give names from its header, or numbers from 1 to %lld", t->name,
                 (int)(end - item), item, (long long)count);
        while (first <= last) add_column(t, first++ - 1);
    }
}

static bool choose_like(table *t, char *const *like, int64_t count, char **names) {
    bool *taken = zeroed(count, sizeof *taken), all = like && names;
    for (; all && *like; like++) {
        const int64_t guess = t->points.columns ? t->source[t->points.columns - 1] + 1 : 0;
        const int64_t column =
            guess < count && strcmp(names[guess], *like) == 0 ? guess : find_name(names, count, *like, strlen(*like));
        if ((all = column >= 0 && !taken[column])) add_column(t, column), taken[column] = true;
    }
    free(taken);
    if (!all) t->points.columns = 0;
    return all;
}

void choose_columns(table *t, const table_options *options, int64_t count, char **names, const bool *skipped) {
    if (count > MOST_CELLS) fail("%s has %lld columns, and the limit is %d", t->name, (long long)count, MOST_CELLS - 1);
    t->source = zeroed(MOST_CELLS, sizeof *t->source);
    if (options->columns) choose_listed(t, options->columns, count, names);
    else if (!choose_like(t, options->like, count, names))
        for (int64_t c = 0; c < count; c++)
            if (!skipped || !skipped[c]) add_column(t, c);
    if (t->points.columns == 0) fail("%s has no columns of numbers", t->name);
    if (names) t->names = zeroed(t->points.columns + 1, sizeof *t->names);
    for (int64_t j = 0; names && j < t->points.columns; j++) t->names[j] = names[t->source[j]];
}

void fetch_rows(void *lazy_table, int64_t first, int64_t end) {
    const table *t = lazy_table;
    const npy_array *array = &t->array;
    const int64_t d = t->points.columns, width = array->axes == 2 ? array->shape[1] : 1;
    for (int64_t i = first; array->data && i < end; i++)
        for (int64_t j = 0; j < d; j++) {
            const double value =
                npy_value(array, array->fortran_order ? t->source[j] * t->points.rows + i : i * width + t->source[j]);
            if (t->points.type == ATTUNE_FLOAT) ((float *)t->points.values)[i * d + j] = (float)value;
            else ((double *)t->points.values)[i * d + j] = value;
        }
}

static table parse_npy_table(input_file in, const table_options *options) {
    const npy_array array = parse_npy(in);
    if (array.axes != 1 && array.axes != 2)
        fail("%s has %d dimensions; points must be the rows of a 2-dimensional array", in.name, array.axes);
    const bool fits_float = array.item_bytes <= (array.kind == 'f' ? 4 : 2) && !options->centres;
    table t = {.name = in.name, .points = {array.data, fits_float ? ATTUNE_FLOAT : ATTUNE_DOUBLE, array.shape[0], 0}};
    choose_columns(&t, options, array.axes == 2 ? array.shape[1] : 1, nullptr, nullptr);
    if (is_plain(&array) && !options->columns && !options->centres) return t;
    /* Only the rows that are fetched take memory. */
    const size_t bytes = t.points.rows * t.points.columns * (fits_float ? sizeof(float) : sizeof(double));
    t.points.values = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (t.points.values == MAP_FAILED) fail("there is not enough memory for %s", in.name);
    t.array = array;
    if (!options->lazy) madvise((void *)t.points.values, bytes, MADV_HUGEPAGE), fetch_rows(&t, 0, t.points.rows);
    return t;
}

table parse_table(input_file in, const table_options *options) {
    return is_npy(in) || has_extension(in.name, ".npy") ? parse_npy_table(in, options) : parse_text_table(in, options);
}

table read_table(const char *path, const table_options *options) {
    return parse_table(open_input(path, !options->lazy), options);
}
