#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace samepulse::io {

/// Writes a file whole or not at all. Throws `InputError`.
void write_file(const std::filesystem::path& path, std::string_view content);

/// The same, and only its owner may read it.
void write_private_file(const std::filesystem::path& path, std::string_view content);

/// Refuses, before any work is done, an output that can't be written or that would replace an
/// input.
void check_output(const std::optional<std::string>& output, const std::vector<std::string>& inputs);

}  // namespace samepulse::io
