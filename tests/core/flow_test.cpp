#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/match/methods.hpp"
#include "core/session/attempt_limits.hpp"
#include "core/session/chain.hpp"
#include "core/session/wearer.hpp"
#include "core/signal/clock_fit.hpp"
#include "io/models/shipped.hpp"
#include "sim/draws.hpp"
#include "sim/simulator.hpp"
#include "support/allocations.hpp"

namespace samepulse {
namespace {

using match::Decision;
using session::Reason;
using session::State;
using sim::Person;
using testing::ElementsAre;

/// A ring, and a token that is always on the owner.
class Flow {
 public:
  explicit Flow(io::Recording ring) : ring_(std::move(ring)) { states.reserve(100); }

  void begin_match() { wearer.begin_match(attempt_, now_s_); }

  /// The token's frames come `token_delay_s` late.
  void play_until(double end_s, double token_delay_s = 0) {
    for (; now_s_ < end_s; now_s_ += 0.125) {
      for (; token_.frames[token_at_].time_s + token_delay_s < now_s_; ++token_at_) {
        Frame frame = token_.frames[token_at_];
        frame.delay_s = token_delay_s;
        wearer.push_token(frame);
      }
      while (ring_.frames[ring_at_].time_s < now_s_) wearer.push(ring_.frames[ring_at_++]);
      wearer.advance(now_s_);
    }
  }

  std::vector<State> states;
  session::Event last{};
  session::Wearer wearer{Sensor{}, models::shipped("guard-default"),
                         [this](const session::Event& event) {
                           states.push_back(event.state);
                           last = event;
                         }};

 private:
  io::Recording ring_;
  io::Recording token_ = sim::record(Person(1), sim::finger(), 400);
  std::unique_ptr<match::Matcher> matcher_ = match::make_matcher(models::shipped("match-default"));
  match::Attempt attempt_{*matcher_, token_.info.sensor(), ring_.info.sensor()};
  std::size_t ring_at_ = 0;
  std::size_t token_at_ = 0;
  double now_s_ = 0;
};

io::Recording ring_of(int person, const std::optional<sim::HandOver>& hand_over = {}) {
  return sim::record(Person(person), sim::ring(), 400, hand_over);
}

TEST(Wearer, EnrolsFromTheBeatsThatMatchedAndAllocatesNothing) {
  Flow by_login(ring_of(1));
  by_login.wearer.log_in(0);
  by_login.play_until(60);

  Flow by_match(ring_of(1));
  const auto allocations = test::allocation_count();
  by_match.begin_match();
  by_match.play_until(60);
  EXPECT_EQ(test::allocation_count(), allocations);
  EXPECT_EQ(by_match.wearer.take_result()->decision(), Decision::accept);
  EXPECT_THAT(by_match.states, ElementsAre(State::enrolling, State::trusted));
  // The seconds that the match took weren't lost to the enrolment.
  EXPECT_EQ(by_match.last.time_s, by_login.last.time_s);
}

TEST(Wearer, AStrangerIsNeverOpenedThoughTheirBeatsEnrol) {
  Flow flow(ring_of(2));
  flow.begin_match();
  flow.play_until(90);
  EXPECT_EQ(flow.wearer.take_result()->decision(), Decision::reject);
  EXPECT_THAT(flow.states, testing::IsEmpty());
}

TEST(Wearer, ABriefUnlikePulseLocksThoughItIsNoReject) {
  int retries = 0;
  for (int ahead_s = 1; ahead_s < 20; ++ahead_s) {
    io::Recording replay = sim::record(Person(1), sim::ring(), 30);
    for (Frame& frame : replay.frames) frame.time_s -= ahead_s;
    std::erase_if(replay.frames, [](const Frame& frame) { return frame.time_s < 0; });
    Flow flow(replay);
    flow.wearer.log_in(0);
    flow.begin_match();
    flow.play_until(6.5);
    flow.wearer.end_token();
    flow.play_until(8);
    const auto result = flow.wearer.take_result();
    ASSERT_TRUE(result);
    if (result->reason != match::Reason::briefly_unlike) continue;
    ++retries;
    EXPECT_EQ(flow.last.reason, Reason::not_matched);
  }
  EXPECT_GT(retries, 0);
}

TEST(Wearer, AHandOverAfterTheMatchedBeatsSpoilsALateAccept) {
  Flow flow(ring_of(1, sim::HandOver{Person(2), 12, 1}));
  flow.begin_match();
  flow.play_until(60, 15);
  EXPECT_EQ(flow.wearer.take_result()->reason, match::Reason::holes);
  EXPECT_THAT(flow.states, testing::IsEmpty());
}

io::Recording poor_from(double from_s, double to_s, io::Recording ring) {
  sim::Draws random(1, 0);
  const double level = ring.frames.front().pulse[0];
  const auto [low, high] =
      std::ranges::minmax(ring.frames, {}, [](const Frame& frame) { return frame.pulse[0]; });
  double walk = 0;
  for (Frame& frame : ring.frames) {
    walk = 0.95 * walk + 0.2 * random.normal();
    if (frame.time_s > from_s && frame.time_s < to_s)
      frame.pulse[0] = level + walk * (high.pulse[0] - low.pulse[0]);
  }
  return ring;
}

TEST(Wearer, AMatchInDoubtRestoresTrustAndTheGuardGoesOn) {
  // The template is another's, so only the match can end the doubt.
  io::Recording ring = poor_from(60, 100, ring_of(3, sim::HandOver{Person(1), 80}));
  const io::Recording stranger = ring_of(2);
  for (std::size_t i = 0; i < ring.frames.size(); ++i) {
    if (ring.frames[i].time_s > 200) ring.frames[i] = stranger.frames[i];
  }
  Flow flow(ring);
  flow.wearer.log_in(0);
  flow.play_until(101);
  ASSERT_EQ(flow.wearer.state(), State::doubt);
  flow.states.clear();
  flow.begin_match();
  flow.play_until(200);
  EXPECT_THAT(flow.states, ElementsAre(State::trusted));
  EXPECT_EQ(flow.last.reason, Reason::matched);
  flow.play_until(390);
  EXPECT_EQ(flow.wearer.state(), State::locked);
}

TEST(Wearer, ARejectLocksAndLostContactEndsAMatch) {
  Flow flow(ring_of(2));
  flow.wearer.log_in(0);
  flow.play_until(60);
  flow.begin_match();
  flow.play_until(95);
  EXPECT_EQ(flow.last.reason, Reason::not_matched);

  Flow owner(ring_of(1));
  owner.begin_match();
  owner.play_until(3);
  owner.wearer.lock(3, Reason::contact_lost);
  owner.play_until(40);
  EXPECT_EQ(owner.wearer.take_result()->decision(), Decision::retry);
  EXPECT_THAT(owner.states, testing::IsEmpty());
}

TEST(Session, AHoleLocksTrustThatHasNoTemplateYet) {
  session::Session session({}, [](const session::Event&) {});
  session.open(0);
  session.matched(1);
  ASSERT_EQ(session.state(), State::trusted);
  session.hole(1, 1.5);
  EXPECT_EQ(session.state(), State::locked);
  session.matched(1.6);
  EXPECT_EQ(session.state(), State::locked);
}

TEST(AttemptLimits, FiveFailuresBringGrowingWaitsAndFiftyDisable) {
  session::AttemptLimits limits;
  for (int i = 0; i < 4; ++i) limits.count_failure(0);
  EXPECT_TRUE(limits.allows(0));
  limits.count_failure(100);
  EXPECT_FALSE(limits.allows(129));
  EXPECT_TRUE(limits.allows(130));
  EXPECT_EQ(session::AttemptLimits(10, 0).wait_s(0), 60);
  EXPECT_TRUE(session::AttemptLimits(49, 0).allows(3600));
  EXPECT_FALSE(session::AttemptLimits(50, 0).allows(1e9));
}

TEST(Chain, IsBoundedHasNoLoopsAndFallsWithItsRoot) {
  session::Chain chain(8, 1000);
  chain.add_root(1, 0);
  EXPECT_FALSE(chain.add_vouched(9, 2));
  EXPECT_TRUE(chain.add_vouched(1, 2));
  EXPECT_FALSE(chain.add_vouched(2, 1));
  EXPECT_FALSE(chain.add_vouched(2, 2));
  EXPECT_TRUE(chain.add_vouched(2, 3));
  EXPECT_FALSE(chain.add_vouched(3, 4));
  chain.add_root(5, 500);
  EXPECT_FALSE(chain.add_vouched(5, 1)) << "3 would hang three below";
  EXPECT_FALSE(chain.next_fall(999));

  chain.remove(1);
  EXPECT_FALSE(chain.may_vouch(2));
  std::vector<session::Chain::Id> fallen;
  while (const auto fall = chain.next_fall(0)) {
    fallen.push_back(fall->id);
    chain.remove(fall->id);
  }
  EXPECT_THAT(fallen, ElementsAre(2, 3));
}

TEST(Chain, ALinkExpiresWithTheSessionThatVouchedEvenIfTheRootIsRenewed) {
  session::Chain chain(8, 1000);
  chain.add_root(1, 0);
  chain.add_vouched(1, 2);
  chain.add_root(1, 900);
  EXPECT_EQ(chain.next_fall(1000)->id, 2);
}

double device_clock(double host_s) {
  return 3 + host_s * 1.002;
}

TEST(ClockFit, FindsOffsetAndDriftThroughJitter) {
  for (int seed = 0; seed < 20; ++seed) {
    sim::Draws random(seed, 0);
    const auto delay = [&] { return 0.02 + 0.18 * random.uniform(); };
    signal::ClockFit two_way;
    signal::ClockFit one_way;
    for (int i = 0; i < 300; ++i) {
      const double now_s = 1000 + 0.2 * i;
      two_way.round_trip(now_s - delay(), device_clock(now_s), now_s + delay());
      one_way.arrived(device_clock(now_s), now_s + delay());
    }
    EXPECT_NEAR(two_way.line()->to_host(device_clock(1090)), 1090, 0.025);
    EXPECT_NEAR(two_way.line()->drift, -0.002, 0.0004);
    EXPECT_NEAR(two_way.uncertainty_s(), 0.02, 0.006);
    EXPECT_NEAR(one_way.line()->to_host(device_clock(1090)), 1090.02, 0.025);
    EXPECT_LT(one_way.uncertainty_s(), 0.05);
  }
}

TEST(ClockFit, AClockThatStepsIsWhollyUncertain) {
  signal::ClockFit fit;
  for (int i = 0; i < 20; ++i) fit.round_trip(i, i + (i < 10 ? 0.005 : 0.5), i + 0.01);
  EXPECT_EQ(fit.uncertainty_s(), HUGE_VAL);
}

}  // namespace
}  // namespace samepulse
