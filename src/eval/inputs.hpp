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

/// What to add to a wearable's times to put them on the token's clock: the difference of their
/// calendars if both have one, and else nothing.
double clock_shift_s(const io::SourceInfo& token, const io::SourceInfo& wearable);

}  // namespace samepulse::eval
