// The offsets are those of the HDF5 File Format Specification, for a superblock of version 0 with
// addresses of 8 bytes.
#include <algorithm>
#include <cstdint>
#include <cstring>

#include "core/camera/tensor_files.hpp"

namespace samepulse::camera {
namespace {

using namespace std::string_view_literals;
using std::string_view;
using std::uint64_t;

// The types of an object header's messages.
constexpr uint64_t kDataspace = 0x1, kDatatype = 0x3, kLayout = 0x8;
constexpr uint64_t kContinuation = 0x10, kSymbolTable = 0x11;

/// Addresses can form loops. The published file takes a few thousand steps.
constexpr int kMostSteps = 200'000;

/// Empty unless all of it lies within `bytes`.
string_view part(string_view bytes, uint64_t start, uint64_t size) {
  return start <= bytes.size() && size <= bytes.size() - start ? bytes.substr(start, size) : ""sv;
}

string_view from(string_view bytes, uint64_t start) {
  return start <= bytes.size() ? bytes.substr(start) : ""sv;
}

/// A little-endian number, or 0 beyond the end.
uint64_t number(string_view bytes, uint64_t start, uint64_t size = 8) {
  const string_view digits = part(bytes, start, size);
  uint64_t value = 0;
  std::memcpy(&value, digits.data(), digits.size());
  return value;
}

/// An object is the bytes from its header on. One that can't be found is empty, and has no members.
class Walk {
 public:
  explicit Walk(string_view file) : file_(file) {}

  std::optional<StoredTensor> tensor(string_view path) {
    string_view object = from(file_, number(file_, 64));
    while (!path.empty()) {
      const string_view name = path.substr(0, path.find('/'));
      object = member(object, name);
      path = from(path, name.size() + 1);
    }
    const string_view space = message(object, kDataspace);
    const string_view layout = message(object, kLayout);
    const bool of_floats = message(object, kDatatype).starts_with("\x11\x20\x1F\0\x04\0\0\0"sv);
    const bool contiguous = layout.starts_with("\x03\x01");
    if (!space.starts_with('\x01') || !of_floats || !contiguous) return std::nullopt;
    StoredTensor tensor{{}, part(file_, number(layout, 2), number(layout, 10))};
    for (uint64_t i = 0; i < number(space, 1, 1); ++i)
      tensor.shape.push_back(number(space, 8 + 8 * i));
    return tensor;
  }

 private:
  bool may_step() { return ++steps_ <= kMostSteps; }

  string_view message(string_view object, uint64_t wanted) {
    if (!object.starts_with('\x01')) return {};
    std::vector<string_view> blocks{part(object, 16, number(object, 8, 4))};
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      for (string_view rest = blocks[i]; !rest.empty() && may_step();) {
        const uint64_t type = number(rest, 0, 2);
        const uint64_t size = number(rest, 2, 2);
        const string_view body = part(rest, 8, size);
        if (type == wanted) return body;
        if (type == kContinuation) blocks.push_back(part(file_, number(body, 0), number(body, 8)));
        rest = from(rest, 8 + size);
      }
    }
    return {};
  }

  /// Groups are small, so it looks at every node of their trees.
  string_view member(string_view group, string_view name) {
    const string_view table = message(group, kSymbolTable);
    const string_view heap = from(file_, number(table, 8));
    if (!heap.starts_with("HEAP")) return {};
    const string_view names = part(file_, number(heap, 24), number(heap, 8));
    const std::string terminated = std::string(name) + '\0';
    std::vector<string_view> nodes{from(file_, number(table, 0))};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const string_view node = nodes[i];
      for (uint64_t entry = 0; entry < number(node, 6, 2) && may_step(); ++entry) {
        if (node.starts_with("TREE")) nodes.push_back(from(file_, number(node, 32 + 16 * entry)));
        if (node.starts_with("SNOD") &&
            from(names, number(node, 8 + 40 * entry)).starts_with(terminated)) {
          return from(file_, number(node, 16 + 40 * entry));
        }
      }
    }
    return {};
  }

  string_view file_;
  int steps_ = 0;
};

}  // namespace

std::optional<StoredTensors> find_in_hdf5(string_view file, const TensorNames& names) {
  const uint64_t stated_size = number(file, 40);
  if (!file.starts_with("\x89HDF\r\n\x1A\n\0"sv) || part(file, 13, 2) != "\x08\x08" ||
      stated_size == 0 || stated_size > file.size()) {
    return std::nullopt;
  }
  Walk walk(file);
  StoredTensors tensors;
  for (const auto& [role, name] : names) {
    if (auto tensor = walk.tensor(name)) tensors[role] = std::move(*tensor);
  }
  return tensors;
}

}  // namespace samepulse::camera
