#pragma once

#include "pulseoblivion/kernel_pca.hpp"

namespace samepulse::pulseoblivion {

/// The paper's baseline encoder (its section IV-B2, after Karimian et al.): a beat's coiflet
/// coefficients, the 150 that tell most of who it is, and their first 10 kernel components.
class Baseline {
 public:
  static constexpr std::size_t kFeatures = 150;
  static constexpr std::size_t kComponents = 10;

  /// `people` says whose each beat is.
  Baseline(const reproduce::Matrix& beats, std::span<const std::size_t> people);

  [[nodiscard]] std::vector<float> encode(std::span<const float> beat) const;

 private:
  [[nodiscard]] std::vector<float> features(std::span<const float> beat) const;
  [[nodiscard]] reproduce::Matrix features(const reproduce::Matrix& beats) const;

  std::vector<std::size_t> chosen_;
  KernelPca components_;
};

}  // namespace samepulse::pulseoblivion
