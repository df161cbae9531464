#include "plan/plan.h"

plan_observer *attune_plan_observer;

/* For attune explain and the tuner. It is no part of the interface, and changes with the plans. */
EXPORTED void attune_observe_plans(plan_observer *observer) { attune_plan_observer = observer; }
