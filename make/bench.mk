# Benchmarks that are not part of a tune.

ORDERS = 4000 10000

build/libexec/predict_schedule: build/obj/bench/predict_schedule.o $(CORE_OBJECTS) $(TUNED_OBJECTS)
	$(call link,-Xlinker --wrap=attune_run_graph $(LIBRARY_LIBS))

.PHONY: predict
predict: build/libexec/predict_schedule
	@$< $(ORDERS)

MPIRUN = mpirun --oversubscribe

.PHONY: bench-mpi
bench-mpi: build/bin/attune-mpi
	@$(PYTHON) -B $(srcdir)/bench/schedules.py $< $(MPIRUN)
