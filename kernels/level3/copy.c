#include "copy.h"

INLINE void copy_run(const scalar *from, scalar *to, index_t count) {
    index_t i = 0;
    for (; i + WIDTH <= count; i += WIDTH) {
        store(to + i, load(from + i));
        __asm__(""); /* runs are short: keep the compiler from calling memcpy */
    }
    if (i == count) return;
    if (count > WIDTH) return store(to + count - WIDTH, load(from + count - WIDTH));
    const lane_mask last = first_scalars(count - i);
    store_first(to + i, last, load_part(from + i, last));
}

void copy_columns(const scalar *from, index_t from_next, scalar *to, index_t to_next, index_t rows, index_t columns) {
    for (index_t j = 0; j < columns; j++) copy_run(from + j * from_next, to + j * to_next, rows);
}

typedef struct {
    const scalar *from;
    scalar *to;
    index_t from_next, to_next;
    bool padded; /* whole vectors may be written; a constant */
} transfer;

/* The bounds are constants, so the compiler drops the shuffles that a narrow patch does not need. */
INLINE void transpose_patch(transfer t, index_t rows, index_t columns, int most_rows, int most_columns) {
    const lane_mask loaded = first_scalars(rows), stored = first_scalars(columns);
    vector v[WIDTH];
    UNROLLED for (int j = 0; j < WIDTH; j++) {
        v[j] = j < most_columns && j < columns ? load_few(t.from, loaded, most_rows) : splat(0);
        if (j + 1 < most_columns && j + 1 < columns) t.from += t.from_next;
    }
    transpose_square(v);
    UNROLLED for (int i = 0; i < most_rows; i++) {
        if (i > 0 && i >= rows) break;
        if (t.padded) store(t.to, v[i]);
        else store_few(t.to, stored, v[i], most_columns);
        if (i + 1 < rows) t.to += t.to_next;
    }
}

INLINE transfer moved(transfer t, index_t rows, index_t columns) {
    return (transfer){t.from + rows + columns * t.from_next, t.to + columns + rows * t.to_next, t.from_next, t.to_next,
                      t.padded};
}

constexpr int HALF = (WIDTH + 1) / 2;
constexpr int QUARTER = (WIDTH + 3) / 4;

INLINE void transpose_strip(transfer t, index_t rows, index_t columns, int most_columns) {
    index_t i = 0;
    for (; i + WIDTH <= rows; i += WIDTH) transpose_patch(moved(t, i, 0), WIDTH, columns, WIDTH, most_columns);
    if (rows - i > HALF) transpose_patch(moved(t, i, 0), rows - i, columns, WIDTH, most_columns);
    else if (rows - i > QUARTER) transpose_patch(moved(t, i, 0), rows - i, columns, HALF, most_columns);
    else if (rows > i) transpose_patch(moved(t, i, 0), rows - i, columns, QUARTER, most_columns);
}

INLINE void transpose_all(transfer t, index_t rows, index_t columns) {
    index_t j = 0;
    for (; j + WIDTH <= columns; j += WIDTH) transpose_strip(moved(t, 0, j), rows, WIDTH, WIDTH);
    if (columns - j > HALF) transpose_strip(moved(t, 0, j), rows, columns - j, WIDTH);
    else if (columns - j > QUARTER) transpose_strip(moved(t, 0, j), rows, columns - j, HALF);
    else if (columns > j) transpose_strip(moved(t, 0, j), rows, columns - j, QUARTER);
}

void copy_transposing(const scalar *from, index_t from_next, scalar *to, index_t to_next, index_t rows,
                      index_t columns) {
    transpose_all((transfer){from, to, from_next, to_next, false}, rows, columns);
}

void transpose_to_padded(const scalar *from, index_t from_next, scalar *to, index_t to_next, index_t rows,
                         index_t columns) {
    transpose_all((transfer){from, to, from_next, to_next, true}, rows, columns);
}

/* A square that the diagonal crosses, or any other. `most` is a constant bound on both of its sizes. */
INLINE void transpose_piece(transfer t, index_t rows, index_t columns, part stored, bool corner, int most) {
    const lane_mask loaded = first_scalars(rows), written = first_scalars(columns);
    vector v[WIDTH];
    UNROLLED for (int j = 0; j < WIDTH; j++) {
        const lane_mask keep = !corner ? loaded : stored == LOWER ? loaded & lanes_from(j) : first_scalars(j + 1);
        v[j] = j < most && j < columns ? load_part(t.from + j * t.from_next, keep) : splat(0);
    }
    transpose_square(v);
    UNROLLED for (int i = 0; i < most; i++) {
        if (stored == UPPER) store(t.to + i * t.to_next, v[i]);
        else store_part(t.to + i * t.to_next, corner ? first_scalars(i + 1) : written, v[i]);
        if (i + 1 == rows) break;
    }
}

INLINE void transpose_part(transfer whole, index_t rows, index_t columns, part stored) {
    const index_t order = min(rows, columns), before = max(rows, columns) - order;
    for (index_t done = 0; done < order; done += WIDTH) {
        const index_t size = min(WIDTH, order - done), diagonal = before + done;
        for (index_t along = 0; along < diagonal; along += WIDTH) {
            const index_t length = min(WIDTH, diagonal - along);
            if (stored == LOWER) transpose_piece(moved(whole, done, along), size, length, stored, false, WIDTH);
            else transpose_piece(moved(whole, along, done), length, size, stored, false, WIDTH);
        }
        const transfer corner = stored == LOWER ? moved(whole, done, diagonal) : moved(whole, diagonal, done);
        if (size <= QUARTER) transpose_piece(corner, size, size, stored, true, QUARTER);
        else transpose_piece(corner, size, size, stored, true, WIDTH);
    }
}

void transpose_trapezoid(const scalar *from, index_t from_next, scalar *to, index_t to_next, index_t rows,
                         index_t columns, part stored) {
    if (stored == LOWER) transpose_part((transfer){from, to, from_next, to_next, false}, rows, columns, LOWER);
    else transpose_part((transfer){from, to, from_next, to_next, false}, rows, columns, UPPER);
}

/* A whole panel of a few columns. `vectors` is a constant. */
INLINE void pack_vectors(int vectors, const scalar *from, index_t from_next, scalar *to, index_t columns) {
    for (index_t j = 0; j < columns; j++, from += from_next, to += vectors * WIDTH) {
        UNROLLED for (int v = 0; v < vectors; v++) store(to + v * WIDTH, load(from + v * WIDTH));
    }
}

void pack_panels(const view *from, index_t height, scalar *to) {
    /* Reading a few long columns side by side suits the prefetchers better than crossing all of them. */
    const view source = *from;
    const index_t group = source.down == 1 ? 8 : source.columns;
    for (index_t j = 0; j < source.columns; j += group)
        for (index_t i = 0; i < source.rows; i += height) {
            const view piece = rows_from(columns_from(source, j, group), i, height);
            scalar *panel = to + i * source.columns + j * height;
            const index_t whole = source.down == 1 && piece.rows == height && height % WIDTH == 0 ? height / WIDTH : 0;
            UNROLLED for (int vectors = 1; vectors <= TALLEST; vectors++) if (whole == vectors)
                pack_vectors(vectors, piece.at, piece.across, panel, piece.columns);
            if (whole && whole <= TALLEST) continue;
            if (source.down != 1 && height % WIDTH == 0) copy_to_padded(piece, panel, height);
            else copy_in(piece, panel, height);
        }
}
