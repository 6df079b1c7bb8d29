#include "platform/source_reader.hpp"

#include <thread>
#include <utility>

namespace samepulse::platform {

std::shared_ptr<SourceReader> SourceReader::start(Open open) {
  auto reader = std::make_shared<SourceReader>();
  std::thread(&SourceReader::read, reader, std::move(open)).detach();
  return {reader.get(), [reader](SourceReader* /*same*/) { reader->release(); }};
}

void SourceReader::release() {
  std::unique_lock lock(mutex_);
  if (!has_radio_) return;
  radio_is_released_ = true;
  changed_.notify_all();
  changed_.wait_for(lock, std::chrono::milliseconds(500),
                    [this] { return waiting_.ended || waiting_.failure; });
}

template <typename Change>
void SourceReader::post(Change change) {
  constexpr std::size_t kMostQueued = 4096;
  std::unique_lock lock(mutex_);
  changed_.wait(lock,
                [this] { return waiting_.frames.size() < kMostQueued || radio_is_released_; });
  change();
  changed_.notify_all();
}

void SourceReader::listen_to(RadioSource& radio) {
  post([this] { has_radio_ = true; });
  radio.listen({[this](const auto& report) { post([&] { waiting_.links.push_back(report); }); },
                [this](const auto& note) { post([&] { waiting_.notes.push_back(note); }); },
                [this] {
                  const std::scoped_lock lock(mutex_);
                  return !radio_is_released_;
                }});
}

void SourceReader::read(const Open& open) try {
  auto source = open();
  post([&] { waiting_.info = source->info(); });
  if (auto* radio = dynamic_cast<RadioSource*>(source.get())) listen_to(*radio);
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
