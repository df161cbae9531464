# How anything is generated, compiled and linked.
# Each output is written under another name and then renamed, so a kill or a full disk never leaves half a file.

VERSION = 0.3.0
PRECISIONS = s d c z
GENERATE = PYTHONPATH=$(srcdir) $(PYTHON) -B -m gen --isa=$(ISA)
GENERATOR = $(wildcard $(srcdir)/gen/*.py)

# These follow the builder's flags. With contraction off, only the multiply-adds that are spelt out are fused,
# so every path rounds alike.
REQUIRED_FLAGS = -std=gnu23 -D_GNU_SOURCE -fPIC -fvisibility=hidden -fasynchronous-unwind-tables \
    -ffp-contract=off -fno-math-errno $(OPENMP_FLAGS) -Wall -Wextra
INCLUDES = -iquote $(srcdir)/kernels -iquote $(srcdir)/support -iquote build/gen -iquote build/include
COMPILE = $(CC) $(CPPFLAGS) $(CFLAGS) $(REQUIRED_FLAGS) $(INCLUDES)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)
typed_flags = $(ISA_FLAGS) -DPRECISION_$1 -iquote build/gen/$1

objects_of = $(patsubst $(srcdir)/%.c,build/obj/%.o,$(filter-out $(2:%=$(srcdir)/$1/%.c),$(wildcard $(srcdir)/$1/*.c)))
quote = '$(subst ','\'',$1)'
SILENT = $(findstring s,$(firstword -$(MAKEFLAGS)))
announce = $(if $(V)$(SILENT),,@printf '  %-8s %s\n' $1 $@;) mkdir -p $(@D);
compile = $(call announce,compile) $(COMPILE) $1 -MMD -MP -MT $@ -MF $@.d.part -c $< -o $@.part \
    && mv $@.d.part $@.d && mv $@.part $@
link = $(call announce,link) $(LINK) $(filter %.o,$^) $1 -o $@.part && mv $@.part $@

# The target changes only when the text does, so what depends on it follows variables as well as files.
remember = @mkdir -p $(@D); printf '%s\n' $(call quote,$1) >$@.part; \
    if cmp -s $@.part $@; then rm $@.part; else mv $@.part $@; fi

build/flags: FORCE
	$(call remember,$(COMPILER) $(COMPILE) $(LINK) $(ISA) $(ISA_FLAGS) $(CACHES) $(TOPOLOGY) $(PROBE_FLAGS) $(LAPACK) $(VERSION))

-include $(wildcard build/obj/*/*.d build/obj/*/*/*.d build/obj/*/*/*/*.d)
