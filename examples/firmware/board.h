/* What ring.c needs of its hardware. */
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stdint.h>

typedef struct board_sample {
  /* When it was taken, by the clock of board_milliseconds. */
  uint64_t milliseconds;
  /* Counts of light, or 0 while the LED is off. */
  uint32_t light;
  float acceleration_g[3];
  float conductance_us;
  float temperature_c;
} board_sample;

/* Since the reset. It never steps back or wraps. */
uint64_t board_milliseconds(void);
/* Until the FIFO is half full, or a timer of one second fires. False when it is to power off. */
bool board_sleep(void);
/* Takes the oldest sample from the sensor's FIFO, if there is one. */
bool board_read_fifo(board_sample* sample);
void board_switch_led(bool on);
/* True once after each time that the wearer has entered their PIN. */
bool board_took_pin(void);
void board_allow_payments(bool allowed);
void board_log(double time_s, const char* state, const char* reason);

#endif
