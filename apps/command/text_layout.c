#include "text_layout.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"

constexpr int SAMPLE_ROWS = 200;

static input_file as_utf8(input_file in) {
    if (in.size >= 2 && (memcmp(in.bytes, "\xff\xfe", 2) == 0 || memcmp(in.bytes, "\xfe\xff", 2) == 0)) {
        size_t room = 2 * in.size;
        char *converted = zeroed((long long)room, 1), *end = converted;
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if (iconv(converter, (char **)&in.bytes, &in.size, &end, &room) == (size_t)-1)
            fail("%s is not valid UTF-16; save it as UTF-8", in.name);
        iconv_close(converter);
        in.bytes = converted, in.size = end - converted;
    }
    if (in.size >= 3 && memcmp(in.bytes, "\xef\xbb\xbf", 3) == 0) in.bytes += 3, in.size -= 3;
    if (in.size && memchr(in.bytes, '\0', in.size < 4096 ? in.size : 4096))
        fail("%s is not text or .npy; unpack it, or save it as CSV", in.name);
    return in;
}

static cell_kind kind_of(cell c, double *value, int *marks) {
    const cell_kind kind = read_cell(c, 0, value, marks);
    return kind == TEXT && (read_cell(c, '.', value, marks) == NUMBER || read_cell(c, ',', value, marks) == NUMBER)
               ? NUMBER
               : kind;
}

static int64_t count_kind(const row_reader *r, cell_kind wanted, const bool *only) {
    int64_t count = 0;
    double value;
    int marks;
    for (int64_t c = 0; c < r->count && c < MOST_CELLS; c++)
        count += (!only || only[c]) && kind_of(r->cells[c], &value, &marks) == wanted;
    return count;
}

/* The commonest number of cells among sampled rows that hold a number. Sets how many rows have it. */
static int64_t usual_count(row_reader r, int *votes) {
    int64_t counts[SAMPLE_ROWS], usual = 0;
    int sampled = 0;
    *votes = 0;
    for (int rows = 0; rows < SAMPLE_ROWS && next_row(&r); rows++) {
        if (count_kind(&r, NUMBER, nullptr) == 0) continue;
        int same = 0;
        counts[sampled++] = r.count;
        for (int i = 0; i < sampled; i++) same += counts[i] == r.count;
        if (same > *votes) *votes = same, usual = r.count;
    }
    return usual;
}

/* The first separator that splits most rows alike. A comma comes late, since it may be a decimal mark. */
static char find_separator(row_reader r) {
    char best = ',';
    int most = 0;
    for (const char *candidate = "\t;|, "; *candidate; candidate++) {
        int votes = 0;
        r.separator = *candidate;
        const bool splits = usual_count(r, &votes) > 1;
        if (splits && votes > 2 * most) most = votes, best = *candidate;
    }
    int unsplit = 0;
    r.separator = ',';
    return usual_count(r, &unsplit) == 1 && unsplit >= most ? ',' : best;
}

static char *name_in(cell c) {
    char *name = zeroed(c.length + 1, 1), *to = name;
    const char *from = c.text, *end = from + c.length;
    if (c.length > 1 && *from == '\'' && strchr("=+-@", from[1])) from++; /* as write_centres guards it */
    for (; from < end; from += 1 + (c.quoted && *from == '"')) *to++ = *from;
    return name;
}

/* Numbers that count up by 1 along a row, as pandas names columns. Returns the first, or -1. */
static double counting_from(const row_reader *r, const bool *numeric) {
    double first = -1, value;
    int marks, seen = 0;
    for (int64_t c = r->cells[0].length == 0; c < r->count; c++) {
        if (!numeric[c]) continue;
        if (kind_of(r->cells[c], &value, &marks) != NUMBER || marks || (seen && value != first + seen)) return -1;
        if (!seen++) first = value;
    }
    return seen >= 2 || r->cells[0].length == 0 ? first : -1;
}

typedef struct {
    bool *numeric, *empty, fractions;
    int counting_rows;
} sample;

static sample sample_columns(row_reader r, int64_t count) {
    sample s = {zeroed(MOST_CELLS, sizeof(bool)), zeroed(count, sizeof(bool)), false, 0};
    int *numbers = zeroed(count, sizeof *numbers), rows = 0;
    memset(s.empty, true, count);
    for (int seen = 0; seen < SAMPLE_ROWS && next_row(&r); seen++) {
        if (r.count != count || count_kind(&r, NUMBER, nullptr) == 0) continue;
        rows++;
        for (int64_t c = 0; c < count; c++) {
            double value;
            int marks = 0;
            const bool number = kind_of(r.cells[c], &value, &marks) == NUMBER;
            numbers[c] += number, s.numeric[c] = 2 * numbers[c] >= rows, s.empty[c] &= r.cells[c].length == 0,
                                  s.fractions |= number && marks;
        }
        s.counting_rows += counting_from(&r, s.numeric) >= 0;
    }
    free(numbers);
    return s;
}

/* For the first row that has a number where the data does. */
static bool is_numbered_header(const char *name, const row_reader *r, const sample *s) {
    const double first = s->counting_rows <= 1 || r->cells[0].length == 0 ? counting_from(r, s->numeric) : -1;
    if (first == 0 && (r->cells[0].length == 0 || s->fractions || r->count >= 4)) return true;
    if (first >= 1000)
        fail("%s, line %lld could be a header of years or a row of data; add --header or --no-header", name,
             (long long)r->line);
    return false;
}

/* Leaves the caller's cells as they were. */
static bool header_follows(row_reader r, int64_t count) {
    r.cells = zeroed(MOST_CELLS, sizeof *r.cells);
    bool found = false;
    for (int ahead = 0; ahead < 4 && !found && next_row(&r); ahead++) {
        const int64_t words = count_kind(&r, TEXT, nullptr), numbers = count_kind(&r, NUMBER, nullptr);
        if (numbers && !words) break;
        found = r.count == count && words && !numbers;
    }
    free(r.cells);
    return found;
}

static void take_header(text_layout *layout, const row_reader *r) {
    const int64_t shift = layout->count - r->count; /* R's write.table has no cell above the row names */
    layout->lone_name = r->count == 1;
    if (shift != 0 && (shift != 1 || !r->cells[0].quoted)) return;
    layout->names = zeroed(layout->count, sizeof *layout->names);
    for (int64_t c = 0; c < layout->count; c++)
        layout->names[c] = name_in(c < shift ? (cell){"", 0, false} : r->cells[c - shift]);
}

static void mark_skipped(text_layout *layout, bool centres) {
    char **names = layout->names;
    layout->skipped = zeroed(layout->count, sizeof(bool));
    bool leading = !centres, named = false;
    for (int64_t c = 1; names && c < layout->count; c++) named |= *names[c] != '\0';
    for (int64_t c = 0; c < layout->count; c++) {
        layout->empty[c] &= !names || !*names[c];
        leading = leading && (layout->empty[c] || (named && (!*names[c] || strncmp(names[c], "Unnamed: ", 9) == 0)));
        layout->skipped[c] = layout->empty[c] || leading;
    }
}

text_layout find_layout(input_file in, const table_options *options) {
    in = as_utf8(in);
    row_reader r = {in.bytes, in.bytes + in.size, options->separator, 0, 1, zeroed(MOST_CELLS, sizeof(cell)), 0};
    if (!r.separator) r.separator = find_separator(r);
    int votes;
    text_layout layout = {.count = usual_count(r, &votes)};
    if (layout.count == 0) fail("%s has no rows of numbers", in.name);
    if (layout.count > MOST_CELLS)
        fail("%s has %lld columns, and the limit is %d", in.name, (long long)layout.count, MOST_CELLS - 1);
    const sample s = sample_columns(r, layout.count);

    /* Above the data there may be titles, and then a header. A row of numbers alone is never a title. */
    row_reader above = {0};
    for (layout.data = r; next_row(&r); above = layout.data, layout.data = r) {
        const bool full = r.count == layout.count, words = count_kind(&r, TEXT, full ? s.numeric : nullptr) > 0;
        if (words && (!full || header_follows(r, layout.count))) continue;
        if (!full || count_kind(&r, NUMBER, s.numeric) == 0) {
            if (words) continue;
            break;
        }
        if (options->header > 0 || (options->header == 0 && is_numbered_header(in.name, &r, &s))) {
            row_reader before = above;
            if (options->header == 0 || !before.at || !next_row(&before) || before.count != layout.count)
                above = layout.data, layout.data = r;
        }
        break;
    }
    if (above.at && options->header >= 0 && next_row(&above)) take_header(&layout, &above);
    layout.empty = s.empty;
    mark_skipped(&layout, options->centres);
    free(s.numeric);
    return layout;
}
