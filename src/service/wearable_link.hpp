#pragma once

#include "io/ble/decoder.hpp"
#include "service/link.hpp"
#include "service/wearable.hpp"

namespace samepulse::service {

/// A wearable's socket. It is told its own state and decisions, when to be prompt, what to
/// write to a sensor whose packets it forwards, and nothing else.
class WearableLink final : public Link {
 public:
  using Link::Link;

 private:
  void greet(const Hello& hello) override;
  bool hear(const std::string& type, const Fields& message) override;
  bool hear_text(std::string_view message) override;
  void pass_time(double now_s) override;
  void part() override;
  DeviceClock* clock() override { return &wearable_->clock(); }

  void take(std::span<const Frame> frames);
  void decode(io::ble::Pipe from, std::string_view packet);

  std::shared_ptr<Wearable> wearable_;
  bool forwards_packets_ = false;
  /// Null unless it does, and once its sensor has proved unusable.
  std::unique_ptr<io::ble::Decoder> decoder_;
  bool asks_ = false;
  bool prompt_ = false;
};

}  // namespace samepulse::service
