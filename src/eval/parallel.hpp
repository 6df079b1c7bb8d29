#pragma once

#include <functional>
#include <string>

namespace samepulse::eval {

/// Hears how far a named step has come, from any thread.
using Progress = std::function<void(const std::string& step, std::size_t done, std::size_t total)>;

/// Runs `task(0)` to `task(count - 1)` on all cores, and rethrows the exception of the first that
/// failed. `progress` may be empty.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task,
                  const Progress& progress = {}, const std::string& step = {});

}  // namespace samepulse::eval
