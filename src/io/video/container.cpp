#include "io/video/container.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <optional>
#include <string_view>

#include "io/input_error.hpp"
#include "io/video/open_video.hpp"
#include "io/words.hpp"

namespace samepulse::video {
namespace {

namespace fs = std::filesystem;

/// Enough for the header of any container's top-level part. Zeros lie past the end of the file.
using Header = std::array<char, 16>;

Header read_header(std::ifstream& file, std::uint64_t offset) {
  Header header{};
  file.clear();
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(header.data(), header.size());
  return header;
}

bool has(const Header& header, std::size_t offset, std::string_view text) {
  return std::string_view(header.data(), header.size()).substr(offset).starts_with(text);
}

std::uint64_t big_endian(const Header& header, std::size_t offset, std::size_t bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes; ++i) {
    value = value << 8 | static_cast<unsigned char>(header[offset + i]);
  }
  return value;
}

// Each of these gives a top-level part's length in bytes, or nothing if it is left open, as live
// recorders do, or if what follows is no such part, as with the trailers that some phones add.
using PartLength = std::optional<std::uint64_t> (*)(const Header&);

std::optional<std::uint64_t> mp4_box_length(const Header& header) {
  constexpr std::array kBoxes{"ftyp", "moov", "mdat", "moof", "free", "wide", "uuid", "sidx"};
  if (std::ranges::none_of(kBoxes, [&](const char* box) { return has(header, 4, box); })) return {};
  const std::uint64_t length = big_endian(header, 0, 4);
  if (length == 0) return {};
  return length == 1 ? big_endian(header, 8, 8) : length;
}

std::optional<std::uint64_t> avi_chunk_length(const Header& header) {
  const Header reversed{header[7], header[6], header[5], header[4]};
  const std::uint64_t length = big_endian(reversed, 0, 4);
  if (!has(header, 0, "RIFF") || !has(header, 8, "AVI") || length == 0xFFFFFFFF) return {};
  return 8 + length;
}

std::optional<std::uint64_t> matroska_element_length(const Header& header) {
  if (!has(header, 0, "\x1A\x45\xDF\xA3") && !has(header, 0, "\x18\x53\x80\x67")) return {};
  const std::size_t bytes = std::countl_zero(static_cast<unsigned char>(header[4])) + 1U;
  if (bytes > 8) return {};
  const std::uint64_t unknown = (std::uint64_t{1} << (7 * bytes)) - 1;
  const std::uint64_t length = big_endian(header, 4, bytes) & unknown;
  if (length == unknown) return {};
  return 4 + bytes + length;
}

constexpr std::array<PartLength, 3> kContainers{mp4_box_length, avi_chunk_length,
                                                matroska_element_length};

}  // namespace

bool is_video(const fs::path& path) {
  const std::string ending = io::lower(path.extension().string());
  if (io::among(ending, ".mp4 .m4v .mov .3gp .webm .mkv .avi .y4m")) return true;

  // Reading from a pipe would take bytes away from its real reader.
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  std::ifstream file(path, std::ios::binary);
  const Header header = read_header(file, 0);
  return has(header, 4, "ftyp") || avi_chunk_length(header) || matroska_element_length(header);
}

void require_whole_file(const fs::path& path) {
  const auto fail = [&](const std::string& cause) {
    throw io::InputError(fmt::format("{}: {}", path.string(), cause));
  };
  std::error_code error;
  if (!fs::is_regular_file(path, error)) {
    fail(error ? "can't be opened: " + error.message() : "a video must be a regular file");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(fmt::format("can't be opened: {}", std::strerror(errno)));
  const std::uint64_t size = fs::file_size(path);
  if (size == 0) fail("the file is empty");

  for (const PartLength part_length : kContainers) {
    for (std::uint64_t offset = 0; offset < size;) {
      const std::optional<std::uint64_t> length = part_length(read_header(file, offset));
      if (length.value_or(0) == 0) break;
      if (*length > size - offset) {
        fail(fmt::format("the video is truncated: it ends at byte {}, {} bytes early", size,
                         *length - (size - offset)));
      }
      offset += *length;
    }
  }
}

}  // namespace samepulse::video
