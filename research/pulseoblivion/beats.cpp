#include "pulseoblivion/beats.hpp"

#include <algorithm>
#include <utility>

#include "core/guard/beat_template.hpp"
#include "core/guard/encoder.hpp"
#include "core/guard/pulse_gate.hpp"

namespace samepulse::pulseoblivion {
namespace {

constexpr double kRateHz = guard::Encoder::kRateHz;
/// An embedding that comes later than this after a beat belongs to none.
constexpr double kLongestBeatS = 3;

void add_embeddings(std::vector<Beat>& beats, const eval::Track& track,
                    signal::ChannelChoice choice, const nn::Model& model) {
  guard::Encoder encoder(model);
  guard::PulseGate gate(model, encoder.summary().size());
  const double end_s = beats.back().time_s;
  track.for_each_stretch(choice, kRateHz, [&](double first_s, signal::Values values) {
    encoder.reset();
    gate.reset();
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double time_s = first_s + static_cast<double>(i) / kRateHz;
      if (time_s >= end_s) return;
      auto window = encoder.push(values[i]);
      if (!window) continue;
      if (!gate.passes(encoder.summary(), window->quality)) window->quality = 0;
      const auto next = std::ranges::upper_bound(beats, time_s, {}, &Beat::time_s);
      if (next != beats.begin() && time_s - next[-1].time_s < kLongestBeatS)
        next[-1].embeddings.push_back(*window);
    }
  });
}

}  // namespace

std::vector<Beat> find_beats(const eval::Track& track, std::size_t most,
                             const nn::Model* standard) {
  const eval::Survey survey = eval::survey(track);
  std::vector<Beat> beats;
  for (const eval::PaperBeat& beat : eval::paper_beats(track, survey)) {
    // Counting starts at the first clean beat, as enrolment does.
    if (beats.size() < most && (beat.usable || !beats.empty())) beats.push_back({beat});
  }
  if (standard != nullptr && !beats.empty()) add_embeddings(beats, track, survey.choice, *standard);
  return beats;
}

Window clean_beats(std::span<const Beat> beats) {
  return cut(beats, beats.size(), 1).buffer;
}

Cut cut(std::span<const Beat> beats, std::size_t buffer_beats, std::size_t window_beats) {
  Cut parts;
  Window open;
  for (const Beat& beat : beats) {
    if (parts.buffer.size() < buffer_beats) {
      if (beat.usable) parts.buffer.push_back(&beat);
    } else {
      if (!open.empty() && open.back()->stretch != beat.stretch) open.clear();
      open.push_back(&beat);
      if (open.size() == window_beats) parts.windows.push_back(std::exchange(open, {}));
    }
  }
  return parts;
}

std::vector<signal::Beat> waves_of(const Window& window) {
  std::vector<signal::Beat> waves(window.size());
  std::ranges::transform(window, waves.begin(), &Beat::beat);
  return waves;
}

reproduce::Matrix scaled(const Window& window, double size) {
  reproduce::Matrix rows{signal::kBeatSamples};
  for (const Beat* beat : window) rows.add(beat->beat.shape);
  for (float& value : rows.values) value = static_cast<float>(value / size);
  return rows;
}

reproduce::Matrix scaled(const Window& window) {
  return scaled(window, guard::beat_size(waves_of(window)));
}

}  // namespace samepulse::pulseoblivion
