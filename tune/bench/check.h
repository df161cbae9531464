/* attune check: whether the installed library is right, and as fast as when it was tuned. */
#pragma once

int check_library(const char *path);
