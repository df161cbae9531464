#include "text_layout.h"

#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "text_sample.h"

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

static char *name_in(cell c) {
    char *name = zeroed(c.length + 1, 1), *to = name;
    const char *from = c.text, *end = from + c.length;
    if (c.length > 1 && *from == '\'' && strchr("=+-@", from[1])) from++; /* as write_centres guards it */
    for (; from < end; from += 1 + (c.quoted && *from == '"')) *to++ = *from;
    return name;
}

void note_line_left_out(text_report *report, int64_t line) {
    if (report->lines_left_out < MOST_LINES_LISTED) report->first_left_out[report->lines_left_out] = line;
    report->lines_left_out++;
}

typedef struct {
    const char *file;
    const table_options *options;
    text_sample sample;
} clues;

[[noreturn]] static void ask(const clues *c, const row_reader *r, const char *readings) {
    fail("%s, line %lld could be %s; %s", c->file, (long long)r->line, readings,
         c->options->centres ? "put a header of names above the centres" : "add --header or --no-header");
}

/* Among the cells above values. */
static int64_t count_above_values(const row_reader *r, const text_sample *s, bool test(cell)) {
    int64_t count = 0;
    for (int64_t c = 0; c < r->count && c < r->width; c++) count += s->valued[c] && test(r->cells[c]);
    return count;
}

static bool is_empty(cell c) { return c.length == 0; }
static bool is_quoted(cell c) { return c.quoted; }

/* Its first value's place holds a word, or it holds no value at all. */
static bool is_unlike_data(const row_reader *r, const text_sample *s) {
    if (r->count <= s->first_valued || is_word(r->cells[s->first_valued])) return true;
    if (r->count == r->width - 1 && s->first_quoted_alone && count_cells(r, is_quoted) == r->count) return true;
    return count_above_values(r, s, is_word) && !count_above_values(r, s, is_number);
}

static bool could_be_names(const row_reader *r, const text_sample *s) {
    return r->count == r->width && count_above_values(r, s, is_word) && !count_above_values(r, s, is_number);
}

/* A spreadsheet pads a title with empty cells; R and pandas leave only the first name empty. */
static bool names_every_column(const row_reader *r, const text_sample *s) {
    return could_be_names(r, s) && count_above_values(r, s, is_empty) <= (s->valued[0] && is_empty(r->cells[0]));
}

/* Spaces or commas may set names apart in a comment, whatever the data uses. */
static bool reread_comment(row_reader *r) {
    const char *end = r->at;
    for (const char *separator = (char[]){r->separator, ' ', ',', '\0'}; *separator; separator++) {
        row_reader names = {.at = r->start, .end = end, .separator = *separator, .cells = r->cells};
        if (next_row(&names) && names.count == r->width && count_cells(&names, is_word) &&
            !count_cells(&names, is_number))
            return r->count = names.count, true;
    }
    return false;
}

/* R's write.table has no cell above the row names. */
static bool lacks_first_name(const clues *c, const row_reader *r) {
    const text_sample *s = &c->sample;
    if (r->count != r->width - 1) return false;
    if (c->options->header > 0 || (count_cells(r, is_quoted) == r->count && s->first_quoted_alone)) return true;
    if (count_cells(r, is_word) < r->count || !s->first_tells_rows) return false;
    if (r->separator == ',' && r->count == 1 && !s->fractions) return false; /* the commas may be decimal */
    if (!s->valued[0] || r->cells[0].quoted || (s->fractions && r->count > 1)) return true;
    ask(c, r, "a title, or a header with no name above a column of row names");
}

/* In order, and all far larger than the data, as wavelengths are above a spectrum. */
static bool stands_out(const row_reader *r, const text_sample *s) {
    double last = 0, value;
    int marks, seen = 0, rises = 0;
    for (int64_t c = 0; c < r->width; c++) {
        if (!s->valued[c] || is_empty(r->cells[c])) continue;
        if (read_cell(r->cells[c], 0, &value, &marks) != NUMBER || value < fmax(100, 20 * s->largest)) return false;
        if (seen && value == last) return false;
        rises += seen++ && value > last, last = value;
    }
    return seen >= 2 && (rises == 0 || rises == seen - 1);
}

/* For the first line that is like data. */
static bool is_header_of_numbers(const clues *c, const row_reader *r) {
    const text_sample *s = &c->sample;
    if (r->count != r->width) return false;
    if (c->options->header) return c->options->header > 0;
    row_reader next = *r;
    next.cells = zeroed(MOST_CELLS, sizeof(cell));
    const bool more = next_row(&next), plain_below = more && next.count == r->width && !next.cells[r->width - 1].quoted;
    free(next.cells);
    if (plain_below && count_cells(r, is_quoted) == r->count) return true;
    const number_pattern pattern = pattern_of(r, s);
    const bool unnamed_index = r->width > 1 && is_empty(r->cells[0]) && !s->empty[0];
    if (pattern == COUNTS_FROM_ZERO && unnamed_index) return true;
    const bool rare = more && pattern != NO_PATTERN && 10 * (s->with_pattern[pattern] - 1) < s->rows &&
                      !(pattern == COUNTS_FROM_ZERO && r->width > 1 && s->with_pattern[EVENLY_SPACED]);
    if (rare && pattern == COUNTS_FROM_ZERO) {
        if (r->width >= 4) return true;
        if (s->fractions || (r->width > 1 && !c->options->centres))
            ask(c, r, "a point, or the column numbers that pandas writes");
    } else if (!c->options->centres && (rare || (more && stands_out(r, s)))) {
        ask(c, r, pattern == YEARS ? "a header of years or a row of data" : "a header of numbers or a row of data");
    }
    return false;
}

static char **names_in(const row_reader *r) {
    const int64_t shift = r->width - r->count;
    char **names = zeroed(r->width, sizeof *names);
    for (int64_t c = 0; c < r->width; c++) names[c] = name_in(c < shift ? (cell){"", 0, false} : r->cells[c - shift]);
    return names;
}

/* A title is set apart from the header by a blank line, or it would be taken for the header. */
static bool is_title_before_names(row_reader r, const text_sample *s) {
    const int64_t following = r.next_line;
    return next_row(&r) && r.line > following && r.kind == FILLED && names_every_column(&r, s);
}

typedef struct {
    row_reader data, header; /* each about to be read; `header.at` is null if there is none */
} starts;

/* Above the data come comments and titles, and then perhaps a header. After a header, every line is data. */
static starts find_starts(const clues *c, row_reader r) {
    const text_sample *s = &c->sample;
    const bool headed = c->options->header >= 0;
    row_reader before = r, title = {}, comment = {}, first_like_data = {};
    for (; next_row(&r); before = r) {
        if (r.kind == COMMENT) comment = before;
        else if (r.kind == FILLED && !is_unlike_data(&r, s)) break;
        else if (r.kind == FILLED && headed && names_every_column(&r, s) && !is_title_before_names(r, s))
            return (starts){r, before};
        if (r.kind == FILLED) title = before;
        if (r.kind != COMMENT && r.count == r.width && !first_like_data.at) first_like_data = before;
    }
    const row_reader after = r;
    if (headed && (r = title).at && next_row(&r) && (could_be_names(&r, s) || lacks_first_name(c, &r)))
        return (starts){r, title};
    if (c->options->header > 0 && (r = title).at && next_row(&r) && r.count == r.width) return (starts){r, title};
    const row_reader data = first_like_data.at ? first_like_data : before;
    if (headed && (r = comment).at && next_row(&r) && reread_comment(&r)) return (starts){data, comment};
    r = before;
    if (next_row(&r) && is_header_of_numbers(c, &r)) return (starts){after, before};
    return (starts){.data = data};
}

static void mark_skipped(text_layout *layout, const clues *c) {
    char **names = layout->names;
    const int64_t width = layout->data.width;
    layout->skipped = zeroed(width, sizeof(bool));
    bool leading = !c->options->centres, named = false;
    for (int64_t j = 1; names && j < width; j++) named |= *names[j] != '\0';
    for (int64_t j = 0; j < width; j++) {
        layout->empty[j] &= !names || !*names[j];
        const bool row_names =
            named ? !*names[j] || strncmp(names[j], "Unnamed: ", 9) == 0 : j == 0 && c->sample.first_quoted_alone;
        leading = leading && (layout->empty[j] || row_names);
        layout->skipped[j] = layout->empty[j] || leading;
    }
}

text_layout find_layout(input_file in, const table_options *options, text_report *report) {
    in = as_utf8(in);
    row_reader r = {.at = in.bytes, .end = in.bytes + in.size, .separator = options->separator, .next_line = 1};
    r.cells = zeroed(MOST_CELLS, sizeof(cell));
    while (r.next_line <= options->skip && r.at < r.end) {
        const char byte = *r.at++;
        if (byte == '\n' || (byte == '\r' && (r.at == r.end || *r.at != '\n')))
            note_line_left_out(report, r.next_line++);
    }
    if (!r.separator) r.separator = find_separator(r);
    if (!(r.width = usual_width(r))) fail("%s has no rows of numbers", in.name);
    if (r.width > MOST_CELLS) refuse_width(in.name, r.width);
    const clues c = {in.name, options, sample_columns(r)};
    const starts found = find_starts(&c, r);

    text_layout layout = {.data = found.data, .empty = c.sample.empty};
    for (const char *before = r.at; r.at < found.data.at && next_row(&r); before = r.at) {
        if (r.kind == FILLED) layout.lone_name = r.count == 1;
        if (before != found.header.at) note_line_left_out(report, r.line);
    }
    if ((r = found.header).at && next_row(&r) && (r.kind != COMMENT || reread_comment(&r)))
        layout.names = names_in(&r), report->header_line = r.line;
    report->separator = found.data.separator;
    mark_skipped(&layout, &c);
    free(c.sample.valued);
    return layout;
}
