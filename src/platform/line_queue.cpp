#include "platform/line_queue.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/descriptor.hpp"
#include "platform/quiet_thread.hpp"

namespace samepulse::platform {

LineQueue& LineQueue::make(int descriptor, std::size_t most_bytes) {
  return *new LineQueue(descriptor, most_bytes);
}

void LineQueue::put(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(started_, true)) quiet_thread([this] { work(); }).detach();
  // Counts on past the limit, so that the dropped lines make one gap.
  bytes_ += line.size();
  bytes_ > most_bytes_ ? void(++overflow_) : lines_.push_back(line);
  busy_ = true;
  changed_.notify_all();
}

bool LineQueue::put_and_check(const std::string& line) {
  std::unique_lock lock(mutex_);
  const bool behind = busy_;
  lock.unlock();
  put(line);
  if (!behind) settle();
  lock.lock();
  return overflow_ == 0 && !has_lost_;
}

bool LineQueue::settle(std::chrono::seconds patience) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, patience, [this] { return !busy_; }) && !has_lost_;
}

void LineQueue::work() {
  std::unique_lock lock(mutex_);
  for (std::size_t lost = 0;;) {
    changed_.wait(lock, [this] { return busy_; });
    const std::vector<std::string> lines = std::exchange(lines_, {});
    const std::size_t overflow = std::exchange(overflow_, 0);
    bytes_ = 0;
    lock.unlock();
    for (const std::string& line : lines) {
      if (!report(lost) || !io::write_all(descriptor_, line)) ++lost;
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

/// Tells of the lines that were lost, in their place. Only standard error gets such a line, and
/// any other stream ends at its first loss.
bool LineQueue::report(std::size_t& lost) const {
  if (lost > 0 && descriptor_ == STDERR_FILENO &&
      io::write_all(
          descriptor_,
          fmt::format("samepulse: standard error wasn't read; lines dropped: {}\n", lost)))
    lost = 0;
  return lost == 0;
}

}  // namespace samepulse::platform
