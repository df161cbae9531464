/* Reads the numbers of a text table, and refuses what it would have to guess at. */
#include <math.h>
#include <stdlib.h>

#include "fail.h"
#include "text_layout.h"

typedef struct {
    int64_t line, column;
    cell found;
} place;

/* What the numbers so far say about the file. */
typedef struct {
    place point, comma;
    bool leading_zero[2]; /* in each of two columns */
    bool comma_is_decimal, point_is_decimal, any_fraction, counts_rows;
} evidence;

[[noreturn]] static void refuse(const table *t, const text_layout *layout, place at, const char *fault) {
    const char *name = layout->names ? layout->names[at.column] : "";
    fail("%s, line %lld, column %lld%s%.40s%s: '%.*s' %s", t->name, (long long)at.line, (long long)at.column + 1,
         *name ? " (" : "", name, *name ? ")" : "", (int)(at.found.length < 40 ? at.found.length : 40), at.found.text,
         fault);
}

static void read_row(table *t, const text_layout *layout, const row_reader *r, char decimal, evidence *seen,
                     double *values) {
    int64_t count = r->count;
    while (count > r->width && count <= MOST_CELLS && r->cells[count - 1].length == 0) count--;
    while (count < r->width && layout->empty[count]) r->cells[count++] = (cell){"", 0, false};
    if (count != r->width)
        fail("%s, line %lld, column %lld: the row has %lld values and the others have %lld; mend or remove it", t->name,
             (long long)r->line, (long long)(count < r->width ? count : r->width) + 1, (long long)count,
             (long long)r->width);
    for (int64_t c = 0; t->points.columns < count && c < count; c++)
        if (layout->empty[c] && r->cells[c].length)
            refuse(t, layout, (place){r->line, c, r->cells[c]}, "is in a column that began empty; remove it");
    for (int64_t j = 0; j < t->points.columns; j++) {
        const place at = {r->line, t->source[j], r->cells[t->source[j]]};
        int marks = 0;
        const cell_kind kind = read_cell(at.found, decimal, &values[j], &marks);
        // NOLINTNEXTLINE(clang-analyzer-core.*): allocated with the first row
        if (kind == MISSING || (kind == NUMBER && isinf(values[j])))
            refuse(t, layout, at,
                   "is missing or infinite; fill it in, remove the row, or leave the column out with --columns");
        if (kind == TEXT)
            refuse(t, layout, at,
                   "is not a number; choose the numeric columns with --columns, or give --decimal if numbers have "
                   "thousands marks, or --header if this line is one, or --skip N if N lines come before the header");
        if (at.column < 2 && at.found.length > 1 && *at.found.text == '0' && !marks)
            seen->leading_zero[at.column] = true;
        if (marks & HAS_POINT && !seen->point.line) seen->point = at;
        if (marks & HAS_COMMA && !seen->comma.line) seen->comma = at;
        seen->point_is_decimal |= (marks & (HAS_POINT | COULD_BE_THOUSANDS)) == HAS_POINT;
        seen->comma_is_decimal |= (marks & (HAS_COMMA | COULD_BE_THOUSANDS)) == HAS_COMMA,
            seen->any_fraction |= marks != 0;
    }
}

static void check_marks(const table *t, const text_layout *layout, const table_options *options, const evidence *seen) {
    if (!options->decimal && seen->comma.line && seen->point.line)
        refuse(t, layout, seen->comma,
               "has a comma, while other numbers have a point; say which is the decimal mark with --decimal");
    if (!options->decimal && seen->comma.line && !seen->comma_is_decimal)
        refuse(t, layout, seen->comma,
               "could have a decimal comma or a thousands mark; give the decimal mark with --decimal");
    if (!options->decimal && seen->point.line && !seen->point_is_decimal && layout->data.separator == ';')
        refuse(t, layout, seen->point,
               "could have a decimal point or a thousands mark; give the decimal mark with --decimal");
    if (!options->separator && layout->data.separator == ',' && layout->data.width == 2 && !seen->any_fraction &&
        (layout->lone_name || (!layout->names && seen->leading_zero[1] && !seen->leading_zero[0])))
        fail("%s, line %lld could be two columns, or one with decimal commas; add --separator ',' for two or "
             "--separator ';' for "
             "one",
             t->name, (long long)layout->data.next_line);
}

table parse_text_table(input_file in, const table_options *options) {
    constexpr int ROWS_THAT_SHOW_COUNTING = 5;
    table t = {.name = in.name, .points.type = ATTUNE_DOUBLE};
    text_layout layout = find_layout(in, options, &t.text);
    choose_columns(&t, options, layout.data.width, layout.names, layout.skipped);
    const int64_t d = t.points.columns;
    evidence seen = {.counts_rows =
                         !layout.names && !options->columns && !options->centres && d > 1 && !layout.skipped[0]};
    double *values = nullptr;
    int64_t room = 0;
    int64_t empty_record = 0;
    for (row_reader r = layout.data; next_row(&r);) {
        if (r.kind != FILLED) {
            if (r.kind == EMPTY_RECORD && !empty_record && !options->skip_empty) empty_record = r.line;
            if (r.line != t.text.header_line) note_line_left_out(&t.text, r.line);
            continue;
        }
        if (empty_record)
            fail("%s, line %lld has no values, and leaving it out would move the labels of later rows; remove it, or "
                 "add --skip-empty",
                 in.name, (long long)empty_record);
        if (t.points.rows == room && !(values = reallocarray(values, room += room / 2 + 16, d * sizeof *values)))
            fail("there is not enough memory for %s", in.name);
        // NOLINTBEGIN(clang-analyzer-core.*): allocated with the first row
        read_row(&t, &layout, &r, options->decimal, &seen, values + t.points.rows * d);
        seen.counts_rows = seen.counts_rows && (values[0] == 0 || values[0] == 1) &&
                           values[t.points.rows * d] == values[0] + (double)t.points.rows;
        // NOLINTEND(clang-analyzer-core.*)
        t.points.rows++;
    }
    if (t.points.rows == 0) fail("%s has no rows of numbers", in.name);
    check_marks(&t, &layout, options, &seen);
    if (seen.counts_rows && t.points.rows >= ROWS_THAT_SHOW_COUNTING)
        fail("%s, column 1 counts the rows, and no header says whether it is data; add --columns 2-%lld to leave it "
             "out, or --columns 1-%lld to keep it",
             in.name, (long long)d, (long long)d);
    t.points.values = values;
    free(layout.data.cells), free(layout.skipped), free(layout.empty);
    return t;
}
