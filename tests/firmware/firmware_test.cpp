#include <fmt/format.h>
#include <gmock/gmock.h>
#include <samepulse/firmware.h>

#include "firmware/emulator.hpp"
#include "io/open_recording.hpp"
#include "service/scenarios.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace samepulse::firmware_test {
namespace {

using service_test::Scenario;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const sim::Person kOwner(1);

Outcome expect_as_on_the_desktop(const Script& script, double slack_s = 0) {
  const Outcome desktop = on_the_desktop(script);
  Outcome board = on_the_board(script);
  EXPECT_EQ(board.cost.status, SAMEPULSE_OK);
  EXPECT_EQ(board.cost.bytes_spoilt, 0U);
  EXPECT_LT(board.cost.stack_bytes, std::size_t{SAMEPULSE_STACK_BYTES});
  EXPECT_EQ(board.cost.unwiped_stack_words, 0U);
  EXPECT_EQ(board.story(), desktop.story());
  for (std::size_t i = 0; i < std::min(board.events.size(), desktop.events.size()); ++i) {
    EXPECT_NEAR(board.events[i].time_s, desktop.events[i].time_s, slack_s) << board.story()[i];
    EXPECT_NEAR(board.events[i].score, desktop.events[i].score, 1e-3) << board.story()[i];
  }
  return board;
}

Script opened(std::uint32_t kind, std::uint64_t by, double at_s) {
  Script script{.calls = {{by, at_s, {}}}};
  script.setup.kind = kind;
  return script;
}

io::Recording real(const std::string& name, double from_s, double to_s) {
  io::Recording recording = io::read_all(*io::open_recording(test::shared("data/" + name)));
  std::erase_if(recording.frames,
                [=](const Frame& frame) { return frame.time_s < from_s || frame.time_s > to_s; });
  return recording;
}

sim::SensorSpec ring_at_25_hz() {
  sim::SensorSpec sensor = sim::ring();
  sensor.rate_hz = 25;
  return sensor;
}

sim::SensorSpec ring_with_all_channels() {
  sim::SensorSpec sensor = ring_at_25_hz();
  sensor.others = {.motion = true, .conductance = true, .temperature = true};
  return sensor;
}

/// The phone matches the whole of a script, and its verdict comes at that time.
Script split(const Script& whole, double verdict_s) {
  Script ring = whole;
  ring.setup.kind = kSplitWearer;
  std::erase_if(ring.calls, [](const Call& call) { return call.kind == kPushToken; });
  Call verdict{kPushVerdict, verdict_s, {}};
  const Outcome phone = on_the_desktop(whole);
  std::memcpy(verdict.values, phone.verdict.data(), phone.verdict.size());
  ring.calls.insert(std::ranges::upper_bound(ring.calls, verdict_s, {}, &Call::time_s), verdict);
  return ring;
}

class Scenarios : public testing::TestWithParam<Scenario> {};

TEST_P(Scenarios, OnTheBoard) {
  const Scenario& scenario = GetParam();
  if (!scenario.needs.empty()) {
    REQUIRE_SHARED(scenario.needs);
  }
  constexpr double kStartS = Scenario::kStartS;
  Script script =
      scenario.by_match ? opened(kWearer, kBeginMatch, kStartS) : opened(kGuard, kLogIn, kStartS);
  if (scenario.by_match) script.add(sim::record(kOwner, sim::ring(), 100), kPushToken, kStartS);
  script.add(scenario.wearable(), kPush, kStartS);
  EXPECT_EQ(expect_as_on_the_desktop(script).story(), scenario.story);
}

INSTANTIATE_TEST_SUITE_P(Each, Scenarios, testing::ValuesIn(service_test::scenarios()),
                         [](const auto& each) { return each.param.name; });

TEST(Firmware, GuardsRealWristsAsTheDesktopDoes) {
  REQUIRE_SHARED("data/wrist-test");
  for (const std::string name : {"wrist-test/S01.hea", "wrist-test/S02.hea"}) {
    Script script = opened(kGuard, kLogIn, 300);
    script.add(real(name, 300, 900), kPush);
    // The two round differently, and a suspicion within a hair of its limit may cross a window
    // later.
    EXPECT_THAT(expect_as_on_the_desktop(script, 2.01).story(), Contains("trusted: enrolled"))
        << name;
  }
}

/// Floats would step by 4 ms there.
TEST(Firmware, TimesStayExactInTheTwelfthHour) {
  constexpr double kLateS = 43'000.0625;
  io::Recording worn = sim::record(kOwner, ring_at_25_hz(), 160, {{sim::Person(2), 90}});
  for (Frame& frame : worn.frames) frame.time_s += kLateS;
  Script script = opened(kGuard, kLogIn, kLateS);
  script.add(worn, kPush);
  EXPECT_THAT(expect_as_on_the_desktop(script).story(), Contains("locked: stranger"));
}

TEST(Firmware, ASplitWearerEnrolsOnItsPhonesVerdict) {
  Script whole = opened(kWearer, kBeginMatch, 0);
  whole.add(sim::record(kOwner, sim::camera_pulse(), 31), kPushToken);
  whole.add(sim::record(kOwner, ring_at_25_hz(), 45), kPush);
  EXPECT_THAT(expect_as_on_the_desktop(split(whole, 20)).story(),
              ElementsAre("accept: same_pulse", "enrolling: matched", "trusted: enrolled"));
}

/// It prints the cost of making the enrolment again, for docs/firmware.md.
TEST(Firmware, EnrolsAgainFromALateTokensBeats) {
  Script whole = opened(kWearer, kBeginMatch, 0);
  whole.add(sim::record(kOwner, sim::finger(), 31), kPushToken, 3);
  whole.add(sim::record(kOwner, ring_at_25_hz(), 45), kPush);
  for (const Script& script : {whole, split(whole, 23)}) {
    const Outcome board = expect_as_on_the_desktop(script);
    ASSERT_THAT(board.story(),
                ElementsAre("accept: same_pulse", "enrolling: matched", "trusted: enrolled"));
    EXPECT_GT(board.events.back().time_s, 27);
    fmt::print("At {} s: {} bytes of stack, {:.1f} million instructions\n", board.events[0].time_s,
               board.cost.stack_bytes,
               static_cast<double>(board.cost.most_instructions_in_a_call) / 1e6);
  }
}

/// The lock, with its wipe, then lies deepest in the stack.
TEST(Firmware, AVerdictOnAClockThatSteppedBackGrantsNothing) {
  Script whole = opened(kWearer, kBeginMatch, 0);
  whole.add(sim::record(kOwner, sim::camera_pulse(), 31), kPushToken);
  whole.add(sim::record(kOwner, ring_at_25_hz(), 20), kPush);
  Script ring = split(whole, 21);
  ring.calls.back().time_s = 10;
  EXPECT_THAT(expect_as_on_the_desktop(ring).story(), ElementsAre("retry: holes"));
}

TEST(Firmware, TheHeadersSizesAreEnoughAndLessThanIsUsedIsRefused) {
  for (const std::uint32_t kind : {kGuard, kWearer, kSplitWearer}) {
    for (const auto& [channels, token_channels] : {std::pair(1U, 1U), {8, 1}, {1, 8}, {8, 8}}) {
      SCOPED_TRACE(fmt::format("kind {}, {} and {} channels", kind, channels, token_channels));
      Script script{{kind, channels, token_channels, 15, 0, 3}, {{kLogIn, 0, {}}}};
      const Cost ample = on_the_board(script).cost;
      ASSERT_EQ(ample.status, SAMEPULSE_OK);
      EXPECT_GT(ample.bytes_used, ample.bytes_given * 97 / 100);

      const auto least = static_cast<std::uint32_t>(ample.bytes_used);
      for (const std::uint32_t bytes : {1U, least / 2, least - 1, least}) {
        script.setup.bytes = bytes;
        const Outcome tight = on_the_board(script);
        EXPECT_EQ(tight.cost.status, bytes == least ? SAMEPULSE_OK : SAMEPULSE_OUT_OF_MEMORY);
        EXPECT_EQ(tight.events.size(), bytes == least ? 1U : 0U);
        EXPECT_EQ(tight.cost.bytes_spoilt, 0U);
      }
    }
  }
}

TEST(Firmware, HasNoHeapOrExceptionsAndAGuardLeavesTheMatchOut) {
  const auto symbols = [](const std::string& program) {
    return test::run({"arm-none-eabi-nm", "--demangle", image(program)}).out;
  };
  for (const char* const banned : {"malloc", "_sbrk", "__cxa_throw", "_Unwind", "hwy"})
    EXPECT_THAT(symbols("player"), Not(HasSubstr(banned)));
  EXPECT_THAT(symbols("player"), HasSubstr("kMatchModel"));
  EXPECT_THAT(symbols("ring"), Not(HasSubstr("kMatchModel")));
  EXPECT_THAT(symbols("player"), HasSubstr(" t operator new("));
}

TEST(Example, PaysThroughItsPausesAndLocksWhenTheRingComesOff) {
  Script script = opened(kGuard, kLogIn, 1);
  script.add(
      sim::record(kOwner, ring_with_all_channels(), 240, {{.to = {}, .at_s = 180, .handled_s = 5}}),
      kPush);
  const Outcome ring = on_the_board(script, "ring");
  ASSERT_THAT(ring.story(), ElementsAre("enrolling: opened", "trusted: enrolled", "doubt: off_skin",
                                        testing::StartsWith("locked"), "paid: in_the_dark"));
  EXPECT_NEAR(ring.events[2].time_s, 182, 3);
  EXPECT_NEAR(ring.events[4].time_s, 75, 10);
}

TEST(Example, StopsPayingWhenItsLoopEnds) {
  Script script = opened(kGuard, kLogIn, 1);
  script.add(sim::record(kOwner, ring_with_all_channels(), 40), kPush);
  EXPECT_THAT(on_the_board(script, "ring").story(),
              ElementsAre("enrolling: opened", "trusted: enrolled", "paid: in_the_dark"));
}

/// A benchmark: it prints the figures of docs/firmware.md. The counts are the same on every run.
TEST(Costs, OfEachKindOfEngine) {
  constexpr double kLengthS = 1800;
  Script whole = opened(kWearer, kBeginMatch, 0);
  whole.add(sim::record(kOwner, sim::camera_pulse(), 31), kPushToken);
  whole.add(sim::record(kOwner, ring_at_25_hz(), kLengthS), kPush);
  Script guard = opened(kGuard, kLogIn, 0);
  guard.add(sim::record(kOwner, ring_at_25_hz(), kLengthS), kPush);
  for (const auto& [name, script] :
       {std::pair("A guard", guard), {"A split wearer", split(whole, 20)}, {"A wearer", whole}}) {
    const Outcome board = expect_as_on_the_desktop(script);
    EXPECT_EQ(board.story().back(), "trusted: enrolled");
    fmt::print(
        "{}: {} bytes, {} of stack; {:.2f} million instructions a second, {:.1f} in a call\n", name,
        board.cost.bytes_used, board.cost.stack_bytes,
        static_cast<double>(board.cost.instructions) / kLengthS / 1e6,
        static_cast<double>(board.cost.most_instructions_in_a_call) / 1e6);
  }
  fmt::print("{}", test::run({"arm-none-eabi-size", image("ring"), image("player")}).out);
}

}  // namespace
}  // namespace samepulse::firmware_test
