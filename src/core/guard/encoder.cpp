#include "core/guard/encoder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/refuse.hpp"

namespace samepulse::guard {
namespace {

static_assert(Encoder::kPooledMoments == 2 * Encoder::kHopMoments);

auto layers_of(const nn::Model& model) {
  std::array<nn::Convolutions::Layer, Encoder::kStrides.size()> layers;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    layers[i] = nn::Convolutions::layer_of(model, nn::TensorName("encoder.convolution.") + i,
                                           i == 0 ? GainControl::kChannels : layers[i - 1].outputs,
                                           Encoder::kStrides[i]);
  }
  return layers;
}

float sigmoid(float value) {
  return 1 / (1 + std::exp(-value));
}

}  // namespace

Encoder::Encoder(const nn::Model& model) : Encoder(model, layers_of(model)) {}

Encoder::Encoder(const nn::Model& model, std::span<const nn::Convolutions::Layer> layers)
    : convolutions_(nn::Convolutions::make(model, layers)),
      attention_(model, "encoder.attention", layers.back().outputs, nn::Activation::none),
      hidden_(model, "encoder.hidden", layers.back().outputs + 1, nn::Activation::relu),
      output_(model, "encoder.output", hidden_.outputs(), nn::Activation::none),
      blend_scorer_(Scorer::if_in(model, kBlendScorer, hidden_.inputs())),
      newer_(hidden_.inputs()),
      older_(newer_.size()),
      window_age_s_((GainControl::kLookAhead +
                     static_cast<double>(nn::Convolutions::reach(layers, kPooledMoments)) / 2) /
                    kRateHz) {
  if (output_.outputs() != kEmbeddingSize + 1) refuse("the model's embeddings have the wrong size");
}

std::optional<Window> Encoder::push(double value) {
  if (samples_++ == 0) last_value_ = value;
  const auto rise = static_cast<float>(value - std::exchange(last_value_, value));
  const auto scaled = gain_control_.push(filter_.step_by(rise));
  if (samples_ <= GainControl::kLookAhead || !convolutions_->push(scaled)) return std::nullopt;
  convolutions_->take_outputs([this](std::span<const float> moment) { pool(moment); });
  if (moments_ < kPooledMoments || moments_ % kHopMoments != 0) return std::nullopt;
  return summarise();
}

void Encoder::pool(std::span<const float> moment) {
  if (moments_ % kHopMoments == 0) {
    std::swap(newer_, older_);
    std::ranges::fill(newer_, 0.0F);
  }
  const float weight = sigmoid(attention_.run(moment).front()) + kLeastWeight;
  for (std::size_t i = 0; i < moment.size(); ++i) newer_[i] += weight * moment[i];
  newer_.back() += weight;
  ++moments_;
}

[[gnu::noinline]] std::optional<Window> Encoder::summarise() {
  const float weight = older_.back() + newer_.back();
  for (std::size_t i = 0; i < older_.size(); ++i) older_[i] = (older_[i] + newer_[i]) / weight;
  older_.back() = weight / kPooledMoments;
  const auto output = output_.run(hidden_.run(older_));
  const auto embedding = output.first(kEmbeddingSize);
  const float length =
      std::sqrt(std::inner_product(embedding.begin(), embedding.end(), embedding.begin(), 0.0F));
  Window window;
  const float blend = blend_scorer_ ? blend_scorer_->evidence(older_) : 0;
  if (!std::isnormal(length) || !std::isnormal(gain_control_.size()) || !std::isfinite(blend))
    return window;
  std::ranges::transform(embedding, window.embedding.begin(),
                         [=](float value) { return value / length; });
  window.quality = sigmoid(output.back());
  window.size = gain_control_.size();
  window.blend = blend;
  return window;
}

void Encoder::reset() {
  filter_.reset();
  gain_control_.reset();
  last_value_ = 0;
  convolutions_->reset();
  for (nn::Linear* layer : {&attention_, &hidden_, &output_}) layer->wipe();
  if (blend_scorer_) blend_scorer_->wipe();
  for (auto* sums : {&newer_, &older_}) std::ranges::fill(*sums, 0.0F);
  samples_ = moments_ = 0;
}

}  // namespace samepulse::guard
