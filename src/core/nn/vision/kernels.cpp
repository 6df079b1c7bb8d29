#include "core/nn/vision/kernels.hpp"

#include <algorithm>
#include <array>

// Highway compiles this file once for each instruction set. Vectors of unknown size can't be
// array elements, so Arm uses NEON.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_TARGET_INCLUDE "core/nn/vision/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace samepulse::nn::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;

constexpr hn::CappedTag<float, kChannelStep> kTag;
constexpr size_t kLanes = hn::MaxLanes(kTag);
using Vector = decltype(hn::Zero(kTag));

/// Keeps a variance of zero from dividing.
constexpr float kVarianceFloor = 1e-6F;

HWY_INLINE Vector all(float value) {
  return hn::Set(kTag, value);
}
HWY_INLINE Vector load(const float* from) {
  return hn::LoadU(kTag, from);
}
HWY_INLINE void store(Vector vector, float* to) {
  hn::StoreU(vector, kTag, to);
}

/// A minimax fit, good to the rounding of a float.
HWY_INLINE Vector hyperbolic_tangent(Vector x) {
  x = hn::Min(hn::Max(x, all(-8.5F)), all(8.5F));
  const Vector square = x * x;
  Vector above = hn::MulAdd(square, all(1.425006108e-8F), all(2.123682130e-5F));
  Vector below = hn::MulAdd(square, all(8.137164953e-7F), all(3.347435466e-4F));
  above = hn::MulAdd(square, above, all(3.533146027e-3F));
  below = hn::MulAdd(square, below, all(2.601938670e-2F));
  above = hn::MulAdd(square, above, all(1.341250163e-1F));
  below = hn::MulAdd(square, below, all(4.674582539e-1F));
  return x * hn::MulAdd(square, above, all(1)) / hn::MulAdd(square, below, all(1));
}

template <Activation kActivation>
HWY_INLINE Vector activate(Vector x) {
  if constexpr (kActivation == Activation::relu) return hn::Max(x, all(0));
  if constexpr (kActivation == Activation::tanh) return hyperbolic_tangent(x);
  return x;
}

struct Product {
  const float* rows;
  const float* weights;
  const float* bias;
  float* output;
  size_t inputs;
  size_t outputs;
};

/// A block of the product whose sums all stay in registers.
template <size_t kRows, size_t kVectors, Activation kActivation>
HWY_INLINE void multiply_block(const Product& product, size_t row, size_t column) {
  const auto [rows, weights, bias, output, inputs, outputs] = product;
  Vector sums[kRows * kVectors];
#pragma GCC unroll 16
  for (size_t i = 0; i < kRows * kVectors; ++i) {
    sums[i] = load(bias + column + i % kVectors * kLanes);
  }
  const float* first_row = rows + row * inputs;
  const float* weight_row = weights + column;
#pragma GCC unroll 2
  for (size_t k = 0; k < inputs; ++k, weight_row += outputs) {
#pragma GCC unroll 16
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      sums[i] = hn::MulAdd(all(first_row[i / kVectors * inputs + k]),
                           load(weight_row + i % kVectors * kLanes), sums[i]);
    }
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < kRows * kVectors; ++i) {
    store(activate<kActivation>(sums[i]),
          output + (row + i / kVectors) * outputs + column + i % kVectors * kLanes);
  }
}

/// Does as many groups of `kRows` rows as fit, and gives the first row left.
template <size_t kRows, size_t kVectors, Activation kActivation>
HWY_INLINE size_t multiply_groups(const Product& product, size_t row, size_t rows) {
  for (; row + kRows <= rows; row += kRows) {
    size_t column = 0;
    for (; column + kVectors * kLanes <= product.outputs; column += kVectors * kLanes) {
      multiply_block<kRows, kVectors, kActivation>(product, row, column);
    }
    for (; column < product.outputs; column += kLanes) {
      multiply_block<kRows, 1, kActivation>(product, row, column);
    }
  }
  return row;
}

template <Activation kActivation>
HWY_NOINLINE void multiply_rows(const Product& product, size_t rows) {
  // Twelve sums, two weights and an input fill AVX2's sixteen registers.
  constexpr size_t kWide = std::min<size_t>(4, 32 / kLanes);
  size_t row = multiply_groups<6, 2, kActivation>(product, 0, rows);
  row = multiply_groups<4, 2, kActivation>(product, row, rows);
  row = multiply_groups<3, 2, kActivation>(product, row, rows);
  multiply_groups<1, kWide, kActivation>(product, row, rows);
}

constexpr std::array<float, Convolution::kMaxChannels> kZeros{};

/// Six pixels in a line to Winograd's six points.
HWY_INLINE void to_points(const Vector (&d)[6], float* to, size_t step) {
  const Vector even_near = hn::NegMulAdd(all(4), d[2], d[4]);
  const Vector odd_near = hn::NegMulAdd(all(4), d[1], d[3]);
  const Vector even_far = d[4] - d[2];
  const Vector odd_far = d[3] - d[1];
  store(hn::MulAdd(all(4), d[0] - d[2], even_far), to);
  store(even_near + odd_near, to + step);
  store(even_near - odd_near, to + 2 * step);
  store(hn::MulAdd(all(2), odd_far, even_far), to + 3 * step);
  store(hn::NegMulAdd(all(2), odd_far, even_far), to + 4 * step);
  store(hn::NegMulAdd(all(4), odd_far, d[5] - d[3]), to + 5 * step);
}

/// Six points back to four pixels.
HWY_INLINE void to_pixels(const float* from, size_t step, Vector (&pixels)[4]) {
  const Vector near_sum = load(from + step) + load(from + 2 * step);
  const Vector near_difference = load(from + step) - load(from + 2 * step);
  const Vector far_sum = load(from + 3 * step) + load(from + 4 * step);
  const Vector far_difference = load(from + 3 * step) - load(from + 4 * step);
  pixels[0] = load(from) + near_sum + far_sum;
  pixels[1] = hn::MulAdd(all(2), far_difference, near_difference);
  pixels[2] = hn::MulAdd(all(4), far_sum, near_sum);
  pixels[3] = hn::MulAdd(all(8), far_difference, near_difference) + load(from + 5 * step);
}

/// A tile's first output pixel, in a square image.
struct Tile {
  size_t top;
  size_t left;
  size_t side;
  size_t channels;
};

/// Writes each of the tile's 36 points `step` values after the last.
void transform_input(const float* image, Tile tile, float* points, size_t step) {
  std::array<const float*, Convolution::kTilePixels> pixels;
#pragma GCC unroll 36
  for (size_t i = 0; i < pixels.size(); ++i) {
    // Above and to the left of the image, these wrap around to large numbers.
    const size_t y = tile.top + i / 6 - 1;
    const size_t x = tile.left + i % 6 - 1;
    pixels[i] = y < tile.side && x < tile.side ? image + (y * tile.side + x) * tile.channels
                                               : kZeros.data();
  }
  HWY_ALIGN float halfway[Convolution::kTilePixels * kLanes];
  for (size_t channel = 0; channel < tile.channels; channel += kLanes) {
    Vector line[6];
    for (size_t x = 0; x < 6; ++x) {
#pragma GCC unroll 6
      for (size_t y = 0; y < 6; ++y) line[y] = load(pixels[y * 6 + x] + channel);
      to_points(line, halfway + x * kLanes, 6 * kLanes);
    }
    for (size_t y = 0; y < 6; ++y) {
#pragma GCC unroll 6
      for (size_t x = 0; x < 6; ++x) line[x] = load(halfway + (y * 6 + x) * kLanes);
      to_points(line, points + y * 6 * step + channel, step);
    }
  }
}

template <Activation kActivation>
void transform_output(const float* points, size_t step, const float* bias, Tile tile,
                      float* image) {
  const size_t rows = std::min<size_t>(4, tile.side - tile.top);
  const size_t columns = std::min<size_t>(4, tile.side - tile.left);
  HWY_ALIGN float halfway[kLanes * 4 * 6];
  for (size_t channel = 0; channel < tile.channels; channel += kLanes) {
    Vector line[4];
    for (size_t x = 0; x < 6; ++x) {
      to_pixels(points + x * step + channel, 6 * step, line);
#pragma GCC unroll 4
      for (size_t y = 0; y < 4; ++y) store(line[y], halfway + (y * 6 + x) * kLanes);
    }
    const Vector offset = load(bias + channel);
    for (size_t y = 0; y < rows; ++y) {
      to_pixels(halfway + y * 6 * kLanes, kLanes, line);
      float* first = image + ((tile.top + y) * tile.side + tile.left) * tile.channels + channel;
#pragma GCC unroll 4
      for (size_t x = 0; x < 4; ++x) {
        if (x < columns) store(activate<kActivation>(line[x] + offset), first + x * tile.channels);
      }
    }
  }
}

template <Activation kActivation>
void convolve_tiles(const Convolution& layer, const float* image, size_t side, float* output,
                    float* scratch) {
  const size_t across = (side + 3) / 4;
  const size_t input_step = Convolution::kTilesAtOnce * layer.inputs;
  const size_t output_step = Convolution::kTilesAtOnce * layer.outputs;
  float* points = scratch;
  float* products = scratch + Convolution::kTilePixels * input_step;
  for (size_t first = 0; first < across * across; first += Convolution::kTilesAtOnce) {
    const size_t tiles = std::min(Convolution::kTilesAtOnce, across * across - first);
    const auto tile = [&](size_t i, size_t channels) {
      return Tile{(first + i) / across * 4, (first + i) % across * 4, side, channels};
    };
    for (size_t i = 0; i < tiles; ++i) {
      transform_input(image, tile(i, layer.inputs), points + i * layer.inputs, input_step);
    }
    for (size_t point = 0; point < Convolution::kTilePixels; ++point) {
      multiply_rows<Activation::none>(
          {points + point * input_step, &layer.weights[point * layer.inputs * layer.outputs],
           kZeros.data(), products + point * output_step, layer.inputs, layer.outputs},
          tiles);
    }
    for (size_t i = 0; i < tiles; ++i) {
      transform_output<kActivation>(products + i * layer.outputs, output_step, layer.bias.data(),
                                    tile(i, layer.outputs), output);
    }
  }
}

void multiply(const Linear& layer, std::span<const float> rows, std::span<float> output) {
  const Activation activation = layer.activation();
  const auto run = activation == Activation::relu   ? multiply_rows<Activation::relu>
                   : activation == Activation::tanh ? multiply_rows<Activation::tanh>
                                                    : multiply_rows<Activation::none>;
  run({rows.data(), layer.weights().data(), layer.bias().data(), output.data(), layer.inputs(),
       layer.stride()},
      rows.size() / layer.inputs());
}

void convolve(const Convolution& layer, std::span<const float> image, size_t side,
              std::span<float> output, Activation activation, std::span<float> scratch) {
  const auto run = activation == Activation::relu   ? convolve_tiles<Activation::relu>
                   : activation == Activation::tanh ? convolve_tiles<Activation::tanh>
                                                    : convolve_tiles<Activation::none>;
  run(layer, image.data(), side, output.data(), scratch.data());
}

void add_to_each_row(std::span<const float> addend, std::span<float> rows) {
  for (size_t row = 0; row < rows.size(); row += addend.size()) {
    for (size_t i = 0; i < addend.size(); i += kLanes) {
      store(load(&rows[row + i]) + load(&addend[i]), &rows[row + i]);
    }
  }
}

void add_up_rows(std::span<const float> rows, float weight, std::span<float> sum) {
  for (size_t i = 0; i < sum.size(); i += kLanes) {
    Vector total = all(0);
    for (size_t at = i; at < rows.size(); at += sum.size()) total += load(&rows[at]);
    store(hn::MulAdd(all(weight), total, load(&sum[i])), &sum[i]);
  }
}

void silu(std::span<float> values) {
  for (size_t i = 0; i < values.size(); i += kLanes) {
    const Vector half = all(0.5F) * load(&values[i]);
    store(hn::MulAdd(half, hyperbolic_tangent(half), half), &values[i]);
  }
}

void standardise_running(std::span<const float> values, float keep, std::span<float> means,
                         std::span<float> variances, std::span<float> output) {
  // Two short loops overlap their square roots and divisions better than one long one.
  constexpr size_t kBlock = 1024;
  for (size_t start = 0; start < values.size(); start += kBlock) {
    const size_t end = std::min(start + kBlock, values.size());
    for (size_t i = start; i < end; i += kLanes) {
      const Vector surprise = load(&values[i]) - load(&means[i]);
      const Vector step = all(1 - keep) * surprise;
      const Vector variance = hn::MulAdd(step, surprise, all(keep) * load(&variances[i]));
      store(variance, &variances[i]);
      store(load(&means[i]) + step, &means[i]);
      store(all(keep / 3) * surprise / hn::Sqrt(variance + all(kVarianceFloor)), &output[i]);
    }
    for (size_t i = start; i < end; i += kLanes) {
      store(all(3) * hyperbolic_tangent(load(&output[i])), &output[i]);
    }
  }
}

void standardise_over_time(std::span<float> frames, size_t stride, size_t used) {
  const size_t count = frames.size() / stride;
  const auto length = static_cast<float>(count);
  const auto time_of = [&](size_t frame) { return static_cast<float>(frame) - (length - 1) / 2; };
  const float time_spread = length * (length * length - 1) / 12;
  // A strip of every frame at a time, so that the second and third passes find it in the cache.
  constexpr size_t kStrip = 512;
  for (size_t start = 0; start < used; start += kStrip) {
    const size_t width = std::min(kStrip, used - start);
    std::array<float, kStrip> origins{};
    std::array<float, kStrip> levels{};
    std::array<float, kStrip> slopes{};
    std::array<float, kStrip> scales{};
    // The pulse is a thousandth of the level. Sums of differences from the first frame keep it.
    std::copy_n(&frames[start], width, origins.begin());
    for (size_t frame = 0; frame < count; ++frame) {
      const float* values = &frames[frame * stride + start];
      const float lever = time_of(frame) / time_spread;
      for (size_t i = 0; i < width; i += kLanes) {
        const Vector value = load(values + i) - load(&origins[i]);
        store(hn::MulAdd(value, all(1 / length), load(&levels[i])), &levels[i]);
        store(hn::MulAdd(value, all(lever), load(&slopes[i])), &slopes[i]);
      }
    }
    for (size_t frame = 0; frame < count; ++frame) {
      float* values = &frames[frame * stride + start];
      for (size_t i = 0; i < width; i += kLanes) {
        const Vector line = hn::MulAdd(all(time_of(frame)), load(&slopes[i]), load(&levels[i]));
        const Vector rest = load(values + i) - load(&origins[i]) - line;
        store(rest, values + i);
        store(hn::MulAdd(rest, rest, load(&scales[i])), &scales[i]);
      }
    }
    for (size_t i = 0; i < width; i += kLanes) {
      store(all(1) / hn::Sqrt(load(&scales[i]) / all(length) + all(kVarianceFloor)), &scales[i]);
    }
    for (size_t frame = 0; frame < count; ++frame) {
      float* values = &frames[frame * stride + start];
      for (size_t i = 0; i < width; i += kLanes) {
        store(load(values + i) * load(&scales[i]), values + i);
      }
    }
  }
}

float update_state(std::span<float> state, float decay, float gain, std::span<const float> write,
                   std::span<const float> read) {
  Vector sum = all(0);
  for (size_t i = 0; i < state.size(); i += kLanes) {
    const Vector next = hn::MulAdd(all(decay), load(&state[i]), all(gain) * load(&write[i]));
    store(next, &state[i]);
    sum += next * load(&read[i]);
  }
  return hn::GetLane(hn::SumOfLanes(kTag, sum));
}

}  // namespace
}  // namespace samepulse::nn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace samepulse::nn::kernels {

HWY_EXPORT(multiply);
void multiply(const Linear& layer, std::span<const float> rows, std::span<float> output) {
  HWY_DYNAMIC_DISPATCH(multiply)(layer, rows, output);
}

HWY_EXPORT(convolve);
void convolve(const Convolution& layer, std::span<const float> image, std::size_t side,
              std::span<float> output, Activation activation, std::span<float> scratch) {
  HWY_DYNAMIC_DISPATCH(convolve)(layer, image, side, output, activation, scratch);
}

HWY_EXPORT(add_to_each_row);
void add_to_each_row(std::span<const float> addend, std::span<float> rows) {
  HWY_DYNAMIC_DISPATCH(add_to_each_row)(addend, rows);
}

HWY_EXPORT(add_up_rows);
void add_up_rows(std::span<const float> rows, float weight, std::span<float> sum) {
  HWY_DYNAMIC_DISPATCH(add_up_rows)(rows, weight, sum);
}

HWY_EXPORT(silu);
void silu(std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(silu)(values);
}

HWY_EXPORT(standardise_running);
void standardise_running(std::span<const float> values, float keep, std::span<float> means,
                         std::span<float> variances, std::span<float> output) {
  HWY_DYNAMIC_DISPATCH(standardise_running)(values, keep, means, variances, output);
}

HWY_EXPORT(standardise_over_time);
void standardise_over_time(std::span<float> frames, std::size_t stride, std::size_t used) {
  HWY_DYNAMIC_DISPATCH(standardise_over_time)(frames, stride, used);
}

HWY_EXPORT(update_state);
float update_state(std::span<float> state, float decay, float gain, std::span<const float> write,
                   std::span<const float> read) {
  return HWY_DYNAMIC_DISPATCH(update_state)(state, decay, gain, write, read);
}

}  // namespace samepulse::nn::kernels
#endif
