/* The classes of calls whose plans are measured: a routine, its flags, and a box of sizes. */
#pragma once
#include "call.h"
#include "plan/plan.h"

typedef struct {
    int family, flags;
    int steps[3]; /* of m, n and k, among the family's edges */
} call_class;

/* Each rests only on those before it. */
extern const int class_family_count;
const char *class_family_name(int family);
double class_family_share(int family); /* of the fresh shapes; they add up to 1 */

/* Returns how many, cheapest first. The caller frees the list. */
int list_classes(int family, char precision, call_class **found);

call draw_from_class(call_class from, char precision, uint64_t *seed);
call draw_any_call(char precision, uint64_t *seed, int *family);

/* The box that holds a problem of this family. */
measured_class box_around(int family, problem p);
