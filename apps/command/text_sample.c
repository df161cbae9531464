#include "text_sample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"

constexpr int SAMPLE_ROWS = 200;

static bool next_sampled(row_reader *r, int *seen) {
    while (next_row(r))
        if (r->kind == FILLED) return (*seen)++ < SAMPLE_ROWS;
    return false;
}

typedef struct {
    int64_t width, numbers, digits; /* the last two in rows of that width */
    int rows;
    bool has_header;
} reading;

static bool is_anything(cell) { return true; }

static int64_t digits_in(cell c) {
    int64_t digits = 0;
    for (int64_t i = 0; i < c.length; i++) digits += c.text[i] >= '0' && c.text[i] <= '9';
    return digits;
}

/* By the commonest width among the rows that hold such a cell. A tie goes to the later row, since titles come first. */
static reading read_sample(row_reader r, bool wanted(cell)) {
    int64_t widths[SAMPLE_ROWS];
    reading best = {};
    row_reader first = r;
    for (int seen = 0, count = 0; next_sampled(&first, &seen);) {
        if (!count_cells(&first, wanted)) continue;
        int same = 0;
        widths[count++] = first.count;
        for (int i = 0; i < count; i++) same += widths[i] == first.count;
        if (same >= best.rows) best.rows = same, best.width = first.count;
    }
    for (int seen = 0; next_sampled(&r, &seen);) {
        if (r.count != best.width) continue;
        best.has_header |= !best.numbers && count_cells(&r, is_word) == r.count;
        for (int64_t c = 0; c < r.count && c < MOST_CELLS; c++)
            if (is_number(r.cells[c])) best.numbers++, best.digits += digits_in(r.cells[c]);
    }
    return best;
}

static reading read_with(row_reader r, char separator) {
    r.separator = separator;
    const reading valued = read_sample(r, is_value);
    return valued.rows ? valued : read_sample(r, is_anything);
}

int64_t usual_width(row_reader r) { return read_with(r, r.separator).width; }

/* Commas and spaces also occur inside cells, so they come last, and the one that leaves more numbers wins. */
char find_separator(row_reader r) {
    const reading commas = read_with(r, ','), spaces = read_with(r, ' ');
    const int most_rows = commas.rows > spaces.rows ? commas.rows : spaces.rows;
    for (const char *rare = "\t;|"; *rare; rare++) {
        const reading split = read_with(r, *rare);
        if (split.width > 1 && 2 * split.rows > most_rows && (split.numbers || !commas.numbers)) return *rare;
    }
    if (spaces.width == 1 || (commas.width > 1 && commas.has_header)) return ',';
    if (spaces.numbers != commas.numbers) return spaces.numbers > commas.numbers ? ' ' : ',';
    return spaces.digits > commas.digits || (commas.width == 1 && spaces.has_header) ? ' ' : ',';
}

number_pattern pattern_of(const row_reader *r, const text_sample *s) {
    double first = 0, last = 0, step = 0, value;
    int64_t seen = 0;
    bool even = true, rising = true;
    for (int64_t c = 0; c < r->count; c++) {
        int marks;
        if (!s->valued[c] || (c == 0 && r->cells[0].length == 0)) continue;
        if (read_cell(r->cells[c], 0, &value, &marks) != NUMBER || marks) return NO_PATTERN;
        if (seen == 0) first = value;
        if (seen == 1) step = value - last;
        even &= seen < 2 || value - last == step, rising &= seen == 0 || value > last;
        last = value, seen++;
    }
    if (seen == 0 || !rising) return NO_PATTERN;
    if (first == 0 && last == (double)seen - 1) return COUNTS_FROM_ZERO;
    if (seen >= 2 && first >= 1800 && last <= 2200) return YEARS;
    return even && seen >= 4 ? EVENLY_SPACED : NO_PATTERN;
}

static bool is_sampled(const row_reader *r) { return r->count == r->width && count_cells(r, is_value); }

static void find_valued_columns(row_reader r, text_sample *s) {
    int *values = zeroed(r.width, sizeof *values), *words = zeroed(r.width, sizeof *words);
    memset(s->empty, true, r.width);
    for (int seen = 0; next_sampled(&r, &seen);)
        for (int64_t c = 0, count = is_sampled(&r) ? r.width : 0; c < count; c++) {
            const cell found = r.cells[c];
            values[c] += is_value(found), words[c] += !is_value(found) && is_word(found), s->empty[c] &= !found.length;
        }
    s->first_valued = -1;
    for (int64_t c = r.width - 1; c >= 0; c--)
        if ((s->valued[c] = values[c] && values[c] >= words[c])) s->first_valued = c;
    if (s->first_valued < 0) s->first_valued = 0, memset(s->valued, true, r.width), memset(s->empty, false, r.width);
    free(values), free(words);
}

text_sample sample_columns(row_reader r) {
    text_sample s = {.valued = zeroed(r.width, sizeof(bool)), .empty = zeroed(r.width, sizeof(bool))};
    find_valued_columns(r, &s);
    s.first_quoted_alone = s.first_tells_rows = true;
    cell firsts[SAMPLE_ROWS];
    for (int seen = 0; next_sampled(&r, &seen);) {
        if (!is_sampled(&r) || !is_value(r.cells[s.first_valued])) continue;
        for (int64_t c = 0; c < r.width; c++) {
            double value;
            int marks;
            if (read_cell(r.cells[c], 0, &value, &marks) != NUMBER) continue;
            s.fractions |= marks != 0, s.first_tells_rows &= c > 0 || !marks;
            if (s.rows) s.largest = fmax(s.largest, fabs(value));
        }
        const cell first = firsts[s.rows] = r.cells[0];
        for (int i = 0; i < s.rows; i++)
            s.first_tells_rows &=
                firsts[i].length != first.length || memcmp(firsts[i].text, first.text, first.length) != 0;
        s.first_quoted_alone &= first.quoted && !r.cells[r.width - 1].quoted;
        s.with_pattern[pattern_of(&r, &s)]++, s.rows++;
    }
    s.first_quoted_alone &= s.rows > 0;
    return s;
}
