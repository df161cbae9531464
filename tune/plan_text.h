/* Plans and classes in words. */
#pragma once
#include "plan/plan.h"

extern const char *const operation_names[OPERATIONS], *const layout_names[LAYOUT_BITS], *const method_names[METHODS];
extern const char *const option_names[], *const cost_names[COSTS];

void print_explanation(const explanation *e);
