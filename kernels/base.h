/* What every file of the library shares, whatever the precision. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define INLINE [[gnu::always_inline]] static inline
#define OUT_OF_LINE [[gnu::noinline]]
#define COLD [[gnu::cold, gnu::noinline]]
#define EXPORTED [[gnu::visibility("default")]]
#define REPLACEABLE EXPORTED [[gnu::weak]] /* a program's own definition wins, in a static link too */
#define INTERNAL [[gnu::visibility("hidden")]]
#if defined UNROLLED    /* the tests' own builds empty it, to compile in good time */
#elif defined __clang__ /* given a count, it would unroll before inlining makes the bounds constant */
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif
#define ROLLED _Pragma("GCC unroll 1")

typedef int64_t index_t;

typedef struct {
    index_t first, end;
} span;

INLINE index_t length_of(span s) { return s.end - s.first; }
INLINE double area_of(span rows, span columns) { return (double)length_of(rows) * (double)length_of(columns); }

constexpr int CACHE_LINE = 64;

INLINE index_t min(index_t a, index_t b) { return a < b ? a : b; }
INLINE index_t max(index_t a, index_t b) { return a > b ? a : b; }
INLINE index_t magnitude(index_t a) { return a < 0 ? -a : a; }
INLINE index_t pieces(index_t whole, index_t piece) { return (whole + piece - 1) / piece; }
INLINE index_t round_up(index_t count, index_t unit) { return pieces(count, unit) * unit; }
INLINE index_t round_down(index_t count, index_t unit) { return count / unit * unit; }

/* A piece size that cuts the whole as evenly as units allow, into no more pieces than `most` would. */
INLINE index_t even_piece(index_t whole, index_t most, index_t unit) {
    if (whole <= most) return whole;
    most = max(unit, round_down(most, unit));
    return round_up(pieces(whole, pieces(whole, most)), unit);
}

/* The address may lie outside the array, so it is never formed as a pointer into it. */
INLINE void fetch(const void *base, index_t bytes) {
    __builtin_prefetch((const void *)((uintptr_t)base + bytes)); // NOLINT(performance-no-int-to-ptr)
}

INLINE void fetch_to_second_level(uintptr_t address) {
    __builtin_prefetch((const void *)address, 0, 2); // NOLINT(performance-no-int-to-ptr)
}
