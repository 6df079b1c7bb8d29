#include <google/protobuf/arena.h>
#include <google/protobuf/stubs/logging.h>
#include <onnx/onnx_pb.h>

#include <bit>
#include <cstring>

#include "io/video/backend/module.hpp"

namespace samepulse::video {
namespace {

static_assert(std::endian::native == std::endian::little, "ONNX's raw data is little-endian");

/// Two bytes of a file can stand for a message of hundreds, so the parser's memory is bounded.
google::protobuf::ArenaOptions bounded_arena() {
  static constexpr std::size_t kMostBytes = 64 << 20;
  thread_local std::size_t given = 0;
  given = 0;
  google::protobuf::ArenaOptions options;
  options.block_alloc = [](std::size_t bytes) {
    given += bytes;
    if (given > kMostBytes) throw std::bad_alloc();
    return ::operator new(bytes);
  };
  options.block_dealloc = [](void* block, std::size_t /*bytes*/) { ::operator delete(block); };
  return options;
}

class OnnxTensors final : public TensorFile {
 public:
  bool parse(std::string_view bytes) try {
    const google::protobuf::LogSilencer quiet;
    return model_.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) &&
           model_.has_graph();
  } catch (const std::bad_alloc&) {
    return false;
  }

  std::optional<camera::Shape> shape(const std::string& name) override {
    const onnx::TensorProto* tensor = find(name);
    if (tensor == nullptr) return std::nullopt;
    return camera::Shape(tensor->dims().begin(), tensor->dims().end());
  }

  std::optional<std::vector<float>> values(const std::string& name, std::size_t count) override {
    const onnx::TensorProto* tensor = find(name);
    if (tensor == nullptr || tensor->data_type() != onnx::TensorProto::FLOAT) return std::nullopt;
    std::vector<float> result(tensor->float_data().begin(), tensor->float_data().end());
    if (tensor->raw_data().size() == count * sizeof(float)) {
      result.resize(count);
      std::memcpy(result.data(), tensor->raw_data().data(), tensor->raw_data().size());
    }
    if (result.size() != count) return std::nullopt;
    return result;
  }

 private:
  [[nodiscard]] const onnx::TensorProto* find(const std::string& name) const {
    for (const onnx::TensorProto& tensor : model_.graph().initializer()) {
      if (tensor.name() == name) return &tensor;
    }
    return nullptr;
  }

  google::protobuf::Arena arena_{bounded_arena()};
  onnx::ModelProto& model_ = *google::protobuf::Arena::CreateMessage<onnx::ModelProto>(&arena_);
};

}  // namespace

std::unique_ptr<TensorFile> parse_onnx(std::string_view bytes) {
  auto file = std::make_unique<OnnxTensors>();
  if (!file->parse(bytes)) return nullptr;
  return file;
}

}  // namespace samepulse::video
