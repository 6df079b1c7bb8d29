// speed_bench SAMEPULSE FOLDER RECORDING [PEER_COMMAND...]

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/open_recording.hpp"
#include "speed/tables.hpp"

int main(int argc, char** argv) try {
  using namespace samepulse;
  if (argc < 4) throw std::runtime_error("usage: SAMEPULSE FOLDER RECORDING [PEER_COMMAND...]");
  const bench::Setting setting{argv[1], argv[2], io::read_all(*io::open_recording(argv[3]))};
  const auto missing = [](const Frame& frame) { return std::isnan(frame.pulse[0]); };
  if (std::ranges::any_of(setting.recording.frames, missing)) {
    throw std::runtime_error("the peer needs a recording with no missing samples");
  }
  fmt::print("{}: {:.0f} s at {:g} Hz, {}\n\n", argv[3], setting.recording.duration_s(),
             setting.recording.info.rate_hz, setting.recording.info.format);
  if (argc > 4) bench::print_ratios(setting, {argv + 4, argv + argc});
  fmt::print("\n");
  bench::print_scaling(setting);
} catch (const std::exception& error) {
  fmt::print(stderr, "speed_bench: {}\n", error.what());
  return 2;
}
