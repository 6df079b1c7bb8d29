#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/signal/frame.hpp"

namespace samepulse::io {

/// A queue in one block of memory. `std::deque` would allocate for every five frames.
class FrameQueue {
 public:
  FrameQueue() = default;
  FrameQueue(const FrameQueue&) = delete;
  FrameQueue& operator=(const FrameQueue&) = delete;

  [[nodiscard]] const Frame* begin() const { return first_; }
  [[nodiscard]] const Frame* end() const { return first_ + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] const Frame& front() const { return *first_; }
  Frame& front() { return *first_; }
  [[nodiscard]] const Frame& back() const { return first_[size_ - 1]; }
  const Frame& operator[](std::size_t index) const { return first_[index]; }

  Frame& push_back(const Frame& frame) {
    if (end() == block_.data() + block_.size()) make_room();
    return first_[size_++] = frame;
  }
  void insert(std::size_t index, const Frame& frame) {
    push_back(frame);
    std::rotate(first_ + index, first_ + size_ - 1, first_ + size_);
  }
  void pop_back() { --size_; }
  void clear() {
    first_ = block_.data();
    size_ = 0;
  }
  /// The frames stay where they are until the next one is added.
  void pop_front(std::size_t count = 1) {
    first_ += count;
    size_ -= count;
  }

 private:
  [[gnu::noinline]] void make_room() {
    if (first_ != block_.data()) std::copy(begin(), end(), block_.begin());
    block_.resize(std::max(block_.size(), 6 * size_ + 64));
    first_ = block_.data();
  }

  std::vector<Frame> block_;
  Frame* first_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace samepulse::io
