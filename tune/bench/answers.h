#pragma once

/* Runs a few routines in one precision, at several orders, and checks what they give. Returns the first that is wrong,
 * or nullptr. Counts the calls. */
const char *find_wrong_answer(void *library, char precision, int *calls);
