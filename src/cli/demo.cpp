#include <fmt/core.h>

#include "cli/commands.hpp"
#include "core/guard/methods.hpp"
#include "core/guard/standard_recogniser.hpp"
#include "core/match/methods.hpp"
#include "core/match/timing_matcher.hpp"
#include "core/session/authenticator.hpp"
#include "io/models/shipped.hpp"
#include "sim/simulator.hpp"

namespace samepulse::cli {
namespace {

using terminal::print_result;

constexpr std::uint64_t kOwnerSeed = 1;
constexpr std::uint64_t kStrangerSeed = 2;
constexpr double kHandOverS = 120;
constexpr double kEndS = 300;

/// What the phone makes of the colour of a simulated face.
io::Recording camera_pulse(const sim::Person& person) {
  sim::SensorSpec phone = sim::camera();
  phone.optics = sim::Optics::camera_pulse;
  return sim::record(person, phone, match::kAttemptS + 5);
}

/// A simulated wearable with its authenticator, which prints its events.
class Wearable {
 public:
  explicit Wearable(io::Recording signal) : signal_(std::move(signal)) {}

  /// Returns whether it was accepted.
  bool match(const char* whose, const io::Recording& face) {
    const auto matcher = match::make_matcher(models::shipped(match::kTimingKind));
    match::Attempt attempt(*matcher, face.info.sensor(), signal_.info.sensor());
    authenticator_.begin_match(attempt, face.start_s());
    for (const Frame& frame : face.frames) authenticator_.push_token(frame);
    while (authenticator_.is_matching()) authenticator_.push(signal_.frames.at(next_++));
    const match::Result result = *authenticator_.result();
    const bool accepted = result.decision() == match::Decision::accept;
    print_result(fmt::format("  {:5.1f} s  {:<18} {:<13} {}: {} (score {:.1f})", result.after_s,
                             whose, accepted ? "unlocks" : "stays locked", name(result.decision()),
                             describe(result.reason), result.score));
    return accepted;
  }

  /// Prints the events so far, and returns the state.
  session::State wear_until(double end_s) {
    for (; next_ < signal_.frames.size() && signal_.frames[next_].time_s < end_s; ++next_)
      authenticator_.push(signal_.frames[next_]);
    for (const session::Event& event : std::exchange(events_, {})) {
      print_result(fmt::format("  {:5.1f} s  {:<9}  {}", event.time_s, name(event.state),
                               describe(event.reason)));
    }
    return authenticator_.state();
  }

 private:
  io::Recording signal_;
  std::size_t next_ = 0;
  std::vector<session::Event> events_;
  session::Authenticator authenticator_{
      {.make_recogniser =
           [] { return guard::make_recogniser(models::shipped(guard::kStandardKind)); },
       .on_event = [this](const session::Event& event) { events_.push_back(event); },
       .matches = true},
      signal_.info.sensor()};
};

/// Returns whether it went as it should.
bool tell_story() {
  const sim::Person owner(kOwnerSeed);
  const sim::Person stranger(kStrangerSeed);
  Wearable ring(sim::record(owner, sim::ring(), kEndS, sim::HandOver{stranger, kHandOverS}));
  Wearable band(sim::record(stranger, sim::band(), kHandOverS));

  print_result("\n1. match: the owner looks at their phone, which reads the pulse in their face.");
  const io::Recording face = camera_pulse(owner);
  if (!ring.match("the owner's ring", face) || band.match("a stranger's band", face)) return false;

  print_result("\n2. guard: the unlocked ring learns its wearer's pulse, and keeps checking it.");
  if (ring.wear_until(kHandOverS) != session::State::trusted) return false;
  print_result(fmt::format("  {:5.1f} s  (the ring changes hands, with no break in its signal)",
                           kHandOverS));
  return ring.wear_until(kEndS) == session::State::locked;
}

terminal::Exit run_demo() {
  print_result(
      "samepulse demo. The people and sensors are simulated; every decision is the real "
      "pipeline's.");
  if (!tell_story()) {
    terminal::print_message("The demo did not go as it should.");
    return terminal::Exit::refused;
  }
  print_result(
      "\nSimulated people say nothing of accuracy. docs/figures.md has the rates on real "
      "recordings.");
  return terminal::Exit::ok;
}

}  // namespace

void add_demo(terminal::Command program) {
  program.subcommand("demo", "Show both jobs on simulated people").runs(run_demo);
}

}  // namespace samepulse::cli
