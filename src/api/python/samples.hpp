#pragma once

#include <cstdint>
#include <functional>

#include "io/source.hpp"

namespace samepulse::eval {
struct Input;
}  // namespace samepulse::eval

/// A recording as the flat arrays that Python holds.
namespace samepulse::python {

/// Why a video has no pulse between two times.
struct Trouble {
  double from_s;
  double to_s;
  std::string advice;
};

template <template <typename> typename Array>
struct SamplesIn {
  io::SourceInfo info;
  bool is_video = false;
  Array<double> times_s{};
  /// A row of channels for each time. The others are in the order of `io::Role`.
  Array<double> pulse{};
  Array<float> others{};
  /// Each is empty where all its values would be 0.
  Array<double> delays_s{};
  Array<std::uint8_t> clock_steps{};
  std::vector<Trouble> troubles{};
};

template <typename Value>
using Owned = std::vector<Value>;
template <typename Value>
using Borrowed = std::span<const Value>;

/// Reads a source to its end, and calls `breathe` now and then. Throws `io::InputError` if it gives
/// nothing. Room for the `expected` frames is made at once.
SamplesIn<Owned> gather(const std::string& name, io::Source& source, bool is_video,
                        const std::function<void()>& breathe, std::size_t expected = 0);

/// Gives the same frames again. Throws `io::InputError` if the arrays don't fit each other.
eval::Input replay(const std::string& name, const SamplesIn<Borrowed>& samples);

}  // namespace samepulse::python
