#include "suite.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../signatures.h"
#include "base.h"
#include "logged.h"
#include "random.h"

typedef enum { BOX, SQUARE, SKINNY, SQUARE_OR_TALL, SYSTEM } outline;

#define CORE "dgemm dtrsm dsyrk sgemm strsm ssyrk"
#define FACTORS "dpotrf dgetrf spotrf sgetrf"

static const struct {
    const char *name, *routines;
    outline sizes;
    int least, most, calls;
} families[] = {
    {"tiny", CORE, BOX, 2, 32, 60},
    {"small", CORE, BOX, 33, 256, 48},
    {"skinny", CORE, SKINNY, 2, 32, 48},
    {"large", CORE, BOX, 1000, 2500, 6},
    {"tiny factors", FACTORS, SQUARE, 4, 32, 24},
    {"small factors", FACTORS, SQUARE, 33, 256, 24},
    {"middle factors", FACTORS, SQUARE, 257, 1000, 16},
    {"large factors", FACTORS, SQUARE, 1500, 3500, 4},
    {"complex", "zgemm ztrsm zherk zpotrf zgetrf cgemm ctrsm cherk cpotrf cgetrf", SQUARE, 4, 700, 40},
    {"rest of level 3", "dtrmm dsymm dsyr2k strmm ssymm ssyr2k", BOX, 4, 700, 36},
    {"level 2", "dgemv dger dsymv dtrsv sgemv sger ssymv strsv zgemv", BOX, 8, 3000, 45},
    {"level 1", "daxpy ddot dnrm2 dscal saxpy sdot snrm2 zaxpy", SQUARE, 16, 4000000, 32},
    {"solvers", "dgesv dposv dsytrf dgetri dpotri dpbtrf dgbtrf sgesv sposv ssytrf spbtrf sgbtrf", SYSTEM, 4, 1500, 36},
    {"QR", "dgeqrf dorgqr dgeqp3 dgels sgeqrf sgels", SQUARE_OR_TALL, 4, 1200, 36},
    {"eigenvalues", "dsyevd dsyevd ssyevd", SQUARE, 3, 1500, 24},
    {"SVD", "dgesdd dgesdd sgesdd", SQUARE_OR_TALL, 4, 1200, 24},
    {"general eigenvalues", "dgeev dgeev sgeev", SQUARE, 3, 600, 12},
};

static int draw(int least, int most, uint64_t *seed) { return draw_size(least, most, 1, seed); }

static void draw_skinny(call *c, uint64_t *seed) {
    const int thin = draw(2, 32, seed), wide = draw(256, 1500, seed), long_side = draw(2000, 40000, seed);
    const bool either = next_random(seed) % 2;
    const int sizes[] = {either ? thin : wide, either ? long_side : thin,
                         either ? draw(2, 32, seed) : draw(256, 1500, seed)};
    const int turn = strstr(c->routine, "gemm") ? (int)(next_random(seed) % 3) : c->flags[0] == 'R';
    if (strstr(c->routine, "syrk")) c->n = sizes[0], c->k = sizes[1];
    else c->m = sizes[turn], c->n = sizes[c->flags[0] == 'R' ? 0 : (turn + 1) % 3], c->k = sizes[(turn + 2) % 3];
}

static call draw_call(const char *routine, int family, uint64_t *seed) {
    call c = {.pad = next_random(seed) % 3 ? 0 : 3};
    sscanf(routine, "%11s", c.routine);
    const signature known = describe_call(&c);
    for (int f = 0; f < 4 && known.flags[f].name; f++) {
        const char *letters = c.routine[1] == 'h' && f ? "NC" : known.flags[f].letters;
        c.flags[f] =
            letters[strcmp(known.flags[f].name, "jobvl") == 0 ? 0
                                                              : next_random(seed) % min(2, (index_t)strlen(letters))];
    }
    auto f = &families[family];
    c.m = c.n = c.k = draw(f->least, f->most, seed);
    if (f->sizes == BOX) c.n = draw(f->least, f->most, seed), c.k = draw(f->least, f->most, seed);
    if (f->sizes == SKINNY) draw_skinny(&c, seed);
    if (f->sizes == SYSTEM) c.k = next_random(seed) % 2 ? 1 : draw(2, 200, seed);
    if (f->sizes == SYSTEM && c.routine[2] == 'b') c.m = c.n = draw(500, 20000, seed), c.k = draw(2, 150, seed);
    if (f->sizes == SQUARE_OR_TALL && next_random(seed) % 2)
        c.n = c.k = draw(3, 300, seed), c.m = draw(8 * c.n, (int)min(200000, 4000000 / c.n), seed);
    if (strstr(c.routine, "gels")) c.k = 1;
    return c;
}

void run_suite(comparison *c, uint64_t seed) {
    printf("Seed %llu, %d thread(s). Each figure is the other library's time over Attune's.\n",
           (unsigned long long)seed, c->threads);
    printf("%-20s%6s%7s  %s\n", "family", "mean", "worst", "the worst call");
    for (size_t family = 0; family < sizeof families / sizeof *families; family++) {
        timed_call calls[MOST_COMPARED];
        const int count = families[family].calls;
        const char *routine = nullptr;
        for (int i = 0; i < count; i++, routine = strchr(routine + 1, ' ')) {
            if (!routine) routine = families[family].routines;
            calls[i].shape = draw_call(routine, (int)family, &seed);
        }
        compare_calls(c, calls, count);
        double logarithms = 0, worst = INFINITY;
        int timed = 0;
        char text[LONGEST_CALL_TEXT] = "";
        for (const timed_call *t = calls; t < calls + count; t++) {
            if (isinf(t->ours) || isinf(t->theirs)) continue;
            logarithms += log(t->theirs / t->ours), timed++;
            if (t->theirs / t->ours < worst) worst = t->theirs / t->ours, spell_call(&t->shape, text);
        }
        if (timed) printf("%-20s%5.2fx%6.2fx  %s\n", families[family].name, exp(logarithms / timed), worst, text);
        else printf("%-20s  not in both libraries\n", families[family].name);
        fflush(stdout);
    }
}
