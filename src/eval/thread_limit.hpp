#pragma once

#include <cstddef>

namespace samepulse::eval {

/// While it lasts, `parallel_for` uses at most so many threads when this thread calls it. 0 is one
/// for each core.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t most);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

 private:
  std::size_t before_;
};

}  // namespace samepulse::eval
