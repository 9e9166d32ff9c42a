# A second compiler for run.sh: the same objects, with a library that rename.sed has changed.

RENAMED := $(BUILD)/renamed

$(RENAMED)/library.c: tests/language/renamed/rename.sed $(BUILD)/embedded.c $(BUILD)/library_index.c
	@rm -rf $(@D) && mkdir -p $(addprefix $(@D)/,$(sort $(dir $(LIBRARY))))
	@for file in $(LIBRARY); do sed -E -f $< $$file >$(@D)/$$file || exit; done
	@cd $(@D) && ../embed $(LIBRARY) >library.c && ../index_library $(LIBRARY) >index.c

$(RENAMED)/index.c: $(RENAMED)/library.c ;

$(RENAMED)/library.o $(RENAMED)/index.o: %.o: %.c
	@$(COMPILE)

$(RENAMED)/ceesafec: $(call objects,$(SOURCES)) $(RENAMED)/library.o $(RENAMED)/index.o
	@$(LINK)
