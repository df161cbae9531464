/* Tries the double-precision tile with the unrolling given as the argument, and prints the verdict. */
#include <math.h>
#include <stdlib.h>

#include "../../tune/trial.h"

int main(int argc, char **argv) {
    const variant standard = default_variant(0);
    const variant candidate = with_setting(standard, SET_unroll, strtol(argv[argc - 1], nullptr, 10));
    puts(verdict_names[run_trial(&(question){0, 0, LARGE, SEARCH_SHAPES, standard, candidate}, 0, INFINITY).found]);
    return 0;
}
