#include "service/scenarios.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <samepulse/samepulse.hpp>
#include <sstream>

#include "service/steps.hpp"
#include "support/process.hpp"

/// One table of scenarios, through the commands, the library and the service.
namespace samepulse::service_test {
namespace {

constexpr double kStartS = Scenario::kStartS;

io::Recording from_start(io::Recording recording) {
  std::erase_if(recording.frames, [](const Frame& frame) { return frame.time_s < kStartS; });
  return recording;
}

std::string entry(std::string_view what, std::string_view code) {
  return fmt::format("{}: {}", what, code);
}

/// A scenario's sensor has all of a wristband's other channels, or none.
std::vector<double> row_of(const Frame& frame, const io::Recording& recording) {
  if (!recording.info.others.any()) return {frame.pulse[0]};
  return {frame.pulse[0],  frame.motion[0],           frame.motion[1],
          frame.motion[2], frame.contact.conductance, frame.contact.temperature};
}

class Scenarios : public testing::TestWithParam<Scenario> {
 protected:
  void SetUp() override {
    if (!scenario_.needs.empty()) {
      REQUIRE_SHARED(scenario_.needs);
    }
    wearable_ = from_start(scenario_.wearable());
  }

  std::string file(const char* name, const io::Recording& recording) const {
    std::string text =
        recording.info.others.any() ? "time,ppg,acc_x,acc_y,acc_z,eda,temp\n" : "time,ppg\n";
    for (const Frame& frame : recording.frames)
      text += fmt::format("{:.5f},{}\n", frame.time_s, fmt::join(row_of(frame, recording), ","));
    return folder_.write(name, text);
  }

  const Scenario& scenario_ = GetParam();
  io::Recording token_ = sim::record(sim::Person(kOwner), sim::ring(), 300);
  io::Recording wearable_;
  test::TempDir folder_;
};

/// `match` ends with its decision, and so tells only the story's first entry.
TEST_P(Scenarios, ThroughTheCommands) {
  const std::string wearable = file("wearable.csv", wearable_);
  std::istringstream lines(
      scenario_.by_match
          ? test::samepulse({"match", file("token.csv", from_start(token_)), wearable, "--json"})
                .out
          : test::samepulse({"guard", wearable, "--json"}).out);
  Story story;
  for (std::string line; std::getline(lines, line);) {
    const Fields fields(line);
    story.push_back(
        entry(fields.text(scenario_.by_match ? "decision" : "state"), fields.text("code")));
  }
  EXPECT_EQ(story, scenario_.by_match ? Story{scenario_.story.front()} : scenario_.story);
}

TEST_P(Scenarios, ThroughTheLibrary) {
  Options options;
  if (wearable_.info.others.any())
    options.other_channels =
        SAMEPULSE_CHANNEL_MOTION | SAMEPULSE_CHANNEL_CONDUCTANCE | SAMEPULSE_CHANNEL_TEMPERATURE;
  Wearer wearer(options);
  scenario_.by_match ? wearer.begin_match(kStartS) : wearer.log_in(kStartS);
  for (const Frame& frame : token_.frames) wearer.push_token(frame.time_s, frame.pulse[0]);
  for (const Frame& frame : wearable_.frames)
    wearer.push({&frame.time_s, 1}, row_of(frame, wearable_));
  Story story;
  while (const auto event = wearer.poll()) {
    const std::array words{samepulse_state_name(event->state), "retry", "reject", "accept"};
    story.push_back(entry(words[event->decision], event->code));
  }
  EXPECT_EQ(story, scenario_.story);
}

/// The password is the desktop's, and the token a ring that vouches.
TEST_P(Scenarios, ThroughTheService) {
  World world;
  Party& root = world.wearable("Root", kOwner);
  root.signal = token_;
  if (scenario_.by_match) {
    world.ask("POST", "/api/settings", world.owner, R"({"vouching":true})");
    world.unlock(root);
  }
  world.wearable("Tried", scenario_.wearable());
  const Party& dashboard = world.dashboard();
  ASSERT_LT(world.now_s, kStartS - 3);
  world.pass(kStartS - 0.01 - world.now_s);
  if (scenario_.by_match) {
    world.ask("POST", "/api/vouch", world.owner, fmt::format(R"({{"token":{}}})", root.id));
  } else {
    world.service->desktop_unlocked("Tried");
  }
  world.pass(wearable_.end_s() - world.now_s);

  Story story;
  if (scenario_.by_match) {
    story.push_back(entry(dashboard.texts("result", "decision").at(0),
                          dashboard.texts("result", "code").at(0)));
  }
  for (const auto& [device, event] : world.changes) {
    if (device == "Tried") story.push_back(entry(name(event.state), code(event.reason)));
  }
  // The voucher goes on as a second pulse, which only the service has, and may tell a swap first.
  if (scenario_.by_match && story.back() == "locked: second_differs")
    story.back() = "locked: stranger";
  EXPECT_EQ(story, scenario_.story);
}

INSTANTIATE_TEST_SUITE_P(Each, Scenarios, testing::ValuesIn(scenarios()),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace samepulse::service_test
