#include "jobs/embeddings.hpp"

#include "core/guard/standard_recogniser.hpp"
#include "eval/survey.hpp"
#include "io/input_error.hpp"

namespace samepulse::jobs {

std::vector<TimedWindow> embed(const eval::Track& track, const nn::Model& model) {
  using guard::Encoder;
  if (model.kind != guard::kStandardKind)
    throw io::InputError("embeddings need a model of the default method");
  Encoder encoder(model);
  std::vector<TimedWindow> windows;
  const auto encode = [&](double first_s, signal::Values stretch) {
    encoder.reset();
    const double from_s = first_s - track.start_s() - encoder.window_age_s();
    for (std::size_t i = 0; i < stretch.size(); ++i) {
      if (const auto window = encoder.push(stretch[i]))
        windows.push_back({from_s + static_cast<double>(i) / Encoder::kRateHz, *window});
    }
  };
  track.for_each_stretch(eval::survey(track).choice, Encoder::kRateHz, encode);
  return windows;
}

}  // namespace samepulse::jobs
