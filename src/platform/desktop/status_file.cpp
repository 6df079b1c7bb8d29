#include "platform/desktop/status_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "io/output_file.hpp"
#include "platform/settings.hpp"

namespace samepulse::platform::desktop {
namespace {

namespace fs = std::filesystem;

/// A line of the file for each.
constexpr std::array kFields{&Status::session, &Status::screen,  &Status::device,
                             &Status::state,   &Status::code,    &Status::reason,
                             &Status::since,   &Status::trouble, &Status::unit};

/// The kernel drops such a lock when its process ends, and no child inherits it.
struct flock whole_file() {
  struct flock lock{};
  lock.l_type = F_WRLCK;
  return lock;
}

io::Descriptor open_claim() {
  const fs::path path = runtime_folder() / "guard.lock";
  return io::Descriptor(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
}

}  // namespace

fs::path runtime_folder() {
  const char* const base = std::getenv("XDG_RUNTIME_DIR");
  if (base == nullptr || *base != '/') throw ActionError("XDG_RUNTIME_DIR is not set");
  fs::path folder = fs::path(base) / "samepulse";
  fs::create_directory(folder);
  return folder;
}

void StatusFile::write(const Status& status) try {
  if (claim_ < 0) {
    io::Descriptor claim = open_claim();
    struct flock lock = whole_file();
    if (::fcntl(claim, F_SETLK, &lock) != 0) return;
    claim_ = std::move(claim);
  }
  std::string text;
  for (const auto field : kFields) text += on_one_line(status.*field) + "\n";
  io::write_private_file(runtime_folder() / "status", text);
} catch (const std::exception&) {
  return;
}

std::optional<pid_t> StatusFile::keeper() {
  struct flock lock = whole_file();
  if (::fcntl(open_claim(), F_GETLK, &lock) != 0 || lock.l_type == F_UNLCK) return std::nullopt;
  return lock.l_pid;
}

std::optional<Status> StatusFile::read() {
  std::ifstream file(runtime_folder() / "status");
  Status status;
  for (const auto field : kFields) std::getline(file, status.*field);
  return file ? std::optional(status) : std::nullopt;
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return text;
}

}  // namespace samepulse::platform::desktop
