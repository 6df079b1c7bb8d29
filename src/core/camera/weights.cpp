#include "core/camera/weights.hpp"

#include <bit>
#include <cstdint>
#include <cstring>

#include "core/camera/tensor_files.hpp"

namespace samepulse::camera {
namespace {

static_assert(std::endian::native == std::endian::little, "as both files are");

constexpr std::uint64_t kMeRppgFingerprint = 0x9346F0D322505EE0;
constexpr std::uint64_t kTnRppgFingerprint = 0x8BC2FAAA9EF8E8AD;

/// In HDF5 every tensor can claim the whole file. The networks' largest has a seventh of this.
constexpr double kMostValues = 1 << 18;

bool is_whole(const StoredTensor& tensor) {
  double values = 1;
  for (const std::size_t size : tensor.shape) values *= static_cast<double>(size);
  return values >= 1 && values <= kMostValues &&
         values * sizeof(float) == static_cast<double>(tensor.bytes.size());
}

}  // namespace

std::optional<Weights> Weights::read(std::string_view file) {
  if (file.size() > kMostFileBytes) return std::nullopt;
  const bool is_hdf5 = file.starts_with("\x89HDF");
  const auto tensors = is_hdf5 ? find_in_hdf5(file, tn_rppg_tensor_names())
                               : find_in_onnx(file, me_rppg_tensor_names());
  if (!tensors) return std::nullopt;
  std::vector<Array> arrays;
  for (const auto& [role, tensor] : *tensors) {
    if (!is_whole(tensor)) continue;
    arrays.push_back({role, tensor.shape, std::vector<float>(tensor.bytes.size() / sizeof(float))});
    std::memcpy(arrays.back().values.data(), tensor.bytes.data(), tensor.bytes.size());
  }
  return Weights(is_hdf5 ? Network::tn_rppg : Network::me_rppg, std::move(arrays));
}

Weights::Weights(Network network, std::vector<Array> arrays)
    : network_(network), arrays_(std::move(arrays)) {
  for (const Array& array : arrays_) tensors_.push_back({array.role, array.shape, array.values});
}

bool Weights::is_published() const {
  // FNV-1a, a word at a time.
  std::uint64_t hash = 0xCBF29CE484222325;
  const auto add = [&hash](std::uint64_t word) { hash = (hash ^ word) * 0x100000001B3; };
  for (const Array& array : arrays_) {
    for (const std::size_t size : array.shape) add(size);
    for (const float value : array.values) add(std::bit_cast<std::uint32_t>(value));
  }
  return hash == (network_ == Network::me_rppg ? kMeRppgFingerprint : kTnRppgFingerprint);
}

}  // namespace samepulse::camera
