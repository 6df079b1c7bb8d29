#include "cli/live_input.hpp"

#include <chrono>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "platform/serial_port.hpp"

namespace samepulse::cli {
namespace {

constexpr auto kTick = std::chrono::milliseconds(100);
constexpr std::size_t kMostQueued = 4096;
/// Announced rates are off by a tenth at times. A stream slower than this is being held back.
constexpr double kSlowestPace = 0.75;
constexpr double kFastestLivePace = 2;
constexpr double kPaceOverS = 1;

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

/// Tells the stream's time from the wall's.
class StreamClock {
 public:
  void saw(double stream_s, double wall_s) {
    if (!older_) older_ = newer_ = {stream_s, wall_s};
    last_s_ = stream_s;
    last_wall_s_ = wall_s;
    slowest_origin_s_ = std::max(slowest_origin_s_, stream_s - kSlowestPace * wall_s);
  }
  void tick(double wall_s) {
    if (wall_s - newer_.wall_s >= kPaceOverS) older_ = std::exchange(newer_, {last_s_, wall_s});
  }
  [[nodiscard]] bool started() const { return older_.has_value(); }
  [[nodiscard]] double now_s(double wall_s) const {
    return std::max(last_s_ + wall_s - last_wall_s_, slowest_origin_s_ + kSlowestPace * wall_s);
  }
  /// Only the last seconds count, since a live stream may begin with a backlog.
  [[nodiscard]] bool kept_real_time(double wall_s) const {
    return last_s_ - older_->stream_s < kFastestLivePace * (wall_s - older_->wall_s);
  }

 private:
  struct Mark {
    double stream_s = 0;
    double wall_s = 0;
  };

  std::optional<Mark> older_;
  Mark newer_;
  double last_s_ = 0;
  double last_wall_s_ = 0;
  double slowest_origin_s_ = -HUGE_VAL;
};

}  // namespace

LiveEnd follow_live(OpenSource open, double first_frame_within_s, const LiveHandlers& handlers) {
  const auto mailbox = std::make_shared<Mailbox>();
  std::thread([mailbox, open = std::move(open)] { mailbox->fill(open); }).detach();

  // This clock runs on through a suspend, so that one is a silence.
  const double began_s = platform::boot_time_s();
  StreamClock clock;
  while (true) {
    const Delivery delivery = mailbox->take();
    const double wall_s = platform::boot_time_s() - began_s;
    if (!handlers.tick()) return LiveEnd::stopped_by_handler;
    if (delivery.info) handlers.begin(*delivery.info);
    for (const Frame& frame : delivery.frames) {
      clock.saw(frame.time_s + frame.delay_s, wall_s);
      if (!handlers.push(frame)) return LiveEnd::stopped_by_handler;
    }
    if (delivery.failure) std::rethrow_exception(delivery.failure);
    if (clock.started()) clock.tick(wall_s);
    if (!clock.started()) {
      if (delivery.ended || wall_s > first_frame_within_s) return LiveEnd::no_data;
    } else if (delivery.ended) {
      return clock.kept_real_time(wall_s) ? LiveEnd::stream_closed : LiveEnd::recording_ended;
    } else if (!handlers.advance(clock.now_s(wall_s))) {
      return LiveEnd::stopped_by_handler;
    }
  }
}

}  // namespace samepulse::cli
