#pragma once

#include <cmath>

#include "api/events.hpp"
#include "core/session/attempt_limits.hpp"
#include "core/session/wearer.hpp"

/// What the C API's handle points to. Its arguments have been checked.
struct samepulse_engine {
 public:
  explicit samepulse_engine(std::size_t wearable_channels) : channels(wearable_channels) {}
  samepulse_engine(const samepulse_engine&) = delete;
  samepulse_engine& operator=(const samepulse_engine&) = delete;
  virtual ~samepulse_engine() = default;

  virtual void log_in() = 0;
  virtual void lock(samepulse::session::Reason reason) = 0;
  virtual void push(const samepulse::Frame& frame) = 0;
  /// Lets the deadlines up to `now_s` pass.
  virtual void advance() = 0;
  /// The times so far mean nothing on the new clock.
  virtual void clock_stepped_back() {}

  const std::size_t channels;
  samepulse::api::Events events;
  /// The latest time told, by a call or a wearable's sample.
  double now_s = -HUGE_VAL;
  /// The last time told by a call. Waits pass by it alone, since a wearable may stamp its samples.
  double told_s = 0;
  /// Samples up to here are passed over: they were pushed before, or are older than the login.
  double past_s = -HUGE_VAL;
};

namespace samepulse::api {

class GuardEngine final : public samepulse_engine {
 public:
  explicit GuardEngine(const samepulse_options& options);

  void log_in() override { guard_.open(now_s); }
  void lock(session::Reason reason) override { guard_.lock(now_s, reason); }
  void push(const Frame& frame) override { guard_.push(frame); }
  void advance() override { guard_.advance(now_s); }

 private:
  session::Guard guard_;
};

class WearerEngine final : public samepulse_engine {
 public:
  explicit WearerEngine(const samepulse_options& options);

  void log_in() override;
  void lock(session::Reason reason) override;
  void push(const Frame& frame) override;
  void advance() override;

  void clock_stepped_back() override { wait_has_begun_ = false; }

  /// False if the limits on failures forbid it.
  bool begin_match();
  void push_token(const Frame& frame);
  void end_token();
  void abandon_match();

  [[nodiscard]] unsigned failures() const { return static_cast<unsigned>(limits_.failures()); }
  [[nodiscard]] double wait_s() const;

  const std::size_t token_channels;

 private:
  void report_result();

  std::unique_ptr<match::Matcher> matcher_;
  match::Attempt attempt_;
  session::Wearer wearer_;
  session::AttemptLimits limits_;
  /// A count from before a restart has no time, so its wait runs from the first that is told.
  bool wait_has_begun_ = false;
};

}  // namespace samepulse::api
