#include <fmt/core.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/process.hpp"

namespace samepulse::ppgtransid {
namespace {

using nlohmann::json;
using test::TempDir;

test::Outcome rerun(const TempDir& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {test::program("samepulse-lab"), "reproduce", "ppgtransid",
                                       "--size", "tiny", "--out", folder / "out"});
  return test::run(arguments);
}

json exhibits_in(const TempDir& folder) {
  return json::parse(test::read_file(folder / "out/results.json")).at("exhibits");
}

void simulate(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "simulate");
  const auto outcome = test::samepulse(arguments);
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
}

const json& row_in(const json& exhibit, const std::string& label) {
  for (const json& row : exhibit.at("rows")) {
    if (row.at("label") == label) return row;
  }
  throw std::out_of_range("no row " + label);
}

double figure_in(const json& exhibit, const std::string& label, const std::string& column,
                 const std::string& method = "paper_method") {
  return row_in(exhibit, label).at(method).at(column);
}

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

TEST(RerunPpgTransId, AUsersManifestGivesEveryTableAndResumes) {
  const TempDir folder;
  simulate({"--data-set", folder / "own", "--people", "8", "--sessions", "2", "--duration", "80"});
  std::string manifest = "person,session,token,wearable,offset,device,condition\n";
  for (int i = 0; i < 16; ++i) {
    const int person = 1 + i / 2;
    manifest += fmt::format(
        "{0},{1},sim{0}-{1}-token.csv,sim{0}-{1}-wearable.csv,0,{2}\n", person, 1 + i % 2,
        person > 4 ? "<b>ring,standing" : (i % 2 == 0 ? "band,sitting" : "Band,Sitting"));
  }
  const std::vector<std::string> arguments{"--data", folder.path(), "--manifest",
                                           folder.write("own/labelled.csv", manifest)};
  const auto outcome = rerun(folder, arguments);
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  for (const char* set : {"CogWear rest is missing", "no drivers/match.csv"})
    EXPECT_TRUE(has(outcome.err, set)) << outcome.err;

  const json exhibits = exhibits_in(folder);
  for (const char* key : {"table_1", "figure_6", "figures_14_15", "table_2", "figure_7", "figure_9",
                          "figure_10", "figure_8", "figure_11", "section_5_13", "section_3_2",
                          "section_3_3", "section_4_4", "figure_4"})
    ASSERT_TRUE(exhibits.contains(key)) << key;
  EXPECT_FALSE(exhibits.contains("study_2"));
  const json& table_1 = exhibits["table_1"];
  EXPECT_EQ(table_1["rows"].size(), 2U * 8);
  EXPECT_EQ(row_in(exhibits["table_1_networks"], "Siamese-LSTM, sitting"),
            row_in(table_1, "Siamese-LSTM, sitting"));
  EXPECT_GT(figure_in(exhibits["table_1_networks"], "XGBoost, sitting", "auc"), 0.8);
  EXPECT_EQ(figure_in(table_1, "XGBoost, standing", "accuracy_at_best", "printed"), 0.929);
  EXPECT_GT(figure_in(table_1, "XGBoost, sitting", "accuracy_at_fixed"), 0.8);
  EXPECT_GT(figure_in(table_1, "samepulse, sitting", "auc", "default_method"), 0.9);
  EXPECT_GT(figure_in(exhibits["figure_10"], "band, unseen", "accuracy_at_fixed"), 0.8);
  EXPECT_LT(figure_in(exhibits["figure_8"], "30 s, sitting", "accepted"),
            figure_in(exhibits["figure_8"], "0 s (the owner), sitting", "accepted") - 0.2);
  EXPECT_GT(figure_in(exhibits["section_3_2"], "Within a person", "coherence"),
            figure_in(exhibits["section_3_2"], "Between people", "coherence"));
  const std::string page = test::read_file(folder / "out/report.html");
  EXPECT_TRUE(has(page, "is simulated data"));
  EXPECT_FALSE(has(page, "<b>ring"));

  // Timings would differ, had their steps been done again.
  std::vector<std::string> by_name = arguments;
  for (const auto& exhibit : exhibits.items())
    by_name.insert(by_name.end(), {"--only", exhibit.key()});
  ASSERT_EQ(rerun(folder, by_name).exit_code, 0);
  EXPECT_EQ(exhibits_in(folder), exhibits);

  by_name = arguments;
  by_name.insert(by_name.end(), {"--only", "table_1", "--paper-only"});
  ASSERT_EQ(rerun(folder, by_name).exit_code, 0);
  const json part = exhibits_in(folder);
  EXPECT_EQ(part.size(), 1U);
  EXPECT_EQ(part["table_1"]["rows"].size(), 2U * 7);
  EXPECT_EQ(part["table_1"]["rows"][4], table_1["rows"][4]);
}

TEST(RerunPpgTransId, FacesGiveStandInsAndNameMissingWeights) {
  const TempDir folder;
  std::string manifest = "person,session,token,wearable,offset\n";
  for (const std::string seed : {"1", "2", "3", "4"}) {
    simulate({"--seed", seed, "--duration", "17", "-o", folder / (seed + ".y4m")});
    simulate({"--seed", seed, "--duration", "17", "-o", folder / (seed + ".csv")});
    manifest += fmt::format("{0},1,{0}.y4m,{0}.csv,0\n", seed);
  }
  const auto outcome = rerun(folder, {"--manifest", folder.write("faces.csv", manifest)});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_TRUE(has(outcome.err, "weights of TN-rPPG are missing")) << outcome.err;
  const json exhibits = exhibits_in(folder);
  EXPECT_EQ(exhibits["table_2"]["rows"].size(), 2U);
  EXPECT_GT(figure_in(exhibits["study_2"], "face by PBV, as recorded", "token_pass_rate"), 0.5);
  for (const std::string copy : {"dimmed", "cropped", "shaken"}) {
    EXPECT_TRUE(row_in(exhibits["study_2"],
                       copy + " face by PBV (stand-in)")["paper_method"]["token_pass_rate"]
                    .is_number());
  }

  // With no step to go by, and the best reading alone.
  std::filesystem::remove_all(folder / "out");
  ASSERT_EQ(rerun(folder, {"--manifest", folder / "faces.csv", "--only", "table_1"}).exit_code, 0);
  EXPECT_EQ(exhibits_in(folder), (json{{"table_1", exhibits["table_1"]}}));
}

TEST(RerunPpgTransId, OneNameInTwoOfAUsersFoldersIsOnePerson) {
  const TempDir folder;
  for (const char* device : {"ring", "watch"})
    simulate({"--data-set", folder / device, "--people", "3", "--duration", "30"});
  const auto outcome = rerun(
      folder, {"--manifest", folder / "ring/match.csv", "--manifest", folder / "watch/match.csv"});
  EXPECT_TRUE(has(outcome.err, "and has 3")) << outcome.err;
}

TEST(RerunPpgTransId, RefusesTooFewPeopleAndTooLittlePulse) {
  const TempDir folder;
  for (const auto& [people, seconds, reason] :
       {std::tuple("3", "30", "at least 4 people"), {"4", "10", "too little pulse"}}) {
    simulate({"--data-set", folder / people, "--people", people, "--duration", seconds});
    const auto outcome = rerun(folder, {"--manifest", folder / people / "match.csv"});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_TRUE(has(outcome.err, reason)) << outcome.err;
  }
}

}  // namespace
}  // namespace samepulse::ppgtransid
