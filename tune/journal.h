/* Keeps finished trials on disk, so that an interrupted tune resumes. */
#pragma once
#include "trial.h"

/* Returns how many trials an earlier run left. One with another fingerprint is discarded, with all it compiled. */
int open_journal(const char *fingerprint);
const trial *recall_trial(const question *asked);
void journal_trial(const trial *finished);
