#include "core/guard/paper_recogniser.hpp"

#include <algorithm>

namespace samepulse::guard {
namespace {

constexpr double kStretchS = 8;
constexpr auto kStretchSamples = static_cast<std::int64_t>(kStretchS * signal::kBeatRateHz);
constexpr auto kMostBeatsInStretch = static_cast<std::size_t>(4 * kStretchS);

}  // namespace

PaperRecogniser::PaperRecogniser(const nn::Model& model, PaperSettings settings)
    : settings_(settings),
      check_(signal::kBeatRateHz, kStretchS),
      template_(model, settings),
      recent_(kStretchSamples) {
  beats_.reserve(std::max(settings.buffer_beats + kMostBeatsInStretch, settings.window_beats));
}

Finding PaperRecogniser::push(double value) {
  if (const auto beat = beat_stream_.push(value)) beats_.push_back(*beat);
  recent_.push(value);
  if (template_.size() == 0)
    return recent_.count() % kStretchSamples == 0 ? enrol() : Finding::nothing;
  return beats_.size() < settings_.window_beats ? Finding::nothing : vote();
}

[[gnu::noinline]] Finding PaperRecogniser::enrol() {
  if (check_.judge(recent_.at_most(kStretchSamples)).heartlike()) checked_beats_ = beats_.size();
  keep_beats(checked_beats_);
  if (checked_beats_ < settings_.buffer_beats) return Finding::nothing;

  template_.enrol(std::span(beats_).last(settings_.buffer_beats));
  keep_beats(0);
  return Finding::enrolled;
}

Finding PaperRecogniser::vote() {
  const bool alive = check_.liveness(recent_.at_most(kStretchSamples)) >= signal::Liveness::kAlive;
  const bool passed = alive ? template_.follow(beats_) : template_.vote(beats_).passed;
  keep_beats(0);
  if (!passed) return Finding::stranger;
  return alive ? Finding::wearer : Finding::nothing;
}

void PaperRecogniser::keep_beats(std::size_t count) {
  std::ranges::fill(std::span(beats_).subspan(count), signal::Beat{});
  beats_.resize(count);
  checked_beats_ = count;
}

void PaperRecogniser::interrupt(Break /*cause*/) {
  beat_stream_.reset();
  keep_beats(0);
  recent_.clear();
}

void PaperRecogniser::forget() {
  interrupt(Break::take_off);
  check_.wipe();
  template_.forget();
}

}  // namespace samepulse::guard
