#include "train/pair_classifier.hpp"

#include <ATen/Parallel.h>
#include <ATen/core/ivalue.h>  // Clang needs this before the headers that only declare IValue.
#include <torch/optim/adamw.h>
#include <torch/utils.h>

#include <cmath>

#include "core/nn/dense_network.hpp"
#include "train/tensors.hpp"

namespace samepulse::lab {
namespace {

constexpr std::int64_t kBatch = 512;
constexpr double kWeightDecay = 0.1;
constexpr double kWarmUpShare = 0.05;

}  // namespace

struct PairClassifier::Weights {
  torch::Tensor centre;
  torch::Tensor scale;
  /// Each layer's weight and then its bias.
  std::vector<torch::Tensor> parameters;

  [[nodiscard]] torch::Tensor log_odds(const torch::Tensor& rows) const {
    torch::Tensor values = (rows - centre) * scale;
    for (std::size_t i = 0; i < parameters.size(); i += 2) {
      if (i > 0) values = torch::leaky_relu(values, nn::DenseNetwork::kLeak);
      values = torch::linear(values, parameters[i], parameters[i + 1]);
    }
    return values.squeeze(1);
  }
};

PairClassifier::PairClassifier(const Examples& examples, std::uint64_t seed,
                               std::vector<std::int64_t> hidden_widths)
    : weights_(std::make_unique<Weights>()) {
  // The number of threads would change the rounding.
  at::set_num_threads(1);
  torch::manual_seed(seed);
  const auto rows = to_rows(examples.features, examples.width);
  weights_->centre = rows.mean(0);
  weights_->scale = 1 / ((rows - weights_->centre).square().mean(0).sqrt() + 1e-3);
  std::int64_t inputs = rows.size(1);
  hidden_widths.push_back(1);
  for (const std::int64_t outputs : hidden_widths) {
    weights_->parameters.push_back(
        (torch::randn({outputs, inputs}) / std::sqrt(inputs)).requires_grad_());
    weights_->parameters.push_back(torch::zeros({outputs}).requires_grad_());
    inputs = outputs;
  }
}

PairClassifier::PairClassifier(const PairClassifier& other)
    : weights_(std::make_unique<Weights>(*other.weights_)) {
  for (auto& parameter : weights_->parameters)
    parameter = parameter.detach().clone().requires_grad_();
}

PairClassifier::~PairClassifier() = default;

void PairClassifier::fit(const Examples& examples, Schedule schedule,
                         const TrainSettings& settings) {
  if (examples.labels.empty()) return;
  torch::manual_seed(settings.seed);
  const auto rows = to_rows(examples.features, examples.width);
  const auto labels = to_rows(examples.labels, 1).squeeze(1);
  torch::optim::AdamW optimiser(weights_->parameters,
                                torch::optim::AdamWOptions().weight_decay(kWeightDecay));
  const std::size_t steps =
      schedule.epochs * static_cast<std::size_t>((rows.size(0) + kBatch - 1) / kBatch);
  for (std::size_t step = 0; step < steps;) {
    for (const auto& batch : torch::randperm(rows.size(0), torch::kLong).split(kBatch)) {
      const double done = (static_cast<double>(step) + 0.5) / static_cast<double>(steps);
      optimiser.param_groups().front().options().set_lr(schedule.learning_rate *
                                                        std::min(done / kWarmUpShare, 1 - done));
      optimiser.zero_grad();
      torch::binary_cross_entropy_with_logits(weights_->log_odds(rows.index_select(0, batch)),
                                              labels.index_select(0, batch))
          .backward();
      optimiser.step();
      ++step;
      if (settings.progress) settings.progress("Training the network", step, steps);
    }
  }
}

std::vector<float> PairClassifier::log_odds(const Examples& examples) const {
  return values_of(weights_->log_odds(to_rows(examples.features, examples.width)));
}

models::Arrays PairClassifier::export_arrays(const std::string& prefix) const {
  auto parameters = weights_->parameters;
  parameters[0] = parameters[0] * weights_->scale;
  parameters[1] = parameters[1] - torch::mv(parameters[0], weights_->centre);
  models::Arrays arrays;
  const std::size_t layers = parameters.size() / 2;
  for (std::size_t layer = 0; layer < layers; ++layer) {
    const std::string name =
        prefix + (layer + 1 < layers ? "hidden." + std::to_string(layer) : "score");
    arrays[name + ".weight"] = to_array(parameters[2 * layer]);
    arrays[name + ".bias"] = to_array(parameters[2 * layer + 1]);
  }
  return arrays;
}

}  // namespace samepulse::lab
