# make install, uninstall, deb and dist.
# The drop-in names go in a folder of their own, so installing never replaces the system's BLAS.

.PHONY: install uninstall deb dist
to = $(call quote,$(DESTDIR)$1)
LIB = $(call to,$(libdir)/attune)
INCLUDE = $(call to,$(includedir)/attune)
PKGCONFIG = $(call to,$(libdir)/pkgconfig)
MANUAL = $(call to,$(mandir)/man1)
NAMES = attune blas $(if $(LAPACK),lapack)
ARCHIVES = $(patsubst %,build/lib/lib%.a,attune attune-blas $(if $(LAPACK),attune-lapack))
MODULES = $(call to,$(datarootdir)/modulefiles/attune)

# The loader takes the highest level that the processor has, and otherwise the portable build in the folder itself.
LEVEL_avx512 = /glibc-hwcaps/x86-64-v4
LEVEL_avx2 = /glibc-hwcaps/x86-64-v3
LEVEL = $(LEVEL_$(ISA))

.PHONY: portable
portable:
	@mkdir -p build/portable && sed -E 's/^(ISA|MACHINE) =.*/\1 = portable/; s/^(ISA_FLAGS|GIVEN_RECORD) =.*/\1 =/' \
	    config.mk >build/portable/config.mk
	@$(MAKE) $(JOBS) -C build/portable -f $(if $(filter /%,$(srcdir)),,../../)$(srcdir)/Makefile $(LIBRARIES)

build/lib/libattune-blas.a: $(FIXED_OBJECTS) $(CORE_OBJECTS) $(TUNED_OBJECTS)
	$(call announce,archive) rm -f $@.part && $(LINK) -r -nostdlib $^ -o build/attune.o \
	    && $(AR) rcs $@.part build/attune.o && mv $@.part $@

# Linker scripts, so that -lblas and -llapack are enough in a static link, as CMake expects.
script = printf '/* GNU ld script */\nINPUT(%s)\n' $(call quote,$1)
FORTRAN_FILES = $(foreach name,gfortran quadmath,$(filter /%,$(shell $(FC) -print-file-name=lib$(name).a))) -lm
OPENMP_LIBRARY = $(if $(OPENMP_FLAGS),$(if $(findstring clang,$(COMPILER)),-lomp,-lgomp))

build/lib/libattune.a: $(KMEANS_OBJECTS)
	$(call announce,archive) rm -f $@.part && $(AR) qcs $@.part $^ && mv $@.part $@

# The rest of our own routines come from libblas.a, which a static link needs anyway.
build/lib/libattune-lapack.a: build/lapack/reference.a $(FRONT_OBJECTS)
	$(call announce,archive) cp $< $@.part && $(LINK) -r -nostdlib $(FRONT_OBJECTS) -o build/attune-lapack.o \
	    && $(AR) rs $@.part build/attune-lapack.o && mv $@.part $@

# A program may reach these only through another library, and --as-needed would then drop them.
pkgconfig = printf '%s\n' $(call quote,libdir=$(libdir)/attune) $(call quote,includedir=$(includedir)/attune) '' \
    'Name: attune-$1' 'Description: Tuned $2' 'Version: $(VERSION)' 'Cflags: -I"$${includedir}"' \
    'Libs: -L"$${libdir}" -Wl,-rpath,"$${libdir}" $(call kept,$3) $3' 'Libs.private: $4' >$(PKGCONFIG)/attune-$1.pc

kept = -Wl,--push-state,--no-as-needed,-L"$${libdir}",$(subst $() ,$(comma),$1),--pop-state
comma = ,

install: all $(ARCHIVES) $(if $(LEVEL),portable)
	install -d $(LIB)$(LEVEL) $(INCLUDE) $(PKGCONFIG) $(MANUAL) $(MODULES) $(call to,$(bindir))
	rm -f $(addprefix $(LIB)$(LEVEL)/,liblapack.so.3 record.json report.html)
	install -m 644 $(LIBRARIES) $(LIB)$(LEVEL)
	$(if $(RECORD),install -m 644 $(RECORD) $(LIB)$(LEVEL)/record.json && $(REPORT) write $(LIB)$(LEVEL)/record.json \
	    && rm $(LIB)$(LEVEL)/report.csv && chmod 644 $(LIB)$(LEVEL)/report.html)
	$(if $(LEVEL),ln -sf libblas.so.3 $(LIB)$(LEVEL)/libcblas.so.3 && rm -f $(LIB)/record.json $(LIB)/report.html)
	install -m 644 $(if $(LEVEL),$(LIBRARIES:%=build/portable/%)) $(LOADER_HELPERS) $(ARCHIVES) $(LIB)
	@$(call script,"$(libdir)/attune/libattune-blas.a" $(OPENMP_LIBRARY) -lm) >$(LIB)/libblas.a
	@$(call script,"$(libdir)/attune/libattune-lapack.a" "$(libdir)/attune/libblas.a" $(FORTRAN_FILES)) >$(LIB)/liblapack.a
	@sed $(foreach name,bindir libdir mandir,-e $(call quote,s|@$(name)@|$($(name))|)) $(srcdir)/packaging/modulefile \
	    >$(MODULES)/$(VERSION)
	cp -Pf $(NAMES:%=build/lib/lib%.so) build/lib/libcblas.so build/lib/libcblas.so.3 $(LIB)
	install -m 644 $(HEADERS) $(INCLUDE)
	install build/lib/attune-bench $(LIB)
	install $(PROGRAMS) $(call to,$(bindir))
	install -m 644 $(srcdir)/docs/attune.1 $(MANUAL)
	@$(call pkgconfig,blas,BLAS and CBLAS,-lblas,$(LIBRARY_LIBS))
	@$(call pkgconfig,kmeans,k-means and prefix products,-lattune -lblas,$(LIBRARY_LIBS))
	$(if $(LAPACK),@$(call pkgconfig,lapack,LAPACK,-llapack -lblas,$(FORTRAN_LIBS) $(LIBRARY_LIBS)),rm -f $(LIB)/liblapack.* $(PKGCONFIG)/attune-lapack.pc)
	@chmod 644 $(PKGCONFIG)/attune-*.pc $(LIB)/*.a $(MODULES)/$(VERSION)

uninstall:
	rm -f $(foreach level,/. $(LEVEL_avx2) $(LEVEL_avx512),$(addprefix $(LIB)$(level)/,record.json report.html \
	    $(foreach name,attune blas cblas lapack attune-blas attune-lapack,lib$(name).so lib$(name).so.[03] lib$(name).a))) \
	    $(addprefix $(INCLUDE)/,$(notdir $(HEADERS))) $(foreach name,blas kmeans lapack,$(PKGCONFIG)/attune-$(name).pc) \
	    $(addprefix $(LIB)/,attune-bench $(notdir $(LOADER_HELPERS))) $(MANUAL)/attune.1 $(MODULES)/$(VERSION) \
	    $(call to,$(bindir))/attune $(call to,$(bindir))/attune-mpi
	for folder in $(LIB)/glibc-hwcaps/* $(LIB)/glibc-hwcaps $(LIB) $(INCLUDE) $(MODULES); do \
	    [ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; done

# BUILDS names other build folders, whose libraries go in the package too.
deb:
	MAKE=$(MAKE) sh $(srcdir)/packaging/make-deb $(VERSION) $(BUILDS)

SHIPPED = .ci .clang-format .clang-tidy .gitignore CHANGELOG.md LICENSE Makefile README.md configure pyproject.toml \
    apps bench bindings docs examples gen kernels make packaging probe results/example support tests tune

dist:
	@mkdir -p build
	tar -C $(srcdir) --exclude=__pycache__ --owner=0 --group=0 --transform='s|^|attune-$(VERSION)/|S' \
	    -czf build/attune-$(VERSION).tar.gz $(SHIPPED)
