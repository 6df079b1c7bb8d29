#include "core/signal/wipe.hpp"

#include <array>

namespace samepulse::signal {

// ASan would leave margins around the array unwiped.
[[gnu::noinline, gnu::no_sanitize_address]] void wipe_stack() {
  std::array<unsigned char, 16384> below{};
  keep_writes(&below);
}

}  // namespace samepulse::signal
