#pragma once

#include <cstdint>
#include <vector>

#include "core/guard/window.hpp"

namespace samepulse::guard {

/// What the scorer is told of a window.
enum Feature : std::uint8_t {
  kQuality,
  /// The window's closeness to the nearest embedding of the template, to the nearest few, and to
  /// the mean of the latest.
  kNearest,
  kNearFew,
  kNearLatest,
  /// The last two again for the mean of the last 12 s, which is less noisy, and that mean's length.
  kSmoothNearFew,
  kSmoothNearLatest,
  kSmoothLength,
  /// The wearer's own mean and deviation of `kNearFew`, and their mean quality.
  kUsualCloseness,
  kUsualSpread,
  kUsualQuality,
  /// Logarithms of the windows since the template last learned, and of the embeddings in it.
  kAge,
  kKnown,
  kFeatureCount,
};
using Features = std::array<float, kFeatureCount>;

/// Windows whose mean is the smooth embedding.
inline constexpr std::size_t kSmoothWindows = 4;

/// A window as the template takes it.
struct Probe {
  Window window;
  /// The mean of its embedding and those just before, weighted by their squared quality.
  Embedding smooth{};
  /// Counts the session's windows.
  std::int64_t index = 0;
};

/// Adds a window's part to a smooth embedding.
void blend(const Window& window, Embedding& smooth);

/// The wearer's template: a bounded set of their embeddings, and how closely they usually match it.
/// The first embeddings, from enrolment, are never replaced.
class Template {
 public:
  static constexpr std::size_t kCapacity = 256;
  static constexpr std::size_t kAnchors = 12;

  Template();

  [[nodiscard]] std::size_t size() const { return embeddings_.size(); }

  /// The template must not be empty.
  [[nodiscard]] Features compare(const Probe& probe) const;
  void learn(const Window& window, std::int64_t index);
  /// Takes the `kNearFew` that a window of the wearer had before the template knew its neighbours.
  void note_closeness(float closeness);
  void wipe();

 private:
  /// Means that favour the recent past.
  struct Habits {
    Embedding latest{};
    float quality = 0;
    /// Sums, which start as three windows of a typical wearer.
    float closeness = 6;
    float closeness_squared = 12.6F;
    float closeness_weight = 3;
    std::int64_t learned_index = 0;
    std::size_t learned = 0;
  };

  std::vector<Embedding> embeddings_;
  Habits habits_;
};

}  // namespace samepulse::guard
