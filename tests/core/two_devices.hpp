#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/match/methods.hpp"
#include "core/session/second_pulse.hpp"
#include "io/models/shipped.hpp"
#include "sim/simulator.hpp"
#include "support/guarded.hpp"

/// Two guarded devices, each the other's second pulse.
namespace samepulse::test {

using guard::Finding;
using session::Authenticator;
using session::Event;
using session::Reason;
using session::SecondPulse;
using session::State;
using testing::ElementsAre;

inline constexpr double kSwapS = 60;
inline constexpr double kLengthS = 300;
inline const sim::Person kOwner(3);
inline const sim::Person kStranger(2);

/// What a shape witness says, which a test may change at any time.
struct Script {
  Finding finding = Finding::wearer;
  double suspicion = 0;
  double score = 0;
  float quality = 0.6F;
};

class ScriptedRecogniser final : public guard::Recogniser {
 public:
  explicit ScriptedRecogniser(Script& script) : script_(script) {}

  signal::PulseCheck& check() override { return check_; }
  [[nodiscard]] float pulse_size() const override { return 0; }
  [[nodiscard]] double suspicion() const override { return script_.suspicion; }
  [[nodiscard]] guard::Reading reading() const override {
    return {.quality = script_.quality, .score = script_.score};
  }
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

}  // namespace samepulse::test
