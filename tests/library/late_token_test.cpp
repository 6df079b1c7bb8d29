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
      worn.wear_between(*guard, ended_s, ended_s + 10);
      EXPECT_THAT(codes_of(*guard), ElementsAre("same_pulse", "matched")) << owner;
      worn.wear_between(*guard, ended_s + 10, 200);
      EXPECT_THAT(codes_of(*guard), ElementsAre("enrolled")) << owner;
    }
  }
}

TEST(LateToken, EvenAShortHoleJustAfterTheAcceptLocks) {
  for (const double hole_s : {1.0, 5.0}) {
    Wearer wearer;
    const double ended_s = match_late(wearer, finger_of(1), ring_of(1, 40));
    ring_of(2, 90).wear_between(wearer, ended_s + hole_s, 90);
    EXPECT_THAT(codes_of(wearer), ElementsAre("same_pulse", "matched", "hole_while_enrolling"));
  }
}

TEST(LateToken, AnAcceptThatIsLateTooIsARetry) {
  Wearer wearer;
  wearer.begin_match(0);
  ring_of(1, 36).wear_between(wearer, 0, 36);
  finger_of(1).show_between(wearer, kTokenFromS, 31);
  EXPECT_THAT(codes_of(wearer), ElementsAre("holes"));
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
