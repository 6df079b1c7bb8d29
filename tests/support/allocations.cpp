#include "support/allocations.hpp"

#include <atomic>

namespace {
std::atomic<std::size_t> count{0};
}  // namespace

// Eigen and Highway call malloc directly, so counting operator new would miss them.
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) {
  ++count;
  return __libc_malloc(size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) {
  ++count;
  return __libc_memalign(alignment, size);
}
}

std::size_t samepulse::test::allocation_count() {
  return count;
}
