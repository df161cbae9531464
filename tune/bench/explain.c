#include "explain.h"

#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "../plan_text.h"
#include "../process.h"
#include "logged.h"

typedef struct {
    const char *library;
    call shape;
} request;

/* The call is only begun, so its size costs nothing. */
static void print_and_leave(const explanation *e) { print_explanation(e), exit(0); }

static void explain(void *state) {
    const request *r = state;
    void *library = dlopen(r->library, RTLD_NOW);
    if (!library) errx(1, "%s", dlerror());
    /* liblapack finds the BLAS in libblas, and each has a planner of its own. */
    void *planners[] = {library, dlopen("libblas.so.3", RTLD_NOW | RTLD_NOLOAD)};
    for (int i = 0; i < 2 && planners[i]; i++)
        ((void (*)(plan_observer *))dlsym(planners[i], "attune_observe_plans"))(print_and_leave);
    call_on_zeros(library, &r->shape);
    puts("plan:    none; a call this short has one way to run");
    exit(0);
}

int explain_calls(const char *library, int count, char **shapes) {
    if (count == 0) errx(2, "usage: attune explain 'dgemm transa=T m=90 n=20 k=300'...");
    for (int i = 0; i < count; i++) {
        logged_call parsed;
        if (!parse_call(shapes[i], &parsed))
            errx(2, "cannot explain '%s'; give a routine and its sizes, as in 'dgemm m=90 n=20 k=300'", shapes[i]);
        printf("%scall:    %s\n", i ? "\n" : "", shapes[i]), fflush(stdout);
        if (run_apart(explain, &(request){library, parsed.shape}, sizeof(request)) != FINISHED) return 1;
    }
    return 0;
}
