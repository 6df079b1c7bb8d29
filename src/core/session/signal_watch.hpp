#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace samepulse::session {

/// Decides whether one channel holds signal, by its spread over the last 1.8 s. The spread leaves
/// out drift, hiss and blips, which a sensor off the skin still gives. It starts without signal.
class SignalWatch {
 public:
  /// `pulse_size` is the enrolled pulse's RMS. While it is 0, the channel's own past stands in.
  void push(double time_s, double value, double pulse_size);
  /// The last few seconds held an unmistakable pulse, so their size is no burst of motion.
  void pulse_found() { pulse_found_ = true; }

  [[nodiscard]] bool has_signal() const { return has_signal_; }
  /// Whether it has had more signal than a sensor's start-up gives.
  [[nodiscard]] bool has_started() const;
  /// The start of the quiet in which the signal was last lost.
  [[nodiscard]] double lost_s() const { return lost_s_; }
  /// For how long it has been far smaller than the enrolled pulse.
  [[nodiscard]] double faint_for_s() const { return faint_s_ ? last_s_ - *faint_s_ : 0; }

 private:
  static constexpr std::size_t kBlocks = 18;

  void close_block(double pulse_size);
  [[nodiscard]] std::array<double, kBlocks> without_drift() const;
  [[nodiscard]] double least_spread(double pulse_size) const;
  void note_spread(double spread);

  /// The means of short blocks, oldest first.
  std::array<double, kBlocks> means_{};
  /// The standard error of each mean, from its block's second differences. In no order.
  std::array<double, kBlocks> errors_{};
  std::size_t next_error_ = 0;
  std::optional<double> origin_s_;
  std::int64_t block_ = 0;
  /// The open block, less the first sample, so that a constant's mean is exactly 0.
  double level_ = 0;
  double sum_ = 0;
  double roughness_ = 0;
  int count_ = 0;
  double last_value_ = 0;
  double last_step_ = 0;
  double last_s_ = 0;
  double lost_s_ = 0;
  std::optional<double> faint_s_;
  /// Over the blocks that held signal.
  std::int64_t signal_blocks_ = 0;
  double usual_log_spread_ = 0;
  bool has_signal_ = false;
  bool pulse_found_ = false;
};

}  // namespace samepulse::session
