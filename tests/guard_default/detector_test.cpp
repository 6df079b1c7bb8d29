// The default method's findings, on simulated people unless a test says otherwise.
#include <gtest/gtest.h>

#include <algorithm>

#include "core/guard/methods.hpp"
#include "core/guard/standard_recogniser.hpp"
#include "core/guard/timeline.hpp"
#include "core/signal/resampler.hpp"
#include "io/manifest.hpp"
#include "io/models/model_file.hpp"
#include "io/models/shipped.hpp"
#include "io/open_recording.hpp"
#include "sim/draws.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"

namespace samepulse {
namespace {

using guard::Break;
using guard::Finding;
using Wave = std::vector<double>;

constexpr double kRateHz = guard::Encoder::kRateHz;
constexpr std::uint64_t kPeople = 10;

/// Upright, at the encoder's rate, and with a mean of 0 and a deviation of 1.
Wave wave_of(const io::Recording& recording) {
  Wave raw;
  for (const Frame& frame : recording.frames) raw.push_back(frame.pulse[0]);
  const signal::Moments moments = signal::moments(raw);
  const double sign = recording.info.polarity == Polarity::down ? -1 : 1;
  const double step = recording.info.rate_hz / kRateHz;
  Wave wave;
  while (static_cast<double>(wave.size() + 1) * step < static_cast<double>(raw.size())) {
    const double value = signal::interpolate(raw, static_cast<double>(wave.size()) * step);
    wave.push_back(sign * (value - moments.mean) / moments.deviation);
  }
  return wave;
}

Wave person(std::uint64_t seed, double seconds = 400) {
  return wave_of(sim::record(sim::Person(seed), sim::finger(), seconds));
}

/// A recogniser that, like a session, ends at the first stranger.
struct Followed {
  explicit Followed(const nn::Model& model = models::shipped(guard::kStandardKind),
                    match::Security security = match::Security::standard)
      : recogniser(guard::make_recogniser(model, {}, security)) {}

  /// Returns how often the wearer was recognised.
  int play(const Wave& wave, double from_s, double to_s) {
    int recognitions = 0;
    for (auto i = signal::samples_in(from_s, kRateHz); i < signal::samples_in(to_s, kRateHz); ++i) {
      if (locked) break;
      const Finding finding = recogniser->push(wave.at(i));
      played_s += 1 / kRateHz;
      locked = finding == Finding::stranger;
      if (finding == Finding::wearer) ++recognitions;
    }
    return recognitions;
  }

  std::unique_ptr<guard::Recogniser> recogniser;
  double played_s = 0;
  bool locked = false;
};

/// How many of some pairs of an owner and a stranger a trial holds for.
template <typename Trial>
std::uint64_t count_pairs(Trial trial) {
  std::uint64_t count = 0;
  for (std::uint64_t seed = 1; seed <= kPeople; ++seed) {
    Followed followed;
    if (trial(followed, person(seed), person(seed + 100))) ++count;
  }
  return count;
}

TEST(ChangeDetector, RecognisesTheOwnerInEveryShortBurstAndStillCatchesStrangers) {
  const auto trial = [](Followed& followed, const Wave& owner, const Wave& stranger) {
    followed.play(owner, 0, 40);
    for (int start_s = 60; start_s < 390; start_s += 30) {
      followed.recogniser->interrupt(Break::pause);
      EXPECT_GT(followed.play(owner, start_s, start_s + 10), 0) << start_s;
    }
    for (int start_s = 0; start_s < 180; start_s += 30) {
      followed.recogniser->interrupt(Break::pause);
      followed.play(stranger, start_s, start_s + 10);
    }
    return followed.locked;
  };
  EXPECT_GE(count_pairs(trial), 8U);
}

TEST(ChangeDetector, OwnersComeBackAfterABreakAndStrangersDoNot) {
  for (const Break cause : {Break::dropout, Break::take_off}) {
    const auto comes_back = [cause](bool is_owner) {
      return count_pairs([=](Followed& followed, const Wave& owner, const Wave& stranger) {
        followed.play(owner, 0, 120);
        followed.recogniser->interrupt(cause);
        return followed.play(is_owner ? owner : stranger, 123, 153) > 0;
      });
    };
    EXPECT_EQ(comes_back(true), kPeople);
    EXPECT_LE(comes_back(false), 1U);
  }
}

TEST(ChangeDetector, AStrangerIsNotLearnedBetweenTakeOffsNorExcusedByAPause) {
  const auto trial = [](Followed& followed, const Wave& owner, const Wave& stranger) {
    followed.play(owner, 0, 120);
    int recognitions = 0;
    for (int start_s = 0; start_s < 300; start_s += 15) {
      followed.recogniser->interrupt(Break::take_off);
      followed.recogniser->interrupt(Break::pause);
      recognitions += followed.play(stranger, start_s, start_s + 15);
    }
    return recognitions > 0;
  };
  EXPECT_LE(count_pairs(trial), 1U);
}

TEST(ChangeDetector, NorIsHeLearnedWhenTheOwnerComesBack) {
  const auto trial = [](Followed& followed, const Wave& owner, const Wave& stranger) {
    followed.play(owner, 0, 120);
    followed.recogniser->interrupt(Break::take_off);
    followed.play(stranger, 0, 16);
    followed.recogniser->interrupt(Break::take_off);
    followed.play(owner, 140, 260);
    followed.recogniser->interrupt(Break::take_off);
    return followed.play(stranger, 30, 60) > 0;
  };
  EXPECT_LE(count_pairs(trial), 1U);
}

TEST(ChangeDetector, ADropoutDoesNotMakeUnrecognisedSignalTheReference) {
  const auto trial = [](Followed& followed, const Wave& owner, const Wave& stranger) {
    followed.play(owner, 0, 120);
    Wave moving = stranger;
    signal::BandPass sway({0.3, 4}, 2, kRateHz);
    sim::Draws draws(1, 0);
    for (double& value : moving) value += 2 * sway.step(draws.normal());
    followed.play(moving, 0, 30);
    if (followed.play(moving, 30, 100) > 0) return false;
    followed.recogniser->interrupt(Break::dropout);
    return followed.play(moving, 101, 131) > 0;
  };
  EXPECT_EQ(count_pairs(trial), 0U);
}

TEST(ChangeDetector, ALaterPauseDoesNotShortenTheWaitAfterATakeOff) {
  const Wave owner = person(1);
  Followed followed;
  followed.play(owner, 0, 120);
  followed.recogniser->interrupt(Break::take_off);
  EXPECT_EQ(followed.play(owner, 130, 137), 0);
  followed.recogniser->interrupt(Break::pause);
  EXPECT_EQ(followed.play(owner, 140, 147), 0);
  EXPECT_GT(followed.play(owner, 147, 160), 0);
}

TEST(ChangeDetector, AnIntruderInTheEnrolmentDoesNotGoOnPassing) {
  for (const double from_s : {0.0, 8.75, 17.5}) {
    const auto passes = [=](Followed& followed, const Wave& owner, const Wave& intruder) {
      followed.play(owner, 0, from_s);
      followed.play(intruder, 0, 7.5);
      followed.play(owner, from_s + 7.5, 120);
      followed.play(intruder, 120, 300);
      return !followed.locked;
    };
    EXPECT_LE(count_pairs(passes), 2U) << from_s;
  }
}

TEST(ChangeDetector, NorDoesOneWhoIsBackAsTheEnrolmentEnds) {
  for (const double from_s : {0.0, 8.75}) {
    const auto passes = [=](Followed& followed, const Wave& owner, const Wave& intruder) {
      followed.play(owner, 0, from_s);
      followed.play(intruder, from_s, from_s + 7.5);
      followed.play(owner, from_s + 7.5, 25);
      followed.play(intruder, 25, 150);
      return !followed.locked;
    };
    EXPECT_LE(count_pairs(passes), 2U) << from_s;
  }
}

TEST(ChangeDetector, LocksOnAStrangerWhoTakesOverWhileEnrolling) {
  const auto trial = [](Followed& followed, const Wave& owner, const Wave& stranger) {
    followed.play(owner, 0, 17);
    followed.play(stranger, 0, 90);
    return followed.locked;
  };
  EXPECT_GE(count_pairs(trial), 8U);
}

TEST(ChangeDetector, OutlastingTheTestAfterADropoutEnrolsNobody) {
  // So patient that nobody locks, and so strict that nobody passes the test.
  guard::StandardRecogniser recogniser(models::shipped(guard::kStandardKind),
                                       {.lock = 1e9, .regain = 1e9, .allowance = 0});
  const Wave owner = person(1, 14);
  for (const double value : owner) recogniser.push(value);
  recogniser.interrupt(Break::dropout);
  for (const double value : person(101, 90)) ASSERT_NE(recogniser.push(value), Finding::enrolled);
}

/// Whether it locks on a stranger who is faded in after a lead, and then stays for two minutes.
bool locks_on_a_fade(const Wave& owner, Wave stranger, double lead_s, double fade_s) {
  Followed followed;
  followed.play(owner, 0, lead_s);
  if (followed.locked) return false;
  const std::size_t join = signal::samples_in(lead_s, kRateHz);
  const std::size_t fade = signal::samples_in(fade_s, kRateHz);
  for (std::size_t i = 0; i < fade; ++i) {
    stranger[i] =
        std::lerp(owner[join + i], stranger[i], static_cast<double>(i) / static_cast<double>(fade));
  }
  followed.play(stranger, 0, fade_s + 119);
  return followed.locked;
}

TEST(ChangeDetector, LocksOnAStrangerWhoIsFadedIn) {
  for (const double fade_s : {60, 280}) {
    const auto trial = [=](Followed&, const Wave& owner, const Wave& stranger) {
      return locks_on_a_fade(owner, stranger, 100, fade_s);
    };
    EXPECT_GE(count_pairs(trial), 8U) << fade_s;
  }
}

TEST(ChangeDetector, AConfirmedChangeIsLearned) {
  const Wave before = person(1);
  const Wave after = person(4);
  Followed alone;
  alone.play(before, 0, 120);
  alone.play(after, 0, 120);
  ASSERT_TRUE(alone.locked);

  Followed confirmed;
  confirmed.play(before, 0, 120);
  for (int start_s = 0; start_s < 42; start_s += 6) {
    confirmed.play(after, start_s, start_s + 6);
    confirmed.recogniser->confirm(0.1);
    EXPECT_LE(confirmed.recogniser->suspicion(), 0.1 + 1e-9);
  }
  // So great a change may bring a spell of doubt, until the template holds more of it.
  confirmed.play(after, 42, 300);
  EXPECT_GE(confirmed.play(after, 300, 390), 30) << "of 45 windows";
  EXPECT_GT(confirmed.recogniser->reading().score, 0);
  confirmed.play(person(2), 0, 120);
  EXPECT_TRUE(confirmed.locked);
}

TEST(ChangeDetector, AWearersRacingHeartIsStillAPulse) {
  sim::Person racing(5);
  racing.rhythm.rate_bpm = 190;
  const Wave fast = wave_of(sim::record(racing, sim::finger(), 61));
  // So patient that the sudden change doesn't lock.
  guard::StandardRecogniser recogniser(models::shipped(guard::kStandardKind),
                                       {.lock = 1e9, .regain = 1, .allowance = 0});
  for (const double value : person(5, 40)) recogniser.push(value);
  std::size_t with_pulse = 0;
  for (const double value : fast) {
    recogniser.push(value);
    if (!recogniser.lacks_pulse()) ++with_pulse;
  }
  EXPECT_GT(with_pulse, fast.size() * 3 / 4);
}

TEST(ChangeDetector, AScorerThatOverflowsCountsAgainstTheWearer) {
  for (const std::string scorer : {guard::kChangeScorer, guard::kEnrolmentScorer}) {
    models::Arrays arrays = models::ModelFile(models::shipped(guard::kStandardKind)).arrays();
    std::ranges::fill(arrays.at(scorer + ".hidden.bias").values, 3e38F);
    std::ranges::fill(arrays.at(scorer + ".output.weight").values, -3e38F);
    const models::ModelFile damaged("guard-default", std::move(arrays));
    Followed followed(damaged.view());
    followed.play(person(1), 0, 120);
    EXPECT_TRUE(followed.locked) << scorer;
  }
}

TEST(ChangeDetector, AStricterLevelLocksSooner) {
  double later_s = HUGE_VAL;
  for (const int level : {0, 1, 2}) {
    Followed followed(models::shipped(guard::kStandardKind), static_cast<match::Security>(level));
    followed.play(person(1), 0, 120);
    followed.play(person(4), 0, 120);
    EXPECT_TRUE(followed.locked);
    EXPECT_LT(followed.played_s, later_s);
    later_s = followed.played_s;
  }
}

TEST(Timeline, IsBoundedAndKeepsAPostureThatItMetOnce) {
  guard::Window usual{.quality = 1, .size = 1};
  guard::Window rare = usual;
  usual.embedding[0] = rare.embedding[1] = 1;
  guard::Timeline timeline;
  constexpr std::int64_t kWindows = 6000;
  for (std::int64_t i = 0; i < kWindows; ++i) timeline.add(i / 3 == 100 ? rare : usual, i);
  timeline.add(rare, kWindows);
  EXPECT_EQ(timeline.blocks(), guard::Timeline::kCapacity);
  guard::ChangeFeatures features{};
  ASSERT_TRUE(timeline.compare(guard::ChangePoint::at(kWindows), features));
  EXPECT_NEAR(features[guard::kToNearest], guard::closeness(1), 1e-3);
}

TEST(Timeline, ForgetsWhatItLeavesOut) {
  guard::Window wearer{.quality = 1, .size = 1};
  guard::Window other = wearer;
  wearer.embedding[0] = other.embedding[1] = 1;
  guard::Timeline timeline;
  for (std::int64_t i = 0; i < 90; ++i) timeline.add(i / 30 == 1 ? other : wearer, i);
  timeline.leave_out({.from = 60, .before = 30});
  timeline.add(other, 90);
  guard::ChangeFeatures features{};
  ASSERT_TRUE(timeline.compare(guard::ChangePoint::at(90), features));
  EXPECT_NEAR(features[guard::kToNearest], guard::closeness(0), 1e-3);
}

TEST(Timeline, ReviewsTheEnrolmentOnlyForAWhile) {
  guard::Window window{.quality = 1, .size = 1};
  window.embedding[0] = 1;
  guard::Timeline timeline;
  for (std::int64_t i = 1; i <= 100; ++i) {
    timeline.add(window, i);
    guard::EnrolmentFeatures features;
    features.fill(NAN);
    const bool is_reviewed = timeline.review_enrolment(features);
    EXPECT_EQ(is_reviewed, i >= 24 && i <= 60) << i;
    EXPECT_EQ(std::ranges::all_of(features, [](float x) { return std::isfinite(x); }), is_reviewed);
  }
}

TEST(Timeline, ReviewsTheLatestBlendForAWhileAndLeavesItOut) {
  guard::Window window{.quality = 1, .size = 1};
  window.embedding[0] = 1;
  guard::Timeline timeline;
  std::int64_t index = 0;
  const auto review_after = [&](int windows, float blend) {
    window.blend = blend;
    for (int i = 0; i < windows; ++i) timeline.add(window, index++);
    guard::FadeFeatures features{};
    const auto point = timeline.review_fade(features);
    EXPECT_TRUE(std::ranges::all_of(features, [](float x) { return std::isfinite(x); }));
    return point;
  };
  EXPECT_FALSE(review_after(90, -2));
  review_after(30, 2);
  EXPECT_EQ(review_after(90, -2), (guard::ChangePoint{.from = 120, .before = 90}));
  // A greater blend of some minutes ago doesn't hide this one.
  review_after(27, 2);
  EXPECT_EQ(review_after(15, -2), (guard::ChangePoint{.from = 237, .before = 210}));
  EXPECT_FALSE(review_after(300, -2));
}

/// A file with the tensors of those that score single windows. Its scorer has one unit, on the
/// closeness to the template's nearest few.
models::ModelFile window_scoring_file(float lock, float regain, float allowance) {
  models::Arrays arrays = models::ModelFile(models::shipped(guard::kStandardKind)).arrays();
  std::erase_if(arrays, [](const auto& array) {
    return array.first.starts_with("change.") || array.first.starts_with("skin.");
  });
  arrays["wearer.hidden.weight"] = {{12, 1}, {0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0}};
  arrays["wearer.hidden.bias"] = models::Array::list({0});
  arrays["wearer.output.weight"] = {{1, 1}, {1}};
  arrays["wearer.output.bias"] = models::Array::list({-5});
  arrays["threshold.lock"] = models::Array::list({lock});
  arrays["threshold.regain"] = models::Array::list({regain});
  arrays["threshold.allowance"] = models::Array::list({allowance});
  return models::parse_model(models::to_safetensors({"guard-default", std::move(arrays)}));
}

TEST(CusumDetector, AFileThatScoresSingleWindowsLoadsAndItsThresholdsApply) {
  const Wave owner = person(1);
  const auto locks_after_s = [&](const models::ModelFile& file) {
    Followed followed(file.view());
    EXPECT_GT(followed.play(owner, 0, 120), 40);
    followed.play(person(4), 0, 390);
    return followed.played_s - 120;
  };
  const double usual_s = locks_after_s(window_scoring_file(38, 3, 1.5));
  EXPECT_LT(usual_s, 60);
  EXPECT_GT(locks_after_s(window_scoring_file(76, 3, 1.5)), usual_s + 5);
  EXPECT_LT(locks_after_s(window_scoring_file(38, 3, 0)), usual_s);

  const auto recognitions_after_a_hole = [&](const models::ModelFile& file) {
    Followed followed(file.view());
    followed.play(owner, 0, 120);
    followed.recogniser->interrupt(Break::take_off);
    return followed.play(owner, 123, 153);
  };
  EXPECT_GT(recognitions_after_a_hole(window_scoring_file(38, 3, 1.5)),
            recognitions_after_a_hole(window_scoring_file(38, 20, 1.5)));
}

#ifndef SAMEPULSE_CORE_ONLY
TEST(ChangeDetectorOnRealData, KeepsPatientsThroughBreaksAndLocksOnIntruders) {
  REQUIRE_SHARED("data/cinc2015");
  std::vector<Wave> waves;
  // Their first minutes are clean.
  for (const char* name : {"a302s", "a667l", "b484s", "v177l", "v336s", "v513l"}) {
    const auto path = test::shared("data/cinc2015") / (std::string(name) + ".hea");
    waves.push_back(wave_of(io::read_all(*io::open_recording(path))));
  }
  int owners_back = 0;
  int intruders_locked = 0;
  int early_intruders_locked = 0;
  for (std::size_t i = 0; i < waves.size(); ++i) {
    Followed owner;
    owner.play(waves[i], 0, 60);
    for (const Break cause : {Break::pause, Break::dropout, Break::take_off}) {
      const double start_s = 63 + 33 * static_cast<int>(cause);
      owner.recogniser->interrupt(cause);
      if (owner.play(waves[i], start_s, start_s + 30) > 0) ++owners_back;
    }
    Followed intruded;
    intruded.play(waves[i], 0, 17);
    intruded.play(waves[(i + 1) % waves.size()], 0, 120);
    if (intruded.locked) ++intruders_locked;
    // This one gives the first window, so no change point has only the owner before it.
    Followed preceded;
    preceded.play(waves[(i + 1) % waves.size()], 0, 7.5);
    preceded.play(waves[i], 7.5, 25);
    preceded.play(waves[(i + 1) % waves.size()], 25, 120);
    if (preceded.locked) ++early_intruders_locked;
  }
  EXPECT_GE(owners_back, 15) << "of 18";
  EXPECT_GE(intruders_locked, 5);
  EXPECT_GE(early_intruders_locked, 5);
}

TEST(ChangeDetectorOnRealData, LocksOnManyFadesBetweenWrists) {
  REQUIRE_SHARED("data/wrist-train");
  std::vector<Wave> waves;
  for (const auto& row : io::read_guard_manifest(test::shared("data/wrist-train/guard.csv"))) {
    const io::Recording recording = io::read_all(*io::open_recording(row.file.path));
    if (recording.end_s() > 1200) waves.push_back(wave_of(recording));
  }
  std::size_t fades_locked = 0;
  std::size_t owners_locked = 0;
  for (std::size_t i = 0; i < waves.size(); ++i) {
    if (locks_on_a_fade(waves[i], waves[(i + 1) % waves.size()], 300, 300)) ++fades_locked;
    Followed owner;
    owner.play(waves[i], 0, 720);
    if (owner.locked) ++owners_locked;
  }
  EXPECT_GE(100 * fades_locked, 45 * waves.size());
  EXPECT_LE(2 * owners_locked, fades_locked);
}
#endif

}  // namespace
}  // namespace samepulse
