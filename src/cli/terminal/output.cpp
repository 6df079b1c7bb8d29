#include "cli/terminal/output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "platform/quiet_thread.hpp"

namespace samepulse::terminal {
namespace {

constexpr std::size_t kQueueBytes = 256'000;
/// A reader that takes longer over a line has stopped reading.
constexpr auto kPatience = std::chrono::seconds(1);

/// Not through stdio, whose lock a stuck writer would hold at exit.
bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const auto count = ::write(descriptor, text.data(), text.size());
    pollfd ready{descriptor, POLLOUT, 0};
    if (count >= 0) {
      text.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      ::poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

/// Writes lines on a thread of its own. O_NONBLOCK would reach every process that shares the
/// descriptor. It is never destroyed, since its thread may be stuck in a write.
class LineQueue {
 public:
  explicit LineQueue(int descriptor) : descriptor_(descriptor) {}

  void put(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(started_, true)) platform::quiet_thread([this] { work(); }).detach();
    // Counts on past the limit, so that the dropped lines make one gap.
    bytes_ += line.size();
    bytes_ > kQueueBytes ? void(++overflow_) : lines_.push_back(line);
    busy_ = true;
    changed_.notify_all();
  }

  /// Waits to learn of a failure, unless the reader is already behind. False once a line is lost.
  bool put_and_check(const std::string& line) {
    std::unique_lock lock(mutex_);
    const bool behind = busy_;
    lock.unlock();
    put(line);
    if (!behind) settle();
    lock.lock();
    return overflow_ == 0 && !has_lost_;
  }

  void settle() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kPatience, [this] { return !busy_; });
  }

 private:
  [[noreturn]] void work() {
    std::unique_lock lock(mutex_);
    for (std::size_t lost = 0;;) {
      changed_.wait(lock, [this] { return busy_; });
      const std::vector<std::string> lines = std::exchange(lines_, {});
      const std::size_t overflow = std::exchange(overflow_, 0);
      bytes_ = 0;
      lock.unlock();
      for (const std::string& line : lines) {
        if (!report(lost) || !write_all(descriptor_, line)) ++lost;
      }
      lost += overflow;
      const bool whole = lost == 0;
      report(lost);
      lock.lock();
      has_lost_ = has_lost_ || !whole;
      busy_ = bytes_ > 0;
      changed_.notify_all();
    }
  }

  /// Tells of the lines that were lost, in their place. Results get no such line.
  bool report(std::size_t& lost) const {
    if (lost > 0 && descriptor_ == STDERR_FILENO &&
        write_all(descriptor_,
                  fmt::format("samepulse: standard error wasn't read; lines dropped: {}\n", lost)))
      lost = 0;
    return lost == 0;
  }

  int descriptor_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::string> lines_;
  std::size_t bytes_ = 0;
  std::size_t overflow_ = 0;
  bool started_ = false;
  bool busy_ = false;
  bool has_lost_ = false;
};

LineQueue* results = nullptr;
LineQueue* messages = nullptr;

}  // namespace

void print_result(const std::string& line) {
  const std::string text = line + "\n";
  if (!(results != nullptr ? results->put_and_check(text) : write_all(STDOUT_FILENO, text)))
    throw std::runtime_error("standard output can't be written");
}

void print_message(const std::string& line) {
  const std::string text = line + "\n";
  messages != nullptr ? messages->put(text) : void(write_all(STDERR_FILENO, text));
}

void never_wait_for_readers() {
  if (results != nullptr) return;
  // A stream that was closed would lend its number to the next socket, and lines would go there.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
  results = new LineQueue(STDOUT_FILENO);
  messages = new LineQueue(STDERR_FILENO);
}

void finish_output() {
  if (results == nullptr) return;
  results->settle();
  messages->settle();
}

}  // namespace samepulse::terminal
