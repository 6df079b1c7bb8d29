#include <gmock/gmock.h>

#include "core/match/security.hpp"
#include "io/models/model_file.hpp"
#include "io/models/shipped.hpp"
#include "library/samples.hpp"
#include "support/files.hpp"

namespace samepulse {
namespace {

using sim::Person;
using test::events_of;
using test::Samples;
using testing::HasSubstr;

Model model_of(const std::string& bytes) {
  return Model(std::as_bytes(std::span(bytes)));
}

std::string shipped_bytes(const std::string& kind) {
  return test::read_file(test::source_tree("models/" + kind + ".safetensors"));
}

std::vector<double> event_times_s(Guard& guard) {
  const Samples ring(sim::record(Person(1), sim::ring(), 200, {{Person(2), 100}}));
  guard.log_in(0);
  ring.wear_between(guard, 0, 200);
  std::vector<double> times_s;
  for (const Event& event : events_of(guard)) times_s.push_back(event.time_s);
  return times_s;
}

TEST(LibraryModel, AGuardDecidesByTheBytesThatItWasGivenEvenOnceTheyAreGone) {
  const auto times_with = [](const std::string& kind) {
    std::optional model = model_of(shipped_bytes(kind));
    EXPECT_TRUE(*model) << model->why();
    Options options;
    options.guard_model = model->get();
    Guard guard(options);
    model.reset();
    return event_times_s(guard);
  };
  Guard built_in;
  const auto usual = event_times_s(built_in);
  ASSERT_GE(usual.size(), 3U);
  EXPECT_EQ(times_with("guard-default"), usual);
  const auto paper = times_with("guard-paper");
  ASSERT_GE(paper.size(), 2U);
  EXPECT_GT(paper[1], usual[1] + 10) << "the paper's method enrols from 60 beats";
}

TEST(LibraryModel, AMatchGoesByItsModelsThresholds) {
  const auto decision_with = [](const std::string& bytes) {
    const Model model = model_of(bytes);
    EXPECT_TRUE(model) << model.why();
    Options options;
    options.match_model = model.get();
    Wearer wearer(options);
    wearer.begin_match(0);
    Samples(sim::record(Person(1), sim::finger(), 35)).show_between(wearer, 0, 35);
    Samples(sim::record(Person(1), sim::ring(), 35)).wear_between(wearer, 0, 35);
    return events_of(wearer).at(0).decision;
  };
  EXPECT_EQ(decision_with(shipped_bytes("match-default")), SAMEPULSE_ACCEPT);
  auto arrays = models::ModelFile(models::shipped("match-default")).arrays();
  for (float& threshold : arrays.at(match::kThresholds).values) threshold += 1000;
  EXPECT_EQ(decision_with(models::to_safetensors({"match-default", arrays})), SAMEPULSE_RETRY);
}

TEST(LibraryModel, DamageIsRefusedWithItsCause) {
  const std::string whole = shipped_bytes("guard-default");
  const auto cause_of = [](const std::string& bytes) {
    const Model model = model_of(bytes);
    EXPECT_EQ(model.status(), SAMEPULSE_BAD_MODEL);
    EXPECT_FALSE(model);
    return std::string(model.why());
  };
  EXPECT_THAT(cause_of(""), HasSubstr("not whole safetensors"));
  EXPECT_THAT(cause_of("time,ppg\n0,1\n"), HasSubstr("not whole safetensors"));
  EXPECT_THAT(cause_of(whole.substr(0, whole.size() - 4)), HasSubstr("cut short"));
  EXPECT_THAT(cause_of(models::to_safetensors({"guard-default", {}})), HasSubstr("missing"));
  EXPECT_THAT(cause_of(models::to_safetensors({"weather", {}})), HasSubstr("no model for"));

  samepulse_model* model = nullptr;
  std::array<char, 6> why{'x', 'x', 'x', 'x', 'x', 'x'};
  EXPECT_EQ(samepulse_create_model("a", 1, &model, why.data(), 3), SAMEPULSE_BAD_MODEL);
  EXPECT_EQ(std::string(why.data(), 4), std::string("it\0x", 4));
  EXPECT_EQ(samepulse_create_model("a", 1, &model, nullptr, 9), SAMEPULSE_BAD_MODEL);
  EXPECT_EQ(samepulse_create_model(nullptr, 9, &model, nullptr, 0), SAMEPULSE_INVALID_ARGUMENT);
  EXPECT_EQ(samepulse_create_model("a", 1, nullptr, nullptr, 0), SAMEPULSE_INVALID_ARGUMENT);
}

TEST(LibraryModel, OneForTheOtherJobMakesNoEngine) {
  const Model guard_model = model_of(shipped_bytes("guard-default"));
  const Model match_model = model_of(shipped_bytes("match-default"));
  Options options;
  options.guard_model = match_model.get();
  EXPECT_EQ(Guard(options).status(), SAMEPULSE_BAD_MODEL);
  options.guard_model = nullptr;
  options.match_model = guard_model.get();
  EXPECT_EQ(Guard(options).status(), SAMEPULSE_BAD_MODEL);
}

TEST(LibraryModel, AHeaderMayBeLaidOutAsOtherWritersDo) {
  const std::string header = R"({ "a" : { "shape" : [ 1 , 2 ], "data_offsets": [0, 8],
    "dtype": "F32" }, "__metadata__": {"note": "a \"quoted\" \\", "samepulse_version": "1",
    "samepulse_kind": "kind"} }  )";
  const auto file_of = [](const std::string& text) {
    std::string size(8, '\0');
    size.front() = static_cast<char>(text.size());
    return size + text + std::string("\0\0\x80\x3f\0\0\0\x40", 8);
  };
  const auto model = models::parse_model(file_of(header));
  EXPECT_EQ(model.kind(), "kind");
  EXPECT_EQ(model.arrays().at("a").shape, (nn::Shape{1, 2}));
  EXPECT_EQ(model.arrays().at("a").values, (std::vector<float>{1, 2}));
  for (std::size_t size = 0; size <= header.rfind('}'); ++size)
    EXPECT_ANY_THROW(models::parse_model(file_of(header.substr(0, size)))) << size;
}

}  // namespace
}  // namespace samepulse
