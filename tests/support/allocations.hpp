#pragma once

#include <cstddef>

namespace samepulse::test {

/// Heap allocations by this process so far, `malloc` included. Link `allocation_counter`.
std::size_t allocation_count();

}  // namespace samepulse::test
