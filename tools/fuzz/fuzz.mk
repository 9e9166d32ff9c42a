# The parts of `make fuzz`. Each is also a target of its own, as in `make fuzz-compiler FUZZ_SECONDS=60`.

FUZZ_SEED ?= 1
FUZZ_VALID ?= 10000
FUZZ_MEMBERS ?= 500
FUZZ_FACTS ?= 50000
FUZZ_ASYNC ?= 10000
FUZZ_ASYNC_SAMPLE ?= 200
FUZZ_JOBS ?= 2
FUZZ_OWNERSHIP ?= 200000
FUZZ_REWRITES ?= 1000000
FUZZ_MUTANTS ?= 200000
FUZZ_PLANTS ?=
FUZZ_SECONDS ?= 900

FUZZ := $(BUILD)/fuzz
FUZZ_TARGETS := $(patsubst tools/fuzz/%_target.c,%,$(wildcard tools/fuzz/*_target.c))
FUZZ_PARTS := valid async facts ownership rewrites mutants plants $(FUZZ_TARGETS)
# Tracing comparisons makes each input several times slower, and the dictionary already has the words.
FUZZ_FLAGS := $(SANITIZE) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp
PASSES := $(filter-out %/driver/main.o,$(OBJECTS))

.PHONY: $(FUZZ_PARTS:%=fuzz-%) instrumented

# Without this, glibc gives the heap back after each program, which takes a quarter of the time.
fuzz-ownership fuzz-rewrites fuzz-mutants fuzz-plants: export MALLOC_TOP_PAD_ := 16777216

fuzz-valid: $(COMPILER) $(BUILD)/generate
	@$(BUILD)/generate $(COMPILER) $(FUZZ_SEED) $(FUZZ_VALID) --jobs $(FUZZ_JOBS) --save $(FUZZ)/valid
	@$(BUILD)/generate --only member $(COMPILER) $(FUZZ_SEED) $(FUZZ_MEMBERS) --jobs $(FUZZ_JOBS) --save $(FUZZ)/members

fuzz-async: $(COMPILER) $(BUILD)/generate
	@$(BUILD)/generate --async $(COMPILER) $(FUZZ_SEED) $(FUZZ_ASYNC) --quick --progress --jobs $(FUZZ_JOBS) --save $(FUZZ)/async
	@$(BUILD)/generate --async $(COMPILER) $(FUZZ_SEED) $(FUZZ_ASYNC_SAMPLE) --jobs $(FUZZ_JOBS) --save $(FUZZ)/async

fuzz-facts: $(COMPILER) $(BUILD)/generate
	@$(BUILD)/generate $(COMPILER) $(FUZZ_SEED) $(FUZZ_FACTS) --facts-only --jobs $(FUZZ_JOBS) --save $(FUZZ)/facts

fuzz-plants: $(COMPILER) $(BUILD)/generate $(BUILD)/ownership $(BUILD)/rewrites
	@COMPILE='$(CC) $(DIALECT) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)' PASSES='$(PASSES)' \
		sh tools/fuzz/plants.sh $(BUILD) $(FUZZ)/plants $(FUZZ_PLANTS)

fuzz-ownership: $(BUILD)/ownership
	@$< $(FUZZ)/ownership $(FUZZ_SEED) $(FUZZ_OWNERSHIP)

$(BUILD)/ownership: $(call objects,$(wildcard tools/ownership/*.c)) $(PASSES)
	@$(LINK)

fuzz-rewrites: $(BUILD)/rewrites
	@$< $(FUZZ)/rewrites $(FUZZ_SEED) $(FUZZ_REWRITES)

# The wrapper lets this program alone switch the loan check off.
$(BUILD)/rewrites: $(call objects,$(wildcard tools/rewrites/*.c) tools/ownership/campaign.c tools/ownership/trial.c) $(PASSES)
	@$(LINK) -Wl,--wrap=check_borrows

fuzz-mutants: $(BUILD)/mutants
	@$< $(FUZZ)/mutants $(FUZZ_SEED) $(FUZZ_MUTANTS) $(sort $(wildcard tests/cases/*/*.cee))

$(BUILD)/mutants: $(call objects,$(addprefix tools/fuzz/,mutants.c mutation.c compiler_target.c)) $(PASSES)
	@$(LINK)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: instrumented
	@sh tools/fuzz/run.sh $(FUZZ)/instrumented/$*_target $(FUZZ) $(FUZZ_SECONDS)

instrumented:
	@$(MAKE) --no-print-directory BUILD=$(FUZZ)/instrumented CC='$(SANITIZER_CC)' CFLAGS='$(FUZZ_FLAGS)' \
		$(FUZZ_TARGETS:%=$(FUZZ)/instrumented/%_target)

$(FUZZ_TARGETS:%=$(BUILD)/%_target): $(BUILD)/%: $(call objects,tools/fuzz/%.c tools/fuzz/entry.c) $(PASSES)
	@$(LINK) -fsanitize=fuzzer

-include $(wildcard $(BUILD)/objects/tools/*/*.d)
