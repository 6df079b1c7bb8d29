/* Calls to play to an engine, and what comes of them. Both are files of these structs, which have
 * one layout on the desktop and on the board. */
#ifndef SCRIPT_H
#define SCRIPT_H

#include <samepulse/samepulse.h>
#include <string.h>

enum { kGuard, kWearer, kSplitWearer };
enum { kLogIn, kBeginMatch, kPush, kPushToken, kPushVerdict, kAdvance };

/* First in a script. */
struct Setup {
  uint32_t kind;
  uint32_t channels;
  uint32_t token_channels;
  uint32_t other_channels;
  /* Of the board's memory. With 0, what the header's macro gives. */
  uint32_t bytes;
  uint32_t offset;
};

struct Call {
  uint64_t kind;
  double time_s;
  /* A sample, or a verdict's bytes. */
  double values[14];
};

struct Told {
  double time_s;
  double score;
  /* A state or a decision. */
  char what[16];
  char code[32];
};

/* Last in the board's answer. */
struct Cost {
  uint64_t status;
  uint64_t bytes_given;
  uint64_t bytes_used;
  /* Outside what it was given. */
  uint64_t bytes_spoilt;
  uint64_t stack_bytes;
  uint64_t unwiped_stack_words;
  uint64_t instructions;
  uint64_t most_instructions_in_a_call;
};

static inline samepulse_options options_of(const struct Setup* setup) {
  samepulse_options options = samepulse_default_options();
  options.wearable.channels = setup->channels;
  options.token.channels = setup->token_channels;
  options.other_channels = setup->other_channels;
  return options;
}

static inline samepulse_status play(samepulse_engine* engine, const struct Call* call) {
  switch (call->kind) {
    case kLogIn:
      return samepulse_log_in(engine, call->time_s);
    case kBeginMatch:
      return samepulse_begin_match(engine, call->time_s);
    case kPush:
      return samepulse_push(engine, &call->time_s, call->values, 1);
    case kPushToken:
      return samepulse_push_token(engine, &call->time_s, call->values, 1);
    case kPushVerdict:
      return samepulse_push_verdict(engine, call->time_s, (const uint8_t*)call->values,
                                    SAMEPULSE_VERDICT_BYTES);
    default:
      return samepulse_advance(engine, call->time_s);
  }
}

static inline struct Told told(double time_s, double score, const char* what, const char* code) {
  struct Told words = {time_s, score, "", ""};
  strncpy(words.what, what, sizeof words.what - 1);
  strncpy(words.code, code, sizeof words.code - 1);
  return words;
}

static inline struct Told told_of(const samepulse_event* event) {
  const char* const words[] = {samepulse_state_name(event->state), "retry", "reject", "accept"};
  return told(event->time_s, event->score, words[event->decision], event->code);
}

#endif
