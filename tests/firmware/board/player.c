/* Plays a script to an engine, and tells its events and what they cost. */
#include <samepulse/firmware.h>

#include "firmware/script.h"
#include "host.h"

enum { kUntouched = 0xA5 };

static unsigned char ram[SAMEPULSE_WEARER_BYTES(8, 8) + 64];

static size_t bytes_for(const struct Setup* setup) {
  if (setup->bytes > 0) return setup->bytes;
  if (setup->kind == kGuard) return SAMEPULSE_GUARD_BYTES(setup->channels);
  if (setup->kind == kSplitWearer) return SAMEPULSE_SPLIT_WEARER_BYTES(setup->channels);
  return SAMEPULSE_WEARER_BYTES(setup->channels, setup->token_channels);
}

static samepulse_status create(const struct Setup* setup, samepulse_memory* memory,
                               samepulse_engine** engine) {
  const samepulse_options options = options_of(setup);
  if (setup->kind == kGuard) return samepulse_create_guard_in(memory, &options, engine);
  if (setup->kind == kWearer) return samepulse_create_wearer_in(memory, &options, engine);
  return samepulse_create_split_wearer_in(memory, &options, engine);
}

int main(void) {
  struct Setup setup;
  if (!host_read(&setup, sizeof setup)) return 2;
  /* Nothing may count on zeros. */
  memset(ram, kUntouched, sizeof ram);
  samepulse_memory memory = {ram + setup.offset, bytes_for(&setup), 0};
  samepulse_engine* engine = NULL;
  struct Cost cost = {.status = create(&setup, &memory, &engine)};

  struct Call call;
  while (host_read(&call, sizeof call)) {
    host_instructions();
    play(engine, &call);
    const uint64_t spent = host_instructions();
    cost.instructions += spent;
    if (spent > cost.most_instructions_in_a_call) cost.most_instructions_in_a_call = spent;
    samepulse_event event;
    while (samepulse_poll(engine, &event)) {
      const struct Told words = told_of(&event);
      host_write(&words, sizeof words);
    }
  }
  samepulse_destroy(engine);

  cost.bytes_given = memory.size;
  cost.bytes_used = memory.used;
  const size_t end = setup.offset + (engine != NULL ? memory.used : memory.size);
  for (size_t i = 0; i < sizeof ram; ++i)
    cost.bytes_spoilt += (i < setup.offset || i >= end) && ram[i] != kUntouched;
  cost.stack_bytes = host_stack_bytes();
  /* Starting over takes some stack itself, after the wipe. */
  cost.unwiped_stack_words = host_unwiped_stack_words(1000);
  host_write(&cost, sizeof cost);
  return 0;
}
