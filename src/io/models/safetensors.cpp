#include "io/models/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <functional>

namespace samepulse::models {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr std::ptrdiff_t kMostJsonValues = 2'000'000;
constexpr std::size_t kLongestSide = 262'144;
constexpr auto kNotOurs = "it wasn't written by samepulse-lab";
constexpr auto kDamaged = "its header is damaged";

/// Walks the little of JSON that a header has: objects, strings and lists of whole numbers.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  /// Passes over blanks. It gives a null at the end.
  char peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty() ? '\0' : rest_.front();
  }

  /// With its escapes as they stand, since no name that is looked for has any.
  std::string text() {
    expect('"');
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
    std::string found(rest_.substr(0, end));
    require(end < rest_.size() && std::ranges::all_of(
                                      found, [](unsigned char c) { return c >= ' '; }),
            kDamaged);
    rest_.remove_prefix(end + 1);
    return found;
  }

  /// `take_value` is told each key in turn.
  void members(const std::function<void(const std::string&)>& take_value) {
    expect('{');
    if (take('}')) return;
    do {
      const std::string key = text();
      expect(':');
      take_value(key);
    } while (take(','));
    expect('}');
  }

  std::vector<std::size_t> sizes(const std::string& tensor) {
    std::vector<std::size_t> found;
    expect('[');
    if (take(']')) return found;
    do {
      peek();
      const auto [end, error] =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), found.emplace_back());
      rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
      if (error != std::errc() || (peek() != ',' && peek() != ']'))
        throw std::runtime_error("tensor '" + tensor + "' has a size that is no whole number");
    } while (take(','));
    expect(']');
    return found;
  }

 private:
  bool take(char mark) {
    if (peek() != mark) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void expect(char mark) {
    if (!take(mark)) throw std::runtime_error(kDamaged);
  }

  std::string_view rest_;
};

struct Entry {
  std::string type;
  nn::Shape shape;
  std::vector<std::size_t> offsets;
};

struct Header {
  Metadata metadata;
  std::map<std::string, Entry> tensors;
};

Entry parse_entry(Cursor& cursor, const std::string& name) {
  Entry entry;
  cursor.members([&](const std::string& key) {
    if (key == "dtype") {
      entry.type = cursor.text();
    } else {
      require(key == "shape" || key == "data_offsets", kDamaged);
      (key == "shape" ? entry.shape : entry.offsets) = cursor.sizes(name);
    }
  });
  return entry;
}

Header parse_header(std::string_view text) {
  check_json_size(text);
  Header header;
  Cursor cursor(text);
  cursor.members([&](const std::string& name) {
    if (name == "__metadata__") {
      require(cursor.peek() == '{', kNotOurs);
      cursor.members([&](const std::string& key) { header.metadata[key] = cursor.text(); });
      return;
    }
    header.tensors[name] = parse_entry(cursor, name);
    require(header.tensors.size() <= kMostTensors,
            "it holds more than the limit of " + std::to_string(kMostTensors) + " tensors");
  });
  require(cursor.peek() == '\0', kDamaged);
  return header;
}

/// `ModelFile` checks its size against its shape.
Array parse_tensor(const std::string& name, const Entry& entry, std::string_view data) {
  const std::string tensor = "tensor '" + name + "' ";
  require(entry.type == "F32" || entry.type == "I8", tensor + "is not F32 or I8");
  const std::size_t width = entry.type == "I8" ? 1 : sizeof(float);
  require(entry.offsets.size() == 2, tensor + "needs a start and an end");
  const std::size_t begin = entry.offsets.front();
  const std::size_t end = entry.offsets.back();
  require(std::ranges::all_of(entry.shape, [](std::size_t side) { return side <= kLongestSide; }),
          tensor + "has a side past the limit of " + std::to_string(kLongestSide));
  require(begin <= end && end <= data.size() && (end - begin) % width == 0,
          tensor + "is cut short, or its size and shape disagree");
  if (width == 1) return {entry.shape, {}, {data.begin() + begin, data.begin() + end}};
  Array array{entry.shape, std::vector<float>((end - begin) / width)};
  if (end > begin) std::memcpy(array.values.data(), &data[begin], end - begin);
  return array;
}

std::uint64_t header_size_of(std::string_view content) {
  std::uint64_t size = 0;
  std::memcpy(&size, content.data(), sizeof size);
  return size;
}

}  // namespace

std::string kind_in(const Metadata& metadata) {
  require(metadata.contains("samepulse_kind") && metadata.contains("samepulse_version"), kNotOurs);
  const std::string& version = metadata.at("samepulse_version");
  const std::string ours = std::to_string(kFormatVersion);
  require(version == ours, "its format version is " + version + ", and this release reads " + ours);
  return metadata.at("samepulse_kind");
}

void check_json_size(std::string_view text) {
  const auto leads_a_value = [](char c) { return c == ',' || c == '[' || c == '{'; };
  require(std::ranges::count_if(text, leads_a_value) <= kMostJsonValues,
          "its JSON holds more than the limit of " + std::to_string(kMostJsonValues) + " values");
}

bool has_safetensors_header(std::string_view content) {
  return content.size() > sizeof(std::uint64_t) &&
         header_size_of(content) <= content.size() - sizeof(std::uint64_t);
}

ModelFile parse_safetensors(std::string_view content) {
  require(content.size() <= kLargestModelBytes, "it is larger than the limit of 64 MiB");
  require(has_safetensors_header(content), "it is not whole safetensors");
  const auto header_size = static_cast<std::size_t>(header_size_of(content));
  const Header header = parse_header(content.substr(sizeof(std::uint64_t), header_size));
  const std::string_view data = content.substr(sizeof(std::uint64_t) + header_size);
  std::string kind = kind_in(header.metadata);
  Arrays arrays;
  std::size_t bytes = 0;
  for (const auto& [name, entry] : header.tensors) {
    bytes += (arrays[name] = parse_tensor(name, entry, data)).data().size();
    require(bytes <= data.size(), "its tensors overlap");
  }
  return {std::move(kind), std::move(arrays)};
}

}  // namespace samepulse::models
