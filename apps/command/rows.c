#include "rows.h"

#include <string.h>

static bool is_blank(char c, char separator) { return (c == ' ' || c == '\t') && (c != separator || c == ' '); }
static bool ends_line(char c) { return c == '\n' || c == '\r'; }
static bool separates(char c, char separator) { return c == separator || (separator == ' ' && c == '\t'); }

/* nullptr if the quote never closes. */
static const char *closing_quote(row_reader *r, const char *at) {
    for (int64_t lines = 0; at < r->end; lines += *at++ == '\n') {
        if (*at != '"') continue;
        if (at + 1 == r->end || at[1] != '"') return r->next_line += lines, at;
        at++;
    }
    return nullptr;
}

static cell next_cell(row_reader *r) {
    const char separator = r->separator, *at = r->at;
    while (at < r->end && is_blank(*at, separator)) at++;
    const char *start = at, *closed = at < r->end && *at == '"' ? closing_quote(r, at + 1) : nullptr;
    for (at = closed ? closed + 1 : at; at < r->end && !separates(*at, separator) && !ends_line(*at);) at++;
    const char *stop = r->at = at;
    while (stop > start && is_blank(stop[-1], separator)) stop--;
    const bool quoted = closed && stop == closed + 1;
    for (start += quoted, stop -= quoted; start < stop && *start == ' ';) start++;
    while (stop > start && stop[-1] == ' ') stop--;
    return (cell){start, stop - start, quoted};
}

int64_t count_cells(const row_reader *r, bool test(cell)) {
    int64_t count = 0;
    for (int64_t c = 0; c < r->count && c < MOST_CELLS; c++) count += test(r->cells[c]);
    return count;
}

static void split_row(row_reader *r) {
    r->count = 0, r->kind = EMPTY_RECORD;
    for (bool more = true; more; r->count++) {
        const cell c = next_cell(r);
        if (r->count < MOST_CELLS) r->cells[r->count] = c;
        if (c.length > 0) r->kind = FILLED;
        while (r->separator == ' ' && r->at < r->end && is_blank(*r->at, ' ')) r->at++;
        more = r->at < r->end && !ends_line(*r->at);
        r->at += more && r->separator != ' ';
    }
}

/* A line that starts with # is a comment, unless it is like #N/A,2 or #17,2.5: then it could be data. */
static bool read_comment(row_reader *r, const char *hash) {
    row_reader line = *r;
    for (line.end = hash; line.end < r->end && !ends_line(*line.end);) line.end++;
    if (hash + 1 < line.end && hash[1] != ' ' && hash[1] != '#') {
        split_row(&line);
        const bool fits = !r->width || line.count == r->width;
        if (fits && (count_cells(&line, is_number) || is_missing(line.cells[0]))) return false;
    }
    line.at = r->start = hash + 1;
    split_row(&line);
    r->at = line.end, r->count = line.count, r->kind = COMMENT;
    return true;
}

bool next_row(row_reader *r) {
    for (bool blank = true; blank;) {
        if (r->at == r->end) return false;
        r->line = r->next_line++, r->start = r->at;
        const char *first = r->at;
        while (first < r->end && is_blank(*first, r->separator)) first++;
        blank = first == r->end || ends_line(*first);
        if (blank) r->at = first;
        else if (*first != '#' || !read_comment(r, first)) split_row(r);
        if (r->at < r->end && *r->at++ == '\r' && r->at < r->end && *r->at == '\n') r->at++;
    }
    return true;
}
