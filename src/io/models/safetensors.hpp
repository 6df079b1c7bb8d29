#pragma once

#include <cstddef>
#include <stdexcept>

#include "io/models/model_file.hpp"

/// The part of reading a model that libsamepulse has too, so it uses no other library. It refuses
/// with `std::runtime_error`.
namespace samepulse::models {

inline constexpr std::size_t kLargestModelBytes = std::size_t{64} << 20;
inline constexpr std::size_t kMostTensors = 1000;

inline void require(bool condition, const std::string& cause) {
  if (!condition) throw std::runtime_error(cause);
}

/// Both formats keep the kind and the version as text among their metadata.
using Metadata = std::map<std::string, std::string>;
std::string kind_in(const Metadata& metadata);

/// A parsed value takes up to a hundred times the room of its text, so they are counted first.
void check_json_size(std::string_view text);

/// Whether it starts with the size of a header that it could hold.
bool has_safetensors_header(std::string_view content);
ModelFile parse_safetensors(std::string_view content);

}  // namespace samepulse::models
