// A stranger who is faded in leaves no change point. But for a while two hearts beat in one signal,
// and what follows that is unlike what came before.
#include <algorithm>
#include <cmath>
#include <span>

#include "core/guard/timeline.hpp"

namespace samepulse::guard {
namespace {

/// In blocks: the most that is searched, the least on each side of a stretch, what stands for the
/// wearer before it, and the core of it.
constexpr std::size_t kSearched = 150;
constexpr std::size_t kLeastSide = 4;
constexpr std::size_t kBefore = 27;
constexpr std::size_t kCore = 5;
/// A stretch is reviewed until so many blocks have followed it.
constexpr std::size_t kLongestProbe = 40;
/// Log odds that each window must exceed, since mere noise gives about 0.
constexpr float kAllowance = 0.2F;
/// Log odds that a stretch loses for each block since, so that an old one hides no new one.
constexpr float kAgeCost = 0.3F;

}  // namespace

std::optional<ChangePoint> Timeline::review_fade(FadeFeatures& features) const {
  const std::size_t count = blocks_.size();
  // The stretch with the highest sum, by Kadane's algorithm.
  struct Stretch {
    std::size_t first = 0;
    std::size_t end = 0;
    float excess = 0;
  };
  const auto worth = [&](const Stretch& stretch) {
    return stretch.excess - kAgeCost * static_cast<float>(count - stretch.end);
  };
  std::optional<Stretch> best;
  Stretch running;
  for (std::size_t i = std::max(count, kSearched + kLeastSide) - kSearched; i + kLeastSide < count;
       ++i) {
    if (running.excess <= 0) running = {i, i, 0};
    running.excess += blocks_[i].blend - kAllowance * blocks_[i].windows;
    ++running.end;
    if (running.excess > 0 && running.end + kLongestProbe >= count &&
        (!best || worth(running) > worth(*best)))
      best = running;
  }
  if (!best) return std::nullopt;
  const auto [first, end, excess] = *best;
  const ChangePoint point{blocks_[end].first, blocks_[first].first};
  ChangeFeatures change{};
  if (!compare(point, change)) return std::nullopt;

  const auto totals = [this](std::size_t from, std::size_t to) {
    Totals total;
    for (const Block& block : std::span(blocks_).first(to).subspan(from)) total.add(block);
    return total;
  };
  const auto blend = [](const Totals& part) { return part.blend / part.windows; };
  const Totals between = totals(first, end);
  float core = blend(between);
  for (std::size_t i = first; i + kCore <= end; ++i)
    core = std::max(core, blend(totals(i, i + kCore)));

  features = {change[kProbeWindows],
              change[kProbeWeight],
              change[kToNearestFew],
              change[kToUsual],
              change[kFamiliarity],
              change[kReferenceQuality],
              change[kReferenceBlocks],
              std::log1p(excess),
              std::log(between.windows),
              std::log(between.weight / between.windows),
              core,
              blend(totals(first - std::min(first, kBefore), first)),
              blend(totals(end, count))};
  return point;
}

}  // namespace samepulse::guard
