#include "train/autoencoder.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/core/ivalue.h>  // Clang needs this before the headers that only declare IValue.
#include <torch/nn/modules/batchnorm.h>
#include <torch/nn/modules/linear.h>
#include <torch/optim/adam.h>

#include <array>
#include <cmath>
#include <mutex>

#include "core/nn/dense_network.hpp"
#include "train/device.hpp"
#include "train/early_stopping.hpp"
#include "train/tensors.hpp"

namespace samepulse::lab {
namespace {

/// Each hidden layer's share of the input's width. The fifth is the bottleneck.
constexpr std::array kLayerShares{0.85, 0.65, 0.45, 0.25, 0.15, 0.25, 0.45, 0.65, 0.85};
constexpr std::size_t kEncoderLayers = 5;
constexpr std::size_t kMostEpochs = 500;
constexpr std::int64_t kBatch = 500;
constexpr double kLearningRate = 1e-3;

}  // namespace

struct Autoencoder::Network : torch::nn::Module {
  explicit Network(std::int64_t inputs) : width(inputs) {
    for (const double share : kLayerShares) {
      const std::int64_t outputs = std::lround(share * static_cast<double>(width));
      const std::string number = std::to_string(linear.size());
      linear.emplace_back(register_module("linear" + number, torch::nn::Linear(inputs, outputs)));
      norm.emplace_back(register_module("norm" + number, torch::nn::BatchNorm1d(outputs)));
      inputs = outputs;
    }
    output = register_module("output", torch::nn::Linear(inputs, width));
  }

  torch::Tensor through(torch::Tensor values, std::size_t layers) {
    for (std::size_t i = 0; i < layers; ++i)
      values = torch::leaky_relu(norm[i](linear[i](values)), nn::Linear::kLeak);
    return values;
  }

  torch::Tensor error(const torch::Tensor& beats) {
    return torch::mse_loss(output(through(beats, linear.size())), beats);
  }

  [[nodiscard]] torch::Tensor rows(std::span<const float> values) const {
    return to_rows(values, static_cast<std::size_t>(width)).to(output->weight.device());
  }

  std::int64_t width;
  std::vector<torch::nn::Linear> linear;
  std::vector<torch::nn::BatchNorm1d> norm;
  torch::nn::Linear output = nullptr;
  at::Generator shuffling;
};

Autoencoder::Autoencoder(std::size_t width, std::uint64_t seed, const std::string& device) {
  // The first weights come from libtorch's one shared generator.
  static std::mutex seeding;
  const std::lock_guard lock(seeding);
  use_one_thread();
  torch::manual_seed(seed);
  network_ = std::make_unique<Network>(static_cast<std::int64_t>(width));
  // Its `clone` leaks.
  network_->shuffling = at::detail::createCPUGenerator();
  network_->shuffling.set_state(at::detail::getDefaultCPUGenerator().get_state());
  network_->to(torch::Device(device));
}

Autoencoder::~Autoencoder() = default;

Autoencoder::Fit Autoencoder::fit(std::span<const float> training,
                                  std::span<const float> validation,
                                  const TrainSettings& settings) {
  const auto beats = network_->rows(training);
  const auto held_out = network_->rows(validation);
  torch::optim::Adam optimiser(network_->parameters(), kLearningRate);
  const std::size_t epochs = settings.epochs.value_or(kMostEpochs);
  std::size_t done = 0;
  const auto epoch = [&] {
    const auto order = torch::randperm(beats.size(0), network_->shuffling, torch::kLong);
    for (const auto& batch : order.to(beats.device()).split(kBatch)) {
      // Batch normalisation needs two rows.
      if (batch.size(0) < 2) continue;
      optimiser.zero_grad();
      network_->error(beats.index_select(0, batch)).backward();
      optimiser.step();
    }
    if (settings.progress) settings.progress("Training the autoencoder", ++done, epochs);
  };
  const Fit best = train_to_best(*network_, {kPatience, epochs}, epoch,
                                 [&] { return network_->error(held_out).item<double>(); });
  if (settings.progress) settings.progress("Training the autoencoder", epochs, epochs);
  return best;
}

std::vector<float> Autoencoder::encode(std::span<const float> beats) {
  network_->eval();
  return values_of(network_->through(network_->rows(beats), kEncoderLayers));
}

models::Arrays Autoencoder::export_encoder() const {
  models::Arrays arrays;
  for (std::size_t i = 0; i < kEncoderLayers; ++i) {
    const auto& linear = network_->linear[i];
    const auto& norm = network_->norm[i];
    const auto scale = norm->weight / torch::sqrt(norm->running_var + norm->options.eps());
    const std::string name = "encoder." + std::to_string(i);
    arrays[name + ".weight"] = to_array(linear->weight * scale.unsqueeze(1));
    arrays[name + ".bias"] = to_array((linear->bias - norm->running_mean) * scale + norm->bias);
  }
  return arrays;
}

}  // namespace samepulse::lab
