/* The tune's clock, and what it shows while it works. */
#pragma once

void start_clock(double budget_seconds, double seconds_spent);
double seconds_spent(void);
double final_deadline(void); /* on the clock of now() */

/* On a terminal each line replaces the last; in a log only headings appear. */
[[gnu::format(printf, 1, 2)]] void show_heading(const char *format, ...);
[[gnu::format(printf, 1, 2)]] void show_step(const char *format, ...);
void clear_step(void);
