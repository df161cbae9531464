# make          the library, from this machine's record if it has one, else from the model's defaults
# make tune     probe, search, build and report; BUDGET=seconds sets how long it may take
# make bench    a long tune; make report writes its report again
# make check    the tests
# make install  and uninstall, deb, dist
# Add V=1 to see commands. Everything made goes under build/ and results/, in the folder where configure ran.

srcdir := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
MAKEFLAGS += --no-builtin-rules --no-print-directory
.PHONY: all clean distclean FORCE
.SECONDARY:
all:

clean:
	rm -rf build

# Records are the user's, and stay.
distclean: clean
	rm -f config.mk config.status config.record.json $(if $(filter .,$(srcdir)),,Makefile)

ifneq ($(filter-out clean distclean,$(or $(MAKECMDGOALS),all)),)
include config.mk

# configure leaves an unchanged config.mk alone, so date it here.
config.mk: $(srcdir)/configure
	@if [ -f config.status ]; then sh config.status --quiet; else sh $<; fi && touch $@

include $(addprefix $(srcdir)/make/,rules.mk library.mk lapack.mk apps.mk tune.mk install.mk bench.mk check.mk $(if $(filter tidy,$(MAKECMDGOALS)),lint.mk))
endif
