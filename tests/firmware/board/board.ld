/* The link gives flash_start and ram_start. The stack comes first, so that an overflow faults. */
ENTRY(reset)
SECTIONS {
  .text flash_start : { KEEP(*(.vectors)) *(.text*) }
  .rodata : { *(.rodata*) }
  .ARM.exidx : { *(.ARM.exidx*) }
  .init_array : { KEEP(*(.init_array*)) }
  ASSERT(SIZEOF(.init_array) == 0, "The library must need no constructor to be run.")
  .stack ram_start (NOLOAD) : { stack_bottom = .; . += 64K; stack_top = .; }
  .data : { *(.data*) }
  .bss : { *(.bss*) *(COMMON) }
}
