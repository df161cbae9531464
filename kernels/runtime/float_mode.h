/* Carries the caller's rounding and flush-to-zero modes to a worker, and the worker's exception flags back. */
#pragma once
#include "base.h"

#ifdef __x86_64__ /* fenv.h would also save the x87 unit, which takes ten times as long */
#include <xmmintrin.h>

typedef unsigned float_mode;

INLINE float_mode get_float_mode(void) { return _mm_getcsr(); }
INLINE void set_float_mode(const float_mode *mode) { _mm_setcsr(*mode); }
INLINE void use_default_float_mode(void) { _mm_setcsr(_MM_MASK_MASK); }
INLINE int raised_flags(void) { return (int)_MM_GET_EXCEPTION_STATE(); }
INLINE void raise_flags(int flags) { _mm_setcsr(_mm_getcsr() | (unsigned)flags); }
#else
#include <fenv.h>

typedef fenv_t float_mode;

INLINE float_mode get_float_mode(void) {
    fenv_t mode;
    fegetenv(&mode);
    return mode;
}

INLINE void set_float_mode(const float_mode *mode) { fesetenv(mode); }
INLINE void use_default_float_mode(void) { fesetenv(FE_DFL_ENV); }
INLINE int raised_flags(void) { return fetestexcept(FE_ALL_EXCEPT); }
INLINE void raise_flags(int flags) { feraiseexcept(flags); }
#endif
