#include "io/manifest.hpp"
#include "io/open_recording.hpp"
#include "support/files.hpp"
#include "two_devices.hpp"

namespace samepulse::test {
namespace {

/// Real wrists. The ring stands for a driver's left band.
class Drivers : public TwoDevices {
 protected:
  static constexpr auto kManifest = "data/drivers/match.csv";
  static constexpr double kFromS = 2400;
  static constexpr double kJoinS = 400;

  /// Ten minutes of a drive, from time 0.
  static io::Recording drive(std::size_t index, bool left, double clock_error_s = 0) {
    const io::MatchRow row = io::read_match_manifest(shared(kManifest)).at(index);
    const io::Entry& entry = left ? row.token : row.wearable;
    const auto source = io::open_recording(entry.path, entry.options);
    io::Recording recording{source->info(), {}};
    while (auto frame = source->next()) {
      frame->time_s += (left ? 0 : row.offset_s) + clock_error_s - kFromS;
      if (frame->time_s > 600) break;
      if (frame->time_s >= 0) recording.frames.push_back(*frame);
    }
    return recording;
  }

  void load_drive(std::size_t index, double clock_error_s = 0) {
    ring_.script = band_.script = std::nullopt;
    ring_.signal = drive(index, true);
    band_.signal = drive(index, false, clock_error_s);
  }
};

TEST_F(Drivers, TwoWristsRaiseNoDisputeEvenWithTheMostErrorOfTheirClocks) {
  REQUIRE_SHARED(kManifest);
  load_drive(3, 2 * SecondPulse::kMostUncertaintyS);
  start();
  pass_until(599);
  for (const Device* device : {&ring_, &band_}) {
    EXPECT_NE(device->state(), State::locked);
    EXPECT_THAT(device->reasons(), testing::Not(testing::Contains("second_differs")));
  }
}

TEST_F(Drivers, AWristThatIsSwappedLocksThoughItsShapeIsFooled) {
  REQUIRE_SHARED(kManifest);
  load_drive(3);
  band_.script.emplace();
  start();
  const io::Recording stranger = drive(6, false);
  for (auto i = static_cast<std::size_t>(kJoinS * 64); i < band_.signal.frames.size() - 1; ++i)
    band_.signal.frames[i].pulse = stranger.frames.at(i).pulse;
  pass_until(kJoinS);
  ASSERT_EQ(band_.state(), State::trusted);
  pass_until(kJoinS + 120);
  EXPECT_TRUE(band_.is(State::locked, Reason::second_differs));
}

}  // namespace
}  // namespace samepulse::test
