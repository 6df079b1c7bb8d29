#include <fmt/core.h>
#include <gtest/gtest.h>

#include "core/guard/methods.hpp"
#include "eval/dataset.hpp"
#include "eval/guard_scenarios.hpp"
#include "sim/draws.hpp"
#include "sim/simulator.hpp"
#include "support/followed.hpp"

/// A change of wearer in the first seconds after a login.
namespace samepulse::test {
namespace {

using session::State;
using sim::Person;

TEST(EarlySwap, OneWindowOfTheOwnerBeforeADropoutIsEnoughToCheckAgainst) {
  for (const Polarity polarity : {Polarity::up, Polarity::automatic}) {
    const auto ends_trusted = [=](std::uint64_t owner, std::uint64_t next) {
      io::Recording finger =
          sim::record(Person(owner), sim::finger(), 200, {{.to = Person(next), .at_s = 8.5}});
      finger.info.polarity = polarity;
      return follow(with_hole(finger, 7.5, 3)).back().state == State::trusted ? 1 : 0;
    };
    int owners = 0;
    int strangers = 0;
    for (std::uint64_t person = 1; person <= 10; ++person) {
      owners += ends_trusted(person, person);
      strangers += ends_trusted(person, person + 100);
    }
    EXPECT_GE(owners, 9);
    EXPECT_LE(strangers, 3);
  }
}

TEST(EarlySwap, APulseThatProvesToBeUpsideDownLeavesNothingOfTheGuess) {
  io::Recording upright = sim::record(Person(1), sim::finger(), 200, {{Person(2), 100}});
  upright.info.polarity = Polarity::automatic;
  const Events expected = follow(upright);
  const Events events = follow(with(upright, 0, 200, [](Frame& frame) { frame.pulse[0] *= -1; }));
  ASSERT_EQ(expected.back().reason, session::Reason::stranger);
  ASSERT_EQ(events.size(), expected.size());
  for (std::size_t i = 0; i < events.size(); ++i)
    EXPECT_NEAR(events[i].time_s, expected[i].time_s, 0.1) << i;
}

/// Shares that are `trusted` 180 s after a join 10 to 18 s from the login.
struct Trusted {
  double after_swap = 0;
  double after_dropout = 0;
  double owner_after_dropout = 0;
};

Trusted join_early(const std::vector<std::string>& sets) {
  std::vector<std::string> manifests;
  manifests.reserve(sets.size());
  for (const std::string& set : sets) manifests.push_back(shared("data") / set / "guard.csv");
  const eval::GuardSet data = eval::load_guard_set(manifests, {}, {}, {});
  const eval::Makers make{
      [] { return guard::make_recogniser(models::shipped("guard-default"), {}); }};
  sim::Draws draws(1, 0);
  const auto somewhere_in = [&](const eval::Track& track, double length_s) {
    const double from_s = draws.uniform(track.start_s(), track.end_s() - 2 * eval::kTailS);
    return eval::excerpt_of(track, from_s, length_s);
  };
  constexpr std::size_t kTrials = 400;
  Trusted trusted;
  for (std::size_t i = 0; i < kTrials; ++i) {
    const eval::GuardRecording& owner = data.recordings[i % data.recordings.size()];
    const eval::GuardRecording* other = &owner;
    while (other->person == owner.person || other->manifest != owner.manifest)
      other = &data.recordings[draws.below(data.recordings.size())];
    const eval::Excerpt lead = somewhere_in(owner.track, draws.uniform(10, 18));
    const auto share = [&](const eval::Part& tail) {
      const eval::Story story = eval::play({{lead, {{lead}, tail}}}, make).guarded;
      return story.events.back().state == State::trusted ? 1.0 / kTrials : 0;
    };
    const eval::Excerpt stranger = somewhere_in(other->track, eval::kTailS);
    trusted.after_swap += share({stranger, stranger});
    trusted.after_dropout +=
        share({.excerpt = stranger, .scaled_by = stranger, .hole_s = eval::kHoleS});
    trusted.owner_after_dropout +=
        share({.excerpt = eval::excerpt_of(owner.track, lead.to_s() + eval::kHoleS, eval::kTailS),
               .hole_s = eval::kHoleS});
  }
  fmt::print("Trusted: {:.1f}% of strangers, {:.1f}% behind a dropout, and {:.1f}% of owners\n",
             100 * trusted.after_swap, 100 * trusted.after_dropout,
             100 * trusted.owner_after_dropout);
  return trusted;
}

TEST(EarlySwapOnRealData, FewStrangersFingersPassAndADropoutHelpsNone) {
  REQUIRE_SHARED("data/bidmc");
  REQUIRE_SHARED("data/capnobase");
  const Trusted trusted = join_early({"capnobase", "bidmc"});
  EXPECT_LE(trusted.after_swap, 0.1);
  EXPECT_LE(trusted.after_dropout, trusted.after_swap + 0.03);
  EXPECT_GE(trusted.owner_after_dropout, 0.9);
}

TEST(EarlySwapOnRealData, ARestlessWristIsHeardBeforeItsPulseIsUnmistakable) {
  REQUIRE_SHARED("data/wrist-test");
  const Trusted trusted = join_early({"wrist-test"});
  EXPECT_LE(trusted.after_swap, 0.45);
  EXPECT_LE(trusted.after_dropout, trusted.after_swap + 0.03);
  EXPECT_GE(trusted.owner_after_dropout, 0.7);
}

}  // namespace
}  // namespace samepulse::test
