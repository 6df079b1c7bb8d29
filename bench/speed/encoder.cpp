#include "core/guard/encoder.hpp"

#include <sstream>

#include "core/guard/standard_recogniser.hpp"
#include "core/signal/resampler.hpp"
#include "io/models/shipped.hpp"
#include "io/output_file.hpp"
#include "speed/tables.hpp"
#include "speed/timing.hpp"

namespace samepulse::bench {
namespace {

using guard::Encoder;
using guard::GainControl;

/// What the convolutions are given, which is where the peer starts.
std::vector<float> gain_controlled(const std::vector<double>& wave) {
  signal::BandPass filter = Encoder::band_pass();
  filter.reset(wave.front());
  GainControl gain_control;
  std::vector<float> steps;
  for (std::size_t i = 0; i < wave.size(); ++i) {
    const auto step = gain_control.push(static_cast<float>(filter.step(wave[i])));
    if (i >= GainControl::kLookAhead) steps.insert(steps.end(), step.begin(), step.end());
  }
  return steps;
}

}  // namespace

void print_encoder_ratio(const Setting& setting, std::vector<std::string> peer) {
  std::vector<double> wave;
  signal::Resampler resampler(Encoder::kRateHz);
  for (const Frame& frame : setting.recording.frames)
    resampler.push(frame.time_s, frame.pulse[0], [&](auto, double cell) { wave.push_back(cell); });
  const std::vector<float> steps = gain_controlled(wave);
  peer.push_back(setting.folder / "steps.f32");
  io::write_file(peer.back(),
                 {reinterpret_cast<const char*>(steps.data()), std::span(steps).size_bytes()});
  std::istringstream jobs(cost_of(peer, setting.folder, 1).output);

  Encoder encoder(models::shipped(guard::kStandardKind));
  Timed ours;
  ours.seconds = seconds_of([&] {
    encoder.reset();
    double windows = 0;
    for (const double value : wave) {
      if (const auto window = encoder.push(value))
        ours.result += (window->quality - ours.result) / ++windows;
    }
  });
  print_row("The encoder, by ONNX Runtime", ours, read_job(jobs, "encoder"), "as the mean quality");
}

}  // namespace samepulse::bench
