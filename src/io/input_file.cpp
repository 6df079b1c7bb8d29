#include "io/input_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace samepulse::io {
namespace {

struct stat status_of(int descriptor) {
  struct stat status = {};
  ::fstat(descriptor, &status);
  return status;
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path, Request request)
    : request_(std::move(request)), descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) refuse_with_errno();
}

InputFile::InputFile(int descriptor, Request request)
    : request_(std::move(request)), descriptor_(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0)) {
  if (descriptor_ < 0) refuse_with_errno();
}

void InputFile::gunzip() {
  gzFile file = ::gzdopen(::fcntl(descriptor_, F_DUPFD_CLOEXEC, 0), "rb");
  if (file == nullptr) refuse_with_errno();
  gzip_.reset(file, ::gzclose);
}

std::size_t InputFile::unpack_some(std::span<char> bytes) {
  // Recordings pack by 3 to 10. The allowance is for a stretch in which the sensor stood still.
  constexpr z_off_t kMostExpansion = 200;
  constexpr z_off_t kAllowanceBytes = 16'000'000;
  const int count = ::gzread(gzip_.get(), bytes.data(), static_cast<unsigned>(bytes.size()));
  int error = Z_OK;
  ::gzerror(gzip_.get(), &error);
  if (error != Z_OK) request_.refuse("is no whole gzip file: it is damaged or cut short");
  const z_off_t packed = std::max<z_off_t>(::gzoffset(gzip_.get()), 0);
  if (::gztell(gzip_.get()) > kAllowanceBytes + kMostExpansion * packed) {
    request_.refuse(fmt::format(
        "unpacks to more than the limit of {} times its size: unpack it first", kMostExpansion));
  }
  return static_cast<std::size_t>(count);
}

std::size_t InputFile::read_some(std::span<char> bytes) {
  if (gzip_) return unpack_some(bytes);
  for (;;) {
    const auto count = ::read(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno == EAGAIN) {
      pollfd readable{descriptor_, POLLIN, 0};
      ::poll(&readable, 1, -1);
    } else if (errno != EINTR) {
      refuse_with_errno();
    }
  }
}

std::size_t InputFile::read_at(std::size_t offset, std::span<char> bytes) const {
  const auto count = ::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
  if (count < 0) refuse_with_errno();
  return static_cast<std::size_t>(count);
}

std::size_t InputFile::size() const {
  return static_cast<std::size_t>(status_of(descriptor_).st_size);
}

bool InputFile::is_regular() const {
  return S_ISREG(status_of(descriptor_).st_mode);
}

void InputFile::refuse_with_errno() const {
  request_.refuse(std::string("can't be read: ") + std::strerror(errno));
}

}  // namespace samepulse::io
