# Builds out/NAME.ko for CosmoOS on x86_64 or aarch64.
ARCH ?= x86_64
CEESAFEC ?= ceesafec

.PHONY: module clean

module:
	$(CEESAFEC) build --module NAME --arch $(ARCH) -o out/NAME.ko

clean:
	rm -rf out
