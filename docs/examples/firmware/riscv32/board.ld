/* The board starts at the first byte of its RAM, so that part stands for flash. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x80000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x80040000, LENGTH = 64K
}
ENTRY(start)
SECTIONS {
    .vectors : { KEEP(*(.vectors)) } > FLASH
}
