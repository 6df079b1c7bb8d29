#include "core/session/second_pulse.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/match/methods.hpp"
#include "io/manifest.hpp"
#include "io/models/shipped.hpp"
#include "io/open_recording.hpp"
#include "sim/simulator.hpp"
#include "support/allocations.hpp"
#include "support/files.hpp"
#include "support/guarded.hpp"
#include "support/signals.hpp"

namespace samepulse {
namespace {

using guard::Finding;
using session::Authenticator;
using session::Event;
using session::Reason;
using session::SecondPulse;
using session::State;
using testing::ElementsAre;

constexpr double kSwapS = 60;
constexpr double kLengthS = 300;
const sim::Person kOwner(1);
const sim::Person kStranger(2);

auto stayed_trusted() {
  return ElementsAre("opened", "enrolled");
}

/// What a shape witness says, which a test may change at any time.
struct Script {
  Finding finding = Finding::wearer;
  double suspicion = 0;
  double score = 0;
};

class ScriptedRecogniser final : public guard::Recogniser {
 public:
  explicit ScriptedRecogniser(Script& script) : script_(script) {}

  signal::PulseCheck& check() override { return check_; }
  [[nodiscard]] double pulse_size() const override { return 0; }
  [[nodiscard]] double suspicion() const override { return script_.suspicion; }
  [[nodiscard]] guard::Reading reading() const override { return {.score = script_.score}; }
  Finding push(double /*value*/) override {
    ++samples_;
    if (samples_ < kEnrolledSamples || samples_ % kWindowSamples != 0) return Finding::nothing;
    return samples_ == kEnrolledSamples ? Finding::enrolled : script_.finding;
  }
  void interrupt(guard::Break /*cause*/) override {}
  void confirm(double most) override { script_.suspicion = std::min(script_.suspicion, most); }
  void forget() override { samples_ = 0; }

 private:
  static constexpr int kWindowSamples = 64;
  static constexpr int kEnrolledSamples = 5 * kWindowSamples;

  Script& script_;
  signal::PulseCheck check_{32, 8};
  int samples_ = 0;
};

/// An authenticator with its recording, which comes as a stream or in batches.
struct Device {
  Device() {
    events.reserve(100);
    authenticator.emplace(
        Authenticator::Setup{.make_recogniser = [this] { return make_recogniser(); },
                             .on_event = [this](const Event& event) { events.push_back(event); },
                             .matches = true});
  }

  std::unique_ptr<guard::Recogniser> make_recogniser() {
    if (script) return std::make_unique<ScriptedRecogniser>(*script);
    return guard::make_recogniser(models::shipped("guard-default"));
  }

  void feed(double now_s) {
    if (!authenticator) return;
    authenticator->advance(now_s);
    if (now_s < fed_s + batch_s) return;
    fed_s = now_s;
    for (; next < signal.frames.size() && signal.frames[next].time_s <= now_s; ++next)
      authenticator->push(signal.frames[next]);
  }

  void lose(double from_s, double to_s) {
    std::erase_if(signal.frames, [&](const Frame& frame) {
      return frame.time_s >= from_s && frame.time_s < to_s;
    });
  }

  [[nodiscard]] State state() const { return events.back().state; }
  [[nodiscard]] std::vector<std::string_view> reasons() const {
    std::vector<std::string_view> all;
    all.reserve(events.size());
    for (const Event& event : events) all.push_back(code(event.reason));
    return all;
  }
  [[nodiscard]] bool is(State expected, Reason reason) const {
    return state() == expected && events.back().reason == reason;
  }

  /// Without one, the shipped model.
  std::optional<Script> script = Script{};
  io::Recording signal;
  double batch_s = 0;
  double fed_s = 0;
  std::size_t next = 0;
  std::vector<Event> events;
  std::optional<Authenticator> authenticator;
};

/// A simulated ring and band on one person.
class TwoDevices : public testing::Test {
 protected:
  TwoDevices() {
    wear(ring_, kOwner);
    wear(band_, kOwner);
  }

  void wear(Device& device, const sim::Person& person,
            const std::optional<sim::HandOver>& hand_over = {}) const {
    device.signal =
        sim::record(person, &device == &ring_ ? sim::ring() : sim::band(), kLengthS, hand_over);
  }
  void steal(Device& device) const { wear(device, kOwner, {{kStranger, kSwapS}}); }

  void start() {
    for (Device* device : {&ring_, &band_}) {
      device->authenticator->connect(device->signal.info.sensor());
      device->authenticator->log_in(now_s_);
    }
    link_.emplace(*matcher_, *ring_.authenticator, *band_.authenticator);
  }

  bool pass_until(double end_s, const std::function<bool()>& done = nullptr) {
    while (now_s_ < end_s) {
      if (done && done()) return true;
      now_s_ += 0.125;
      ring_.feed(now_s_);
      band_.feed(now_s_);
    }
    return false;
  }

  /// The band goes to a stranger, and neither shape notices.
  void start_a_dispute() {
    start();
    ASSERT_TRUE(pass_until(kSwapS + 40, [&] { return ring_.state() == State::doubt; }));
    ASSERT_TRUE(ring_.is(State::doubt, Reason::second_differs));
    ASSERT_TRUE(band_.is(State::doubt, Reason::second_differs));
  }

  void expect_lock_by_the_deadline(const Device& device) {
    pass_until(now_s_ + session::Deadlines{}.lock_disputed + 1);
    EXPECT_THAT(device.reasons(),
                ElementsAre("opened", "enrolled", "second_differs", "second_differs"));
    EXPECT_EQ(device.state(), State::locked);
  }

  /// With the owner's finger as the token.
  void open_by_match(Device& device) {
    const io::Recording finger = sim::record(kOwner, sim::finger(), now_s_ + match::kAttemptS);
    match::Attempt attempt(*matcher_, finger.info.sensor(), device.signal.info.sensor());
    ASSERT_TRUE(device.authenticator->begin_match(attempt, now_s_));
    for (const Frame& frame : finger.frames) device.authenticator->push_token(frame);
    pass_until(now_s_ + 31, [&] { return !device.authenticator->is_matching(); });
    ASSERT_EQ(device.events.back().opened_by, session::Opening::match);
  }

  std::unique_ptr<match::Matcher> matcher_ = match::make_matcher(models::shipped("match-default"));
  Device ring_;
  Device band_;
  std::optional<SecondPulse> link_;
  double now_s_ = 0;
};

TEST_F(TwoDevices, AgreementIsRecognitionAndClearsSuspicionWithNoAllocationOrTry) {
  band_.script = {Finding::nothing, 0.4};
  start();
  const std::size_t allocations = test::allocation_count();
  pass_until(kLengthS);
  EXPECT_EQ(test::allocation_count(), allocations);
  EXPECT_THAT(band_.reasons(), stayed_trusted());
  EXPECT_EQ(band_.script->suspicion, 0);
  EXPECT_GT(band_.authenticator->witnesses().second_score, 5);
  EXPECT_GT(band_.authenticator->witnesses().second_s, kLengthS - 13);
  EXPECT_EQ(band_.authenticator->limits().failures(), 0);
}

TEST_F(TwoDevices, ARealTemplateLearnsANewPostureThatWouldLockItAlone) {
  sim::Person stooping = kOwner;
  stooping.shape = kStranger.shape;
  wear(band_, kOwner, {{stooping, kSwapS}});
  band_.script.reset();
  test::Guarded alone(models::shipped("guard-default"), band_.signal.info.sensor());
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
  test::Guarded alone(models::shipped("guard-default"), ring_.signal.info.sensor());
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
    ring_.signal = test::noise(0, kLengthS);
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

/// Real wrists. The ring stands for a driver's left band.
class Drivers : public TwoDevices {
 protected:
  static constexpr auto kManifest = "data/drivers/match.csv";
  static constexpr double kFromS = 2400;
  static constexpr double kJoinS = 400;

  /// Ten minutes of a drive, from time 0.
  static io::Recording drive(std::size_t index, bool left, double clock_error_s = 0) {
    const io::MatchRow row = io::read_match_manifest(test::shared(kManifest)).at(index);
    const io::Entry& entry = left ? row.token : row.wearable;
    const auto source = io::open_recording(entry.path, entry.options);
    io::Recording recording{source->info(), {}};
    while (auto frame = source->next()) {
      frame->time_s += (left ? 0 : row.offset_s) + clock_error_s - kFromS;
      if (frame->time_s > 600) break;
      if (frame->time_s >= 0) recording.frames.push_back(*frame);
    }
    return recording;
  }

  void load_drive(std::size_t index, double clock_error_s = 0) {
    ring_.script = band_.script = std::nullopt;
    ring_.signal = drive(index, true);
    band_.signal = drive(index, false, clock_error_s);
  }
};

TEST_F(Drivers, TwoWristsRaiseNoDisputeEvenWithTheMostErrorOfTheirClocks) {
  REQUIRE_SHARED(kManifest);
  load_drive(3, 2 * SecondPulse::kMostUncertaintyS);
  start();
  pass_until(599);
  for (const Device* device : {&ring_, &band_}) {
    EXPECT_NE(device->state(), State::locked);
    EXPECT_THAT(device->reasons(), testing::Not(testing::Contains("second_differs")));
  }
}

TEST_F(Drivers, AWristThatIsSwappedLocksThoughItsShapeIsFooled) {
  REQUIRE_SHARED(kManifest);
  load_drive(3);
  band_.script.emplace();
  start();
  const io::Recording stranger = drive(6, false);
  for (auto i = static_cast<std::size_t>(kJoinS * 64); i < band_.signal.frames.size() - 1; ++i)
    band_.signal.frames[i].pulse = stranger.frames.at(i).pulse;
  pass_until(kJoinS);
  ASSERT_EQ(band_.state(), State::trusted);
  pass_until(kJoinS + 120);
  EXPECT_TRUE(band_.is(State::locked, Reason::second_differs));
}

}  // namespace
}  // namespace samepulse
