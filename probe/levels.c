/* Reads cache levels off a latency curve: a level is a plateau, and it ends halfway up the next rise. */
#include <math.h>

#include "memory.h"

#define FLAT 1.2      /* a plateau rises by less than this while the size doubles */
#define NEW_LEVEL 2.0 /* and is this much slower than the one before */

int find_levels(const memory_curve *curve, memory_level levels[MOST_LEVELS]) {
    const memory_point *points = curve->points;
    const int last = curve->count - 1;
    double latency[MOST_POINTS]; /* noise only ever adds, and a larger set is never faster */
    for (int i = last; i >= 0; i--) latency[i] = fmin(points[i].latency_ns, i < last ? latency[i + 1] : INFINITY);

    int plateaus[MOST_LEVELS], count = 0;
    for (int i = 0, doubled = 0; i <= last && count < MOST_LEVELS; i++) {
        while (doubled < last && points[doubled].bytes < 2 * points[i].bytes) doubled++;
        const bool flat = latency[doubled] < FLAT * latency[i];
        if (flat && (count == 0 || latency[i] > NEW_LEVEL * latency[plateaus[count - 1]])) plateaus[count++] = doubled;
    }
    for (int level = 0; level < count; level++) {
        const bool cache = level + 1 < count;
        levels[level] = (memory_level){0, points[cache ? plateaus[level] : last]};
        if (!cache) break;
        /* The second bound holds where a busy shared cache shows no plateau, and the next is memory's. */
        const double own = latency[plateaus[level]],
                     halfway = fmin(sqrt(own * latency[plateaus[level + 1]]), NEW_LEVEL * own);
        for (int i = plateaus[level]; i <= last && latency[i] < halfway; i++) levels[level].bytes = points[i].bytes;
    }
    return count;
}
