/* Eigenvectors of a Schur form, by substitution. Those of a real block's pair are a real and an imaginary column. */
#include "level1/level1.h"
#include "level3/copy.h"
#include "level3/level3.h"
#include "runtime/scratch.h"
#include "schur.h"

#if defined PRECISION_s || defined PRECISION_c
typedef float _Complex number;
#else
typedef double _Complex number;
#endif

INLINE real size_of_number(number x) { return absolute(__real__ x) + absolute(__imag__ x); }

INLINE number times_number(number x, number y) {
    return __builtin_complex(__real__ x * __real__ y - __imag__ x * __imag__ y,
                             __real__ x * __imag__ y + __imag__ x * __real__ y);
}

INLINE number over(number x, number y) {
    const real scale = 1 / size_of_number(y), re = __real__ y * scale, im = __imag__ y * scale;
    return times_number(x, __builtin_complex(re, -im)) * (scale / (re * re + im * im));
}

typedef struct {
    view t;
    number value;
    real least_pivot;
    scalar *x, *imaginary; /* the second is null, unless a real matrix has a complex value */
} substitution;

INLINE number get(const substitution *s, index_t i) {
    return s->imaginary ? __builtin_complex(real_part(s->x[i]), real_part(s->imaginary[i])) : s->x[i];
}

/* Sets x[j], and takes its share from the rows above `top`. False if it has grown so far that those might overflow. */
INLINE bool settle(const substitution *s, index_t j, index_t top, number x) {
    const scalar *column = element(s->t, 0, j);
    const scalar own = (scalar)x;
    for (index_t i = 0; i < top; i += WIDTH) {
        const vector t = i + WIDTH <= top ? load(column + i) : load_part(column + i, first_scalars(top - i));
        store(s->x + i, subtract_times(load(s->x + i), t, own));
        if (s->imaginary) store(s->imaginary + i, subtract_times(load(s->imaginary + i), t, __imag__ x));
    }
    s->x[j] = own;
    if (s->imaginary) s->imaginary[j] = __imag__ x;
    return size_of_number(x) < LARGEST_SAFE;
}

INLINE bool ends_block(view t, index_t j) { return PARTS == 1 && j > 0 && *element(t, j, j - 1) != 0; }

/* Elimination with partial pivoting, in rows j and j + 1. */
static bool settle_block(const substitution *s, index_t j) {
    const number rows[2][3] = {{*element(s->t, j, j) - s->value, *element(s->t, j, j + 1), get(s, j)},
                               {*element(s->t, j + 1, j), *element(s->t, j + 1, j + 1) - s->value, get(s, j + 1)}};
    const bool swapped = size_of_number(rows[1][0]) > size_of_number(rows[0][0]);
    const number *first = rows[swapped], *second = rows[!swapped];
    if (size_of_number(first[0]) < s->least_pivot) return false;
    const number inverse = over(1, first[0]), ratio = times_number(second[0], inverse),
                 pivot = second[1] - times_number(ratio, first[1]);
    if (size_of_number(pivot) < s->least_pivot) return false;
    const number later = over(second[2] - times_number(ratio, first[2]), pivot);
    return settle(s, j + 1, j, later) &&
           settle(s, j, j, times_number(first[2] - times_number(first[1], later), inverse));
}

static bool find_vector(view t, view x, index_t last) {
    const index_t first = last - ends_block(t, last);
    substitution s = {t, *element(t, last, last), 0, element(x, 0, first),
                      first < last ? element(x, 0, last) : nullptr};
    if (first < last) {
        const real b = real_part(*element(t, first, last)), c = real_part(*element(t, last, first));
        const real imaginary = square_root(absolute(b)) * square_root(absolute(c));
        const bool upper = absolute(b) >= absolute(c);
        __imag__ s.value = imaginary;
        settle(&s, last, first, __builtin_complex((real)0, upper ? imaginary / b : 1));
        settle(&s, first, first, upper ? 1 : -imaginary / c);
    } else settle(&s, last, last, 1);
    s.least_pivot = larger_real(REAL_EPSILON * size_of_number(s.value), REAL_MIN / REAL_EPSILON * (real)t.rows);
    for (index_t j = first - 1; j >= 0; j -= 1 + ends_block(t, j)) {
        const number pivot = *element(t, j, j) - s.value;
        if (ends_block(t, j)
                ? !settle_block(&s, j - 1)
                : !settle(&s, j, j, over(get(&s, j), size_of_number(pivot) < s.least_pivot ? s.least_pivot : pivot)))
            return false;
    }
    return true;
}

/* As in LAPACK, the largest |re| + |im| of each vector becomes 1. */
static void normalise(view t, view z) {
    for (index_t last = z.columns - 1, first; last >= 0; last = first - 1) {
        first = last - ends_block(t, last);
        real largest = 0;
        for (index_t i = 0; i < z.rows; i++) {
            const real size = size_of(*element(z, i, last)) + (first < last ? size_of(*element(z, i, first)) : 0);
            largest = size > largest ? size : largest;
        }
        for (index_t j = first; j <= last; j++) scal_by_real(z.rows, element(z, 0, j), 1, 1 / largest);
    }
}

index_t multiply_by_eigenvectors(view t, view z) {
    const index_t n = t.rows, bytes = padded(n) * n * (index_t)sizeof(scalar);
    HEAP_SCRATCH(room, bytes);
    if (!room.at || !needs_no_scaling(largest_part(t, UPPER))) return DECLINED;
    const view x = column_major(memset(room.at, 0, bytes), n, n, padded(n));
    for (index_t last = n - 1; last >= 0; last -= 1 + ends_block(t, last))
        if (!find_vector(t, x, last)) return DECLINED;
    apply_right(MULTIPLY, z, (triangle){x, UPPER, false}, 1);
    return normalise(t, z), 0;
}
