#include "support/allocations.hpp"
#include "support/signals.hpp"
#include "two_devices.hpp"

namespace samepulse::test {
namespace {

auto stayed_trusted() {
  return ElementsAre("opened", "enrolled");
}

void delay_by_a_beat(io::Recording& signal) {
  for (Frame& frame : signal.frames) frame.time_s += 60 / kOwner.rhythm.rate_bpm;
}

TEST_F(TwoDevices, AgreementIsRecognitionAndClearsSuspicionWithNoAllocationOrTry) {
  band_.script = {Finding::nothing, 0.4};
  start();
  const std::size_t allocations = allocation_count();
  pass_until(kLengthS);
  EXPECT_EQ(allocation_count(), allocations);
  EXPECT_THAT(band_.reasons(), stayed_trusted());
  EXPECT_EQ(band_.script->suspicion, 0);
  EXPECT_GT(band_.authenticator->witnesses().second_score, 5);
  EXPECT_GT(band_.authenticator->witnesses().second_s, kLengthS - 13);
  EXPECT_EQ(band_.authenticator->limits().failures(), 0);
}

TEST_F(TwoDevices, APulseThatIsLateClearsNoSuspicion) {
  band_.script = {Finding::nothing, 0.4};
  delay_by_a_beat(band_.signal);
  start();
  pass_until(170);
  EXPECT_EQ(band_.script->suspicion, 0.4);
}

TEST_F(TwoDevices, NorDoesOneThatIsLateOnTheOtherSide) {
  ring_.script = {Finding::nothing, 0.4};
  delay_by_a_beat(ring_.signal);
  start();
  pass_until(170);
  EXPECT_EQ(ring_.script->suspicion, 0.4);
}

TEST_F(TwoDevices, NorDoesALateOneBorrowRecognitionByLookingTheSurer) {
  delay_by_a_beat(ring_.signal);
  band_.script = {Finding::wearer, 0.4};
  ring_.script = {Finding::nothing, 0};
  start();
  pass_until(100);
  EXPECT_NE(ring_.state(), State::trusted);
}

TEST_F(TwoDevices, ARealTemplateLearnsANewPostureThatWouldLockItAlone) {
  sim::Person stooping = kOwner;
  stooping.shape = sim::Person(4).shape;
  wear(band_, kOwner, {{stooping, kSwapS}});
  band_.script.reset();
  Guarded alone(models::shipped("guard-default"), band_.signal.info.sensor());
  alone.authenticator.log_in(0);
  for (const Frame& frame : band_.signal.frames) alone.authenticator.push(frame);
  ASSERT_EQ(alone.authenticator.state(), State::locked);

  start();
  pass_until(kLengthS - 60);
  link_.reset();
  pass_until(kLengthS);
  EXPECT_EQ(band_.state(), State::trusted);
}

TEST_F(TwoDevices, BatchesThatComeOutOfStepAreStillCompared) {
  ring_.batch_s = kLongestBatchS;
  band_.batch_s = 7;
  band_.script->finding = Finding::nothing;
  start();
  pass_until(kLengthS - 10);
  EXPECT_THAT(band_.reasons(), stayed_trusted());
}

TEST_F(TwoDevices, ASideThatPausesIsComparedWhileItsLightIsOn) {
  sim::SensorSpec band = sim::band();
  band.others = {.motion = true, .conductance = true};
  band.pauses = {.first_s = 30, .length_s = 15, .between_s = 15};
  band_.signal = sim::record(kOwner, band, kLengthS, {{kStranger, 150}});
  start();
  pass_until(150);
  EXPECT_THAT(ring_.reasons(), stayed_trusted());
  pass_until(kLengthS);
  EXPECT_TRUE(band_.is(State::locked, Reason::second_differs));
}

TEST_F(TwoDevices, TwoThatNeitherShapeKnowsDoNotKeepEachOtherTrusted) {
  start();
  pass_until(kSwapS);
  ring_.script = {Finding::nothing, 0.1};
  band_.script = {Finding::nothing, 0.45};
  pass_until(kSwapS + 32);
  EXPECT_EQ(ring_.state(), State::doubt);
  EXPECT_EQ(band_.state(), State::doubt);
  EXPECT_EQ(ring_.script->suspicion, 0.1);
  EXPECT_EQ(band_.script->suspicion, 0.1);
  pass_until(kSwapS + 182);
  EXPECT_EQ(ring_.state(), State::locked);
  EXPECT_EQ(band_.state(), State::locked);
}

TEST_F(TwoDevices, TwoThatGatherSuspicionInTurnDoNotClearEachOther) {
  start();
  pass_until(kSwapS);
  for (int turn = 0; turn < 8; ++turn) {
    (turn % 2 == 0 ? ring_ : band_).script->suspicion += 0.25;
    pass_until(now_s_ + 12);
  }
  EXPECT_GT(ring_.script->suspicion, guard::kDoubtSuspicion);
  EXPECT_GT(band_.script->suspicion, guard::kDoubtSuspicion);
}

TEST_F(TwoDevices, ADisputeBeforeAnyAgreementCanBeSettled) {
  const io::Recording back = band_.signal;
  wear(band_, kStranger);
  start_a_dispute();
  band_.signal = back;
  pass_until(kLengthS);
  EXPECT_EQ(ring_.state(), State::trusted);
}

TEST_F(TwoDevices, OneFileOnBothSidesChangesNothing) {
  steal(ring_);
  band_.signal = ring_.signal;
  ring_.script = band_.script = std::nullopt;
  Guarded alone(models::shipped("guard-default"), ring_.signal.info.sensor());
  alone.authenticator.log_in(0);
  for (const Frame& frame : ring_.signal.frames) alone.authenticator.push(frame);
  start();
  pass_until(kLengthS);
  ASSERT_EQ(alone.authenticator.state(), State::locked);
  EXPECT_EQ(ring_.state(), State::locked);
  EXPECT_NEAR(ring_.events.back().time_s, alone.events.back().time_s, 0.5);
}

TEST_F(TwoDevices, AfterAHoleASideBorrowsButDoesNotLend) {
  for (Device* device : {&ring_, &band_}) device->lose(kSwapS, kSwapS + 6);
  start();
  pass_until(kSwapS + 1);
  ring_.script = {Finding::nothing, 0};
  band_.script = {Finding::nothing, 0.4};
  pass_until(kSwapS + 25);
  EXPECT_GT(band_.authenticator->witnesses().second_s, kSwapS + 12);
  EXPECT_EQ(band_.state(), State::doubt);
  EXPECT_EQ(band_.script->suspicion, 0.4);
  ring_.script->finding = Finding::wearer;
  pass_until(kSwapS + 36, [&] { return band_.state() != State::doubt; });
  EXPECT_TRUE(band_.is(State::trusted, Reason::second_agrees));
}

TEST_F(TwoDevices, SignalFromBeforeAHoleLendsNothingToWhoeverComesAfterIt) {
  start();
  pass_until(kSwapS);
  // The round ends 3 s after the hole, and holds 7 s of the owner from before it.
  const double hole_s = band_.authenticator->witnesses().second_s + 19;
  wear(band_, kOwner, {{kStranger, hole_s, 2}});
  pass_until(hole_s);
  band_.script->finding = Finding::nothing;
  pass_until(kLengthS);
  ASSERT_THAT(band_.reasons(), ElementsAre("opened", "enrolled", "hole", testing::_));
  EXPECT_EQ(band_.state(), State::locked);
  EXPECT_THAT(ring_.reasons(), stayed_trusted()) << "the hole tells which one to lock";
}

TEST_F(TwoDevices, APasswordsSessionDoesNotLiftOneThatAMatchOpened) {
  start();
  open_by_match(band_);
  pass_until(kSwapS);
  band_.script = {Finding::nothing, 0.4};
  pass_until(kSwapS + 40);
  EXPECT_EQ(band_.state(), State::doubt);
  EXPECT_EQ(band_.script->suspicion, 0.4);
  open_by_match(ring_);
  pass_until(now_s_ + 45);
  EXPECT_TRUE(band_.is(State::trusted, Reason::second_agrees));
}

TEST_F(TwoDevices, IfNoOtherWitnessCanTellThenBothLock) {
  steal(band_);
  start_a_dispute();
  expect_lock_by_the_deadline(ring_);
  expect_lock_by_the_deadline(band_);
}

TEST_F(TwoDevices, TheShapeTellsWhichOneLocks) {
  steal(band_);
  start_a_dispute();
  band_.script->suspicion = 0.4;
  pass_until(now_s_ + 16);
  EXPECT_TRUE(band_.is(State::locked, Reason::second_differs));
  pass_until(kLengthS);
  EXPECT_TRUE(ring_.is(State::trusted, Reason::recognised));
}

TEST_F(TwoDevices, ASideThatDoesNotKnowItsOwnWearerIsNotSpared) {
  steal(band_);
  start_a_dispute();
  ring_.script->finding = Finding::nothing;
  pass_until(now_s_ + 1);
  band_.script->suspicion = 0.4;
  expect_lock_by_the_deadline(ring_);
}

TEST_F(TwoDevices, ALockForAnotherWearerSettlesTheDispute) {
  steal(band_);
  start_a_dispute();
  band_.script->finding = Finding::stranger;
  pass_until(now_s_ + 5);
  EXPECT_TRUE(ring_.is(State::trusted, Reason::recognised));
}

TEST_F(TwoDevices, AgreementSettlesADispute) {
  const io::Recording back = band_.signal;
  steal(band_);
  start_a_dispute();
  band_.signal = back;
  pass_until(kLengthS);
  EXPECT_EQ(ring_.state(), State::trusted);
  EXPECT_EQ(band_.state(), State::trusted);
}

/// What a thief who has the band may do to the owner's ring.
class AThiefInADispute : public TwoDevices, public testing::WithParamInterface<std::string> {};

TEST_P(AThiefInADispute, GainsNothing) {
  steal(band_);
  start_a_dispute();
  if (GetParam() == "disconnects") ring_.authenticator->disconnect(now_s_, Reason::disconnected);
  if (GetParam() == "destroys") ring_.authenticator.reset();
  if (GetParam() == "unlinks") link_.reset();
  if (GetParam() == "silences") ring_.lose(now_s_ + 0.1, kLengthS);
  if (GetParam() == "drowns") {
    ring_.signal = noise(0, kLengthS);
    ring_.next = static_cast<std::size_t>(now_s_ * 64);
    ring_.script->finding = Finding::nothing;
  }
  if (GetParam().starts_with("takes")) wear(ring_, kOwner, {{kStranger, now_s_ + 0.1, 2}});
  if (GetParam() == "takesAndIsCaught") {
    pass_until(now_s_ + 5);
    ring_.script->finding = Finding::stranger;
  }
  expect_lock_by_the_deadline(band_);
}

INSTANTIATE_TEST_SUITE_P(Who, AThiefInADispute,
                         testing::Values("disconnects", "destroys", "unlinks", "silences", "drowns",
                                         "takes", "takesAndIsCaught"),
                         [](const auto& each) { return each.param; });

TEST_F(TwoDevices, ASideThatSeesLittleClearsNoSuspicion) {
  start();
  pass_until(50);
  band_.script->finding = Finding::nothing;
  pass_until(63);
  ring_.script->suspicion = 0.45;
  pass_until(100);
  EXPECT_EQ(ring_.script->suspicion, 0.45) << "it hasn't known its wearer of late";

  band_.script->quality = 0.2F;
  pass_until(115);
  band_.script->finding = Finding::wearer;
  pass_until(160);
  EXPECT_EQ(ring_.script->suspicion, 0.45) << "its pulse is far poorer";

  band_.script->quality = 0.6F;
  pass_until(220);
  EXPECT_LT(ring_.script->suspicion, 0.1);
}

TEST_F(TwoDevices, ASuspicionThatAgreementCannotClearIsNotTrustedBetweenItsWindows) {
  start();
  pass_until(50);
  ring_.script = {Finding::wearer, 0.4};
  band_.script = {Finding::suspect, 0.7};
  pass_until(150);
  EXPECT_THAT(band_.reasons(), ElementsAre("opened", "enrolled", "suspected"));

  ring_.script->suspicion = 0;
  ASSERT_TRUE(pass_until(180, [&] { return band_.state() == State::trusted; }));
  EXPECT_LT(band_.script->suspicion, 0.1);
}

TEST_F(TwoDevices, FullAgreementClearsASuspectedSideAfterADropout) {
  band_.lose(61, 62.5);
  start();
  pass_until(61);
  band_.script = {Finding::nothing, 0.7};
  pass_until(88);
  EXPECT_TRUE(band_.is(State::trusted, Reason::second_agrees));
  EXPECT_LT(band_.script->suspicion, 0.1);
}

TEST_F(TwoDevices, ANewLinkKnowsOfABreakThatIsStillOpen) {
  steal(band_);
  band_.lose(kSwapS, kSwapS + 5);
  start();
  pass_until(kSwapS);
  band_.script->finding = Finding::nothing;
  link_.reset();
  pass_until(kSwapS + 6);
  link_.emplace(*matcher_, *ring_.authenticator, *band_.authenticator);
  ASSERT_TRUE(pass_until(kSwapS + 60, [&] { return band_.state() == State::locked; }));
  EXPECT_TRUE(band_.is(State::locked, Reason::second_differs)) << "the break points to this side";
  EXPECT_THAT(ring_.reasons(), stayed_trusted());
}

TEST_F(TwoDevices, NoiseOnOneSideIsNoDispute) {
  const io::Recording noise = test::noise(2, kLengthS);
  for (auto i = static_cast<std::size_t>(kSwapS * 64); i < noise.frames.size(); ++i)
    band_.signal.frames.at(i).pulse = noise.frames[i].pulse;
  band_.script.reset();
  start();
  pass_until(kLengthS);
  EXPECT_THAT(ring_.reasons(), stayed_trusted());
}

TEST_F(TwoDevices, ASteadyHeartDoesNotDifferFromItself) {
  sim::Person steady = kOwner;
  steady.rhythm = {.rate_bpm = 60, .breath_swing = 0.002, .jitter = 0.001};
  wear(ring_, steady);
  wear(band_, steady);
  start();
  pass_until(kLengthS);
  EXPECT_THAT(ring_.reasons(), stayed_trusted());
  EXPECT_FALSE(std::isnan(ring_.authenticator->witnesses().second_score));
}

TEST_F(TwoDevices, ItTakesTwoSensors) {
  EXPECT_THROW(SecondPulse(*matcher_, *ring_.authenticator, *band_.authenticator),
               std::invalid_argument);
  start();
  EXPECT_THROW(SecondPulse(*matcher_, *ring_.authenticator, *ring_.authenticator),
               std::invalid_argument);
  band_.authenticator->connect({});
  EXPECT_FALSE(link_->is_linked());
}

}  // namespace
}  // namespace samepulse::test
