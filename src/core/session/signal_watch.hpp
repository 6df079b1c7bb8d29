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
  void push(double time_s, double value, float pulse_size);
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

  void open_block();
  void close_block(float pulse_size);
  [[nodiscard]] std::array<float, kBlocks> without_drift() const;
  [[nodiscard]] float least_spread(float pulse_size) const;
  void note_spread(float spread);

  /// The means of short blocks, oldest first. They and the open block are heights above the sample
  /// before that block, so that floats hold raw counts well and a constant's mean is exactly 0.
  std::array<float, kBlocks> means_{};
  /// The standard error of each mean, from its block's second differences. In no order.
  std::array<float, kBlocks> errors_{};
  std::size_t next_error_ = 0;
  std::optional<double> origin_s_;
  /// Of the open block.
  std::int64_t block_ = 0;
  double closes_s_ = 0;
  float height_ = 0;
  float sum_ = 0;
  float roughness_ = 0;
  float count_ = 0;
  double last_value_ = 0;
  float last_step_ = 0;
  double last_s_ = 0;
  double lost_s_ = 0;
  std::optional<double> faint_s_;
  /// Over the blocks that held signal, up to as many as are remembered.
  int signal_blocks_ = 0;
  float usual_log_spread_ = 0;
  bool has_signal_ = false;
  bool pulse_found_ = false;
};

}  // namespace samepulse::session
