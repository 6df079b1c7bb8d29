#include "core/camera/tn_rppg.hpp"

#include <algorithm>
#include <cmath>

#include "core/nn/vision/kernels.hpp"

namespace samepulse::camera {
namespace {

namespace kernels = nn::kernels;
using nn::Activation;

constexpr std::size_t kFrameStride = kCropPixels * 32;
constexpr std::size_t kHalfSide = kCropSide / 2;
constexpr std::size_t kQuarterSide = kHalfSide / 2;
constexpr std::size_t kShortcutSize = kQuarterSide * kQuarterSide * 32;
constexpr std::size_t kFeatures = 512;
constexpr std::size_t kHidden = 8;

nn::Convolution convolution(const nn::Model& model, const std::string& path, std::size_t inputs,
                            std::size_t outputs) {
  return {model.shaped(path + "/vars/0", {3, 3, inputs, outputs}),
          model.shaped(path + "/vars/1", {outputs})};
}

/// `shape` ends with the outputs. Rows of zeros are added up to `row_length` inputs.
nn::Linear dense(const nn::Model& model, const std::string& path, const nn::Shape& shape,
                 std::size_t row_length, Activation activation = Activation::none) {
  const auto stored = model.shaped(path + "/vars/0", shape);
  std::vector<float> kernel(stored.begin(), stored.end());
  kernel.resize(row_length * shape.back());
  return {kernel, model.shaped(path + "/vars/1", {shape.back()}), row_length, activation};
}

}  // namespace

TnNetwork::Stage::Stage(const nn::Model& model, const std::string& path, std::size_t inputs,
                        std::size_t outputs)
    : channels(outputs),
      filters{convolution(model, "d" + path, inputs, outputs),
              convolution(model, "d" + path + "_1", outputs, outputs)},
      gate{convolution(model, "g" + path, outputs, outputs / 2),
           convolution(model, "g" + path + "_1", outputs / 2, outputs / 2)},
      attention(dense(model, "attn" + path, {1, 1, outputs / 2, 1}, nn::padded(outputs / 2),
                      Activation::relu)) {}

TnNetwork::Section::Section(const nn::Model& model, const std::string& name, std::size_t inputs,
                            std::size_t width)
    : stages{Stage(model, "1/" + name + "/layers/conv2d", inputs, width),
             Stage(model, "2/" + name + "/layers/conv2d", width, 2 * width)},
      shortcut(dense(model, "layers/" + name + "/layers/conv2d", {2, 2, inputs, 2 * width},
                     4 * inputs)) {}

TnNetwork::TnNetwork(const nn::Model& model, std::size_t most_crops)
    : sections_{Section(model, "sequential", 3, 32), Section(model, "sequential_1", 64, 16)},
      hidden_(dense(model, "da/layers/dense", {kFeatures, kHidden}, kFeatures, Activation::tanh)),
      read_out_(dense(model, "db/layers/dense", {kHidden, 1}, nn::padded(kHidden))),
      frames_(most_crops * kFrameStride),
      shortcuts_(most_crops * kShortcutSize),
      images_{nn::Floats(kFrameStride), nn::Floats(kFrameStride)},
      scratch_(nn::Convolution::kScratchSize) {}

std::span<float> TnNetwork::frame(std::size_t index) {
  return std::span(frames_).subspan(index * kFrameStride, kFrameStride);
}

void TnNetwork::run(std::span<const Crop> crops, std::span<float> pulse) {
  frame_count_ = crops.size();
  const auto shortcut = [&](std::size_t i) {
    return std::span(shortcuts_).subspan(i * kShortcutSize, kShortcutSize);
  };
  for (std::size_t i = 0; i < frame_count_; ++i) {
    std::ranges::fill(frame(i).first(kCropPixels * nn::padded(3)), 0.0F);
    for (std::size_t pixel = 0; pixel < kCropPixels; ++pixel) {
      std::copy_n(&crops[i][pixel * 3], 3, &frame(i)[pixel * nn::padded(3)]);
    }
  }
  run(sections_[0], kCropSide);
  for (std::size_t i = 0; i < frame_count_; ++i) {
    add_shortcut(sections_[0], crops[i], kCropSide, frame(i));
    std::ranges::fill(shortcut(i), 0.0F);
    add_shortcut(sections_[1], frame(i), kHalfSide, shortcut(i));
  }
  run(sections_[1], kHalfSide);
  for (std::size_t i = 0; i < frame_count_; ++i) {
    kernels::add_to_each_row(shortcut(i), frame(i).first(kShortcutSize));
  }

  halve(kQuarterSide, sections_[1].stages[1].channels);
  standardise(kFeatures);
  std::array<float, nn::kChannelStep> values{};
  for (std::size_t i = 0; i < frame_count_; ++i) {
    kernels::multiply(hidden_, frame(i).first(kFeatures), values);
    std::ranges::copy(values, frame(i).begin());
  }
  shift_in_time(1, kHidden);
  for (std::size_t i = 0; i < frame_count_; ++i) {
    kernels::multiply(read_out_, frame(i).first(read_out_.inputs()), values);
    pulse[i] = values[0];
  }
}

void TnNetwork::run(const Section& section, std::size_t side) {
  run(section.stages[0], side);
  halve(side, section.stages[0].channels);
  run(section.stages[1], side / 2);
}

void TnNetwork::add_shortcut(const Section& section, std::span<const float> input, std::size_t side,
                             std::span<float> sum) {
  const nn::Linear& layer = section.shortcut;
  const std::size_t pixels = side * side / 4;
  const std::span corners = std::span(images_[0]).first(pixels * layer.inputs());
  const std::span shortcut = std::span(images_[1]).first(pixels * layer.stride());
  nn::gather_blocks(input, side, layer.inputs() / 4, corners);
  kernels::multiply(layer, corners, shortcut);
  kernels::add_to_each_row(shortcut, sum.first(shortcut.size()));
}

void TnNetwork::run(const Stage& stage, std::size_t side) {
  const std::size_t pixels = side * side;
  for (const nn::Convolution& filter : stage.filters) {
    standardise(pixels * filter.inputs);
    for (std::size_t i = 0; i < frame_count_; ++i) {
      std::ranges::copy(frame(i).first(pixels * filter.inputs), images_[0].begin());
      kernels::convolve(filter, images_[0], side, frame(i), Activation::tanh, scratch_);
    }
    shift_in_time(pixels, stage.channels);
  }

  for (std::size_t i = 0; i < frame_count_; ++i) {
    kernels::convolve(stage.gate[0], frame(i), side, images_[0], Activation::tanh, scratch_);
    kernels::convolve(stage.gate[1], images_[0], side, images_[1], Activation::tanh, scratch_);
    kernels::multiply(stage.attention,
                      std::span(images_[1]).first(pixels * stage.attention.inputs()), images_[0]);
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
      const float weight = images_[0][pixel * stage.attention.stride()];
      for (float& value : frame(i).subspan(pixel * stage.channels, stage.channels)) value *= weight;
    }
  }
}

void TnNetwork::standardise(std::size_t values) {
  kernels::standardise_over_time(std::span(frames_).first(frame_count_ * kFrameStride),
                                 kFrameStride, values);
}

/// A third of the channels take the next frame's values, and a third the previous frame's.
void TnNetwork::shift_in_time(std::size_t pixels, std::size_t channels) {
  const std::size_t third = channels / 3;
  const std::size_t step = nn::padded(channels);
  // What the previous frame held before it was overwritten.
  float* __restrict carried = images_[0].data();
  std::copy_n(frame(0).begin(), pixels * step, carried);
  for (std::size_t i = 0; i < frame_count_; ++i) {
    float* values = frame(i).data();
    const float* next = frame(std::min(i + 1, frame_count_ - 1)).data();
    for (std::size_t first = 0; first < pixels * step; first += step) {
      for (std::size_t k = first; k < first + third; ++k) {
        values[k] = next[k];
        std::swap(values[k + third], carried[k + third]);
      }
    }
  }
}

/// A 2×2 average in place, which leaves out an odd last row and column.
void TnNetwork::halve(std::size_t side, std::size_t channels) {
  const std::size_t half = side / 2;
  const std::size_t row = side * channels;
  for (std::size_t i = 0; i < frame_count_; ++i) {
    float* target = images_[0].data();
    for (std::size_t pixel = 0; pixel < half * half; ++pixel) {
      const float* corner = &frame(i)[2 * (pixel / half * row + pixel % half * channels)];
      for (std::size_t k = 0; k < channels; ++k) {
        *target++ =
            (corner[k] + corner[k + channels] + corner[k + row] + corner[k + row + channels]) / 4;
      }
    }
    std::copy(images_[0].data(), target, frame(i).begin());
  }
}

TnRppg::TnRppg(const nn::Model& model, Chunks chunks)
    : chunks_(chunks), network_(model, chunks.longest) {
  crops_.reserve(chunks.longest);
  tail_.reserve(chunks.overlap);
}

std::span<const float> TnRppg::push(const Crop& crop) {
  if (crops_.size() < chunks_.longest) {
    crops_.push_back(crop);
  } else {
    crops_[oldest_] = crop;
    oldest_ = (oldest_ + 1) % chunks_.longest;
  }
  if (++owed_ < (tail_.empty() ? chunks_.first : chunks_.overlap + chunks_.hop)) return {};
  const std::span<const float> values = run_chunk();
  const std::span<const float> tail = values.last(chunks_.overlap);
  tail_.assign(tail.begin(), tail.end());
  owed_ = tail.size();
  return values.first(values.size() - tail.size());
}

std::span<const float> TnRppg::finish() {
  std::span<const float> values;
  if (owed_ == tail_.size()) {
    std::ranges::copy(tail_, values_.begin());
    values = std::span(values_).first(owed_);
  } else if (crops_.size() >= kShortestChunk) {
    values = run_chunk();
  }
  crops_.clear();
  tail_.clear();
  oldest_ = owed_ = 0;
  return values;
}

/// Gives all the values that are owed.
std::span<const float> TnRppg::run_chunk() {
  std::ranges::rotate(crops_, crops_.begin() + static_cast<std::ptrdiff_t>(oldest_));
  oldest_ = 0;
  network_.run(crops_, values_);
  const std::span values = std::span(values_).subspan(crops_.size() - owed_, owed_);
  for (std::size_t i = 0; i < tail_.size(); ++i) {
    values[i] = std::lerp(tail_[i], values[i],
                          (static_cast<float>(i) + 0.5F) / static_cast<float>(tail_.size()));
  }
  return values;
}

}  // namespace samepulse::camera
