/* A whole firmware loop: a ring that pays only while it stays on the finger that entered its PIN.
 * It has no heap, and keeps its LED off for half of the time. */
#include <math.h>
#include <samepulse/firmware.h>

#include "board.h"

enum { kLitMs = 15000, kDarkMs = 15000 };

static samepulse_engine* make_guard(void) {
  static unsigned char bytes[SAMEPULSE_GUARD_BYTES(1)];
  samepulse_memory memory = {bytes, sizeof bytes, 0};
  samepulse_options options = samepulse_default_options();
  options.wearable.polarity = SAMEPULSE_POLARITY_DOWN;
  options.other_channels =
      SAMEPULSE_CHANNEL_MOTION | SAMEPULSE_CHANNEL_CONDUCTANCE | SAMEPULSE_CHANNEL_TEMPERATURE;
  /* The loop may wake a second late. */
  options.longest_pause_s = kDarkMs / 1000.0 + 2;
  samepulse_engine* guard = NULL;
  /* If this fails, the null guard stays locked. */
  samepulse_create_guard_in(&memory, &options, &guard);
  return guard;
}

static void drain_fifo(samepulse_engine* guard) {
  board_sample sample;
  while (board_read_fifo(&sample)) {
    const double time_s = (double)sample.milliseconds / 1000;
    const double values[] = {sample.light > 0 ? (double)sample.light : NAN,
                             sample.acceleration_g[0],
                             sample.acceleration_g[1],
                             sample.acceleration_g[2],
                             sample.conductance_us,
                             sample.temperature_c};
    samepulse_push(guard, &time_s, values, 1);
  }
}

/* Enrolling, and clearing a doubt, take all the pulse that there is. */
static bool wants_light(samepulse_state state, uint64_t in_state_ms) {
  if (state == SAMEPULSE_TRUSTED) return in_state_ms % (kLitMs + kDarkMs) < kLitMs;
  return state != SAMEPULSE_LOCKED;
}

int main(void) {
  /* A restart may find them still allowed. */
  board_allow_payments(false);
  samepulse_engine* const guard = make_guard();
  uint64_t changed_ms = 0;
  while (board_sleep()) {
    drain_fifo(guard);
    const uint64_t now_ms = board_milliseconds();
    /* Samples or none, so that it locks if the sensor stops. */
    samepulse_advance(guard, (double)now_ms / 1000);
    if (board_took_pin()) samepulse_log_in(guard, (double)now_ms / 1000);

    samepulse_event event;
    while (samepulse_poll(guard, &event)) {
      board_log(event.time_s, samepulse_state_name(event.state), event.code);
      changed_ms = now_ms;
    }
    const samepulse_state state = samepulse_get_state(guard);
    board_allow_payments(state == SAMEPULSE_TRUSTED);
    board_switch_led(wants_light(state, now_ms - changed_ms));
  }
  board_allow_payments(false);
  board_switch_led(false);
  samepulse_destroy(guard);
  return 0;
}
