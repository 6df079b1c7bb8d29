// The authenticator's rules for a radio link.
#include <gtest/gtest.h>

#include "sim/draws.hpp"
#include "sim/simulator.hpp"
#include "support/followed.hpp"

namespace samepulse::test {
namespace {

using session::Reason;
using session::State;

class Link : public testing::Test {
 protected:
  /// Plays the wearer's pulse, with a strength so often, or none for NaN.
  void wear_until(double until_s, const std::function<double()>& strength_dbm = {},
                  double every_s = 0.5) {
    for (; frame_->time_s < until_s; ++frame_) {
      authenticator_.push(*frame_);
      if (!strength_dbm || frame_->time_s < heard_s_ + every_s) continue;
      heard_s_ = frame_->time_s;
      authenticator_.report_link(heard_s_, {.strength_dbm = strength_dbm()});
    }
  }

  void skip_until(double until_s) {
    while (frame_->time_s < until_s) ++frame_;
    authenticator_.advance(until_s);
  }

  void lose(double now_s) { authenticator_.report_link(now_s, {.lost = true}); }

  /// With the scatter of a real radio.
  std::function<double()> about(double dbm) {
    return [this, dbm] { return dbm + 16 * (draws_.uniform() - 0.5); };
  }

  [[nodiscard]] const session::Event& last() const { return guarded_.events.back(); }

  io::Recording band_ = sim::record(sim::Person(1), sim::band(), 400);
  std::vector<Frame>::const_iterator frame_ = band_.frames.begin();
  Guarded guarded_{models::shipped("guard-default"), band_.info.sensor()};
  session::Authenticator& authenticator_ = guarded_.authenticator;
  sim::Draws draws_{1, 0};
  double heard_s_ = -HUGE_VAL;
};

TEST_F(Link, ALostOneMeansDoubtAtOnceAndLocks9SecondsAfterTheLastFrameHoweverOftenItIsTold) {
  authenticator_.log_in(0);
  wear_until(60);
  lose(60.5);
  EXPECT_EQ(last().state, State::doubt);
  EXPECT_EQ(last().reason, Reason::link_lost);
  lose(65);
  authenticator_.report_link(66, {.strength_dbm = -40});
  authenticator_.advance(100);
  EXPECT_EQ(last().state, State::locked);
  EXPECT_EQ(last().reason, Reason::link_lost);
  EXPECT_NEAR(last().time_s, 69, 0.1);
}

TEST_F(Link, OneThatIsLostLeavesAHoleEvenIfNoFrameIsMissing) {
  authenticator_.log_in(0);
  wear_until(60);
  lose(60);
  wear_until(100);
  EXPECT_GT(first_s(guarded_.events, State::trusted, 59), 64) << "from a window after it";
  EXPECT_EQ(last().state, State::trusted);
}

TEST_F(Link, NoDeclaredPauseExcusesThatHole) {
  authenticator_.connect({1, Polarity::up, {.motion = true}, 15});
  for (Frame& frame : band_.frames)
    frame.motion = {static_cast<float>(draws_.uniform()) / 10, 0, 1};
  authenticator_.log_in(0);
  wear_until(60);
  lose(60);
  wear_until(62);
  // Only a break has a deadline this short.
  for (Frame& frame : band_.frames)
    frame.pulse[0] = std::fmod(frame.time_s, 4) < 1 ? NAN : frame.pulse[0];
  wear_until(200);
  EXPECT_EQ(last().reason, Reason::unrecognised_after_hole);
}

TEST_F(Link, AReconnectThatLeavesTimeForAHandOverEndsAnEnrolment) {
  authenticator_.log_in(0);
  wear_until(12);
  lose(12);
  skip_until(17);
  wear_until(100);
  EXPECT_EQ(last().reason, Reason::hole_while_enrolling);
}

TEST_F(Link, ADesktopThatWaitsForItsSensorKeepsWaitingButNoLonger) {
  authenticator_.unlock_desktop(0, 180);
  lose(1);
  skip_until(15);
  wear_until(60);
  EXPECT_EQ(last().reason, Reason::enrolled);
  authenticator_.lock_desktop(60, Reason::screen_locked);
  authenticator_.unlock_desktop(61, 180);
  for (const double now_s : {62, 80, 90, 100}) lose(now_s);
  EXPECT_EQ(last().reason, Reason::not_worn);
  EXPECT_EQ(last().time_s, 91);
}

TEST_F(Link, OneThatStaysWeakLocksAndTheNextLoginMeasuresAnew) {
  authenticator_.log_in(0);
  wear_until(100, about(-55));
  wear_until(200, about(-85));
  EXPECT_EQ(last().reason, Reason::link_weak);
  EXPECT_NEAR(last().time_s, 124, 3);
  authenticator_.log_in(200);
  wear_until(399, about(-85));
  EXPECT_EQ(last().state, State::trusted);
}

TEST_F(Link, ADipOrLeaningBackFromALaptopLocksNothing) {
  authenticator_.log_in(0);
  wear_until(60, about(-35));
  wear_until(200, about(-63));
  for (const double from_s : {200, 240, 280}) {
    wear_until(from_s + 15, about(-90));
    wear_until(from_s + 40, about(-45));
  }
  EXPECT_EQ(first_s(guarded_.events, State::locked), HUGE_VAL);
}

TEST_F(Link, TheLevelDoesNotFollowSomeoneWhoWalksOffSlowly) {
  authenticator_.log_in(0);
  wear_until(399, [this] { return -55 - frame_->time_s / 10; }, 10);
  EXPECT_EQ(last().reason, Reason::link_weak);
  EXPECT_NEAR(last().time_s, 235, 10);
}

TEST_F(Link, OneThatIsWeakAndThenUnheardLocksAndAReconnectEarnsNoMoreTime) {
  authenticator_.log_in(0);
  wear_until(100, about(-55));
  wear_until(108, about(-95));
  lose(108);
  skip_until(110);
  wear_until(200, [] { return 127; });
  EXPECT_EQ(last().reason, Reason::link_weak) << "127 is a controller's word for no strength";
  EXPECT_NEAR(last().time_s, 122, 2);
}

TEST_F(Link, AStrongOneGrantsNothing) {
  wear_until(50, about(-30));
  lose(50);
  wear_until(100, about(-30));
  EXPECT_TRUE(guarded_.events.empty());
}

TEST_F(Link, ALevelThatIsFirstHeardLongAfterThePasswordIsNotTheDesks) {
  authenticator_.log_in(0);
  wear_until(40);
  wear_until(100, about(-97));
  EXPECT_EQ(last().reason, Reason::link_weak);
  EXPECT_NEAR(last().time_s, 60, 3);

  // The best since then stands in for it.
  authenticator_.log_in(100);
  wear_until(115);
  wear_until(200, about(-50));
  EXPECT_EQ(last().state, State::trusted);
  wear_until(250, about(-78));
  EXPECT_EQ(last().reason, Reason::link_weak);
}

TEST_F(Link, SparseStrengthsDoNotStretchTheTimeAtTheDesk) {
  authenticator_.log_in(0);
  wear_until(200, [this] { return frame_->time_s < 10 ? -55 : -80; }, 15);
  EXPECT_EQ(last().reason, Reason::link_weak);
  EXPECT_NEAR(last().time_s, 35, 1);
}

TEST_F(Link, ASensorThatFailsAfterAPasswordEnrolsNobodyAndLeavesTheWhole30Seconds) {
  const std::vector<std::pair<Reason, std::function<void(double)>>> deaths{
      {Reason::link_lost, [this](double now_s) { lose(now_s); }},
      {Reason::no_signal, [](double) {}},
      {Reason::hole_while_enrolling,
       [this](double now_s) { skip_until(now_s + 5), wear_until(now_s + 20); }},
      {Reason::contact_lost,
       [this](double now_s) { authenticator_.lose_sensor(now_s, Reason::contact_lost); }},
      {Reason::unplugged, [this](double now_s) {
         authenticator_.disconnect(now_s, Reason::unplugged);
         authenticator_.connect(band_.info.sensor());
         wear_until(now_s + 23);
       }}};
  double from_s = 0;
  for (const auto& [reason, die] : deaths) {
    guarded_.events.clear();
    authenticator_.unlock_desktop(from_s, 180);
    wear_until(from_s + 6);
    die(from_s + 6);
    skip_until(from_s + 29.9);
    EXPECT_EQ(authenticator_.state(), State::enrolling) << code(reason);
    skip_until(from_s + 40);
    ASSERT_EQ(guarded_.events.size(), 2) << code(reason);
    EXPECT_EQ(last().reason, reason);
    EXPECT_EQ(last().time_s, from_s + 30);
    from_s += 40;
  }
}

TEST_F(Link, ThatTimeHoldsNoOtherLockUpAndEndsWithAShorterLimit) {
  for (const bool is_stopped : {true, false}) {
    const double from_s = frame_->time_s;
    authenticator_.unlock_desktop(from_s, 15);
    wear_until(from_s + 6);
    authenticator_.lose_sensor(from_s + 6, Reason::unplugged);
    if (is_stopped) authenticator_.lock(from_s + 7, Reason::stopped);
    wear_until(from_s + 60);
    EXPECT_EQ(last().reason, is_stopped ? Reason::stopped : Reason::unplugged);
    EXPECT_EQ(last().time_s, from_s + (is_stopped ? 7 : 15));
  }
}

}  // namespace
}  // namespace samepulse::test
