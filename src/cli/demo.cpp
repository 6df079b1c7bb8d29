#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/match_sources.hpp"
#include "core/camera/pos.hpp"
#include "core/guard/methods.hpp"
#include "core/match/methods.hpp"
#include "core/session/guard.hpp"
#include "io/models/model_set.hpp"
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
  const io::Recording colours = sim::record(person, sim::camera(), match::kAttemptS + 5);
  camera::Pos pos(colours.info.rate_hz);
  io::Recording pulse{{"simulated face, POS", colours.info.rate_hz, {"pulse"}, Polarity::up, {}},
                      {}};
  for (const Frame& frame : colours.frames) {
    const auto colour = [&](std::size_t channel) {
      return static_cast<float>(frame.pulse[channel]);
    };
    if (const auto value = pos.step({colour(0), colour(1), colour(2)})) {
      const double time_s = colours.frames[pulse.frames.size()].time_s;
      pulse.frames.push_back({time_s, {*value}, frame.time_s - time_s});
    }
  }
  return pulse;
}

/// Returns when the ring unlocked, if it did and the band didn't.
std::optional<double> show_match(const sim::Person& owner, const io::Recording& ring,
                                 const io::Recording& band) {
  print_result("\n1. match: the owner looks at their phone, which reads the pulse in their face.");
  const io::Recording face = camera_pulse(owner);
  io::Playback token(face);
  io::Playback ring_source(ring);
  io::Playback band_source(band);
  const models::ModelSet models(models::Job::match, {}, {});
  const auto outcomes =
      match_sources(*match::make_matcher(models.only()), token, {&ring_source, &band_source}, {});

  const auto show = [](const char* whose, const MatchOutcome& outcome) {
    const bool accepted = outcome.result.decision() == match::Decision::accept;
    print_result(fmt::format("  {:5.1f} s  {:<18} {:<13} {}: {} (score {:.1f})",
                             outcome.result.after_s, whose, accepted ? "unlocks" : "stays locked",
                             name(outcome.result.decision()), outcome.reason,
                             outcome.result.score));
    return accepted;
  };
  const bool ring_unlocked = show("the owner's ring", outcomes[0]);
  const bool band_unlocked = show("a stranger's band", outcomes[1]);
  return ring_unlocked && !band_unlocked ? std::optional(outcomes[0].result.after_s) : std::nullopt;
}

/// Returns whether the ring was trusted at the hand-over, and locked after it.
bool show_guard(const io::Recording& ring, double unlocked_s) {
  print_result("\n2. guard: the unlocked ring learns its wearer's pulse, and keeps checking it.");
  const models::ModelSet models(models::Job::guard, {}, {});
  session::Guard guard(ring.info.sensor(), guard::make_recogniser(models.only()),
                       [](const session::Event& event) {
                         print_result(fmt::format("  {:5.1f} s  {:<9}  {}", event.time_s,
                                                  name(event.state), describe(event.reason)));
                       });
  guard.open(unlocked_s);
  std::optional<session::State> at_hand_over;
  for (const Frame& frame : ring.frames) {
    if (!at_hand_over && frame.time_s >= kHandOverS) {
      at_hand_over = guard.state();
      print_result(fmt::format("  {:5.1f} s  (the ring changes hands, with no break in its signal)",
                               kHandOverS));
    }
    if (frame.time_s >= unlocked_s) guard.push(frame);
  }
  return at_hand_over == session::State::trusted && guard.state() == session::State::locked;
}

terminal::Exit run_demo() {
  print_result(
      "samepulse demo. The people and sensors are simulated; every decision is the real "
      "pipeline's.");
  const sim::Person owner(kOwnerSeed);
  const sim::Person stranger(kStrangerSeed);
  const io::Recording ring =
      sim::record(owner, sim::ring(), kEndS, sim::HandOver{stranger, kHandOverS});
  const auto unlocked_s = show_match(owner, ring, sim::record(stranger, sim::band(), kHandOverS));
  if (!unlocked_s || !show_guard(ring, *unlocked_s)) {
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
