# make tidy: clang-tidy on every C file. Typed files are read once as real and once as complex.

TYPED_SOURCES = $(patsubst %,kernels/%.c,$(TYPED) $(DECOMPOSITIONS) $(WITH_REFERENCE)) $(LIBRARY_TESTS:%=tests/library/%.c)
ONE_PRECISION = d/probe/rates.c $(REAL_ONLY:%=d/kernels/%.c) $(foreach file,$(KMEANS_TYPED),$(dir $(file))apps/kmeans/$(notdir $(file)).c)
PLAIN_SOURCES = $(filter-out $(TYPED_SOURCES) $(patsubst s/%,%,$(ONE_PRECISION:d/%=%)),$(shell cd $(srcdir) && git ls-files '*.c'))
TIDY = clang-tidy-22 --quiet $(srcdir)/$* -- $(REQUIRED_FLAGS) $(INCLUDES) -Ibuild/include $(PROBE_FLAGS) -DVERSION='""'

.PHONY: tidy
tidy: $(TYPED_SOURCES:%=tidy-typed/%) $(ONE_PRECISION:%=tidy-%) $(PLAIN_SOURCES:%=tidy-plain/%)

tidy-typed/%: build/gen/sources.stamp build/gen/interfaces.stamp
	$(TIDY) $(call typed_flags,d)
	$(TIDY) $(call typed_flags,c)

tidy-s/%: build/gen/sources.stamp
	$(TIDY) $(call typed_flags,s)

tidy-d/%: build/gen/sources.stamp
	$(TIDY) $(call typed_flags,d)

tidy-plain/%: build/gen/sources.stamp build/include/attune.h
	$(TIDY) $$($(MPICC) --showme:compile | sed "s/-I/-isystem /g") $$(R CMD config --cppflags | sed "s/-I/-isystem /g")
