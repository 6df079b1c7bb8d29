#include "core/camera/me_rppg.hpp"

#include <algorithm>
#include <cmath>

#include "core/nn/vision/kernels.hpp"

namespace samepulse::camera {
namespace {

namespace kernels = nn::kernels;
using nn::Activation;

constexpr std::size_t kBlocks = 4;
constexpr std::size_t kChannels = 32;
constexpr std::size_t kSummary = 64;

/// How fast the running means and variances forget, per second.
constexpr double kForgetting = 0.25993019;

/// Reads a kernel stored as [out, in, 1, side, side], and gives it as [side, side, in, out].
std::vector<float> kernel_of(const nn::Model& model, const std::string& name, std::size_t side) {
  const auto stored = model.shaped(name + "_w", {kChannels, kChannels, 1, side, side});
  const std::size_t taps = side * side;
  std::vector<float> kernel(stored.size());
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const std::size_t input = i / taps % kChannels;
    kernel[(i % taps * kChannels + input) * kChannels + i / taps / kChannels] = stored[i];
  }
  return kernel;
}

std::span<const float> bias_of(const nn::Model& model, const std::string& name) {
  return model.shaped(name + "_b", {1, 1, 1, 1, kChannels});
}

}  // namespace

MeRppg::Unit::Unit(const nn::Model& model, const std::string& prefix, std::size_t side)
    : look(kernel_of(model, prefix + "conv1", 3), bias_of(model, prefix + "conv1")),
      describe(model.shaped(prefix + "dense_w", {kChannels, kSummary}),
               model.shaped(prefix + "dense_b", {kSummary}), kChannels, Activation::relu),
      memory(model, prefix + "mamba.", kSummary),
      steer(model.shaped(prefix + "P", {kSummary, kChannels}), {}, kSummary),
      filter(kernel_of(model, prefix + "conv2", 3), bias_of(model, prefix + "conv2")),
      means(side * side * kChannels),
      variances(means.size()) {}

MeRppg::Block::Block(const nn::Model& model, const std::string& prefix, std::size_t image_side,
                     std::size_t inputs)
    : side(image_side),
      mix(model.shaped(prefix + "W", {inputs, kChannels}), {}, inputs),
      units{Unit(model, prefix + "unit0.", side), Unit(model, prefix + "unit1.", side)},
      shrink(kernel_of(model, prefix + "down", 2), bias_of(model, prefix + "down"), 4 * kChannels) {
}

MeRppg::MeRppg(const nn::Model& model)
    : head_mix_(model.shaped("head.W", {kChannels, kChannels}), {}, kChannels),
      head_memories_{nn::Mamba(model, "head.mamba0.", kChannels),
                     nn::Mamba(model, "head.mamba1.", kChannels)},
      read_out_(model.shaped("head.dense_w", {kChannels, 1}), model.shaped("head.dense_b", {1}),
                kChannels),
      shortcut_(kCropPixels * kChannels),
      image_(shortcut_.size()),
      standardised_(shortcut_.size()),
      scratch_(nn::Convolution::kScratchSize) {
  blocks_.reserve(kBlocks);
  for (std::size_t i = 0, side = kCropSide; i < kBlocks; ++i, side = (side + 1) / 2) {
    blocks_.emplace_back(model, "block" + std::to_string(i) + ".", side, i == 0 ? 3 : kChannels);
  }
}

/// `output` may be `input`.
void MeRppg::run(Unit& unit, std::size_t side, std::span<const float> input,
                 std::span<float> output) {
  const auto keep = static_cast<float>(std::exp(-kForgetting / kCropRateHz));
  const std::span standardised = std::span(standardised_).first(input.size());
  kernels::standardise_running(input, keep, unit.means, unit.variances, standardised);
  kernels::convolve(unit.look, standardised, side, output, Activation::none, scratch_);

  // A few pixels at a time, so that their descriptions never leave the nearest cache.
  constexpr std::size_t kPixelsAtOnce = 36;
  std::array<float, kSummary> summary{};
  const std::size_t pixels = side * side;
  for (std::size_t first = 0; first < pixels; first += kPixelsAtOnce) {
    const std::size_t count = std::min(kPixelsAtOnce, pixels - first);
    const std::span descriptions = std::span(scratch_).first(count * kSummary);
    kernels::multiply(unit.describe, output.subspan(first * kChannels, count * kChannels),
                      descriptions);
    kernels::add_up_rows(descriptions, 1 / static_cast<float>(pixels), summary);
  }

  std::array<float, kChannels> steering{};
  kernels::multiply(unit.steer, unit.memory.step(summary), steering);
  kernels::add_to_each_row(steering, standardised);
  kernels::convolve(unit.filter, standardised, side, output, Activation::relu, scratch_);
}

std::span<const float> MeRppg::run(Block& block, std::span<const float> input) {
  const std::size_t size = block.side * block.side * kChannels;
  const std::span shortcut = std::span(shortcut_).first(size);
  const std::span image = std::span(image_).first(size);
  kernels::multiply(block.mix, input, shortcut);
  run(block.units[0], block.side, shortcut, image);
  run(block.units[1], block.side, image, image);
  kernels::add_to_each_row(shortcut, image);

  const std::size_t half = (block.side + 1) / 2;
  const std::span corners = std::span(standardised_).first(half * half * 4 * kChannels);
  nn::gather_blocks(image, block.side, kChannels, corners);
  kernels::multiply(block.shrink, corners, image);
  return image.first(half * half * kChannels);
}

std::span<const float> MeRppg::push(const Crop& crop) {
  std::span<const float> image = crop;
  for (Block& block : blocks_) image = run(block, image);

  std::array<float, kChannels> mean{};
  kernels::add_up_rows(image, kChannels / static_cast<float>(image.size()), mean);
  std::array<float, kChannels> mixed{};
  kernels::multiply(head_mix_, mean, mixed);
  kernels::multiply(read_out_, head_memories_[1].step(head_memories_[0].step(mixed)), pulse_);
  return std::span(pulse_).first(1);
}

std::span<const float> MeRppg::finish() {
  for (Block& block : blocks_) {
    for (Unit& unit : block.units) {
      unit.memory.reset();
      std::ranges::fill(unit.means, 0.0F);
      std::ranges::fill(unit.variances, 0.0F);
    }
  }
  for (nn::Mamba& memory : head_memories_) memory.reset();
  return {};
}

}  // namespace samepulse::camera
