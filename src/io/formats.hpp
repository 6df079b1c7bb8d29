#pragma once

#include <filesystem>
#include <memory>

#include "io/input_file.hpp"
#include "io/request.hpp"
#include "io/source.hpp"
#include "io/text/sidecar.hpp"

/// One reader for each format. `open_recording` picks among them.
namespace samepulse::io {

enum class Arrival { stored, live };

std::unique_ptr<Source> open_text(InputFile file, Arrival arrival,
                                  const std::optional<Sidecar>& sidecar = {});
std::unique_ptr<Source> open_wfdb(const std::filesystem::path& header, const Request& request);
std::unique_ptr<Source> open_edf(InputFile file);
std::unique_ptr<Source> open_matlab(const std::filesystem::path& path, const Request& request);

}  // namespace samepulse::io
