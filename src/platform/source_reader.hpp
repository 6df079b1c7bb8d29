#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "platform/radio_source.hpp"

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
    /// From a `RadioSource`: for the authenticator, after the frames; and for people.
    std::vector<session::LinkReport> links{};
    std::vector<std::string> notes{};
    /// These two stay set.
    bool ended = false;
    std::exception_ptr failure{};
  };

  /// When the result goes, a radio gets a moment to hang up, or its sensor would stay connected.
  static std::shared_ptr<SourceReader> start(Open open);

  /// What has come. With nothing, it waits so long.
  Delivery take(std::chrono::milliseconds wait);

 private:
  void read(const Open& open);
  void listen_to(RadioSource& radio);
  void release();
  template <typename Change>
  void post(Change change);

  std::mutex mutex_;
  std::condition_variable changed_;
  Delivery waiting_;
  bool has_radio_ = false;
  bool radio_is_released_ = false;
};

}  // namespace samepulse::platform
