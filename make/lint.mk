# make tidy: clang-tidy on every C file. Typed files are read once as real and once as complex.

TYPED_SOURCES = $(TYPED:%=kernels/%.c) probe/rates.c $(LIBRARY_TESTS:%=tests/library/%.c)
PLAIN_SOURCES = $(filter-out $(TYPED_SOURCES),$(shell cd $(srcdir) && git ls-files '*.c'))
TIDY = clang-tidy --quiet $(srcdir)/$* -- $(REQUIRED_FLAGS) $(INCLUDES) -Ibuild/include $(PROBE_FLAGS) -DVERSION='""'

.PHONY: tidy
tidy: $(TYPED_SOURCES:%=tidy-typed/%) $(PLAIN_SOURCES:%=tidy-plain/%)

tidy-typed/%: build/gen/sources.stamp build/gen/doors.stamp
	$(TIDY) $(call typed_flags,d)
	$(if $(filter probe/%,$*),,$(TIDY) $(call typed_flags,c))

tidy-plain/%: build/gen/sources.stamp
	$(TIDY)
