#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <vector>

namespace samepulse::platform {

/// Writes lines on a thread of its own, so that no reader holds up the program. O_NONBLOCK would
/// reach every process that shares the descriptor.
class LineQueue {
 public:
  /// A reader that takes longer over a line has stopped reading.
  static constexpr std::chrono::seconds kPatience{1};

  /// It is never destroyed, since its thread may be stuck in a write. Lines are lost once
  /// `most_bytes` wait. It starts no thread until its first line.
  static LineQueue& make(int descriptor, std::size_t most_bytes = 256'000);

  void put(const std::string& line);
  /// Waits to learn of a failure, unless the reader is already behind. False once a line is lost.
  bool put_and_check(const std::string& line);
  /// Waits for the lines to leave, and says whether every line so far has.
  bool settle(std::chrono::seconds patience = kPatience);

 private:
  LineQueue(int descriptor, std::size_t most_bytes)
      : descriptor_(descriptor), most_bytes_(most_bytes) {}

  [[noreturn]] void work();
  bool report(std::size_t& lost) const;

  int descriptor_;
  std::size_t most_bytes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::string> lines_;
  std::size_t bytes_ = 0;
  std::size_t overflow_ = 0;
  bool started_ = false;
  bool busy_ = false;
  bool has_lost_ = false;
};

}  // namespace samepulse::platform
