#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstring>

#include "io/descriptor.hpp"
#include "io/input_error.hpp"

namespace samepulse::io {
namespace {

namespace fs = std::filesystem;

/// Returns 0, or the cause of the failure as an errno value.
int write_and_close(int descriptor, std::string_view content) {
  if (descriptor < 0) return errno;
  int cause = write_all(descriptor, content) ? 0 : errno;
  // Pipes and terminals answer EINVAL: they have nothing to flush.
  if (cause == 0 && ::fsync(descriptor) != 0 && errno != EINVAL) cause = errno;
  if (::close(descriptor) != 0 && cause == 0) cause = errno;
  return cause;
}

int replace(const fs::path& path, std::string_view content, bool is_private) {
  std::error_code ignored;
  const fs::path target = fs::exists(path, ignored) ? fs::canonical(path) : path;
  const fs::path draft = target.parent_path() / fmt::format(".samepulse-{}.part", ::gettid());
  const int descriptor =
      ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666);
  if (descriptor < 0) return errno;
  if (!is_private && fs::exists(target, ignored))
    fs::permissions(draft, fs::status(target).permissions(), ignored);
  int cause = write_and_close(descriptor, content);
  if (cause == 0 && ::rename(draft.c_str(), target.c_str()) != 0) cause = errno;
  if (cause != 0) fs::remove(draft, ignored);
  return cause;
}

void write(const fs::path& path, std::string_view content, bool is_private) {
  std::error_code ignored;
  // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
  const int cause = fs::is_other(path, ignored)
                        ? write_and_close(::open(path.c_str(), O_WRONLY | O_CLOEXEC), content)
                        : replace(path, content, is_private);
  if (cause != 0) {
    throw InputError(fmt::format("{}: can't be written: {}", path.string(), std::strerror(cause)));
  }
}

}  // namespace

void write_file(const fs::path& path, std::string_view content) {
  write(path, content, false);
}

void write_private_file(const fs::path& path, std::string_view content) {
  write(path, content, true);
}

void check_output(const std::optional<std::string>& output,
                  const std::vector<std::string>& inputs) {
  if (!output) return;
  std::error_code ignored;
  if (!fs::is_directory(fs::absolute(*output).parent_path(), ignored)) {
    throw InputError(*output + ": can't be written: its folder doesn't exist");
  }
  for (const std::string& input : inputs) {
    if (fs::equivalent(input, *output, ignored))
      throw InputError(*output + ": the output would replace an input");
  }
}

}  // namespace samepulse::io
