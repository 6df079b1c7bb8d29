#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/guard/recogniser.hpp"
#include "core/session/event.hpp"
#include "eval/guard_script.hpp"

namespace samepulse::match {
class Matcher;
}  // namespace samepulse::match

/// Single runs of the authenticator on a script, and what they come to.
namespace samepulse::eval {

/// A sensor that, once its wearer is enrolled, switches its light off and on, and says that it
/// does.
struct Duty {
  double on_s = 0;
  double off_s = 0;
};

/// Another device of the wearer's, which is played as recorded.
struct SecondDevice {
  const Track* track = nullptr;
  /// Added to its times, this puts them on the script's clock.
  double shift_s = 0;
};

struct Staging {
  enum class Until {
    /// With a new login after each lock.
    end,
    /// Of both devices, if there are two.
    lock,
    /// Or a lock.
    trust,
  };

  Script script;
  Until until = Until::lock;
  std::optional<Duty> duty{};
  std::optional<SecondDevice> second{};

  [[nodiscard]] Sensor sensor() const;
};

struct Makers {
  std::function<std::unique_ptr<guard::Recogniser>()> recogniser;
  /// Only for a second device.
  std::function<std::unique_ptr<match::Matcher>()> matcher{};
};

/// What one authenticator said, on the script's clock.
struct Story {
  std::vector<session::Event> events;

  /// The last event up to a time.
  [[nodiscard]] session::Event at(double time_s) const;
  /// The first change to a state after a time.
  [[nodiscard]] std::optional<session::Event> next(session::State state, double after_s) const;
};

struct Stories {
  Story guarded;
  Story second{};
};

/// Hears each frame that a device is given.
using Tap = std::function<void(const Frame& frame, bool of_second)>;

/// Logs in at the script's start, and plays it. With a tap it plays to the end, whatever happens.
Stories play(const Staging& staging, const Makers& make, const Tap& tap = {});

struct Followed {
  /// From the first frame to the last, less holes in which the guard was locked.
  double seconds = 0;
  /// From the first enrolment on.
  double enrolled_s = 0;
  double trusted_s = 0;
  std::size_t doubts = 0;
  std::vector<session::Reason> locks;
  /// From the start to the first enrolment.
  std::optional<double> enrolled_after_s;
};

Followed sum_up(const Story& story, const Script& script);

/// What came of a change of wearer. Times count from the join.
struct Outcome {
  /// False when the recordings are too short for it, or when a join that should have no hole brings
  /// one, as a gap or as a pulse that the scaling has made too small.
  bool is_built = true;
  /// False then too, and when the guard was locked, or not yet enrolled, at the join.
  bool counts = false;
  std::optional<session::Event> lock{};
  /// The first moment in `trusted` once the sensor is on someone again, be it only still.
  std::optional<double> regained_s{};
};

/// The sensor is on nobody for `away_s` from the join.
Outcome outcome_of(const Story& story, double join_s, double away_s = 0);

/// Whether the guard met a hole after this time.
bool tells_of_a_hole(const Story& story, double after_s);

}  // namespace samepulse::eval
