#include "io/other_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "io/words.hpp"

namespace samepulse::io {
namespace {

struct Format {
  std::string_view name;
  /// Either tells it: one of its endings, or how it starts.
  std::string_view endings;
  std::string_view signature = {};
  std::string_view advice = kReadInPython;
};

constexpr std::string_view kUnpack = "unpack it first";

constexpr auto kFormats = std::to_array<Format>({
    {"a workbook", ".xlsx .xls .ods", {}, "save the sheet as CSV"},
    {"a NumPy file", ".npy .npz", "\x93NUMPY"},
    {"a Python pickle", ".pkl .pickle .joblib .pt", "\x80"},
    {"an HDF5 file", ".h5 .hdf5 .nwb .snirf", "\x89HDF"},
    {"a Parquet file", ".parquet", "PAR1\x15"},
    {"an Arrow file", ".arrow .feather", "ARROW1"},
    {"an Avro file", ".avro", "Obj\x01"},
    {"an SQLite database", ".sqlite", "SQLite format"},
    {"an XDF file", ".xdf .xdfz", "XDF:"},
    {"a Biopac AcqKnowledge file", ".acq"},
    {"a LabChart file", ".adicht"},
    {"a BrainVision file", ".vhdr .vmrk .eeg"},
    {"a FIF file", ".fif"},
    {"a FIT file", ".fit"},
    {"a DICOM file", ".dcm"},
    {"a VitalDB file", ".vital"},
    {"an R file", ".rds .rdata"},
    {"a sound file", ".wav .flac .mp3", "fLaC"},
    {"XML", ".xml .tcx", "<?xml"},
    {"an archive", ".zip .tar .tgz .xz .bz2 .zst .7z", "PK\x03\x04", kUnpack},
    {"gzipped", {}, "\x1F\x8B", "end its name in .gz, or unpack it"},
    {"a MATLAB file", {}, "MATLAB 5.0 MAT", "end its name in .mat"},
});

/// A serial log starts with a bracket too, and a table may have one line of JSON for its title.
bool is_json(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n\xEF\xBB\xBF";
  const auto past_blanks = [&](std::string_view rest) {
    return rest.substr(std::min(rest.size(), rest.find_first_not_of(kBlanks)));
  };
  text = past_blanks(text);
  const std::string_view line = trim(text.substr(0, text.find_first_of("\r\n")));
  const std::string_view next = past_blanks(text.substr(line.size()));
  if (line.starts_with('{')) return !line.ends_with('}') || next.empty() || next.starts_with('{');
  if (!line.starts_with('[')) return false;
  const std::size_t close = line.find(']');
  return close == std::string_view::npos || line.substr(1, close).starts_with('{') ||
         std::ranges::count(line.substr(0, close), ',') > 2;
}

}  // namespace

void refuse_other_formats(std::string_view start, const Request& request) {
  std::filesystem::path name = lower(request.name);
  if (name.extension() == ".gz") name = name.stem();
  for (const Format& format : kFormats) {
    if (among(name.extension().string(), format.endings) ||
        (!format.signature.empty() && start.starts_with(format.signature))) {
      request.refuse(
          fmt::format("is {}, which samepulse doesn't read: {}", format.name, format.advice));
    }
  }
  if (!is_json(start)) return;
  if (start.find("\"SamplingFrequency\"") != std::string_view::npos)
    request.refuse("is JSON, not a recording: give the .tsv.gz that this BIDS sidecar describes");
  request.refuse(fmt::format("is JSON, not a recording that samepulse reads: {}", kReadInPython));
}

}  // namespace samepulse::io
