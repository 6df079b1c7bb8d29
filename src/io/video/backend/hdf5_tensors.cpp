#include <hdf5.h>

#include <array>
#include <atomic>

#include "io/video/backend/module.hpp"

namespace samepulse::video {
namespace {

/// Closes any of HDF5's objects. A negative one stands for a failure, and makes later calls fail.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  [[nodiscard]] hid_t id() const { return id_; }

 private:
  hid_t id_;
};

hid_t open_in_memory(std::string_view bytes) {
  // HDF5 would print its own errors. Failures reach the user through the return values.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_fapl_core(access.id(), bytes.size(), false);
  H5Pset_file_image(access.id(), const_cast<char*>(bytes.data()), bytes.size());
  // Images that are open at once need different names, and none may be a real file's.
  static std::atomic<unsigned> images = 0;
  const std::string name = "/dev/null/weights-" + std::to_string(images++);
  return H5Fopen(name.c_str(), H5F_ACC_RDONLY, access.id());
}

std::optional<models::Array> read_floats(const Handle& data) {
  // A small file can claim any size. The network's largest tensor has a seventh of this.
  constexpr hssize_t kMostValues = 1 << 18;
  const Handle space(H5Dget_space(data.id()));
  const Handle type(H5Dget_type(data.id()));
  const Handle storage(H5Dget_create_plist(data.id()));
  std::array<hsize_t, H5S_MAX_RANK> sizes{};
  const int rank = H5Sget_simple_extent_dims(space.id(), sizes.data(), nullptr);
  const hssize_t count = H5Sget_simple_extent_npoints(space.id());
  if (rank < 0 || count <= 0 || count > kMostValues || H5Tequal(type.id(), H5T_IEEE_F32LE) <= 0 ||
      H5Pget_external_count(storage.id()) != 0 || H5Pget_layout(storage.id()) == H5D_VIRTUAL) {
    return std::nullopt;
  }
  const auto size = static_cast<hsize_t>(count);
  const Handle room(H5Screate_simple(1, &size, nullptr));
  std::vector<float> values(size);
  if (H5Dread(data.id(), H5T_NATIVE_FLOAT, room.id(), H5S_ALL, H5P_DEFAULT, values.data()) < 0)
    return std::nullopt;
  return models::Array{{sizes.begin(), sizes.begin() + rank}, std::move(values)};
}

}  // namespace

std::optional<models::Arrays> read_hdf5(std::string_view bytes, const TensorNames& names) {
  const Handle file(open_in_memory(bytes));
  if (file.id() < 0) return std::nullopt;
  // Links to other files are not followed.
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  H5Pset_elink_cb(access.id(), [](auto...) -> herr_t { return -1; }, nullptr);
  models::Arrays arrays;
  for (const auto& [role, name] : names) {
    if (auto array = read_floats(Handle(H5Dopen2(file.id(), name.c_str(), access.id()))))
      arrays[role] = std::move(*array);
  }
  return arrays;
}

}  // namespace samepulse::video
