#include "platform/output_relay.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <thread>

#include "platform/helper_process.hpp"
#include "platform/line_queue.hpp"
#include "platform/settings.hpp"

namespace samepulse::platform {
namespace {

constexpr auto kReapEvery = std::chrono::milliseconds(5);
constexpr int kReapsAtExit = 200;

void relay() {
  LineQueue& lines = LineQueue::make(STDERR_FILENO);
  std::array<char, 4096> bytes{};
  while (true) {
    const auto count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    for (std::string_view text(bytes.data(), static_cast<std::size_t>(count)); !text.empty();) {
      const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
      lines.put(std::string(text.substr(0, length)));
      text.remove_prefix(length);
    }
  }
  lines.settle();
}

}  // namespace

OutputRelay::OutputRelay() {
  std::array<int, 2> ends{};
  id_ = ::pipe2(ends.data(), O_CLOEXEC) == 0 ? ::fork() : -1;
  if (id_ < 0) {
    throw ActionError(
        fmt::format("can't start the process for the command's output: {}", std::strerror(errno)));
  }
  if (id_ == 0) {
    stand_apart("lock-output", ends[0], STDERR_FILENO);
    relay();
    ::_exit(0);
  }
  ::close(ends[0]);
  descriptor_ = ends[1];
}

OutputRelay::~OutputRelay() {
  ::close(descriptor_);
  for (int i = 0; i < kReapsAtExit && ::waitpid(id_, nullptr, WNOHANG) == 0; ++i)
    std::this_thread::sleep_for(kReapEvery);
}

}  // namespace samepulse::platform
