#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/process.hpp"

namespace samepulse {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;

void simulate(const fs::path& folder, const std::string& people, const std::string& sessions) {
  ASSERT_EQ(test::samepulse({"simulate", "--data-set", folder, "--people", people, "--sessions",
                             sessions, "--duration", "200"})
                .exit_code,
            0);
}

test::Outcome rerun(const fs::path& out, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {test::program("samepulse-lab"), "reproduce", "pulseoblivion",
                                       "--size", "tiny", "--out", out});
  return test::run(arguments);
}

json results_in(const fs::path& out) {
  return json::parse(test::read_file(out / "results.json"));
}

std::vector<fs::path> steps_in(const fs::path& out) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(out / "steps")) {
    if (entry.is_regular_file()) files.push_back(entry);
  }
  return files;
}

/// Times are measured afresh when a step is done again.
json without_times(json results) {
  results["exhibits"].erase("speed");
  for (json& row : results["exhibits"]["table_4"]["rows"]) {
    for (const char* method : {"paper_method", "default_method"}) row[method]["duration_s"] = 0;
  }
  return results;
}

TEST(PulseOblivion, AUsersManifestFillsEveryTableAndResumesToTheSameFigures) {
  const test::TempDir folder;
  simulate(folder / "set", "6", "2");
  std::string manifest = "person,session,file,condition\n";
  for (int person = 1; person <= 6; ++person) {
    manifest += fmt::format(
        "{0},1,sim{0}-1-wearable.csv,<b>sitting\n{0},2,sim{0}-2-wearable.csv,walking\n", person);
  }
  const std::vector<std::string> arguments{"--manifest", folder.write("set/own.csv", manifest)};
  const auto outcome = rerun(folder / "out", arguments);
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("this is simulated data"));

  const json results = results_in(folder / "out");
  const std::map<std::string, std::size_t> rows_of{
      {"table_2", 2}, {"table_2_groups", 2}, {"section_4b2", 1},  {"table_3", 2},  {"table_4", 4},
      {"table_5", 9}, {"table_6", 6},        {"table_7", 6},      {"table_8", 10}, {"table_9", 1},
      {"speed", 1},   {"figure_5", 1},       {"figures_10_11", 1}};
  for (const auto& [key, count] : rows_of) {
    const json& exhibit = results.at("exhibits").at(key);
    EXPECT_EQ(exhibit.at("rows").size(), count) << key;
    for (const json& row : exhibit.at("rows")) EXPECT_TRUE(row.at("printed").is_null()) << key;
  }
  EXPECT_EQ(results.at("exhibits").at("figures_8_9").at("charts").size(), 3U);
  const json& table_2 = results.at("exhibits").at("table_2").at("rows");
  EXPECT_GT(table_2[0].at("paper_method").at("accuracy"), 0.6);
  EXPECT_GT(table_2[1].at("paper_method").at("accuracy"), 0.6);
  EXPECT_GT(table_2[1].at("default_method").at("accuracy"), 0.6);
  EXPECT_FALSE(results.at("cuts").empty());
  const std::string page = test::read_file(folder / "out/report.html");
  EXPECT_THAT(page, HasSubstr("Condition: &#60;b&#62;sitting"));
  EXPECT_THAT(page, HasSubstr("say nothing of accuracy on people"));
  EXPECT_THAT(page, HasSubstr("wavelets with kernel PCA"));
  EXPECT_THAT(page, HasSubstr("limit of epochs cut 2 short"));
  EXPECT_THAT(page, testing::Not(HasSubstr("src=")));

  // As an interrupted run would have left it.
  const auto steps = steps_in(folder / "out");
  for (std::size_t i = 1; i < steps.size(); i += 2) fs::remove(steps[i]);
  const auto written = fs::last_write_time(steps.front());
  ASSERT_EQ(rerun(folder / "out", arguments).exit_code, 0);
  EXPECT_EQ(without_times(results_in(folder / "out")), without_times(results));
  EXPECT_EQ(fs::last_write_time(steps.front()), written);

  // A part of the run gives the same figures from the same steps.
  ASSERT_EQ(rerun(folder / "out", {arguments[0], arguments[1], "--only", "table_2", "--paper-only"})
                .exit_code,
            0);
  const json part = results_in(folder / "out").at("exhibits");
  EXPECT_EQ(part.size(), 1U);
  json expected = table_2;
  expected[1]["default_method"] = nullptr;
  EXPECT_EQ(part.at("table_2").at("rows"), expected);
  EXPECT_EQ(steps_in(folder / "out").size(), steps.size());

  // One more split is an autoencoder and two encoders' trials, and the others are reused.
  ASSERT_EQ(rerun(folder / "out", {arguments[0], arguments[1], "--only", "table_2", "--paper-only",
                                   "--splits", "3"})
                .exit_code,
            0);
  EXPECT_EQ(steps_in(folder / "out").size(), steps.size() + 3);
  EXPECT_THAT(test::read_file(folder / "out/report.html"), HasSubstr("3 in place of 50"));
}

TEST(PulseOblivion, MissingSetsAreNamedAndChangedDataReusesNoStep) {
  const test::TempDir folder;
  fs::create_directory(folder / "data");
  const std::vector<std::string> arguments{"--data", folder / "data"};
  const auto nothing = rerun(folder / "out", arguments);
  EXPECT_EQ(nothing.exit_code, 2);
  EXPECT_THAT(nothing.err, HasSubstr("CapnoBase is missing"));

  simulate(folder / "data/mefar", "4", "2");
  const auto outcome = rerun(folder / "out", arguments);
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("physionet.org/content/bidmc"));
  const json results = results_in(folder / "out");
  EXPECT_EQ(results.at("missing").size(), 3U);
  EXPECT_EQ(results.at("exhibits").size(), 1U);
  // No printed figure stands beside simulated people.
  EXPECT_TRUE(results.at("exhibits").at("table_3").at("rows")[0].at("printed").is_null());

  const std::size_t steps = steps_in(folder / "out").size();
  const fs::path changed = folder / "data/mefar/sim1-1-wearable.csv";
  const std::string text = test::read_file(changed);
  fs::resize_file(changed, text.rfind('\n', text.size() - 2) + 1);
  ASSERT_EQ(rerun(folder / "out", arguments).exit_code, 0);
  EXPECT_EQ(steps_in(folder / "out").size(), 2 * steps);
}

TEST(PulseOblivion, RefusesWhatItCannotRun) {
  const test::TempDir folder;
  simulate(folder / "set", "3", "1");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{}, "give --data"},
      {{"--data", folder / "set/guard.csv"}, "needs a folder"},
      {{"--only", "table_1", "--data", folder / "set"}, "exhibits are table_2, "},
      {{"--splits", "1", "--data", folder / "set"}, "--splits"},
      {{"--quick", "--data", folder / "set"}, "not both"},
      {{"--manifest", folder / "set/match.csv"}, "this is a match manifest"},
      {{"--manifest", folder / "set/guard.csv"}, "needs at least 4"}};
  for (const auto& [arguments, message] : cases) {
    const auto outcome = rerun(folder / "out", arguments);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_FALSE(fs::exists(folder / "out/report.html"));
}

}  // namespace
}  // namespace samepulse
