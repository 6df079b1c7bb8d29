#pragma once

#include <array>
#include <vector>

#include "core/camera/extractor.hpp"
#include "core/camera/tn_network.hpp"

namespace samepulse::camera {

/// TN-rPPG on a stream, in chunks that overlap and are cross-faded. A value comes 40 to 160 crops
/// after its own.
class TnRppg final : public Extractor {
 public:
  explicit TnRppg(const nn::Model& model);

  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  static constexpr std::size_t kChunk = TnNetwork::kMaxCrops;
  static constexpr std::size_t kOverlap = 40;
  /// Less holds too few beats for the network's normalisation over time.
  static constexpr std::size_t kShortestChunk = 60;

  std::span<const float> run_chunk();

  TnNetwork network_;
  /// A ring of the newest crops. The oldest is at `oldest_`.
  std::vector<Crop> crops_;
  std::size_t oldest_ = 0;
  /// Crops whose values are not yet given.
  std::size_t owed_ = 0;
  std::array<float, kChunk> values_{};
  /// The end of the last chunk's values, to fade from. Empty before the first chunk.
  std::vector<float> tail_;
};

}  // namespace samepulse::camera
