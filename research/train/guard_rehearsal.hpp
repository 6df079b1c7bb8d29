#pragma once

#include <functional>
#include <optional>

#include "core/guard/timeline.hpp"
#include "train/guard_waves.hpp"

/// Made-up sessions for the guard's scorers to learn from. Waves are spliced before they are
/// encoded: neighbouring windows share most of their signal, so splicing windows would leave a
/// sharp edge that no real change of wearer gives.
namespace samepulse::lab {

/// A window that the encoder rates below this is junk.
inline constexpr float kJunkQuality = 0.15F;

inline std::uint64_t any_seed(sim::Draws& draws) {
  return draws.below(1U << 30U);
}

/// Up to `count` samples from anywhere. They have a mean of 0 and a deviation of 1, as the guard's
/// trials splice them.
std::vector<double> excerpt(const Wave& wave, const std::optional<Disguise>& disguise,
                            std::size_t count, sim::Draws& draws);

/// Someone else of the same manifest, or null.
const Wave* stranger_to(const Wave& wave, const WavePicker& picker, sim::Draws& draws);

/// Plays a session into a timeline, which `visit` sees after each window, with the count of windows
/// so far. Returns the samples that the enrolment took. `model` needs an encoder and the gate's
/// scorer.
std::optional<std::size_t> play(
    signal::Values values, const nn::Model& model,
    const std::function<void(const guard::Timeline&, std::int64_t)>& visit);

/// Rows of features that a scorer should speak for, and against.
struct Sides {
  using Rows = std::vector<std::vector<float>>;
  Rows first;
  Rows second;
};

/// Calls `rehearse` twice for each minute of signal, up to `most` times, and lays the rows out in
/// pairs. The side with fewer is repeated, and there are no pairs if one has none.
std::vector<float> rehearse_pairs(const WavePicker& picker, std::size_t most,
                                  const TrainSettings& settings, const std::string& label,
                                  const std::function<void(sim::Draws&, Sides&)>& rehearse);

}  // namespace samepulse::lab
