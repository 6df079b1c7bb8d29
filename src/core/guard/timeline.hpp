#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/guard/direction.hpp"
#include "core/guard/window.hpp"

namespace samepulse::guard {

/// A place where the wearer may have changed. Both ends count the session's windows.
struct ChangePoint {
  /// The probe is all from this window on.
  std::int64_t from = 0;
  /// The reference is all before this window that shares no signal with the probe.
  std::int64_t before = 0;

  static ChangePoint at(std::int64_t window) { return {window, window}; }
  bool operator==(const ChangePoint&) const = default;
};

/// What the scorer is told of a change point. A closeness is −log of the distance between two mean
/// embeddings. Counts and weights are logarithms. A cohesion is 1 if embeddings all point one way.
enum ChangeFeature : std::uint8_t {
  kProbeWindows,
  kProbeWeight,
  kProbeCohesion,
  /// The probe's closeness to the nearest block of the reference, to the nearest few, and to all.
  kToNearest,
  kToNearestFew,
  kToAll,
  /// The same for the reference's last 12 s, 42 s and 160 s of pulse, and what those are worth.
  kToLatest,
  kLatestWeight,
  kToRecent,
  kRecentWeight,
  kRecentCohesion,
  kToUsual,
  kUsualCohesion,
  /// The probe's first 12 s: its weight, and its closeness to the 12 s before and to the probe.
  kOnsetWeight,
  kOnsetToLatest,
  kOnsetToProbe,
  /// The probe's last 12 s, which show whether the change lasts.
  kEndWeight,
  kEndToNearest,
  kEndToUsual,
  /// The mean and deviation of how close the wearer's blocks came to their nearest earlier one.
  kFamiliarity,
  kFamiliaritySpread,
  kReferenceQuality,
  kReferenceBlocks,
  /// Windows between the reference and the probe.
  kGap,
  /// Windows with no pulse: in the reference's last 12 s, from there to the probe, and in its
  /// onset. A wearer's pulse seldom changes unless they move.
  kMissedBefore,
  kMissedBetween,
  kMissedAfter,
  /// The quality of the block just before the probe.
  kQualityBetween,
  kChangeFeatureCount,
};
using ChangeFeatures = std::array<float, kChangeFeatureCount>;

/// What a scorer is told of an enrolment, once enough has followed it: how good each of its parts
/// is, how close to the others and to what followed, and how much that varies by itself.
inline constexpr std::size_t kEnrolmentParts = 3;
inline constexpr std::size_t kEnrolmentFeatureCount = 5 + 5 * kEnrolmentParts + 4;
using EnrolmentFeatures = std::array<float, kEnrolmentFeatureCount>;

/// What a scorer is told of a stretch that seems to blend two hearts: how unlike all before it
/// is all after it, how long and how blended it is, and how blended those two are.
inline constexpr std::size_t kFadeFeatureCount = 13;
using FadeFeatures = std::array<float, kFadeFeatureCount>;

/// The session's embeddings in order of time, summed in blocks of a few windows. Any earlier part
/// is the template for what follows it. Once it is full, old neighbours that are alike are merged,
/// so it keeps every posture that it has met.
class Timeline {
 public:
  /// In blocks.
  static constexpr std::size_t kCapacity = 256;
  /// So many of the latest blocks are never merged.
  static constexpr std::size_t kUnmerged = 160;

  static constexpr float kLongestReview = 48;

  /// The capacity must be well over `kUnmerged`.
  explicit Timeline(std::size_t capacity = kCapacity);

  /// Indices must rise. A window with no pulse, whose quality is 0, is only counted.
  void add(const Window& window, std::int64_t index);
  /// The next window starts a block.
  void cut();
  /// Forgets what lies between the point's reference and its probe.
  void leave_out(ChangePoint point);
  void wipe();

  [[nodiscard]] std::size_t blocks() const { return blocks_.size(); }
  /// The first window of the block that lies so far before the last, or else of the first block.
  /// There must be a block.
  [[nodiscard]] std::int64_t start(std::size_t blocks_back) const;
  /// False if the probe or the reference is empty.
  bool compare(ChangePoint point, ChangeFeatures& features) const;
  /// False unless 12 to `kLongestReview` windows have followed the enrolment.
  bool review_enrolment(EnrolmentFeatures& features) const;
  /// Describes the most blended stretch of late, and gives the point that leaves it out. Nothing if
  /// there is none with pulse on both sides.
  std::optional<ChangePoint> review_fade(FadeFeatures& features) const;

 private:
  struct Totals {
    /// Of the windows' squared qualities.
    float weight = 0;
    float windows = 0;
    /// Of the windows' log odds, each within a limit.
    float blend = 0;

    void add(const Totals& other) {
      weight += other.weight;
      windows += other.windows;
      blend += other.blend;
    }
  };
  struct Block : Totals {
    /// The sum of its weighted embeddings is `scale` times the direction's values.
    Direction<std::int8_t> direction;
    float scale = 0;
    /// Its closeness to the nearest earlier block, or 0 if that isn't known.
    float familiarity = 0;
    std::int32_t first = 0;
    std::int32_t last = 0;
    /// The count of windows with no pulse at those two. Only its differences matter.
    std::uint16_t missed_at_first = 0;
    std::uint16_t missed_at_last = 0;
  };
  /// Embeddings, weighted by their squared quality.
  struct Sum : Totals {
    Embedding embedding{};
    float inverse_length = 0;

    void include(const Block& block);
    /// Adds what the block holds, and then stands in its place.
    void merge_into(Block& block);
    void measure();
    [[nodiscard]] float cosine(const Sum& other) const;
    [[nodiscard]] Direction<std::int16_t> direction() const;
    [[nodiscard]] float cohesion() const { return 1 / (inverse_length * weight); }
  };

  [[nodiscard]] Sum sum(std::size_t first, std::size_t end) const;
  /// The same, added to another.
  [[nodiscard]] Sum sum(std::size_t first, std::size_t end, Sum total) const;
  void describe_habits(std::size_t end, ChangeFeatures& features) const;
  void merge_closest();

  std::size_t capacity_;
  std::vector<Block> blocks_;
  std::uint16_t missed_ = 0;
  bool last_is_open_ = false;
};

}  // namespace samepulse::guard
