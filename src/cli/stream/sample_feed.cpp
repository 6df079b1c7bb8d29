#include "cli/stream/sample_feed.hpp"

#include <atomic>
#include <cmath>
#include <mutex>
#include <thread>
#include <utility>

#include "platform/host_clock.hpp"

namespace samepulse::cli {
namespace {

/// The protocol shows a step of the clock as what it is to the guard: a hole.
constexpr double kHoleS = kMaxBridgedGapS + 0.1;
/// Far more than the service would still take.
constexpr std::size_t kMostWaiting = 20'000;

}  // namespace

struct SampleFeed::Shared {
  std::atomic<bool> wanted = true;
  std::mutex mutex;
  std::vector<Frame> due;
  bool ended = false;
  std::exception_ptr failure;

  void read(io::Source& source, const std::optional<Playback>& playback) {
    std::optional<double> first_s;
    double resume_s = playback ? std::max(playback->at_s, platform::boot_time_s() - 1) : -HUGE_VAL;
    for (auto frame = source.next(); frame && wanted; frame = source.next()) {
      first_s = first_s.value_or(frame->time_s);
      if (playback) frame->time_s += playback->at_s - playback->from_s - *first_s;
      if (frame->clock_stepped) resume_s = std::max(resume_s, frame->time_s + kHoleS);
      if (frame->time_s < resume_s) continue;
      if (playback)
        std::this_thread::sleep_for(
            std::chrono::duration<double>(frame->time_s - platform::boot_time_s()));
      const std::lock_guard lock(mutex);
      if (due.size() == kMostWaiting) due.clear();
      due.push_back(*frame);
    }
  }
};

SampleFeed::SampleFeed(std::unique_ptr<io::Source> source, std::optional<Playback> playback)
    : shared_(std::make_shared<Shared>()) {
  std::thread([shared = shared_, source = std::move(source), playback] {
    std::exception_ptr failure;
    try {
      shared->read(*source, playback);
    } catch (...) {
      failure = std::current_exception();
    }
    const std::lock_guard lock(shared->mutex);
    shared->failure = std::move(failure);
    shared->ended = true;
  }).detach();
}

SampleFeed::~SampleFeed() {
  shared_->wanted = false;
}

std::optional<std::vector<Frame>> SampleFeed::take() {
  const std::lock_guard lock(shared_->mutex);
  if (!shared_->due.empty() || !shared_->ended) return std::exchange(shared_->due, {});
  if (shared_->failure) std::rethrow_exception(shared_->failure);
  return std::nullopt;
}

}  // namespace samepulse::cli
