#pragma once

#include "cli/guard_actions.hpp"
#include "cli/guard_trace.hpp"
#include "cli/terminal/command_line.hpp"
#include "jobs/guard_run.hpp"
#include "platform/source_reader.hpp"
#include "platform/stream_clock.hpp"

namespace samepulse::cli {

/// Feeds a guard from a source and the desktop, prints its events, and acts on its locks.
/// A login is an unlock of the tied desktop session, or with no tie the first frame.
class GuardDriver {
 public:
  struct Options {
    bool json = false;
    /// Null without one.
    GuardTrace* trace = nullptr;
  };

  GuardDriver(const jobs::GuardSettings& settings, const Options& options, GuardActions& actions);

  enum class LiveEnd {
    /// The guard is done.
    stopped,
    no_data,
    /// To the last it came much faster than real time, so it was a recording, and its end is that
    /// of a file.
    recording_ended,
    /// A stream that came in real time was closed.
    stream_closed,
  };

  void add_second(const eval::Input& first, const eval::Input& second) {
    run_.add_second(first, second);
  }
  void follow_recording(io::Source& source);
  /// Its time passes with the host's, whatever the stream does.
  LiveEnd follow_live(platform::SourceReader::Open open, double first_frame_within_s);
  void disconnect(session::Reason reason);
  void lock(session::Reason reason) { run_.lock(reason); }

  /// Hears the desktop and the signals, and returns whether to go on.
  bool tick();

  [[nodiscard]] terminal::Exit finish(const std::string& input,
                                      const std::optional<std::string>& trouble) const;

 private:
  /// These return whether to go on. Times are the source's.
  bool pass_on(const platform::SourceReader::Delivery& delivery, platform::StreamClock& clock,
               double host_s);
  bool push(Frame frame);
  bool advance(double now_s);
  [[nodiscard]] bool goes_on() const { return !stopped_ && run_.goes_on(); }

  GuardActions& actions_;
  bool tied_;
  /// Its time goes by the source's, and while there is none by the host's.
  jobs::GuardRun run_;
  double host_s_;
  /// Added to the times of the source, from its first frame on.
  std::optional<double> shift_s_;
  bool stopped_ = false;
};

}  // namespace samepulse::cli
