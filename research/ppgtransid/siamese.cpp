#include "ppgtransid/siamese.hpp"

#include "ppgtransid/backbone_lstm.hpp"
#include "ppgtransid/backbone_rapid.hpp"
#include "ppgtransid/backbone_resnet.hpp"
// These need the above first.
#include <torch/optim/adam.h>
#include <torch/utils.h>

#include <map>
#include <mutex>

#include "ppgtransid/network_input.hpp"
#include "sim/draws.hpp"
#include "train/device.hpp"

namespace samepulse::ppgtransid {
namespace {

constexpr std::int64_t kChannels = NetworkInput::kChannels;
constexpr std::size_t kPatience = 5;
constexpr std::size_t kPairsPerBatch = 32;
constexpr std::size_t kPeoplePerValidator = 5;

using Batch = std::span<const Trial>;

std::vector<Batch> batches_of(Batch trials) {
  std::vector<Batch> batches;
  for (std::size_t first = 0; first < trials.size(); first += kPairsPerBatch)
    batches.push_back(trials.subspan(first, std::min(kPairsPerBatch, trials.size() - first)));
  return batches;
}

/// Each owner's pair stays beside the stranger's, as they share a token's window.
void shuffle_couples(Trials& trials, sim::Draws& draws) {
  for (std::size_t left = trials.size() / 2; left > 1; --left) {
    const std::size_t other = draws.below(left);
    for (const std::size_t side : {0, 1})
      std::swap(trials[2 * (left - 1) + side], trials[2 * other + side]);
  }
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
  Siamese(Architecture architecture, const NetworkSize& size, std::uint64_t seed)
      : size_(size), input_(size.samples), device_(lab::best_device()) {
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
    std::map<std::size_t, std::size_t> turn_of;
    Trials training;
    Trials validation;
    for (const Trial& trial : trials) {
      const std::size_t turn = turn_of.try_emplace(trial.owner, turn_of.size()).first->second;
      (turn % kPeoplePerValidator == 1 ? validation : training).push_back(trial);
    }
    if (validation.empty()) validation = training;

    torch::optim::Adam optimiser(network_.parameters(), size_.learning_rate);
    sim::Draws draws(seed, trials.size());
    std::size_t best_epoch = 0;
    double best_loss = HUGE_VAL;
    std::vector<torch::Tensor> best_state;
    for (std::size_t epoch = 1; epoch <= std::min(size_.epochs, best_epoch + kPatience); ++epoch) {
      network_.train();
      shuffle_couples(training, draws);
      for (const Batch batch : batches_of(training)) {
        optimiser.zero_grad();
        loss_of(batch).backward();
        optimiser.step();
      }
      if (const double loss = total_loss(validation); loss < best_loss) {
        best_loss = loss;
        best_epoch = epoch;
        best_state = state();
        for (auto& tensor : best_state) tensor = tensor.detach().clone();
      }
    }
    const torch::NoGradGuard no_gradients;
    const auto current = state();
    for (std::size_t i = 0; i < best_state.size(); ++i) current[i].copy_(best_state[i]);
  }

  std::vector<double> scores(const Trials& trials) override {
    network_.eval();
    const torch::NoGradGuard no_gradients;
    std::vector<double> all;
    for (const Batch batch : batches_of(trials))
      std::ranges::copy(lab::values_of(log_odds(batch)), std::back_inserter(all));
    return all;
  }

  [[nodiscard]] std::size_t bytes() const override {
    std::size_t total = 0;
    for (const auto& tensor : network_.parameters()) total += tensor.nbytes();
    return total;
  }

 private:
  /// A window that several pairs share goes through the backbone once.
  torch::Tensor log_odds(Batch batch) {
    std::map<const match::Window*, std::int64_t> rows;
    std::vector<float> values;
    const auto row_of = [&](const match::Window* window) {
      const auto [entry, is_new] = rows.try_emplace(window, std::ssize(rows));
      if (is_new) input_.append(*window, values);
      return entry->second;
    };
    std::vector<std::int64_t> tokens;
    std::vector<std::int64_t> wearables;
    for (const Trial& trial : batch) {
      tokens.push_back(row_of(trial.token));
      wearables.push_back(row_of(trial.wearable));
    }
    const auto embeddings = backbone_->embed(
        lab::to_rows(values, size_.samples).view({std::ssize(rows), kChannels, -1}).to(device_));
    const auto side = [&](const std::vector<std::int64_t>& chosen) {
      return embeddings.index_select(0, torch::tensor(chosen).to(device_));
    };
    return head_->forward((side(tokens) - side(wearables)).abs());
  }

  torch::Tensor loss_of(Batch batch) {
    std::vector<float> labels;
    for (const Trial& trial : batch) labels.push_back(trial.role == Role::owner ? 1 : 0);
    return torch::binary_cross_entropy_with_logits(log_odds(batch),
                                                   lab::to_rows(labels, 1).to(device_));
  }

  double total_loss(const Trials& trials) {
    network_.eval();
    const torch::NoGradGuard no_gradients;
    double total = 0;
    for (const Batch batch : batches_of(trials))
      total += loss_of(batch).item<double>() * static_cast<double>(batch.size());
    return total;
  }

  [[nodiscard]] std::vector<torch::Tensor> state() const {
    auto tensors = network_.parameters();
    std::ranges::copy(network_.buffers(), std::back_inserter(tensors));
    return tensors;
  }

  NetworkSize size_;
  NetworkInput input_;
  torch::Device device_;
  torch::nn::Module network_;
  std::shared_ptr<Backbone> backbone_;
  std::shared_ptr<torch::nn::LinearImpl> head_;
};

}  // namespace

Learner siamese(Architecture architecture, const NetworkSize& size, std::uint64_t seed) {
  return [=](const Trials& training) {
    auto network = std::make_unique<Siamese>(architecture, size, seed);
    network->fit(training, seed);
    return network;
  };
}

}  // namespace samepulse::ppgtransid
