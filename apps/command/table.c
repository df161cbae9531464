#include "table.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>

#include "fail.h"
#include "rows.h"
#include "text.h"

/* The columns in order of name, whatever the case, so that many can be looked up. */
typedef struct {
    char **names;
    int64_t count, *sorted;
} name_index;

static int by_name(const void *a, const void *b, void *names) {
    const int64_t i = *(const int64_t *)a, j = *(const int64_t *)b;
    const int order = strcasecmp(((char **)names)[i], ((char **)names)[j]);
    return order ? order : (i > j) - (i < j);
}

static name_index index_of(char **names, int64_t count) {
    const name_index index = {names, names ? count : 0, zeroed(count, sizeof(int64_t))};
    for (int64_t c = 0; c < index.count; c++) index.sorted[c] = c;
    qsort_r(index.sorted, index.count, sizeof *index.sorted, by_name, names);
    return index;
}

/* A name that is spelt exactly wins over one in another case. */
static int64_t find_name(const name_index *index, const char *name) {
    int64_t low = 0, found = -1;
    for (int64_t high = index->count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (strcasecmp(index->names[index->sorted[middle]], name) < 0) low = middle + 1;
        else high = middle;
    }
    for (; low < index->count && strcasecmp(index->names[index->sorted[low]], name) == 0; low++) {
        if (strcmp(index->names[index->sorted[low]], name) == 0) return index->sorted[low];
        if (found < 0) found = index->sorted[low];
    }
    return found;
}

void refuse_width(const char *file, int64_t columns) {
    fail("%s has %lld columns, and the limit is %d", file, (long long)columns, MOST_COLUMNS_READ);
}

static void add_column(table *t, int64_t column) {
    if (t->points.columns == MOST_CELLS) fail("--columns names more than %d columns", MOST_COLUMNS_READ);
    t->source[t->points.columns++] = column;
}

static void choose_listed(table *t, const char *list, int64_t count, const name_index *index) {
    for (const char *item = list, *end; item; item = *end ? end + 1 : nullptr) {
        item += strspn(item, " "), end = item + strcspn(item, ",");
        char *stop = nullptr;
        int64_t first = strtoll(item, &stop, 10),
                last = stop > item && *stop == '-' ? strtoll(stop + 1, &stop, 10) : first;
        const bool numbers = stop == end && first >= 1 && first <= last && last <= count;
        char *name = formatted("%.*s", (int)(end - item), item);
        if (!numbers) first = last = find_name(index, name) + 1;
        free(name);
        if (first < 1)
            fail("%s has no column '%.*s'; give names from its header, or numbers from 1 to %lld", t->name,
                 (int)(end - item), item, (long long)count);
        while (first <= last) add_column(t, first++ - 1);
    }
}

static bool choose_like(table *t, char *const *like, int64_t count, const name_index *index) {
    char **names = index->names;
    bool *taken = zeroed(count, sizeof *taken), all = like && names;
    for (; all && *like; like++) {
        const int64_t guess = t->points.columns ? t->source[t->points.columns - 1] + 1 : 0;
        const int64_t column = guess < count && strcmp(names[guess], *like) == 0 ? guess : find_name(index, *like);
        if ((all = column >= 0 && !taken[column])) add_column(t, column), taken[column] = true;
    }
    free(taken);
    if (!all) t->points.columns = 0;
    return all;
}

void choose_columns(table *t, const table_options *options, int64_t count, char **names, const bool *skipped) {
    if (count > MOST_CELLS) refuse_width(t->name, count);
    t->source = zeroed(MOST_CELLS, sizeof *t->source), t->columns_in_file = count;
    const name_index index = index_of(names, count);
    if (options->columns) choose_listed(t, options->columns, count, &index);
    else if (!choose_like(t, options->like, count, &index))
        for (int64_t c = 0; c < count; c++)
            if (!skipped || !skipped[c]) add_column(t, c);
    free(index.sorted);
    if (t->points.columns > MOST_COLUMNS_READ) refuse_width(t->name, t->points.columns);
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
    const bool bytes_by_rows = array.item_bytes == 1 && array.kind != 'i' && (!array.fortran_order || array.axes < 2);
    if ((is_plain(&array) || bytes_by_rows) && !options->columns && !options->centres) {
        if (bytes_by_rows) t.points.type = ATTUNE_UINT8;
        if (!options->lazy) load_at_once(in);
        return t;
    }
    /* Only the rows that are fetched take memory. */
    const size_t bytes = t.points.rows * t.points.columns * (fits_float ? sizeof(float) : sizeof(double));
    t.points.values = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (t.points.values == MAP_FAILED) fail("there is not enough memory for %s", in.name);
    t.array = array;
    if (!options->lazy)
        madvise((void *)t.points.values, bytes, MADV_HUGEPAGE), fetch_rows(&t, 0, t.points.rows), let_go(in);
    return t;
}

table parse_table(input_file in, const table_options *options) {
    return is_npy(in) || has_extension(in.name, ".npy") ? parse_npy_table(in, options) : parse_text_table(in, options);
}

table read_table(const char *path, const table_options *options) { return parse_table(open_input(path), options); }
