#pragma once

/* attune explain: prints the plan that `library` makes for each shape. */
int explain_calls(const char *library, int count, char **shapes);
