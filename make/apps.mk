# libattune.so.0, with k-means and prefix products, and the attune and attune-mpi commands.

# k-means keeps its exact arithmetic in double vectors, and its screen in single ones.
KMEANS_TYPED = d/exact d/grid d/sums s/bounds s/screen
KMEANS_OBJECTS = $(KMEANS_TYPED:%=build/obj/apps/kmeans/%.o) build/obj/gen/s/distance_tiles.o \
    $(call objects_of,apps/kmeans,$(notdir $(KMEANS_TYPED))) build/obj/apps/prefix_products.o
$(foreach p,s d,$(eval $(call typed_rule,apps/kmeans,$p)))
build/gen/s/distance_tiles.c: build/gen/sources.stamp ;

LIBRARIES += build/lib/libattune.so.0
LOADER_HELPERS = build/lib/attune-first.so build/lib/attune-wheels.so
PROGRAMS = build/bin/attune $(if $(MPICC),build/bin/attune-mpi)
all: build/lib/libattune.so $(LOADER_HELPERS) $(PROGRAMS)

build/lib/attune-first.so: build/obj/apps/loader/auditor.o
	$(call link,-shared)

build/lib/attune-wheels.so: build/obj/apps/loader/wheels.o build/obj/gen/wheels.o
	$(call link,-shared)

build/gen/wheels.c: build/gen/sources.stamp ;
build/obj/gen/wheels.o: build/gen/wheels.c build/flags
	$(call compile,-iquote $(srcdir)/apps/loader)

build/lib/libattune.so: build/lib/libattune.so.0
	@ln -sf $(<F) $@

# It has a name of its own, so that it also loads in a program that already has another libblas.so.3.
build/staged/libattune.so.0: $(KMEANS_OBJECTS) build/obj/gen/s/tuned.o build/obj/gen/machine.o build/staged/libblas.so.3 \
    $(addprefix build/obj/kernels/runtime/,adaptive.o cores.o graph.o guard.o scheduler.o scratch.o small_team.o team.o thread_limit.o wait.o workers.o)
	$(call link,-shared -Xlinker -soname=libattune.so.0 $(BESIDE_LIBBLAS) $(LIBRARY_LIBS))

# The commands look for the libraries beside themselves, as installed and then as built, ahead of LD_LIBRARY_PATH.
TO_LIBRARIES = $(shell realpath -ms --relative-to=$(call quote,$(bindir)) $(call quote,$(libdir)/attune))
COMMAND_LIBS = build/lib/libattune.so.0 build/lib/libblas.so.3 -ldl -lm \
    -Xlinker --disable-new-dtags -Xlinker -rpath=$(call quote,$$ORIGIN/$(TO_LIBRARIES):$$ORIGIN/../lib)

build/layout: FORCE
	$(call remember,$(TO_LIBRARIES))

build/obj/apps/command/%.o: OWN_FLAGS = -DVERSION='"$(VERSION)"'
READER_OBJECTS = $(addprefix build/obj/apps/command/,cells.o fail.o files.o npy.o rows.o table.o text_layout.o \
    text_sample.o text_table.o) \
    build/obj/support/text.o
COMMON_OBJECTS = $(READER_OBJECTS) $(addprefix build/obj/apps/command/,cluster.o cluster_options.o plot.o scan.o summary.o write_table.o)

build/bin/attune: $(COMMON_OBJECTS) $(addprefix build/obj/apps/command/,alone.o attune.o environment.o info.o profiling.o run.o) \
    build/obj/support/json.o build/layout \
    | build/lib/libattune.so.0 build/lib/libblas.so.3
	$(call link,$(COMMAND_LIBS))

# Open MPI's and MPICH's wrappers would otherwise run the system's compiler.
export OMPI_CC := $(CC)
export MPICH_CC := $(CC)
build/obj/apps/mpi/%.o: private CC = $(MPICC)
build/bin/attune-mpi: private CC = $(MPICC)
build/bin/attune-mpi: $(COMMON_OBJECTS) $(call objects_of,apps/mpi) build/layout \
    | build/lib/libattune.so.0 build/lib/libblas.so.3
	$(call link,$(COMMAND_LIBS))
