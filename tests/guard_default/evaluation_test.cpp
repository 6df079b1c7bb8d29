#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/guard/thresholds.hpp"
#include "core/signal/statistics.hpp"
#include "eval/guard_trials.hpp"
#include "io/models/model_file.hpp"
#include "sim/data_set.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace samepulse {
namespace {

using guard::Finding;
using testing::HasSubstr;

/// Gives findings by the count of samples since it last forgot, and keeps what it heard.
class Scripted final : public guard::Recogniser {
 public:
  Scripted(double stranger_s, std::vector<double>& heard)
      : stranger_s_(stranger_s), heard_(heard) {}

  signal::PulseCheck& check() override { return check_; }
  [[nodiscard]] float pulse_size() const override { return 0; }
  Finding push(double value) override {
    heard_.push_back(value);
    const double seconds = ++samples_ / check_.input_rate_hz();
    if (seconds < 20) return Finding::nothing;
    if (seconds == 20) return Finding::enrolled;
    return seconds < stranger_s_ ? Finding::wearer : Finding::stranger;
  }
  void interrupt(guard::Break /*cause*/) override {}
  void forget() override { samples_ = 0; }

 private:
  double stranger_s_;
  std::vector<double>& heard_;
  double samples_ = 0;
  signal::PulseCheck check_{32, 8};
};

eval::Makers scripted(double stranger_s, std::vector<double>& heard) {
  return {[stranger_s, &heard] { return std::make_unique<Scripted>(stranger_s, heard); }};
}

struct Spliced {
  eval::Outcome outcome;
  bool met_a_hole = false;
};

Spliced splice(const eval::Excerpt& lead, const eval::Excerpt& tail, const eval::Makers& make,
               double hole_s = 0) {
  eval::Script script = eval::script_of(lead);
  script.parts.push_back({.excerpt = tail, .scaled_by = tail, .hole_s = hole_s});
  const eval::Story story = eval::play({script}, make).guarded;
  return {eval::outcome_of(story, lead.to_s(), hole_s), eval::tells_of_a_hole(story, lead.to_s())};
}

eval::Track track_of(std::uint64_t person, double gain = 1) {
  const io::Recording recording = sim::record(sim::Person(person), sim::finger(), 250);
  eval::Track track(recording.info);
  for (Frame frame : recording.frames) {
    frame.pulse[0] = gain * (frame.pulse[0] + gain);
    track.append(frame);
  }
  return track;
}

TEST(GuardTrials, FollowingEnrolsAgainAfterEachLock) {
  std::vector<double> heard;
  const eval::Track track = track_of(1);
  const eval::Staging whole{eval::script_of({&track, 0, 250}), eval::Staging::Until::end};
  const auto followed = eval::sum_up(eval::play(whole, scripted(100, heard)).guarded, whole.script);
  EXPECT_THAT(followed.locks,
              testing::ElementsAre(session::Reason::stranger, session::Reason::stranger));
  EXPECT_NEAR(followed.seconds, 250, 0.1);
  EXPECT_NEAR(*followed.enrolled_after_s, 20, 3);
  EXPECT_NEAR(followed.enrolled_s, 230, 3);
  EXPECT_NEAR(followed.trusted_s, 80 + 80 + 30, 8);
}

TEST(GuardTrials, AStrangerIsScaledToTheWearerAndTheDelayCountsFromTheJoin) {
  const eval::Track wearer = track_of(1);
  const eval::Track stranger = track_of(2, 1000);
  std::vector<double> heard;
  const auto outcome = splice({&wearer, 50, 60}, {&stranger, 10, 60}, scripted(115, heard)).outcome;
  ASSERT_TRUE(outcome.counts && outcome.lock);
  EXPECT_NEAR(outcome.lock->time_s, 55, 3);
  const auto before = signal::moments(std::span(heard).first(1600));
  const auto after = signal::moments(std::span(heard).last(1600));
  EXPECT_NEAR(after.mean, before.mean, 0.1 * before.deviation);
  EXPECT_NEAR(after.deviation, before.deviation, 0.1 * before.deviation);
}

TEST(GuardTrials, ATrialThatWasLockedOrEnrollingAtTheJoinIsLeftOut) {
  const eval::Track track = track_of(1);
  std::vector<double> heard;
  for (const double lead_s : {15, 60}) {
    EXPECT_FALSE(
        splice({&track, 0, lead_s}, {&track, 100, 60}, scripted(40, heard)).outcome.counts);
  }
}

TEST(GuardTrials, ASwapBringsNoHoleOfItsOwnAndOneThatHoldsAHoleIsKnown) {
  const eval::Track wearer = track_of(1);
  const eval::Track plain = track_of(2);
  eval::Track stranger(plain.info());
  for (std::size_t i = 0; i < plain.size(); ++i) {
    Frame frame = plain.frame(i);
    frame.delay_s = std::max(0.0, 15 - frame.time_s);
    frame.clock_stepped = i == plain.index_at(5);
    if (frame.time_s < 100 || frame.time_s > 103) stranger.append(frame);
  }
  std::vector<double> heard;
  const auto from = [&](double from_s) {
    return splice({&wearer, 0, 60}, {&stranger, from_s, 40}, scripted(1000, heard));
  };
  EXPECT_TRUE(from(5).outcome.counts);
  EXPECT_FALSE(from(5).outcome.lock || from(5).met_a_hole);
  for (const double from_s : {80, 101}) EXPECT_TRUE(from(from_s).met_a_hole);
}

TEST(GuardTrials, AHoleIsLeftBetweenTheTwo) {
  const eval::Track track = track_of(1);
  std::vector<double> heard;
  const auto outcome = splice({&track, 0, 60}, {&track, 100, 60}, scripted(1000, heard), 3).outcome;
  EXPECT_FALSE(outcome.lock);
  EXPECT_NEAR(outcome.regained_s.value_or(0), 3, 0.2);
}

class EvalGuard : public testing::Test {
 protected:
  EvalGuard() {
    sim::write_data_set(
        folder_ / "set",
        {.people = 4, .duration_s = 430, .token = sim::earphone(), .wearable = sim::band()},
        [](std::size_t, std::size_t) {});
  }

  [[nodiscard]] test::Outcome evaluate(std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {"eval", "guard", folder_ / "set/guard.csv", "--strangers", "3"});
    return test::samepulse(flags);
  }

  test::TempDir folder_;
};

double figure(const nlohmann::json& report, const char* method, const char* key) {
  return report.at("methods").at(method).at(key).get<double>();
}

TEST_F(EvalGuard, RunsEveryProtocolForBothMethodsAndWritesThePage) {
  const auto outcome = evaluate({"--json", "--report", folder_ / "page.html"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(figure(report, "default", "false_locks_per_hour"), 0);
  EXPECT_GT(figure(report, "default", "trusted_share"), 0.95);
  EXPECT_GT(figure(report, "default", "swaps_caught_60s"), 0.5);
  EXPECT_EQ(figure(report, "default", "control_locked_180s"), 0);
  EXPECT_EQ(figure(report, "default", "hand_over_owner_trusted"), 1);
  EXPECT_EQ(figure(report, "default", "slow_fade_trials"), 8);
  EXPECT_EQ(figure(report, "default", "moving_stranger_locked"), 1);
  for (const char* method : {"default", "paper"})
    EXPECT_EQ(figure(report, method, "swap_trials") + figure(report, method, "swaps_left_out"), 12);
  EXPECT_THAT(test::read_file(folder_ / "page.html"),
              testing::AllOf(HasSubstr("False locks against delay"), HasSubstr("default, in use")));
}

TEST_F(EvalGuard, CalibratesAModelThatTheGuardTakes) {
  const std::string path = folder_ / "mine.safetensors";
  const auto lock_after = [&](const char* false_locks) {
    const auto outcome = evaluate({"--calibrate", path, "--false-locks", false_locks});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    return guard::Thresholds::of(models::read_model(path).view()).lock;
  };
  // Half an hour with no false lock can show a rate under 10 an hour, but not one under 0.3.
  EXPECT_LT(lock_after("10"), lock_after("0.3"));
  EXPECT_EQ(evaluate({"--model", path}).exit_code, 0);
}

TEST_F(EvalGuard, SaysWhyItCannotCalibrateOrSwap) {
  const std::string path = folder_ / "mine.safetensors";
  EXPECT_THAT(evaluate({"--calibrate", path, "--method", "paper"}).err,
              HasSubstr("default method"));
  EXPECT_THAT(evaluate({"--calibrate", path, "--lead", "500"}).err, HasSubstr("--lead"));
  EXPECT_FALSE(std::filesystem::exists(path));
  EXPECT_THAT(evaluate({"--method", "default", "--lead", "500"}).out, HasSubstr("--lead"));
}

TEST(EvalGuardOnRealData, FingertipCamerasThatNoModelSawKeepOwnersAndCatchStrangers) {
  REQUIRE_SHARED("data/fingercam");
  const test::TempDir folder;
  std::string manifest = "person,session,file\n";
  for (const char* person : {"1", "2", "3", "4", "5", "6"}) {
    manifest += std::string(person) + ",left," +
                (test::shared("data/fingercam") / person).string() + "-left.csv\n";
  }
  const auto outcome = test::samepulse(
      {"eval", "guard", folder.write("guard.csv", manifest), "--method", "default", "--json"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(figure(report, "default", "false_locks"), 0);
  EXPECT_GT(figure(report, "default", "swaps_caught_60s"), 0.6);
}

}  // namespace
}  // namespace samepulse
