# liblapack.so.3: our routines, and all the others from the reference archive. Without one there is no library.

# The first need nothing of the reference's. Of those, the second are compiled for the real precisions alone.
DECOMPOSITIONS = $(call stems,kernels,householder/*.c band/*.c indefinite/*.c) auxiliary/matrices auxiliary/rotations \
    spectral/sweep spectral/eigenvectors
REAL_ONLY = spectral/divide spectral/iteration spectral/merge spectral/secular
WITH_REFERENCE = spectral/routines spectral/schur spectral/general spectral/symmetric auxiliary/mends
DECOMPOSITION_OBJECTS = $(call each_precision,build/obj/kernels,$(DECOMPOSITIONS),.o) \
    $(call each_precision,build/obj/gen,decomposition_entry_points,.o) \
    $(foreach p,$(filter s d,$(PRECISIONS)),$(REAL_ONLY:%=build/obj/kernels/$p/%.o))
FRONT_OBJECTS = $(DECOMPOSITION_OBJECTS) $(call each_precision,build/obj/kernels,$(WITH_REFERENCE),.o) \
    $(call each_precision,build/obj/gen,fronts,.o)
LAPACK_OBJECTS = $(filter %/fixed_lapack.o,$(FIXED_OBJECTS)) \
    $(filter-out %/blas_entry_points.o %/interface.o %/provenance.o,$(CORE_OBJECTS) $(TUNED_OBJECTS)) \
    $(FRONT_OBJECTS) build/obj/kernels/crossover.o
$(call each_precision,build/gen,fronts decomposition_entry_points,.c) $(call each_precision,build/gen,reference,.h) build/gen/archive_edits: \
    build/gen/sources.stamp ;

ifdef LAPACK
LIBRARIES += build/lib/liblapack.so.3
all: build/lib/liblapack.so
else
all: no-lapack
.PHONY: no-lapack
no-lapack:
	@rm -f build/lib/liblapack.*
endif

build/lib/liblapack.so: build/lib/liblapack.so.3
	@ln -sf $(<F) $@

build/staged/liblapack.so.3: $(LAPACK_OBJECTS) build/lapack/reference.a build/staged/libblas.so.3
	$(call link,-shared -Xlinker -soname=liblapack.so.3 -Xlinker --whole-archive build/lapack/reference.a \
	    -Xlinker --no-whole-archive -Xlinker --wrap=ilaenv_ $(BESIDE_LIBBLAS) $(FORTRAN_LIBS) $(LIBRARY_LIBS))

build/lapack/reference.a: $(if $(wildcard $(LAPACK)/SRC),build/lapack/source/liblapack.a,$(LAPACK)) \
    build/gen/archive_edits $(srcdir)/make/edit-archive build/flags
	$(call announce,extract) cat $< >$@.part && AR=$(AR) OBJCOPY=$$($(CC) -print-prog-name=objcopy) \
	    sh $(srcdir)/make/edit-archive $@.part build/gen/archive_edits && mv $@.part $@

build/lapack/source/liblapack.a:
	rm -rf $(@D) && mkdir -p $(@D) && cp -R $(LAPACK)/SRC $(LAPACK)/INSTALL $(@D) && cp $(LAPACK)/make.inc.example $(@D)/make.inc
	MAKEFLAGS= $(MAKE) -s -j$$(nproc) -C $(@D)/SRC FC=$(FC) FFLAGS='-O2 -frecursive -fPIC' FFLAGS_NOOPT='-O0 -frecursive -fPIC' \
	    BUILD_DEPRECATED=Yes LAPACKLIB=../unfinished.a && mv $(@D)/unfinished.a $@
