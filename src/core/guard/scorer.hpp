#pragma once

#include <optional>

#include "core/nn/linear.hpp"

namespace samepulse::guard {

/// A model's scorers, by what each weighs against what. A pulse against noise, and optionally two
/// hearts against one, from the encoder's summary.
inline constexpr auto kPulseScorer = "pulse";
inline constexpr auto kBlendScorer = "blend";
/// Optionally a heart against a machine, from the signs of life.
inline constexpr auto kHeartScorer = "life";
/// A stranger against the wearer, at a change point. Optionally the same again with the skin's
/// conductance, an enrolment of two people against one of one, and a stranger who was faded in.
inline constexpr auto kChangeScorer = "change";
inline constexpr auto kSkinScorer = "skin";
inline constexpr auto kEnrolmentScorer = "enrolment";
inline constexpr auto kFadeScorer = "fade";
/// In place of those four: the wearer against a stranger, from one window.
inline constexpr auto kWearerScorer = "wearer";

/// A network of one hidden layer that weighs two explanations of its input. The model must outlive
/// it.
class Scorer {
 public:
  Scorer(const nn::Model& model, const nn::TensorName& name, std::size_t inputs)
      : hidden_(model, name + ".hidden", inputs, nn::Activation::relu),
        output_(model, name + ".output", hidden_.outputs(), nn::Activation::none) {}

  static std::optional<Scorer> if_in(const nn::Model& model, const nn::TensorName& name,
                                     std::size_t inputs) {
    return is_in(model, name) ? std::optional(Scorer(model, name, inputs)) : std::nullopt;
  }
  static bool is_in(const nn::Model& model, const nn::TensorName& name) {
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
