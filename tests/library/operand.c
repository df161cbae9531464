#include "operand.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

constexpr int ARENAS = 8;
constexpr int ARENA_BYTES = 256 << 20;
constexpr int GUARD_BYTES = 64 << 10;
static int arenas_used, shift;
static uint64_t recorded;

void shift_operands(int reals) { shift = reals * (int)sizeof(real); }

void record_bits(const void *data, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) recorded = (recorded ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
}

uint64_t take_recorded_bits(void) {
    const uint64_t bits = recorded;
    recorded = 0;
    return bits;
}

void forget_operands(void) { arenas_used = 0; }

static scalar *guarded(size_t count) {
    static char *arenas[ARENAS];
    CHECK(arenas_used < ARENAS && count * sizeof(scalar) <= ARENA_BYTES);
    char **arena = &arenas[arenas_used++];
    if (!*arena) {
        *arena = (char *)mmap(nullptr, ARENA_BYTES + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) +
                 GUARD_BYTES;
        CHECK(*arena && mprotect(*arena, ARENA_BYTES, PROT_READ | PROT_WRITE) == 0);
    }
    return between(0, 3) ? (scalar *)(*arena + ARENA_BYTES - shift) - count : (scalar *)(*arena + shift);
}

scalar random_scalar(void) {
    const real re = (real)uniform();
    return PARTS == 2 ? (scalar)(re + (real)uniform() * I) : re;
}

scalar random_factor(void) {
    const scalar usual[] = {0, 1, 1, -1, (real)0.7, random_scalar(), random_scalar(), random_scalar()};
    return usual[between(0, 7)];
}

/* Where the element lies, as if a unit diagonal were stored; -1 if it has no place. */
static index_t offset(const operand *a, index_t i, index_t j) {
    if (a->form != GENERAL && (a->uplo == 'L' ? i < j : i > j)) return -1;
    if (a->kept == STRIDED) return a->leading >= 0 ? i * a->leading : (i - (a->rows - 1)) * a->leading;
    if (a->kept == BANDED && (i - j > a->below || j - i > a->above)) return -1;
    const index_t line = a->row_major ? i : j, along = a->row_major ? j : i;
    if (a->kept == FULL) return line * a->leading + along;
    if (a->kept == BANDED) return line * a->leading + (a->row_major ? a->below : a->above) + along - line;
    const bool lines_grow = (a->uplo == 'U') != a->row_major;
    return lines_grow ? line * (line + 1) / 2 + along : line * (2 * (index_t)a->rows - line - 1) / 2 + along;
}

scalar *slot(const operand *a, int i, int j) {
    const index_t place = offset(a, i, j);
    return place < 0 || (a->form == UNIT_TRIANGULAR && i == j) ? nullptr : a->data + place;
}

static int random_leading(const operand *a) {
    if (a->kept == STRIDED) return between(0, 2) ? 1 : (int[]){-3, -1, 2, 5}[between(0, 3)];
    const int least = (int)max(1, a->kept == BANDED ? a->below + a->above + 1 : a->row_major ? a->columns : a->rows);
    return (int[]){least, least, least + 1, least + 3, (int)round_up(least, 128)}[between(0, 4)];
}

static void fill(const operand *a) {
    /* A strong diagonal keeps a triangle well conditioned. */
    const bool triangular = a->form >= TRIANGULAR;
    for (int j = 0; j < a->columns; j++)
        for (int i = 0; i < a->rows; i++) {
            scalar *at = slot(a, i, j);
            if (!at) continue;
            *at = !triangular ? random_scalar() : i == j ? 2 + random_scalar() : random_scalar() / (real)sqrt(a->rows);
            if (PARTS == 2 && a->form == HERMITIAN && i == j) ((real *)at)[PARTS - 1] = NAN;
        }
}

operand make_operand(operand wanted) {
    operand a = wanted;
    if (a.kept == STRIDED) a.columns = 1;
    if (!a.leading) a.leading = random_leading(&a);
    for (int j = 0; j < a.columns; j++)
        for (int i = 0; i < a.rows; i++) a.count = max((index_t)a.count, offset(&a, i, j) + 1);
    a.data = guarded(a.count), a.before = guarded(a.count);
    memset(a.data, 0xff, a.count * sizeof(scalar));
    if (!a.ignored) fill(&a);
    memcpy(a.before, a.data, a.count * sizeof(scalar));
    return a;
}

static wide stored_value(const operand *a, const scalar *data, int i, int j) {
    if (i == j && a->form == UNIT_TRIANGULAR) return widened(1);
    if (i == j && a->form == HERMITIAN && data == a->before) return widened(real_part(data[offset(a, i, j)]));
    const index_t place = offset(a, i, j);
    if (place >= 0) return widened(data[place]);
    if ((a->form != SYMMETRIC && a->form != HERMITIAN) || offset(a, j, i) < 0) return widened(0);
    return widened(conjugate_if(a->form == HERMITIAN, data[offset(a, j, i)]));
}

static wide operated_value(const operand *a, const scalar *data, char op, int i, int j) {
    const wide value = op == 'N' ? stored_value(a, data, i, j) : stored_value(a, data, j, i);
    return op == 'C' ? wide_conjugate(value) : value;
}

wide old_value(const operand *a, char op, int i, int j) { return operated_value(a, a->before, op, i, j); }
wide new_value(const operand *a, char op, int i, int j) { return operated_value(a, a->data, op, i, j); }

void expect_near(wide got, wide wanted, int terms) {
    const wide_real error = wide_absolute(got.re - wanted.re) + wide_absolute(got.im - wanted.im);
    if (error <= EPSILON * (4 + 2 * sqrt(terms)) * (got.size + wanted.size)) return;
    fail_test("got (%.17g, %.17g), wanted (%.17g, %.17g)", (double)got.re, (double)got.im, (double)wanted.re,
              (double)wanted.im);
}

void expect_unchanged(const operand *a) {
    // NOLINTNEXTLINE(clang-analyzer-core.*): mmap gave it
    CHECK(memcmp((void *)a->data, (void *)a->before, a->count * sizeof(scalar)) == 0);
}

void expect_padding_unchanged(const operand *a) {
    record_bits(a->data, a->count * sizeof(scalar));
    for (int j = 0; j < a->columns; j++)
        for (int i = 0; i < a->rows; i++)
            if (slot(a, i, j)) memcpy(a->before + offset(a, i, j), slot(a, i, j), sizeof(scalar));
    expect_unchanged(a);
}
