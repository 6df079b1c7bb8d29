#include "core/nn/products.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

// Highway compiles this file once for each instruction set.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_TARGET_INCLUDE "core/nn/products.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace samepulse::nn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;

/// So that an input's place fits in a byte.
constexpr size_t kChunk = 256;

/// The places of each byte's set bits, a byte each, lowest first.
constexpr auto kSetBits = [] {
  static_assert(std::endian::native == std::endian::little);
  std::array<std::uint64_t, 256> table{};
  for (unsigned byte = 1; byte < table.size(); ++byte) {
    table[byte] = table[byte & (byte - 1)] << 8 | static_cast<unsigned>(std::countr_zero(byte));
  }
  return table;
}();

/// Some inputs, of which only those listed aren't zero.
template <typename Weight>
struct Terms {
  const float* inputs;
  const Weight* weights;
  /// Of 8-bit rows.
  const float* scales;
  size_t stride;
  std::span<const std::uint8_t> listed;
  const float* starts;
  float leak;
};

HWY_INLINE auto load(auto tag, const float* weights) {
  return hn::LoadU(tag, weights);
}

template <typename Tag>
HWY_INLINE auto load(Tag tag, const std::int8_t* weights) {
  const auto bytes = hn::LoadU(hn::Rebind<std::int8_t, Tag>(), weights);
  return hn::ConvertTo(tag, hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(), bytes));
}

/// Takes blocks of `kVectors` vectors, whose sums stay in registers, from `done` on while they fit.
template <size_t kMostLanes, size_t kVectors, typename Weight>
HWY_INLINE size_t add_blocks(const Terms<Weight>& terms, std::span<float> sums, size_t done) {
  constexpr hn::CappedTag<float, kMostLanes> kTag;
  constexpr size_t kLanes = hn::MaxLanes(kTag);
  for (; done + kVectors * kLanes <= sums.size(); done += kVectors * kLanes) {
    // No std::array, whose constructor is compiled outside the target and so fails on Arm.
    decltype(hn::Zero(kTag)) block[kVectors];
#pragma GCC unroll 12
    for (size_t v = 0; v < kVectors; ++v)
      block[v] = hn::LoadU(kTag, terms.starts + done + v * kLanes);
    for (const size_t i : terms.listed) {
      const auto input =
          hn::Set(kTag, terms.inputs[i] * (sizeof(Weight) == 1 ? terms.scales[i] : 1));
      const Weight* const row = terms.weights + i * terms.stride + done;
#pragma GCC unroll 12
      for (size_t v = 0; v < kVectors; ++v) block[v] += input * load(kTag, row + v * kLanes);
    }
    const auto leak = hn::Set(kTag, terms.leak);
#pragma GCC unroll 12
    for (size_t v = 0; v < kVectors; ++v) {
      hn::StoreU(hn::Max(block[v], leak * block[v]), kTag, &sums[done + v * kLanes]);
    }
  }
  return done;
}

/// Behind a ReLU most inputs are zero, and their weights need not be fetched. Highway 1.0's
/// CompressStore would take longer than the products.
HWY_INLINE size_t list_nonzero(std::span<const float> inputs, std::uint8_t* places) {
  constexpr hn::CappedTag<float, 8> kTag;
  constexpr size_t kLanes = hn::MaxLanes(kTag);
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  size_t listed = 0;
  size_t i = 0;
  for (; i + kLanes <= inputs.size(); i += kLanes) {
    std::array<std::uint8_t, 8> bits;
    hn::StoreMaskBits(kTag, hn::Not(hn::LoadU(kTag, &inputs[i]) == hn::Zero(kTag)), bits.data());
    const std::uint64_t run = kSetBits[bits[0]] + i * kEachByte;
    std::memcpy(places + listed, &run, sizeof run);
    listed += hwy::PopCount(bits[0]);
  }
  for (; i < inputs.size(); ++i) places[listed++] = static_cast<std::uint8_t>(i);
  return listed;
}

template <typename Weight>
HWY_INLINE void add_rows(std::span<const float> inputs, std::span<const Weight> weights,
                         std::span<const float> scales, std::span<const float> bias, float leak,
                         std::span<float> sums) {
  for (size_t first = 0; first < inputs.size(); first += kChunk) {
    const size_t count = std::min(kChunk, inputs.size() - first);
    std::array<std::uint8_t, kChunk + sizeof(std::uint64_t)> places;
    const size_t listed = list_nonzero(inputs.subspan(first, count), places.data());
    const Terms<Weight> terms{&inputs[first],
                              &weights[first * sums.size()],
                              scales.empty() ? nullptr : &scales[first],
                              sums.size(),
                              std::span(places).first(listed),
                              first == 0 ? bias.data() : sums.data(),
                              first + count == inputs.size() ? leak : 1};
    size_t done = add_blocks<8, 12>(terms, sums, 0);
    done = add_blocks<8, 8>(terms, sums, done);
    done = add_blocks<8, 6>(terms, sums, done);
    done = add_blocks<8, 4>(terms, sums, done);
    done = add_blocks<8, 2>(terms, sums, done);
    done = add_blocks<8, 1>(terms, sums, done);
    add_blocks<1, 1>(terms, sums, done);
  }
}

void add_floats(std::span<const float> inputs, std::span<const float> weights,
                std::span<const float> bias, float leak, std::span<float> sums) {
  add_rows(inputs, weights, {}, bias, leak, sums);
}

void add_bytes(std::span<const float> inputs, std::span<const std::int8_t> weights,
               std::span<const float> scales, std::span<const float> bias, float leak,
               std::span<float> sums) {
  add_rows(inputs, weights, scales, bias, leak, sums);
}

}  // namespace
}  // namespace samepulse::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace samepulse::nn {

HWY_EXPORT(add_floats);
void add_products(std::span<const float> inputs, std::span<const float> weights,
                  std::span<const float> bias, float leak, std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(add_floats)(inputs, weights, bias, leak, sums);
}

HWY_EXPORT(add_bytes);
void add_products(std::span<const float> inputs, std::span<const std::int8_t> weights,
                  std::span<const float> scales, std::span<const float> bias, float leak,
                  std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(add_bytes)(inputs, weights, scales, bias, leak, sums);
}

}  // namespace samepulse::nn
#endif
