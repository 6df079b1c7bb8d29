#pragma once

#include <optional>

#include "core/guard/gain_control.hpp"
#include "core/guard/scorer.hpp"
#include "core/guard/window.hpp"
#include "core/nn/convolutions.hpp"
#include "core/signal/butterworth.hpp"

namespace samepulse::guard {

/// An upright pulse in, a window every 2 s out. Convolutions describe the wave four times a
/// second, and weigh each moment. Two layers turn the weighted mean of 4 s of those into an
/// embedding.
/// The model must outlive it.
class Encoder {
 public:
  static constexpr double kRateHz = 32;
  static constexpr std::array<std::size_t, 5> kStrides{2, 2, 1, 2, 1};
  static constexpr std::size_t kPooledMoments = 16;
  static constexpr std::size_t kHopMoments = 8;
  static constexpr float kLeastWeight = 1e-3F;

  template <typename Real = double>
  static signal::BandPassOf<Real> band_pass() {
    return {{0.4, 13}, 2, kRateHz};
  }

  explicit Encoder(const nn::Model& model);

  std::optional<Window> push(double value);
  /// The weighted mean that the last window was made from, and its mean weight. It lasts until
  /// the next sample.
  [[nodiscard]] std::span<const float> summary() const { return older_; }
  /// How far the middle of a window lies behind the sample that completes it.
  [[nodiscard]] double window_age_s() const { return window_age_s_; }
  /// Starts a new stretch, and wipes the old one.
  void reset();

 private:
  Encoder(const nn::Model& model, std::span<const nn::Convolutions::Layer> layers);
  void pool(std::span<const float> moment);
  std::optional<Window> summarise();

  double last_value_ = 0;
  signal::BandPassOf<float> filter_ = band_pass<float>();
  GainControl gain_control_;
  std::unique_ptr<nn::Convolutions> convolutions_;
  nn::Linear attention_;
  nn::Linear hidden_;
  nn::Linear output_;
  std::optional<Scorer> blend_scorer_;
  /// Weighted sums of this hop's moments and of the last hop's, each followed by its total weight.
  /// The summary takes the place of the second.
  std::vector<float> newer_;
  std::vector<float> older_;
  double window_age_s_;
  std::size_t samples_ = 0;
  std::size_t moments_ = 0;
};

}  // namespace samepulse::guard
