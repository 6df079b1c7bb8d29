#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>

#include "io/descriptor.hpp"
#include "io/request.hpp"

struct gzFile_s;

namespace samepulse::io {

/// An open file or pipe. A failure is refused in the name of its request.
class InputFile {
 public:
  InputFile(const std::filesystem::path& path, Request request);
  /// Reads through a copy of `descriptor`, which stays the caller's.
  InputFile(int descriptor, Request request);

  /// From now on `read_some` gives what the file unpacks to.
  void gunzip();

  /// Waits for at least one byte. Returns 0 at the end.
  std::size_t read_some(std::span<char> bytes);
  /// Fills `bytes` from a place in a regular file, unless it ends first.
  std::size_t read_at(std::size_t offset, std::span<char> bytes) const;

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool is_regular() const;
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const Request& request() const { return request_; }

 private:
  std::size_t unpack_some(std::span<char> bytes);
  [[noreturn]] void refuse_with_errno() const;

  Request request_;
  Descriptor descriptor_;
  std::shared_ptr<gzFile_s> gzip_;
};

}  // namespace samepulse::io
