/* Reports a bad argument. The handler may never return, so callers hold nothing when they get here. */
#pragma once
#include "base.h"

INTERNAL [[gnu::cold]] void attune_refuse_fortran(const char *routine, int position);
INTERNAL [[gnu::cold]] void attune_refuse_fortran_64(const char *routine, int position);
INTERNAL [[gnu::cold]] void attune_refuse_cblas(const char *routine, int position);
INTERNAL [[gnu::cold]] void attune_refuse_cblas_64(const char *routine, int position);
