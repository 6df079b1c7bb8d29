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

class Hdf5Tensors final : public TensorFile {
 public:
  explicit Hdf5Tensors(std::string_view bytes) : file_(open_in_memory(bytes)) {
    // Links to other files are not followed.
    H5Pset_elink_cb(access_.id(), [](auto...) -> herr_t { return -1; }, nullptr);
  }

  [[nodiscard]] bool is_open() const { return file_.id() >= 0; }

  std::optional<camera::Shape> shape(const std::string& name) override {
    const Handle data(H5Dopen2(file_.id(), name.c_str(), access_.id()));
    const Handle space(H5Dget_space(data.id()));
    std::array<hsize_t, H5S_MAX_RANK> sizes{};
    const int rank = H5Sget_simple_extent_dims(space.id(), sizes.data(), nullptr);
    if (rank < 0) return std::nullopt;
    return camera::Shape(sizes.begin(), sizes.begin() + rank);
  }

  std::optional<std::vector<float>> values(const std::string& name, std::size_t count) override {
    const Handle data(H5Dopen2(file_.id(), name.c_str(), access_.id()));
    const Handle type(H5Dget_type(data.id()));
    const Handle storage(H5Dget_create_plist(data.id()));
    if (H5Tequal(type.id(), H5T_IEEE_F32LE) <= 0 || H5Pget_external_count(storage.id()) != 0 ||
        H5Pget_layout(storage.id()) == H5D_VIRTUAL) {
      return std::nullopt;
    }
    const hsize_t size = count;
    const Handle room(H5Screate_simple(1, &size, nullptr));
    std::vector<float> result(count);
    if (H5Dread(data.id(), H5T_NATIVE_FLOAT, room.id(), H5S_ALL, H5P_DEFAULT, result.data()) < 0) {
      return std::nullopt;
    }
    return result;
  }

 private:
  Handle file_;
  Handle access_{H5Pcreate(H5P_DATASET_ACCESS)};
};

}  // namespace

std::unique_ptr<TensorFile> parse_hdf5(std::string_view bytes) {
  auto file = std::make_unique<Hdf5Tensors>(bytes);
  if (!file->is_open()) return nullptr;
  return file;
}

}  // namespace samepulse::video
