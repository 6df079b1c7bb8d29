#include "train/autoencoder.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/core/ivalue.h>  // Clang needs this before the headers that only declare IValue.
#include <torch/optim/adam.h>
#include <torch/utils.h>

#include <array>
#include <cmath>

#include "core/nn/dense_network.hpp"
#include "train/device.hpp"
#include "train/tensors.hpp"

namespace samepulse::lab {
namespace {

/// Each layer's share of the input's width. The fifth is the bottleneck.
constexpr std::array kLayerShares{0.85, 0.65, 0.45, 0.25, 0.15, 0.25, 0.45, 0.65, 0.85, 1.0};
constexpr std::size_t kEncoderLayers = 5;
constexpr std::size_t kMostEpochs = 500;
constexpr std::int64_t kBatch = 500;
constexpr double kLearningRate = 1e-3;
/// libtorch's defaults for batch normalisation.
constexpr double kMomentum = 0.1;
constexpr double kEpsilon = 1e-5;

/// Autoencoders side by side: the first index of every tensor tells which. Values are
/// autoencoders × units × beats.
class Stack {
 public:
  /// One autoencoder, with the first weights of libtorch's `Linear` and `BatchNorm1d`.
  Stack(std::int64_t width, at::Generator& random) {
    std::int64_t inputs = width;
    for (const double share : kLayerShares) {
      const std::int64_t units = std::lround(share * static_cast<double>(width));
      const double bound = 1 / std::sqrt(inputs);
      layers_.push_back({torch::empty({1, units, inputs}).uniform_(-bound, bound, random),
                         torch::empty({1, units, 1}).uniform_(-bound, bound, random),
                         torch::ones({1, units}), torch::zeros({1, units}),
                         torch::zeros({1, units}), torch::ones({1, units})});
      inputs = units;
    }
  }

  Stack(const std::vector<Stack>& members, torch::Device device) : Stack(members.front()) {
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
      for (std::size_t part = 0; part < kParts; ++part) {
        std::vector<torch::Tensor> all;
        all.reserve(members.size());
        for (const Stack& member : members) all.push_back(member.layers_[layer][part]);
        layers_[layer][part] = torch::cat(all).to(device);
      }
    }
  }

  /// A view of one autoencoder.
  [[nodiscard]] Stack member(std::size_t index) const {
    return mapped([&](const torch::Tensor& all) {
      return all.narrow(0, static_cast<std::int64_t>(index), 1);
    });
  }
  [[nodiscard]] Stack copy() const {
    return mapped([](const torch::Tensor& tensor) { return tensor.clone(); });
  }

  /// The tensors that learn. Gradients are kept for them from now on.
  std::vector<torch::Tensor> parameters() {
    std::vector<torch::Tensor> all;
    for (const Layer& layer : layers_) {
      for (const Part part : {kWeight, kBias, kScale, kShift})
        all.push_back(layer[part].requires_grad_());
    }
    return all;
  }

  /// The last layer is linear.
  [[nodiscard]] torch::Tensor through(torch::Tensor values, std::size_t layers,
                                      bool training) const {
    for (const Layer& layer : std::span(layers_).first(layers)) {
      values = torch::baddbmm(layer[kBias], layer[kWeight], values);
      if (&layer == &layers_.back()) break;
      // Each unit of each autoencoder is a channel of its own.
      const auto normal = torch::batch_norm(
          values.view({1, -1, values.size(2)}), layer[kScale].view(-1), layer[kShift].view(-1),
          layer[kMean].view(-1), layer[kVariance].view(-1), training, kMomentum, kEpsilon, false);
      values = torch::leaky_relu(normal, nn::DenseNetwork::kLeak).view_as(values);
    }
    return values;
  }

  /// The sum of their mean squared errors, so that each has the gradient that it would have alone.
  [[nodiscard]] torch::Tensor error(const torch::Tensor& beats, bool training) const {
    return torch::mse_loss(through(beats, layers_.size(), training), beats) * beats.size(0);
  }

  /// The first autoencoder's, with the normalisation folded in.
  [[nodiscard]] models::Arrays encoder() const {
    models::Arrays arrays;
    for (std::size_t i = 0; i < kEncoderLayers; ++i) {
      const auto& [weight, bias, scale, shift, mean, variance] = layers_[i];
      const auto gain = scale[0] / torch::sqrt(variance[0] + kEpsilon);
      const std::string name = "encoder." + std::to_string(i);
      arrays[name + ".weight"] = to_array(weight[0] * gain.unsqueeze(1));
      arrays[name + ".bias"] = to_array((bias[0].flatten() - mean[0]) * gain + shift[0]);
    }
    return arrays;
  }

 private:
  enum Part { kWeight, kBias, kScale, kShift, kMean, kVariance, kParts };
  using Layer = std::array<torch::Tensor, kParts>;

  [[nodiscard]] Stack mapped(const auto& change) const {
    Stack result = *this;
    for (Layer& layer : result.layers_) std::ranges::transform(layer, layer.begin(), change);
    return result;
  }

  std::vector<Layer> layers_;
};

/// One autoencoder's way through its epochs, which are as long as its own training beats make them.
class Course {
 public:
  Course(const AutoencoderTask& task, std::size_t width, torch::Device device)
      : random_(at::detail::createCPUGenerator(task.seed)),
        training_(to_rows(task.training, width).to(device)),
        validation_(to_rows(task.validation, width).t().unsqueeze(0).contiguous().to(device)),
        best_(training_.size(1), random_) {}

  /// Units × beats. An epoch's last batch is filled up from its first, so that all stack.
  torch::Tensor next_batch() {
    if (batches_.empty()) {
      const std::int64_t beats = training_.size(0);
      const auto order = torch::randperm(beats, random_, torch::kLong).to(training_.device());
      const std::int64_t filled = (beats + kBatch - 1) / kBatch * kBatch;
      const auto rows = order.repeat((filled + beats - 1) / beats).narrow(0, 0, filled);
      batches_ = training_.index_select(0, rows).t().split(kBatch, 1);
    }
    torch::Tensor batch = batches_.back();
    batches_.pop_back();
    return batch;
  }

  [[nodiscard]] bool ends_epoch() const { return batches_.empty(); }
  [[nodiscard]] bool goes_on(Stopping stopping) const {
    return epochs_ < stopping.last_epoch(fit_);
  }
  [[nodiscard]] std::size_t epochs() const { return epochs_; }
  /// Before any epoch, the first weights.
  [[nodiscard]] const Stack& best() const { return best_; }

  void validate(const Stack& network) {
    ++epochs_;
    const auto error = network.error(validation_, false).item<double>();
    if (error < fit_.validation_error) {
      fit_ = {epochs_, error};
      best_ = network.copy();
    }
  }

  [[nodiscard]] TrainedEncoder result() const {
    if (fit_.epochs == 0) throw std::runtime_error("training diverged");
    return {fit_, best_.encoder(),
            values_of(best_.through(validation_, kEncoderLayers, false)[0].t())};
  }

 private:
  at::Generator random_;
  torch::Tensor training_;
  torch::Tensor validation_;
  std::vector<torch::Tensor> batches_;
  std::size_t epochs_ = 0;
  Fit fit_{0, HUGE_VAL};
  Stack best_;
};

}  // namespace

std::vector<TrainedEncoder> train_autoencoders(std::span<const AutoencoderTask> tasks,
                                               std::size_t width, const TrainSettings& settings,
                                               const std::string& device) {
  use_one_thread();
  std::vector<Course> courses;
  std::vector<Stack> first;
  for (const AutoencoderTask& task : tasks)
    first.push_back(courses.emplace_back(task, width, torch::Device(device)).best());
  Stack stack(first, torch::Device(device));
  torch::optim::Adam optimiser(stack.parameters(), kLearningRate);
  const Stopping stopping{kAutoencoderPatience, settings.epochs.value_or(kMostEpochs)};
  const auto report = [&](std::size_t epochs) {
    if (settings.progress)
      settings.progress("Training the autoencoder", epochs, stopping.most_epochs);
  };

  // One that has stopped stays in the stack until the last does, and is no longer looked at.
  std::vector<torch::Tensor> batches(courses.size());
  while (std::ranges::any_of(courses, [&](const Course& one) { return one.goes_on(stopping); })) {
    for (std::size_t i = 0; i < courses.size(); ++i) {
      if (courses[i].goes_on(stopping)) batches[i] = courses[i].next_batch();
    }
    optimiser.zero_grad();
    stack.error(torch::stack(batches), true).backward();
    optimiser.step();
    const torch::NoGradGuard no_gradients;
    for (std::size_t i = 0; i < courses.size(); ++i) {
      if (!courses[i].goes_on(stopping) || !courses[i].ends_epoch()) continue;
      courses[i].validate(stack.member(i));
      if (i == 0) report(courses[i].epochs());
    }
  }
  report(stopping.most_epochs);
  std::vector<TrainedEncoder> results(courses.size());
  std::ranges::transform(courses, results.begin(), &Course::result);
  return results;
}

}  // namespace samepulse::lab
