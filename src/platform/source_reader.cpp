#include "platform/source_reader.hpp"

#include <thread>
#include <utility>

namespace samepulse::platform {

std::shared_ptr<SourceReader> SourceReader::start(Open open) {
  auto reader = std::make_shared<SourceReader>();
  std::thread(&SourceReader::read, reader, std::move(open)).detach();
  return reader;
}

template <typename Change>
void SourceReader::post(Change change) {
  constexpr std::size_t kMostQueued = 4096;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return waiting_.frames.size() < kMostQueued; });
  change();
  changed_.notify_all();
}

void SourceReader::read(const Open& open) try {
  auto source = open();
  post([&] { waiting_.info = source->info(); });
  while (const auto frame = source->next()) post([&] { waiting_.frames.push_back(*frame); });
  // A port must be free by the time that its end is known.
  source.reset();
  post([this] { waiting_.ended = true; });
} catch (...) {
  post([this] { waiting_.failure = std::current_exception(); });
}

SourceReader::Delivery SourceReader::take(std::chrono::milliseconds wait) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, wait, [this] {
    return !waiting_.frames.empty() || waiting_.ended || waiting_.failure;
  });
  changed_.notify_all();
  return std::exchange(waiting_, {.ended = waiting_.ended, .failure = waiting_.failure});
}

}  // namespace samepulse::platform
