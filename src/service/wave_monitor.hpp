#pragma once

#include <string_view>
#include <vector>

#include "core/signal/pulse_check.hpp"
#include "core/signal/pulse_probe.hpp"

namespace samepulse::service {

/// A wearable's wave and its quality, for the dashboard. It grants nothing.
class WaveMonitor {
 public:
  static constexpr double kRateHz = 32;

  explicit WaveMonitor(Sensor sensor);

  void push(const Frame& frame);
  /// "clear", "weak" or "none".
  [[nodiscard]] std::string_view quality(double now_s) const;
  /// The best channel's values since the last call, band-passed and upright.
  std::vector<float> take();

 private:
  Sensor sensor_;
  signal::PulseProbe probe_;
  signal::PulseCheck check_{kRateHz, signal::PulseProbe::kWindowS};
  signal::BandPass filter_{{0.5, 8}, 2, kRateHz};
  std::size_t best_ = 0;
  signal::PulseEvidence evidence_;
  double judged_s_ = -HUGE_VAL;
  bool inverted_;
  /// The last cell of the best channel that was taken.
  std::optional<std::int64_t> taken_;
};

}  // namespace samepulse::service
