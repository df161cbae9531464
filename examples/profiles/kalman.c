/* A Kalman filter that tracks a position and a velocity in three dimensions, from noisy readings of the position.
 *   cc -O2 kalman.c $(pkg-config --cflags --libs attune-blas) && attune run --profile kalman.profile ./a.out */
#include <attune_fortran.h>
#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STATES = 6, READINGS = 3 };

typedef struct {
    double motion[STATES * STATES], sensor[READINGS * STATES], state[STATES], covariance[STATES * STATES];
} filter;

static void predict(filter *f) {
    double moved[STATES], half[STATES * STATES];
    cblas_dgemv(CblasColMajor, CblasNoTrans, STATES, STATES, 1, f->motion, STATES, f->state, 1, 0, moved, 1);
    memcpy(f->state, moved, sizeof moved);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, STATES, STATES, STATES, 1, f->motion, STATES, f->covariance,
                STATES, 0, half, STATES);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, STATES, STATES, STATES, 1, half, STATES, f->motion, STATES, 0,
                f->covariance, STATES);
    for (int i = 0; i < STATES; i++) f->covariance[i * (STATES + 1)] += 1e-6;
}

/* With S = L L^T the covariance of the surprise, the gain is P H^T L^-T L^-1. */
static void correct(filter *f, double surprise[READINGS]) {
    double gain[STATES * READINGS], s[READINGS * READINGS] = {0.01, 0, 0, 0, 0.01, 0, 0, 0, 0.01};
    int order = READINGS, info;
    cblas_dgemv(CblasColMajor, CblasNoTrans, READINGS, STATES, -1, f->sensor, READINGS, f->state, 1, 1, surprise, 1);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, STATES, READINGS, STATES, 1, f->covariance, STATES, f->sensor,
                READINGS, 0, gain, STATES);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, READINGS, READINGS, STATES, 1, f->sensor, READINGS, gain,
                STATES, 1, s, READINGS);
    dpotrf_("L", &order, s, &order, &info);
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, STATES, READINGS, 1, s, READINGS, gain,
                STATES);
    cblas_dtrsv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, READINGS, s, READINGS, surprise, 1);
    cblas_dgemv(CblasColMajor, CblasNoTrans, STATES, READINGS, 1, gain, STATES, surprise, 1, 1, f->state, 1);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, STATES, STATES, READINGS, -1, gain, STATES, gain, STATES, 1,
                f->covariance, STATES);
}

int main(int argc, char **argv) {
    const long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 2000000;
    const double tick = 0.1;
    static filter f;
    for (int i = 0; i < STATES; i++) f.motion[i * (STATES + 1)] = f.covariance[i * (STATES + 1)] = 1;
    for (int i = 0; i < READINGS; i++) f.motion[i + (i + READINGS) * STATES] = tick, f.sensor[i * (READINGS + 1)] = 1;
    unsigned noise = 1;
    for (long step = 1; step <= steps; step++) {
        double reading[READINGS];
        for (int i = 0; i < READINGS; i++)
            reading[i] = (i + 1) * tick * (double)step + 0.3 * ((noise = noise * 1664525 + 1013904223) * 0x1p-32 - 0.5);
        predict(&f), correct(&f, reading);
    }
    printf("velocity %.1f %.1f %.1f\n", f.state[3], f.state[4], f.state[5]);
    return 0;
}
