#pragma once

#include <filesystem>

namespace samepulse::video {

/// Throws `io::InputError` unless this is a readable file that is as long as its headers say.
/// Decoders take a cut for the end, and a lazy reader may never get that far.
void require_whole_file(const std::filesystem::path& path);

}  // namespace samepulse::video
