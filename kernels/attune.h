/* Attune's own interface, beside the BLAS in cblas.h. Link with -lblas. */
#ifndef ATTUNE_H
#define ATTUNE_H

#ifdef __cplusplus
extern "C" {
#endif

/* The most threads that a call may use, for the whole process. A count of 0 or less restores the default. */
void attune_set_num_threads(int count);
int attune_get_num_threads(void);

/* A few lines on what this library was built and tuned for. */
const char *attune_describe(void);

#ifdef __cplusplus
}
#endif
#endif
