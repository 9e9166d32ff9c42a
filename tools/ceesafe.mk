# Rules that build CeeSafe sources with GNU make. docs/makefiles.md is the manual.
#
# Set before `include ceesafe.mk`:
#   CEE_SOURCES     a relative path for each program that becomes an object, compiled with CC, CPPFLAGS and CFLAGS
#   CEE_MODULES     one for each that becomes a CosmoOS module named after its file, compiled as the kernel does
#                   (in both, a path that does not end in .cee is the folder of a package)
#   CEE_ARCH        the modules' architecture
#   CEEFLAGS        options for ceesafec
#   CEE_OUT         the folder for all that is generated
#   STEM_SOURCES    more files of the program STEM.cee
#   STEM_CEEFLAGS   more options for it
# Use after it:
#   CEE_OBJECTS     the objects of CEE_SOURCES, and the runtime once
#   CEE_HEADERS     their exports headers, which C includes as "STEM_exports.h"
#   CEE_CPPFLAGS    the include path of those and of "ceesafe/rt.h"
#   CEE_KOS         the modules

CEESAFEC ?= ceesafec
CEEFLAGS ?= --profile freestanding
CEE_ARCH ?= x86_64
CEE_OUT ?= build/cee

cee_default_goal := $(.DEFAULT_GOAL)
cee_quote = $(foreach word,$1,'$(subst ','\'',$(word))')
cee_stems := $(patsubst %/,%,$(CEE_SOURCES:.cee=))
cee_modules := $(patsubst %/,%,$(CEE_MODULES:.cee=))
cee_packages := $(patsubst %/,%,$(filter-out %.cee,$(CEE_SOURCES) $(CEE_MODULES)))
cee_folder = $(CEE_OUT)/$1-c
cee_header = $(cee_folder)/$1_exports.h

# Every program's folder has the same runtime. The first one's is compiled.
cee_runtime := $(if $(cee_stems),ceesafe_rt_core $(if $(findstring freestanding,$(CEEFLAGS)),,ceesafe_rt_hosted))
cee_runtime_objects := $(cee_runtime:%=$(CEE_OUT)/%.o)
cee_hosted_parts := crc directories dns file_sharing floats io math net process signals threads
cee_optional := $(if $(filter ceesafe_rt_hosted,$(cee_runtime)),$(cee_hosted_parts:%=ceesafe_rt_%)) \
                $(if $(cee_stems),ceesafe_rt_async)
cee_optional_objects := $(cee_optional:%=$(CEE_OUT)/%.o)
cee_program_objects := $(cee_stems:%=$(CEE_OUT)/%.o)
cee_units := $(cee_stems:%=$(CEE_OUT)/%-c/main.c)

CEE_OBJECTS := $(cee_program_objects) $(cee_runtime_objects) $(cee_optional_objects)
CEE_HEADERS := $(foreach stem,$(cee_stems),$(call cee_header,$(stem)))
CEE_CPPFLAGS := $(call cee_quote,$(cee_stems:%=-I$(CEE_OUT)/%-c))
CEE_KOS := $(cee_modules:%=$(CEE_OUT)/$(CEE_ARCH)/%.ko)

cee_build = $(CEESAFEC) build $(CEEFLAGS) $($*_CEEFLAGS) \
            $(call cee_quote,--depfile $@.d --exports-header $*_exports.h $1 -- $< $($*_SOURCES))
# Freestanding code keeps out of x86-64's red zone, and has no libgcc for AArch64's atomics.
cee_target = $(if $(findstring freestanding,$(CEEFLAGS) $($*_CEEFLAGS)), \
               $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -dumpmachine))
cee_target_flags = $(if $(filter x86_64% amd64%,$1),-mno-red-zone) \
                   $(if $(filter aarch64% arm64%,$1),-mno-outline-atomics)
cee_compile = $(CC) -fno-strict-aliasing -ffp-contract=off $(call cee_target_flags,$(cee_target)) $(CEE_CPPFLAGS) \
              $(CPPFLAGS) $(CFLAGS) -MMD -MP $(call cee_quote,-MF $@.d -c $< -o $@)

# A target's settings are kept beside it, in TARGET.settings. If they are no longer the same, it is made again.
cee_compiler := $(CEESAFEC) $(shell cksum 2>/dev/null <"$$(command -v $(CEESAFEC))")
cee_is_same = $(and $(findstring $1,$2),$(findstring $2,$1))
cee_keep_settings = @printf '%s\n' '$(subst ','\'',$(cee_settings_$@))' >$(call cee_quote,$@.settings)
define cee_settings_rule
cee_settings_$$(cee_target) := $$(strip $$2)
$$(cee_target): $$(if $$(call cee_is_same,$$(cee_settings_$$(cee_target)),$$(strip $$(file <$$(cee_target).settings))),,cee-force)
endef
cee_track = $(foreach cee_target,$(patsubst ./%,%,$1),$(eval $(cee_settings_rule)))
cee_track_program = $(call cee_track,$1,$(cee_compiler) $(CEEFLAGS) $($2_CEEFLAGS) $($2_SOURCES))

cee_package_units := $(filter $(cee_packages:%=$(CEE_OUT)/%-c/main.c),$(cee_units))
cee_package_kos := $(filter $(cee_packages:%=$(CEE_OUT)/$(CEE_ARCH)/%.ko),$(CEE_KOS))
cee_module_options = --profile freestanding --no-float --kernel cosmoos --arch $(CEE_ARCH) --module $(*F) --emit obj -o $@

$(filter-out $(cee_package_units),$(cee_units)): $(CEE_OUT)/%-c/main.c: %.cee
	$(call cee_build,--emit c -o $(@D))
	$(cee_keep_settings)

$(cee_package_units): $(CEE_OUT)/%-c/main.c: %/ceesafe.toml
	$(call cee_build,--emit c -o $(@D))
	$(cee_keep_settings)

$(cee_program_objects): $(CEE_OUT)/%.o: $(CEE_OUT)/%-c/main.c | $(CEE_HEADERS)
	$(cee_compile)
	$(cee_keep_settings)

$(cee_runtime_objects): $(CEE_OUT)/%.o: $(call cee_folder,$(firstword $(cee_stems)))/%.c
	$(cee_compile)
	$(cee_keep_settings)

# A program has these parts of the runtime only if it uses them. One that no program has is an empty unit.
$(cee_optional_objects): $(CEE_OUT)/%.o: $(CEE_OUT)/%.c
	$(cee_compile)
	$(cee_keep_settings)

$(cee_optional_objects:.o=.c): $(CEE_OUT)/%.c: $(cee_units)
	@{ for part in $(call cee_quote,$(cee_units:main.c=$*.c)); do [ ! -f "$$part" ] || exec cat "$$part"; done; \
	   echo 'typedef int cee_unused;'; } >$(call cee_quote,$@)

$(filter-out $(cee_package_kos),$(CEE_KOS)): $(CEE_OUT)/$(CEE_ARCH)/%.ko: %.cee
	$(call cee_build,$(cee_module_options))
	$(cee_keep_settings)

$(cee_package_kos): $(CEE_OUT)/$(CEE_ARCH)/%.ko: %/ceesafe.toml
	$(call cee_build,$(cee_module_options))
	$(cee_keep_settings)

$(foreach stem,$(cee_stems),$(eval $$(call cee_folder,$$(stem))/main.c: $$($$(stem)_SOURCES)))
$(foreach stem,$(cee_modules),$(eval $$(CEE_OUT)/$$(CEE_ARCH)/$$(stem).ko: $$($$(stem)_SOURCES)))
$(foreach stem,$(cee_stems),$(call cee_track_program,$(call cee_folder,$(stem))/main.c,$(stem)))
$(foreach stem,$(cee_modules),$(call cee_track_program,$(CEE_OUT)/$(CEE_ARCH)/$(stem).ko,$(stem)))
$(call cee_track,$(CEE_OBJECTS),$(CC) $(CPPFLAGS) $(CFLAGS))

# What is written beside main.c keeps its date unless its text changes. The empty recipe has make look at that date
# again, by its `+` under -n and -q too. A file that has gone has main.c made again.
cee_companions = $(cee_header) $(addprefix $(cee_folder)/,ceesafe/rt.h $(cee_runtime:=.c))
define cee_companion_rules
$$(call cee_companions,$1): $$(call cee_folder,$1)/main.c ; +
$$(call cee_folder,$1)/main.c: $$(if $$(filter-out $$(wildcard $$(call cee_companions,$1)),$$(call cee_companions,$1)),cee-force)
endef
$(foreach stem,$(cee_stems),$(eval $(call cee_companion_rules,$$(stem))))
.PHONY: cee-force

-include $(wildcard $(addsuffix .d,$(cee_units) $(CEE_OBJECTS) $(CEE_KOS)))
.DEFAULT_GOAL := $(cee_default_goal)
