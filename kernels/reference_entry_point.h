/* For the entry points that only liblapack has. */
#pragma once
#include "auxiliary/mends.h"
#include "band/band.h"
#include "entry_point.h"
#include "householder/qr.h"
#include "householder/reductions.h"
#include "householder/reflector.h"
#include "indefinite/indefinite.h"
#include "reference.h"
#include "spectral/schur.h"
#include "spectral/symmetric.h"

INLINE char letter_from_letter(const char *c) { return (char)(*c & ~0x20); }
INLINE char letter_letter(char c) { return c; }

/* Our routines take their room from the library's scratch, so the least workspace is also the best. */
INLINE index_t noting_reals(index_t info, real *work, index_t size) {
    if (info != DECLINED) *work = (real)size, round_size_up(work);
    return info;
}

INLINE index_t noting_size(index_t info, scalar *work, index_t size) {
    if (info != DECLINED) *work = 0;
    return noting_reals(info, (real *)work, size);
}

INLINE index_t noting_count(index_t info, integers work, index_t size) {
    if (info != DECLINED) put_integer(work, 0, size);
    return info;
}

INLINE real machine_constant(char which) {
    switch (which) {
    case 'E': return REAL_EPSILON / 2;
    case 'P': return REAL_EPSILON;
    case 'S':
    case 'U': return REAL_MIN;
    default: return -1;
    }
}
