#pragma once

#include "io/video/open_video.hpp"

namespace samepulse::video {

/// As `open_video`, but ME-rPPG runs without the skin's colours, as its paper has it. That lets in
/// relays, so it is for reproducing papers, and nothing that grants may use it.
std::unique_ptr<io::Source> open_video_by_network_alone(const std::filesystem::path& path,
                                                        const VideoOptions& options);

}  // namespace samepulse::video
