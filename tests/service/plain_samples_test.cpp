// The quick reader of samples must change nothing that a wearable can see.
#include "service/plain_samples.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/notices.hpp"
#include "service/steps.hpp"

namespace samepulse::service_test {
namespace {

using service::read_plain_samples;
using testing::ElementsAre;
using testing::IsNan;

TEST(PlainSamples, AreReadInAnyOrderOfKeys) {
  const auto lists = read_plain_samples(
      R"({"values": [[512, null], [-1e3, 0.1]], "type": "samples", "times": [1, 1042.32]})", 2);
  ASSERT_TRUE(lists);
  EXPECT_THAT(lists->times, ElementsAre(1, 1042.32));
  EXPECT_THAT(lists->values, ElementsAre(512, IsNan(), -1000, 0.1));
}

TEST(PlainSamples, AreWhatOurOwnClientSends) {
  const Sensor sensor{2, Polarity::down, {true, true, true, true}};
  const std::string message = service::notice::samples(std::vector<Frame>(3), sensor);
  EXPECT_TRUE(read_plain_samples(message, row_size(sensor)));
}

/// Why the service drops a wearable that says this. Empty if it doesn't.
std::string objection_to(const std::string& message) {
  World world;
  Party& ring = world.wearable("Ring", kOwner);
  ring.signal = {};
  ring.say(message);
  world.pass(0.1);
  return ring.close_reason;
}

TEST(PlainSamples, OtherValidSamplesAreStillTaken) {
  for (const char* message :
       {R"({"type":"samples","times":[1],"values":[[1]],"battery":80})",
        R"({"type":"samples","times":[1],"values":[[100000000000000000000]]})",
        R"({"type":"samples","times":"the last one counts","times":[1],"values":[[1]]})",
        "\xEF\xBB\xBF"
        R"({"type":"samples","times":[1],"values":[[1]]})"})
    EXPECT_EQ(objection_to(message), "") << message;
}

TEST(PlainSamples, EachFaultKeepsItsRefusal) {
  constexpr auto kRows = "'values' must be a list of rows, each with a number for each channel";
  for (const auto& [message, why] : std::vector<std::pair<std::string, std::string>>{
           {R"({"type":"samples","times":[1],"values":[[1]]}])", "not a JSON object"},
           {R"({"type":"samples","times":[1],"values":[[1e999]]})", "not a JSON object"},
           {R"({"type":"samples","times":[null],"values":[[1]]})",
            "'times' must be a list of numbers"},
           {R"({"type":"samples","times":[1],"values":[[true]]})", kRows},
           {R"({"type":"samples","times":[1,2],"values":[[1,2]]})", kRows},
           {R"({"type":"samples","times":[1],"values":[[1]],"values":7})", kRows},
           {R"({"type":"samples","times":[1,2],"values":[[1]]})",
            "'values' must be as many as the times"},
           {R"({"type":"samples","times":[1e11],"values":[[1]]})",
            "'times' must be in seconds, and under 1e11"},
           {R"({"type":"sample","times":[1],"values":[[1]]})",
            "'type' must be one that this role may send"},
           {service::notice::samples(std::vector<Frame>(1001), {}),
            "'times' must be at most 1000"}})
    EXPECT_EQ(objection_to(message), why) << message.substr(0, 80);
}

}  // namespace
}  // namespace samepulse::service_test
