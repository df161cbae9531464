# make check; ONLY=text runs the tests whose names contain it.

LIBRARY_TESTS = $(filter-out check,$(basename $(notdir $(wildcard $(srcdir)/tests/library/*.c))))
$(foreach p,$(PRECISIONS),$(eval $(call typed_rule,tests/library,$p)))

# These link the library's own objects, so that they can force its settings.
build/tests/library-%: $(foreach name,$(LIBRARY_TESTS),build/obj/tests/library/%/$(name).o) \
    build/obj/tests/library/check.o $(CORE_OBJECTS) $(TUNED_OBJECTS)
	$(call link,-Xlinker --wrap=attune_borrow_block $(LIBRARY_LIBS))

build/tests/tuner: $(filter-out %/main.o,$(TUNER_OBJECTS)) build/obj/probe/levels.o \
    build/obj/tests/library/check.o build/obj/tests/programs/test_tuner.o
	$(call link,$(TUNER_LIBS))

.PHONY: check check-programs
check-programs: all $(PRECISIONS:%=build/tests/library-%)

check:
	@$(MAKE) -s $(JOBS) check-programs build/tests/tuner
	@CC=$(call quote,$(CC)) $(PYTHON) -B $(srcdir)/tests/run.py $(ONLY)

build/tests/one_trial: $(filter-out %/main.o,$(TUNER_OBJECTS)) build/obj/tests/programs/one_trial.o
	$(call link,$(TUNER_LIBS))
