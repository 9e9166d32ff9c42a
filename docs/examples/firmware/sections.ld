/* What follows a board's own script. The stack is at the bottom of RAM, so that it cannot grow into the statics. */
SECTIONS {
    .text : { *(.text .text.*) } > FLASH
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) . = ALIGN(4); } > FLASH
    .stack (NOLOAD) : { __stack_bottom = .; . += STACK_BYTES; __stack_top = .; } > RAM
    .data : ALIGN(8) { __data_start = .; *(.data .data.* .sdata .sdata.*) . = ALIGN(8); } > RAM AT> FLASH
    .bss (NOLOAD) : { __bss_start = .; *(.bss .bss.* .sbss .sbss.*) . = ALIGN(4); __bss_end = .; } > RAM
    __data_in_flash = LOADADDR(.data);
    /DISCARD/ : { *(.ARM.exidx*) }
}
