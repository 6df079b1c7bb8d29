#include <gtest/gtest.h>

#include "cli/json_lines.hpp"
#include "io/manifest.hpp"
#include "io/matlab_file.hpp"
#include "io/module.hpp"
#include "support/files.hpp"

namespace samepulse::test {
namespace {

std::string data(const std::string& path) {
  return shared("data/" + path);
}

TEST(RealData, AFaceMatchesItsOwnFingerAndNotAnother) {
  REQUIRE_SHARED("data/face");
  for (const char* method : {"default", "paper"}) {
    const auto lines = json_lines(
        samepulse({"match", data("face/12.mp4"), data("face/12-finger.csv"),
                   data("face/20-finger.csv"), "--start", "18", "--json", "--method", method}));
    EXPECT_EQ(lines.at(0)["decision"], "accept") << method;
    EXPECT_NE(lines.at(1)["decision"], "accept") << method;
  }
}

TEST(RealData, AClippingSensorsEvenPulseIsNoMachine) {
  REQUIRE_SHARED("data/finger-young");
  for (const char* name : {"y17", "y19", "y20", "y23", "y24"}) {
    const std::string path = data("finger-young/") + name + ".cap";
    EXPECT_GT(json_lines(samepulse({"inspect", path, "--json"})).at(0)["usable_fraction"], 0.75)
        << name;
    EXPECT_EQ(samepulse({"guard", path}).exit_code, 0) << name;
  }
}

TEST(RealData, NoStateButALockLastsNoTime) {
  REQUIRE_SHARED("data/wrist-test");
  std::size_t events = 0;
  for (const char* name : {"S01", "S02", "S10", "S18"}) {
    const auto lines = json_lines(samepulse({"guard", data("wrist-test/") + name + ".hea",
                                             "--polarity", "up", "--keep-going", "--json"}));
    events += lines.size();
    for (std::size_t i = 1; i < lines.size(); ++i) {
      if (lines[i - 1]["state"] == "locked") continue;
      EXPECT_GT(lines[i]["time_s"].get<double>() - lines[i - 1]["time_s"].get<double>(), 0.05)
          << name << " " << lines[i];
    }
  }
  EXPECT_GT(events, 12U);
}

TEST(RealData, AClockHalfASecondOffIsNamedAsTheCause) {
  REQUIRE_SHARED("data/cases");
  const auto line = json_lines(samepulse({"match", data("cases/clock-token.csv"),
                                          data("cases/clock-half-second-late.csv"), "--json"}))
                        .at(0);
  EXPECT_EQ(line["code"], "out_of_step");
  EXPECT_NE(line["reason"].get<std::string>().find("--offset"), std::string::npos);
}

TEST(RealData, TheWholeFlowTrustsMostDriversAndNoStranger) {
  REQUIRE_SHARED("data/drivers");
  const auto report =
      json_lines(samepulse({"eval", "match", data("drivers/match.csv"), "--method", "default",
                            "--every", "900", "--strangers", "100", "--json"}))
          .at(0)["methods"]["default"];
  EXPECT_GT(report["flow_owners_trusted_60s"], 0.4);
  EXPECT_LE(report["flow_owners_trusted_60s"], report["owners_in"].get<double>() + 0.02);
  EXPECT_EQ(report["flow_strangers_trusted"], 0);
}

TEST(RealData, TheGuardEnrolsAndFollowsAWearer) {
  REQUIRE_SHARED("data/capnobase");
  for (const char* method : {"default", "paper"}) {
    const Outcome outcome =
        samepulse({"guard", data("capnobase/0009_8min.mat"), "--json", "--method", method});
    EXPECT_EQ(outcome.exit_code, 0) << method;
    EXPECT_EQ(json_lines(outcome).at(1)["state"], "trusted");
  }
}

TEST(RealData, ACoveredSensorNeverEnrolsAndNeverMatches) {
  REQUIRE_SHARED("data/bad");
  const std::string covered = data("bad/sensor_covered.hea");
  EXPECT_EQ(json_lines(samepulse({"inspect", covered, "--json"})).at(0)["usable_fraction"], 0);
  for (const char* method : {"default", "paper"}) {
    EXPECT_EQ(samepulse({"guard", covered, "--keep-going", "--method", method}).exit_code, 3);
    for (int start_s = 0; start_s < 570; start_s += 30) {
      EXPECT_EQ(samepulse({"match", covered, covered, "--start", std::to_string(start_s),
                           "--method", method})
                    .exit_code,
                3)
          << start_s;
    }
  }
}

TEST(RealData, PolarityIsReadFromTheWave) {
  REQUIRE_SHARED("data/formats");
  const std::vector<std::pair<std::string, bool>> files{{"formats/millisecond-timer.csv", false},
                                                        {"formats/opensignals.txt", false},
                                                        {"formats/a103l.hea", false},
                                                        {"wrist-train/S01.hea", false},
                                                        {"fingercam/1-left.csv", true},
                                                        {"cogwear/00/rest/samsung_bvp.csv", true}};
  for (const auto& [path, inverted] : files)
    EXPECT_EQ(json_lines(samepulse({"inspect", data(path), "--json"})).at(0)["inverted"], inverted)
        << path;
}

TEST(RealData, BeatsAgreeWithCapnoBasesRater) {
  REQUIRE_SHARED("data/capnobase");
  const auto read_matlab =
      *static_cast<const io::MatlabReader*>(io::load_module("samepulse_matlab"));
  double hits = 0;
  double listed = 0;
  for (const io::GuardRow& row : io::read_guard_manifest(data("capnobase/guard.csv"))) {
    const std::vector<double> found =
        json_lines(samepulse({"inspect", row.file.path, "--json"})).at(0)["beats_s"];
    const auto series = read_matlab(row.file.path, {row.file.path.string(), {}});
    const auto labels = std::ranges::find(series, "labels/pleth/peak/x", &io::MatlabSeries::name);
    ASSERT_NE(labels, series.end());
    const std::vector<double>& labelled = labels->values;
    auto next = found.begin();
    for (const double sample : labelled) {
      const double time_s = (sample - 1) / 300;
      next = std::lower_bound(next, found.end(), time_s - 0.15);
      if (next == found.end() || *next > time_s + 0.15) continue;
      ++hits;
      ++next;
    }
    listed += static_cast<double>(found.size() + labelled.size());
  }
  std::printf("Pooled F1: %.2f%%\n", 200 * hits / listed);
  EXPECT_GE(2 * hits / listed, 0.9979);
}

}  // namespace
}  // namespace samepulse::test
