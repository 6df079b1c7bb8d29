#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace samepulse::service {

/// The lists of a `samples` message, with its rows end to end. Null is NaN.
struct SampleLists {
  std::vector<double> times;
  std::vector<double> values;
};

/// Nearly all that the service hears is `samples` with just its three keys, and rows of the right
/// width. This reads those as `Fields` would, many times faster. It refuses nothing: any other text
/// gives nothing, and is left to `Fields`.
std::optional<SampleLists> read_plain_samples(std::string_view text, std::size_t width);

}  // namespace samepulse::service
