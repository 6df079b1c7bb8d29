#include "cli/live_input.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "platform/host_clock.hpp"
#include "platform/stream_clock.hpp"

namespace samepulse::cli {
namespace {

constexpr auto kTick = std::chrono::milliseconds(100);
constexpr std::size_t kMostQueued = 4096;

struct Delivery {
  std::optional<io::SourceInfo> info;
  std::vector<Frame> frames;
  bool ended = false;
  std::exception_ptr failure;
};

/// Shared with the reading thread, which can't be interrupted and may outlive its reader.
class Mailbox {
 public:
  void fill(const OpenSource& open) {
    try {
      auto source = open();
      post([&](Delivery& delivery) { delivery.info = source->info(); });
      while (const auto frame = source->next())
        post([&](Delivery& delivery) { delivery.frames.push_back(*frame); });
      // A port must be free by the time that its end is known.
      source.reset();
      post([](Delivery& delivery) { delivery.ended = true; });
    } catch (...) {
      post([](Delivery& delivery) { delivery.failure = std::current_exception(); });
    }
  }

  /// What has come, after waiting a tick at most.
  Delivery take() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kTick, [this] {
      return !waiting_.frames.empty() || waiting_.ended || waiting_.failure;
    });
    changed_.notify_all();
    return std::exchange(waiting_, {});
  }

 private:
  template <typename Change>
  void post(Change change) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return waiting_.frames.size() < kMostQueued; });
    change(waiting_);
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  Delivery waiting_;
};

}  // namespace

LiveEnd follow_live(OpenSource open, double first_frame_within_s, const LiveHandlers& handlers) {
  const auto mailbox = std::make_shared<Mailbox>();
  std::thread([mailbox, open = std::move(open)] { mailbox->fill(open); }).detach();

  // This clock runs on through a suspend, so that one is a silence.
  const double began_s = platform::boot_time_s();
  platform::StreamClock clock;
  while (true) {
    const Delivery delivery = mailbox->take();
    const double host_s = platform::boot_time_s() - began_s;
    if (!handlers.tick()) return LiveEnd::stopped_by_handler;
    if (delivery.info) handlers.begin(*delivery.info);
    for (const Frame& frame : delivery.frames) {
      if (!handlers.push(clock.place(frame, host_s))) return LiveEnd::stopped_by_handler;
    }
    if (clock.was_held_back()) handlers.held_back();
    if (delivery.failure) std::rethrow_exception(delivery.failure);
    if (!clock.started()) {
      if (delivery.ended || host_s > first_frame_within_s) return LiveEnd::no_data;
    } else if (delivery.ended) {
      return clock.is_racing(host_s) ? LiveEnd::recording_ended : LiveEnd::stream_closed;
    } else if (!handlers.advance(clock.tick(host_s))) {
      return LiveEnd::stopped_by_handler;
    }
  }
}

}  // namespace samepulse::cli
