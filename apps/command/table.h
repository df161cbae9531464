/* A table of numbers from a text or .npy file, with the columns that the user chose. */
#pragma once
#include "attune.h"
#include "npy.h"

typedef struct {
    const char *columns;     /* names, numbers from 1 and ranges, with commas; or nullptr for all */
    char *const *like;       /* names to take if there is no such list and the file has them all, ending in nullptr */
    char separator, decimal; /* 0 to find out */
    int header;              /* 1 or -1 if the user said whether there is one */
    int64_t skip;            /* lines at the top */
    bool skip_empty;         /* records with no values are not points */
    bool lazy;               /* the caller fetches rows as it needs them */
    bool centres;            /* any first column is data */
} table_options;

constexpr int MOST_LINES_LISTED = 10;

/* How a text file was read. */
typedef struct {
    char separator;      /* 0 for a file that is not text */
    int64_t header_line; /* or 0 */
    int64_t lines_left_out, first_left_out[MOST_LINES_LISTED];
} text_report;

typedef struct {
    const char *name;
    text_report text;
    int64_t columns_in_file;
    attune_points points;
    char **names;    /* of the chosen columns, ending in nullptr; or nullptr */
    int64_t *source; /* the place in the file of each, from 0 */
    npy_array array; /* when the points are a converted copy of one */
} table;

table parse_table(input_file in, const table_options *options);
table read_table(const char *path, const table_options *options);
void fetch_rows(void *lazy_table, int64_t first, int64_t end);

/* For the readers. Sets `source` and the number of columns. `names` may be nullptr, as may `skipped`, which marks
 * columns that are not data unless the user names them. */
void choose_columns(table *t, const table_options *options, int64_t count, char **names, const bool *skipped);
[[noreturn]] void refuse_width(const char *file, int64_t columns);
table parse_text_table(input_file in, const table_options *options);

void write_centres(const char *path, const table *data, int k, const double *centres);
void write_labels(const char *path, int64_t rows, const int32_t *labels);
