#pragma once

#include <string_view>
#include <vector>

#include "core/signal/history.hpp"
#include "core/signal/pulse_check.hpp"
#include "core/signal/resampler.hpp"

namespace samepulse::service {

/// Whether a wearable feels a pulse at all, and its wave for the dashboard. It grants nothing.
class WaveMonitor {
 public:
  static constexpr double kRateHz = 32;

  explicit WaveMonitor(Sensor sensor);

  void push(const Frame& frame);
  /// When it last felt what may be a pulse.
  [[nodiscard]] double pulse_s() const { return pulse_s_; }
  /// "clear", "weak" or "none".
  [[nodiscard]] std::string_view quality(double now_s) const;

  /// The wave is kept only while it is shown.
  void show(bool shown) { shown_ = shown; }
  [[nodiscard]] bool is_shown() const { return shown_; }
  /// The best channel's values since the last call, band-passed and upright.
  std::vector<float> take();

 private:
  struct Channel {
    signal::Resampler resampler;
    signal::BandPass filter;
    /// Since the last hole.
    signal::History<double> recent;
    std::vector<float> fresh{};
    std::int64_t last_cell = 0;
  };

  void choose_channel();

  Polarity polarity_;
  signal::PulseCheck check_;
  std::vector<Channel> channels_;
  std::size_t best_ = 0;
  signal::PulseEvidence evidence_;
  bool inverted_;
  bool shown_ = false;
  double pulse_s_ = -HUGE_VAL;
  double judged_s_ = -HUGE_VAL;
};

}  // namespace samepulse::service
