# make install, uninstall, deb and dist.
# The drop-in names go in a folder of their own, so installing never replaces the system's BLAS.

.PHONY: install uninstall deb dist
to = $(call quote,$(DESTDIR)$1)
LIB = $(call to,$(libdir)/attune)
INCLUDE = $(call to,$(includedir)/attune)
PKGCONFIG = $(call to,$(libdir)/pkgconfig)
MANUAL = $(call to,$(mandir)/man1)
NAMES = attune blas $(if $(LAPACK),lapack)

build/lib/libblas.a: $(CORE_OBJECTS) $(TUNED_OBJECTS)
	$(call announce,archive) rm -f $@.part && $(LINK) -r -nostdlib $^ -o build/attune.o \
	    && $(AR) rcs $@.part build/attune.o && mv $@.part $@

build/lib/libattune.a: $(KMEANS_OBJECTS)
	$(call announce,archive) rm -f $@.part && $(AR) qcs $@.part $^ && mv $@.part $@

# The rest of our own routines come from libblas.a, which a static link needs anyway.
build/lib/liblapack.a: build/lapack/reference.a $(FRONT_OBJECTS)
	$(call announce,archive) cp $< $@.part && $(LINK) -r -nostdlib $(FRONT_OBJECTS) -o build/attune-lapack.o \
	    && $(AR) rs $@.part build/attune-lapack.o && mv $@.part $@

# A program may reach these only through another library, and --as-needed would then drop them.
pkgconfig = printf '%s\n' $(call quote,libdir=$(libdir)/attune) $(call quote,includedir=$(includedir)/attune) '' \
    'Name: attune-$1' 'Description: Tuned $2' 'Version: $(VERSION)' 'Cflags: -I"$${includedir}"' \
    'Libs: -L"$${libdir}" -Wl,-rpath,"$${libdir}" $(call kept,$3) $3' 'Libs.private: $4' >$(PKGCONFIG)/attune-$1.pc

kept = -Wl,--push-state,--no-as-needed,-L"$${libdir}",$(subst $() ,$(comma),$1),--pop-state
comma = ,

install: all $(NAMES:%=build/lib/lib%.a)
	install -d $(LIB) $(INCLUDE) $(PKGCONFIG) $(MANUAL) $(call to,$(bindir))
	install -m 644 $(LIBRARIES) build/lib/attune-first.so $(NAMES:%=build/lib/lib%.a) $(LIB)
	cp -Pf $(NAMES:%=build/lib/lib%.so) build/lib/libcblas.so build/lib/libcblas.so.3 $(LIB)
	install -m 644 $(HEADERS) $(INCLUDE)
	install build/lib/attune-bench $(LIB)
	install $(PROGRAMS) $(call to,$(bindir))
	install -m 644 $(srcdir)/docs/attune.1 $(MANUAL)
	@$(call pkgconfig,blas,BLAS and CBLAS,-lblas,$(LIBRARY_LIBS))
	@$(call pkgconfig,kmeans,k-means and prefix products,-lattune -lblas,$(LIBRARY_LIBS))
	$(if $(LAPACK),@$(call pkgconfig,lapack,LAPACK,-llapack -lblas,$(FORTRAN_LIBS) $(LIBRARY_LIBS)),rm -f $(LIB)/liblapack.* $(PKGCONFIG)/attune-lapack.pc)
	@chmod 644 $(PKGCONFIG)/attune-*.pc

uninstall:
	rm -f $(foreach name,attune blas cblas lapack,$(LIB)/lib$(name).so $(LIB)/lib$(name).so.[03] $(LIB)/lib$(name).a) \
	    $(addprefix $(INCLUDE)/,$(notdir $(HEADERS))) $(foreach name,blas kmeans lapack,$(PKGCONFIG)/attune-$(name).pc) \
	    $(LIB)/attune-bench $(LIB)/attune-first.so $(MANUAL)/attune.1 $(call to,$(bindir))/attune $(call to,$(bindir))/attune-mpi
	for folder in $(LIB) $(INCLUDE); do [ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; done

deb:
	MAKE=$(MAKE) sh $(srcdir)/packaging/make-deb $(VERSION)

SHIPPED = .ci .clang-format .clang-tidy .gitignore CHANGELOG.md LICENSE Makefile README.md configure pyproject.toml \
    apps bench bindings docs examples gen kernels make packaging probe results/example support tests tune

dist:
	@mkdir -p build
	tar -C $(srcdir) --exclude=__pycache__ --owner=0 --group=0 --transform='s|^|attune-$(VERSION)/|S' \
	    -czf build/attune-$(VERSION).tar.gz $(SHIPPED)
