#include <gmock/gmock.h>

#include <string>

#include "library/stories.hpp"

/// Matches whose token begins long after the wearable's signal, whose first beats are anyone's.
namespace samepulse {
namespace {

using sim::Person;
using test::finger_of;
using test::ring_of;
using test::Samples;
using testing::ElementsAre;

constexpr double kTokenFromS = 14;

std::vector<std::string> codes_of(Guard& guard) {
  std::vector<std::string> codes;
  for (const Event& event : test::events_of(guard)) codes.emplace_back(event.code);
  return codes;
}

sim::SensorSpec ring_with_contact() {
  sim::SensorSpec ring = sim::ring();
  ring.others = {.motion = true, .conductance = true, .temperature = true};
  return ring;
}

Options with_pauses() {
  Options options = test::band_options();
  options.longest_pause_s = 17;
  return options;
}

/// Returns when the match ended.
double match_late(Wearer& wearer, const Samples& token, const Samples& worn) {
  wearer.begin_match(0);
  token.show_between(wearer, kTokenFromS, 31);
  double now_s = 0;
  for (; !wearer.verdict(); ++now_s) worn.wear_between(wearer, now_s, now_s + 1);
  return now_s;
}

TEST(LateToken, TheOwnerIsEnrolledAndNotWhoeverWoreItBefore) {
  for (const int owner : {1, 3, 5}) {
    const Samples worn = ring_of(owner + 100, 200, {{Person(owner), kTokenFromS}});
    Wearer whole;
    const double ended_s = match_late(whole, finger_of(owner), worn);
    SplitWearer split;
    split.begin_match(0);
    worn.wear_between(split, 0, ended_s);
    split.push_verdict(ended_s, whole.verdict().value());
    for (Guard* guard : std::array<Guard*, 2>{&whole, &split}) {
      worn.wear_between(*guard, ended_s, kTokenFromS + 22);
      EXPECT_THAT(codes_of(*guard), ElementsAre("same_pulse", "matched")) << owner;
      worn.wear_between(*guard, kTokenFromS + 22, kTokenFromS + 27);
      EXPECT_EQ(guard->state(), SAMEPULSE_TRUSTED) << owner;
      worn.wear_between(*guard, kTokenFromS + 27, 200);
      EXPECT_THAT(codes_of(*guard), ElementsAre("enrolled")) << owner;
    }
  }
}

TEST(LateToken, NorWhoeverWearsItFromTheAcceptOn) {
  for (const int owner : {1, 3, 5}) {
    Wearer trial;
    const double ended_s = match_late(trial, finger_of(owner), ring_of(owner, 40));
    const Samples worn = ring_of(owner, 200, {{Person(owner + 100), ended_s}});
    Wearer wearer;
    ASSERT_EQ(match_late(wearer, finger_of(owner), worn), ended_s);
    ASSERT_EQ(wearer.opened_by(), SAMEPULSE_OPENED_BY_MATCH);
    worn.wear_between(wearer, ended_s, 200);
    EXPECT_EQ(codes_of(wearer).back(), "stranger") << owner;
  }
}

TEST(LateToken, NorWhoeverFollowsAPauseBeforeTheFirstWindow) {
  for (const double token_from_s : {0.0, 6.5}) {
    Wearer wearer(with_pauses());
    wearer.begin_match(0);
    finger_of(1).show_between(wearer, token_from_s, 31);
    double dark_until_s = 0;
    for (Frame frame : sim::record(Person(1), ring_with_contact(), 60).frames) {
      if (dark_until_s == 0 && wearer.verdict()) dark_until_s = frame.time_s + 15;
      if (frame.time_s < dark_until_s) frame.pulse[0] = NAN;
      test::push_band(wearer, frame);
    }
    ASSERT_LT(dark_until_s - 15 - token_from_s, 6.5) << "the accept must come before that window";
    EXPECT_THAT(codes_of(wearer), ElementsAre("same_pulse", "matched", "hole_while_enrolling"));
  }
}

/// The first beats made a window, but those that matched are too few for one.
TEST(LateToken, NorIfThatPauseIsOverBeforeTheAccept) {
  Wearer wearer(with_pauses());
  wearer.begin_match(0);
  for (Frame frame : sim::record(Person(1), ring_with_contact(), 21).frames) {
    if (frame.time_s > 12.1 && frame.time_s < 20) frame.pulse[0] = NAN;
    test::push_band(wearer, frame);
  }
  finger_of(1).show_between(wearer, 6.5, 31);
  EXPECT_THAT(codes_of(wearer), ElementsAre("holes"));
}

/// The noise keeps the channel unchosen, and the choice may yet drop what the guess has heard.
TEST(LateToken, AGuessExcusesNoDropout) {
  sim::SensorSpec noisy = sim::ring();
  noisy.noise = 0.6;
  for (const int owner : {1, 3, 5}) {
    Wearer wearer;
    wearer.begin_match(0);
    Samples(sim::record(Person(owner), noisy, 7)).wear_between(wearer, 0, 6.5);
    ring_of(owner, 14).wear_between(wearer, 6.5, 13.5);
    finger_of(owner).show_between(wearer, 6.5, 12.1);
    ring_of(owner + 100, 60).wear_between(wearer, 16.5, 60);
    EXPECT_THAT(codes_of(wearer), ElementsAre("same_pulse", "matched", "hole_while_enrolling"))
        << owner;
  }
}

/// As when a camera takes long to find a face alive.
TEST(LateToken, ItMayComeLateToo) {
  const Samples worn = ring_of(101, 200, {{Person(1), kTokenFromS}});
  Wearer wearer;
  wearer.begin_match(0);
  worn.wear_between(wearer, 0, 39.5);
  finger_of(1).show_between(wearer, kTokenFromS, 31);
  worn.wear_between(wearer, 39.5, 200);
  EXPECT_THAT(codes_of(wearer), ElementsAre("same_pulse", "matched"));
  EXPECT_EQ(wearer.state(), SAMEPULSE_TRUSTED);
}

TEST(LateToken, AWearableThatStartsAsLateEnrolsTheBeatsThatMatched) {
  for (const double nothing : {0.0, std::nan("")}) {
    Samples worn = ring_of(1, 60);
    std::fill_n(worn.values.begin(), worn.at(kTokenFromS), nothing);
    Wearer wearer;
    const double ended_s = match_late(wearer, finger_of(1), worn);
    worn.wear_between(wearer, ended_s, kTokenFromS + 27);
    EXPECT_THAT(codes_of(wearer), ElementsAre("same_pulse", "matched", "enrolled")) << nothing;
  }
}

}  // namespace
}  // namespace samepulse
