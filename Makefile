# Builds ceesafec with a C11 compiler and GNU make. `make help` lists the targets.

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2
SANITIZER_CC ?= clang

DIALECT := -std=c11 -D_POSIX_C_SOURCE=200809L -Isrc
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wcast-qual -Wmissing-prototypes \
            -Wstrict-prototypes -Wvla -Wundef -Wimplicit-fallthrough -Werror=switch
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
COMPILE = $(CC) $(DIALECT) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@ -pthread -lm $(LDLIBS)

SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c src/*/*/*/*.c))
RUNNER_SOURCES := $(sort $(wildcard tests/runner/*.c src/types/target.c src/support/*.c src/host/*.c))
GENERATOR_SOURCES := $(sort $(wildcard tools/generate/*.c tests/runner/capture.c src/types/target.c src/support/*.c src/host/*.c))
UNIT_SOURCES := $(sort $(wildcard tests/unit/*_test.c))
INDEXER_SOURCES := $(filter-out src/syntax/library_selection.c,$(sort $(wildcard tools/index_library.c src/support/*.c \
                   src/host/*.c src/diagnostics/*.c src/syntax/*.c)))
LIBRARY := $(wildcard lib/*/*.cee lib/*/*/*.cee)
EMBEDDED := $(LIBRARY) $(wildcard include/*/*.h include/*/*/*.h runtime/*/*.[ch] docs/diagnostics/*.md spec/*.md) \
            $(shell find tools/templates -type f)

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
OBJECTS := $(call objects,$(SOURCES)) $(BUILD)/embedded.o $(BUILD)/library_index.o
COMPILER := $(BUILD)/ceesafec
SANITIZED := $(BUILD)/sanitized
UNIT_TESTS := $(UNIT_SOURCES:tests/%.c=$(BUILD)/%)
RELEASE = ceesafec-$(shell sed -n 's/.*CEESAFEC_VERSION "\(.*\)"/\1/p' src/driver/version.h)
DISTRIBUTED := $(wildcard Makefile README.md LICENSE .ci .clang-format .clang-tidy .gitignore \
                          docs include lib runtime spec src tests tools)

.PHONY: all bench coverage demo deps docs test test-bindings test-linux-debug test-targets fuzz lint install dist clean help sanitized unit-tests
.DELETE_ON_ERROR:
.SUFFIXES:

all: $(COMPILER) ## build the compiler, build/ceesafec

demo: $(COMPILER) ## compile the LZ4 example to a kernel object, and round-trip a file through it
	@CC='$(CC)' sh tools/demo.sh $(COMPILER) $(BUILD)/demo

deps: ## install the Debian packages that test and lint need
	@sh tools/deps.sh

test: $(COMPILER) $(BUILD)/runner $(BUILD)/generate $(BUILD)/ownership $(BUILD)/rewrites $(BUILD)/mutants $(BUILD)/renamed/ceesafec sanitized ## run every test
	@sh tests/run.sh $(BUILD)

test-bindings: $(COMPILER) ## run cbind on four large headers of Linux, and load a driver over the result in QEMU
	@CEESAFEC='$(abspath $(COMPILER))' sh tests/tools/cbind/linux.sh

test-targets: $(COMPILER) $(BUILD)/runner $(BUILD)/generate ## run the cases on x86, armv7 and riscv64, and 5,000 generated programs at 32 bits
	@TARGETS=all CEESAFEC='$(abspath $(COMPILER))' RUNNER='$(abspath $(BUILD))/runner' sh tests/language/targets/run.sh
	@$(BUILD)/generate $(COMPILER) $(FUZZ_SEED) 5000 --arch x86 --progress --jobs $(FUZZ_JOBS) --save $(FUZZ)/targets

LINUX_SOURCE ?= $(BUILD)/linux-debug/source
LINUX_DEBUG ?= $(BUILD)/linux-debug/x86_64
LINUX_ARM64 ?= $(BUILD)/linux-debug/arm64

test-linux-debug: $(COMPILER) ## stress the Linux drivers under lockdep and KASAN in QEMU, and build them for arm64
	@CEESAFEC='$(abspath $(COMPILER))' sh tests/kernels/linux-drivers/debug.sh \
	    '$(abspath $(LINUX_SOURCE))' '$(abspath $(LINUX_DEBUG))' '$(abspath $(LINUX_ARM64))'

coverage: ## run every test, and print the share of src/ that they reach
	@rm -f $$(find $(BUILD)/coverage -name '*.gcda' 2>/dev/null)
	-@COVERED=yes $(MAKE) --no-print-directory BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 --coverage' test
	@sh tools/coverage.sh $(BUILD)/coverage

include tools/fuzz/fuzz.mk tests/language/renamed/renamed.mk

fuzz: $(FUZZ_PARTS:%=fuzz-%) ## look for faults with generated programs and fuzzers, for about an hour (docs/fuzzing.md)

lint: $(COMPILER) ## check formatting, clang-tidy's findings, and warnings under gcc and clang
	@DIALECT='$(DIALECT)' WARNINGS='$(WARNINGS)' sh tools/lint.sh $(COMPILER) $(BUILD)/lint

docs: $(COMPILER) ## write docs/library anew from the doc comments of lib/
	@sh tools/reference.sh $(COMPILER) docs/library

bench: $(COMPILER) $(BUILD)/race ## measure the compiler and its output; BENCH=compiler, packages, bindings, pairs, sizes, checks, library, frames, tasks, echo or lz4 for one part
	@COSMOOS='$(abspath $(COSMOOS))' sh tools/bench/run.sh $(COMPILER) $(BUILD)/race $(BUILD)/bench $(BENCH)

# $(call install_data,FILE,PATH below PREFIX)
install_data = install -d '$(DESTDIR)$(PREFIX)/$(dir $(2))' && install -m 644 $(1) '$(DESTDIR)$(PREFIX)/$(2)'

install: $(COMPILER) $(BUILD)/ceesafec.1 ## copy the compiler, ceesafe.mk, the man page and the editor files to DESTDIR/PREFIX
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 $(COMPILER) '$(DESTDIR)$(PREFIX)/bin/ceesafec'
	$(call install_data,tools/ceesafe.mk,include/ceesafe.mk)
	$(call install_data,$(BUILD)/ceesafec.1,share/man/man1/ceesafec.1)
	$(call install_data,tools/editors/completion.bash,share/bash-completion/completions/ceesafec)
	$(call install_data,tools/editors/vim/ftdetect/ceesafe.vim,share/ceesafec/vim/ftdetect/ceesafe.vim)
	$(call install_data,tools/editors/vim/syntax/ceesafe.vim,share/ceesafec/vim/syntax/ceesafe.vim)
	$(call install_data,tools/editors/ceesafe.tmLanguage.json,share/ceesafec/ceesafe.tmLanguage.json)
	$(call install_data,tools/editors/ceesafe_gdb.py,share/ceesafec/ceesafe_gdb.py)

$(BUILD)/ceesafec.1: $(COMPILER) tools/man.sh
	@sh tools/man.sh $(COMPILER) >$@

dist: ## pack the sources as build/ceesafec-VERSION.tar.gz
	rm -rf $(BUILD)/$(RELEASE)
	mkdir -p $(BUILD)/$(RELEASE)
	cp -R $(DISTRIBUTED) $(BUILD)/$(RELEASE)
	cd $(BUILD) && tar -czf $(RELEASE).tar.gz $(RELEASE) && rm -rf $(RELEASE)

clean: ## remove the build folder
	rm -rf $(BUILD)

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' Makefile
	@echo 'Variables: BUILD=$(BUILD) CC=$(CC) CFLAGS=$(CFLAGS) PREFIX=$(PREFIX) DESTDIR=$(DESTDIR)'

# `make -j deps test` installs the tools before it uses them.
sanitized lint: | $(filter deps,$(MAKECMDGOALS))

sanitized:
	@$(MAKE) --no-print-directory BUILD=$(SANITIZED) CC='$(SANITIZER_CC)' CFLAGS='$(SANITIZE)' all unit-tests

unit-tests: $(UNIT_TESTS)

$(COMPILER): $(OBJECTS)
	@echo 'link $@'
	@$(LINK)

# The hook is linked into the cases, which know nothing of coverage.
$(call objects,tests/runner/hook/failing_allocation.c): override CFLAGS := $(filter-out --coverage,$(CFLAGS))

$(BUILD)/runner: $(call objects,$(RUNNER_SOURCES)) | $(call objects,tests/runner/hook/failing_allocation.c)
	@$(LINK)

$(BUILD)/generate: $(call objects,$(GENERATOR_SOURCES)) $(BUILD)/rules.o
	@$(LINK)

$(BUILD)/rules.c: $(BUILD)/embed $(wildcard tools/generate/*.rules tools/generate/*.cee tools/generate/async/*)
	@$^ >$@

$(UNIT_TESTS): $(BUILD)/%: $(BUILD)/objects/tests/%.o $(filter-out %/driver/main.o,$(OBJECTS))
	@mkdir -p $(@D)
	@$(LINK) -lcmocka

$(BUILD)/race: $(call objects,tools/bench/race.c)
	@$(LINK)

$(BUILD)/embed: $(call objects,tools/embed.c)
	@$(LINK)

# A folder's date changes when a file is removed from it.
$(BUILD)/embedded.c: $(BUILD)/embed $(EMBEDDED) $(sort $(dir $(EMBEDDED)))
	@$(BUILD)/embed $(EMBEDDED) >$@

$(BUILD)/index_library: $(call objects,$(INDEXER_SOURCES))
	@$(LINK)

$(BUILD)/library_index.c: $(BUILD)/index_library $(LIBRARY) $(sort $(dir $(LIBRARY)))
	@$(BUILD)/index_library $(LIBRARY) >$@

$(BUILD)/embedded.o $(BUILD)/library_index.o $(BUILD)/rules.o: %.o: %.c
	@$(COMPILE)

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	@echo 'compile $<'
	@$(COMPILE)

-include $(patsubst %.o,%.d,$(OBJECTS) $(call objects,$(RUNNER_SOURCES) $(GENERATOR_SOURCES) $(INDEXER_SOURCES) $(UNIT_SOURCES)))
