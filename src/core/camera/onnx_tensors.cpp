#include <cstdint>

#include "core/camera/tensor_files.hpp"

namespace samepulse::camera {
namespace {

// The fields' numbers in onnx.proto.
constexpr std::uint64_t kGraphOfModel = 7;
constexpr std::uint64_t kInitializerOfGraph = 5;
constexpr std::uint64_t kDims = 1, kDataType = 2, kFloatData = 4, kName = 8, kRawData = 9;
constexpr std::uint64_t kFloat = 1;

/// The published file has some hundreds.
constexpr std::size_t kMostTensors = 1 << 16;
constexpr std::size_t kMostDimensions = 8;

/// Steps through the fields of a Protocol Buffers message.
class Fields {
 public:
  explicit Fields(std::string_view message) : rest_(message) {}

  /// False at the end, and at a fault.
  bool next() {
    enum WireType { varint = 0, fixed64 = 1, delimited = 2, fixed32 = 5 };
    if (ended()) return false;
    const std::uint64_t key = take_varint();
    number = key >> 3U;
    integer = 0;
    bytes = {};
    switch (key & 7U) {
      case varint:
        integer = take_varint();
        break;
      case delimited:
        bytes = take(take_varint());
        break;
      case fixed64:
        take(8);
        break;
      case fixed32:
        take(4);
        break;
      default:
        faulty_ = true;
    }
    faulty_ = faulty_ || number == 0;
    return !faulty_;
  }

  std::uint64_t take_varint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !ended(); shift += 7) {
      const std::uint64_t byte = static_cast<unsigned char>(take(1).front());
      value |= (byte & 0x7FU) << shift;
      if (byte < 0x80) return value;
    }
    faulty_ = true;
    return 0;
  }

  [[nodiscard]] bool ended() const { return faulty_ || rest_.empty(); }
  [[nodiscard]] bool faulty() const { return faulty_; }

  std::uint64_t number = 0;
  std::uint64_t integer = 0;
  std::string_view bytes;

 private:
  std::string_view take(std::uint64_t size) {
    faulty_ = faulty_ || size > rest_.size();
    const std::string_view taken = rest_.substr(0, faulty_ ? 0 : size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
  bool faulty_ = false;
};

/// Keeps a tensor of floats under its name. False if the message is damaged.
bool add_tensor(std::string_view message, std::map<std::string_view, StoredTensor>& tensors) {
  StoredTensor tensor;
  std::string_view name;
  bool of_floats = false;
  Fields field(message);
  while (field.next()) {
    if (field.number == kDims) {
      // Sizes come one a field, or packed.
      if (field.bytes.empty()) tensor.shape.push_back(field.integer);
      for (Fields packed(field.bytes); !packed.ended() && tensor.shape.size() <= kMostDimensions;)
        tensor.shape.push_back(packed.take_varint());
      if (tensor.shape.size() > kMostDimensions) return false;
    }
    if (field.number == kDataType) of_floats = field.integer == kFloat;
    if (field.number == kName) name = field.bytes;
    if (field.number == kFloatData || field.number == kRawData) tensor.bytes = field.bytes;
  }
  if (of_floats) tensors.emplace(name, std::move(tensor));
  return !field.faulty();
}

}  // namespace

std::optional<StoredTensors> find_in_onnx(std::string_view file, const TensorNames& names) {
  std::optional<std::string_view> graph;
  Fields of_model(file);
  while (of_model.next()) {
    if (of_model.number == kGraphOfModel) graph = of_model.bytes;
  }
  if (of_model.faulty() || !graph) return std::nullopt;

  std::map<std::string_view, StoredTensor> by_name;
  Fields of_graph(*graph);
  for (std::size_t count = 0; of_graph.next();) {
    if (of_graph.number != kInitializerOfGraph) continue;
    if (++count > kMostTensors || !add_tensor(of_graph.bytes, by_name)) return std::nullopt;
  }
  if (of_graph.faulty()) return std::nullopt;

  StoredTensors tensors;
  for (const auto& [role, name] : names) {
    if (const auto found = by_name.find(name); found != by_name.end())
      tensors[role] = found->second;
  }
  return tensors;
}

}  // namespace samepulse::camera
