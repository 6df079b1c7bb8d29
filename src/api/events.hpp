#pragma once

#include <samepulse/samepulse.h>

#include <array>
#include <cstdint>
#include <optional>

#include "core/match/result.hpp"
#include "core/session/event.hpp"
#include "core/session/witnesses.hpp"

namespace samepulse::api {

samepulse_witnesses published(const session::Witnesses& witnesses);

/// The core's events in the public form, until they are polled. When it is full, the oldest go, so
/// that the latest state is never lost.
class Events {
 public:
  void add(const session::Event& event);
  void add(const match::Result& result, double now_s);
  std::optional<samepulse_event> take();

  [[nodiscard]] samepulse_state state() const { return state_; }
  [[nodiscard]] samepulse_opening opened_by() const { return opened_by_; }

 private:
  /// Under half the size of an event, since the ring counts towards a guard's memory.
#pragma pack(push, 4)
  struct Waiting {
    double time_s = 0;
    double score = 0;
    std::uint8_t state = 0;
    std::uint8_t opened_by = 0;
    std::uint8_t decision = 0;
    /// A `match::Reason` with a decision, and else a `session::Reason`.
    std::uint8_t reason = 0;
  };
#pragma pack(pop)

  void push(double time_s, samepulse_decision decision, std::uint8_t reason, double score);

  std::array<Waiting, 64> ring_{};
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  unsigned dropped_ = 0;
  samepulse_state state_ = SAMEPULSE_LOCKED;
  samepulse_opening opened_by_ = SAMEPULSE_OPENED_BY_PASSWORD;
};

}  // namespace samepulse::api
