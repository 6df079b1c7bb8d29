#pragma once

#include "core/nn/linear.hpp"

namespace samepulse::guard {

/// A model's scorers. The first weighs a pulse against noise, and the second, if it is there, a
/// heart against a machine, from the encoder's summary. A model has one of the others: a stranger
/// against the wearer, from a change point's features, or the wearer against a stranger, from one
/// window's. Beside the former it may have a scorer of skin, which weighs the same again with the
/// skin's conductance.
inline constexpr auto kPulseScorer = "pulse";
inline constexpr auto kHeartScorer = "heart";
inline constexpr auto kChangeScorer = "change";
inline constexpr auto kSkinScorer = "skin";
inline constexpr auto kWearerScorer = "wearer";

/// A network of one hidden layer that weighs two explanations of its input. The model must outlive
/// it.
class Scorer {
 public:
  Scorer(const nn::Model& model, const std::string& name, std::size_t inputs)
      : hidden_(model, name + ".hidden", inputs, nn::Activation::relu),
        output_(model, name + ".output", hidden_.outputs(), nn::Activation::none) {}

  static bool is_in(const nn::Model& model, const std::string& name) {
    return model.find(name + ".hidden.weight") != nullptr;
  }

  /// The natural logarithm of how much likelier the input is under the first explanation.
  float evidence(std::span<const float> input) { return output_.run(hidden_.run(input)).front(); }

  void wipe() {
    hidden_.wipe();
    output_.wipe();
  }

 private:
  nn::Linear hidden_;
  nn::Linear output_;
};

}  // namespace samepulse::guard
