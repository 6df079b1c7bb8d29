#include "core/signal/dots.hpp"

#include <algorithm>
#include <array>

namespace samepulse::signal {
namespace {

/// A Cortex-M has no vector registers, and GCC would keep vectors in its memory.
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
constexpr bool kHasVectors = false;
#else
constexpr bool kHasVectors = true;
#endif

/// Independent sums, so that no addition waits for the last.
class Lanes {
 public:
  static constexpr std::size_t kCount = 8;

  void add(const float* first, const float* second) {
    low_ += at(first) * at(second);
    high_ += at(first + 4) * at(second + 4);
  }
  [[nodiscard]] float total() const {
    const Quad both = low_ + high_;
    return (both[0] + both[2]) + (both[1] + both[3]);
  }

 private:
  using Quad [[gnu::vector_size(16)]] = float;

  static Quad at(const float* values) { return Quad{values[0], values[1], values[2], values[3]}; }

  Quad low_{};
  Quad high_{};
};

std::array<float, 3> three_dots(Samples values, const float* first, const float* second,
                                const float* third) {
  std::array<Lanes, 3> lanes;
  std::size_t i = 0;
  for (; i + Lanes::kCount <= values.size(); i += Lanes::kCount) {
    lanes[0].add(&values[i], first + i);
    lanes[1].add(&values[i], second + i);
    lanes[2].add(&values[i], third + i);
  }
  std::array sums{lanes[0].total(), lanes[1].total(), lanes[2].total()};
  for (; i < values.size(); ++i)
    sums = {sums[0] + values[i] * first[i], sums[1] + values[i] * second[i],
            sums[2] + values[i] * third[i]};
  return sums;
}

}  // namespace

void dots(Samples values, Samples rows, std::size_t stride, std::span<float> sums) {
  if (!kHasVectors) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = dot(values, rows.subspan(i * stride));
    return;
  }
  // Where the rows run out, the last is repeated.
  const auto row = [&](std::size_t i) {
    return rows.subspan(std::min(i, sums.size() - 1) * stride, values.size()).data();
  };
  for (std::size_t i = 0; i < sums.size(); i += 3) {
    const auto three = three_dots(values, row(i), row(i + 1), row(i + 2));
    for (std::size_t k = 0; k < three.size() && i + k < sums.size(); ++k) sums[i + k] = three[k];
  }
}

}  // namespace samepulse::signal
