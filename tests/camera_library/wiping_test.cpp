// This program's `new` gives zeroed memory, and its `delete` counts what is left in it.
#include <gtest/gtest.h>
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "camera_library/film.hpp"
#include "support/files.hpp"

namespace {

thread_local bool counting = false;
thread_local std::size_t words_left = 0;

void release(void* memory) {
  if (counting && memory != nullptr) {
    const std::span words(static_cast<std::uint32_t*>(memory), malloc_usable_size(memory) / 4);
    words_left += words.size() - std::ranges::count(words, 0);
  }
  std::free(memory);
}

void* zeroed(void* memory) {
  if (memory == nullptr) throw std::bad_alloc();
  return std::memset(memory, 0, malloc_usable_size(memory));
}

}  // namespace

void* operator new(std::size_t size) {
  return zeroed(std::malloc(std::max<std::size_t>(size, 1)));
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return std::calloc(std::max<std::size_t>(size, 1), 1);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  const auto line = static_cast<std::size_t>(alignment);
  return zeroed(std::aligned_alloc(line, (size / line + 1) * line));
}
void operator delete(void* memory) noexcept {
  release(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
  release(memory);
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  release(memory);
}
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  release(memory);
}

namespace samepulse {
namespace {

/// The words that aren't zero in all that a camera frees, from its first picture to its end.
std::size_t words_freed(std::span<const samepulse_bytes> weights, std::uint32_t extractors,
                        double seconds) {
  test::Film film(sim::Person(1));
  std::optional<Camera> camera(std::in_place, weights, extractors);
  words_left = 0;
  while (film.now_s() < seconds) {
    const samepulse_picture picture = film.next();
    counting = true;
    camera->push(picture);
    counting = false;
  }
  counting = true;
  const bool gave_pulse = camera->poll().has_value();
  camera.reset();
  counting = false;
  EXPECT_EQ(gave_pulse, seconds > 0);
  return words_left;
}

/// A camera that saw no picture frees its settings and pointers, and one that saw a face no more.
void expect_wiped(std::span<const samepulse_bytes> weights, std::uint32_t extractors) {
  constexpr std::size_t kWordsOfCounts = 16;
  EXPECT_LE(words_freed(weights, extractors, 7),
            words_freed(weights, extractors, 0) + kWordsOfCounts)
      << extractors;
}

TEST(CameraWiping, LeavesNothingInFreedMemory) {
  expect_wiped({}, 0);
  expect_wiped({}, SAMEPULSE_EXTRACTOR_POS);
}

TEST(CameraWiping, CoversTheNetworks) {
  REQUIRE_SHARED("models/tn-rppg.h5");
  const std::string me_rppg = test::read_file(test::shared("models/me-rppg.onnx"));
  const std::string tn_rppg = test::read_file(test::shared("models/tn-rppg.h5"));
  expect_wiped(std::array<samepulse_bytes, 2>{{{me_rppg.data(), me_rppg.size()},
                                               {tn_rppg.data(), tn_rppg.size()}}},
               0);
}

#ifndef __SANITIZE_ADDRESS__
/// Sets the stack below the caller to a mark, and gives how many of its bytes were neither that nor
/// zero.
[[gnu::noinline]] std::size_t mark_stack() {
  constexpr std::size_t kPromised = std::size_t{256} * 1024;
  auto* below = static_cast<volatile unsigned char*>(alloca(2 * kPromised));
  std::size_t left = 0;
  // The last are the frames of the calls themselves.
  for (std::size_t i = 0; i < 2 * kPromised - 2048; ++i) {
    // NOLINTNEXTLINE(clang-analyzer-core.*): what earlier calls left there is the point.
    left += below[i] != 0xA5 && (below[i] != 0 || i < kPromised) ? 1 : 0;
    below[i] = 0xA5;
  }
  return left;
}

TEST(CameraWiping, CoversTheStackAndKeepsWithinIt) {
  test::Film film(sim::Person(1));
  Camera camera;
  while (film.now_s() < 3) {
    const samepulse_picture picture = film.next();
    mark_stack();
    camera.push(picture);
    const std::size_t left = mark_stack();
    // What zeroes it has a return address.
    ASSERT_LE(left, 16U) << picture.time_s;
  }
}
#endif

}  // namespace
}  // namespace samepulse
