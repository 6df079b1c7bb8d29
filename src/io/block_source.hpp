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

  std::optional<Frame> next() final;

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
  std::optional<Frame> take_frame();
  void follow_roles();

  Block block_;
  /// The samples of `roles_`, which hold up to that position in the block.
  Frame others_;
  std::size_t others_until_ = 0;
  std::size_t position_ = 0;
  std::size_t count_ = 0;
};

}  // namespace samepulse::io
