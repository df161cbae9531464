/* Times the best few plans of each class where the model is unsure. A winner stays only if it beats the model's choice
 * on fresh shapes of its class, as the library will run them. */
#pragma once
#include "variant.h"

constexpr int MOST_MEASURED = 4096;
constexpr int MOST_FAMILIES = 24;

typedef enum { MODEL_SURE, MODEL_UPHELD, KEPT, THROWN_AWAY, FAILED_CLASS, NOT_VISITED, CLASS_OUTCOMES } class_outcome;

/* What has been learnt about one precision's plans. */
typedef struct {
    index_t costs[COSTS];
    double fit_error; /* NaN until there is a fit */
    int count;
    measured_class classes[MOST_MEASURED];
    double gains[MOST_MEASURED]; /* on the fresh shapes, as a ratio less 1 */
    int outcomes[MOST_FAMILIES][CLASS_OUTCOMES];
} plan_findings;

/* In proportion to the time that the family should get. */
double family_weight(int precision, int family);

/* Only a child process may call it, with the findings in use. It aims to end at `target`. */
void search_classes(plan_findings *found, int precision, int family, double target, double deadline);
