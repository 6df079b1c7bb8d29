#include "eval/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

#include "eval/thread_limit.hpp"

namespace samepulse::eval {
namespace {

thread_local std::size_t most_threads = 0;

}  // namespace

ThreadLimit::ThreadLimit(std::size_t most) : before_(std::exchange(most_threads, most)) {}

ThreadLimit::~ThreadLimit() {
  most_threads = before_;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task,
                  const Progress& progress, const std::string& step) {
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        task(index);
        if (progress) progress(step, ++done, count);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    const std::size_t threads =
        most_threads > 0 ? most_threads : std::thread::hardware_concurrency();
    while (helpers.size() + 1 < std::min(threads, count)) helpers.emplace_back(work);
    work();
  }
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace samepulse::eval
