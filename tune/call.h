/* The timing harness: one call to any BLAS library, through its Fortran symbol, on seeded operands. */
#pragma once
#include <stddef.h>

typedef struct {
    char routine[12]; /* with its precision, as "dgemm" */
    char flags[5];    /* its letter arguments, in order */
    int m, n, k;      /* a routine ignores the sizes that it does not take */
    int pad;          /* added to each leading dimension */
} call;

typedef struct prepared_call prepared_call;

double call_flops(const call *shape);

/* `suffix` follows the symbol's underscore, to name another version of the routine.
 * nullptr if the library lacks the routine, or the harness does not know it. Ends the process if memory runs out. */
prepared_call *prepare_call(void *library, const call *shape, const char *suffix);
void free_call(prepared_call *ready);

/* Makes the call once, on operands that take no memory until they are touched. */
void call_on_zeros(void *library, const call *shape);

/* The best time for one call, from repeating it for about `seconds`, and at least once. */
double time_call(prepared_call *ready, double seconds);

/* Keeps the output of the last call, to compare later ones with. */
void remember_answer(prepared_call *ready);
bool same_answer(const prepared_call *ready);
bool same_outputs(const prepared_call *a, const prepared_call *b); /* of one shape, in two libraries */
