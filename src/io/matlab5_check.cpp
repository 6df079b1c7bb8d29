
#include <fmt/core.h>
#include <matio.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "io/matlab_file.hpp"

namespace samepulse::io {
namespace {

constexpr std::size_t kHeaderBytes = 128;
/// A tag is a type and a length, of four bytes each.
constexpr std::size_t kTagBytes = 8;
constexpr int kDeepest = 32;
constexpr double kMostArrays = 1e6;
constexpr double kMostParts = 8 * kMostArrays;
constexpr double kMostSides = 32;
constexpr double kMostBytes = 16.0 * kMaxMatlabValues;

/// The bytes of one variable, which may be deflated.
class Bytes {
 public:
  Bytes(const InputFile& file, std::size_t offset, bool deflated)
      : file_(file), offset_(offset), deflated_(deflated) {
    if (deflated && inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
  }
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  ~Bytes() {
    if (deflated_) inflateEnd(&stream_);
  }

  /// Returns whether there were that many.
  bool read(std::span<char> bytes) {
    position_ += bytes.size();
    if (!deflated_) return fetch(bytes) == bytes.size();
    stream_.next_out = reinterpret_cast<Bytef*>(bytes.data());
    stream_.avail_out = static_cast<uInt>(bytes.size());
    while (stream_.avail_out > 0) {
      if (stream_.avail_in == 0) {
        stream_.avail_in = static_cast<uInt>(fetch(input_));
        stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
      }
      if (inflate(&stream_, Z_NO_FLUSH) != Z_OK) break;
    }
    return stream_.avail_out == 0;
  }

  bool skip_to(std::size_t position) {
    while (position_ < position) {
      if (!read(std::span(passed_).first(std::min(passed_.size(), position - position_))))
        return false;
    }
    return true;
  }

  [[nodiscard]] std::size_t position() const { return position_; }

 private:
  std::size_t fetch(std::span<char> bytes) {
    const std::size_t count = file_.read_at(offset_, bytes);
    offset_ += count;
    return count;
  }

  const InputFile& file_;
  std::size_t offset_;
  bool deflated_;
  std::size_t position_ = 0;
  z_stream stream_{};
  std::array<char, 4096> input_{};
  std::array<char, 32'768> passed_{};
};

/// What the elements of one array say, in their order: its class, its sides, its name, and then
/// its numbers, or its fields' names and its members.
struct Claims {
  std::uint32_t kind = 0;
  double count = 1;
  double name_length = 1;
  double fields = 1;
  /// The numbers or arrays that are really there.
  double held = 0;

  [[nodiscard]] bool numeric() const { return kind >= MAT_C_DOUBLE && kind <= MAT_C_UINT64; }
  [[nodiscard]] bool nests() const {
    return kind == MAT_C_CELL || kind == MAT_C_STRUCT || kind == MAT_C_FUNCTION;
  }
};

class Check {
 public:
  explicit Check(const InputFile& file) : file_(file) {
    // The header ends in "IM" if little-endian.
    std::array<char, 1> last{};
    file.read_at(kHeaderBytes - 1, last);
    little_endian_ = last[0] == 'M';
  }

  void variables() {
    for (std::size_t offset = kHeaderBytes; offset + kTagBytes <= file_.size();) {
      Bytes plain(file_, offset, false);
      const Tag outer = tag(plain).value_or(Tag{});
      if (outer.length == 0) break;
      require(offset + outer.end <= file_.size(), "it is cut short");
      Bytes bytes(file_, offset + (outer.type == MAT_T_COMPRESSED ? kTagBytes : 0),
                  outer.type == MAT_T_COMPRESSED);
      const auto inner = tag(bytes);
      require(inner.has_value(), "it is damaged");
      within(bytes_ += static_cast<double>(inner->length), kMostBytes, "bytes once unpacked");
      if (inner->type == MAT_T_MATRIX) array(bytes, inner->end, 0);
      offset += outer.end;
    }
  }

 private:
  struct Tag {
    std::uint32_t type = 0;
    std::size_t length = 0;
    std::size_t end = 0;
  };

  void require(bool sound, std::string_view fault) const {
    if (!sound) file_.request().refuse(fmt::format("not a valid MATLAB file: {}", fault));
  }

  void within(double amount, double limit, std::string_view what) const {
    if (amount > limit)
      file_.request().refuse(fmt::format("holds more than the limit of {:.0f} {}", limit, what));
  }

  std::optional<std::uint32_t> word(Bytes& bytes) const {
    std::array<char, 4> raw{};
    if (!bytes.read(raw)) return std::nullopt;
    if (little_endian_) std::ranges::reverse(raw);
    std::uint32_t value = 0;
    for (const char byte : raw) value = value << 8U | static_cast<unsigned char>(byte);
    return value;
  }

  std::optional<Tag> tag(Bytes& bytes) const {
    const auto first = word(bytes);
    if (!first) return std::nullopt;
    // An element of up to four bytes packs its length beside its type.
    const auto length = *first >> 16U != 0 ? *first >> 16U : word(bytes);
    if (!length) return std::nullopt;
    return Tag{*first & 0xFFFFU, *length, bytes.position() + *length};
  }

  void array(Bytes& bytes, std::size_t end, int depth) {
    within(depth, kDeepest, "levels of structs and cells");
    within(++arrays_, kMostArrays, "arrays");
    Claims claims;
    for (int index = 0; bytes.position() + kTagBytes <= end; ++index) {
      const auto element = tag(bytes);
      if (!element) break;
      within(++parts_, kMostParts, "parts of arrays");
      require(element->end <= end, "a part of an array is longer than the array");
      if (element->type == MAT_T_MATRIX && index > 2) {
        array(bytes, element->end, depth + 1);
        if (claims.nests()) ++claims.held;
      } else {
        note(bytes, *element, index, claims);
      }
      require(bytes.skip_to(element->end), "it is damaged or cut short");
      // The last padding may be missing.
      bytes.skip_to(std::min(end, (element->end + kTagBytes - 1) / kTagBytes * kTagBytes));
    }
    if (claims.nests()) within(claims.count, kMostArrays, "arrays");
    require(!(claims.numeric() || claims.nests()) || claims.held >= claims.count * claims.fields,
            "an array holds less than its size says");
  }

  void note(Bytes& bytes, const Tag& element, int index, Claims& claims) const {
    const auto length = static_cast<double>(element.length);
    if (index == 0) {
      claims.kind = word(bytes).value_or(0) & 0xFFU;
    } else if (index == 1 && (claims.numeric() || claims.nests())) {
      within(length / 4, kMostSides, "dimensions in an array");
      for (std::size_t i = 0; i < element.length / 4; ++i) claims.count *= word(bytes).value_or(0);
      within(claims.count, kMaxMatlabValues, "values");
    } else if (index == 3 && claims.numeric()) {
      const std::size_t width =
          element.type <= MAT_T_UINT64 ? Mat_SizeOf(static_cast<matio_types>(element.type)) : 0;
      claims.held = width == 0 ? 0 : length / static_cast<double>(width);
    } else if (index == 3 && claims.kind == MAT_C_STRUCT) {
      claims.name_length = std::max(1U, word(bytes).value_or(0));
    } else if (index == 4 && claims.kind == MAT_C_STRUCT) {
      claims.fields = std::floor(length / claims.name_length);
    }
  }

  const InputFile& file_;
  bool little_endian_ = true;
  double arrays_ = 0;
  double parts_ = 0;
  double bytes_ = 0;
};

}  // namespace

void check_matlab5(const InputFile& file) {
  Check(file).variables();
}

}  // namespace samepulse::io
