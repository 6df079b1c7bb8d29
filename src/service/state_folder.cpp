#include "service/state_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstring>
#include <functional>
#include <thread>

#include "io/input_error.hpp"
#include "io/user_folder.hpp"

namespace samepulse::service {

namespace fs = std::filesystem;

namespace {

using namespace std::chrono_literals;

constexpr auto kStartWithin = 3s;
/// `is_database_locked` holds the lock for an instant.
constexpr auto kGlanceWithin = 200ms;

bool holds_within(std::chrono::milliseconds patience, const std::function<bool()>& condition) {
  for (; patience > 0ms; patience -= 50ms, std::this_thread::sleep_for(50ms)) {
    if (condition()) return true;
  }
  return condition();
}

fs::path lock_file(fs::path database) {
  return database.replace_extension("lock");
}

}  // namespace

fs::path state_folder(const std::optional<std::string>& given) {
  fs::path folder = given ? fs::path(*given) : io::user_folder("XDG_STATE_HOME", ".local/state");
  if (folder.empty()) throw io::InputError("there is no state folder: set HOME, or name one");
  const mode_t usual_mask = ::umask(S_IRWXG | S_IRWXO);
  std::error_code error;
  fs::create_directories(folder, error);
  ::umask(usual_mask);
  struct stat status{};
  if (error || ::stat(folder.c_str(), &status) != 0)
    throw io::InputError(fmt::format("{}: can't be made: {}", folder.string(), error.message()));
  if (status.st_uid != ::geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw io::InputError(
        fmt::format("{}: others can write to it, so it can't hold credentials: use `chmod go-w`, "
                    "or a folder of your own",
                    folder.string()));
  }
  return folder;
}

io::Descriptor lock_database(const fs::path& database) {
  io::Descriptor file(::open(lock_file(database).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  const auto take = [&file] { return ::flock(file, LOCK_EX | LOCK_NB) == 0; };
  if (file >= 0 && holds_within(kGlanceWithin, take)) return file;
  const std::string cause =
      errno == EWOULDBLOCK
          ? "another `samepulse serve` is using it; for a login link, add --new-link"
          : std::strerror(errno);
  throw io::InputError(database.string() + ": " + cause);
}

bool is_database_locked(const fs::path& database) {
  return holds_within(kStartWithin, [&] {
    const io::Descriptor file(::open(lock_file(database).c_str(), O_RDONLY | O_CLOEXEC));
    return file >= 0 && ::flock(file, LOCK_SH | LOCK_NB) != 0 && fs::exists(database);
  });
}

}  // namespace samepulse::service
