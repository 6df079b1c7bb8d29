/* samepulse's C API: is this still the same body?
 *
 * Make an engine for each wearable, push its samples, tell it the time, and poll its events.
 *  - Times are seconds on one clock of yours, from -1e11 to 1e11. Telling a time more than 2 s
 *    before the latest, a sample's included, locks and starts any wait again.
 *  - Only the `create` functions allocate. No function blocks, throws or reads a clock.
 *  - One engine must not be called from two threads at once. Engines share nothing until they are
 *    linked. From then on they and their links count as one, through any chain of links.
 *  - A null engine is a locked one, which refuses every request.
 *  - The options, the event and the witnesses grow at their ends, and enums gain values. The calls
 *    that take them tell the library their size, so a program needs no rebuild for a later one. */
#ifndef SAMEPULSE_SAMEPULSE_H
#define SAMEPULSE_SAMEPULSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SAMEPULSE_NOEXCEPT noexcept
extern "C" {
#else
#define SAMEPULSE_NOEXCEPT
#endif

typedef struct samepulse_engine samepulse_engine;
typedef struct samepulse_link samepulse_link;
typedef struct samepulse_model samepulse_model;

/* A call that doesn't return SAMEPULSE_OK has changed nothing, but for the time that it told. */
typedef enum samepulse_status {
  SAMEPULSE_OK,
  SAMEPULSE_INVALID_ARGUMENT,
  SAMEPULSE_OUT_OF_MEMORY,
  /* The engine is a guard alone, and can't match. */
  SAMEPULSE_GUARD_ONLY,
  /* Too many matches have failed: see samepulse_match_wait_s. */
  SAMEPULSE_TOO_MANY_FAILURES,
  /* A model is damaged, or is for the other job. */
  SAMEPULSE_BAD_MODEL
} samepulse_status;

/* Only `trusted` may grant anything new. `enrolling` and `doubt` keep open what is open. */
typedef enum samepulse_state {
  SAMEPULSE_LOCKED,
  SAMEPULSE_ENROLLING,
  SAMEPULSE_TRUSTED,
  SAMEPULSE_DOUBT
} samepulse_state;

typedef enum samepulse_decision {
  /* The event is a change of state, and not the result of a match. */
  SAMEPULSE_NO_DECISION,
  SAMEPULSE_RETRY,
  SAMEPULSE_REJECT,
  SAMEPULSE_ACCEPT
} samepulse_decision;

typedef enum samepulse_reason {
  /* Of a change of state. */
  SAMEPULSE_REASON_LOGGED_IN,
  SAMEPULSE_REASON_LOGGED_OUT,
  SAMEPULSE_REASON_ENROLLED,
  SAMEPULSE_REASON_RECOGNISED,
  SAMEPULSE_REASON_SUSPECTED,
  SAMEPULSE_REASON_UNRECOGNISED,
  SAMEPULSE_REASON_STRANGER,
  SAMEPULSE_REASON_NO_SIGNAL,
  SAMEPULSE_REASON_CONTACT_LOST,
  SAMEPULSE_REASON_TOO_OLD,
  /* Of either. */
  SAMEPULSE_REASON_SAME_PULSE,
  SAMEPULSE_REASON_DIFFERENT_PULSE,
  SAMEPULSE_REASON_HOLE,
  SAMEPULSE_REASON_POOR_WEARABLE,
  /* Of a retry. */
  SAMEPULSE_REASON_POOR_TOKEN,
  SAMEPULSE_REASON_TOO_SHORT,
  SAMEPULSE_REASON_INCONCLUSIVE,
  /* Of a change of state, and only after samepulse_radio_lost or samepulse_radio_strength. */
  SAMEPULSE_REASON_OUT_OF_REACH
} samepulse_reason;

/* How a session was opened. The library's own engines don't vouch. */
typedef enum samepulse_opening {
  SAMEPULSE_OPENED_BY_PASSWORD,
  SAMEPULSE_OPENED_BY_MATCH,
  SAMEPULSE_OPENED_BY_VOUCHING
} samepulse_opening;

typedef struct samepulse_event {
  double time_s;
  /* The state from this event on. A match's result comes before the change that it causes. */
  samepulse_state state;
  samepulse_decision decision;
  samepulse_reason reason;
  /* Older events that were dropped before this one, since more than 64 were waiting. */
  unsigned dropped;
  /* A match's log odds of the same pulse. */
  double score;
  /* The reason in English, and for a retry what to do differently. It is never freed. */
  const char* text;
  /* Of the session that is open from this event on, or else of the last one. */
  samepulse_opening opened_by;
  /* The exact reason, as the commands' JSON gives it: "unrecognised_after_hole". Never freed. */
  const char* code;
} samepulse_event;

/* What one kind of channel says of the sensor's place. */
typedef enum samepulse_wear {
  SAMEPULSE_WEAR_UNKNOWN,
  SAMEPULSE_WEAR_ON_SKIN,
  SAMEPULSE_WEAR_OFF_SKIN
} samepulse_wear;

/* What each witness says now. It explains the state, and is nothing to act on. A number is NaN
 * where its witness has nothing to say, as all are in a locked engine. */
typedef struct samepulse_witnesses {
  /* Has it stayed on living skin? */
  samepulse_wear light;
  samepulse_wear motion;
  samepulse_wear contact;
  /* Is this pulse like the wearer's? The latest window's quality, from 0 for no pulse to 1, and the
   * natural logarithm of how much likelier it is the wearer's than a stranger's. */
  double quality;
  double score;
  /* The evidence of another wearer, from 0 to 1, where it locks. */
  double suspicion;
  /* Does it beat with a linked wearable? The log odds of the last comparison, and its time. */
  double second_score;
  double second_time_s;
} samepulse_witnesses;

/* Which way the systolic peaks point. Raw counts of light point down. */
typedef enum samepulse_polarity {
  SAMEPULSE_POLARITY_AUTO,
  SAMEPULSE_POLARITY_UP,
  SAMEPULSE_POLARITY_DOWN
} samepulse_polarity;

typedef enum samepulse_security {
  SAMEPULSE_SECURITY_STANDARD,
  SAMEPULSE_SECURITY_CONVENIENT,
  SAMEPULSE_SECURITY_STRICT
} samepulse_security;

/* The wearable's channels beside its pulse. In each sample they follow the pulse, in this order. */
enum {
  /* Three values: acceleration along three axes, in g. */
  SAMEPULSE_CHANNEL_MOTION = 1,
  /* Of the skin, in microsiemens. */
  SAMEPULSE_CHANNEL_CONDUCTANCE = 2,
  /* Of the skin, in degrees Celsius. */
  SAMEPULSE_CHANNEL_TEMPERATURE = 4,
  /* The device's own verdict: 1 on the skin, and 0 off it, which locks. */
  SAMEPULSE_CHANNEL_ON_SKIN = 8
};

typedef struct samepulse_sensor {
  /* Of the pulse: 1 to 8. The engine picks the best. */
  size_t channels;
  samepulse_polarity polarity;
} samepulse_sensor;

/* Start from samepulse_default_options(). Durations are finite, and above 0 but for the pause. */
typedef struct samepulse_options {
  samepulse_sensor wearable;
  samepulse_sensor token;
  /* Of a match. */
  samepulse_security security;
  /* What samepulse_failures gave before a restart, so that a restart earns no free tries. */
  unsigned failures;
  double enrol_within_s;
  double doubt_unrecognised_s;
  double lock_unrecognised_s;
  double longest_session_s;
  /* Any of SAMEPULSE_CHANNEL_*, joined with |. */
  uint64_t other_channels;
  /* Of the guard. */
  samepulse_security guard_security;
  /* It must be 0. */
  unsigned reserved;
  /* The wearable may switch its light off for this long, 30 s at most. Meanwhile it goes on sending
   * its other channels, with NaN for the pulse, so it must have some. With 0, a pause is a hole.
   * Don't pause while enrolling, nor from the start of a match until 25 s after its accept. */
  double longest_pause_s;
  /* From samepulse_create_model, or null for the one that is built in. */
  const samepulse_model* guard_model;
  const samepulse_model* match_model;
} samepulse_options;

/* Such as "0.2.0". */
const char* samepulse_version(void) SAMEPULSE_NOEXCEPT;
const char* samepulse_status_text(samepulse_status status) SAMEPULSE_NOEXCEPT;
const char* samepulse_state_name(samepulse_state state) SAMEPULSE_NOEXCEPT;

/* What the inline functions below call, and what a binding from another language calls itself.
 * `size` is that of the caller's struct. Options that it lacks take their defaults, and any that
 * the library doesn't know must be zero. What it doesn't know of the other structs is zeroed. */
void samepulse_default_options_sized(samepulse_options* options, size_t size) SAMEPULSE_NOEXCEPT;
samepulse_status samepulse_create_guard_sized(const samepulse_options* options, size_t size,
                                              samepulse_engine** engine) SAMEPULSE_NOEXCEPT;
samepulse_status samepulse_create_wearer_sized(const samepulse_options* options, size_t size,
                                               samepulse_engine** engine) SAMEPULSE_NOEXCEPT;
samepulse_status samepulse_create_split_wearer_sized(const samepulse_options* options, size_t size,
                                                     samepulse_engine** engine) SAMEPULSE_NOEXCEPT;
bool samepulse_poll_sized(samepulse_engine* engine, samepulse_event* event,
                          size_t size) SAMEPULSE_NOEXCEPT;
void samepulse_get_witnesses_sized(const samepulse_engine* engine, samepulse_witnesses* witnesses,
                                   size_t size) SAMEPULSE_NOEXCEPT;

static inline samepulse_options samepulse_default_options(void) SAMEPULSE_NOEXCEPT {
  samepulse_options options;
  samepulse_default_options_sized(&options, sizeof options);
  return options;
}

/* Reads the bytes of a .safetensors file from `samepulse-lab train` or `samepulse eval
 * --calibrate`, which it copies, or sets `*model` to null. Unless `why` is null, it gets the cause
 * of a SAMEPULSE_BAD_MODEL, cut to `why_size` bytes with the null that ends it. Any number of
 * engines may share a model, on any threads. */
samepulse_status samepulse_create_model(const void* bytes, size_t size, samepulse_model** model,
                                        char* why, size_t why_size) SAMEPULSE_NOEXCEPT;
/* At any time: the engines and links that were made with it keep it for as long as they last. */
void samepulse_destroy_model(samepulse_model* model) SAMEPULSE_NOEXCEPT;

/* Both make a locked engine, or set `*engine` to null. Null options are the defaults.
 * A guard is opened by a login alone. A wearer is opened by a match too, and takes more memory. */
static inline samepulse_status samepulse_create_guard(
    const samepulse_options* options, samepulse_engine** engine) SAMEPULSE_NOEXCEPT {
  return samepulse_create_guard_sized(options, sizeof *options, engine);
}
static inline samepulse_status samepulse_create_wearer(
    const samepulse_options* options, samepulse_engine** engine) SAMEPULSE_NOEXCEPT {
  return samepulse_create_wearer_sized(options, sizeof *options, engine);
}
/* A wearer whose phone runs its matches: see samepulse_push_verdict. It holds no match's model. */
static inline samepulse_status samepulse_create_split_wearer(
    const samepulse_options* options, samepulse_engine** engine) SAMEPULSE_NOEXCEPT {
  return samepulse_create_split_wearer_sized(options, sizeof *options, engine);
}
/* Wipes the engine, and frees it. */
void samepulse_destroy(samepulse_engine* engine) SAMEPULSE_NOEXCEPT;

/* Makes each of two wearables of one wearer the other's second pulse, or sets `*link` to null.
 * While both are enrolled, one pulse in both is recognition, and two clear pulses that differ lock
 * one or both. It opens no session. Their samples must be on one clock, to within 0.1 s. A call on
 * either engine may bring events to both. A guard can be linked too, and to more than one.
 * It compares with the first `match_model` that they were given. */
samepulse_status samepulse_create_link(samepulse_engine* first, samepulse_engine* second,
                                       samepulse_link** link) SAMEPULSE_NOEXCEPT;
/* Wipes the link, and frees it, before or after its engines. It is idle once either is gone.
 * A doubt that it has raised stands, and ends in a lock. */
void samepulse_destroy_link(samepulse_link* link) SAMEPULSE_NOEXCEPT;

/* The wearer has proved who they are by other means. It enrols the samples from now on, and locks
 * unless they are those of a worn sensor within 30 s. */
samepulse_status samepulse_log_in(samepulse_engine* engine, double now_s) SAMEPULSE_NOEXCEPT;
/* Both lock, wipe the template, and end a match as a retry. They lock even if `now_s` is no time.
 */
samepulse_status samepulse_log_out(samepulse_engine* engine, double now_s) SAMEPULSE_NOEXCEPT;
samepulse_status samepulse_contact_lost(samepulse_engine* engine, double now_s) SAMEPULSE_NOEXCEPT;

/* The radio link to the wearable has dropped. That means doubt and a hole, and ends a match as a
 * retry. It locks unless samples come again within 9 s of the last. Those from before 1.2 s after
 * `now_s` are passed over. */
samepulse_status samepulse_radio_lost(samepulse_engine* engine, double now_s) SAMEPULSE_NOEXCEPT;
/* How strongly the wearable is heard (RSSI), from -127 to 20 dBm. It locks once that has stayed far
 * below what it was when the session opened. It is no proof of distance. */
samepulse_status samepulse_radio_strength(samepulse_engine* engine, double now_s,
                                          double strength_dbm) SAMEPULSE_NOEXCEPT;

/* The values in one sample of the wearable: its pulse channels, and the others. */
size_t samepulse_sample_size(const samepulse_engine* engine) SAMEPULSE_NOEXCEPT;
/* `count` samples of the wearable, at any rate from 20 Hz. `values` holds the channels of each in
 * turn, with NaN for one that is missing. A sample no later than the last is passed over. */
samepulse_status samepulse_push(samepulse_engine* engine, const double* times_s,
                                const double* values, size_t count) SAMEPULSE_NOEXCEPT;
/* Tells the time. Call it about once a second, or nothing locks when the samples stop. They may
 * come in batches up to 10 s apart. */
samepulse_status samepulse_advance(samepulse_engine* engine, double now_s) SAMEPULSE_NOEXCEPT;

/* Compares the two pulses from now on, in place of any match under way. The result is an event,
 * within 30 s. An accept enrols the beats that matched, or ends a doubt. A reject locks. */
samepulse_status samepulse_begin_match(samepulse_engine* engine, double now_s) SAMEPULSE_NOEXCEPT;
/* The pulse of the token, which is known to be on the owner. Outside a match it is passed over. */
samepulse_status samepulse_push_token(samepulse_engine* engine, const double* times_s,
                                      const double* values, size_t count) SAMEPULSE_NOEXCEPT;
/* No more of the token will come, so the match is judged on what there is. */
samepulse_status samepulse_end_token(samepulse_engine* engine) SAMEPULSE_NOEXCEPT;
/* Ends the match with no result. It counts as a failure. */
samepulse_status samepulse_abandon_match(samepulse_engine* engine) SAMEPULSE_NOEXCEPT;

enum { SAMEPULSE_VERDICT_BYTES = 18 };
/* On a phone, whose wearer began a match at the time that a split wearer did, and was pushed that
 * one's samples. Once the match has a result, it writes SAMEPULSE_VERDICT_BYTES bytes to send back.
 */
bool samepulse_get_verdict(const samepulse_engine* engine, uint8_t* verdict) SAMEPULSE_NOEXCEPT;
/* Ends a split wearer's match with its phone's verdict. Nothing signs those bytes, so take them
 * only over a link that proves the phone and its every bit. One that is malformed, or on a match of
 * another start, is refused: so never begin two at one time, even across a restart. An accept
 * becomes a retry if it comes over 15 s after the beats that matched, or if the samples have had a
 * hole since those began. With no verdict, the match is a retry after 45 s. */
samepulse_status samepulse_push_verdict(samepulse_engine* engine, double now_s,
                                        const uint8_t* verdict, size_t size) SAMEPULSE_NOEXCEPT;

/* Matches begun since the last accept or login. */
unsigned samepulse_failures(const samepulse_engine* engine) SAMEPULSE_NOEXCEPT;
/* From the latest time told until a match may begin. It is infinite when only a login will do. */
double samepulse_match_wait_s(const samepulse_engine* engine) SAMEPULSE_NOEXCEPT;

/* Takes the oldest event, if there is one: a match's result, or a change of the state or of how the
 * session was opened. */
static inline bool samepulse_poll(samepulse_engine* engine,
                                  samepulse_event* event) SAMEPULSE_NOEXCEPT {
  return samepulse_poll_sized(engine, event, sizeof *event);
}
/* As of the latest time told. */
samepulse_state samepulse_get_state(const samepulse_engine* engine) SAMEPULSE_NOEXCEPT;
/* Of the session that is open, or else of the last one. */
samepulse_opening samepulse_opened_by(const samepulse_engine* engine) SAMEPULSE_NOEXCEPT;
static inline void samepulse_get_witnesses(const samepulse_engine* engine,
                                           samepulse_witnesses* witnesses) SAMEPULSE_NOEXCEPT {
  samepulse_get_witnesses_sized(engine, witnesses, sizeof *witnesses);
}

#ifdef __cplusplus
}
#endif

#endif
