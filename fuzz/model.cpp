// Input: a model file. The shipped model of its kind lends the tensors that it lacks, so that a
// small input gets as far as judging a pulse.
#include <cmath>
#include <numbers>

#include "core/guard/methods.hpp"
#include "core/match/attempt.hpp"
#include "core/match/methods.hpp"
#include "harness.hpp"
#include "io/models/model_file.hpp"
#include "io/models/shipped.hpp"

namespace samepulse::fuzz {
namespace {

double pulse(double time_s) {
  const double phase = 2 * std::numbers::pi * 2 * time_s + std::sin(time_s);
  return std::sin(phase) + 0.4 * std::sin(2 * phase);
}

models::ModelFile completed(const models::ModelFile& file) {
  models::Arrays arrays = file.arrays();
  const models::ModelFile shipped(models::shipped(file.kind()));
  arrays.insert(shipped.arrays().begin(), shipped.arrays().end());
  return {file.kind(), std::move(arrays)};
}

void follow(guard::Recogniser& recogniser) {
  constexpr double kPastEnrolmentS = 45;
  for (int i = 0; i < kPastEnrolmentS * recogniser.check().input_rate_hz(); ++i) {
    recogniser.push(pulse(i / recogniser.check().input_rate_hz()));
  }
}

void attempt(match::Matcher& matcher) {
  match::Attempt attempt(matcher, {}, {});
  attempt.begin(0);
  constexpr double kRateHz = 25;
  for (int i = 0; i < 7 * kRateHz; ++i) {
    const Frame frame{.time_s = i / kRateHz, .pulse = {pulse(i / kRateHz)}};
    attempt.push(match::Side::token, frame);
    attempt.push(match::Side::wearable, frame);
  }
}

}  // namespace

void try_input(std::string_view input) {
  std::optional<models::ModelFile> model;
  try {
    model = completed(models::parse_model(input));
  } catch (const std::exception&) {
    return;
  }
  std::unique_ptr<guard::Recogniser> recogniser;
  std::unique_ptr<match::Matcher> matcher;
  try {
    if (model->kind().starts_with("guard")) {
      recogniser = guard::make_recogniser(model->view());
    } else {
      matcher = match::make_matcher(model->view());
    }
  } catch (const std::invalid_argument&) {
    return;
  }
  if (recogniser) follow(*recogniser);
  if (matcher) attempt(*matcher);
}

}  // namespace samepulse::fuzz
