# liblapack.so.3: our routines, and all the others from the reference archive. Without one there is no library.

LAPACK_OBJECTS = $(filter-out %/blas_entry_points.o %/interface.o %/provenance.o,$(CORE_OBJECTS) $(TUNED_OBJECTS)) \
    build/obj/kernels/crossover.o
OWN_LAPACK = potrf|potrs|posv|potri|getrf|getrs|gesv|getri|trtri|lauum|laswp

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

# The reference's xerbla would stop the process.
build/lapack/reference.a: $(if $(wildcard $(LAPACK)/SRC),build/lapack/source/liblapack.a,$(LAPACK)) build/flags
	$(call announce,extract) cat $< >$@.part && $(AR) ds $@.part \
	    $$($(AR) t $< | grep -E '^([sdcz]($(OWN_LAPACK))|xerbla|xerbla_array|lsame)(_64)?\.') && mv $@.part $@

build/lapack/source/liblapack.a:
	rm -rf $(@D) && mkdir -p $(@D) && cp -R $(LAPACK)/SRC $(LAPACK)/INSTALL $(@D) && cp $(LAPACK)/make.inc.example $(@D)/make.inc
	MAKEFLAGS= $(MAKE) -s -j$$(nproc) -C $(@D)/SRC FC=$(FC) FFLAGS='-O2 -frecursive -fPIC' FFLAGS_NOOPT='-O0 -frecursive -fPIC' \
	    BUILD_DEPRECATED=Yes LAPACKLIB=../unfinished.a && mv $(@D)/unfinished.a $@
