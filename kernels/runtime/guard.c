/* Stops a program on a processor that cannot run the library. This file is compiled for the oldest processors. */
#include <stdio.h>
#include <unistd.h>

#include "instruction_sets.h"

[[gnu::constructor(101)]] static void require_instructions(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
#endif
    if (BUILT_FOR_USABLE) return;
    fputs("attune: this BLAS was built for " BUILT_FOR " instructions, which this processor lacks.\n"
          "attune: tune again on this machine: ./configure && make tune\n",
          stderr);
    _exit(1);
}
