#include "core/signal/wipe.hpp"

#include <array>

namespace samepulse::signal {
namespace {

/// More than any call goes deep. Firmware has only the default methods, and smaller frames.
#ifdef SAMEPULSE_FIRMWARE
constexpr std::size_t kStackBytes = 4096;
#else
constexpr std::size_t kStackBytes = 16384;
#endif

}  // namespace

// ASan would leave margins around the array unwiped.
[[gnu::noinline, gnu::no_sanitize_address]] void wipe_stack() {
  // No memset, whose own frame would lie below what it wipes.
  std::array<volatile std::size_t, kStackBytes / sizeof(std::size_t)> below;
  for (volatile std::size_t& word : below) word = 0;
}

}  // namespace samepulse::signal
