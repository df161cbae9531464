# make check; ONLY=text runs the tests whose names contain it.

LIBRARY_TESTS = $(filter-out check,$(basename $(notdir $(wildcard $(srcdir)/tests/library/*.c))))
$(foreach p,$(PRECISIONS),$(eval $(call typed_rule,tests/library,$p)))

build/gen/interfaces.stamp: $(srcdir)/tests/interfaces.py $(GENERATOR)
	$(call announce,generate) PYTHONPATH=$(srcdir) $(PYTHON) -B $< build/gen && touch $@
$(call each_precision,build/gen,interfaces,.h): build/gen/interfaces.stamp ;
$(call each_precision,build/obj/tests/library,$(LIBRARY_TESTS),.o): | build/gen/interfaces.stamp

# These link the library's own objects, so that they can force its settings. Each takes only its own precisions.
ALL_OBJECTS = $(CORE_OBJECTS) $(TUNED_OBJECTS)
in_precisions = $(filter-out $(foreach p,$(filter-out $1,$(PRECISIONS)),build/obj/kernels/$p/% build/obj/gen/$p/%),$2)
$(foreach p,$(PRECISIONS),$(eval build/tests/library-$p: $(call in_precisions,$p,$(ALL_OBJECTS) $(DECOMPOSITION_OBJECTS))))
build/tests/library-%: $(foreach name,$(LIBRARY_TESTS),build/obj/tests/library/%/$(name).o) build/obj/tests/library/check.o
	$(call link,-Xlinker --wrap=attune_borrow_block $(LIBRARY_LIBS))

build/tests/parts: $(filter-out %/main.o,$(TUNER_OBJECTS)) $(addprefix build/obj/,probe/levels.o tests/library/check.o \
    tests/programs/test_tuner.o tests/programs/test_runtime.o $(patsubst %,kernels/runtime/%.o,adaptive cores partition))
	$(call link,$(TUNER_LIBS))

build/tests/library-apps: $(addprefix build/obj/tests/,library/check.o programs/test_kmeans.o programs/test_readers.o) \
    $(KMEANS_OBJECTS) $(READER_OBJECTS) $(call in_precisions,s d,$(ALL_OBJECTS))
	$(call link,$(LIBRARY_LIBS))

.PHONY: check check-programs
check-programs: $(ALIASES) $(HEADERS) $(addprefix build/tests/library-,$(PRECISIONS) apps)

check:
	@$(MAKE) -s $(JOBS) all check-programs build/tests/parts
	@CC=$(call quote,$(CC)) $(PYTHON) -B $(srcdir)/tests/run.py $(ONLY)

build/tests/one_trial: $(filter-out %/main.o,$(TUNER_OBJECTS)) build/obj/tests/programs/one_trial.o
	$(call link,$(TUNER_LIBS))
