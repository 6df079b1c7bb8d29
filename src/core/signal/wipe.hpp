#pragma once

#include <cstring>
#include <type_traits>
#include <vector>

/// Pulse waves and all that is made from them are biometric, and must not outlive their use.
namespace samepulse::signal {

/// Makes the compiler carry out every write so far to the object and to what it points to, even
/// just before they are freed.
inline void keep_writes(const void* object) {
  asm volatile("" : : "r"(object) : "memory");
}

/// Zeroes the whole capacity, since a list may have been longer than it is. The size stays.
template <typename Value>
void wipe(std::vector<Value>& values) {
  static_assert(std::is_trivially_destructible_v<Value>);
  if (values.data() == nullptr) return;
  std::memset(static_cast<void*>(values.data()), 0, values.capacity() * sizeof(Value));
  keep_writes(values.data());
}

template <typename... Values>
  requires(sizeof...(Values) > 1)
void wipe(std::vector<Values>&... lists) {
  (wipe(lists), ...);
}

/// For lists whose length tells something too, such as the number of beats.
template <typename... Values>
void wipe_and_clear(std::vector<Values>&... lists) {
  ((wipe(lists), lists.clear()), ...);
}

/// Zeroes the stack below the caller, where the functions that it called kept their work.
void wipe_stack();

}  // namespace samepulse::signal
