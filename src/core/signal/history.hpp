#pragma once

#include <algorithm>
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
  }

  /// Values pushed since the last `clear`.
  [[nodiscard]] std::int64_t count() const { return count_; }

  /// Positions before the start read as zero, for as long as they are within the capacity.
  Value operator[](std::int64_t position) const { return values_[slot(position)]; }

  /// The values that lie in a row in memory and end with this position's. There is at least that
  /// one.
  [[nodiscard]] std::span<const Value> run_up_to(std::int64_t position) const {
    return std::span(values_).first(slot(position) + 1);
  }

  template <typename Out>
  void copy(std::int64_t first, std::span<Out> out) const {
    for (Out& value : out) value = static_cast<Out>((*this)[first++]);
  }

 private:
  [[nodiscard]] std::size_t slot(std::int64_t position) const {
    return static_cast<std::size_t>(position) & last_slot_;
  }

  std::vector<Value> values_;
  std::size_t last_slot_;
  std::int64_t count_ = 0;
};

}  // namespace samepulse::signal
