#include "train/guard_networks.hpp"

#include <torch/csrc/autograd/custom_function.h>
#include <torch/nn/modules/batchnorm.h>
#include <torch/nn/modules/linear.h>
#include <torch/optim/adamw.h>
#include <torch/utils.h>

#include <numbers>

#include "core/guard/encoder.hpp"
#include "train/device.hpp"
#include "train/tensors.hpp"

namespace samepulse::lab {
namespace {

using guard::Encoder;
using torch::Tensor;

constexpr std::array<std::int64_t, 5> kKernels{7, 5, 5, 5, 3};
/// Twice the weights tell unseen people apart no better.
constexpr std::array<std::int64_t, 5> kChannels{16, 32, 48, 48, 64};
constexpr std::int64_t kHiddenUnits = 64;
constexpr auto kInputChannels = static_cast<std::int64_t>(guard::GainControl::kChannels);
constexpr auto kEmbeddingSize = static_cast<std::int64_t>(guard::kEmbeddingSize);
constexpr double kWeightDecay = 0.05;
/// Two embeddings are scored as draws of one Gaussian whose variance is the mean of 1 / quality.
/// These are its sharpness, and half its number of dimensions.
constexpr double kSharpness = 18;
constexpr double kHalfDimensions = 4;
/// The guard compares means of windows, and so does most of the loss. That favours what lasts over
/// what one window shows best, such as the heart rate. A mean is this much sharper.
constexpr double kSetSharpening = 2;
constexpr double kWindowLossWeight = 0.5;
constexpr double kNoiseLossWeight = 0.2;
/// Noise is pushed this far below a quality of one half, in logits.
constexpr double kNoiseMargin = 3;

constexpr std::int64_t kScorerPairs = 256;
constexpr double kScorerLearningRate = 0.01;

void start(std::uint64_t seed) {
  use_one_thread();
  torch::manual_seed(seed);
}

void store(models::Arrays& arrays, const std::string& name, const Tensor& weight,
           const Tensor& bias) {
  arrays[name + ".weight"] = to_array(weight.t());
  arrays[name + ".bias"] = to_array(bias);
}

void set_rate(torch::optim::Optimizer& optimiser, double rate) {
  optimiser.param_groups().front().options().set_lr(rate);
}

/// How badly each embedding picks its partner, which lies half of the rows away, from among other
/// people's.
Tensor contrastive_loss(const Tensor& embeddings, const Tensor& qualities, const Tensor& people,
                        double sharpness) {
  const Tensor variance = (1 / qualities.unsqueeze(0) + 1 / qualities.unsqueeze(1)) / 2;
  const Tensor scores =
      sharpness * (embeddings.mm(embeddings.t()) - 1) / variance - kHalfDimensions * variance.log();
  const Tensor partners = torch::arange(people.size(0), torch::kLong).roll(people.size(0) / 2);
  const Tensor no_rival =
      people.unsqueeze(0).eq(people.unsqueeze(1)).scatter_(1, partners.unsqueeze(1), false);
  return torch::nll_loss(scores.masked_fill(no_rival, -1e4).log_softmax(1), partners);
}

/// A layer with batch normalisation and a ReLU.
struct Block : torch::nn::Module {
  Block(std::int64_t inputs, std::int64_t outputs)
      : linear(register_module(
            "linear", torch::nn::Linear(torch::nn::LinearOptions(inputs, outputs).bias(false)))),
        norm(register_module("norm", torch::nn::BatchNorm1d(outputs))) {}

  Tensor run(const Tensor& rows) { return norm(linear(rows)).relu_(); }

  void fold_into(models::Arrays& arrays, const std::string& name) const {
    const auto scale = norm->weight / torch::sqrt(norm->running_var + norm->options.eps());
    store(arrays, name, linear->weight * scale.unsqueeze(1),
          norm->bias - norm->running_mean * scale);
  }

  torch::nn::Linear linear;
  torch::nn::BatchNorm1d norm;
};

/// Lays each of a convolution's windows out as a row, so that one matrix product does its work.
struct Patches : torch::autograd::Function<Patches> {
  static Tensor forward(torch::autograd::AutogradContext* context, const Tensor& steps,
                        std::int64_t kernel, std::int64_t stride) {
    context->saved_data["shape"] = steps.sizes();
    context->saved_data["stride"] = stride;
    const std::int64_t channels = steps.size(2);
    return steps.flatten(1).unfold(1, kernel * channels, stride * channels).contiguous();
  }

  /// libtorch's own gradient of `unfold` takes longer than the rest of a step.
  static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                 const torch::autograd::variable_list& gradients) {
    const auto shape = context->saved_data["shape"].toIntVector();
    const std::int64_t stride = context->saved_data["stride"].toInt();
    const Tensor taps = gradients.front().unflatten(2, {-1, shape[2]});
    Tensor sum = torch::zeros(shape);
    for (std::int64_t tap = 0; tap < taps.size(2); ++tap)
      sum.slice(1, tap, tap + (taps.size(1) - 1) * stride + 1, stride) += taps.select(2, tap);
    return {sum, {}, {}};
  }
};

}  // namespace

struct EncoderNetwork::Network : torch::nn::Module {
  Network() {
    std::int64_t inputs = kInputChannels;
    for (std::size_t i = 0; i < kKernels.size(); ++i) {
      convolutions.push_back(
          register_module("convolution" + std::to_string(i),
                          std::make_shared<Block>(kKernels[i] * inputs, kChannels[i])));
      inputs = kChannels[i];
    }
    attention = register_module("attention", torch::nn::Linear(inputs, 1));
    hidden = register_module("hidden", std::make_shared<Block>(inputs + 1, kHiddenUnits));
    output = register_module("output", torch::nn::Linear(kHiddenUnits, kEmbeddingSize + 1));
    optimiser.emplace(parameters(), torch::optim::AdamWOptions().weight_decay(kWeightDecay));
  }

  /// Embeddings, and the logits of their quality.
  std::pair<Tensor, Tensor> run(std::span<const float> windows) {
    Tensor steps = to_rows(windows, kInputChannels).view({-1, kWindowSamples, kInputChannels});
    for (std::size_t i = 0; i < kKernels.size(); ++i) {
      const Tensor rows =
          Patches::apply(steps, kKernels[i], static_cast<std::int64_t>(Encoder::kStrides[i]));
      steps = convolutions[i]->run(rows.flatten(0, 1)).view({rows.size(0), rows.size(1), -1});
    }
    const Tensor weights = attention(steps).sigmoid() + Encoder::kLeastWeight;
    const Tensor mean = (steps * weights).sum(1) / weights.sum(1);
    const Tensor values = output(hidden->run(torch::cat({mean, weights.mean(1)}, 1)));
    const Tensor embeddings = values.narrow(1, 0, kEmbeddingSize);
    return {embeddings / embeddings.norm(2, 1, true), values.select(1, kEmbeddingSize)};
  }

  std::vector<std::shared_ptr<Block>> convolutions;
  torch::nn::Linear attention = nullptr;
  std::shared_ptr<Block> hidden;
  torch::nn::Linear output = nullptr;
  std::optional<torch::optim::AdamW> optimiser;
};

EncoderNetwork::EncoderNetwork(std::uint64_t seed) {
  start(seed);
  network_ = std::make_unique<Network>();
}

EncoderNetwork::~EncoderNetwork() = default;

EncoderNetwork::Step EncoderNetwork::learn(const EncoderBatch& batch, double learning_rate) {
  network_->train();
  const auto [all_embeddings, logits] = network_->run(batch.windows);
  const Tensor people = torch::tensor(batch.people).repeat(2);
  constexpr auto kSet = static_cast<std::int64_t>(kSetWindows);
  const std::int64_t windows = people.size(0) * kSet;
  const Tensor embeddings = all_embeddings.slice(0, 0, windows);
  const Tensor qualities = logits.slice(0, 0, windows).sigmoid();
  // Weighted as in the guard's timeline.
  const Tensor weights = qualities.square().view({-1, kSet});
  const Tensor sums = (embeddings.view({-1, kSet, kEmbeddingSize}) * weights.unsqueeze(2)).sum(1);
  const Tensor means = sums / sums.norm(2, 1, true);
  const Tensor loss =
      contrastive_loss(means, weights.mean(1).sqrt(), people, kSetSharpening * kSharpness) +
      kWindowLossWeight *
          contrastive_loss(embeddings, qualities, people.repeat_interleave(kSet), kSharpness) +
      kNoiseLossWeight * torch::softplus(logits.slice(0, windows) + kNoiseMargin).mean();

  set_rate(*network_->optimiser, learning_rate);
  network_->optimiser->zero_grad();
  loss.backward();
  network_->optimiser->step();
  return {loss.item<double>(), to_array(means.slice(0, 0, people.size(0) / 2)).values};
}

std::vector<float> EncoderNetwork::encode(std::span<const float> windows) {
  network_->eval();
  const auto [embeddings, logits] = network_->run(windows);
  return to_array(torch::cat({embeddings, logits.sigmoid().unsqueeze(1)}, 1)).values;
}

models::Arrays EncoderNetwork::export_arrays() const {
  models::Arrays arrays;
  for (std::size_t i = 0; i < kKernels.size(); ++i) {
    const std::string name = "encoder.convolution." + std::to_string(i);
    network_->convolutions[i]->fold_into(arrays, name);
    auto& shape = arrays[name + ".weight"].shape;
    const auto kernel = static_cast<std::size_t>(kKernels[i]);
    shape = {kernel, shape[0] / kernel, shape[1]};
  }
  store(arrays, "encoder.attention", network_->attention->weight, network_->attention->bias);
  network_->hidden->fold_into(arrays, "encoder.hidden");
  store(arrays, "encoder.output", network_->output->weight, network_->output->bias);
  return arrays;
}

FittedScorer fit_scorer(const std::string& name, std::span<const float> rows, std::size_t width,
                        std::uint64_t seed, const ScorerRecipe& recipe) {
  start(seed);
  const auto features = static_cast<std::int64_t>(width);
  const Tensor raw = to_rows(rows, width);
  const Tensor mean = raw.mean(0);
  const Tensor spread = (raw - mean).square().mean(0).sqrt() + 1e-3;
  const Tensor pairs = ((raw - mean) / spread).view({-1, 2, features});
  torch::nn::Linear hidden(features, recipe.units);
  torch::nn::Linear output(recipe.units, 1);
  const auto evidence = [&](const Tensor& some) { return output(hidden(some).relu()).squeeze(2); };
  const Tensor against = torch::tensor({-1.0F, 1.0F});
  const Tensor weights = torch::tensor({1.0F, static_cast<float>(std::exp(recipe.log_odds))});
  const auto loss = [&](const Tensor& some) {
    return (torch::softplus((evidence(some) - recipe.log_odds) * against) * weights).mean();
  };

  torch::optim::AdamW optimiser(
      std::vector{hidden->weight, hidden->bias, output->weight, output->bias},
      torch::optim::AdamWOptions().weight_decay(2 * kWeightDecay));
  for (std::size_t step = 0; step < recipe.steps; ++step) {
    set_rate(optimiser, kScorerLearningRate *
                            (1 - static_cast<double>(step) / static_cast<double>(recipe.steps)));
    optimiser.zero_grad();
    loss(pairs.index_select(0, torch::randint(pairs.size(0), {kScorerPairs}, torch::kLong)))
        .backward();
    optimiser.step();
  }

  const torch::NoGradGuard no_gradients;
  const Tensor ratios = evidence(pairs);
  FittedScorer fitted{{},
                      torch::softplus(ratios * against).mean().item<double>() / std::numbers::ln2,
                      to_array(ratios).values};
  const Tensor weight = hidden->weight / spread;
  store(fitted.arrays, name + ".hidden", weight, hidden->bias - weight.mv(mean));
  store(fitted.arrays, name + ".output", output->weight, output->bias);
  return fitted;
}

}  // namespace samepulse::lab
