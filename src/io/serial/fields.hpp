#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samepulse::io::serial {

/// The numbers of one line.
struct Fields {
  /// As many as there are values. A value with no label has an empty one.
  std::vector<std::string> labels;
  /// NaN where the sketch printed `nan`, `inf` or `ovf`.
  std::vector<double> values;
};

/// Reads "512", "1250,512", "ir:512 red:480", "IR=512, Avg BPM=72" or "R[480] IR[512]". A line with
/// anything else in it gives no fields at all.
Fields parse_fields(std::string_view line);

/// The line with `nan` in its empty cells, if it has so many cells in all.
std::string with_blanks_filled(std::string_view line, std::size_t cells);

/// The fields under all of `labels`. A line may leave out motion and contact, which can be slower
/// than the pulse. While it has one of those, it may leave out the rest, as in a pause of the
/// light.
std::optional<Fields> fitted_to(const std::vector<std::string>& labels, Fields fields);

/// The names in a line such as "millis,ppg". Other text gives none.
std::vector<std::string> parse_header(std::string_view line);

}  // namespace samepulse::io::serial
