#pragma once

#include <filesystem>
#include <memory>

#include "io/source.hpp"
#include "io/video/open_video.hpp"

namespace samepulse::eval {

/// Opens a video or a recording. Throws `io::InputError`.
std::unique_ptr<io::Source> open_input(const std::filesystem::path& path,
                                       const io::ReadOptions& options,
                                       const video::VideoOptions& video = {});

/// A file, or a recording in memory.
struct Input {
  /// For messages.
  std::string name;
  /// Its time counts from its first picture, though its pulse starts later.
  bool is_video = false;
  /// Each call reads it anew. Throws `io::InputError`.
  std::function<std::unique_ptr<io::Source>(const io::ReadOptions&, const video::VideoOptions&)>
      open;
};

Input file_input(const std::string& path);

/// What to add to a wearable's times to put them on the token's clock: the difference of their
/// calendars if both have one, and else nothing.
double clock_shift_s(const io::SourceInfo& token, const io::SourceInfo& wearable);

}  // namespace samepulse::eval
