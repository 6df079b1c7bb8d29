#pragma once

#include "core/session/second_pulse.hpp"
#include "jobs/settings.hpp"

namespace samepulse::jobs {

/// How each device is guarded.
struct Guarding {
  std::function<std::unique_ptr<guard::Recogniser>()> make_recogniser;
  match::Security security = match::Security::standard;
  bool keep_going = false;
};

/// `--second`: a recording of the wearer's other device, guarded in step with the first and linked
/// to it. Its locks and its end are told as notes.
class SecondDevice {
 public:
  struct Recording {
    std::string name;
    std::unique_ptr<io::Source> source;
    /// Added to its times, it gives the first recording's.
    double shift_s = 0;
  };

  /// Passes over what the second holds from before the first begins. `first` is a reading of the
  /// first recording that may be used up. Throws `io::InputError` if the two share no time.
  SecondDevice(Recording second, io::Source& first, const Guarding& guarding, Note note);

  /// At the first recording's first frame, which is at `start_s` on its authenticator's clock.
  void link(session::Authenticator& first, double start_s);
  /// Takes in all that was known by that time.
  void follow(double now_s);
  /// Says so if it was of no use.
  void finish() const;

  /// Nothing before its first sample.
  [[nodiscard]] std::optional<session::State> state() const {
    return logged_in_ ? std::optional(authenticator_.state()) : std::nullopt;
  }

 private:
  void read_next();
  void seek_overlap(io::Source& first);
  void hear(const session::Event& event) const;

  Recording recording_;
  Note note_;
  /// With the shift added.
  std::optional<Frame> next_;
  /// The time of the first recording's first frame.
  double start_s_ = 0;
  bool logged_in_ = false;
  bool compared_ = false;
  models::ModelSet models_;
  std::unique_ptr<match::Matcher> matcher_;
  session::Authenticator authenticator_;
  std::optional<session::SecondPulse> link_;
};

}  // namespace samepulse::jobs
