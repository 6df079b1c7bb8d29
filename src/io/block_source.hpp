#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "io/roles.hpp"
#include "io/source.hpp"

namespace samepulse::io {

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

/// A source at an even rate whose format is read a block at a time.
class BlockSource : public Source {
 public:
  [[nodiscard]] const SourceInfo& info() const final { return info_; }

  std::optional<Frame> next() final {
    if (block_.empty() || position_ == block_.front().size()) {
      block_.resize(info_.channels.size() + roles_.size());
      for (auto& samples : block_) samples.clear();
      position_ = 0;
      read_block(block_);
      if (block_.front().empty()) return std::nullopt;
    }
    Frame frame{.time_s = static_cast<double>(count_++) / info_.rate_hz};
    const std::size_t pulses = info_.channels.size();
    for (std::size_t c = 0; c < pulses; ++c) {
      const double value = block_[c][position_];
      frame.pulse[c] = std::isfinite(value) ? value : kMissing;
    }
    for (std::size_t r = 0; r < roles_.size(); ++r) {
      // Its latest sample, never a later one.
      const std::vector<double>& samples = block_[pulses + r];
      roles_[r].fill(frame, samples[position_ * samples.size() / block_.front().size()]);
    }
    ++position_;
    return frame;
  }

 protected:
  /// Samples by channel: the pulses, and then `roles_`.
  using Block = std::vector<std::vector<double>>;

  /// Gives every channel its samples for the same further time, or none at the end.
  virtual void read_block(Block& block) = 0;

  /// Leaves a gap of so many samples before the next block.
  void skip(std::size_t samples) { count_ += samples; }

  SourceInfo info_;
  std::vector<RoleChannel> roles_;

 private:
  Block block_;
  std::size_t position_ = 0;
  std::size_t count_ = 0;
};

}  // namespace samepulse::io
