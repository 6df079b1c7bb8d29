/* What qemu lends a program: two files, by semihosting, and a count of instructions. The command
 * line is a path, to which ".script" and ".told" are added. */
#ifndef HOST_H
#define HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* start.S calls these two. */
void host_open(void);
void host_exit(int code);

bool host_read(void* bytes, size_t size);
void host_write(const void* bytes, size_t size);

/* Since the last call, which was under 600 million ago. It needs qemu's -icount. */
uint64_t host_instructions(void);
/* The deepest that it has been below the caller. */
size_t host_stack_bytes(void);
/* Those that have been used and aren't zero, from so far below the caller down. */
size_t host_unwiped_stack_words(size_t below_bytes);

#endif
