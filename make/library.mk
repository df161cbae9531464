# libblas.so.3

stems = $(patsubst $(srcdir)/$1/%.c,%,$(wildcard $(addprefix $(srcdir)/$1/,$2)))
HEADERS = $(addprefix build/include/,attune.h attune_fortran.h cblas.h cblas_64.h)
TYPED = $(call stems,kernels,level?/*.c lapack/*.c plan/*.c)
RUNTIME = $(call stems,kernels,runtime/*.c)
GENERATED = solve_tiles triangle_tiles diagonal_tiles product_tiles factor_tiles dot_tiles split_tiles \
    blas_entry_points lapack_entry_points
each_precision = $(foreach p,$(PRECISIONS),$(foreach name,$2,$1/$p/$(name)$3))

# All that does not depend on tuning, and all that does.
CORE_OBJECTS = $(call each_precision,build/obj/gen,$(GENERATED),.o) \
    $(call each_precision,build/obj/kernels,$(TYPED),.o) $(RUNTIME:%=build/obj/kernels/%.o)
TUNED_OBJECTS = $(call each_precision,build/obj/gen,tuned,.o) build/obj/gen/provenance.o build/obj/gen/machine.o
# These come first in a link, since of two weak definitions the first is kept.
fixed_objects = $(foreach p,$(filter s d,$(PRECISIONS)),$(foreach name,$2,$1/$p/fixed_$(name).o))
FIXED_OBJECTS = $(call fixed_objects,build/obj/gen,blas lapack)
$(FIXED_OBJECTS): private REQUIRED_FLAGS += -ffp-contract=fast
$(FIXED_OBJECTS): private INTRINSICS =
LIBRARY_LIBS = $(OPENMP_FLAGS) -lm

build/include/attune.h: $(srcdir)/kernels/attune.h
	@mkdir -p $(@D) && cp $< $@

RESULTS = results/$(MACHINE)
RECORD = $(or $(GIVEN_RECORD),$(wildcard $(RESULTS)/record.json))

LIBRARIES = build/lib/libblas.so.3
ALIASES = build/lib/libblas.so build/lib/libcblas.so build/lib/libcblas.so.3
all: $(ALIASES) $(HEADERS)

$(ALIASES): build/lib/libblas.so.3
	@ln -sf $(<F) $@

# Libraries are linked in another folder, so that a tune can finish all of them before it replaces any.
build/lib/libblas.so.3 build/lib/liblapack.so.3 build/lib/libattune.so.0: build/lib/%: build/staged/%
	@mkdir -p $(@D) && { [ $< -ef $@ ] || { ln -f $< $@.part && mv $@.part $@; }; }

build/staged/libblas.so.3: $(FIXED_OBJECTS) $(CORE_OBJECTS) $(TUNED_OBJECTS)
	$(call link,-shared -Xlinker -soname=libblas.so.3 -z nodelete $(LIBRARY_LIBS))

# For the other libraries, which find libblas.so.3 by the ordinary search, or failing that beside themselves.
BESIDE_LIBBLAS = -z nodelete -Xlinker --enable-new-dtags -Xlinker -rpath='$$ORIGIN' build/staged/libblas.so.3

# The generator leaves unchanged files alone; the stamps say when it last ran.
build/gen/sources.stamp: $(GENERATOR) build/flags
	$(call announce,generate) $(GENERATE) --architecture=$(ARCHITECTURE) --caches=$(CACHES) --out=build sources \
	    && touch $@

build/gen/tuned.from: FORCE
	$(call remember,$(if $(RECORD),$(shell cksum <$(RECORD))))

build/gen/tuned.stamp: $(GENERATOR) build/flags build/gen/tuned.from
	$(call announce,generate) $(GENERATE) --caches=$(CACHES) --topology=$(TOPOLOGY) $(RECORD:%=--record=%) \
	    --out=build/gen tuned && touch $@

$(call each_precision,build/gen,$(GENERATED),.c) $(call each_precision,build/gen,vector,.h) \
    build/gen/signatures.c build/gen/settings.h build/gen/plans.h build/gen/instruction_sets.h \
    $(addprefix build/include/,cblas.h cblas_64.h attune_fortran.h): build/gen/sources.stamp ;
$(call each_precision,build/gen,tuned,.c) $(FIXED_OBJECTS:build/obj/%.o=build/%.c) \
    build/gen/provenance.c build/gen/machine.c: build/gen/tuned.stamp ;

# Reading the processor's intrinsics would take half of the build.
INTRINSICS = -include build/gen/intrinsics.h
build/gen/intrinsics.h.gch: build/flags | build/gen/sources.stamp
	$(call announce,compile) $(COMPILE) $(ISA_FLAGS) -x c-header $(basename $@) -o $@.part && mv $@.part $@

# $1 is a folder of sources that are compiled once for each precision, and $2 the precision.
define typed_rule
build/obj/$1/$2/%.o: $(srcdir)/$1/%.c build/flags | build/gen/intrinsics.h.gch
	$$(call compile,$$(INTRINSICS) $$(call typed_flags,$2))
endef
$(foreach p,$(PRECISIONS),$(eval $(call typed_rule,kernels,$p)))

build/obj/gen/%.o: build/gen/%.c build/flags | build/gen/intrinsics.h.gch
	$(call compile,$(INTRINSICS) $(call typed_flags,$(*D)))

$(patsubst %,build/obj/gen/%.o,default_machine machine provenance signatures): build/obj/gen/%.o: build/gen/%.c build/flags
	$(call compile,-iquote $(srcdir)/tune)

build/obj/%.o: $(srcdir)/%.c build/flags | build/gen/sources.stamp
	$(call compile,$(OWN_FLAGS))
