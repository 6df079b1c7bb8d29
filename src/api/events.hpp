#pragma once

#include <samepulse/samepulse.h>

#include <array>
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
  void push(const samepulse_event& event);

  std::array<samepulse_event, 64> ring_{};
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  unsigned dropped_ = 0;
  samepulse_state state_ = SAMEPULSE_LOCKED;
  samepulse_opening opened_by_ = SAMEPULSE_OPENED_BY_PASSWORD;
};

}  // namespace samepulse::api
