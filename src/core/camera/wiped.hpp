#pragma once

#include <cstring>
#include <deque>
#include <memory>
#include <vector>

#include "core/signal/wipe.hpp"

/// A face and its pulse are biometric, so the camera zeroes all memory that held them as it frees
/// it.
namespace samepulse::camera {

template <typename Value>
struct WipingAllocator {
  using value_type = Value;

  WipingAllocator() = default;
  template <typename Other>
  // NOLINTNEXTLINE(google-explicit-constructor): containers convert their allocators.
  WipingAllocator(const WipingAllocator<Other>& /*other*/) {}

  Value* allocate(std::size_t count) { return std::allocator<Value>().allocate(count); }
  void deallocate(Value* values, std::size_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a deque keeps pointers too.
    std::memset(static_cast<void*>(values), 0, count * sizeof(Value));
    signal::keep_writes(static_cast<const void*>(values));
    std::allocator<Value>().deallocate(values, count);
  }
  bool operator==(const WipingAllocator&) const = default;
};

template <typename Value>
using WipedVector = std::vector<Value, WipingAllocator<Value>>;
template <typename Value>
using WipedDeque = std::deque<Value, WipingAllocator<Value>>;

/// A base for what is made by `new` or `make_unique`: its own bytes are zeroed when it is deleted.
/// Where it inlines only one of the two, GCC takes them for a mismatched pair.
struct Wiped {
  // NOLINTNEXTLINE(misc-new-delete-overloads): only the sized form knows how much to zero.
  [[gnu::noinline]] static void* operator new(std::size_t bytes) { return ::operator new(bytes); }
  [[gnu::noinline]] static void operator delete(void* object, std::size_t bytes) {
    std::memset(object, 0, bytes);
    signal::keep_writes(object);
    ::operator delete(object);
  }
};

}  // namespace samepulse::camera
