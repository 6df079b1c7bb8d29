#include "core/camera/fusion.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace samepulse::camera {
namespace {

/// In crops. No extractor looks further ahead.
constexpr std::size_t kMostWaiting = 200;
/// A part counts as if it repeated at least this well, since an irregular heart hardly does.
constexpr double kLeastRepetition = 0.1;
/// One of little trust counts as if it repeated at most so many times as well as the best of the
/// others. Or where they see nothing, it would be the only pulse.
constexpr double kMostAhead = 3;

}  // namespace

void Fusion::Part::take(std::span<const float> values) {
  waiting.insert(waiting.end(), values.begin(), values.end());
}

void Fusion::Part::start() {
  repetition = {};
  // Its values wait by as much as they lead the skin.
  waiting.assign(static_cast<std::size_t>(std::lround(extractor->timing().lead_s * kCropRateHz)),
                 0);
}

double Fusion::Part::readiness(std::size_t values) const {
  const auto warm_up = static_cast<double>(extractor->timing().warm_up_crops);
  if (warm_up == 0) return 1;
  return std::clamp((static_cast<double>(values) - warm_up) / (2 * warm_up), 0.0, 1.0);
}

void Fusion::add(std::unique_ptr<Extractor> extractor, double trust,
                 std::optional<Network> network) {
  parts_.push_back({std::move(extractor), trust, network});
  parts_.back().waiting.reserve(kMostWaiting);
  parts_.back().start();
  values_.reserve(kMostWaiting);
}

std::span<const float> Fusion::push(const Crop& crop) {
  ++crops_;
  for (Part& part : parts_) part.take(part.extractor->push(crop));
  values_.clear();
  const auto is_behind = [](const Part& part) { return part.waiting.empty(); };
  while (fused_ < crops_ && std::ranges::none_of(parts_, is_behind)) values_.push_back(fuse());
  return values_;
}

std::span<const float> Fusion::finish() {
  for (Part& part : parts_) part.take(part.extractor->finish());
  values_.clear();
  while (fused_ < crops_) values_.push_back(fuse());
  for (Part& part : parts_) part.start();
  crops_ = fused_ = 0;
  return values_;
}

bool Fusion::drop(Network network) {
  return std::erase_if(parts_, [network](const Part& part) { return part.network == network; }) > 0;
}

/// A part may have none, if the stretch was too short for it.
float Fusion::fuse() {
  Repetition::Correlations joint{};
  for (Part& part : parts_) {
    if (part.waiting.empty()) continue;
    part.levelled = part.repetition.step(part.waiting.front());
    for (std::size_t lag = 0; lag < joint.size(); ++lag)
      joint[lag] += part.readiness(fused_) * part.repetition.correlations()[lag];
  }
  const auto beat = static_cast<std::size_t>(std::ranges::max_element(joint) - joint.begin());

  const auto repetition = [beat](const Part& part) {
    return std::max(part.repetition.correlations()[beat], kLeastRepetition);
  };
  double best_trusted = kLeastRepetition;
  for (const Part& part : parts_) {
    if (part.trust >= 1) best_trusted = std::max(best_trusted, repetition(part));
  }

  double sum = 0;
  double weights = 1e-30;
  for (Part& part : parts_) {
    if (part.waiting.empty()) continue;
    const double weight =
        part.trust * part.readiness(fused_) * std::min(repetition(part), kMostAhead * best_trusted);
    sum += weight * part.levelled;
    weights += weight;
    part.waiting.erase(part.waiting.begin());
  }
  ++fused_;
  return static_cast<float>(sum / weights);
}

}  // namespace samepulse::camera
