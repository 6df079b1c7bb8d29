/* The hardware of examples/firmware/ring.c, emulated: a script's samples reach its FIFO as their
 * times pass, and the script's login is its PIN. */
#include "board.h"
#include "firmware/script.h"
#include "host.h"

enum { kWakesEveryMs = 640 };

static uint64_t now_ms;
static struct Call next;
static bool has_next;
static bool has_pin;
static bool is_lit;
static bool pays;
static uint64_t dark_ms;

uint64_t board_milliseconds(void) {
  return now_ms;
}

bool board_sleep(void) {
  struct Setup setup;
  if (now_ms == 0) has_next = host_read(&setup, sizeof setup) && host_read(&next, sizeof next);
  now_ms += kWakesEveryMs;
  if (pays && !is_lit) dark_ms += kWakesEveryMs;
  return has_next;
}

bool board_read_fifo(board_sample* sample) {
  while (has_next && next.time_s * 1000 <= (double)now_ms) {
    const struct Call call = next;
    has_next = host_read(&next, sizeof next);
    has_pin = has_pin || call.kind == kLogIn;
    if (call.kind != kPush) continue;
    const double* const values = call.values;
    *sample = (board_sample){(uint64_t)(call.time_s * 1000),
                             is_lit ? (uint32_t)values[0] : 0,
                             {(float)values[1], (float)values[2], (float)values[3]},
                             (float)values[4],
                             (float)values[5]};
    return true;
  }
  return false;
}

void board_switch_led(bool on) {
  is_lit = on;
}

bool board_took_pin(void) {
  const bool took = has_pin;
  has_pin = false;
  return took;
}

void board_allow_payments(bool allowed) {
  pays = allowed;
}

void board_log(double time_s, const char* state, const char* reason) {
  const struct Told words = told(time_s, 0, state, reason);
  host_write(&words, sizeof words);
}

/* The example's own, under another name. */
int ring_main(void);

/* The run fails if the example leaves payments allowed, or the LED on. */
int main(void) {
  const int code = ring_main();
  const struct Told dark = told((double)dark_ms / 1000, 0, "paid", "in_the_dark");
  host_write(&dark, sizeof dark);
  const struct Cost cost = {.stack_bytes = host_stack_bytes()};
  host_write(&cost, sizeof cost);
  return pays || is_lit ? 3 : code;
}
