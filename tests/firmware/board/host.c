#include "host.h"

#include <string.h>

/* In start.S and board.ld. */
intptr_t semihost(int operation, const uintptr_t* arguments);
void spin(uint32_t count);
extern uint32_t stack_bottom[];

enum { kOpen = 1, kWrite = 5, kRead = 6, kCommandLine = 0x15, kExit = 0x20 };
enum { kReadBinary = 1, kWriteBinary = 5, kApplicationExit = 0x20026 };
enum { kSpins = 1000000, kTickMask = 0xFFFFFF };
static const uint32_t kPaint = 0x5AFE57AC;

struct SysTick {
  uint32_t control;
  uint32_t reload;
  uint32_t value;
};
/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
static volatile struct SysTick* const kSysTick = (volatile struct SysTick*)0xE000E010;

static uintptr_t script;
static uintptr_t answer;
static uint32_t last_tick;
static uint32_t ticks_of_spins;

static uintptr_t open_file(const char* ending, uintptr_t mode) {
  static char path[512];
  uintptr_t line[] = {(uintptr_t)path, sizeof path - 16};
  if (semihost(kCommandLine, line) != 0) host_exit(2);
  memcpy(path + strlen(path), ending, strlen(ending) + 1);
  const intptr_t file = semihost(kOpen, (uintptr_t[]){(uintptr_t)path, mode, strlen(path)});
  if (file < 0) host_exit(2);
  return (uintptr_t)file;
}

static uint32_t ticks(void) {
  const uint32_t before = last_tick;
  last_tick = kSysTick->value;
  return (before - last_tick) & kTickMask;
}

void host_open(void) {
  const uint32_t* const in_use = (const uint32_t*)__builtin_frame_address(0) - 64;
  for (volatile uint32_t* word = stack_bottom; word < in_use; ++word) *word = kPaint;
  script = open_file(".script", kReadBinary);
  answer = open_file(".told", kWriteBinary);

  kSysTick->reload = kTickMask;
  /* On, by the processor's clock, with no interrupt. */
  kSysTick->control = 5;
  spin(1000);
  ticks();
  spin(kSpins);
  ticks_of_spins = ticks();
}

void host_exit(int code) {
  semihost(kExit, (uintptr_t[]){kApplicationExit, (uintptr_t)code});
}

bool host_read(void* bytes, size_t size) {
  return semihost(kRead, (uintptr_t[]){script, (uintptr_t)bytes, size}) == 0;
}

void host_write(const void* bytes, size_t size) {
  if (semihost(kWrite, (uintptr_t[]){answer, (uintptr_t)bytes, size}) != 0) host_exit(2);
}

uint64_t host_instructions(void) {
  return (uint64_t)ticks() * 2 * kSpins / ticks_of_spins;
}

size_t host_stack_bytes(void) {
  const uint32_t* word = stack_bottom;
  while (*word == kPaint) ++word;
  return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)word;
}

size_t host_unwiped_stack_words(size_t below_bytes) {
  const uintptr_t end = (uintptr_t)__builtin_frame_address(0) - below_bytes;
  size_t count = 0;
  for (const uint32_t* word = stack_bottom; (uintptr_t)word < end; ++word)
    count += *word != kPaint && *word != 0;
  return count;
}
