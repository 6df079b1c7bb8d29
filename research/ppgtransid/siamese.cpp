#include "ppgtransid/siamese.hpp"

#include "ppgtransid/backbone_lstm.hpp"
#include "ppgtransid/backbone_rapid.hpp"
#include "ppgtransid/backbone_resnet.hpp"
// These need the above first.
#include <ATen/Context.h>
#include <torch/optim/adam.h>

#include <map>
#include <mutex>
#include <numeric>

#include "ppgtransid/network_input.hpp"
#include "ppgtransid/validation.hpp"
#include "reproduce/trainings.hpp"
#include "sim/draws.hpp"
#include "train/device.hpp"
#include "train/early_stopping.hpp"

namespace samepulse::ppgtransid {
namespace {

constexpr std::int64_t kChannels = NetworkInput::kChannels;
constexpr std::size_t kPatience = 5;
/// Each is an owner's pair and a stranger's.
constexpr std::int64_t kCouplesPerBatch = 16;
constexpr std::int64_t kWindowsAtOnce = 128;

/// An LSTM's gradients fade into denormal numbers, on which a processor is several times slower.
/// This makes them zeros for a while, on the calling thread, whose other work must stay as it is.
struct WithoutDenormals {
  WithoutDenormals() { at::Context::setFlushDenormal(true); }
  ~WithoutDenormals() { at::Context::setFlushDenormal(false); }
};

/// Some trials as a network takes them: each distinct window once, and each trial's two rows.
struct Inputs {
  torch::Tensor windows;
  torch::Tensor tokens;
  torch::Tensor wearables;
};

/// Binary cross-entropy, from the log-odds of owners' and strangers' pairs in turn.
torch::Tensor loss_of(const torch::Tensor& log_odds) {
  const auto couples = log_odds.view({-1, 2});
  return (torch::softplus(-couples.select(1, 0)) + torch::softplus(couples.select(1, 1))).mean() /
         2;
}

std::shared_ptr<Backbone> make_backbone(Architecture architecture, const NetworkSize& size) {
  if (architecture == Architecture::lstm)
    return std::make_shared<LstmBackbone>(kChannels, size.lstm_units);
  if (architecture == Architecture::resnet18)
    return std::make_shared<ResNetBackbone>(kChannels, size.resnet_width);
  return std::make_shared<RapidBackbone>(kChannels, size.rapid_filters);
}

class Siamese final : public Classifier {
 public:
  Siamese(Architecture architecture, const NetworkSize& size, std::uint64_t seed,
          const std::string& device)
      : size_(size), input_(size.samples), device_(device) {
    // libtorch has one generator, from which the first weights are drawn.
    static std::mutex generator;
    const std::scoped_lock lock(generator);
    lab::use_one_thread();
    torch::manual_seed(seed);
    backbone_ = network_.register_module("backbone", make_backbone(architecture, size));
    head_ = add_layer<torch::nn::LinearImpl>(network_, backbone_->outputs(), 1);
    network_.to(device_);
  }

  void fit(const Trials& trials, std::uint64_t seed) {
    const Sides sides = set_aside(trials, seed);
    const Inputs training = inputs_of(sides.training);
    const Inputs validation = inputs_of(sides.validation);
    // A couple's rows: the token that its pairs share, the owner's wearable and the stranger's.
    const auto couples = torch::cat(
        {training.tokens.view({-1, 2}).narrow(1, 0, 1), training.wearables.view({-1, 2})}, 1);
    const auto loss_of_batch = [&](const torch::Tensor& batch) {
      const auto rows = couples.index_select(0, batch).flatten();
      const auto embeddings =
          backbone_->embed(training.windows.index_select(0, rows)).view({batch.size(0), 3, -1});
      return loss_of(compare(embeddings.narrow(1, 0, 1), embeddings.narrow(1, 1, 2)));
    };
    torch::optim::Adam optimiser(network_.parameters(), size_.learning_rate);
    sim::Draws draws(seed, trials.size());
    std::vector<std::int64_t> order(sides.training.size() / 2);
    std::iota(order.begin(), order.end(), 0);
    const auto epoch = [&] {
      const WithoutDenormals quickly;
      draws.shuffle(order);
      for (const auto& batch : torch::tensor(order).to(device_).split(kCouplesPerBatch)) {
        optimiser.zero_grad();
        loss_of_batch(batch).backward();
        optimiser.step();
      }
    };
    const lab::Stopping stopping{kPatience, size_.epochs};
    const lab::Fit best = lab::train_to_best(
        network_, stopping, epoch, [&] { return loss_of(log_odds(validation)).item<double>(); });
    notes_ = reproduce::note_training(best, stopping, device_.str());
  }

  std::vector<double> scores(const Trials& trials) override {
    if (trials.empty()) return {};
    network_.eval();
    const torch::NoGradGuard no_gradients;
    const std::vector<float> values = lab::values_of(log_odds(inputs_of(trials)));
    return {values.begin(), values.end()};
  }

  [[nodiscard]] reproduce::Numbers notes() const override { return notes_; }

  [[nodiscard]] std::size_t bytes() const override {
    std::size_t total = 0;
    for (const auto& tensor : network_.parameters()) total += tensor.nbytes();
    return total;
  }

 private:
  Inputs inputs_of(const Trials& trials) {
    std::map<const match::Window*, std::int64_t> rows;
    std::vector<float> values;
    const auto row_of = [&](const match::Window* window) {
      const auto [entry, is_new] = rows.try_emplace(window, std::ssize(rows));
      if (is_new) input_.append(*window, values);
      return entry->second;
    };
    std::vector<std::int64_t> tokens;
    std::vector<std::int64_t> wearables;
    for (const Trial& trial : trials) {
      tokens.push_back(row_of(trial.token));
      wearables.push_back(row_of(trial.wearable));
    }
    return {lab::to_rows(values, size_.samples).view({std::ssize(rows), kChannels, -1}).to(device_),
            torch::tensor(tokens).to(device_), torch::tensor(wearables).to(device_)};
  }

  torch::Tensor compare(const torch::Tensor& tokens, const torch::Tensor& wearables) {
    return head_->forward((tokens - wearables).abs());
  }

  torch::Tensor log_odds(const Inputs& inputs) {
    // The copy lets go of an LSTM's earlier steps.
    auto parts = inputs.windows.split(kWindowsAtOnce);
    for (auto& part : parts) part = backbone_->embed(part).clone();
    const auto embeddings = torch::cat(parts);
    return compare(embeddings.index_select(0, inputs.tokens),
                   embeddings.index_select(0, inputs.wearables));
  }

  NetworkSize size_;
  NetworkInput input_;
  torch::Device device_;
  torch::nn::Module network_;
  std::shared_ptr<Backbone> backbone_;
  std::shared_ptr<torch::nn::LinearImpl> head_;
  reproduce::Numbers notes_;
};

}  // namespace

Learner siamese(Architecture architecture, const NetworkSize& size, std::uint64_t seed,
                const std::string& device) {
  return [=](const Trials& training) {
    auto network = std::make_unique<Siamese>(architecture, size, seed, device);
    if (size.epochs > 0) network->fit(training, seed);
    return network;
  };
}

}  // namespace samepulse::ppgtransid
