#pragma once

#include <cmath>

#include "cli/guard_actions.hpp"
#include "cli/terminal/command_line.hpp"
#include "core/session/guard.hpp"
#include "core/session/signal_start.hpp"
#include "io/source.hpp"

namespace samepulse::cli {

/// Drives a guard, prints its changes of state, and acts on its locks. A login opens each session:
/// an unlock of the tied desktop session, or with no tie the first frame.
class Follower {
 public:
  struct Options {
    std::function<std::unique_ptr<guard::Recogniser>()> make_recogniser;
    bool keep_going = false;
    bool json = false;
  };

  Follower(Options options, GuardActions& actions);

  /// Before the frames of each source.
  void begin(const io::SourceInfo& info);

  /// These return whether to go on.
  bool push(const Frame& frame);
  bool advance(double now_s);
  /// Hears the desktop and the signals.
  bool tick();

  /// Locks, for a reason that the pulse doesn't show, unless nothing is open.
  void lock(const std::string& reason);
  /// Locks only if a session has begun: a login that still waits for its sensor keeps waiting.
  void lose_source(const std::string& reason);

  [[nodiscard]] terminal::Exit finish(const std::string& input,
                                      const std::optional<std::string>& trouble) const;

 private:
  [[nodiscard]] bool goes_on() const;
  [[nodiscard]] bool in_session() const;
  bool opens_a_session(const Frame& frame);
  void end_session(const std::string& reason, bool act);
  void hear(const session::Event& event);
  void announce_lock(double time_s, const std::string& reason, bool act);
  void print(double time_s, session::State state, const std::string& reason) const;

  Options options_;
  GuardActions& actions_;
  bool tied_;
  std::optional<session::Guard> guard_;
  session::SignalStart start_;
  bool has_frames_ = false;
  std::optional<double> first_s_;
  double now_s_ = 0;
  double event_s_ = -HUGE_VAL;
  /// On the host's clock: when the stream was last heard of, and a login that awaits its sensor.
  double now_at_s_ = 0;
  std::optional<double> login_at_s_;
  /// The guard's next lock is of our making, and is announced apart.
  bool ending_ = false;
  std::optional<std::string> lock_;
  bool enrolled_ = false;
  bool stopped_ = false;
};

}  // namespace samepulse::cli
