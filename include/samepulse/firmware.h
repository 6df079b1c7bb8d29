/* How engines are made in the library for Cortex-M, which has no heap. All else is in samepulse.h,
 * except that it has no links, holds only the models that it was built with, and is for one thread
 * at a time, whatever the engine. */
#ifndef SAMEPULSE_FIRMWARE_H
#define SAMEPULSE_FIRMWARE_H

#include <samepulse/samepulse.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The calls take this much stack, which they wipe when a session or a match begins or ends.
 */
#define SAMEPULSE_STACK_BYTES 4800

/* Enough for an engine with the default models, whatever its other channels. `channels` are the
 * wearable's pulse channels, and `token_channels` the token's. */
#define SAMEPULSE_GUARD_BYTES(channels) (40300 + 3050 * (channels))
#define SAMEPULSE_SPLIT_WEARER_BYTES(channels) (83200 + 4500 * (channels))
#define SAMEPULSE_WEARER_BYTES(channels, token_channels) \
  (135800 + 8450 * (channels) + 4000 * (token_channels))

/* The caller's memory for one engine, at any alignment. It is the engine's until samepulse_destroy,
 * which wipes what it has held. */
typedef struct samepulse_memory {
  void* bytes;
  size_t size;
  /* Set when the engine has been made: the least `size` that would have done. */
  size_t used;
} samepulse_memory;

/* What the inline functions below call. */
samepulse_status samepulse_create_guard_in_sized(samepulse_memory* memory,
                                                 const samepulse_options* options, size_t size,
                                                 samepulse_engine** engine) SAMEPULSE_NOEXCEPT;
samepulse_status samepulse_create_wearer_in_sized(samepulse_memory* memory,
                                                  const samepulse_options* options, size_t size,
                                                  samepulse_engine** engine) SAMEPULSE_NOEXCEPT;
samepulse_status samepulse_create_split_wearer_in_sized(
    samepulse_memory* memory, const samepulse_options* options, size_t size,
    samepulse_engine** engine) SAMEPULSE_NOEXCEPT;

/* As samepulse_create_guard and the others. Too little memory gives SAMEPULSE_OUT_OF_MEMORY. */
static inline samepulse_status samepulse_create_guard_in(
    samepulse_memory* memory, const samepulse_options* options,
    samepulse_engine** engine) SAMEPULSE_NOEXCEPT {
  return samepulse_create_guard_in_sized(memory, options, sizeof *options, engine);
}
static inline samepulse_status samepulse_create_wearer_in(
    samepulse_memory* memory, const samepulse_options* options,
    samepulse_engine** engine) SAMEPULSE_NOEXCEPT {
  return samepulse_create_wearer_in_sized(memory, options, sizeof *options, engine);
}
static inline samepulse_status samepulse_create_split_wearer_in(
    samepulse_memory* memory, const samepulse_options* options,
    samepulse_engine** engine) SAMEPULSE_NOEXCEPT {
  return samepulse_create_split_wearer_in_sized(memory, options, sizeof *options, engine);
}

#ifdef __cplusplus
}
#endif

#endif
