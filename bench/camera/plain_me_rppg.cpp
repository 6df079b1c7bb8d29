#include "camera/plain_me_rppg.hpp"

#include <Eigen/Core>
#include <cmath>

namespace samepulse::bench {
namespace {

using nn::Model;
using nn::Shape;
/// A row for each pixel.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Layer = std::function<Matrix(const Matrix&)>;

constexpr int kChannels = 32;

Matrix matrix(const Model& weights, const std::string& name, const Shape& shape, long rows) {
  const auto values = weights.shaped(name, shape);
  return Eigen::Map<const Matrix>(values.data(), rows, std::ssize(values) / rows);
}

Matrix kernel(const Model& weights, const std::string& name, std::size_t in, std::size_t out) {
  return matrix(weights, name, {in, out}, static_cast<long>(in));
}

Matrix silu(const Matrix& x) {
  return x.array() / (1 + (-x.array()).exp());
}

/// 3×3 with stride 1, or 2×2 with stride 2.
Layer convolution(const Model& weights, const std::string& name, int size, int side) {
  const auto taps = static_cast<std::size_t>(size);
  const Matrix stored = matrix(weights, name + "_w", {32, 32, 1, taps, taps}, kChannels);
  Matrix filters(stored.cols(), kChannels);
  for (int i = 0; i < stored.cols(); ++i) {
    filters.row(i % (size * size) * kChannels + i / (size * size)) = stored.col(i).transpose();
  }
  const Eigen::RowVectorXf bias = matrix(weights, name + "_b", {1, 1, 1, 1, 32}, 1);
  const int stride = 4 - size;
  const int out_side = (side + stride - 1) / stride;
  Matrix patches = Matrix::Zero(long{out_side} * out_side, filters.rows());
  return [=](const Matrix& image) mutable -> Matrix {
    for (int pixel = 0; pixel < patches.rows(); ++pixel) {
      for (int tap = 0; tap < size * size; ++tap) {
        const int y = pixel / out_side * stride + tap / size - (size - 2);
        const int x = pixel % out_side * stride + tap % size - (size - 2);
        if (y < 0 || x < 0 || y >= side || x >= side) continue;
        patches.row(pixel).segment<kChannels>(long{tap} * kChannels) = image.row(y * side + x);
      }
    }
    return (patches * filters).rowwise() + bias;
  };
}

Layer mamba(const Model& weights, const std::string& name, std::size_t width) {
  const std::size_t inner = 2 * width;
  const std::size_t heads = inner / 32;
  const auto channels = static_cast<long>(inner);
  const long mixed = channels + 256;
  const Matrix expand = kernel(weights, name + "W_in", width, 2 * inner + 256 + heads);
  const Matrix contract = kernel(weights, name + "W_out", inner, width);
  const Matrix taps = matrix(weights, name + "conv_w", {inner + 256, 1, 4}, mixed).transpose();
  const Matrix tap_bias = matrix(weights, name + "conv_b", {1, 1, inner + 256}, 1);
  const Matrix norm = matrix(weights, name + "norm_w", {inner}, 1);
  const auto log_rates = weights.shaped(name + "Alog", {heads});
  const auto step_bias = weights.shaped(name + "delta_bias", {heads});
  const auto direct = weights.shaped(name + "D", {heads, 1});
  Matrix recent = Matrix::Zero(4, mixed);
  Matrix states = Matrix::Zero(channels, 128);
  return [=](const Matrix& input) mutable -> Matrix {
    const Eigen::RowVectorXf all = input.row(0) * expand;
    recent.topRows(3) = recent.bottomRows(3).eval();
    recent.row(3) = all.segment(channels, mixed);
    const Eigen::RowVectorXf x = silu(recent.cwiseProduct(taps).colwise().sum() + tap_bias);
    Matrix y = silu(all.head(channels));
    for (long i = 0; i < channels; ++i) {
      const float step = std::log1p(std::exp(all[channels + mixed + i / 32] + step_bias[i / 32]));
      states.row(i) = std::exp(-step * std::exp(log_rates[i / 32])) * states.row(i) +
                      step * x[i] * x.segment<128>(channels);
      y(0, i) *= states.row(i).dot(x.tail<128>()) + direct[i / 32] * x[i];
    }
    y = y.cwiseProduct(norm) / std::sqrt(y.array().square().mean() + 1e-5F);
    return y * contract;
  };
}

Layer unit(const Model& weights, const std::string& name, int side) {
  const Layer look = convolution(weights, name + "conv1", 3, side);
  const Layer filter = convolution(weights, name + "conv2", 3, side);
  const Layer memory = mamba(weights, name + "mamba.", 64);
  const Matrix describe = kernel(weights, name + "dense_w", 32, 64);
  const Eigen::RowVectorXf bias = matrix(weights, name + "dense_b", {64}, 1);
  const Matrix steer = kernel(weights, name + "P", 64, 32);
  Matrix mean = Matrix::Zero(long{side} * side, kChannels);
  Matrix variance = mean;
  return [=](const Matrix& x) mutable -> Matrix {
    const float keep = std::exp(-0.25993019F / 30);
    variance = keep * variance + (1 - keep) * (x - mean).cwiseAbs2();
    mean = keep * mean + (1 - keep) * x;
    const Matrix z = 3 * ((x - mean).array() / (3 * (variance.array() + 1e-6F).sqrt())).tanh();
    const Matrix described = ((look(z) * describe).rowwise() + bias).cwiseMax(0);
    const Eigen::RowVectorXf steering = memory(described.colwise().mean()) * steer;
    return filter(z.rowwise() + steering).cwiseMax(0);
  };
}

Layer block(const Model& weights, int index, int side) {
  const std::string name = "block" + std::to_string(index) + ".";
  return
      [mix = kernel(weights, name + "W", index == 0 ? 3 : 32, 32),
       first = unit(weights, name + "unit0.", side), second = unit(weights, name + "unit1.", side),
       down = convolution(weights, name + "down", 2, side)](const Matrix& x) {
        const Matrix mixed = x * mix;
        return down(second(first(mixed)) + mixed);
      };
}

}  // namespace

std::function<float(const camera::Crop&)> plain_me_rppg(const Model& weights) {
  const std::vector<Layer> layers{
      block(weights, 0, 36),
      block(weights, 1, 18),
      block(weights, 2, 9),
      block(weights, 3, 5),
      [mix = kernel(weights, "head.W", 32, 32)](const Matrix& x) -> Matrix {
        return Matrix(x.colwise().mean()) * mix;
      },
      mamba(weights, "head.mamba0.", 32),
      mamba(weights, "head.mamba1.", 32)};
  return [layers, read_out = kernel(weights, "head.dense_w", 32, 1),
          bias = weights.shaped("head.dense_b", {1})[0]](const camera::Crop& crop) {
    Matrix x = Eigen::Map<const Matrix>(crop.data(), camera::kCropPixels, 3);
    for (const Layer& layer : layers) x = layer(x);
    return x.row(0).dot(read_out.col(0)) + bias;
  };
}

}  // namespace samepulse::bench
