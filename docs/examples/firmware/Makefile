# `make run-cortex-m3` or `make run-riscv32` builds that board's image, verifies it, and boots it in QEMU.
CEESAFEC ?= ceesafec
OUT ?= out
STACK_BYTES ?= 2048

C_FLAGS := -Os -ffunction-sections -fdata-sections
QEMU_cortex-m3 := qemu-system-arm -M lm3s6965evb
QEMU_riscv32 := qemu-system-riscv32 -M virt -bios none

# A trap's handler only ever puts the mask back as it was, which verify cannot tell from enabling interrupts. So there are
# at most two at once: an interrupt, and an exception in its handler.
VERIFY_riscv32 := --interrupt-levels 2

.PHONY: all FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(OUT)/cortex-m3.elf $(OUT)/riscv32.elf

$(OUT)/%.o: FORCE
	$(CEESAFEC) build --arch $* $(addprefix --cflag ,$(C_FLAGS)) -o $@ $*

$(OUT)/start.o: riscv32/start.s
	mkdir -p $(OUT)
	clang --target=riscv32 -march=rv32imac -mno-relax -c -o $@ $<

$(OUT)/riscv32.elf: $(OUT)/start.o

# An image whose stack could overflow is deleted.
$(OUT)/%.elf: $(OUT)/%.o %/board.ld sections.ld
	ld.lld -nostdlib --gc-sections --defsym STACK_BYTES=$(STACK_BYTES) -T $*/board.ld -T sections.ld -o $@ $(filter %.o,$^)
	$(CEESAFEC) verify --max-stack $(STACK_BYTES) $(VERIFY_$*) $@

run-%: $(OUT)/%.elf
	$(QEMU_$*) -display none -serial stdio -monitor none -no-reboot -kernel $<
