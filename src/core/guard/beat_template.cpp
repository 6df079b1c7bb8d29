#include "core/guard/beat_template.hpp"

#include <algorithm>
#include <cmath>

#include "core/refuse.hpp"

namespace samepulse::guard {
namespace {

/// scikit-learn's default.
constexpr double kOutlierAbove = 1.5;

PaperSettings checked(PaperSettings settings) {
  if (settings.buffer_beats < 2 || settings.window_beats < 1 || settings.neighbours < 1 ||
      settings.vote_threshold <= 0 || settings.vote_threshold > 1) {
    refuse("the guard needs a buffer of 2 beats, a window of 1, a neighbour, and a vote above 0");
  }
  if (settings.template_beats < settings.buffer_beats) {
    refuse("the template must hold at least the beats of the buffer");
  }
  return settings;
}

}  // namespace

double beat_size(std::span<const signal::Beat> beats) {
  double energy = 0;
  for (const signal::Beat& beat : beats) {
    for (const double value : beat.shape) energy += value * value;
  }
  return std::sqrt(energy / static_cast<double>(beats.size() * signal::kBeatSamples));
}

BeatTemplate::BeatTemplate(const nn::Model& model, PaperSettings settings)
    : settings_(checked(settings)),
      encoder_(model, "encoder", signal::kBeatSamples),
      detector_(encoder_.outputs(), settings.template_beats, settings.neighbours) {
  pending_.reserve(std::max<std::size_t>(settings.update_every, 1) * settings.window_beats *
                   encoder_.outputs());
}

std::span<const float> BeatTemplate::encode(const signal::Beat& beat) {
  auto scaled = beat.shape;
  for (float& value : scaled) value = static_cast<float>(value / pulse_size_);
  return encoder_.run(scaled);
}

void BeatTemplate::enrol(std::span<const signal::Beat> beats) {
  forget();
  pulse_size_ = beat_size(beats);
  for (const signal::Beat& beat : beats) detector_.add(encode(beat));
}

WindowVote BeatTemplate::vote(std::span<const signal::Beat> window) {
  const auto inliers = std::ranges::count_if(window, [this](const signal::Beat& beat) {
    return detector_.factor(encode(beat)) <= kOutlierAbove;
  });
  const double share = static_cast<double>(inliers) / static_cast<double>(window.size());
  return {share, share >= settings_.vote_threshold};
}

void BeatTemplate::learn(std::span<const signal::Beat> window) {
  hold(window);
  update_if_due();
}

bool BeatTemplate::follow(std::span<const signal::Beat> window) {
  const std::size_t held = pending_.size();
  hold(window);
  const bool passed = surely_pass(std::span(pending_).subspan(held)) || vote(window).passed;
  passed ? update_if_due() : drop_pending(held);
  return passed;
}

bool BeatTemplate::surely_pass(std::span<const float> embeddings) {
  const std::size_t size = encoder_.outputs();
  const std::size_t count = embeddings.size() / size;
  double inliers = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (detector_.ceiling_on_factor(embeddings.subspan(i * size, size)) <= kOutlierAbove) ++inliers;
    if (inliers / static_cast<double>(count) >= settings_.vote_threshold) return true;
  }
  return false;
}

void BeatTemplate::hold(std::span<const signal::Beat> window) {
  for (const signal::Beat& beat : window) {
    const auto embedding = encode(beat);
    pending_.insert(pending_.end(), embedding.begin(), embedding.end());
  }
}

void BeatTemplate::update_if_due() {
  if (++pending_windows_ < settings_.update_every) return;
  if (settings_.update_every > 0) {
    for (std::size_t first = 0; first < pending_.size(); first += encoder_.outputs()) {
      detector_.add(std::span(pending_).subspan(first, encoder_.outputs()));
    }
  }
  drop_pending();
  pending_windows_ = 0;
}

void BeatTemplate::drop_pending(std::size_t from) {
  std::ranges::fill(std::span(pending_).subspan(from), 0);
  pending_.resize(from);
}

void BeatTemplate::forget() {
  encoder_.wipe();
  detector_.clear();
  drop_pending();
  pending_windows_ = 0;
  pulse_size_ = 0;
}

}  // namespace samepulse::guard
