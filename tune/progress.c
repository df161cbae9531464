#include "progress.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "clock.h"

static double started, deadline;

void start_clock(double budget_seconds, double seconds_spent) {
    started = now() - seconds_spent;
    deadline = started + budget_seconds;
}

double seconds_spent(void) { return now() - started; }
double final_deadline(void) { return deadline; }

void clear_step(void) {
    if (isatty(STDOUT_FILENO)) fputs("\r\033[K", stdout);
}

static void show(const char *format, va_list values, const char *ending) {
    const int left = (int)fmax(0, deadline - now());
    clear_step();
    printf("[at most %d:%02d left] ", left / 60, left % 60);
    vprintf(format, values);
    fputs(ending, stdout);
    fflush(stdout);
}

void show_heading(const char *format, ...) {
    va_list values;
    va_start(values, format);
    show(format, values, "\n");
    va_end(values);
}

void show_step(const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (isatty(STDOUT_FILENO)) show(format, values, "");
    va_end(values);
}
