#include "io/open_recording.hpp"

#include <utility>

#include "io/formats.hpp"
#include "io/out_of_memory.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

namespace fs = std::filesystem;

/// WFDB users name a record by its header, by its signal file, or with no ending.
std::optional<fs::path> wfdb_header(const fs::path& path, const std::string& ending) {
  if (ending == ".hea") return path;
  if (!among(ending, ".dat .mat") && !ending.empty()) return std::nullopt;
  const fs::path header = fs::path(path).replace_extension(".hea");
  std::error_code ignored;
  return fs::is_regular_file(header, ignored) ? std::optional(header) : std::nullopt;
}

std::unique_ptr<Source> open_by_ending(const fs::path& path, const ReadOptions& options) {
  const std::string ending = lower(path.extension().string());
  if (const auto header = wfdb_header(path, ending)) {
    return open_wfdb(*header, {header->string(), options});
  }
  const Request request{path.string(), options};
  if (path == "-") request.refuse("names no file: for standard input, give /dev/stdin");
  InputFile file(path, request);
  if (among(ending, ".edf .bdf .rec")) return open_edf(std::move(file));
  if (ending == ".mat") return open_matlab(path, request);
  if (ending == ".gz") {
    if (among(lower(path.stem().extension().string()), ".edf .bdf .rec .mat .hea"))
      request.refuse("is gzipped, and only text is read so: unpack it first");
    file.gunzip();
  }
  return open_text(std::move(file), Arrival::stored, find_sidecar(path, request));
}

}  // namespace

std::unique_ptr<Source> open_recording(const fs::path& path, const ReadOptions& options) {
  return naming_memory(path, [&] { return open_by_ending(path, options); });
}

std::unique_ptr<Source> open_live_text(int descriptor, const std::string& name,
                                       const ReadOptions& options) {
  InputFile file(descriptor, {name, options});
  // A file on standard input is all there already, so it reads just as it does by name.
  const Arrival arrival = file.is_regular() ? Arrival::stored : Arrival::live;
  return open_text(std::move(file), arrival);
}

std::unique_ptr<Source> open_live_text(const fs::path& pipe, const ReadOptions& options) {
  return open_text(InputFile(pipe, {pipe.string(), options}), Arrival::live);
}

}  // namespace samepulse::io
