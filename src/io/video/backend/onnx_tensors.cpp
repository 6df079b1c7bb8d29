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

models::Array read_floats(const onnx::TensorProto& tensor) {
  models::Array array{{tensor.dims().begin(), tensor.dims().end()},
                      {tensor.float_data().begin(), tensor.float_data().end()}};
  if (const std::size_t count = tensor.raw_data().size() / sizeof(float); count > 0) {
    array.values.resize(count);
    std::memcpy(array.values.data(), tensor.raw_data().data(), count * sizeof(float));
  }
  return array;
}

}  // namespace

std::optional<models::Arrays> read_onnx(std::string_view bytes, const TensorNames& names) try {
  const google::protobuf::LogSilencer quiet;
  google::protobuf::Arena arena(bounded_arena());
  auto& model = *google::protobuf::Arena::CreateMessage<onnx::ModelProto>(&arena);
  if (!model.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) || !model.has_graph())
    return std::nullopt;
  models::Arrays arrays;
  for (const auto& [role, name] : names) {
    for (const onnx::TensorProto& tensor : model.graph().initializer()) {
      if (tensor.name() == name && tensor.data_type() == onnx::TensorProto::FLOAT)
        arrays.emplace(role, read_floats(tensor));
    }
  }
  return arrays;
} catch (const std::bad_alloc&) {
  return std::nullopt;
}

}  // namespace samepulse::video
