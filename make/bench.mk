# Benchmarks that are not part of a tune.

# An order alone is for this machine. After it come cores, cache groups, memory nodes, and the GB/s of each of those two.
ORDERS = 4000 4000:16,2,1,50,80 10000:64,8,2,50,150

build/libexec/predict: $(call objects_of,bench) $(CORE_OBJECTS) $(TUNED_OBJECTS)
	$(call link,$(foreach name,graph tasks equal_tasks,-Xlinker --wrap=attune_run_$(name)) $(LIBRARY_LIBS))

.PHONY: predict
predict: build/libexec/predict
	@$< $(ORDERS)

MPIRUN = mpirun --oversubscribe

.PHONY: bench-mpi
bench-mpi: build/bin/attune-mpi
	@$(PYTHON) -B $(srcdir)/bench/schedules.py $< $(MPIRUN)
