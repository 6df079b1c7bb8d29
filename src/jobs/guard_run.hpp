#pragma once

#include "core/session/authenticator.hpp"
#include "eval/inputs.hpp"
#include "jobs/guard_settings.hpp"
#include "jobs/moment.hpp"
#include "jobs/second_device.hpp"

namespace samepulse::jobs {

/// Feeds an authenticator one wearable's frames, with its second device's in step, and tells what
/// it says. The first frame stands for a login, unless the run is tied to a desktop.
class GuardRun {
 public:
  /// They hear an event in this order, so that nothing holds up the first.
  struct Listeners {
    std::function<void(const session::Event&)> act{};
    /// Each second of signal, and each event. Times never fall.
    std::function<void(const Moment&)> trace{};
    /// With its time counted from the first frame.
    std::function<void(const session::Event&)> tell;
    Note note;
  };

  enum class Verdict {
    /// It never locked, and is trusted at the end.
    trusted,
    locked,
    /// Nobody was ever enrolled, or it ended in doubt.
    undecided,
  };

  /// Throws `io::InputError` for a bad model, or settings that don't go together.
  GuardRun(const GuardSettings& settings, Listeners listeners, bool tied = false);

  /// Before the first frame. Throws as `SecondDevice` does, and if the two are one recording.
  void add_second(const eval::Input& first, const eval::Input& second);
  void connect(Sensor sensor) { authenticator_.connect(sensor); }
  void disconnect(session::Reason reason) { authenticator_.disconnect(now_s_, reason); }

  void push(const Frame& frame);
  void advance(double now_s);
  void lock(session::Reason reason) { authenticator_.lock(now_s_, reason); }
  void report_link(const session::LinkReport& report) {
    authenticator_.report_link(now_s_, report);
  }
  void unlock_desktop(double within_s) { authenticator_.unlock_desktop(now_s_, within_s); }
  /// The same as `lock`, but a desktop that is locked at the start is worth an event too.
  void lock_desktop(session::Reason reason);

  /// The latest of the frames' times with their look-ahead, and of the times told.
  [[nodiscard]] double now_s() const { return now_s_; }
  /// It ends at the first lock, unless it is tied or keeps going.
  [[nodiscard]] bool goes_on() const { return tied_ || settings_.keep_going || !lock_; }

  /// A note says why it is undecided. `trouble` is why frames were missing, where that is known.
  [[nodiscard]] Verdict finish(const std::string& input,
                               const std::optional<std::string>& trouble) const;

 private:
  void hear(const session::Event& event);
  [[nodiscard]] double since_first_frame_s(double time_s) const;
  void trace(const session::Event& event);
  void trace_if_due();

  GuardSettings settings_;
  Listeners listeners_;
  bool tied_;
  models::ModelSet models_;
  Guarding guarding_;
  session::Authenticator authenticator_;
  std::optional<SecondDevice> second_;

  double now_s_ = 0;
  std::optional<double> first_frame_s_;
  double traced_s_ = 0;
  bool has_told_ = false;
  bool was_trusted_ = false;
  std::optional<session::Reason> lock_;
};

}  // namespace samepulse::jobs
