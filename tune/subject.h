/* One call, ready to be timed under each of its plans. Only a child process may make one. */
#pragma once
#include "call.h"
#include "variant.h"

typedef struct {
    int precision, count;
    prepared_call *ready;
    problem asked;
    bool on_all_cores; /* too: a time is then the geometric mean of the two */
    plan chosen, plans[MOST_PLANS];
    double seconds[MOST_PLANS]; /* the best so far, or infinity */
} subject;

/* Runs the call once, to learn its problem. `count` is 0 if it has no plan. */
subject open_subject(int precision, const call *shape);
void close_subject(subject *s);

int plan_number(const subject *s, plan how);
double modelled_seconds(const subject *s, int number);

/* Lowers the plan's time, and returns this timing. */
double time_plan(subject *s, int number);

bool gives_the_chosen_answer(subject *s, int number);
