/* Calls a routine of this precision through any of its interfaces, with settings that may be forced. */
#pragma once
#include "attune_fortran.h"
#include "operand.h"

#define JOINED(a, b, c) a##b##c
#define JOIN(a, b, c) JOINED(a, b, c)
#if defined PRECISION_s
#define LETTER s
#elif defined PRECISION_d
#define LETTER d
#elif defined PRECISION_c
#define LETTER c
#else
#define LETTER z
#endif
#define FORTRAN(stem) JOIN(LETTER, stem, _)
#define CBLAS(stem) JOIN(cblas_, LETTER, stem)

/* CBLAS takes complex numbers by address. */
#if PARTS == 2
#define NUMBER(x) (&(x))
#else
#define NUMBER(x) (x)
#endif

typedef enum { FORTRAN_INTERFACE, COLUMN_MAJOR_INTERFACE, ROW_MAJOR_INTERFACE } interface;

static inline interface any_interface(void) { return (interface)between(FORTRAN_INTERFACE, ROW_MAJOR_INTERFACE); }
static inline interface start_case(void) { return forget_operands(), any_interface(); }
static inline CBLAS_LAYOUT layout_of(interface way) {
    return way == ROW_MAJOR_INTERFACE ? CblasRowMajor : CblasColMajor;
}
static inline CBLAS_TRANSPOSE trans_of(char c) {
    return c == 'N' ? CblasNoTrans : c == 'T' ? CblasTrans : CblasConjTrans;
}
static inline CBLAS_UPLO uplo_of(char c) { return c == 'L' ? CblasLower : CblasUpper; }
static inline CBLAS_SIDE side_of(char c) { return c == 'L' ? CblasLeft : CblasRight; }
static inline CBLAS_DIAG diag_of(char c) { return c == 'U' ? CblasUnit : CblasNonUnit; }

/* A Fortran letter argument, in either case. */
#define EITHER_CASE(c) (&(char){(char)(between(0, 1) ? (c) : (c) | 0x20)})

#define WITH_LEADING(operand) (operand).data, (operand).leading

#if PARTS == 2
#define BY_KIND(for_real, for_complex) for_complex
#else
#define BY_KIND(for_real, for_complex) for_real
#endif

#include "interfaces.h"

/* Tiny blocks and random limits, so that small inputs reach every path. */
void force_random_settings(void);
void force_random_plans(void);
void force_threads(int count); /* for work of any size */
/* Only the settings that promise not to change any result. */
void force_random_data_movement(void);
void restore_settings(void);

/* While this is on, the library finds no memory for scratch. */
void deny_memory(bool denied);
