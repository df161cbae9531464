# The attune command.

PROGRAMS = build/bin/attune
all: $(PROGRAMS)

# It looks for the libraries beside itself, first as installed and then as built, and ahead of LD_LIBRARY_PATH.
TO_LIBRARIES = $(shell realpath -ms --relative-to=$(call quote,$(bindir)) $(call quote,$(libdir)/attune))
FIND_LIBRARIES = -Xlinker --disable-new-dtags -Xlinker -rpath=$(call quote,$$ORIGIN/$(TO_LIBRARIES):$$ORIGIN/../lib)

build/layout: FORCE
	$(call remember,$(TO_LIBRARIES))

build/obj/apps/%.o: OWN_FLAGS = -DVERSION='"$(VERSION)"'

build/bin/attune: $(call objects_of,apps) build/obj/support/text.o build/layout | build/lib/libblas.so.3
	$(call link,build/lib/libblas.so.3 $(FIND_LIBRARIES) -ldl)
