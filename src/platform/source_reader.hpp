#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "io/source.hpp"

namespace samepulse::platform {

/// Opens and reads a source on a thread of its own, so that time passes when nothing comes. The
/// thread can't be interrupted, so it has a share in this.
class SourceReader {
 public:
  /// It may wait, and may outlive its caller.
  using Open = std::function<std::shared_ptr<io::Source>()>;

  struct Delivery {
    /// Once, before the first frame.
    std::optional<io::SourceInfo> info{};
    std::vector<Frame> frames{};
    /// These two stay set.
    bool ended = false;
    std::exception_ptr failure{};
  };

  static std::shared_ptr<SourceReader> start(Open open);

  /// What has come. With nothing, it waits so long.
  Delivery take(std::chrono::milliseconds wait);

 private:
  void read(const Open& open);
  template <typename Change>
  void post(Change change);

  std::mutex mutex_;
  std::condition_variable changed_;
  Delivery waiting_;
};

}  // namespace samepulse::platform
