#include "support/watched_heap.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <memory>
#include <new>

namespace {

alignas(std::max_align_t) std::array<std::uint64_t, std::size_t{1} << 18> block;
std::size_t used_words = 0;
bool watching = false;

}  // namespace

void* operator new(std::size_t size) {
  if (!watching) {
    void* memory = std::malloc(std::max<std::size_t>(size, 1));
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
  }
  const std::size_t words = (size + 15) / 16 * 2;
  if (used_words + words >= block.size()) throw std::bad_alloc();
  used_words += words;
  return &block[used_words - words];
}

void operator delete(void* memory) noexcept {
  const std::less<const void*> before;
  if (before(memory, &block.front()) || before(&block.back(), memory)) std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
  operator delete(memory);
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  const auto line = static_cast<std::size_t>(alignment);
  std::size_t room = size / line * line + 2 * line;
  void* memory = watching ? operator new(room) : std::aligned_alloc(line, room);
  if (memory == nullptr) throw std::bad_alloc();
  return std::align(line, size, memory, room);
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  operator delete(memory);
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return operator new(size);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

namespace samepulse::test {

WatchedHeap::WatchedHeap() {
  block.fill(0);
  used_words = 0;
  watching = true;
}

WatchedHeap::~WatchedHeap() {
  watching = false;
}

std::size_t WatchedHeap::bytes() const {
  return used_words * sizeof(std::uint64_t);
}

std::vector<std::uint64_t> WatchedHeap::words() const {
  watching = false;
  std::vector<std::uint64_t> copy(block.data(), &block[used_words]);
  watching = true;
  return copy;
}

}  // namespace samepulse::test
