#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <vector>

#include "core/signal/wipe.hpp"

namespace samepulse::nn {

/// Keeps vector loads from straddling cache lines, and wipes what it frees.
template <typename T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kLine{64};

  CacheLineAllocator() = default;
  template <typename Other>
  explicit CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), kLine));
  }
  void deallocate(T* values, std::size_t count) {
    std::memset(values, 0, count * sizeof(T));
    signal::keep_writes(values);
    ::operator delete(values, kLine);
  }
  bool operator==(const CacheLineAllocator&) const = default;
};

using Floats = std::vector<float, CacheLineAllocator<float>>;

/// Channels are padded with zeros to a multiple of the widest vector, so no kernel has a remainder.
inline constexpr std::size_t kChannelStep = 16;

constexpr std::size_t padded(std::size_t channels) {
  return (channels + kChannelStep - 1) / kChannelStep * kChannelStep;
}

}  // namespace samepulse::nn
