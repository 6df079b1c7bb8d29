#include "core/guard/timeline.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/signal/statistics.hpp"
#include "core/wide_vectors.hpp"

namespace samepulse::guard {
namespace {

using Vector = Eigen::Matrix<float, kEmbeddingSize, 1>;

constexpr float kBlockWindows = 3;
/// The first blocks hold one window each, so that a swap early in the enrolment has a reference.
constexpr std::size_t kSingleBlocks = 3;
/// Windows that are closer than this share signal.
constexpr std::int64_t kApart = 3;
constexpr std::size_t kFew = 5;
constexpr float kMostBlend = 3;
/// In blocks.
constexpr std::size_t kLatest = 2;
constexpr std::size_t kRecent = 7;
constexpr std::size_t kUsual = 27;
constexpr std::size_t kHabitual = 64;
/// The scorer has met no more than these.
constexpr float kMostProbeWindows = 300;
constexpr std::size_t kMostBlocks = 150;
constexpr std::int64_t kLongestGap = 450;
constexpr std::uint16_t kMostMissed = 100;
/// A typical wearer's familiarity, which counts as one clean window.
constexpr float kTypicalFamiliarity = 2;
constexpr float kTypicalSpread = 0.55F;

std::size_t back_from(std::size_t end, std::size_t count) {
  return end - std::min(end, count);
}

}  // namespace

inline void Timeline::Sum::include(const Block& block) {
  block.direction.add_to(embedding, block.scale);
  add(block);
}

void Timeline::Sum::merge_into(Block& block) {
  include(block);
  static_cast<Totals&>(block) = *this;
  block.scale = block.direction.point_along(embedding);
}

Direction<std::int16_t> Timeline::Sum::direction() const {
  Direction<std::int16_t> found;
  found.point_along(embedding);
  return found;
}

void Timeline::Sum::measure() {
  inverse_length = 1 / (Vector::Map(embedding.data()).norm() + 1e-9F);
}

float Timeline::Sum::cosine(const Sum& other) const {
  return Vector::Map(embedding.data()).dot(Vector::Map(other.embedding.data())) * inverse_length *
         other.inverse_length;
}

Timeline::Timeline(std::size_t capacity) : capacity_(capacity) {
  blocks_.reserve(capacity);
}

void Timeline::add(const Window& window, std::int64_t index) {
  if (window.quality == 0) {
    ++missed_;
    return;
  }
  if (!std::exchange(last_is_open_, true)) {
    if (blocks_.size() == capacity_) merge_closest();
    blocks_.emplace_back().first = static_cast<std::int32_t>(index);
    blocks_.back().missed_at_first = missed_;
  }
  Sum one{{window.quality * window.quality, 1, std::clamp(window.blend, -kMostBlend, kMostBlend)},
          window.embedding};
  Vector::Map(one.embedding.data()) *= one.weight;
  Block& block = blocks_.back();
  one.merge_into(block);
  block.last = static_cast<std::int32_t>(index);
  block.missed_at_last = missed_;
  if (block.windows >= kBlockWindows || blocks_.size() <= kSingleBlocks) cut();
}

void Timeline::cut() {
  if (!std::exchange(last_is_open_, false)) return;
  Block& block = blocks_.back();
  const std::size_t end = back_from(blocks_.size(), kLatest + 1);
  const auto direction = sum(blocks_.size() - 1, blocks_.size()).direction();
  float nearest = -1;
  for (std::size_t i = 0; i < end; ++i)
    nearest = std::max(nearest, direction.cosine(blocks_[i].direction));
  if (end > 0) block.familiarity = std::max(closeness(nearest), 1e-3F);
}

void Timeline::merge_closest() {
  // The first blocks stay as they were enrolled.
  std::size_t best = kRecent;
  float highest = -1;
  for (std::size_t i = kRecent; i + 1 < capacity_ - kUnmerged; ++i) {
    const float cosine = blocks_[i].direction.cosine(blocks_[i + 1].direction);
    if (cosine > highest) best = i;
    highest = std::max(highest, cosine);
  }
  sum(best + 1, best + 2).merge_into(blocks_[best]);
  blocks_[best].last = blocks_[best + 1].last;
  blocks_[best].missed_at_last = blocks_[best + 1].missed_at_last;
  blocks_.erase(blocks_.begin() + static_cast<std::ptrdiff_t>(best + 1));
}

void Timeline::leave_out(ChangePoint point) {
  // The first blocks stay, for the review of the enrolment.
  const auto later = std::span(blocks_).subspan(std::min(kRecent, blocks_.size()));
  const auto left = std::ranges::remove_if(later, [=](const Block& block) {
    return block.first >= point.before && block.first < point.from;
  });
  std::ranges::fill(left, Block{});
  blocks_.resize(blocks_.size() - left.size());
}

void Timeline::wipe() {
  std::ranges::fill(blocks_, Block{});
  blocks_.clear();
  missed_ = 0;
  last_is_open_ = false;
}

std::int64_t Timeline::start(std::size_t blocks_back) const {
  return blocks_[back_from(blocks_.size() - 1, blocks_back)].first;
}

Timeline::Sum Timeline::sum(std::size_t first, std::size_t end) const {
  return sum(first, end, {});
}

SAMEPULSE_ALSO_FOR_AVX2 Timeline::Sum Timeline::sum(std::size_t first, std::size_t end,
                                                    Sum total) const {
  for (std::size_t i = first; i < end; ++i) total.include(blocks_[i]);
  total.measure();
  return total;
}

SAMEPULSE_ALSO_FOR_AVX2 bool Timeline::compare(ChangePoint point, ChangeFeatures& features) const {
  const auto first_with = [this](std::int32_t Block::* end, std::int64_t at_least) {
    return static_cast<std::size_t>(std::ranges::lower_bound(blocks_, at_least, {}, end) -
                                    blocks_.begin());
  };
  const std::size_t count = blocks_.size();
  const std::size_t from = first_with(&Block::first, point.from);
  if (from == count) return false;
  const std::size_t before =
      first_with(&Block::last, std::min(point.before, blocks_[from].first + 1 - kApart));
  if (before == 0) return false;

  const Sum probe = sum(from, count);
  const auto direction = probe.direction();
  std::array<float, kFew> best{};
  best.fill(-1);
  std::size_t nearest = 0;
  float weighted = 0;
  float weight = 0;
  for (std::size_t i = 0; i < before; ++i) {
    float cosine = direction.cosine(blocks_[i].direction);
    weighted += blocks_[i].weight * cosine;
    weight += blocks_[i].weight;
    if (cosine <= best.back()) continue;
    if (cosine > best.front()) nearest = i;
    for (float& kept : best) cosine = std::min(cosine, std::exchange(kept, std::max(kept, cosine)));
  }
  const auto few = std::span(best).first(std::min(kFew, before));
  const Sum latest = sum(back_from(before, kLatest), before);
  const Sum recent = sum(back_from(before, kRecent), back_from(before, kLatest), latest);
  const Sum usual = sum(back_from(before, kUsual), back_from(before, kRecent), recent);
  const Sum onset = sum(from, std::min(from + kLatest, count));
  const Sum end = sum(std::max(from, back_from(count, kLatest)), count);
  const auto worth = [](const Sum& part) { return std::log(part.weight + 0.05F); };

  features[kProbeWindows] = std::log(std::min(probe.windows, kMostProbeWindows));
  features[kProbeWeight] = worth(probe) - std::log(probe.windows) + features[kProbeWindows];
  features[kProbeCohesion] = probe.cohesion();
  features[kToNearest] = closeness(best.front());
  features[kToNearestFew] = closeness(signal::mean(few));
  features[kToAll] = closeness(weighted / weight);
  features[kToLatest] = closeness(probe.cosine(latest));
  features[kLatestWeight] = worth(latest);
  features[kToRecent] = closeness(probe.cosine(recent));
  features[kRecentWeight] = worth(recent);
  features[kRecentCohesion] = recent.cohesion();
  features[kToUsual] = closeness(probe.cosine(usual));
  features[kUsualCohesion] = usual.cohesion();
  features[kOnsetWeight] = worth(onset);
  features[kOnsetToLatest] = closeness(onset.cosine(latest));
  features[kOnsetToProbe] = closeness(onset.cosine(probe));
  features[kEndWeight] = worth(end);
  features[kEndToNearest] = closeness(end.direction().cosine(blocks_[nearest].direction));
  features[kEndToUsual] = closeness(end.cosine(usual));
  features[kReferenceQuality] = std::sqrt(usual.weight / usual.windows);
  features[kReferenceBlocks] = std::log(static_cast<float>(std::min(before, kMostBlocks)));
  const std::int64_t gap = blocks_[from].first - blocks_[before - 1].last;
  features[kGap] = std::log(static_cast<float>(std::min(gap, kLongestGap)));
  describe_habits(before, features);

  const auto missed = [](std::uint16_t since, std::uint16_t until) {
    return std::log1p(
        static_cast<float>(std::min(static_cast<std::uint16_t>(until - since), kMostMissed)));
  };
  const std::uint16_t at_reference = blocks_[before - 1].missed_at_last;
  const std::uint16_t at_probe = blocks_[from].missed_at_first;
  features[kMissedBefore] =
      missed(blocks_[back_from(before, kLatest)].missed_at_first, at_reference);
  features[kMissedBetween] = missed(at_reference, at_probe);
  features[kMissedAfter] =
      missed(at_probe, blocks_[std::min(from + kLatest, count) - 1].missed_at_last);
  features[kQualityBetween] = std::sqrt(blocks_[from - 1].weight / blocks_[from - 1].windows);
  return true;
}

void Timeline::describe_habits(std::size_t end, ChangeFeatures& features) const {
  float weight = 1;
  float total = kTypicalFamiliarity;
  float squares = kTypicalFamiliarity * kTypicalFamiliarity + kTypicalSpread * kTypicalSpread;
  for (std::size_t i = back_from(end, kHabitual); i < end; ++i) {
    const Block& block = blocks_[i];
    if (block.familiarity == 0) continue;
    weight += block.weight;
    total += block.weight * block.familiarity;
    squares += block.weight * block.familiarity * block.familiarity;
  }
  const float mean = total / weight;
  features[kFamiliarity] = mean;
  features[kFamiliaritySpread] = std::sqrt(std::max(squares / weight - mean * mean, 0.0F));
}

}  // namespace samepulse::guard
