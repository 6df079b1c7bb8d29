// A shape that finds another wearer, beside a second pulse that may know better.
#include "sim/draws.hpp"
#include "two_devices.hpp"

namespace samepulse::test {
namespace {

constexpr double kWaitS = session::Deadlines{}.lock_disputed;

class Appeal : public TwoDevices {
 protected:
  void SetUp() override {
    start();
    pass_until(kSwapS);
  }

  /// The band's shape finds a stranger in one window, and from then on would recognise them.
  void accuse() {
    const std::size_t before = band_.events.size();
    band_.script = {Finding::stranger, 1};
    ASSERT_TRUE(pass_until(now_s_ + 3, [&] { return band_.events.size() > before; }));
    accused_s_ = band_.events.back().time_s;
    band_.script->finding = Finding::wearer;
  }

  void expect_lock_at_once() {
    accuse();
    EXPECT_TRUE(band_.is(State::locked, Reason::stranger));
  }

  /// In a smooth swell about its own level. Hiss or a step would be a take-off.
  static void drown(Device& device) {
    std::vector<Frame>& frames = device.signal.frames;
    const auto [low, high] = std::ranges::minmax(std::span(frames).first(200), {},
                                                 [](const Frame& each) { return each.pulse[0]; });
    signal::BandPass sway({0.1, 1}, 2, device.signal.info.rate_hz);
    sim::Draws draws(1, 0);
    for (Frame& frame : std::span(frames).subspan(device.next))
      frame.pulse[0] = std::lerp(low.pulse[0], high.pulse[0], 4 * sway.step(draws.normal()));
  }

  double accused_s_ = 0;
};

TEST_F(Appeal, AgreementWithASideThatIsSureUpholdsIt) {
  accuse();
  EXPECT_TRUE(band_.is(State::doubt, Reason::suspected));
  pass_until(kLengthS);
  EXPECT_THAT(band_.reasons(), ElementsAre("opened", "enrolled", "suspected", "recognised"));
}

class AnAppealWhereThePartner : public Appeal, public testing::WithParamInterface<std::string> {};

TEST_P(AnAppealWhereThePartner, GivesNoTrustAndLocksOnTime) {
  if (GetParam() == "isNoisy") drown(ring_);
  if (GetParam() == "isABeatLate") {
    for (std::size_t i = ring_.next; i < ring_.signal.frames.size(); ++i)
      ring_.signal.frames[i].time_s += 60 / kOwner.rhythm.rate_bpm;
  }
  if (GetParam() == "isUnsure") ring_.script->suspicion = 0.4;
  // So that no round holds signal from before that.
  pass_until(now_s_ + 13);
  accuse();
  if (GetParam() == "fallsSilent") ring_.lose(now_s_ + 0.1, kLengthS);
  if (GetParam() == "isUnlinked") link_.reset();
  if (GetParam() == "isSuspectedToo") ring_.script->finding = Finding::suspect;
  band_.script->suspicion = 0;
  pass_until(kLengthS);
  EXPECT_THAT(band_.reasons(), ElementsAre("opened", "enrolled", "suspected", "stranger"));
  EXPECT_NEAR(band_.events.back().time_s, accused_s_ + kWaitS, 0.01);
}

INSTANTIATE_TEST_SUITE_P(Each, AnAppealWhereThePartner,
                         testing::Values("isNoisy", "isABeatLate", "isUnsure", "fallsSilent",
                                         "isUnlinked", "isSuspectedToo"),
                         [](const auto& each) { return each.param; });

TEST_F(Appeal, FurtherFindingsDoNotPutItsDeadlineOff) {
  drown(ring_);
  pass_until(now_s_ + 13);
  accuse();
  band_.script->finding = Finding::stranger;
  pass_until(accused_s_ + kWaitS - 1);
  ASSERT_EQ(band_.state(), State::doubt);
  pass_until(accused_s_ + kWaitS + 0.2);
  EXPECT_TRUE(band_.is(State::locked, Reason::stranger));
}

TEST_F(Appeal, PulsesThatDifferEndItEarlyAndSpareTheOwner) {
  steal(band_);
  pass_until(now_s_ + 8);
  accuse();
  ASSERT_EQ(band_.state(), State::doubt);
  pass_until(accused_s_ + kWaitS - 10);
  EXPECT_EQ(band_.state(), State::locked);
  EXPECT_EQ(ring_.state(), State::trusted);
}

TEST_F(Appeal, ABreakEndsItAtOnce) {
  accuse();
  band_.lose(now_s_ + 0.1, now_s_ + 1.1);
  pass_until(now_s_ + 2);
  EXPECT_TRUE(band_.is(State::locked, Reason::stranger));
}

TEST_F(Appeal, ThereIsNoneAfterABreakUntilThePulsesAgreeAgain) {
  band_.lose(now_s_ + 0.1, now_s_ + 1.1);
  drown(ring_);
  pass_until(now_s_ + 5);
  ASSERT_EQ(band_.state(), State::trusted);
  expect_lock_at_once();
}

TEST_F(Appeal, NorLongAfterTheyLastAgreed) {
  drown(ring_);
  pass_until(now_s_ + 105);
  expect_lock_at_once();
}

TEST_F(Appeal, NorToASideThatIsSuspected) {
  ring_.script->finding = Finding::suspect;
  pass_until(now_s_ + 3);
  expect_lock_at_once();
}

TEST_F(Appeal, NorOnceTheLinkHasGone) {
  link_.reset();
  pass_until(now_s_ + 1);
  expect_lock_at_once();
}

TEST_F(Appeal, NorForAVoucherWhoseLockOthersMustFollow) {
  chain_.allow_vouching(true, now_s_);
  open_by_match(band_);
  pass_until(now_s_ + 15);
  open_by_match(ring_, {.id = 1, .voucher = &*band_.authenticator});
  pass_until(now_s_ + 45);
  ASSERT_GT(band_.authenticator->witnesses().second_score, 5);
  expect_lock_at_once();
  EXPECT_TRUE(ring_.is(State::locked, Reason::voucher_locked));
}

TEST_F(Appeal, OneThatBeganAfterTheMatchedBeatsSpoilsALateAccept) {
  band_.script->finding = Finding::suspect;
  drown(ring_);
  pass_until(now_s_ + 13);
  const io::Recording finger = sim::record(kOwner, sim::finger(), now_s_ + match::kAttemptS);
  match::Attempt attempt(*matcher_, finger.info.sensor(), band_.signal.info.sensor());
  ASSERT_TRUE(band_.authenticator->begin_match(attempt, now_s_));
  // The session that the match would open has only just enrolled, and finds nothing.
  pass_until(now_s_ + 8.5);
  band_.script->finding = Finding::stranger;
  pass_until(now_s_ + 2);
  ASSERT_EQ(band_.state(), State::doubt);
  band_.script->finding = Finding::nothing;
  for (const Frame& frame : finger.frames) band_.authenticator->push_token(frame);
  pass_until(now_s_ + 31, [&] { return !band_.authenticator->is_matching(); });
  EXPECT_EQ(band_.authenticator->result()->reason, match::Reason::holes);
}

}  // namespace
}  // namespace samepulse::test
