// speed_bench SAMEPULSE FOLDER RECORDING PAPERS_PYTHON ONNX_PYTHON, in the project's folder

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/open_recording.hpp"
#include "speed/tables.hpp"

int main(int argc, char** argv) try {
  using namespace samepulse;
  if (argc != 6)
    throw std::runtime_error("usage: SAMEPULSE FOLDER RECORDING PAPERS_PYTHON ONNX_PYTHON");
  const bench::Setting setting{argv[1], argv[2], argv[3],
                               io::read_all(*io::open_recording(argv[3]))};
  const auto missing = [](const Frame& frame) { return std::isnan(frame.pulse[0]); };
  if (std::ranges::any_of(setting.recording.frames, missing)) {
    throw std::runtime_error("the peer needs a recording with no missing samples");
  }
  fmt::print("{}: {:.0f} s at {:g} Hz, {}\n\n", argv[3], setting.recording.duration_s(),
             setting.recording.info.rate_hz, setting.recording.info.format);
  bench::print_ratios(setting, {argv[4], "bench/peer/peer.py", "models"});
  bench::print_encoder_ratio(
      setting, {argv[5], "bench/peer/onnx_encoder.py", "models/guard-default.safetensors"});
  fmt::print("\n");
  bench::print_scaling(setting);
} catch (const std::exception& error) {
  fmt::print(stderr, "speed_bench: {}\n", error.what());
  return 2;
}
