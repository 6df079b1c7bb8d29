#include "io/block_source.hpp"

#include <algorithm>

namespace samepulse::io {

std::optional<Frame> BlockSource::next() {
  if (block_.empty() || position_ == block_.front().size()) {
    block_.resize(info_.channels.size() + roles_.size());
    for (auto& samples : block_) samples.clear();
    position_ = others_until_ = 0;
    read_block(block_);
    if (block_.front().empty()) return std::nullopt;
  }
  if (position_ == others_until_) follow_roles();
  return take_frame();
}

/// With one return, it is built where the caller wants it.
inline std::optional<Frame> BlockSource::take_frame() {
  std::optional frame = others_;
  frame->time_s = static_cast<double>(count_++) / info_.rate_hz;
  for (std::size_t c = 0; c < info_.channels.size(); ++c) {
    const double value = block_[c][position_];
    frame->pulse[c] = std::isfinite(value) ? value : kMissing;
  }
  ++position_;
  return frame;
}

/// Each channel's latest sample, never a later one.
void BlockSource::follow_roles() {
  const std::size_t frames = others_until_ = block_.front().size();
  for (std::size_t r = 0; r < roles_.size(); ++r) {
    const std::vector<double>& samples = block_[info_.channels.size() + r];
    const std::size_t latest = position_ * samples.size() / frames;
    roles_[r].fill(others_, samples[latest]);
    const std::size_t next_at = ((latest + 1) * frames + samples.size() - 1) / samples.size();
    others_until_ = std::min(others_until_, next_at);
  }
}

}  // namespace samepulse::io
