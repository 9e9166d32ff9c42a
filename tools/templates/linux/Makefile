# Builds out/NAME/NAME.ko. KDIR is the build folder of the Linux that will load it.
KDIR ?= /lib/modules/$(shell uname -r)/build
LICENSE ?= GPL
CEESAFEC ?= ceesafec

.PHONY: module clean

module:
	$(CEESAFEC) build --module NAME --license '$(LICENSE)' --emit c -o out/NAME
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)/out/NAME' modules

clean:
	rm -rf out
