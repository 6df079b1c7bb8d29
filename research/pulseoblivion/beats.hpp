#pragma once

#include <span>
#include <vector>

#include "core/guard/window.hpp"
#include "core/nn/model.hpp"
#include "eval/survey.hpp"
#include "reproduce/matrix.hpp"

namespace samepulse::pulseoblivion {

struct Beat : eval::PaperBeat {
  /// What the default method's encoder gave between this beat and the next. One that its gate
  /// refused has no quality.
  std::vector<guard::Window> embeddings{};
};

/// Beats of recordings, which must outlive it.
using Window = std::vector<const Beat*>;

/// A recording's first `most` beats, as the streaming core finds them. They have embeddings if
/// there is a `standard` model.
std::vector<Beat> find_beats(const eval::Track& track, std::size_t most, const nn::Model* standard);

/// Those from stretches that hold an unmistakable pulse.
Window clean_beats(std::span<const Beat> beats);

struct Cut {
  /// The first clean beats.
  Window buffer;
  /// All later beats, clean or not. No window spans a hole.
  std::vector<Window> windows;
};
Cut cut(std::span<const Beat> beats, std::size_t buffer_beats, std::size_t window_beats);

/// The beats as the core takes them.
std::vector<signal::Beat> waves_of(const Window& window);
/// Their shapes, divided by `size`.
reproduce::Matrix scaled(const Window& window, double size);
/// The same, divided by their own RMS.
reproduce::Matrix scaled(const Window& window);

}  // namespace samepulse::pulseoblivion
