#pragma once

#include <memory>
#include <optional>

#include "core/camera/extractor.hpp"
#include "core/camera/repetition.hpp"
#include "core/camera/wiped.hpp"

namespace samepulse::camera {

/// Adds up several extractors' pulses. Each is levelled, and counts by how well it repeats at the
/// heart rate that suits them all. A value comes when the slowest of them has given its own.
class Fusion final : public Extractor {
 public:
  /// Before the first crop. A part with a warm-up counts for nothing during it, and fully after
  /// three times as long.
  void add(std::unique_ptr<Extractor> extractor, double trust,
           std::optional<Network> network = std::nullopt);

  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;
  bool drop(Network network) override;

 private:
  struct Part {
    void take(std::span<const float> values);
    void start();
    [[nodiscard]] double readiness(std::size_t values) const;

    std::unique_ptr<Extractor> extractor;
    double trust = 1;
    std::optional<Network> network;
    Repetition repetition{};
    /// Not yet fused, the oldest first.
    WipedVector<float> waiting{};
    double levelled = 0;
  };

  /// Of the oldest values that wait.
  float fuse();

  WipedVector<Part> parts_;
  std::size_t crops_ = 0;
  std::size_t fused_ = 0;
  WipedVector<float> values_;
};

}  // namespace samepulse::camera
