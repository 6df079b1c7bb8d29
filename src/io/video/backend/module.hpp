#pragma once

#include "io/video/backend.hpp"

namespace samepulse::video {

std::unique_ptr<Decoder> open_libav_decoder(const std::filesystem::path& path, double start_s);

}  // namespace samepulse::video
