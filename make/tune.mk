# make tune, and what the tuner asks make for while it runs.

BUDGET = 300
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
STAGED = $(RESULTS)/unfinished
REPORT = PYTHONPATH=$(srcdir) $(PYTHON) -B -m tune.report

RATE_OBJECTS = build/obj/probe/s/rates.o build/obj/probe/d/rates.o
$(foreach p,s d,$(eval $(call typed_rule,probe,$p)))
build/obj/probe/%.o: OWN_FLAGS = $(PROBE_FLAGS)

build/libexec/probe: $(call objects_of,probe,rates) $(RATE_OBJECTS) build/obj/support/json.o build/obj/kernels/runtime/guard.o
	$(call link,$(PROBE_LIBS) -lm)

TUNER_OBJECTS = $(call objects_of,tune,specialist tunable thread_costs) $(RATE_OBJECTS) $(call objects_of,support) build/obj/probe/topology.o \
    build/obj/gen/signatures.o
TUNER_LIBS = $(filter -lhwloc,$(PROBE_LIBS)) -ldl -lm
build/libexec/tuner: $(TUNER_OBJECTS)
	$(call link,$(TUNER_LIBS))

build/libexec/specialist: $(filter-out %/main.o,$(TUNER_OBJECTS)) build/obj/tune/specialist.o build/obj/tune/bench/logged.o
	$(call link,$(TUNER_LIBS))

# With the reference, the report can time whole drivers.
TUNABLE_LIBS = $(if $(LAPACK),-u dgesdd_ build/lapack/reference.a -Xlinker --wrap=ilaenv_ $(FORTRAN_LIBS)) $(LIBRARY_LIBS)
TUNABLE_OBJECTS = $(CORE_OBJECTS) \
    $(if $(LAPACK),$(FRONT_OBJECTS) build/obj/kernels/crossover.o build/lapack/reference.a,$(DECOMPOSITION_OBJECTS)) \
    $(call each_precision,build/obj/gen,defaults,.o) build/obj/tune/tunable.o \
    build/obj/tune/thread_costs.o build/obj/gen/default_machine.o build/obj/gen/d/ladder.o $(KMEANS_OBJECTS)
build/tune/libtunable.so: $(TUNABLE_OBJECTS)
	$(call link,-shared $(TUNABLE_LIBS))

# The same, with a kernel for each hot call that can have one.
build/tune/libfixed.so: $(call fixed_objects,build/tune/fixed,blas lapack) $(TUNABLE_OBJECTS)
	$(call link,-shared $(TUNABLE_LIBS))

build/tune/fixed.stamp: build/tune/fixed-calls $(GENERATOR)
	@$(GENERATE) --out=build/tune/fixed fixed <$< && touch $@

build/tune/fixed/%.o: build/tune/fixed.stamp
	@$(COMPILE) -ffp-contract=fast $(call typed_flags,$(*D)) -c $(@:.o=.c) -o $@.part && mv $@.part $@

# A tune starts from the model, or from the record that FROM names.
build/gen/start.from: FORCE
	$(call remember,$(if $(FROM),$(shell cksum <$(FROM)) $(START)))

build/gen/start.stamp: $(GENERATOR) build/flags build/gen/start.from
	$(call announce,generate) $(GENERATE) --caches=$(CACHES) --topology=$(TOPOLOGY) $(FROM:%=--record=%) $(START) \
	    --out=build/gen start && touch $@
$(call each_precision,build/gen,defaults,.c) build/gen/default_machine.c: build/gen/start.stamp ;

# The plain loops get the compiler's best effort.
build/gen/d/ladder.c: build/gen/sources.stamp ;
build/obj/gen/d/ladder.o: private REQUIRED_FLAGS += -O3 -ffp-contract=fast
build/obj/gen/d/ladder.o: private INTRINSICS =

build/lib/attune-bench: $(call objects_of,tune/bench) $(addprefix build/obj/tune/,call.o plan_text.o process.o rivals.o) \
    build/obj/gen/signatures.o build/obj/support/text.o
	$(call link,-ldl -lm)
all: build/lib/attune-bench

build/tune/probe.json:
	build/libexec/probe >$@.part && mv $@.part $@

build/tune/model-%: build/tune/probe.json
	$(GENERATE) --precision=$* --caches=$(CACHES) --probe=$< model >$@.part && mv $@.part $@

build/tune/tiles/%.so:
	$(GENERATE) --precision=$(*D) --variant=$(*F) --out=$(@:.so=.c) candidate
	$(COMPILE) $(INTRINSICS) $(call typed_flags,$(*D)) $(LDFLAGS) -shared $(@:.so=.c) -o $@.part && mv $@.part $@

.PHONY: bench tune tune-tools tune-search tune-profile tune-install report

# configure runs again first, in case the processor or compiler has changed.
tune:
	@case $(call quote,$(BUDGET)) in '' | *[!0-9]*) echo 'attune: BUDGET is a whole number of seconds' >&2; exit 2;; esac
	@started=$$(date +%s) && sh config.status --quiet && echo 'Building the kernels and the tuner' \
	    && $(MAKE) -s $(JOBS) $(if $(PROFILE),tune-profile STARTED=$$started,tune-tools) \
	    $(if $(PROFILE),,&& $(MAKE) -s tune-search SPENT=$$(($$(date +%s) - started))) && $(MAKE) -s $(JOBS) tune-install

# A profile is tuned for on top of a general tune, which comes first if there has been none.
LEFT = $$(($(BUDGET) - $$(date +%s) + $(STARTED)))
FROM_RECORD = FROM=$(RESULTS)/record.json START=--with-plans
tune-profile: build/libexec/specialist
	@$< $(call quote,$(PROFILE))
	@[ -f $(RESULTS)/record.json ] || MAKEFLAGS=-s $(MAKE) tune PROFILE= BUDGET=$$(($(LEFT) > 45 ? $(LEFT) - 45 : 1))
	@$(MAKE) $(FROM_RECORD) tune-tools && mkdir -p $(STAGED)
	@MAKE='$(MAKE) $(FROM_RECORD)' $< $(call quote,$(PROFILE)) $$(($(LEFT) - 20)) build/tune/findings.json
	@$(GENERATE) --record=$(RESULTS)/record.json --out=$(STAGED)/record.json specialise <build/tune/findings.json

ifeq ($(RUNS_HERE)$(GIVEN_RECORD),yes)
tune-tools: build/libexec/probe build/libexec/tuner build/tune/libtunable.so $(COMMON_OBJECTS) $(LOADER_HELPERS)
else
tune-tools:
	$(error $(if $(GIVEN_RECORD),This build takes its settings from a record; configure without --with-record to tune,\
	    This machine cannot run $(ISA) code; tune on one that can, and bring its record here with --with-record))
endif

SOURCES = $(GENERATOR) $(wildcard $(foreach folder,kernels kernels/* support probe tune,$(srcdir)/$(folder)/*.[ch]))

tune-search: export ATTUNE_PROCESSOR = $(PROCESSOR)
tune-search: export ATTUNE_COMPILER = $(COMPILER)
tune-search: export ATTUNE_RIVALS = $(RIVALS)
tune-search: export ATTUNE_FLAGS = $(CFLAGS)
tune-search:
	@mkdir -p $(STAGED)
	@MAKE=$(call quote,$(MAKE)) exec build/libexec/tuner $(BUDGET) $(SPENT) \
	    "$(MACHINE) $$(cat build/flags build/gen/start.from $(sort $(SOURCES)) | cksum)" $(STAGED)/record.json

# All that needs room on the disk comes first. The renames need none, and run in a session of their own, out of reach
# of Ctrl-C or a kill. The record goes first, so that after a power cut make finishes the job.
tune-install:
	@$(REPORT) write $(STAGED)/record.json
	@[ ! -f $(RESULTS)/record.json ] || cp -p $(RESULTS)/record.json $(STAGED)/$$( \
	    $(REPORT) check $(RESULTS)/record.json && echo previous || echo damaged)-record.json
	@$(MAKE) RECORD=$(STAGED)/record.json $(LIBRARIES:build/lib/%=build/staged/%)
	@for name in $(notdir $(LIBRARIES)); do mkdir -p build/lib && ln -f build/staged/$$name build/lib/$$name.part; done
	@setsid -w sh -c 'mv $(STAGED)/* $(RESULTS)/ && for library in $(LIBRARIES); do \
	    if [ $$library.part -ef $$library ]; then rm $$library.part; else mv $$library.part $$library; fi; done \
	    && rmdir $(STAGED) && rm -f build/tune/journal build/tune/log'
	@$(MAKE) all
	@$(REPORT) summary $(RESULTS)/record.json

# A long tune, whose report gives slow rivals and large sizes their time.
bench:
	@$(MAKE) tune BUDGET=1800

report:
	@$(REPORT) write $(or $(RECORD),$(error There is no record yet; run make tune))
