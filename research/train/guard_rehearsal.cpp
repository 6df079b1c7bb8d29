#include "train/guard_rehearsal.hpp"

#include "core/guard/detector.hpp"
#include "core/guard/encoder.hpp"
#include "core/guard/pulse_gate.hpp"

namespace samepulse::lab {
namespace {

constexpr std::size_t kRehearsalsOfMinute = 2;
constexpr std::size_t kStrangerTries = 30;

}  // namespace

std::vector<double> excerpt(const Wave& wave, const std::optional<Disguise>& disguise,
                            std::size_t count, sim::Draws& draws) {
  count = std::min(count, wave.raw.size() - 1);
  const std::size_t start = 1 + draws.below(wave.raw.size() - count);
  const auto raw = std::span(wave.raw).subspan(start, count);
  std::vector<double> values(raw.begin(), raw.end());
  if (disguise) {
    const auto disguised = disguise->apply(wave.filtered, static_cast<double>(start), count);
    values.assign(disguised.begin(), disguised.end());
  }
  const signal::Moments moments = signal::moments(values);
  for (double& value : values) value = (value - moments.mean) / (moments.deviation + 1e-12);
  return values;
}

const Wave* stranger_to(const Wave& wave, const WavePicker& picker, sim::Draws& draws) {
  for (std::size_t left = kStrangerTries; left-- > 0;) {
    const Wave& other = picker.pick(draws);
    if (other.origin.manifest == wave.origin.manifest && other.origin.person != wave.origin.person)
      return &other;
  }
  return nullptr;
}

std::optional<std::size_t> play(
    signal::Values values, const nn::Model& model,
    const std::function<void(const guard::Timeline&, std::int64_t)>& visit) {
  guard::Encoder encoder(model);
  guard::PulseGate gate(model, encoder.summary().size());
  guard::Timeline timeline;
  std::optional<std::size_t> enrolment;
  std::int64_t index = 0;
  std::size_t good = 0;
  for (std::size_t at = 0; at < values.size(); ++at) {
    auto window = encoder.push(values[at]);
    if (!window) continue;
    if (!gate.passes(encoder.summary(), window->quality) ||
        (!enrolment && guard::is_too_poor_to_enrol(*window, static_cast<std::size_t>(index))))
      window->quality = 0;
    timeline.add(*window, index++);
    if (window->quality > 0 && ++good == guard::kEnrolledWindows) enrolment = at;
    visit(timeline, index);
  }
  return enrolment;
}

std::vector<float> rehearse_pairs(const WavePicker& picker, std::size_t most,
                                  const TrainSettings& settings, const std::string& label,
                                  const std::function<void(sim::Draws&, Sides&)>& rehearse) {
  std::vector<Sides> rehearsals(std::min(most, kRehearsalsOfMinute * picker.minutes()));
  const auto add = [&](std::size_t i) {
    sim::Draws draws(settings.seed, i + 1);
    rehearse(draws, rehearsals[i]);
  };
  eval::parallel_for(rehearsals.size(), add, settings.progress, label);
  Sides all;
  for (Sides& sides : rehearsals) {
    std::ranges::move(sides.first, std::back_inserter(all.first));
    std::ranges::move(sides.second, std::back_inserter(all.second));
  }
  std::vector<float> rows;
  if (all.first.empty() || all.second.empty()) return rows;
  for (std::size_t i = 0; i < std::max(all.first.size(), all.second.size()); ++i) {
    for (const auto* row : {&all.first[i % all.first.size()], &all.second[i % all.second.size()]})
      rows.insert(rows.end(), row->begin(), row->end());
  }
  return rows;
}

}  // namespace samepulse::lab
