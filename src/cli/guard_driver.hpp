#pragma once

#include "cli/guard_actions.hpp"
#include "cli/guard_second.hpp"
#include "cli/guard_trace.hpp"
#include "cli/terminal/command_line.hpp"
#include "core/session/authenticator.hpp"
#include "platform/source_reader.hpp"

namespace samepulse::cli {

/// Feeds an authenticator from a source and the desktop, prints its events, and acts on its locks.
/// A login is an unlock of the tied desktop session, or with no tie the first frame.
class GuardDriver {
 public:
  struct Options {
    Guarding guarding;
    bool json = false;
    /// Null without one.
    GuardTrace* trace = nullptr;
  };

  GuardDriver(const Options& options, GuardActions& actions);

  enum class LiveEnd {
    /// The guard is done.
    stopped,
    no_data,
    /// To the last it came much faster than real time, so it was a recording, and its end is that
    /// of
    /// a file.
    recording_ended,
    /// A stream that came in real time was closed.
    stream_closed,
  };

  /// Before the first frame. Throws as `SecondDevice` does.
  void add_second(SecondDevice::Recording second, io::Source& first) {
    second_.emplace(std::move(second), first, options_.guarding);
  }
  void follow_recording(io::Source& source);
  /// Its time passes with the host's, whatever the stream does.
  LiveEnd follow_live(platform::SourceReader::Open open, double first_frame_within_s);
  void disconnect(session::Reason reason);
  void lock(session::Reason reason) { authenticator_.lock(now_s_, reason); }

  /// Hears the desktop and the signals, and returns whether to go on.
  bool tick();

  [[nodiscard]] terminal::Exit finish(const std::string& input,
                                      const std::optional<std::string>& trouble) const;

 private:
  /// These return whether to go on. Times are the source's.
  bool push(const Frame& frame);
  bool advance(double now_s);
  [[nodiscard]] bool goes_on() const { return !stopped_ && (!ends_at_lock_ || !lock_); }
  void hear(const session::Event& event);
  void print(const session::Event& event) const;
  [[nodiscard]] double since_first_frame_s(double time_s) const;
  void trace(const session::Event& event) const;
  void trace_if_due() const;

  GuardActions& actions_;
  bool tied_;
  bool ends_at_lock_;
  Options options_;
  session::Authenticator authenticator_;
  std::optional<SecondDevice> second_;

  /// The authenticator's time. It goes by the source's, and while there is none by the host's.
  double now_s_ = 0;
  double host_s_;
  /// Added to the times of the source, from its first frame on.
  std::optional<double> shift_s_;
  std::optional<double> first_frame_s_;

  bool has_printed_ = false;
  bool was_trusted_ = false;
  std::optional<session::Reason> lock_;
  bool stopped_ = false;
};

}  // namespace samepulse::cli
