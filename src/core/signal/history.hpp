#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace samepulse::signal {

/// The latest values of a stream, addressed by their position in it.
template <typename Value>
class History {
 public:
  explicit History(std::size_t at_least)
      : values_(std::bit_ceil(at_least)), last_slot_(values_.size() - 1) {}

  void push(Value value) { values_[slot(count_++)] = value; }

  /// Wipes the values too, since they are biometric.
  void clear() {
    std::ranges::fill(values_, Value{});
    count_ = 0;
    first_slot_ = 0;
  }

  /// Values pushed since the last `clear`.
  [[nodiscard]] std::int64_t count() const { return count_; }

  /// Positions before the start read as zero, for as long as they are within the capacity.
  Value operator[](std::int64_t position) const { return values_[slot(position)]; }

  /// So many values from a position on, in the two runs in which they lie in memory.
  [[nodiscard]] std::array<std::span<const Value>, 2> runs(std::int64_t first,
                                                           std::size_t count) const {
    const auto to_the_end = std::span(values_).subspan(slot(first));
    const std::size_t in_first = std::min(count, to_the_end.size());
    return {to_the_end.first(in_first), std::span(values_).first(count - in_first)};
  }

  /// The last so many values in a row, which lasts until the next call. It turns the ring to get
  /// that, which spares the memory of a copy.
  std::span<const Value> latest(std::size_t count) {
    const std::int64_t first = count_ - static_cast<std::int64_t>(count);
    if (const std::size_t turn = slot(first); turn + count > values_.size()) {
      std::rotate(values_.begin(), values_.begin() + static_cast<std::ptrdiff_t>(turn),
                  values_.end());
      first_slot_ -= turn;
    }
    return std::span(values_).subspan(slot(first), count);
  }

  /// The same, or as many as have come.
  std::span<const Value> at_most(std::size_t count) {
    return latest(static_cast<std::size_t>(std::min(static_cast<std::int64_t>(count), count_)));
  }

  std::span<Value> in_any_order() { return values_; }

 private:
  [[nodiscard]] std::size_t slot(std::int64_t position) const {
    return (static_cast<std::size_t>(position) + first_slot_) & last_slot_;
  }

  std::vector<Value> values_;
  std::size_t last_slot_;
  std::size_t first_slot_ = 0;
  std::int64_t count_ = 0;
};

}  // namespace samepulse::signal
