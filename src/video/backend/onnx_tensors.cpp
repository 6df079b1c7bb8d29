#include <google/protobuf/stubs/logging.h>
#include <onnx/onnx_pb.h>

#include <bit>
#include <cstring>

#include "video/backend/module.hpp"

namespace samepulse::video {
namespace {

static_assert(std::endian::native == std::endian::little, "ONNX's raw data is little-endian");

class OnnxTensors final : public TensorFile {
 public:
  bool parse(std::string_view bytes) {
    const google::protobuf::LogSilencer quiet;
    return model_.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) &&
           model_.has_graph();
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

  onnx::ModelProto model_;
};

}  // namespace

std::unique_ptr<TensorFile> parse_onnx(std::string_view bytes) {
  auto file = std::make_unique<OnnxTensors>();
  if (!file->parse(bytes)) return nullptr;
  return file;
}

}  // namespace samepulse::video
