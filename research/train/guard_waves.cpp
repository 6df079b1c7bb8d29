#include "train/guard_waves.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/guard/encoder.hpp"
#include "core/session/contact_watch.hpp"
#include "core/signal/pulse_stream.hpp"

namespace samepulse::lab {
namespace {

using guard::Encoder;

constexpr double kRateHz = Encoder::kRateHz;
constexpr double kShortestWaveS = 40;

}  // namespace

std::vector<Wave> read_waves(const eval::GuardRecording& recording) {
  std::vector<Wave> waves;
  signal::BandPass filter = Encoder::band_pass();
  signal::PulseCheck check(kRateHz, signal::PulseProbe::kWindowS);
  session::ContactWatch contact;
  signal::PulseStream stream(recording.track.sensor(), check, [&](const auto& sample) {
    if (sample.starts_stretch) {
      waves.push_back({static_cast<const eval::Origin&>(recording), {}, {}, {}});
      filter.reset(sample.value);
    }
    waves.back().raw.push_back(sample.value);
    waves.back().filtered.push_back(static_cast<float>(filter.step(sample.value)));
    // One that has stuck teaches nothing.
    const bool works = contact.says() == session::Wear::on_skin;
    if (recording.track.sensor().others.conductance)
      waves.back().conductances.push_back(works ? contact.conductance() : guard::Conductance{});
  });
  for (std::size_t i = 0; i < recording.track.size(); ++i) {
    const Frame frame = recording.track.frame(i);
    contact.push(frame.time_s, frame.contact);
    stream.push(frame);
  }
  std::erase_if(waves, [](const Wave& wave) {
    return wave.raw.size() < signal::samples_in(kShortestWaveS, kRateHz);
  });
  return waves;
}

WavePicker::WavePicker(std::vector<const Wave*> waves, std::size_t most_people)
    : waves_(std::move(waves)) {
  std::map<std::size_t, double> samples;
  std::map<std::size_t, std::set<std::size_t>> people;
  for (const Wave* wave : waves_) {
    samples[wave->origin.manifest] += static_cast<double>(wave->raw.size());
    people[wave->origin.manifest].insert(wave->origin.person);
  }
  cumulative_.push_back(0);
  for (const Wave* wave : waves_) {
    const double all = samples[wave->origin.manifest];
    const std::size_t counted = std::min(people[wave->origin.manifest].size(), most_people);
    const double weight = std::cbrt(all * static_cast<double>(counted));
    cumulative_.push_back(cumulative_.back() +
                          weight * static_cast<double>(wave->raw.size()) / all);
  }
}

std::size_t WavePicker::minutes() const {
  std::size_t samples = 0;
  for (const Wave* wave : waves_) samples += wave->raw.size();
  return 1 + samples / signal::samples_in(60, kRateHz);
}

double WavePicker::share(std::size_t index) const {
  return (cumulative_[index + 1] - cumulative_[index]) / cumulative_.back();
}

std::size_t WavePicker::pick_index(sim::Draws& draws) const {
  const auto after = std::ranges::upper_bound(cumulative_, draws.uniform(0, cumulative_.back()));
  return std::min(static_cast<std::size_t>(after - cumulative_.begin()), waves_.size()) - 1;
}

}  // namespace samepulse::lab
