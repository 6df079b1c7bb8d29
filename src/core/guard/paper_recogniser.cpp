#include "core/guard/paper_recogniser.hpp"

#include <algorithm>

namespace samepulse::guard {
namespace {

constexpr double kStretchS = 8;
constexpr auto kStretchSamples = static_cast<std::size_t>(kStretchS * signal::kBeatRateHz);
constexpr auto kMostBeatsInStretch = static_cast<std::size_t>(4 * kStretchS);

}  // namespace

PaperRecogniser::PaperRecogniser(const nn::Model& model, PaperSettings settings)
    : settings_(settings), check_(signal::kBeatRateHz, kStretchS), template_(model, settings) {
  beats_.reserve(std::max(settings.buffer_beats + kMostBeatsInStretch, settings.window_beats));
  stretch_.reserve(kStretchSamples);
}

Finding PaperRecogniser::push(double value) {
  if (const auto beat = beat_stream_.push(value)) beats_.push_back(*beat);
  if (template_.size() == 0) return enrol(value);
  return beats_.size() < settings_.window_beats ? Finding::nothing : vote();
}

[[gnu::noinline]] Finding PaperRecogniser::enrol(double value) {
  stretch_.push_back(value);
  if (stretch_.size() < kStretchSamples) return Finding::nothing;
  if (check_.judge(stretch_).heartlike()) checked_beats_ = beats_.size();
  keep_beats(checked_beats_);
  stretch_.clear();
  if (checked_beats_ < settings_.buffer_beats) return Finding::nothing;

  template_.enrol(std::span(beats_).last(settings_.buffer_beats));
  keep_beats(0);
  return Finding::enrolled;
}

Finding PaperRecogniser::vote() {
  const bool passed = template_.follow(beats_);
  keep_beats(0);
  return passed ? Finding::wearer : Finding::stranger;
}

void PaperRecogniser::keep_beats(std::size_t count) {
  std::ranges::fill(std::span(beats_).subspan(count), signal::Beat{});
  beats_.resize(count);
  checked_beats_ = count;
}

void PaperRecogniser::interrupt() {
  beat_stream_.reset();
  keep_beats(0);
  stretch_.assign(kStretchSamples, 0);
  stretch_.clear();
}

void PaperRecogniser::forget() {
  interrupt();
  check_.wipe();
  template_.forget();
}

}  // namespace samepulse::guard
