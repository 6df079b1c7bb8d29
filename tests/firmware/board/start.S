/* From the reset to main, on qemu's MPS2 boards. qemu loads the data, and RAM starts as zeros. */
  .syntax unified
  .thumb

  .section .vectors, "a"
  .word stack_top
  .word reset
  .rept 14
  .word fault
  .endr

  .text
  .global reset
  .thumb_func
reset:
  /* CPACR: switch the FPU on. */
  ldr r0, =0xE000ED88
  mov r1, #0xF00000
  str r1, [r0]
  isb
  bl host_open
  bl main
  b host_exit

  .thumb_func
fault:
  movs r0, #99
  b host_exit

  .global semihost
  .thumb_func
semihost:
  bkpt 0xAB
  bx lr

  /* Two instructions for each count. */
  .global spin
  .thumb_func
spin:
  subs r0, #1
  bne spin
  bx lr
